#include "program/base/pool.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It stands just before the block's bytes. */
struct pool_block {
    _Alignas(max_align_t) struct pool_block *next;
    struct pool_block **link; /* the pointer that leads to this block */
    void (*close)(void *block);
};

bool pool_try(struct pool *pool, void (*work)(void *context), void *context) {
    jmp_buf escape, *former = pool->escape;
    pool->escape = &escape;
    if (setjmp(escape)) {
        pool->escape = former;
        return false;
    }
    work(context);
    pool->escape = former;
    return true;
}

void pool_fail(struct pool *pool) {
    while (!pool->escape && pool->outer)
        pool = pool->outer;
    if (pool->escape)
        longjmp(*pool->escape, 1);
    pool->out_of_memory();
    abort();
}

static struct pool_block *header_of(void *block) {
    return (struct pool_block *)block - 1;
}

static size_t size_with_header(struct pool *pool, size_t count, size_t size) {
    if (size && count > (PTRDIFF_MAX - sizeof(struct pool_block)) / size)
        pool_fail(pool);
    return sizeof(struct pool_block) + count * size;
}

/* Makes the block's neighbours point to it. */
static void *linked(struct pool_block *header) {
    *header->link = header;
    if (header->next)
        header->next->link = &header->next;
    return header + 1;
}

void *pool_allocate(struct pool *pool, size_t count, size_t size) {
    struct pool_block *header = calloc(1, size_with_header(pool, count, size));
    if (!header)
        pool_fail(pool);
    header->next = pool->blocks;
    header->link = &pool->blocks;
    return linked(header);
}

void *pool_holder(struct pool *pool, size_t size, void (*close)(void *block)) {
    void *block = pool_allocate(pool, 1, size);
    header_of(block)->close = close;
    return block;
}

static void close_pool(void *pool) {
    pool_empty(pool);
}

struct pool *pool_within(struct pool *outer) {
    struct pool *pool = pool_holder(outer, sizeof *pool, close_pool);
    pool->outer = outer;
    return pool;
}

void *pool_resize(struct pool *pool, void *block, size_t count, size_t size) {
    if (!block)
        return pool_allocate(pool, count, size);
    struct pool_block *header = realloc(header_of(block), size_with_header(pool, count, size));
    if (!header)
        pool_fail(pool);
    return linked(header);
}

static void close_and_free(struct pool_block *header) {
    if (header->close)
        header->close(header + 1);
    free(header);
}

void pool_release(void *block) {
    if (!block)
        return;
    struct pool_block *header = header_of(block);
    *header->link = header->next;
    if (header->next)
        header->next->link = header->link;
    close_and_free(header);
}

void pool_empty(struct pool *pool) {
    for (struct pool_block *header = pool->blocks, *next; header; header = next) {
        next = header->next;
        close_and_free(header);
    }
    pool->blocks = NULL;
}

char *pool_text(struct pool *pool, const char *text, size_t size) {
    return memcpy(pool_allocate(pool, size + 1, 1), text, size);
}

char *pool_format(struct pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = pool_allocate(pool, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
