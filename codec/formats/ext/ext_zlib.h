/* The two directions of zlib, with its memory taken from the caller's allocator. */
#ifndef SPROF42_EXT_ZLIB_H
#define SPROF42_EXT_ZLIB_H

#include "core/output.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    FIRST_GUESS_RATIO = 8 /* so much room is given before a stream has shown that it needs more */
};

enum inflate_result {
    INFLATE_GOING,
    INFLATE_ENDED,
    INFLATE_CUT_SHORT,
    INFLATE_STOPPED, /* it is damaged, or memory ran out */
};

/* It must not move between its beginning and its end. */
struct inflation {
    z_stream z;
    const uint8_t *end;
    enum inflate_result result;
};

INTERNAL void inflation_begin(struct inflation *i, struct memory *m, const uint8_t *in,
                              const uint8_t *end);
/* Gives the number of bytes written. */
INTERNAL size_t inflation_step(struct inflation *i, uint8_t *out, size_t room);
INTERNAL void inflation_end(struct inflation *i);

static inline size_t inflation_left(const struct inflation *i) {
    return (size_t)(i->end - i->z.next_in);
}

/* Inflates up to `most` bytes of the stream at *in, and moves *in past what it took. The output
 * grows only as bytes arrive, so a false size costs no memory. */
INTERNAL enum inflate_result inflate_stream(struct memory *m, const uint8_t **in,
                                            const uint8_t *end, uint64_t most, byte_list *out);
/* Replaces the output's bytes with a compressed section that holds them. */
INTERNAL void ext_deflate(struct output *o, bool as_llvm);

#endif
