#include "core/cursor.h"

struct cursor cursor_over(struct findings *f, const uint8_t *data, size_t size) {
    struct cursor c = {
        .base = data, .findings = f, .section = NONE, .tracing = f->options.on_field};
    cursor_seek(&c, data, data + size);
    return c;
}

void cursor_seek(struct cursor *c, const uint8_t *pos, const uint8_t *end) {
    c->pos = pos;
    c->end = end;
    c->quick_end = c->tracing || cursor_left(c) < 8 ? pos : end - 7;
}

void cursor_stop(struct cursor *c) {
    c->failed = true;
    c->pos = c->end;
}

static const char *cursor_extent(const struct cursor *c) {
    return c->section == NONE ? "file" : "section";
}

/* Reports only the first failure: later ones would be its echoes. */
static void cursor_cut_short(struct cursor *c, const uint8_t *start, const char *field) {
    if (!c->failed)
        report(c->findings, RULE_FILE_TRUNCATED, cursor_place(c, start),
               "the %s is truncated: it ends %s the field %s", cursor_extent(c),
               start == c->end ? "before" : "inside", field);
    cursor_stop(c);
}

void cursor_trace(const struct cursor *c, const uint8_t *start, struct sprof42_field field) {
    if (!c->tracing || c->failed)
        return;
    field.section = c->section;
    field.in_inflated = c->unit > 0;
    field.offset = (uint64_t)(start - c->base);
    field.size = (uint64_t)(c->pos - start);
    field.bytes = start;
    field.depth = c->depth;
    c->findings->options.on_field(c->findings->options.context, &field);
}

uint64_t cursor_number(struct cursor *c, const char *field) {
    const uint8_t *start = c->pos;
    uint64_t value = 0;
    for (unsigned shift = 0; c->pos < c->end; shift += 7) {
        uint8_t byte = *c->pos++;
        if (shift == 63 && byte > 1) { /* the tenth byte holds one bit, and is the last */
            report(c->findings, RULE_NUM_OVERFLOW, cursor_place(c, start),
                   "%s has 0x%02x as its tenth byte, expected 0 or 1: it does not fit 64 bits",
                   field, byte);
            cursor_stop(c);
            return 0;
        }
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte >= 0x80)
            continue;
        if (byte == 0 && shift > 0 && !c->rereading)
            report(c->findings, RULE_NUM_PADDED, cursor_place(c, start),
                   "%s %" PRIu64 " is padded to %u bytes, expected its shortest form", field, value,
                   shift / 7 + 1);
        return value;
    }
    cursor_cut_short(c, start, field);
    return 0;
}

uint64_t cursor_traced_number(struct cursor *c, const char *field) {
    const uint8_t *start = c->pos;
    uint64_t value = cursor_number(c, field);
    cursor_trace(c, start, (struct sprof42_field){.name = field, .value = value});
    return value;
}

void cursor_too_many(struct cursor *c, const uint8_t *start, const char *field, uint64_t count,
                     size_t each) {
    report(c->findings, RULE_FILE_TRUNCATED, cursor_place(c, start),
           "the %s is truncated: %s is %" PRIu64 ", but the %zu bytes left hold at most %zu",
           cursor_extent(c), field, count, cursor_left(c), cursor_left(c) / each);
    cursor_stop(c);
}

const uint8_t *cursor_take(struct cursor *c, const char *field, uint64_t size) {
    const uint8_t *start = c->pos;
    if (size > cursor_left(c)) {
        cursor_cut_short(c, start, field);
        return NULL;
    }
    c->pos += size;
    return start;
}

uint64_t cursor_fixed_number(struct cursor *c, const char *field, unsigned size) {
    const uint8_t *bytes = cursor_take(c, field, size);
    uint64_t value = 0;
    for (unsigned i = 0; bytes && i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static uint64_t cursor_fixed(struct cursor *c, const char *field, enum sprof42_coding coding) {
    const uint8_t *start = c->pos;
    uint64_t value = cursor_fixed_number(c, field, coding == SPROF42_CODING_U32 ? 4 : 8);
    cursor_trace(c, start, (struct sprof42_field){.name = field, .coding = coding, .value = value});
    return value;
}

uint32_t cursor_u32(struct cursor *c, const char *field) {
    return (uint32_t)cursor_fixed(c, field, SPROF42_CODING_U32);
}

uint64_t cursor_u64(struct cursor *c, const char *field) {
    return cursor_fixed(c, field, SPROF42_CODING_U64);
}

struct sprof42_name cursor_string(struct cursor *c, const char *field) {
    const uint8_t *start = c->pos, *nul = memchr(start, 0, cursor_left(c));
    if (!nul) {
        cursor_cut_short(c, start, field);
        return (struct sprof42_name){"", 0, 0};
    }
    c->pos = nul + 1;
    if (c->tracing)
        cursor_trace(c, start,
                     (struct sprof42_field){.name = field, .coding = SPROF42_CODING_STRING});
    return (struct sprof42_name){(const char *)start, (size_t)(nul - start), 0};
}
