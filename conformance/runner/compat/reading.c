#include "runner/compat/reading.h"

#include "runner/compat/digest.h"
#include "runner/compat/verdict.h"
#include "runner/process/pool.h"
#include "support/findings.h"
#include "support/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIFFERENCES_SHOWN = 2 /* an item that has moved gives two */
};

void reading_run(const struct words *words, const struct limits *limits, struct input in,
                 struct reading *reading) {
    *reading = (struct reading){0};
    struct attempt *attempt = &reading->attempt;
    subject_run(words, limits, in, attempt);
    if (is_written(reading)) {
        meaning_read(attempt->output, &reading->meaning);
    } else if (attempt->outcome == OUTCOME_PASS) {
        attempt->outcome = OUTCOME_BAD_OUTPUT;
        append(attempt->account, sizeof attempt->account, ", and no {out}");
    }
}

void reading_adopt(struct input bytes, struct reading *reading) {
    *reading = (struct reading){.attempt = {.outcome = bytes.data ? OUTCOME_PASS : OUTCOME_REJECTED,
                                            .account = "so says the record",
                                            .output = bytes}};
    if (bytes.data)
        meaning_read(bytes, &reading->meaning);
}

void reading_mark_decoded(struct reading *reading) {
    reading->is_decoded = true;
    if (is_understood(reading))
        reading->blind = beyond_format(reading->meaning.info.format);
}

void reading_free(struct reading *reading) {
    meaning_free(&reading->meaning);
    input_close(&reading->attempt.output);
}

bool readings_identical(const struct reading *a, const struct reading *b) {
    return is_written(a) && is_written(b) &&
           first_difference(a->attempt.output, b->attempt.output) == SIZE_MAX;
}

/* ---- Differences ---- */

/* The features to leave out of a comparison. Only one format can tell a hash from its digits. */
static uint32_t unseen(const struct reading *a, const struct reading *b) {
    return a->blind | b->blind |
           (a->meaning.info.format == b->meaning.info.format ? 0U : SPROF42_HASHED);
}

/* Returns how many differences there are. */
static uint64_t compare(const struct reading *a, const struct reading *b, uint32_t ignore,
                        void (*on_difference)(void *, const struct sprof42_difference *),
                        void *context) {
    struct sprof42_options options = options_default();
    options.tolerance = SPROF42_LOSSY;
    options.context = context;
    uint64_t count;
    enum sprof42_status status = sprof42_diff(a->meaning.profile, b->meaning.profile, ignore,
                                              &options, on_difference, &count);
    if (status)
        pool_abort("cannot compare two profiles: %s", sprof42_status_text(status));
    return count;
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

static const char *items_of(const char *what) {
    static const char *const names[][2] = {
        {"feature", "features"},     {"symbol", "symbols"},        {"function", "functions"},
        {"inlinee", "inlinees"},     {"head", "head counts"},      {"total", "totals"},
        {"checksum", "checksums"},   {"attributes", "attributes"}, {"record", "records"},
        {"target", "call targets"},  {"vtable-site", "vtables"},   {"vtable", "vtables"},
        {"timestamp", "timestamps"}, {"file", "source files"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (!strcmp(what, names[i][0]))
            return names[i][1];
    return "other items";
}

static void note_difference(void *context, const struct sprof42_difference *difference) {
    struct contrast *contrast = context;
    contrast->digest += digest_of_difference(difference);
    if (contrast->count++ >= DIFFERENCES_SHOWN)
        return;
    if (!contrast->items)
        contrast->items = items_of(difference->what);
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

bool readings_agree(const struct reading *old, const struct reading *new,
                    struct contrast *contrast) {
    *contrast = (struct contrast){0};
    if (!readings_identical(old, new))
        compare(old, new, unseen(old, new), note_difference, contrast);
    if (contrast->count > DIFFERENCES_SHOWN)
        append(contrast->text, REMARK_SIZE, "; and %" PRIu64 " more",
               contrast->count - DIFFERENCES_SHOWN);
    return !contrast->count;
}

struct differences {
    uint64_t *digests;
    size_t count;
    bool has_other; /* one that is not among `digests` was looked up */
};

static void add_difference(void *context, const struct sprof42_difference *difference) {
    struct differences *set = context;
    set->digests[set->count++] = digest_of_difference(difference);
}

static int compare_digests(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void look_up_difference(void *context, const struct sprof42_difference *difference) {
    struct differences *set = context;
    uint64_t digest = digest_of_difference(difference);
    set->has_other |= !bsearch(&digest, set->digests, set->count, sizeof digest, compare_digests);
}

/* Whether `middle` departs from `start` only in ways that `end` does too. */
static bool is_on_the_way(const struct reading *start, const struct reading *middle,
                          const struct reading *end, uint32_t ignore) {
    size_t count = compare(start, end, ignore, NULL, NULL);
    struct differences set = {.digests = must_allocate(count, sizeof *set.digests)};
    compare(start, end, ignore, add_difference, &set);
    qsort(set.digests, set.count, sizeof *set.digests, compare_digests);
    compare(start, middle, ignore, look_up_difference, &set);
    free(set.digests);
    return !set.has_other;
}

/* A difference says nothing of what lies within a function that one side lacks, so the way is
 * checked from both ends. */
bool reading_mends(const struct reading *old, const struct reading *new,
                   const struct reading *input) {
    if (!is_understood(input))
        return false;
    uint32_t ignore = unseen(old, new) | unseen(old, input);
    /* What only `old` and `new` can show must not have changed. */
    if ((old->meaning.info.features ^ new->meaning.info.features) & ignore & ~unseen(old, new))
        return false;
    return is_on_the_way(old, new, input, ignore) && is_on_the_way(input, new, old, ignore);
}
