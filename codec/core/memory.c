#include "core/memory.h"

#include <stdlib.h>

static void *standard_reallocate(void *allocator, void *block, size_t old_size, size_t new_size) {
    (void)allocator;
    (void)old_size;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

struct memory memory_from(const struct sprof42_options *options) {
    return (struct memory){options->reallocate ? options->reallocate : standard_reallocate,
                           options->allocator, false};
}

void *memory_resize(struct memory *m, void *block, size_t old_size, size_t new_size) {
    void *resized = m->failed ? NULL : m->reallocate(m->allocator, block, old_size, new_size);
    m->failed = !resized;
    return resized;
}

void memory_free(struct memory *m, void *block, size_t size) {
    if (block)
        m->reallocate(m->allocator, block, size, 0);
}

void *memory_grow(struct memory *m, void *block, size_t *capacity, size_t needed, size_t element) {
    size_t wanted = *capacity + *capacity / 2 + 8;
#ifdef SPROF42_TIGHT_ARRAYS
    /* For tests. Each push can then fail, and ASan sees a stray index or a stale pointer. */
    if (needed <= 32)
        wanted = needed;
#endif
    if (wanted < needed)
        wanted = needed;
    m->failed |= (element > 1 && wanted >= NONE) | (wanted > SIZE_MAX / 2 / element);
    void *grown = memory_resize(m, block, *capacity * element, wanted * element);
    if (!grown)
        return block;
    *capacity = wanted;
    return grown;
}
