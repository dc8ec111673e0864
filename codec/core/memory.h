/* Allocation whose first failure sticks, and growing arrays. */
#ifndef SPROF42_MEMORY_H
#define SPROF42_MEMORY_H

#include "core/base.h"

struct memory {
    void *(*reallocate)(void *allocator, void *block, size_t old_size, size_t new_size);
    void *allocator;
    bool failed;
};

INTERNAL struct memory memory_from(const struct sprof42_options *options);
/* NULL on failure, leaving the block as it was. `new_size` is above 0. */
INTERNAL void *memory_resize(struct memory *m, void *block, size_t old_size, size_t new_size);
INTERNAL void memory_free(struct memory *m, void *block, size_t size);
/* Returns the block, grown to hold `needed` elements if *capacity then says so. */
INTERNAL void *memory_grow(struct memory *m, void *block, size_t *capacity, size_t needed,
                           size_t element);

/* An array whose indices fit uint32_t, unless it holds bytes. All zero is empty. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                         \
        size_t count, capacity;                                                                    \
    }

typedef VECTOR(uint8_t) byte_list;
typedef VECTOR(uint32_t) id_list;
typedef VECTOR(uint64_t) number_list;

/* The first three give false on failure. Arguments may be evaluated more than once. */
#define RESERVE(m, v, extra)                                                                       \
    ((v).at = vector_reserve(m, (v).at, (v).count, &(v).capacity, extra, sizeof *(v).at),          \
     vector_holds((v).capacity - (v).count, extra))
#define PUSH(m, v, ...)                                                                            \
    (RESERVE(m, v, 1) ? ((v).at[(v).count] = __VA_ARGS__, (v).count += 1, true) : false)
/* Extends with zeros to at least `size` elements. */
#define COVER(m, v, size)                                                                          \
    ((v).at = vector_cover(m, (v).at, &(v).count, &(v).capacity, size, sizeof *(v).at),            \
     vector_holds((v).count, size))
/* Starts to fetch an element that will soon be needed, if there is one. It changes no result. */
#define EXPECT(v, index) ((index) < (v).count ? __builtin_prefetch(&(v).at[index]) : (void)0)
#define LAST(v) ((v).at[(v).count - 1])
#define RELEASE(m, v)                                                                              \
    (memory_free(m, (v).at, (v).capacity * sizeof *(v).at), (v).at = NULL,                         \
     (v).count = (v).capacity = 0)

/* A function, so that a caller may ignore the result without a warning. */
static inline bool vector_holds(size_t available, size_t needed) {
    return available >= needed;
}

static inline void *vector_reserve(struct memory *m, void *block, size_t count, size_t *capacity,
                                   size_t extra, size_t element) {
    if (*capacity - count >= extra)
        return block;
    return memory_grow(m, block, capacity, count + extra, element);
}

static inline void *vector_cover(struct memory *m, void *block, size_t *count, size_t *capacity,
                                 size_t size, size_t element) {
    if (*count >= size)
        return block;
    block = vector_reserve(m, block, *count, capacity, size - *count, element);
    if (*capacity >= size) {
        memset((char *)block + *count * element, 0, (size - *count) * element);
        *count = size;
    }
    return block;
}

#endif
