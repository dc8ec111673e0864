/* The allocator that the command gives to the library. */
#ifndef SUPPORT_MEMORY_H
#define SUPPORT_MEMORY_H

#include <stddef.h>

/* realloc() for `sprof42_options.reallocate`. It asks for huge pages for large blocks, because
 * without them page faults take a third of the time of a merge. */
void *memory_reallocate(void *allocator, void *block, size_t old_size, size_t new_size);

#endif
