#include "formats/body.h"

/* The fewest bytes that each item takes. */
enum {
    MIN_TARGET = 2,
    MIN_VTABLE_SITE = 3,
    MIN_RECORD = 4,
    MIN_INLINEE = 6
};

void report_range(struct decoder *d, struct cursor *c, const uint8_t *start, const char *field,
                  uint64_t value, uint32_t limit) {
    report(&d->findings, limit == MAX_LINE ? RULE_LINE_RANGE : RULE_NUM_RANGE,
           cursor_place(c, start), "%s is %" PRIu64 ", above the limit of %" PRIu32, field, value,
           limit);
    d->spoiled = true;
}

HOT void read_targets(struct decoder *d, struct cursor *c, bool vtables) {
    size_t count = cursor_count(c, vtables ? "vtable_count" : "target_count", MIN_TARGET);
    for (size_t i = 0; i < count && !c->failed; i++) {
        struct place place = cursor_place(c, c->pos);
        uint32_t name = read_index(d, c, &d->names, "name_index");
        uint64_t samples = cursor_uleb(c, "count");
        builder_target(&d->builder, name, samples, place);
    }
}

HOT void read_records(struct decoder *d, struct cursor *c, bool vtables) {
    size_t count = vtables ? cursor_count(c, "vtable_site_count", MIN_VTABLE_SITE)
                           : cursor_count(c, "record_count", MIN_RECORD);
    for (size_t i = 0; i < count && !c->failed; i++) {
        struct place place = cursor_place(c, c->pos);
        struct sprof42_location location = read_location(d, c);
        uint64_t samples = vtables ? 0 : cursor_uleb(c, "count");
        builder_record(&d->builder, location, samples, vtables, place);
        read_targets(d, c, vtables);
    }
}

/* Reads a body from its total up to its inlinees. Their number waits in the instance's extent,
 * which is not known until they have been read. */
static void open_body(struct decoder *d, struct cursor *c, struct sprof42_location location,
                      uint32_t name, struct place place, enum body_style style) {
    struct builder *b = &d->builder;
    if (!cursor_ok(c) || !builder_enter(b, location, name, 0, place)) {
        cursor_stop(c);
        return;
    }
    builder_instance(b)->total = cursor_uleb(c, "total");
    if (style == BODY_WITH_HEAD) {
        uint64_t head = cursor_uleb(c, "head");
        if (b->open.path.count == 1)
            b->function.head = head;
        else if (head > 0)
            d->profile->declared |= HAD_INLINEE_HEADS;
    }
    read_records(d, c, false);
    builder_instance(b)->extent = (uint32_t)cursor_count(c, "inlinee_count", MIN_INLINEE);
}

void read_body(struct decoder *d, struct cursor *c, uint32_t name, struct place place,
               enum body_style style) {
    struct builder *b = &d->builder;
    struct sprof42_location location = {0, 0};
    open_body(d, c, location, name, place, style);
    while (b->open.path.count > 0 && cursor_ok(c)) {
        if (builder_instance(b)->extent == 0) {
            c->depth = (uint32_t)b->open.path.count - 1;
            if (style == BODY_WITH_VTABLES)
                read_records(d, c, true);
            builder_leave(b);
            continue;
        }
        builder_instance(b)->extent--;
        c->depth = (uint32_t)b->open.path.count;
        place = cursor_place(c, c->pos);
        location = read_location(d, c);
        name = read_index(d, c, &d->names, "name_index");
        open_body(d, c, location, name, place, style);
    }
    d->spoiled |= !cursor_ok(c);
    builder_close(b);
}

uint32_t read_function(struct decoder *d, struct cursor *c, enum body_style style) {
    struct place place = cursor_place(c, c->pos);
    builder_begin(&d->builder, NONE, style == BODY_WITH_HEAD ? 0 : cursor_uleb(c, "head"));
    uint32_t name = read_index(d, c, &d->names, "name_index");
    read_body(d, c, name, place, style);
    return name;
}
