#include "compat/reading.h"

#include "compat/verdict.h"
#include "support/findings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIFFERENCES_SHOWN = 2 /* an item that has moved gives two */
};

struct compat_reading reading_run(const struct words *words, const struct limits *limits,
                                  struct input in) {
    struct compat_reading reading = {.attempt = subject_run(words, limits, in)};
    if (is_written(&reading)) {
        reading.meaning = meaning_read(reading.attempt.output);
    } else if (reading.attempt.outcome == OUTCOME_PASS) {
        reading.attempt.outcome = OUTCOME_BAD_OUTPUT;
        append(reading.attempt.account, sizeof reading.attempt.account, ", and no {out}");
    }
    return reading;
}

struct compat_reading reading_of(struct input bytes) {
    struct compat_reading reading = {
        .attempt = {.outcome = bytes.data ? OUTCOME_PASS : OUTCOME_REJECTED,
                    .account = "so says the record",
                    .output = bytes}};
    if (bytes.data)
        reading.meaning = meaning_read(bytes);
    return reading;
}

void reading_mark_decoded(struct compat_reading *reading) {
    reading->is_decoded = true;
    if (is_understood(reading))
        reading->blind = beyond_format(reading->meaning.info.format);
}

bool readings_identical(const struct compat_reading *a, const struct compat_reading *b) {
    return is_written(a) && is_written(b) &&
           first_difference(a->attempt.output, b->attempt.output) == SIZE_MAX;
}

/* ---- Differences ---- */

/* The features to leave out of a comparison. Only one format can tell a hash from its digits. */
static uint32_t unseen(const struct compat_reading *a, const struct compat_reading *b) {
    return a->blind | b->blind |
           (a->meaning.info.format == b->meaning.info.format ? 0U : SPROF42_HASHED);
}

static uint64_t digest_of_difference(const struct sprof42_difference *difference) {
    const uint64_t parts[] = {
        digest_of_text(difference->what),
        digest_of_text(difference->function),
        digest_of_text(difference->name),
        difference->has_location ? difference->location.line : 0,
        difference->has_location ? difference->location.discriminator : 0,
        difference->present[0],
        difference->present[1],
        difference->present[0] ? difference->value[0] : 0,
        difference->present[1] ? difference->value[1] : 0,
    };
    uint64_t digest = 0;
    for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
        digest = digest_chain(digest, parts[i]);
    return digest;
}

static const char *const item_names[] = {
    [SPROF42_DIFFERENT_FEATURE] = "features",     [SPROF42_DIFFERENT_SYMBOL] = "symbols",
    [SPROF42_DIFFERENT_FUNCTION] = "functions",   [SPROF42_DIFFERENT_INLINEE] = "inlinees",
    [SPROF42_DIFFERENT_HEAD] = "head counts",     [SPROF42_DIFFERENT_TOTAL] = "totals",
    [SPROF42_DIFFERENT_CHECKSUM] = "checksums",   [SPROF42_DIFFERENT_ATTRIBUTES] = "attributes",
    [SPROF42_DIFFERENT_RECORD] = "records",       [SPROF42_DIFFERENT_TARGET] = "call targets",
    [SPROF42_DIFFERENT_VTABLE_SITE] = "vtables",  [SPROF42_DIFFERENT_VTABLE] = "vtables",
    [SPROF42_DIFFERENT_TIMESTAMP] = "timestamps", [SPROF42_DIFFERENT_FILE] = "source files",
};

