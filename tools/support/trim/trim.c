#include "support/trim/trim.h"

#include "support/copy.h"
#include "support/describe.h"
#include "support/load.h"
#include "support/samples/weights.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

static bool chooses_functions(const struct trim *trim) {
    return trim->wanted.count || trim->unwanted.count || trim->keep_top;
}

bool trim_is_asked(const struct trim *trim) {
    return trim->flatten || trim->drop || chooses_functions(trim);
}

/* ---- What a step removed ---- */

/* It never rounds to none or to all. */
static const char *share_text(double part, double whole) {
    double percent = percentage(part, whole);
    if (percent > 0 && percent < 0.01)
        return "under 0.01% of the counts";
    if (part < whole && percent > 99.99)
        return "over 99.99% of the counts";
    return pool_format(&command_pool, "%.2f%% of the counts", percent);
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
            double samples = 0;
            for (uint32_t r = 0; r < body->record_count; r++) {
                samples += (double)view->records[body->first_record + r].count;
                contents.targets += view->records[body->first_record + r].target_count;
            }
            contents.samples += samples;
            contents.inlined_samples += body->depth ? samples : 0;
            contents.inlinees += body->depth > 0;
        }
    }
    return contents;
}

/* Adding up removes counts only with --lossy. The sums have rounding errors, which are no loss. */
static const char *difference_text(double before, const struct sprof42_profile *after) {
    struct sprof42_view view = sprof42_profile_view(after);
    double removed = before - contents_of(&view, NULL).samples;
    return share_text(removed > before * 1e-12 ? removed : 0, before);
}

static int flatten(struct sprof42_profile **profile, const char *subject,
                   const struct sprof42_options *options) {
    struct sprof42_view view = sprof42_profile_view(*profile);
    struct contents before = contents_of(&view, NULL);
    double added;
    int status = profile_flatten(profile, subject, options, &added);
    if (status)
        return status;
    const char *removed = difference_text(before.samples + added, *profile);
    if (view.features & SPROF42_CONTEXTS)
        narrate_if_written("--flatten removed %s, and added up %zu context%s and %" PRIu64
                           " inlinee%s",
                           removed, view.function_count, plural(view.function_count),
                           before.inlinees, plural(before.inlinees));
    else
        narrate_if_written("--flatten removed %s, and moved %s out of %" PRIu64 " inlinee%s",
                           removed, share_text(before.inlined_samples, before.samples),
                           before.inlinees, plural(before.inlinees));
    return EXIT_DONE;
}

/* ---- Choosing functions ---- */

struct choice {
    const struct sprof42_profile *profile;
    struct sprof42_view view;
    struct weights weights;
    bool *kept; /* by function */
    size_t kept_count;
};

/* Removes the functions that do not stay, and says how much that was. */
static void take_step(struct choice *choice, const char *option, const bool *stays) {
    size_t all = choice->view.function_count, removed = 0;
    double samples = 0;
    for (size_t f = 0; f < all; f++) {
        if (stays[f] || !choice->kept[f])
            continue;
        choice->kept[f] = false;
        removed++;
        samples += choice->weights.of[choice->view.functions[f].instance];
    }
    choice->kept_count -= removed;
    narrate_if_written("%s removed %zu of %zu %s%s, with %s", option, removed, all,
                       choice->view.features & SPROF42_CONTEXTS ? "context" : "function",
                       plural(all), share_text(samples, choice->weights.total));
}

struct top_name {
    struct sprof42_name name;
    uint32_t index;
};

/* The names of the top-level functions, so that a pattern needs to meet only those that it may
 * match. */
struct top_names {
    struct key_table hashes;
    LIST(uint32_t) by_hash;       /* by number in `hashes`: an index into the profile's names */
    LIST(struct top_name) sorted; /* the real names */
};

static int name_order(const void *first, const void *second) {
    const struct sprof42_name *a = first, *b = second;
    int order = memcmp(a->text, b->text, a->size < b->size ? a->size : b->size);
    return order ? order : ORDER(a->size, b->size);
}

static struct top_names top_names_of(const struct choice *choice) {
    struct top_names names = {0};
    bool *seen = LASTING(bool, choice->view.name_count);
    for (size_t f = 0; f < choice->view.function_count; f++) {
        uint32_t index = choice->view.instances[choice->view.functions[f].instance].name;
        struct sprof42_name name = sprof42_profile_name(choice->profile, index);
        if (seen[index]) /* contexts share their names */
            continue;
        seen[index] = true;
        if (key_table_add(&command_pool, &names.hashes, sprof42_name_md5(name)) ==
            names.by_hash.count)
            POOL_ADD(&command_pool, names.by_hash, index);
        if (name.text)
            POOL_ADD(&command_pool, names.sorted, (struct top_name){name, index});
    }
    LIST_SORT(names.sorted, name_order);
    return names;
}

