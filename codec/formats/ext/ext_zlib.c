#include "formats/ext/ext_zlib.h"

#include <libdeflate.h>

enum {
#ifdef SPROF42_TIGHT_ARRAYS
    ZLIB_STEP = 256, /* for tests, so that small sections take several steps too */
#else
    ZLIB_STEP = 1 << 30, /* its counts are 32 bits wide */
#endif
    QUICK_LEVEL = 6, /* the fastest whose sections stay within 3% of those of LLVM */
    QUICK_FROM =
        1 << 16, /* a smaller section takes no time, and so may as well have LLVM's bytes */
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

static z_stream zlib_stream(struct memory *m, const uint8_t *in) {
    return (z_stream){.next_in = in, .zalloc = zlib_allocate, .zfree = zlib_release, .opaque = m};
}

/* ---- Inflating ---- */

void inflation_begin(struct inflation *i, struct memory *m, const uint8_t *in, const uint8_t *end) {
    *i = (struct inflation){.z = zlib_stream(m, in), .end = end};
    i->result = inflateInit(&i->z) == Z_OK ? INFLATE_GOING : INFLATE_STOPPED;
}

size_t inflation_step(struct inflation *i, uint8_t *out, size_t room) {
    i->z.avail_in = zlib_step(inflation_left(i));
    i->z.next_out = out;
    i->z.avail_out = zlib_step(room);
    int result = inflate(&i->z, Z_NO_FLUSH);
    if (result != Z_OK)
        i->result = result == Z_STREAM_END  ? INFLATE_ENDED
                    : result == Z_BUF_ERROR ? INFLATE_CUT_SHORT
                                            : INFLATE_STOPPED;
    return (size_t)(i->z.next_out - out);
}

void inflation_end(struct inflation *i) {
    inflateEnd(&i->z);
}

enum inflate_result inflate_stream(struct memory *m, const uint8_t **in, const uint8_t *end,
                                   uint64_t most, byte_list *out) {
    struct inflation i;
    inflation_begin(&i, m, *in, end);
    while (i.result == INFLATE_GOING && out->count < most) {
        if (out->count == out->capacity) {
            uint64_t wanted = 2 * (uint64_t)out->count + FIRST_GUESS_RATIO * (uint64_t)(end - *in);
            size_t size = (size_t)(wanted < most ? wanted : most);
            uint8_t *grown = memory_resize(m, out->at, out->capacity, size);
            if (!grown)
                break;
            *out = (byte_list){grown, out->count, size};
        }
        out->count += inflation_step(&i, out->at + out->count, out->capacity - out->count);
    }
    *in = i.z.next_in;
    inflation_end(&i);
    return i.result;
}

/* ---- Deflating ---- */

static void deflate_as_llvm(struct memory *m, byte_list plain, byte_list *packed) {
    z_stream z = zlib_stream(m, plain.at);
    int result = deflateInit(&z, Z_BEST_COMPRESSION);
    while (result == Z_OK && RESERVE(m, *packed, plain.count / 4 + 64)) {
        size_t left = plain.count - (size_t)(z.next_in - plain.at);
        z.avail_in = zlib_step(left);
        z.next_out = packed->at + packed->count;
        z.avail_out = zlib_step(packed->capacity - packed->count);
        result = deflate(&z, z.avail_in == left ? Z_FINISH : Z_NO_FLUSH);
        packed->count = (size_t)(z.next_out - packed->at);
    }
    deflateEnd(&z);
    m->failed |= result != Z_STREAM_END;
}

/* libdeflate is for writing only: it inflates some damaged streams that zlib, and so LLVM, refuse.
 */
static void deflate_quickly(struct memory *m, byte_list plain, byte_list *packed) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(QUICK_LEVEL);
    m->failed |= !compressor;
    size_t most = libdeflate_zlib_compress_bound(compressor, plain.count);
    if (RESERVE(m, *packed, most))
        packed->count =
            libdeflate_zlib_compress(compressor, plain.at, plain.count, packed->at, most);
    libdeflate_free_compressor(compressor);
}

void ext_deflate(struct output *o, bool as_llvm) {
    struct memory *m = o->memory;
    byte_list plain = o->bytes, packed = {0};
    (as_llvm || plain.count < QUICK_FROM ? deflate_as_llvm : deflate_quickly)(m, plain, &packed);
    o->bytes.count = 0;
    output_uleb(o, plain.count);
    output_uleb(o, packed.count);
    output_bytes(o, packed.at, packed.count);
    RELEASE(m, packed);
}
