#include "trim/trim.h"

#include "describe.h"
#include "samples/weights.h"
#include "support/exit.h"
#include "support/load.h"
#include "support/options.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- Options ---- */

static uint32_t option_drop(const char *list) {
    const char *names[33] = {"targets"};
    for (unsigned i = 0; i < 31; i++)
        names[i + 1] = sprof42_feature_name(1U << i);
    uint32_t drop = 0;
    for (char item[OPTION_ITEM_SIZE]; option_item(&list, item);) {
        int choice = option_choice("--drop", item, names);
        drop |= choice == 0 ? DROP_TARGETS : 1U << (choice - 1);
    }
    return drop;
}

bool trim_option(struct trim *trim, int option) {
    if (option == OPTION_FUNCTION)
        LIST_ADD(trim->wanted, pattern_of(optarg));
    else if (option == OPTION_NO_FUNCTION)
        LIST_ADD(trim->unwanted, pattern_of(optarg));
    else if (option == OPTION_KEEP_TOP)
        trim->keep_top = option_number("--keep-top", optarg, 1, UINT64_MAX);
    else if (option == OPTION_FLATTEN)
        trim->flatten = true;
    else if (option == OPTION_DROP)
        trim->drop |= option_drop(optarg);
    else
        return false;
    return true;
}

static bool chooses_functions(const struct trim *trim) {
    return trim->wanted.count || trim->unwanted.count || trim->keep_top;
}

bool trim_is_asked(const struct trim *trim) {
    return trim->flatten || trim->drop || chooses_functions(trim);
}

void trim_free(struct trim *trim) {
    free(trim->wanted.items);
    free(trim->unwanted.items);
}

/* ---- What a step removed ---- */

/* It never rounds to none or to all. */
static void print_share(FILE *account, double part, double whole) {
    double percent = percentage(part, whole);
    if (percent > 0 && percent < 0.01)
        fputs("under 0.01%", account);
    else if (part < whole && percent > 99.99)
        fputs("over 99.99%", account);
    else
        fprintf(account, "%.2f%%", percent);
    fputs(" of the samples", account);
}

/* Adding up removes samples only with --lossy. The sums have rounding errors, which are no loss. */
static void print_difference(FILE *account, double before, const struct sprof42_profile *after) {
    struct sprof42_view view = sprof42_profile_view(after);
    double removed = before - samples_in(&view);
    print_share(account, removed > before * 1e-12 ? removed : 0, before);
}

struct contents {
    uint64_t inlinees, targets;
    double samples, inlined_samples;
};

static struct contents contents_of(const struct sprof42_view *view, const bool *kept) {
    struct contents contents = {0};
    for (size_t f = 0; f < view->function_count; f++) {
        if (kept && !kept[f])
            continue;
        FOR_EACH_BODY (body, &view->instances[view->functions[f].instance]) {
            double samples = own_samples(view, body);
            contents.samples += samples;
            contents.inlined_samples += body->depth ? samples : 0;
            contents.inlinees += body->depth > 0;
            for (uint32_t r = 0; r < body->record_count; r++)
                contents.targets += view->records[body->first_record + r].target_count;
        }
    }
    return contents;
}

/* ---- Flattening ---- */

static int flatten(struct rebuild how, struct sprof42_profile **profile, FILE *account) {
    struct sprof42_view view = sprof42_profile_view(*profile);
    struct contents before = contents_of(&view, NULL);
    double added;
    int status = rebuild_flat(how, profile, &added);
    if (status)
        return status;
    fputs("--flatten removed ", account);
    print_difference(account, before.samples + added, *profile);
    if (view.features & SPROF42_CONTEXTS) {
        fprintf(account, ", and added up %zu context%s", view.function_count,
                plural(view.function_count));
        if (before.inlinees)
            fputs("; their inlinees stay until the result is flattened again", account);
    } else {
        fputs(", and moved ", account);
        print_share(account, before.inlined_samples, before.samples);
        fprintf(account, " out of %" PRIu64 " inlinee%s", before.inlinees, plural(before.inlinees));
    }
    fputc('\n', account);
    return EXIT_DONE;
}

/* ---- Choosing functions ---- */

struct choice {
    const struct sprof42_profile *profile;
    struct sprof42_view view;
    struct weights weights;
    bool *kept; /* by function */
    size_t kept_count;
    size_t removed; /* by the step under way */
    double removed_samples;
};

static void remove_function(struct choice *choice, size_t f) {
    choice->kept[f] = false;
    choice->removed++;
    choice->removed_samples += choice->weights.of[choice->view.functions[f].instance];
}

static void end_step(struct choice *choice, const char *option, FILE *account) {
    size_t all = choice->view.function_count;
    fprintf(account, "%s removed %zu of %zu %s%s, with ", option, choice->removed, all,
            choice->view.features & SPROF42_CONTEXTS ? "context" : "function", plural(all));
    print_share(account, choice->removed_samples, choice->weights.total);
    fputc('\n', account);
    choice->kept_count -= choice->removed;
    choice->removed = 0;
    choice->removed_samples = 0;
}

