/* Every order in the codec is an order of integer keys, so all sorting goes through here. */
#ifndef SPROF42_SORT_H
#define SPROF42_SORT_H

#include "core/memory.h"

struct keyed {
    uint64_t key;
    uint32_t minor; /* breaks ties of `key` */
    uint32_t index; /* what is being sorted */
};

typedef VECTOR(struct keyed) keyed_list;

static inline bool keyed_equal(struct keyed a, struct keyed b) {
    return a.key == b.key && a.minor == b.minor;
}

/* The end of the run of equal keys that starts at `first`. */
static inline size_t keyed_run_end(const struct keyed *items, size_t first, size_t count) {
    size_t end = first + 1;
    while (end < count && keyed_equal(items[first], items[end]))
        end++;
    return end;
}

/* Sorts list->at[first..count), stably, using the list's spare capacity. The list may move. */
INTERNAL void sort_keyed(struct memory *m, keyed_list *list, size_t first);

/* Gives the key of an item's `level`th part. False if it has no such part and so is done. */
typedef bool sort_level_key(const void *context, uint32_t level, struct keyed *item);

/* Sets ranks[i] to the position of item i among `count` distinct sequences, such as strings. */
INTERNAL void sort_rank(struct memory *m, size_t count, sort_level_key *key_of, const void *context,
                        id_list *ranks);

#endif
