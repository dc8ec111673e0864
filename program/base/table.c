#include "program/base/table.h"

#include <sys/random.h>

enum {
    FIRST_CAPACITY = 64
};

struct key_slot {
    uint64_t key;
    uint32_t number_plus_1;
};

/* The slot that holds the key, or the empty one where it belongs. */
static struct key_slot *slot_of(const struct key_table *table, uint64_t key) {
    uint64_t mixed = key * table->multiplier;
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    size_t mask = table->capacity - 1, at = (size_t)(mixed >> 32) & mask;
    while (table->slots[at].number_plus_1 && table->slots[at].key != key)
        at = (at + 1) & mask;
    return &table->slots[at];
}

static void grow(struct pool *pool, struct key_table *table) {
    struct key_table old = *table;
    size_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->slots = pool_allocate(pool, capacity, sizeof *table->slots);
    table->capacity = capacity;
    if (!old.capacity && getentropy(&table->multiplier, sizeof table->multiplier))
        table->multiplier = (uintptr_t)table->slots;
    table->multiplier |= 1;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].number_plus_1)
            *slot_of(table, old.slots[i].key) = old.slots[i];
    pool_release(old.slots);
}

uint32_t key_table_add(struct pool *pool, struct key_table *table, uint64_t key) {
    if (2 * table->count >= table->capacity)
        grow(pool, table);
    struct key_slot *slot = slot_of(table, key);
    if (!slot->number_plus_1)
        *slot = (struct key_slot){key, (uint32_t)++table->count};
    return slot->number_plus_1 - 1;
}

uint32_t key_table_find(const struct key_table *table, uint64_t key) {
    uint32_t found = table->count ? slot_of(table, key)->number_plus_1 : 0;
    return found ? found - 1 : SPROF42_NONE;
}
