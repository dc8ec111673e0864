/* The only code that touches the bytes of a binary file. A cursor's first failure sticks and
 * empties it, and later reads give 0, so a reader checks once, before it uses what it has read. */
#ifndef SPROF42_CURSOR_H
#define SPROF42_CURSOR_H

#include "core/findings.h"

struct cursor {
    const uint8_t *base; /* offset 0: the file, or an inflated payload */
    const uint8_t *pos, *end;
    struct findings *findings;
    uint32_t section; /* its table entry, or NONE */
    uint32_t unit;    /* of its places */
    uint32_t depth;   /* of inlining, for the trace */
    bool failed;
    bool tracing;
    bool rereading; /* these bytes were judged and traced before */
};

INTERNAL struct cursor cursor_over(struct findings *f, const uint8_t *data, size_t size);
/* Ends the reading, after a finding has said why. */
INTERNAL void cursor_stop(struct cursor *c);
/* Tells the caller's trace of the field from `start` to the position. */
INTERNAL void cursor_trace(const struct cursor *c, const uint8_t *start,
                           struct sprof42_field field);
INTERNAL uint64_t cursor_long_number(struct cursor *c, const char *field);
/* Fails, at `start`, unless the bytes left could hold `count` items of at least `each` bytes. */
INTERNAL bool cursor_holds(struct cursor *c, const uint8_t *start, const char *field,
                           uint64_t count, size_t each);
/* Gives the start of `size` bytes, or NULL. They are not traced. */
INTERNAL const uint8_t *cursor_take(struct cursor *c, const char *field, uint64_t size);
INTERNAL uint32_t cursor_u32(struct cursor *c, const char *field);
INTERNAL uint64_t cursor_u64(struct cursor *c, const char *field);
/* A little-endian number of 4 or 8 bytes that is not traced. */
INTERNAL uint64_t cursor_fixed_number(struct cursor *c, const char *field, unsigned size);
/* A NUL-terminated string. Its text is never NULL. */
INTERNAL struct sprof42_name cursor_string(struct cursor *c, const char *field);

static inline bool cursor_ok(const struct cursor *c) {
    return !c->failed && !c->findings->memory->failed;
}

static inline size_t cursor_left(const struct cursor *c) {
    return (size_t)(c->end - c->pos);
}

static inline struct place cursor_place(const struct cursor *c, const uint8_t *at) {
    return (struct place){(uint64_t)(at - c->base), c->unit};
}

/* A ULEB128 number that is not traced. */
HOT uint64_t cursor_number(struct cursor *c, const char *field) {
    /* Nearly all numbers take one to three bytes and break no rule. */
    if (cursor_left(c) >= 3) {
        uint64_t first = c->pos[0], second = c->pos[1], third = c->pos[2];
        if (first < 0x80) {
            c->pos += 1;
            return first;
        }
        if (second - 1 < 0x7f) {
            c->pos += 2;
            return first - 0x80 + (second << 7);
        }
        if (second && third - 1 < 0x7f) {
            c->pos += 3;
            return first - 0x80 + ((second - 0x80) << 7) + (third << 14);
        }
    }
    return cursor_long_number(c, field);
}

HOT uint64_t cursor_uleb(struct cursor *c, const char *field) {
    const uint8_t *start = c->pos;
    uint64_t value = cursor_number(c, field);
    if (c->tracing)
        cursor_trace(c, start, (struct sprof42_field){.name = field, .value = value});
    return value;
}

/* The length of a list whose items take at least `each` bytes; 0 if the bytes left are too few. */
HOT size_t cursor_count(struct cursor *c, const char *field, size_t each) {
    const uint8_t *start = c->pos;
    uint64_t count = cursor_uleb(c, field);
    if (count > cursor_left(c) / each && !cursor_holds(c, start, field, count, each))
        return 0;
    return (size_t)count;
}

#endif
