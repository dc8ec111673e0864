/* Growable arrays, which start zeroed, and how to sort and search them. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include "program/base/pool.h"

#include <stdint.h>
#include <stdlib.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(array)[0])

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

static inline void *pool_grown(struct pool *pool, void *items, size_t count, size_t *capacity,
                               size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = 2 * *capacity + 2;
    return pool_resize(pool, items, *capacity, item_size);
}

/* Adds an item and gives its index. Pointers into the list do not survive this, so the new item
 * must not be read through one. */
#define POOL_ADD(pool, list, ...)                                                                  \
    ((list).items =                                                                                \
         pool_grown(pool, (list).items, (list).count, &(list).capacity, sizeof *(list).items),     \
     (list).items[(list).count] = (__VA_ARGS__), (list).count++)

#define LIST_LAST(list) ((list).items[(list).count - 1])

#define LIST_SORT(list, compare)                                                                   \
    ((list).count ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

/* -1, 0 or 1, for the comparisons of qsort(). */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* One key that sorts by `high`, and then by `low`. */
static inline uint64_t joined_key(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* The index of the first sorted item for which compare(item, key) is not negative, or `count`.
 * Where only an equal item will do, bsearch() serves. */
static inline size_t search_from(const void *items, size_t count, size_t size, const void *key,
                                 int (*compare)(const void *item, const void *key)) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare((const char *)items + middle * size, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define LIST_FROM(list, key, compare)                                                              \
    search_from((list).items, (list).count, sizeof *(list).items, key, compare)

/* Compares items that begin with a uint64_t, such as an address, by that alone. */
static inline int compare_first_numbers(const void *left, const void *right) {
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* How many of such items begin with a smaller number. */
#define LIST_COUNT_BELOW(list, number) LIST_FROM(list, &(uint64_t){number}, compare_first_numbers)

#endif
