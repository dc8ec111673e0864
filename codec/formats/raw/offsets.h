/* The function offset table of the compact and extensible formats. */
#ifndef SPROF42_OFFSETS_H
#define SPROF42_OFFSETS_H

#include "formats/shared/decoder.h"

struct function_start {
    uint64_t offset;
    struct place place;
    uint32_t key;
    bool listed, repeated;
};

struct offset_index {
    VECTOR(struct function_start) starts; /* of all functions, in decoding order */
    id_list by_key;                       /* the first function with a key, plus 1 */
};

INTERNAL void offsets_add(struct decoder *d, struct offset_index *x, uint32_t key, uint64_t offset,
                          struct place place);
/* Reads the table for the functions in `bodies`; if that is NULL, they could not be read.
 * False if it lacks one of them. */
INTERNAL bool read_offsets(struct decoder *d, struct cursor *c, struct offset_index *x,
                           const struct index_table *keys, const struct part *bodies);
INTERNAL void offsets_free(struct memory *m, struct offset_index *x);

#endif
