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
    ((v).capacity - (v).count >= (extra) ||                                                        \
     ((v).at = memory_grow(m, (v).at, &(v).capacity, (v).count + (extra), sizeof *(v).at),         \
      (v).capacity - (v).count >= (extra)))
#define PUSH(m, v, ...)                                                                            \
    (RESERVE(m, v, 1) ? ((v).at[(v).count] = __VA_ARGS__, vector_done(&(v).count)) : false)
/* Extends with zeros to at least `size` elements. */
#define COVER(m, v, size)                                                                          \
    ((v).count >= (size) ? true                                                                    \
     : RESERVE(m, v, (size) - (v).count)                                                           \
         ? vector_zero((v).at + (v).count, &(v).count, size, sizeof *(v).at)                       \
         : false)
/* Starts to fetch an element that will soon be needed, if there is one. It changes no result. */
#define EXPECT(v, index) ((index) < (v).count ? __builtin_prefetch(&(v).at[index]) : (void)0)
#define LAST(v) ((v).at[(v).count - 1])
#define RELEASE(m, v)                                                                              \
    (memory_free(m, (v).at, (v).capacity * sizeof *(v).at), (v).at = NULL,                         \
     (v).count = (v).capacity = 0)

static inline bool vector_done(size_t *count) {
    *count += 1;
    return true;
}

static inline bool vector_zero(void *end, size_t *count, size_t size, size_t element) {
    memset(end, 0, (size - *count) * element);
    *count = size;
    return true;
}

#endif
