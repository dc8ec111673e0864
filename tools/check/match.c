#include "check/match.h"

#include "describe.h"
#include "support/exit.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum {
    DEFAULT_LISTED = 10,
    NAME_SIZE = 200,
    MESSAGE_SIZE = 1024,
    NAME_TABLE = 2,
    UNIQ_FLAG_BIT = 34,
};

enum fate {
    FATE_UNSEEN,
    FATE_FOUND,
    FATE_UNUSED, /* it exists, but under a name that clang does not look up */
    FATE_MISSING,
    FATE_STALE,
};

/* One for each name, so that the contexts and inlined copies of a function add up. */
struct tally {
    sample_sum samples; /* those that are missing or stale */
    uint64_t md5, checksum;
    uint32_t name;
    enum fate fate;
    bool hashed, top_level;
};

struct matcher {
    const struct program *program;
    const struct sprof42_profile *profile;
    const struct sprof42_options *options;
    struct sprof42_view view;
    bool strips_profile_names; /* GCC drops every suffix from the names that it reads */
    bool strips_uniq;          /* LLVM drops .__uniq.N from the program's names */
    struct tally *tallies;
    sample_sum unused;
    struct match result;
};

static double percent(sample_sum part, sample_sum whole) {
    uint64_t hundredths = whole ? (uint64_t)(10000 * part / whole) : 0;
    return (double)hundredths / 100;
}

double match_percent(const struct match *match) {
    return percent(match->all - match->missing - match->stale, match->all);
}

/* ---- Counting ---- */

static struct tally *tally_of(struct matcher *matcher, uint32_t name) {
    struct tally *tally = &matcher->tallies[name];
    if (!tally->hashed) {
        tally->md5 = sprof42_name_md5(sprof42_profile_name(matcher->profile, name));
        tally->name = name;
        tally->hashed = true;
    }
    return tally;
}

static bool has_stem(const struct program *program, enum program_key key,
                     struct sprof42_name name) {
    return name.text && program_find(program, key, sprof42_name_md5(name_stem(name)));
}

static enum fate look_up(const struct matcher *matcher, const struct tally *tally) {
    const struct program *program = matcher->program;
    struct sprof42_name name = sprof42_profile_name(matcher->profile, tally->name);
    if (program_find(program, KEY_FUNCTION, tally->md5) ||
        program_find(program, matcher->strips_uniq ? KEY_WITHOUT_UNIQ : KEY_WITH_UNIQ,
                     tally->md5) ||
        (matcher->strips_profile_names && has_stem(program, KEY_FUNCTION, name)) ||
        (name.text && has_stem(program, KEY_UNMANGLED, name_identifier(name))))
        return FATE_FOUND;
    if (!program_find(program, KEY_CLONE, tally->md5) &&
        !program_find(program, KEY_WITH_UNIQ, tally->md5))
        return FATE_MISSING;
    if (matcher->strips_profile_names)
        return FATE_FOUND;
    return matcher->options->consumer ? FATE_MISSING : FATE_UNUSED;
}

/* Its total, or for a producer that leaves totals at 0, the sum of its records. */
static sample_sum weight(const struct sprof42_view *view, const struct sprof42_instance *instance) {
    sample_sum sum = instance->total;
    for (uint32_t i = 0; !instance->total && i < instance->extent; i++)
        for (uint32_t j = 0; j < instance[i].record_count; j++)
            sum += view->records[instance[i].first_record + j].count;
    return sum;
}

static void count_stale(struct matcher *matcher, const struct sprof42_instance *top,
                        sample_sum samples) {
    for (const struct sprof42_instance *at = top; at < top + top->extent;) {
        struct tally *tally = tally_of(matcher, at->name);
        if ((at != top && !at->checksum) ||
            !program_find(matcher->program, KEY_DESCRIPTOR, tally->md5) ||
            program_has_checksum(matcher->program, tally->md5, at->checksum)) {
            at++;
            continue;
        }
        sample_sum stale = weight(&matcher->view, at);
        stale = stale < samples ? stale : samples;
        samples -= stale;
        matcher->result.stale += stale;
        matcher->result.stale_functions += tally->fate != FATE_STALE;
        tally->samples += stale;
        tally->checksum = at->checksum;
        tally->fate = FATE_STALE;
        at += at->extent;
    }
}