/* Marks in `matched` the names of top-level functions that match. Returns an exit status. */
static int match_names(const struct choice *choice, const char *option,
                       const struct pattern *pattern, bool *matched) {
    const struct sprof42_view *view = &choice->view;
    bool *tried = must_allocate(view->name_count, sizeof *tried); /* contexts share their names */
    bool found = false, hashed = false;
    for (size_t f = 0; f < view->function_count; f++) {
        uint32_t index = view->instances[view->functions[f].instance].name;
        struct sprof42_name name = sprof42_profile_name(choice->profile, index);
        hashed |= !name.text;
        if (!tried[index] && pattern_matches(pattern, name))
            found = matched[index] = true;
        tried[index] = true;
    }
    free(tried);
    if (hashed && pattern->has_wildcards)
        return complain(EXIT_TROUBLE,
                        "%s '%s': wildcards cannot match MD5 names; give each name in full", option,
                        pattern->text);
    if (!found)
        complain(EXIT_DONE,
                 "warning: %s '%s' matches no top-level function; names are linkage names, and "
                 "`sprof42 show --find` also finds inlined ones",
                 option, pattern->text);
    return EXIT_DONE;
}

static int choose_by_name(struct choice *choice, const pattern_list *patterns, bool wanted,
                          FILE *account) {
    if (!patterns->count)
        return EXIT_DONE;
    const char *option = wanted ? "--function" : "--no-function";
    const struct sprof42_view *view = &choice->view;
    bool *matched = must_allocate(view->name_count, sizeof *matched);
    int status = EXIT_DONE;
    for (size_t i = 0; i < patterns->count && !status; i++)
        status = match_names(choice, option, &patterns->items[i], matched);
    for (size_t f = 0; f < view->function_count; f++)
        if (choice->kept[f] && matched[view->instances[view->functions[f].instance].name] != wanted)
            remove_function(choice, f);
    end_step(choice, option, account);
    free(matched);
    return status;
}

/* A normalized profile has the hottest functions first. */
static void choose_hottest(struct choice *choice, uint64_t count, FILE *account) {
    uint64_t seen = 0;
    for (size_t f = 0; f < choice->view.function_count; f++)
        if (choice->kept[f] && ++seen > count)
            remove_function(choice, f);
    end_step(choice, "--keep-top", account);
}

/* Sets *kept, for free(). Returns an exit status. */
static int choose(const struct trim *trim, const char *subject,
                  const struct sprof42_profile *profile, bool **kept, FILE *account) {
    struct choice choice = {.profile = profile, .view = sprof42_profile_view(profile)};
    choice.weights = weights_of(&choice.view);
    choice.kept_count = choice.view.function_count;
    *kept = choice.kept = must_allocate(choice.kept_count, sizeof *choice.kept);
    for (size_t f = 0; f < choice.kept_count; f++)
        choice.kept[f] = true;
    int status = choose_by_name(&choice, &trim->wanted, true, account);
    if (!status)
        status = choose_by_name(&choice, &trim->unwanted, false, account);
    if (!status && trim->keep_top)
        choose_hottest(&choice, trim->keep_top, account);
    free(choice.weights.of);
    if (!status && choice.view.function_count && !choice.kept_count)
        return complain(EXIT_FAILED, "no function of %s would be left; nothing was written",
                        subject);
    return status;
}

/* ---- Dropping ---- */

static void print_dropped(FILE *account, uint32_t drop, uint32_t features, uint64_t targets) {
    fputs("--drop removed ", account);
    if (drop & DROP_TARGETS)
        fprintf(account, "%" PRIu64 " call target%s, ", targets, plural(targets));
    const char *name;
    for (uint32_t bit = 1; (name = sprof42_feature_name(bit)); bit <<= 1)
        if (drop & bit)
            fprintf(account, features & bit ? "the feature %s, " : "nothing for %s, ", name);
    fputs("and ", account);
}

static int remove_parts(const struct trim *trim, struct rebuild how, const bool *kept,
                        struct sprof42_profile **profile, FILE *account) {
    struct sprof42_view view = sprof42_profile_view(*profile);
    struct contents before = contents_of(&view, kept);
    int status = rebuild_without(how, kept, trim->drop, profile);
    if (!status && trim->drop) {
        print_dropped(account, trim->drop, view.features, before.targets);
        print_difference(account, before.samples, *profile);
        fputc('\n', account);
    }
    return status;
}

int trim_run(const struct trim *trim, struct rebuild how, struct sprof42_profile **profile,
             FILE *account) {
    bool *kept = NULL;
    int status = profile_normalize(*profile, how.subject, how.options);
    if (!status && trim->flatten)
        status = flatten(how, profile, account);
    if (!status && chooses_functions(trim))
        status = choose(trim, how.subject, *profile, &kept, account);
    if (!status && (kept || trim->drop))
        status = remove_parts(trim, how, kept, profile, account);
    free(kept);
    return status;
}
