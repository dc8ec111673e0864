#include "program/counts/counting.h"

enum {
    /* A range names only the first byte of its last instruction, so no piece counts as shorter. */
    USUAL_INSTRUCTION_BYTES = 4,
};

/* What the code of one row, or the address of one probe, has. */
struct measure {
    uint64_t greatest, bytes, sum;
};

static struct measure measure_of(const coverage *pieces, uint64_t low, uint64_t high) {
    struct measure measure = {0};
    for (size_t i = LIST_COUNT_BELOW(*pieces, low + 1);
         i < pieces->count && pieces->items[i].low < high; i++) {
        const struct piece *piece = &pieces->items[i];
        uint64_t end = piece->high < high ? piece->high : high;
        uint64_t size = greater(end - greater(piece->low, low), USUAL_INSTRUCTION_BYTES);
        measure.greatest = greater(measure.greatest, piece->count);
        measure.bytes = plus(measure.bytes, times(piece->count, size));
        measure.sum = plus(measure.sum, times(piece->count, size / USUAL_INSTRUCTION_BYTES));
    }
    return measure;
}

/* A line has the greatest count among its instructions, each times its duplication factor. The
 * copies of a probe add up. */
static void count_records(const struct outline *outline, const coverage *pieces, struct way way,
                          struct counts *counts) {
    bool adds = (outline->places == PROGRAM_PROBES) != way.swaps_sum_and_greatest;
    for (size_t i = 0; i < outline->sites.count; i++) {
        const struct site_of_record *site = &outline->sites.items[i];
        struct measure measure = measure_of(pieces, site->span->low, site->span->high);
        uint64_t factor = way.drops_factor ? 1 : site->span->factor;
        uint64_t *count = &counts->records[site->record];
        *count = adds ? plus(*count, times(measure.sum, factor))
                      : greater(*count, times(measure.greatest, factor));

        uint32_t body = outline->records.items[site->record].body;
        counts->bytes[body] = plus(counts->bytes[body], measure.bytes);
        if (site->entry)
            counts->entries[site->entered] =
                plus(counts->entries[site->entered],
                     measure_of(pieces, site->entry, site->entry + 1).greatest);
    }
}

/* Calls add up, and take no duplication factor. */
static void count_calls(const struct outline *outline, enum unit unit, struct counts *counts) {
    for (size_t i = 0; i < outline->calls.count; i++) {
        const struct call *call = &outline->calls.items[i];
        if (call->callee != SPROF42_NONE)
            counts->calls[call->callee] += call->weight.by[unit];
        if (call->target != SPROF42_NONE)
            counts->targets[call->target] += call->weight.by[unit];
    }
}

static uint64_t *zeros(const struct outline *outline, size_t count) {
    return pool_allocate(outline->pool, count, sizeof(uint64_t));
}

struct counts counts_of(const struct outline *outline, struct way way) {
    struct counts counts = {.records = zeros(outline, outline->records.count),
                            .targets = zeros(outline, outline->targets.count),
                            .entries = zeros(outline, outline->bodies.count),
                            .calls = zeros(outline, outline->bodies.count),
                            .bytes = zeros(outline, outline->bodies.count)};
    coverage pieces = coverage_of(outline, way.unit, way.reach);
    count_records(outline, &pieces, way, &counts);
    count_calls(outline, way.unit, &counts);
    pool_release(pieces.items);
    return counts;
}

uint64_t *calls_by_record(const struct outline *outline, const uint64_t *targets) {
    uint64_t *calls = zeros(outline, outline->records.count);
    for (size_t i = 0; i < outline->targets.count; i++) {
        uint32_t record = outline->targets.items[i].record;
        calls[record] = plus(calls[record], targets[i]);
    }
    return calls;
}
