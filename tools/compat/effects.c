#include "compat/effects.h"

#include "compat/verdict.h"

#include <inttypes.h>
#include <string.h>

/* Each of the three comparisons gives a contrast without `items` if it finds no difference. */

/* ---- The offset table ---- */

static struct compat_contrast tables_differ(const struct file_meaning *old,
                                            const struct file_meaning *new) {
    static const char *const rules[][3] = {
        {"OFFSETS-MISSING", "the offset table",
         "clang silently applies nothing to a function that the table lacks"},
        {"OFFSETS-WRONG", "the offset table",
         "clang decodes other bytes in place of that function"},
        {"SECTION-ORDER", "the order of sections",
         "clang fails, or silently finds no profile or no checksums"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
        const struct sprof42_rule *rule = sprof42_rule_find(rules[i][0]);
        const char *before = meaning_breaks(old, rule), *after = meaning_breaks(new, rule);
        if (!before == !after)
            continue;
        struct compat_contrast contrast = {.items = rules[i][1],
                                           .effect = after ? rules[i][2] : NULL};
        append(contrast.text, REMARK_SIZE, "%s: %s", after ? "new" : "old", after ? after : before);
        contrast.mends = before;
        return contrast;
    }
    return (struct compat_contrast){0};
}

/* ---- Flags ---- */

/* The other flags are features of the profile, or change only how its bytes are read. */
static const struct flag {
    const char *name, *items;
    uint32_t feature; /* that stands for it in a format without flags; 0 for unique names */
    const char *lost, *gained;
} flags[] = {
    {"uniq", "the flag for unique names", 0,
     "clang drops .__uniq. from its own names, and applies nothing to functions that have it",
     "clang keeps .__uniq. on its own names, and no longer matches them with plain ones"},
    {"preinlined", "the flag for pre-inlining", SPROF42_PREINLINED,
     "clang no longer follows the inlining that the profile's attributes ask for",
     "clang inlines by the profile's attributes, and no longer by its counts"},
    {"ordered", "the flag for ordered contexts", SPROF42_CONTEXTS,
     "clang 14 crashes on contexts without that flag", NULL},
};

static bool has_unique_name(const struct sprof42_profile *profile) {
    size_t count = sprof42_profile_view(profile).name_count;
    for (uint32_t i = 0; i < count; i++) {
        struct sprof42_name name = sprof42_profile_name(profile, i);
        if (name.text && memmem(name.text, name.size, ".__uniq.", strlen(".__uniq.")))
            return true;
    }
    return false;
}

static bool needs_flag(const struct file_meaning *file, const struct flag *flag) {
    return flag->feature ? file->info.features & flag->feature : has_unique_name(file->profile);
}

static bool has_flag(const struct file_meaning *file, const struct flag *flag) {
    if (sprof42_format_family_of(file->info.format) != SPROF42_FAMILY_EXT)
        return needs_flag(file, flag);
    struct sprof42_view view = sprof42_profile_view(file->profile);
    for (size_t i = 0; i < view.section_count; i++) {
        for (uint64_t bits = view.sections[i].flags; bits; bits &= bits - 1) {
            const char *name = sprof42_section_flag_name(view.sections[i].type, bits & -bits);
            if (name && !strcmp(name, flag->name))
                return true;
        }
    }
    return false;
}

static struct compat_contrast flags_differ(const struct file_meaning *old,
                                           const struct file_meaning *new,
                                           const struct file_meaning *input) {
    for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++) {
        bool is_set = has_flag(new, flag);
        /* Without contexts, the flag for their order means nothing. */
        if (is_set == has_flag(old, flag) || flag->feature & SPROF42_CONTEXTS & ~new->info.features)
            continue;
        struct compat_contrast contrast = {.items = flag->items,
                                           .effect = is_set ? flag->gained : flag->lost};
        append(contrast.text, REMARK_SIZE, "flag %s: %s", flag->name,
               is_set ? "old absent, new present" : "old present, new absent");
        contrast.mends =
            input->profile && is_set == (has_flag(input, flag) || needs_flag(input, flag));
        return contrast;
    }
    return (struct compat_contrast){0};
}

/* ---- The summary ---- */

/* In millionths. A compiler asks for the first two by default, and for the others by option. */
static const uint32_t cutoffs[] = {990000, 999999, 10000,  100000, 200000, 300000, 400000, 500000,
                                   600000, 700000, 800000, 900000, 950000, 999000, 999900, 999990};

static bool has_canonical_summary(const struct file_meaning *file) {
    for (size_t i = 0; i < file->broken_count; i++)
        if (!strncmp(file->broken[i].rule->id, "SUMMARY-", strlen("SUMMARY-")))
            return false;
    return true;
}

static struct compat_contrast summaries_differ(const struct file_meaning *old,
                                               const struct file_meaning *new) {
    uint32_t stored = sprof42_rule_find("SUMMARY-MISMATCH")->formats;
    if (!(stored >> old->info.format & stored >> new->info.format & 1))
        return (struct compat_contrast){0}; /* the compiler works out its own */
    for (size_t i = 0; i < ARRAY_SIZE(cutoffs); i++) {
        char counts[2][24] = {"none", "none"};
        uint64_t count;
        for (int side = 0; side < 2; side++)
            if (!sprof42_profile_cutoff_count((side ? new : old)->profile, cutoffs[i], &count))
                snprintf(counts[side], sizeof counts[side], "%" PRIu64, count);
        if (!strcmp(counts[0], counts[1]))
            continue;
        struct compat_contrast contrast = {
            .items = "the summary",
            .effect = strcmp(counts[1], "none") ? "the compiler takes other code for hot or cold, "
                                                  "and so inlines and lays it out differently"
                                                : "clang stops when it needs that cutoff"};
        append(contrast.text, REMARK_SIZE,
               "the least count within %g%% of all counts: old %s, new %s", cutoffs[i] / 1e4,
               counts[0], counts[1]);
        contrast.mends = has_canonical_summary(new);
        return contrast;
    }
    return (struct compat_contrast){0};
}

bool effects_differ(const struct compat_reading *old, const struct compat_reading *new,
                    const struct compat_reading *input, struct compat_contrast *contrast) {
    /* A loss must not hide behind something that was mended. */
    struct compat_contrast found[] = {tables_differ(&old->meaning, &new->meaning),
                                      flags_differ(&old->meaning, &new->meaning, &input->meaning),
                                      summaries_differ(&old->meaning, &new->meaning)};
    *contrast = found[0];
    for (size_t i = 1; i < ARRAY_SIZE(found); i++)
        if (found[i].items && (!contrast->items || (contrast->mends && !found[i].mends)))
            *contrast = found[i];
    return contrast->items;
}
