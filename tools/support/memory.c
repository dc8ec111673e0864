#include "support/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    OWN_MAPPING_FROM = 8 << 20, /* unless the heap already has room for the block */
    FIRST_HEAP = 64 << 20,      /* of address space: only the pages that are used take memory */
    USUAL_HEAP_STEP = 128 << 10,
};

static void ask_for_huge_pages(char *start, size_t size) {
    size_t before = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    madvise(start - before, before + size, MADV_HUGEPAGE);
}

void memory_prepare(void) {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1); /* so that a second thread uses the same heap */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_FROM);
    mallopt(M_TRIM_THRESHOLD, 2 * FIRST_HEAP);

    char *start = sbrk(0);
    mallopt(M_TOP_PAD, FIRST_HEAP);
    void *volatile makes_the_heap_grow = malloc(2 * (size_t)USUAL_HEAP_STEP);
    free(makes_the_heap_grow);
    mallopt(M_TOP_PAD, USUAL_HEAP_STEP);
    ask_for_huge_pages(start, (size_t)((char *)sbrk(0) - start));
#endif
}

void *memory_reallocate(void *allocator, void *block, size_t old_size, size_t new_size) {
    (void)allocator;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    char *resized = realloc(block, new_size);
    if (resized && new_size >= HUGE_PAGE)
        ask_for_huge_pages(resized, malloc_usable_size(resized));
    return resized;
}
