#include "core/intern.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FIRST_CHUNK = 1 << 10,
    LARGEST_CHUNK_SHIFT = 14 /* large enough for an allocator to give it huge pages */
};

uint32_t table_hash(uint64_t seed, struct sprof42_name name) {
    const void *bytes = name.text ? (const void *)name.text : &name.md5;
    return (uint32_t)XXH3_64bits_withSeed(bytes, name.text ? name.size : sizeof name.md5, seed);
}

static bool entry_is(struct table_entry entry, struct sprof42_name name) {
    if (!name.text)
        return entry.hashed && entry.md5 == name.md5;
    return !entry.hashed && entry.size == name.size && !memcmp(entry.text, name.text, name.size);
}

static void slot_insert(struct table_slot *slots, size_t count, struct table_slot slot) {
    size_t at = slot.hash & (count - 1);
    while (slots[at].id_plus_1)
        at = (at + 1) & (count - 1);
    slots[at] = slot;
}

/* Indexes every entry, leaving room for one more. */
static bool table_index(struct memory *m, struct table *t) {
    size_t load = t->entries.count + t->stale;
    if (2 * load >= t->slots.count) {
        struct table old = {.slots = t->slots};
        size_t count = 16;
        while (2 * load >= count)
            count *= 2;
        memset(&t->slots, 0, sizeof t->slots);
        if (!COVER(m, t->slots, count)) {
            t->slots = old.slots;
            return false;
        }
        for (size_t i = 0; i < old.slots.count; i++)
            if (old.slots.at[i].id_plus_1)
                slot_insert(t->slots.at, count, old.slots.at[i]);
        RELEASE(m, old.slots);
    }
    for (; t->indexed < t->entries.count; t->indexed++) {
        uint32_t id = (uint32_t)t->indexed;
        struct table_slot slot = {table_hash(t->seed, table_get(t, id)), id + 1};
        slot_insert(t->slots.at, t->slots.count, slot);
    }
    return true;
}

/* The slot that holds the name, or the empty one where it belongs. */
static struct table_slot *table_probe(const struct table *t, struct sprof42_name name,
                                      uint32_t hash) {
    for (size_t at = hash;; at++) {
        struct table_slot *slot = &t->slots.at[at & (t->slots.count - 1)];
        if (!slot->id_plus_1 ||
            (slot->hash == hash && entry_is(t->entries.at[slot->id_plus_1 - 1], name)))
            return slot;
    }
}

static const char *table_copy(struct memory *m, struct table *t, struct sprof42_name name) {
    if (!t->chunks.count || LAST(t->chunks).capacity - LAST(t->chunks).count < name.size) {
        size_t shift =
            t->chunks.count < LARGEST_CHUNK_SHIFT ? t->chunks.count : LARGEST_CHUNK_SHIFT;
        size_t size = name.size + ((size_t)FIRST_CHUNK << shift);
        byte_list chunk = {0};
        if (!RESERVE(m, t->chunks, 1) || !RESERVE(m, chunk, size))
            return NULL;
        t->chunks.at[t->chunks.count++] = chunk;
    }
    byte_list *chunk = &LAST(t->chunks);
    char *copy = memcpy(chunk->at + chunk->count, name.text, name.size);
    chunk->count += name.size;
    return copy;
}

static bool table_store_text(struct memory *m, struct table *t, struct sprof42_name name,
                             size_t id) {
    const char *text = t->borrow ? name.text : table_copy(m, t, name);
    if (text)
        t->entries.at[id] = (struct table_entry){.text = text, .size = (uint32_t)name.size};
    return text;
}

uint32_t table_append(struct memory *m, struct table *t, struct sprof42_name name) {
    if (!RESERVE(m, t->entries, 1) ||
        (name.text && !table_store_text(m, t, name, t->entries.count)))
        return NONE;
    if (!name.text) {
        t->entries.at[t->entries.count] = (struct table_entry){.md5 = name.md5, .hashed = true};
        t->hashed++;
    }
    return (uint32_t)t->entries.count++;
}

uint32_t table_intern(struct memory *m, struct table *t, struct sprof42_name name) {
    if (!table_index(m, t))
        return NONE;
    uint32_t hash = table_hash(t->seed, name);
    struct table_slot *slot = table_probe(t, name, hash);
    if (!slot->id_plus_1) {
        *slot = (struct table_slot){hash, table_append(m, t, name) + 1};
        t->indexed = t->entries.count;
    }
    return slot->id_plus_1 - 1;
}

uint32_t table_find(struct memory *m, struct table *t, struct sprof42_name name) {
    return table_index(m, t) ? table_probe(t, name, table_hash(t->seed, name))->id_plus_1 - 1
                             : NONE;
}

uint32_t table_peek(const struct table *t, struct sprof42_name name, uint32_t hash) {
    return t->slots.count > 0 ? table_probe(t, name, hash)->id_plus_1 - 1 : NONE;
}

void table_replace(struct memory *m, struct table *t, uint32_t id, struct sprof42_name name) {
    if (!table_index(m, t) || !table_store_text(m, t, name, id))
        return;
    slot_insert(t->slots.at, t->slots.count,
                (struct table_slot){table_hash(t->seed, name), id + 1});
    t->stale++;
    t->hashed--;
}

void table_reindex(struct memory *m, struct table *t) {
    RELEASE(m, t->slots);
    t->indexed = t->stale = 0;
}

void table_release(struct memory *m, struct table *t) {
    for (size_t i = 0; i < t->chunks.count; i++)
        RELEASE(m, t->chunks.at[i]);
    RELEASE(m, t->chunks);
    RELEASE(m, t->entries);
    table_reindex(m, t);
}
