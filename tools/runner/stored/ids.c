#include "runner/stored/ids.h"

#include <stdlib.h>
#include <string.h>

static int compare_ids(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *sort_by_id(void *elements, size_t count, size_t size) {
    qsort(elements, count, size, compare_ids);
    for (size_t i = 1; i < count; i++) {
        const char *element = (const char *)elements + i * size;
        if (!compare_ids(element - size, element))
            return *(const char *const *)(const void *)element;
    }
    return NULL;
}

void *find_by_id(const char *id, const void *elements, size_t count, size_t size) {
    return count ? bsearch(&id, elements, count, size, compare_ids) : NULL;
}
