/* Reads the fields of a binary file, and never past its end. A cursor's first failure sticks and
 * empties it, and later reads give 0, so a reader checks once, before it uses what it has read. */
#ifndef SPROF42_CURSOR_H
#define SPROF42_CURSOR_H

#include "core/findings.h"

struct cursor {
    const uint8_t *base; /* offset 0: the file, or an inflated payload */
    const uint8_t *pos, *end;
    const uint8_t *quick_end; /* before it, 8 bytes can be loaded and no trace is wanted */
    struct findings *findings;
    uint32_t section; /* its table entry, or NONE */
    uint32_t unit;    /* of its places */
    uint32_t depth;   /* of inlining, for the trace */
    size_t flaws; /* how many fields so far could be read, but had a value that cannot be used */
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
/* Confines the cursor to [pos, end). */
INTERNAL void cursor_seek(struct cursor *c, const uint8_t *pos, const uint8_t *end);
/* A ULEB128 number that is not traced. */
INTERNAL uint64_t cursor_number(struct cursor *c, const char *field);
INTERNAL uint64_t cursor_traced_number(struct cursor *c, const char *field);
INTERNAL void cursor_too_many(struct cursor *c, const uint8_t *start, const char *field,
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

/* The start of something that takes several fields, such as a function or a context. */
struct item {
    struct place place;
    size_t flaws_before;
};

static inline struct item cursor_item(const struct cursor *c) {
    return (struct item){cursor_place(c, c->pos), c->flaws};
}

/* Whether every field from the item's start to the position can be used. */
static inline bool cursor_item_whole(const struct cursor *c, struct item item) {
    return cursor_ok(c) && c->flaws == item.flaws_before;
}

/* Takes a ULEB128 number of up to 8 bytes that breaks no rule, as nearly all are. */
HOT bool cursor_short_number(struct cursor *c, uint64_t *value) {
    const uint8_t *p = c->pos;
    if (p >= c->quick_end)
        return false;
    if (*p < 0x80) {
        *value = *p;
        c->pos = p + 1;
        return true;
    }
    uint64_t sum = *p & 0x7f;
    for (unsigned i = 1; i < 8; i++) {
        sum |= (uint64_t)(p[i] & 0x7f) << 7 * i;
        if (p[i] >= 0x80)
            continue;
        if (p[i] == 0) /* padded */
            return false;
        *value = sum;
        c->pos = p + i + 1;
        return true;
    }
    return false;
}

HOT uint64_t cursor_uleb(struct cursor *c, const char *field) {
    uint64_t value;
    return cursor_short_number(c, &value) ? value : cursor_traced_number(c, field);
}

/* Fails, at `start`, unless the bytes left could hold `count` items of at least `each` bytes. */
HOT bool cursor_holds(struct cursor *c, const uint8_t *start, const char *field, uint64_t count,
                      size_t each) {
    if (count <= cursor_left(c) / each)
        return true;
    cursor_too_many(c, start, field, count, each);
    return false;
}

/* The length of a list whose items take at least `each` bytes; 0 if the bytes left are too few. */
HOT size_t cursor_count(struct cursor *c, const char *field, size_t each) {
    const uint8_t *start = c->pos;
    uint64_t count = cursor_uleb(c, field);
    return cursor_holds(c, start, field, count, each) ? (size_t)count : 0;
}

#endif
