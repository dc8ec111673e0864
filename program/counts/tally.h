/* A hash table that numbers pairs, such as of addresses, from 0, and keeps a weight for each. */
#ifndef COUNTS_TALLY_H
#define COUNTS_TALLY_H

#include "program/base/list.h"
#include "program/base/table.h"

struct pair {
    uint64_t first, second;
};

/* A sample counts as 1 or, for some producers, as its period. */
enum unit {
    BY_SAMPLES,
    BY_PERIODS,
    UNIT_COUNT,
};

struct weight {
    uint64_t by[UNIT_COUNT];
};

/* It starts zeroed, and must not move. */
struct tally {
    struct tallied {
        struct pair pair;
        struct weight weight;
    } * items;
    size_t count, capacity;
    struct key_table keys;
};

/* Adds to the pair's weight, and gives its number. That of a new pair is the former `count`. */
static inline uint32_t tally_add(struct pool *pool, struct tally *tally, struct pair pair,
                                 struct weight weight) {
    /* The table's address differs from run to run, so no input can choose pairs of one key. */
    uint64_t multiplier = ((uintptr_t)tally | 1) * UINT64_C(0x9e3779b97f4a7c15);
    for (uint64_t key = pair.first * multiplier + pair.second;; key++) {
        uint32_t index = key_table_add(pool, &tally->keys, key);
        if (index == tally->count)
            POOL_ADD(pool, *tally, (struct tallied){.pair = pair});
        struct tallied *item = &tally->items[index];
        if (item->pair.first != pair.first || item->pair.second != pair.second)
            continue;
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            item->weight.by[unit] += weight.by[unit];
        return index;
    }
}

#endif