static void count_function(struct matcher *matcher, const struct sprof42_instance *top) {
    sample_sum samples = weight(&matcher->view, top);
    if (!samples)
        return;
    struct tally *tally = tally_of(matcher, top->name);
    matcher->result.all += samples;
    matcher->result.functions += !tally->top_level;
    tally->top_level = true;
    if (tally->fate == FATE_UNSEEN) {
        tally->fate = look_up(matcher, tally);
        matcher->result.missing_functions += tally->fate == FATE_MISSING;
    }
    if (tally->fate == FATE_UNUSED) {
        matcher->unused += samples;
    } else if (tally->fate == FATE_MISSING) {
        tally->samples += samples;
        matcher->result.missing += samples;
    } else if (matcher->view.features & SPROF42_PROBES) {
        count_stale(matcher, top, samples);
    }
}

/* ---- Reporting ---- */

PRINTF_LIKE(5, 6)
static void say(const struct matcher *matcher, const char *rule, const struct tally *about,
                uint64_t count, const char *format, ...) {
    char message[MESSAGE_SIZE], function[NAME_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (about) {
        struct sprof42_name name = sprof42_profile_name(matcher->profile, about->name);
        if (name.text)
            sprof42_escape(name.text, name.size, function, sizeof function);
        else
            snprintf(function, sizeof function, "%" PRIu64, name.md5);
    }
    struct sprof42_finding finding = {
        .rule = sprof42_rule_find(rule), .message = message, .function = function, .count = count};
    matcher->options->on_finding(matcher->options->context, &finding);
}

/* Sets *near to an entry of the program that bears the cause out, if there is one. */
static const char *likely_cause(const struct matcher *matcher, const struct tally *tally,
                                const struct program_entry **near) {
    const struct program *program = matcher->program;
    struct sprof42_name name = sprof42_profile_name(matcher->profile, tally->name);
    *near = NULL;
    if (program_find(program, KEY_WITH_UNIQ, tally->md5))
        return "the profile lacks the uniq flag, as MD5 profiles do, so clang looks the function "
               "up without its .__uniq. suffix";
    if (program_find(program, KEY_CLONE, tally->md5))
        return "clang looks the function up without its clone suffix";
    *near = program_find(program, KEY_WITHOUT_UNIQ,
                         name.text ? sprof42_name_md5(name_stem(name)) : tally->md5);
    if (*near)
        return "the .__uniq. suffix differs, as after a change of source path or of "
               "-funique-internal-linkage-names";
    if (has_stem(program, KEY_FUNCTION, name))
        return name_has_uniq(name) ? "the program has it without the .__uniq. suffix, so it was "
                                     "built without -funique-internal-linkage-names"
                                   : "the name has a clone suffix, and the program has it without";
    *near = program_find(program, KEY_SOURCE_NAME, tally->md5);
    if (*near || (name.text && name_looks_demangled(name)))
        return "the name is demangled";
    if (program->demangled_names && (!name.text || (name.size && name.text[0] == '_')))
        return "the symbol list is demangled; run nm without -C";
    if (program->stripped)
        return "the binary is stripped";
    if (program->knows_inlined || matcher->result.missing >= matcher->result.all)
        return "the profile is of a different binary or version";
    return "the profile is of a different binary or version, or the function is always inlined, "
           "which only --binary with debug information can show";
}

static void say_missing(const struct matcher *matcher, const struct tally *tally, uint64_t count) {
    const struct program_entry *near;
    const char *cause = likely_cause(matcher, tally, &near);
    char symbol[NAME_SIZE] = "";
    if (near) {
        struct sprof42_name name = sprof42_name_of(near->symbol);
        sprof42_escape(name.text, name.size, symbol, sizeof symbol);
    }
    say(matcher, "MATCH-MISSING", tally, count,
        "%.2f%% of the samples, but no function of the program matches; likely cause: %s%s%s",
        percent(tally->samples, matcher->result.all), cause, near ? "; the program has " : "",
        symbol);
}

static void say_stale(const struct matcher *matcher, const struct tally *tally, uint64_t count) {
    say(matcher, "MATCH-STALE", tally, count,
        "%.2f%% of the samples, but stale: the checksum is %" PRIu64
        ", and in the program %" PRIu64,
        percent(tally->samples, matcher->result.all), tally->checksum,
        program_find(matcher->program, KEY_DESCRIPTOR, tally->md5)->checksum);
}

/* Folds repeats as the library does: the last finding stands for itself and the rest. */
static void say_hottest(const struct matcher *matcher, enum fate fate, uint64_t left) {
    uint64_t unfolded =
        matcher->options->max_repeats ? matcher->options->max_repeats : DEFAULT_LISTED;
    for (const struct tally *tally = matcher->tallies; left; tally++) {
        if (tally->fate != fate)
            continue;
        uint64_t count = unfolded-- ? 1 : left;
        (fate == FATE_MISSING ? say_missing : say_stale)(matcher, tally, count);
        left -= count;
    }
}

static void say_share(const struct matcher *matcher) {
    const struct match *match = &matcher->result;
    char stale[NAME_SIZE] = "", unused[NAME_SIZE] = "";
    if (matcher->unused > 0)
        snprintf(unused, sizeof unused,
                 "; %.2f%% are under suffixed names that clang does not look up, which --for "
                 "llvm-N lists",
                 percent(matcher->unused, match->all));
    if (match->stale_functions)
        snprintf(stale, sizeof stale, ", and %.2f%% in those that are not stale",
                 match_percent(match));
    bool unchecked = matcher->view.features & SPROF42_PROBES && !matcher->program->has_descriptors;
    say(matcher, "MATCH-SHARE", NULL, 1,
        "%.2f%% of the samples are in functions that exist in the program (%" PRIu64 " of %" PRIu64
        " function%s)%s%s%s",
        percent(match->all - match->missing, match->all),
        match->functions - match->missing_functions, match->functions, plural(match->functions),
        stale, unused,
        !unchecked                 ? ""
        : matcher->program->is_elf ? "; checksums were not compared, as the binary has no "
                                     ".pseudo_probe_desc (-fpseudo-probe-for-profiling)"
                                   : "; checksums were not compared, which needs --binary");
}

static int hottest_first(const void *left, const void *right) {
    const struct tally *a = left, *b = right;
    if (a->samples != b->samples)
        return a->samples > b->samples ? -1 : 1;
    return (a->md5 > b->md5) - (a->md5 < b->md5);
}

/* Only the extensible format can tell LLVM that no name has the suffix. */
static bool lacks_uniq_flag(const struct sprof42_view *view) {
    for (size_t i = 0; i < view->section_count; i++)
        if (view->sections[i].type == NAME_TABLE && view->sections[i].size)
            return !(view->sections[i].flags >> UNIQ_FLAG_BIT & 1);
    return false;
}

struct match match_profile(const struct program *program, const struct sprof42_profile *profile,
                           enum sprof42_format format, const struct sprof42_options *options) {
    struct matcher matcher = {.program = program,
                              .profile = profile,
                              .options = options,
                              .view = sprof42_profile_view(profile)};
    const struct sprof42_view *view = &matcher.view;
    matcher.strips_profile_names = options->consumer
                                       ? options->consumer->family == SPROF42_GCC
                                       : format == SPROF42_GCOV1 || format == SPROF42_GCOV2;
    matcher.strips_uniq = lacks_uniq_flag(view);
    matcher.tallies = must_allocate(view->name_count, sizeof *matcher.tallies);
    for (size_t i = 0; i < view->function_count; i++)
        count_function(&matcher, &view->instances[view->functions[i].instance]);

    qsort(matcher.tallies, view->name_count, sizeof *matcher.tallies, hottest_first);
    say_share(&matcher);
    say_hottest(&matcher, FATE_MISSING, matcher.result.missing_functions);
    say_hottest(&matcher, FATE_STALE, matcher.result.stale_functions);
    free(matcher.tallies);
    return matcher.result;
}
