/* Memory that is freed all at once, and that the code which asks for it never has to check. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* It starts zeroed, must not move while it holds anything, and serves one thread at a time. */
struct pool {
    struct pool_block *blocks;
    struct pool *outer;
    jmp_buf *escape;
    /* For a pool that is used outside pool_try(). It must not return. */
    void (*out_of_memory)(void);
};

/* Calls `work`, and abandons it and returns false if the pool runs out of memory. So whatever
 * `work` holds must belong to the pool. */
bool pool_try(struct pool *pool, void (*work)(void *context), void *context);
/* For memory that something else failed to get. */
_Noreturn void pool_fail(struct pool *pool);
/* Releases all blocks, the latest first. */
void pool_empty(struct pool *pool);

/* A zeroed block. `count` may be 0. */
void *pool_allocate(struct pool *pool, size_t count, size_t size) __attribute__((returns_nonnull));
/* A zeroed block that holds some other resource. Releasing it first calls `close` on it. */
void *pool_holder(struct pool *pool, size_t size, void (*close)(void *block))
    __attribute__((returns_nonnull));
/* A pool that is itself a block of `outer`, for work that ends sooner. */
struct pool *pool_within(struct pool *outer);
/* `block` is NULL or from this pool. What is added is not zeroed. */
void *pool_resize(struct pool *pool, void *block, size_t count, size_t size)
    __attribute__((returns_nonnull));
/* Frees one block before its pool is emptied. NULL is harmless. */
void pool_release(void *block);

/* A copy with a NUL after it. */
char *pool_text(struct pool *pool, const char *text, size_t size);
char *pool_format(struct pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
