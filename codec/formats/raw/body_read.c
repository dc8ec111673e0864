#include "formats/raw/body.h"
#include "formats/shared/fields.h"
#include "formats/shared/index_table.h"
#include "formats/shared/inlinees.h"

/* The fewest bytes that each item takes. */
enum {
    MIN_TARGET = 2,
    MIN_VTABLE_SITE = 3,
    MIN_RECORD = 4,
    MIN_INLINEE = 6
};

HOT void read_targets(struct decoder *d, struct cursor *c, enum record_list list) {
    bool vtables = list == VTABLE_SITES;
    size_t count = cursor_count(c, vtables ? "vtable_count" : "target_count", MIN_TARGET);
    for (size_t i = 0; i < count && !c->failed; i++) {
        struct place place = cursor_place(c, c->pos);
        uint32_t name = read_index(d, c, &d->names, "name_index");
        uint64_t samples = cursor_uleb(c, "count");
        builder_target(&d->builder, name, samples, place);
    }
}

HOT void read_records(struct decoder *d, struct cursor *c, enum record_list list) {
    bool vtables = list == VTABLE_SITES;
    size_t count = vtables ? cursor_count(c, "vtable_site_count", MIN_VTABLE_SITE)
                           : cursor_count(c, "record_count", MIN_RECORD);
    for (size_t i = 0; i < count && !c->failed; i++) {
        struct place place = cursor_place(c, c->pos);
        struct sprof42_location location = read_location(c);
        uint64_t samples = vtables ? 0 : cursor_uleb(c, "count");
        builder_record(&d->builder, location, samples, list, place);
        read_targets(d, c, list);
    }
}

/* Enters a body, reads it from its total up to its inlinees, and gives their number. */
HOT size_t open_body(struct decoder *d, struct cursor *c, struct sprof42_location location,
                     uint32_t name, struct place place) {
    struct builder *b = &d->builder;
    if (!enter_body(d, c, location, name, place))
        return 0;
    builder_instance(b)->total = cursor_uleb(c, "total");
    if (d->format->head_in_every_body) {
        uint64_t head = cursor_uleb(c, "head");
        if (b->open.path.count == 1)
            b->function.head = head;
        else if (head > 0)
            d->profile->declared |= HAD_INLINEE_HEADS;
    }
    read_records(d, c, BODY_RECORDS);
    return cursor_count(c, "inlinee_count", MIN_INLINEE);
}

static size_t open_inlinee(struct decoder *d, struct cursor *c) {
    struct place place = cursor_place(c, c->pos);
    struct sprof42_location location = read_location(c);
    uint32_t name = read_index(d, c, &d->names, "name_index");
    return open_body(d, c, location, name, place);
}

static void read_vtable_sites(struct decoder *d, struct cursor *c) {
    read_records(d, c, VTABLE_SITES);
}

void read_body(struct decoder *d, struct cursor *c, uint32_t name, struct place place,
               enum body_tail tail) {
    validator_expect(&d->validator, name);
    size_t inlinees = open_body(d, c, (struct sprof42_location){0, 0}, name, place);
    read_inlinees(d, c, inlinees, open_inlinee,
                  tail == BODY_WITH_VTABLES ? read_vtable_sites : NULL);
}

uint32_t read_function(struct decoder *d, struct cursor *c) {
    struct place place = cursor_place(c, c->pos);
    builder_begin(&d->builder, NONE, d->format->head_in_every_body ? 0 : cursor_uleb(c, "head"));
    uint32_t name = read_index(d, c, &d->names, "name_index");
    read_body(d, c, name, place, BODY_PLAIN);
    return name;
}
