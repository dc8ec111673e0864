/* Bounded numbers and locations, as all of LLVM's binary formats store them. */
#ifndef SPROF42_FIELDS_H
#define SPROF42_FIELDS_H

#include "core/cursor.h"
#include "core/output.h"
#include "model/profile.h"

INTERNAL void report_range(struct cursor *c, const uint8_t *start, const char *field,
                           uint64_t value, uint32_t limit);

/* A number up to `limit`, which is MAX_LINE or UINT32_MAX. A larger one is a flaw. */
HOT uint32_t read_bounded(struct cursor *c, const char *field, uint32_t limit) {
    const uint8_t *start = c->pos;
    uint64_t value = cursor_uleb(c, field);
    if (value > limit)
        report_range(c, start, field, value, limit);
    return (uint32_t)value;
}

HOT struct sprof42_location read_location(struct cursor *c) {
    struct sprof42_location location;
    location.line = read_bounded(c, "line", MAX_LINE);
    location.discriminator = read_bounded(c, "discriminator", UINT32_MAX);
    return location;
}

static inline void write_location(struct output *o, struct sprof42_location location) {
    output_uleb(o, location.line);
    output_uleb(o, location.discriminator);
}

#endif
