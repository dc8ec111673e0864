/* A hash table that gives each 64-bit key a number, counting from 0. What belongs to the keys goes
 * in a list beside it. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "program/base/pool.h"

#include <sprof42.h>

/* It starts zeroed. */
struct key_table {
    struct key_slot *slots;
    size_t count, capacity;
    uint64_t multiplier; /* random, so that no input can be made to fill one run of slots */
};

/* The key's number. That of a new key is the former `count`. */
uint32_t key_table_add(struct pool *pool, struct key_table *table, uint64_t key);
/* SPROF42_NONE if the key was never added. */
uint32_t key_table_find(const struct key_table *table, uint64_t key);

#endif
