#include "formats/shared/summary_read.h"

#include "formats/shared/fields.h"

static const char *summary_field_name(size_t at) {
    static const char *const names[] = {"summary_total", "max_count",      "max_head",
                                        "record_total",  "function_total", "cutoff_count",
                                        "cutoff",        "min_count",      "records_reached"};
    return names[at < SUMMARY_ENTRIES
                     ? at
                     : SUMMARY_ENTRIES + (at - SUMMARY_ENTRIES) % SUMMARY_ENTRY_SIZE];
}

static uint64_t summary_uleb(struct cursor *c, const char *field, enum summary_number kind) {
    if (kind == SUMMARY_LENGTH)
        return cursor_count(c, field, SUMMARY_ENTRY_SIZE);
    return kind == SUMMARY_CUTOFF ? read_bounded(c, field, UINT32_MAX) : cursor_uleb(c, field);
}

void read_summary_with(struct decoder *d, struct cursor *c, summary_number_reader *read_number) {
    size_t count = SUMMARY_ENTRIES;
    for (size_t at = 0; at < count && cursor_ok(c); at++) {
        struct place place = cursor_place(c, c->pos);
        enum summary_number kind = summary_number_at(at);
        uint64_t value = read_number(c, summary_field_name(at), kind);
        if (kind == SUMMARY_LENGTH)
            count += SUMMARY_ENTRY_SIZE * (size_t)value;
        (void)PUSH(d->memory, d->layout->summary, value);
        (void)PUSH(d->memory, d->summary_places, place);
    }
    if (!cursor_ok(c))
        d->summary_places.count = 0;
}

void read_summary(struct decoder *d, struct cursor *c) {
    read_summary_with(d, c, summary_uleb);
}

static bool judge_cutoffs(struct decoder *d, const number_list *stored) {
    uint64_t last = 0;
    size_t last_at = SUMMARY_CUTOFF_COUNT;
    for (size_t at = SUMMARY_ENTRIES; at < stored->count; at += SUMMARY_ENTRY_SIZE) {
        if (stored->at[at] < last || stored->at[at] > CUTOFF_SCALE) {
            report(&d->findings, RULE_SUMMARY_CUTOFFS, d->summary_places.at[at],
                   "a cutoff is %" PRIu64 ", expected %" PRIu64 " to 1000000", stored->at[at],
                   last);
            return false;
        }
        last = stored->at[at];
        last_at = at;
    }
    if (last < LAST_CUTOFF)
        report(&d->findings, RULE_SUMMARY_CUTOFFS, d->summary_places.at[last_at],
               "the cutoffs end at %" PRIu64 ", expected them to reach 999999", last);
    return last >= LAST_CUTOFF;
}

/* Computes the summary by one method, and gives the first of its numbers that differs. */
static size_t summary_difference(struct decoder *d, enum record_kind method,
                                 number_list *computed) {
    size_t at = 0;
    summary_compute(d->memory, &d->tally, method, computed);
    while (at < computed->count && computed->at[at] == d->layout->summary.at[at])
        at++;
    return at;
}

/* `most` is the summary that counts every record. */
static bool report_excess(struct decoder *d, const number_list *most) {
    static const struct {
        enum summary_field field;
        const char *what;
    } sums[] = {{SUMMARY_FUNCTIONS, "functions"},
                {SUMMARY_RECORDS, "records"},
                {SUMMARY_TOTAL, "as the sum of the counts"}};
    const uint64_t *stored = d->layout->summary.at;
    for (size_t i = 0; i < ARRAY_SIZE(sums); i++) {
        enum summary_field at = sums[i].field;
        uint64_t held = at == SUMMARY_TOTAL ? d->info.samples : most->at[at]; /* that one wraps */
        if (stored[at] <= held)
            continue;
        report(&d->findings, RULE_SUMMARY_EXCESS, d->summary_places.at[at],
               "the summary has %" PRIu64 " %s, but the file holds %" PRIu64
               ": it may be cut short",
               stored[at], sums[i].what, held);
        return true;
    }
    return false;
}

/* Tries each method on the first `computed->count` numbers. */
static void judge_numbers(struct decoder *d, number_list *computed) {
    const number_list *stored = &d->layout->summary;
    size_t at = summary_difference(d, KIND_INLINED, computed);
    if (at == computed->count) {
        if (at == stored->count && !summary_has_standard_cutoffs(stored))
            report(&d->findings, RULE_SUMMARY_OLD, d->summary_places.at[SUMMARY_CUTOFF_COUNT],
                   "the summary has %" PRIu64 " cutoffs that are not the 16 canonical ones",
                   stored->at[SUMMARY_CUTOFF_COUNT]);
        return;
    }
    uint64_t expected = computed->at[at];
    bool top_level = summary_difference(d, KIND_TOP_LEVEL, computed) == computed->count;
    if (top_level || summary_difference(d, KIND_DUPLICATED, computed) == computed->count) {
        report(&d->findings, RULE_SUMMARY_OLD, d->summary_places.at[0],
               "the summary %s, expected the canonical method",
               top_level ? "leaves out inlinees" : "counts inlinees with attribute 4");
        return;
    }
    if (report_excess(d, computed) || d->profile->repeats) /* repeats may or may not count */
        return;
    /* LLVM leaves out some contexts whose checksums differ, and its hash table decides which. */
    bool excused = d->tally.checksums_differ;
    report(&d->findings, excused ? RULE_SUMMARY_OLD : RULE_SUMMARY_MISMATCH,
           d->summary_places.at[at],
           "the summary's %s is %" PRIu64 ", but the bodies give %" PRIu64 "%s",
           summary_field_name(at), stored->at[at], expected,
           excused ? " if contexts with different checksums are all counted" : "");
}

void judge_summary(struct decoder *d, bool damaged) {
    const number_list *stored = &d->layout->summary;
    number_list computed = {0};
    /* In a malformed file, what was read as the summary may be something else. */
    if (findings_status(&d->findings, SPROF42_LOSSY) == SPROF42_MALFORMED)
        return;
    size_t count = judge_cutoffs(d, stored) ? stored->count : SUMMARY_ENTRIES;
    if (damaged)
        return;
    if (d->may_have_contexts)
        tally_profile(d->profile, &d->tally, true);
    if (COVER(d->memory, computed, count)) {
        memcpy(computed.at, stored->at, count * sizeof *computed.at);
        judge_numbers(d, &computed);
    }
    RELEASE(d->memory, computed);
}
