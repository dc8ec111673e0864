/* Arrays of structs whose first member is an id. */
#ifndef RUNNER_STORED_IDS_H
#define RUNNER_STORED_IDS_H

#include <stddef.h>

/* Sorts `count` elements that each start with a `const char *`. Returns a repeated one, or NULL. */
const char *sort_by_id(void *elements, size_t count, size_t size);
/* Finds an element after sort_by_id(), or returns NULL. */
void *find_by_id(const char *id, const void *elements, size_t count, size_t size);

#endif
