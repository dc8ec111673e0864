/* Interned byte strings and hashes, numbered in the order of their arrival. */
#ifndef SPROF42_INTERN_H
#define SPROF42_INTERN_H

#include "core/memory.h"

struct table_entry {
    union {
        const char *text;
        uint64_t md5;
    };
    uint32_t size;
    bool hashed;
};

struct table_slot {
    uint32_t hash, id_plus_1;
};

struct table {
    VECTOR(struct table_entry) entries;
    VECTOR(struct table_slot) slots;
    size_t indexed;           /* entries that `slots` knows; the rest join at the next look-up */
    size_t stale;             /* slots of entries that were replaced */
    size_t hashed;            /* entries that are hashes */
    VECTOR(byte_list) chunks; /* copies of the strings, which never move */
    bool borrow;              /* the strings outlive the table, so are not copied */
    uint64_t seed;
};

static inline struct sprof42_name table_get(const struct table *t, uint32_t id) {
    struct table_entry entry = t->entries.at[id];
    if (entry.hashed)
        return (struct sprof42_name){NULL, 0, entry.md5};
    return (struct sprof42_name){entry.text, entry.size, 0};
}

/* These three give an id, or NONE: for the last if the name is absent, and when out of memory. */
INTERNAL uint32_t table_intern(struct memory *m, struct table *t, struct sprof42_name name);
/* For a name that is known to be new. */
INTERNAL uint32_t table_append(struct memory *m, struct table *t, struct sprof42_name name);
INTERNAL uint32_t table_find(struct memory *m, struct table *t, struct sprof42_name name);
/* Gives a hash its real name, which is new. */
INTERNAL void table_replace(struct memory *m, struct table *t, uint32_t id,
                            struct sprof42_name name);
/* To be called when entries have changed places. */
INTERNAL void table_reindex(struct memory *m, struct table *t);
INTERNAL void table_release(struct memory *m, struct table *t);

/* For a caller with many names to look up. In a large table a look-up waits for memory three times:
 * for the slot, the entry and the text. Starting each wait for all the names before the next lets
 * the waits overlap. None of this changes the table. */
enum table_wait {
    WAIT_FOR_SLOT,
    WAIT_FOR_ENTRY,
    WAIT_FOR_TEXT
};

INTERNAL uint32_t table_hash(uint64_t seed, struct sprof42_name name);
/* Like table_find(), but it may miss a name that table_append() added. */
INTERNAL uint32_t table_peek(const struct table *t, struct sprof42_name name, uint32_t hash);

/* Starts to fetch the text of an entry that is no hash. This and the next must be inlined: GCC
 * drops a call of a function that does nothing but prefetch. */
HOT void table_expect_text(const struct table_entry *entry) {
    __builtin_prefetch(entry->text);
    __builtin_prefetch(entry->text + entry->size / 2);
    __builtin_prefetch(entry->text + entry->size);
}

HOT void table_expect(const struct table *t, uint32_t hash, enum table_wait wait) {
    if (t->slots.count == 0)
        return;
    const struct table_slot *slot = &t->slots.at[hash & (t->slots.count - 1)];
    if (wait == WAIT_FOR_SLOT) {
        __builtin_prefetch(slot);
        return;
    }
    /* Most names are in their home slot or in the next. */
    slot = &t->slots.at[(hash + (slot->hash != hash)) & (t->slots.count - 1)];
    if (!slot->id_plus_1)
        return;
    const struct table_entry *entry = &t->entries.at[slot->id_plus_1 - 1];
    if (wait == WAIT_FOR_ENTRY) {
        __builtin_prefetch(entry);
    } else if (!entry->hashed) {
        table_expect_text(entry);
    }
}

#endif
