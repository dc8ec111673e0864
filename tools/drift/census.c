#include "drift/census.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHOWN_SIZE = 80,
    RENAMED_FROM_PERCENT = 1,
};

struct member {
    struct usage usage;
    char *suffixed;   /* its name, if that has a suffix */
    uint64_t seen_in; /* the last comparison whose profile had it too */
};

/* The name without the suffixes that depend on the source's path or on the link. */
static struct sprof42_name stem_of(struct sprof42_name name) {
    static const char *const suffixes[] = {".__uniq.", ".llvm."};
    if (!name.text || !memchr(name.text, '.', name.size))
        return name;
    for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
        const char *found = memmem(name.text, name.size, suffixes[i], strlen(suffixes[i]));
        if (found)
            name.size = (size_t)(found - name.text);
    }
    return name;
}

static void add_member(struct census *census, struct sprof42_name name) {
    size_t number = LIST_ADD(census->members, (struct member){0});
    struct sprof42_name stem = stem_of(name);
    if (!name.text || stem.size == name.size)
        return;
    census->members.items[number].suffixed = must_have(strndup(name.text, name.size));
    if (key_table_add(&census->stems, key_of_name(census->keying, stem)) ==
        census->stem_members.count)
        LIST_ADD(census->stem_members, number);
}

void census_add(struct census *census, const struct survey *survey) {
    for (uint32_t i = 0; i < survey->view.name_count; i++) {
        if (!survey->usages[i].bodies)
            continue;
        uint32_t number = key_table_add(&census->names, survey->keys[i]);
        if (number == census->members.count)
            add_member(census, sprof42_profile_name(survey->profile, i));
        usage_add(&census->members.items[number].usage, survey->usages[i]);
    }
    census->samples += survey->weights.total;
    if (survey->can_mark_fs && survey->view.function_count) {
        census->marked_fs |= (survey->view.features & SPROF42_FS) != 0;
        census->unmarked_fs |= (survey->view.features & SPROF42_FS) == 0;
    }
}

/* ---- Renamed functions ---- */

/* If the census lacks the name, the member that differs from it only in the suffix and that the
 * compared profile lacks. Otherwise NULL. */
static const struct member *former_self(const struct census *census, const struct survey *survey,
                                        uint32_t index) {
    uint64_t key = survey->keys[index];
    if (!survey->usages[index].bodies || key_table_find(&census->names, key) != SPROF42_NONE)
        return NULL;
    struct sprof42_name name = sprof42_profile_name(survey->profile, index), stem = stem_of(name);
    if (stem.size != name.size)
        key = key_of_name(census->keying, stem);
    uint32_t plain = key_table_find(&census->names, key);
    if (plain != SPROF42_NONE && census->members.items[plain].seen_in != census->comparisons)
        return &census->members.items[plain];
    uint32_t at = key_table_find(&census->stems, key);
    const struct member *suffixed =
        at == SPROF42_NONE ? NULL : &census->members.items[census->stem_members.items[at]];
    return suffixed && suffixed->seen_in != census->comparisons ? suffixed : NULL;
}

/* For free(). */
static char *suffix_text(struct sprof42_name name) {
    size_t stem = name.text ? stem_of(name).size : 0;
    if (!name.text || stem == name.size)
        return must_format("no suffix");
    char shown[SHOWN_SIZE];
    return must_format("%s",
                       sprof42_escape(name.text + stem, name.size - stem, shown, sizeof shown));
}

static char *describe_renaming(double percent, const struct member *member, struct sprof42_name now,
                               const char *earlier, const char *later) {
    /* One of the two has a suffix, and so is no hash. */
    struct sprof42_name before =
        member->suffixed ? sprof42_name_of(member->suffixed) : stem_of(now);
    struct sprof42_name stem = stem_of(before);
    char shown[SHOWN_SIZE], *old_suffix = suffix_text(before), *new_suffix = suffix_text(now);
    char *text =
        must_format("%.1f%% of the samples of %s are in renamed functions: %s has %s in %s, "
                    "and %s in %s",
                    percent, later, sprof42_escape(stem.text, stem.size, shown, sizeof shown),
                    old_suffix, earlier, new_suffix, later);
    free(old_suffix);
    free(new_suffix);
    return text;
}

