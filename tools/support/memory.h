/* Asks the kernel for huge pages. Without them, page faults take up to a third of the time of a
 * conversion or a merge. None of this changes a result. */
#ifndef SUPPORT_MEMORY_H
#define SUPPORT_MEMORY_H

#include <stddef.h>

/* Does so for the heap, which holds the blocks of middling size. Call it once, at the start. */
void memory_prepare(void);
/* realloc() for `sprof42_options.reallocate`, which does so for large blocks. */
void *memory_reallocate(void *allocator, void *block, size_t old_size, size_t new_size);

#endif
