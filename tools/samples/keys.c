#include "samples/keys.h"

#include "support/exit.h"
#include "support/options.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct keying keying_new(bool by_md5) {
    return (struct keying){options_default().hash_seed, by_md5};
}

uint64_t key_extend(uint64_t key, uint64_t item) {
    return XXH3_64bits_withSeed(&item, sizeof item, key);
}

uint64_t key_of_name(struct keying keying, struct sprof42_name name) {
    if (keying.by_md5 || !name.text)
        return key_extend(keying.seed, sprof42_name_md5(name));
    return XXH3_64bits_withSeed(name.text, name.size, ~keying.seed);
}

/* The slot that holds the key, or the empty one where it belongs. */
static struct key_slot *slot_of(const struct key_table *table, uint64_t key) {
    size_t mask = table->capacity - 1, at = (size_t)key & mask;
    while (table->slots[at].number_plus_1 && table->slots[at].key != key)
        at = (at + 1) & mask;
    return &table->slots[at];
}

static void grow(struct key_table *table) {
    struct key_table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 64;
    table->slots = must_allocate(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].number_plus_1)
            *slot_of(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t key_table_add(struct key_table *table, uint64_t key) {
    if (2 * table->count >= table->capacity)
        grow(table);
    struct key_slot *slot = slot_of(table, key);
    if (!slot->number_plus_1)
        *slot = (struct key_slot){key, (uint32_t)++table->count};
    return slot->number_plus_1 - 1;
}

uint32_t key_table_find(const struct key_table *table, uint64_t key) {
    uint32_t found = table->count ? slot_of(table, key)->number_plus_1 : 0;
    return found ? found - 1 : SPROF42_NONE;
}

void key_table_free(struct key_table *table) {
    free(table->slots);
    *table = (struct key_table){0};
}