static char *find_renaming(const struct census *census, const struct survey *survey,
                           const char *earlier, const char *later) {
    const struct sprof42_view *view = &survey->view;
    bool *renamed = must_allocate(view->name_count, sizeof *renamed), any = false;
    for (uint32_t i = 0; i < view->name_count; i++) {
        renamed[i] = former_self(census, survey, i) != NULL;
        any |= renamed[i];
    }
    double samples = 0, most = 0;
    uint32_t example = SPROF42_NONE;
    for (size_t f = 0; f < view->function_count && any; f++) {
        uint32_t i = view->functions[f].instance, end = i + view->instances[i].extent;
        while (i < end) {
            const struct sprof42_instance *body = &view->instances[i];
            double weight = renamed[body->name] ? survey->weights.of[i] : 0;
            samples += weight;
            if (weight > most) {
                most = weight;
                example = body->name;
            }
            i += renamed[body->name] ? body->extent : 1;
        }
    }
    free(renamed);
    double percent = percentage(samples, survey->weights.total);
    const struct member *member =
        percent >= RENAMED_FROM_PERCENT ? former_self(census, survey, example) : NULL;
    if (!member)
        return NULL;
    return describe_renaming(percent, member, sprof42_profile_name(survey->profile, example),
                             earlier, later);
}

/* ---- Discriminators ---- */

/* Whether one side has many flow-sensitive discriminators, and the other next to none, in enough
 * records that this is no chance. Production profiles of that kind have them on about a tenth. */
static bool only_first_is_flow_sensitive(struct usage first, struct usage second) {
    double share = percentage((double)first.flow_records, (double)first.records) / 100;
    bool telling = share >= 0.5 || (share >= 0.02 && share * (double)second.records >= 10);
    return telling && second.records && second.flow_records <= second.records / 1000;
}

/* `shared` is the usage, in the census and in the survey, of the functions that both have. */
static char *find_other_discriminators(const struct census *census, const struct survey *survey,
                                       const struct usage shared[2], const char *const sides[2]) {
    for (int side = 0; side < 2; side++)
        if (only_first_is_flow_sensitive(shared[side], shared[!side]))
            return must_format(
                "another kind of discriminator: %.1f%% of the records have one above 255, as "
                "flow-sensitive ones are, in %s, and %.1f%% in %s",
                percentage((double)shared[side].flow_records, (double)shared[side].records),
                sides[side],
                percentage((double)shared[!side].flow_records, (double)shared[!side].records),
                sides[!side]);
    bool marked = survey->view.features & SPROF42_FS;
    if (!survey->can_mark_fs || !survey->view.function_count ||
        census->marked_fs == census->unmarked_fs || census->marked_fs == marked)
        return NULL;
    return must_format("another kind of discriminator: they are marked as flow-sensitive "
                       "in %s, and not in %s",
                       sides[marked], sides[!marked]);
}

struct contrast census_compare(struct census *census, const struct survey *survey,
                               const char *earlier, const char *later) {
    struct contrast contrast = {0};
    struct usage shared[2] = {0};
    census->comparisons++;
    for (uint32_t i = 0; i < survey->view.name_count; i++) {
        struct usage usage = survey->usages[i];
        uint32_t number =
            usage.bodies ? key_table_find(&census->names, survey->keys[i]) : SPROF42_NONE;
        if (number == SPROF42_NONE)
            continue;
        struct member *member = &census->members.items[number];
        member->seen_in = census->comparisons;
        usage_add(&shared[0], member->usage);
        usage_add(&shared[1], usage);
        double before = percentage(member->usage.samples, census->samples);
        double now = percentage(usage.samples, survey->weights.total);
        contrast.same_functions += before < now ? before : now;
    }
    contrast.renamed = find_renaming(census, survey, earlier, later);
    contrast.discriminators =
        find_other_discriminators(census, survey, shared, (const char *[]){earlier, later});
    return contrast;
}

void census_free(struct census *census) {
    for (size_t i = 0; i < census->names.count; i++)
        free(census->members.items[i].suffixed);
    free(census->members.items);
    free(census->stem_members.items);
    key_table_free(&census->names);
    key_table_free(&census->stems);
}