/* Marks in `matched` the names that match. Returns an exit status. */
static int match_names(const struct top_names *names, const char *option,
                       const struct pattern *pattern, bool *matched) {
    if (pattern->has_wildcards && names->sorted.count < names->by_hash.count)
        return complain(EXIT_TROUBLE,
                        "%s '%s': wildcards cannot match MD5 names; give each name in full", option,
                        pattern->text);
    bool found = false;
    const uint64_t hashes[] = {pattern->md5, pattern->number};
    for (int i = 0; i <= pattern->is_number; i++) {
        uint32_t number = key_table_find(&names->hashes, hashes[i]);
        if (number < names->by_hash.count)
            found = matched[names->by_hash.items[number]] = true;
    }
    struct sprof42_name prefix = {pattern->text, strcspn(pattern->text, WILDCARDS), 0};
    for (size_t i = LIST_FROM(names->sorted, &prefix, name_order);
         pattern->has_wildcards && i < names->sorted.count; i++) {
        struct top_name top = names->sorted.items[i];
        if (top.name.size < prefix.size || memcmp(top.name.text, prefix.text, prefix.size) != 0)
            break;
        if (pattern_matches(pattern, top.name))
            found = matched[top.index] = true;
    }
    if (!found)
        complain(EXIT_DONE,
                 "warning: %s '%s' matches no top-level function; names are linkage names, and "
                 "`sprof42 show --find` also finds inlined ones",
                 option, pattern->text);
    return EXIT_DONE;
}

static int choose_by_name(struct choice *choice, const pattern_list *patterns, bool wanted) {
    if (!patterns->count)
        return EXIT_DONE;
    const char *option = wanted ? "--function" : "--no-function";
    const struct sprof42_view *view = &choice->view;
    bool *matched = LASTING(bool, view->name_count), *stays = LASTING(bool, view->function_count);
    struct top_names names = top_names_of(choice);
    int status = EXIT_DONE;
    for (size_t i = 0; i < patterns->count && !status; i++)
        status = match_names(&names, option, &patterns->items[i], matched);
    for (size_t f = 0; f < view->function_count; f++)
        stays[f] = matched[view->instances[view->functions[f].instance].name] == wanted;
    take_step(choice, option, stays);
    return status;
}

static void choose_hottest(struct choice *choice, uint64_t count) {
    bool *stays = LASTING(bool, choice->view.function_count);
    size_t *order = hottest_first(&choice->view, choice->weights);
    for (size_t i = 0; i < choice->view.function_count && count; i++) {
        stays[order[i]] = true;
        count -= choice->kept[order[i]];
    }
    take_step(choice, "--keep-top", stays);
}

/* Marks the functions that stay in `kept`. Returns an exit status. */
static int choose(const struct trim *trim, const char *subject,
                  const struct sprof42_profile *profile, bool *kept) {
    struct sprof42_view view = sprof42_profile_view(profile);
    struct choice choice = {profile, view, weights_of(&command_pool, &view), kept,
                            view.function_count};
    int status = choose_by_name(&choice, &trim->wanted, true);
    if (!status)
        status = choose_by_name(&choice, &trim->unwanted, false);
    if (!status && trim->keep_top)
        choose_hottest(&choice, trim->keep_top);
    if (!status && view.function_count && !choice.kept_count)
        return complain(EXIT_FAILED, "no function of %s would be left; nothing was written",
                        subject);
    return status;
}

/* ---- Removing ---- */

static const char *dropped_text(uint32_t drop, uint32_t features, uint64_t targets) {
    struct text_buffer buffer;
    FILE *stream = text_open(&buffer);
    if (drop & DROP_TARGETS)
        fprintf(stream, "%" PRIu64 " call target%s, ", targets, plural(targets));
    const char *name;
    for (uint32_t bit = 1; (name = sprof42_feature_name(bit)); bit <<= 1)
        if (drop & bit)
            fprintf(stream, features & bit ? "the feature %s, " : "nothing for %s, ", name);
    return text_keep(&buffer);
}

static bool is_kept(void *kept, enum copy_item item, size_t index) {
    return item != COPY_FUNCTION || ((bool *)kept)[index];
}

int trim_run(const struct trim *trim, struct sprof42_profile **profile, const char *subject,
             const struct sprof42_options *options) {
    int status = profile_normalize(*profile, subject, options);
    if (!status && trim->flatten)
        status = flatten(profile, subject, options);
    if (status || !(trim->drop || chooses_functions(trim)))
        return status;
    struct sprof42_view view = sprof42_profile_view(*profile);
    bool *kept = memset(LASTING(bool, view.function_count), true, view.function_count);
    status = choose(trim, subject, *profile, kept);
    struct contents before = contents_of(&view, kept);
    struct copy_plan plan = {.drop = trim->drop, .context = kept, .keeps = is_kept};
    if (!status)
        status = profile_change(profile, plan, subject, options);
    if (!status && trim->drop)
        narrate_if_written("--drop removed %sand %s",
                           dropped_text(trim->drop, view.features, before.targets),
                           difference_text(before.samples, *profile));
    return status;
}
