/* zlib streams, made and read with the caller's allocator. */
#ifndef SPROF42_EXT_ZLIB_H
#define SPROF42_EXT_ZLIB_H

#include "core/output.h"

enum inflate_result {
    INFLATE_ENDED,     /* the stream is whole and sound */
    INFLATE_CUT_SHORT, /* the input ends before the stream does */
    INFLATE_STOPPED,   /* it is damaged, or has reached `most`, or memory ran out */
};

/* Inflates up to `most` bytes into the empty list, allocating only as the stream proves that it has
 * them. Moves *in past what was consumed. */
INTERNAL enum inflate_result inflate_stream(struct memory *m, const uint8_t **in,
                                            const uint8_t *end, uint64_t most, byte_list *out);
/* Replaces the bytes of `o` with a compressed section that holds them. */
INTERNAL void ext_deflate(struct output *o);

#endif
