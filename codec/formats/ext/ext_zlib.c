#include "formats/ext/ext_zlib.h"

#define ZLIB_CONST
#include <zlib.h>

enum {

    FIRST_GUESS_RATIO = 8,
    ZLIB_STEP = 1 << 30, /* its counts are 32 bits wide */
};

/* zlib does not say how large a block is when it frees it, so the size goes in front. */
static void *zlib_allocate(void *memory, unsigned items, unsigned size) {
    size_t bytes = sizeof(max_align_t) + (size_t)items * size;
    char *block = memory_resize(memory, NULL, 0, bytes);
    return block ? (char *)memcpy(block, &bytes, sizeof bytes) + sizeof(max_align_t) : NULL;
}

static void zlib_release(void *memory, void *address) {
    char *block = (char *)address - sizeof(max_align_t);
    size_t bytes;
    memcpy(&bytes, block, sizeof bytes);
    memory_free(memory, block, bytes);
}

static unsigned zlib_step(size_t left) {
    return left < ZLIB_STEP ? (unsigned)left : ZLIB_STEP;
}

enum inflate_result inflate_stream(struct memory *m, const uint8_t **in, const uint8_t *end,
                                   uint64_t most, byte_list *out) {
    z_stream z = {.next_in = *in, .zalloc = zlib_allocate, .zfree = zlib_release, .opaque = m};
    int result = inflateInit(&z);
    while (result == Z_OK && out->count < most) {
        if (out->count == out->capacity) {
            uint64_t wanted = 2 * (uint64_t)out->count + FIRST_GUESS_RATIO * (uint64_t)(end - *in);
            size_t size = (size_t)(wanted < most ? wanted : most);
            uint8_t *grown = memory_resize(m, out->at, out->capacity, size);
            if (!grown)
                break;
            *out = (byte_list){grown, out->count, size};
        }
        z.avail_in = zlib_step((size_t)(end - z.next_in));
        z.next_out = out->at + out->count;
        z.avail_out = zlib_step(out->capacity - out->count);
        result = inflate(&z, Z_NO_FLUSH);
        out->count = (size_t)(z.next_out - out->at);
    }
    *in = z.next_in;
    inflateEnd(&z);
    if (result == Z_STREAM_END)
        return INFLATE_ENDED;
    return result == Z_BUF_ERROR ? INFLATE_CUT_SHORT : INFLATE_STOPPED;
}

void ext_deflate(struct output *o) {
    struct memory *m = o->memory;
    byte_list plain = o->bytes, packed = {0};
    z_stream z = {.next_in = plain.at, .zalloc = zlib_allocate, .zfree = zlib_release, .opaque = m};
    int result = deflateInit(&z, Z_BEST_COMPRESSION); /* LLVM's level, which gives its bytes */
    while (result == Z_OK && RESERVE(m, packed, plain.count / 4 + 64)) {
        size_t left = plain.count - (size_t)(z.next_in - plain.at);
        z.avail_in = zlib_step(left);
        z.next_out = packed.at + packed.count;
        z.avail_out = zlib_step(packed.capacity - packed.count);
        result = deflate(&z, z.avail_in == left ? Z_FINISH : Z_NO_FLUSH);
        packed.count = (size_t)(z.next_out - packed.at);
    }
    deflateEnd(&z);
    m->failed |= result != Z_STREAM_END;
    o->bytes.count = 0;
    output_uleb(o, plain.count);
    output_uleb(o, packed.count);
    output_bytes(o, packed.at, packed.count);
    RELEASE(m, packed);
}
