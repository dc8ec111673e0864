/* A growing buffer, which drains into a callback if it has one. Its first failure sticks. */
#ifndef SPROF42_OUTPUT_H
#define SPROF42_OUTPUT_H

#include "core/memory.h"

enum {
    MAX_ULEB_BYTES = 10,
    MAX_DECIMAL_BYTES = 20
};

struct output {
    struct memory *memory;
    byte_list bytes;
    bool (*write)(void *sink, const void *bytes, size_t size);
    void *sink;
    bool write_failed;
};

INTERNAL bool output_make_room(struct output *o, size_t size);
INTERNAL void output_flush(struct output *o);
INTERNAL void output_bytes(struct output *o, const void *bytes, size_t size);
/* A little-endian number of `size` bytes. */
INTERNAL void output_fixed(struct output *o, uint64_t value, unsigned size);
INTERNAL void output_decimal(struct output *o, uint64_t value);
/* Writes at most MAX_DECIMAL_BYTES digits, and gives their number. */
INTERNAL size_t format_decimal(char *out, uint64_t value);

static inline bool output_ok(const struct output *o) {
    return !o->write_failed && !o->memory->failed;
}

static inline bool output_room(struct output *o, size_t size) {
    return o->bytes.capacity - o->bytes.count >= size || output_make_room(o, size);
}

static inline void output_byte(struct output *o, char byte) {
    if (output_room(o, 1))
        o->bytes.at[o->bytes.count++] = (uint8_t)byte;
}

static inline void output_text(struct output *o, const char *text) {
    output_bytes(o, text, strlen(text));
}

/* A real name and the NUL that ends it. */
static inline void output_string(struct output *o, struct sprof42_name name) {
    output_bytes(o, name.text, name.size);
    output_byte(o, '\0');
}

HOT void output_uleb(struct output *o, uint64_t value) {
    if (!output_room(o, MAX_ULEB_BYTES))
        return;
    uint8_t *at = o->bytes.at;
    size_t count = o->bytes.count;
    for (; value >= 0x80; value >>= 7)
        at[count++] = (uint8_t)(value | 0x80);
    at[count] = (uint8_t)value;
    o->bytes.count = count + 1;
}

#endif
