/* A compressed section: its plain size, its packed size and a zlib stream. */
#include "formats/ext/ext_reader.h"
#include "formats/ext/ext_zlib.h"

enum {
    MAX_DEFLATE_RATIO = 1032, /* a 258-byte match in two bits */
};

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
    else if (plain > ext_inflation_limit(r->d) - r->inflated_size)
        report(f, RULE_LIMIT_INFLATED, places[0],
               "the sections inflate to %" PRIu64 " bytes, above the limit of %" PRIu64 "%s",
               r->inflated_size + plain, ext_inflation_limit(r->d),
               f->options.max_inflated ? "" : " for a file of this size");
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
    if (ext_stream_open(r, c))
        return;
    enum inflate_result result = inflate_stream(d->memory, &c->pos, c->end, plain + 1, payload);
    if (result != INFLATE_ENDED && payload->count <= plain) {
        report(&d->findings, RULE_ZLIB_STREAM, cursor_place(c, stream),
               "the zlib stream is %s after %zu of %" PRIu64 " plain bytes",
               result == INFLATE_CUT_SHORT ? "cut short" : "damaged", payload->count, plain);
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
