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

static size_t decimal_size(uint64_t value) {
    static const uint64_t powers[MAX_DECIMAL_BYTES] = {1U,
                                                       10U,
                                                       100U,
                                                       1000U,
                                                       10000U,
                                                       100000U,
                                                       1000000U,
                                                       10000000U,
                                                       100000000U,
                                                       1000000000U,
                                                       10000000000U,
                                                       100000000000U,
                                                       1000000000000U,
                                                       10000000000000U,
                                                       100000000000000U,
                                                       1000000000000000U,
                                                       10000000000000000U,
                                                       100000000000000000U,
                                                       1000000000000000000U,
                                                       10000000000000000000U};
    /* 1233 / 4096 is log10(2), which gives the size or one less. */
    size_t guess = (size_t)(64 - __builtin_clzll(value | 1)) * 1233 / 4096;
    return guess + ((value | 1) >= powers[guess]);
}

size_t format_decimal(char *out, uint64_t value) {
    size_t size = decimal_size(value);
    for (size_t at = size; at > 0; value /= 10)
        out[--at] = (char)('0' + value % 10);
    return size;
}
