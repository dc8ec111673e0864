/* The share of the totals that is in functions which exist and are not stale. */
#include "fit/judge/judge.h"

#include "describe.h"
#include "fit/names.h"

#include <inttypes.h>

enum {
    DEFAULT_LISTED = 10,
};

enum fate {
    FATE_FOUND,
    FATE_MISSING,
    FATE_STALE,
};

/* One for each name, so that the contexts and inlined copies of a function add up. */
struct tally {
    sample_sum samples; /* those that are missing or stale */
    const struct resolved *name;
    const struct function *function;
    uint64_t checksum;
    enum fate fate;
    bool top_level;
};

struct matcher {
    const struct judge *judge;
    struct fit *fit;
    struct tally *tallies;
    sample_sum missing, missing_inlinees, stale;
    sample_sum unused;    /* under names that exist, and that clang does not look up */
    sample_sum unchecked; /* in functions whose checksum the program has lost */

    /* Within the current top-level function: */
    sample_sum left;                     /* what has not been taken off its total */
    const struct sprof42_instance *next; /* the bodies before this are already taken off */
};

/* ---- Counting ---- */

/* Its total, or for a producer that leaves totals at 0, the sum of its records. */
static sample_sum weight(const struct sprof42_view *view, const struct sprof42_instance *instance) {
    sample_sum sum = instance->total;
    for (uint32_t i = 0; !instance->total && i < instance->extent; i++)
        for (uint32_t j = 0; j < instance[i].record_count; j++)
            sum += view->records[instance[i].first_record + j].count;
    return sum;
}

static sample_sum take_off(struct matcher *matcher, const struct sprof42_instance *instance) {
    sample_sum samples = weight(&matcher->judge->view, instance);
    samples = samples < matcher->left ? samples : matcher->left;
    matcher->left -= samples;
    matcher->next = instance + instance->extent;
    return samples;
}

static struct tally *mark(struct matcher *matcher, const struct body *body, enum fate fate,
                          uint64_t *functions) {
    struct tally *tally = &matcher->tallies[body->instance->name];
    if (tally->fate == FATE_FOUND) {
        ++*functions;
        tally->fate = fate;
    }
    tally->name = body->name;
    tally->function = body->function ? body->function : tally->function;
    return tally;
}

static void count_top_level(struct matcher *matcher, const struct body *body) {
    const struct judge *judge = matcher->judge;
    struct fit *fit = matcher->fit;
    matcher->left = weight(&judge->view, body->instance);
    matcher->next = body->instance;
    if (!matcher->left)
        return;
    struct tally *tally = &matcher->tallies[body->instance->name];
    fit->match.all += matcher->left;
    fit->functions += !tally->top_level;
    tally->top_level = true;

    enum verdict verdict = body->name_verdict;
    if (verdict == UNKNOWN_NAME && judge->program->unreadable) {
        fit->match.unknown += take_off(matcher, body->instance);
    } else if ((verdict == MISS_SUFFIX || verdict == MISS_UNIQ_FLAG) && !judge->options->consumer) {
        matcher->unused += take_off(matcher, body->instance);
    } else if (verdict != USABLE) {
        sample_sum samples = take_off(matcher, body->instance);
        mark(matcher, body, FATE_MISSING, &fit->missing_functions)->samples += samples;
        matcher->missing += samples;
    } else if (body->function->flags & BODY_OTHER_CHECKSUM) {
        matcher->unchecked += matcher->left;
    }
}

static void count_body(void *context, const struct body *body) {
    struct matcher *matcher = context;
    if (!body->instance->depth)
        count_top_level(matcher, body);
    if (!matcher->left || body->instance < matcher->next)
        return;
    if (body->name_verdict == MISS_INLINEE ||
        (is_miss(body->name_verdict) && matcher->judge->options->consumer)) {
        matcher->missing_inlinees += take_off(matcher, body->instance);
    } else if (body->stale) {
        sample_sum samples = take_off(matcher, body->instance);
        struct tally *tally = mark(matcher, body, FATE_STALE, &matcher->fit->stale_functions);
        tally->samples += samples;
        tally->checksum = body->instance->checksum;
        matcher->stale += samples;
    }
}

/* ---- Reporting ---- */

static const struct function *find_stem(const struct program *program, const struct resolved *name,
                                        uint32_t flag) {
    const struct function *entry = name->name.text
                                       ? program_find_name(program, name_stem(name->name))
                                       : program_find(program, name->md5);
    return entry && entry->flags & flag ? entry : NULL;
}

/* Sets *near to a function of the program that bears the cause out, if there is one. */
static const char *likely_cause(const struct matcher *matcher, const struct resolved *resolved,
                                const struct function **near) {
    const struct program *program = matcher->judge->program;
    struct sprof42_name name = resolved->name;
    const struct function *entry = find_stem(program, resolved, NAME_WITHOUT_UNIQ);
    if (resolved->verdict == MISS_UNIQ_FLAG)
        return "the profile lacks the uniq flag, as MD5 profiles do, so clang looks the function "
               "up without its .__uniq. suffix";
    if (resolved->verdict == MISS_SUFFIX)
        return "clang looks the function up without its clone suffix, by the name up to the first "
               "dot";
    if (entry || (resolved->other_uniq && resolved->other_uniq->flags & NAME_WITH_UNIQ)) {
        *near = entry ? program_function(program, entry->example) : resolved->other_uniq;
        return "the .__uniq. suffix differs, as after a change of source path or of "
               "-funique-internal-linkage-names";
    }
    if (resolved->other_uniq)
        return "the program has it without the .__uniq. suffix, so it was built without "
               "-funique-internal-linkage-names";
    if (find_stem(program, resolved, NAME_STEM))
        return "the name has a clone suffix, and the program has it without";
    if ((*near = resolved->other_signature))
        return "its signature has changed";
    if ((entry = find_stem(program, resolved, NAME_IDENTIFIER)))
        *near = program_function(program, entry->example);
    if (*near || (name.text && sprof42_name_looks_demangled(name)))
        return "the name is demangled";
    if (program->demangled_names && (!name.text || (name.size && name.text[0] == '_')))
        return "the symbol list is demangled; run nm without -C";
    if (program->stripped)
        return "the binary is stripped";
    if (!*program->incomplete || matcher->missing >= matcher->fit->match.all)
        return "the profile is of a different binary or version";
    return "the profile is of a different binary or version, or the function is always inlined, "
           "which only --binary with debug information can show";
}

