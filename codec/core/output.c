#include "core/output.h"

enum {
    DRAIN_BYTES = 1 << 16
};

static void output_pass(struct output *o, const void *bytes, size_t size) {
    if (size > 0 && output_ok(o))
        o->write_failed = !o->write(o->sink, bytes, size);
}

void output_flush(struct output *o) {
    if (!o->write)
        return;
    output_pass(o, o->bytes.at, o->bytes.count);
    o->bytes.count = 0;
}

bool output_make_room(struct output *o, size_t size) {
    if (o->bytes.capacity >= DRAIN_BYTES)
        output_flush(o);
    return RESERVE(o->memory, o->bytes, size);
}

void output_bytes(struct output *o, const void *bytes, size_t size) {
    if (size >= DRAIN_BYTES && o->write) {
        output_flush(o);
        output_pass(o, bytes, size);
    } else if (size > 0 && output_room(o, size)) {
        memcpy(o->bytes.at + o->bytes.count, bytes, size);
        o->bytes.count += size;
    }
}

void output_fixed(struct output *o, uint64_t value, unsigned size) {
    for (unsigned i = 0; i < size; i++)
        output_byte(o, (char)(value >> 8 * i & 0xff));
}

size_t format_decimal(char *out, uint64_t value) {
    size_t size = 1;
    for (uint64_t bound = 10; value >= bound && size < MAX_DECIMAL_BYTES; bound *= 10)
        size++;
    for (size_t at = size; at > 0; value /= 10)
        out[--at] = (char)('0' + value % 10);
    return size;
}

void output_decimal(struct output *o, uint64_t value) {
    if (output_room(o, MAX_DECIMAL_BYTES))
        o->bytes.count += format_decimal((char *)o->bytes.at + o->bytes.count, value);
}