/* What a compiler does about a difference, where that is more than applying other counts. */
static const char *effect_of(const struct sprof42_difference *difference) {
    static const struct {
        enum sprof42_feature feature;
        const char *effect;
    } effects[] = {
        {SPROF42_SYMBOLS,
         "clang takes a function without counts for cold only if it is in the symbol list"},
        {SPROF42_PARTIAL,
         "clang's passes optimise for size differently when the profile is marked as partial"},
        {SPROF42_FS, "clang finds records with flow-sensitive discriminators only under that flag"},
        {SPROF42_PROBES,
         "clang matches records with probes only if the function has the right checksum"},
        {SPROF42_CONTEXTS,
         "clang inlines by the callers of a context only in a profile of contexts"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(effects); i++) {
        enum sprof42_feature feature = effects[i].feature;
        if (difference->kind == SPROF42_DIFFERENT_FEATURE
                ? !strcmp(difference->name, sprof42_feature_name(feature))
            : difference->kind == SPROF42_DIFFERENT_SYMBOL
                ? feature == SPROF42_SYMBOLS
                : difference->kind == SPROF42_DIFFERENT_CHECKSUM && feature == SPROF42_PROBES)
            return effects[i].effect;
    }
    return NULL;
}

static void note_difference(void *context, const struct sprof42_difference *difference) {
    struct compat_contrast *contrast = context;
    contrast->digest += digest_of_difference(difference);
    if (contrast->count++ >= DIFFERENCES_SHOWN)
        return;
    if (!contrast->effect)
        contrast->effect = effect_of(difference);
    if (!contrast->items)
        contrast->items = item_names[difference->kind];
    char *text = contrast->text, name[REMARK_SIZE];
    difference_name(difference, name);
    append(text, REMARK_SIZE, "%s%s", *text ? "; " : "", name);
    for (int side = 0; side < 2; side++) {
        append(text, REMARK_SIZE, side ? ", new " : ": old ");
        if (difference->present[side] && difference_has_value(difference))
            append(text, REMARK_SIZE, "%" PRIu64, difference->value[side]);
        else
            append(text, REMARK_SIZE, difference->present[side] ? "present" : "absent");
    }
}

bool readings_agree(const struct compat_reading *old, const struct compat_reading *new,
                    struct compat_contrast *contrast) {
    *contrast = (struct compat_contrast){0};
    if (!readings_identical(old, new))
        meaning_compare(old->meaning.profile, new->meaning.profile, unseen(old, new),
                        note_difference, contrast);
    if (contrast->count > DIFFERENCES_SHOWN)
        append(contrast->text, REMARK_SIZE, "; and %" PRIu64 " more",
               contrast->count - DIFFERENCES_SHOWN);
    return !contrast->count;
}

struct differences {
    LIST(uint64_t) digests;
    bool has_other; /* one that is not among `digests` was looked up */
};

static void add_difference(void *context, const struct sprof42_difference *difference) {
    struct differences *set = context;
    POOL_ADD(scope, set->digests, digest_of_difference(difference));
}

static void look_up_difference(void *context, const struct sprof42_difference *difference) {
    struct differences *set = context;
    uint64_t digest = digest_of_difference(difference);
    set->has_other |=
        !set->digests.count || !bsearch(&digest, set->digests.items, set->digests.count,
                                        sizeof digest, compare_first_numbers);
}

/* Whether `middle` departs from `start` only in ways that `end` does too. */
static bool is_on_the_way(const struct compat_reading *start, const struct compat_reading *middle,
                          const struct compat_reading *end, uint32_t ignore) {
    struct differences set = {0};
    meaning_compare(start->meaning.profile, end->meaning.profile, ignore, add_difference, &set);
    LIST_SORT(set.digests, compare_first_numbers);
    meaning_compare(start->meaning.profile, middle->meaning.profile, ignore, look_up_difference,
                    &set);
    return !set.has_other;
}

/* Text spells a hash in decimal digits. */
static bool has_hashes(const struct compat_reading *reading) {
    if (!sprof42_profile_view(reading->meaning.profile).name_count)
        return false;
    struct sprof42_name name = sprof42_profile_name(reading->meaning.profile, 0);
    return !name.text || strspn(pool_text(scope, name.text, name.size), "0123456789") == name.size;
}

/* A function that one profile lacks is one difference, whatever it holds. So the differences are
 * taken from the old reading and from the input in turn. */
bool reading_mends(const struct compat_reading *old, const struct compat_reading *new,
                   const struct compat_reading *input) {
    if (!is_understood(input))
        return false;
    /* A difference spells a name as its profiles do, so the input must spell it alike. */
    struct compat_reading hashed = {0};
    if (has_hashes(old) && has_hashes(new) && !has_hashes(input))
        hashed = reading_of(meaning_write(meaning_read(input->attempt.output).profile,
                                          SPROF42_EXT103, SPROF42_ENCODE_MD5, SPROF42_EXACT));
    if (is_understood(&hashed))
        input = &hashed;
    uint32_t ignore = unseen(old, new) | unseen(old, input);
    /* What only `old` and `new` can show must not have changed. */
    if ((old->meaning.info.features ^ new->meaning.info.features) & ignore & ~unseen(old, new))
        return false;
    return is_on_the_way(old, new, input, ignore) && is_on_the_way(input, new, old, ignore);
}
