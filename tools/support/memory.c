#include "support/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGES_FROM = 1 << 21
};

void *memory_reallocate(void *allocator, void *block, size_t old_size, size_t new_size) {
    (void)allocator;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    char *resized = realloc(block, new_size);
    if (resized && new_size >= HUGE_PAGES_FROM) {
        size_t before = (uintptr_t)resized % (size_t)sysconf(_SC_PAGESIZE);
        madvise(resized - before, before + malloc_usable_size(resized), MADV_HUGEPAGE);
    }
    return resized;
}
