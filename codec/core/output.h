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

/* Writes at most MAX_DECIMAL_BYTES digits, and gives their number. */
INTERNAL size_t format_decimal(char *out, uint64_t value);

static inline bool output_ok(const struct output *o) {
    return !o->write_failed && !o->memory->failed;
}

static inline bool output_room(struct output *o, size_t size) {
    return o->bytes.capacity - o->bytes.count >= size || output_make_room(o, size);
}

/* For writing several short things at once: room for `size` bytes, or NULL. output_keep() then
 * takes the end of what was written there. */
static inline char *output_claim(struct output *o, size_t size) {
    return output_room(o, size) ? (char *)o->bytes.at + o->bytes.count : NULL;
}

static inline void output_keep(struct output *o, const char *end) {
    o->bytes.count = (size_t)(end - (const char *)o->bytes.at);
}

static inline void output_byte(struct output *o, char byte) {
    if (output_room(o, 1))
        o->bytes.at[o->bytes.count++] = (uint8_t)byte;
}

/* For a short text. Unlike output_bytes() it is inlined, so that a literal becomes one store. */
HOT void output_text(struct output *o, const char *text) {
    size_t size = strlen(text);
    char *at = output_claim(o, size + 1);
    if (at)
        output_keep(o, (char *)memcpy(at, text, size + 1) + size);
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
