/* The numbers of a profile, by the rules of SPEC.md's chapter on counting. */
#ifndef COUNTS_COUNTING_H
#define COUNTS_COUNTING_H

#include "program/counts/outline.h"

/* ---- Of bytes (coverage.c) ---- */

/* The bytes from `low` up to `high` have one count, which is not 0. */
struct piece {
    uint64_t high, low, count;
};

/* In the order of their addresses, and without overlap. */
typedef LIST(struct piece) coverage;

/* What a range, or a sample without branch records, counts for. */
enum reach {
    AS_RECORDED, /* its own bytes, if it is possible at all */
    OVER_BLOCK,  /* for a sample: its block */
    /* Two choices of other producers, which `check` accepts. */
    NOT_PAST_CALLS, /* nothing, if it runs on past a call */
    PAST_FUNCTIONS, /* its own bytes, even if they are in several functions */
};

coverage coverage_of(const struct outline *outline, enum unit unit, enum reach reach);

/* ---- Of records and calls (counting.c) ---- */

/* Each array goes by the indices of the outline. */
struct counts {
    uint64_t *records, *targets;
    uint64_t *entries; /* of a top-level body: the count of its first block */
    uint64_t *calls;   /* of a top-level body: the branches to its entry */
    uint64_t *bytes;   /* of a body without its inlinees: count times size, over its code */
};

/* The last two members are mistakes with branch records. `check` tries them, to name a cause. */
struct way {
    enum unit unit;
    enum reach reach;
    bool swaps_sum_and_greatest, drops_factor;
};

struct counts counts_of(const struct outline *outline, struct way way);
/* The sum of each record's call targets. */
uint64_t *calls_by_record(const struct outline *outline, const uint64_t *targets);

static inline uint64_t greater(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* These two saturate. */
static inline uint64_t plus(uint64_t a, uint64_t b) {
    return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a;
}

static inline uint64_t times(uint64_t a, uint64_t b) {
    return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

#endif
