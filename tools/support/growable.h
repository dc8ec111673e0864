/* Adding to a list whose items are for free(). Running out of memory ends the command. */
#ifndef SUPPORT_GROWABLE_H
#define SUPPORT_GROWABLE_H

#include "support/exit.h"

static inline void *list_grown(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = 2 * *capacity + 2;
    return must_have(reallocarray(items, *capacity, item_size));
}

/* Pointers into the list do not survive this, so the new item must not be read through one. */
#define LIST_ADD(list, ...)                                                                        \
    ((list).items =                                                                                \
         list_grown((list).items, (list).count, &(list).capacity, sizeof *(list).items),           \
     (list).items[(list).count] = (__VA_ARGS__), (list).count++)

#endif