static void say_missing(const struct matcher *matcher, const struct tally *tally, uint64_t count) {
    const struct function *near = NULL;
    const char *cause = likely_cause(matcher, tally->name, &near);
    char symbol[SHOWN_NAME_SIZE];
    say(matcher->judge, "MATCH-MISSING", tally->name, count,
        "%.2f%% of the samples, but no function of the program matches; likely cause: %s%s%s",
        percent_of(tally->samples, matcher->fit->match.all), cause,
        near ? "; the program has " : "",
        near ? shown_name(sprof42_name_of(near->name), symbol) : "");
}

static void say_stale(const struct matcher *matcher, const struct tally *tally, uint64_t count) {
    say(matcher->judge, "MATCH-STALE", tally->name, count,
        "%.2f%% of the samples, but stale: the checksum is %" PRIu64
        ", and in the program %" PRIu64,
        percent_of(tally->samples, matcher->fit->match.all), tally->checksum,
        tally->function->checksums.items[0]);
}

/* Folds repeats as the library does: the last finding stands for itself and the rest. */
static void say_hottest(const struct matcher *matcher, enum fate fate, uint64_t left) {
    uint64_t max_repeats = matcher->judge->options->max_repeats;
    uint64_t unfolded = max_repeats ? max_repeats : DEFAULT_LISTED;
    for (const struct tally *tally = matcher->tallies; left; tally++) {
        if (tally->fate != fate)
            continue;
        uint64_t count = unfolded-- ? 1 : left;
        (fate == FATE_MISSING ? say_missing : say_stale)(matcher, tally, count);
        left -= count;
    }
}

static void print_caveats(FILE *text, const struct matcher *matcher) {
    const struct program *program = matcher->judge->program;
    struct share match = matcher->fit->match;
    if (matcher->missing_inlinees)
        fprintf(text, "; %.2f%% are in inlinees that it lacks",
                percent_of(matcher->missing_inlinees, match.all));
    if (matcher->unused)
        fprintf(text,
                "; %.2f%% are under suffixed names that clang does not look up, which --for "
                "llvm-N lists",
                percent_of(matcher->unused, match.all));
    if (match.unknown)
        fprintf(text, "; that leaves out %.2f%% whose functions it may have inlined, as %s",
                percent_of(match.unknown, match.all), program->incomplete);
    if (!(matcher->judge->view.features & SPROF42_PROBES))
        return;
    if (matcher->unchecked)
        fprintf(text,
                "; for %.2f%% the checksum was not compared, as the linker kept that of another "
                "definition, such as a weak one",
                percent_of(matcher->unchecked, match.all));
    if (!program->has_descriptors)
        fputs(!program->is_elf      ? "; checksums were not compared, which needs --binary"
              : program->unreadable ? "; checksums were not compared"
                                    : "; checksums were not compared, as the binary has no "
                                      ".pseudo_probe_desc (-fpseudo-probe-for-profiling)",
              text);
}

static void say_share(const struct matcher *matcher) {
    const struct fit *fit = matcher->fit;
    struct share existing = fit->match;
    existing.hits += matcher->stale;
    struct text_buffer message;
    FILE *text = text_open(&message);
    if (share_is_unknown(existing))
        fputs("no function of the profile has a symbol in the program", text);
    else
        fprintf(text, "%.2f%% of the samples are in functions that exist in the program",
                share_percent(existing));
    if (!existing.unknown)
        fprintf(text, " (%" PRIu64 " of %" PRIu64 " function%s)",
                fit->functions - fit->missing_functions, fit->functions, plural(fit->functions));
    if (fit->stale_functions)
        fprintf(text, ", and %.2f%% in those that are not stale", share_percent(fit->match));
    print_caveats(text, matcher);
    say_written(matcher->judge, "MATCH-SHARE", &message);
}

static int hottest_first(const void *left, const void *right) {
    const struct tally *a = left, *b = right;
    if (a->samples != b->samples || !a->name || !b->name)
        return a->samples != b->samples ? ORDER(b->samples, a->samples) : ORDER(!a->name, !b->name);
    return ORDER(a->name->md5, b->name->md5);
}

void judge_match(const struct judge *judge, struct fit *fit) {
    struct matcher matcher = {.judge = judge, .fit = fit};
    matcher.tallies = must_allocate(judge->view.name_count, sizeof *matcher.tallies);
    walk_profile(judge, &(struct reading){0},
                 &(struct visitor){.context = &matcher, .on_body = count_body});
    fit->match.hits = fit->match.all - fit->match.unknown - matcher.missing -
                      matcher.missing_inlinees - matcher.stale;

    qsort(matcher.tallies, judge->view.name_count, sizeof *matcher.tallies, hottest_first);
    say_share(&matcher);
    say_hottest(&matcher, FATE_MISSING, fit->missing_functions);
    say_hottest(&matcher, FATE_STALE, fit->stale_functions);
    free(matcher.tallies);
}
