/* A compressed section: its plain size, its packed size and a zlib stream. */
#include "formats/ext.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    MAX_DEFLATE_RATIO = 1032, /* a 258-byte match in two bits */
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

/* Inflates up to `most` bytes, allocating only as the stream proves that it has them. Moves *in
 * past what was consumed, and gives zlib's last result. */
static int inflate_stream(struct memory *m, const uint8_t **in, const uint8_t *end, uint64_t most,
                          byte_list *out) {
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
    return result;
}

/* `places` are those of the two sizes. */
static bool sizes_are_possible(struct ext_reader *r, const struct cursor *c, uint64_t plain,
                               uint64_t packed, const struct place places[2]) {
    struct findings *f = &r->d->findings;
    if (packed != cursor_left(c))
        report(f, RULE_ZLIB_SIZE, places[1],
               "packed_size is %" PRIu64 ", but the section has %zu bytes left", packed,
               cursor_left(c));
    else if (plain == 0 || plain / MAX_DEFLATE_RATIO >= packed)
        report(f, RULE_ZLIB_SIZE, places[0],
               "plain_size is %" PRIu64 ", expected 1 or more, and no more than %" PRIu64
               " bytes can inflate to",
               plain, packed);
    else if (plain > f->options.max_inflated - r->inflated_size)
        report(f, RULE_LIMIT_INFLATED, places[0],
               "the sections inflate to %" PRIu64 " bytes, above the limit of %" PRIu64,
               r->inflated_size + plain, f->options.max_inflated);
    else
        return true;
    return false;
}

void ext_inflate(struct ext_reader *r, struct cursor *c) {
    struct decoder *d = r->d;
    struct place places[2] = {cursor_place(c, c->pos)};
    uint64_t plain = cursor_uleb(c, "plain_size");
    places[1] = cursor_place(c, c->pos);
    uint64_t packed = cursor_uleb(c, "packed_size");
    if (!cursor_ok(c) || !sizes_are_possible(r, c, plain, packed, places) ||
        !PUSH(d->memory, d->inflated, (byte_list){0})) {
        cursor_stop(c);
        return;
    }
    byte_list *payload = &LAST(d->inflated);
    const uint8_t *stream = c->pos;
    r->inflated_size += plain;
    int result = inflate_stream(d->memory, &c->pos, c->end, plain + 1, payload);
    if (result != Z_STREAM_END && payload->count <= plain) {
        report(&d->findings, RULE_ZLIB_STREAM, cursor_place(c, stream),
               "the zlib stream is %s after %zu of %" PRIu64 " plain bytes",
               result == Z_BUF_ERROR ? "cut short" : "damaged", payload->count, plain);
    } else if (payload->count != plain) {
        report(&d->findings, RULE_ZLIB_SIZE, places[0],
               "plain_size is %" PRIu64 ", but the stream inflates to %s%zu bytes", plain,
               payload->count > plain ? "at least " : "", payload->count);
    } else if (cursor_left(c) > 0) {
        report(&d->findings, RULE_ZLIB_SIZE, places[1],
               "packed_size is %" PRIu64 ", but the stream ends %zu bytes earlier", packed,
               cursor_left(c));
    } else {
        cursor_trace(c, stream,
                     (struct sprof42_field){.name = "zlib_stream",
                                            .coding = SPROF42_CODING_ZLIB,
                                            .value = plain,
                                            .inflated = payload->at});
        c->base = payload->at;
        cursor_seek(c, payload->at, payload->at + plain);
        c->unit = c->section + 1;
        return;
    }
    cursor_stop(c);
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
