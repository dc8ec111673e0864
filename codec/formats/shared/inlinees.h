/* The walk over nested bodies in every binary format. It keeps its own stack, so depth is cheap. */
#ifndef SPROF42_INLINEES_H
#define SPROF42_INLINEES_H

#include "formats/shared/decoder.h"

/* Enters a body; on failure it stops the cursor and gives false. */
static inline bool enter_body(struct decoder *d, struct cursor *c, struct sprof42_location location,
                              uint32_t name, struct place place) {
    if (cursor_ok(c) && builder_enter(&d->builder, location, name, 0, place))
        return true;
    cursor_stop(c);
    return false;
}

/* Enters an inlinee, reads it up to its own inlinees, and gives their number. */
typedef size_t inlinee_reader(struct decoder *d, struct cursor *c);
/* Reads what follows the inlinees of the innermost open body. */
typedef void tail_reader(struct decoder *d, struct cursor *c);

/* Reads the `count` inlinees of the open top-level body and all within them, and closes the
 * function. `read_tail` may be NULL. */
HOT void read_inlinees(struct decoder *d, struct cursor *c, size_t count,
                       inlinee_reader *read_inlinee, tail_reader *read_tail) {
    id_list *outer = &d->inlinees_left;
    outer->count = 0;
    for (size_t left = count; cursor_ok(c);) {
        if (left > 0) {
            (void)PUSH(d->memory, *outer, (uint32_t)(left - 1));
            c->depth = (uint32_t)outer->count;
            left = read_inlinee(d, c);
            continue;
        }
        c->depth = (uint32_t)outer->count;
        if (read_tail)
            read_tail(d, c);
        if (outer->count == 0)
            break;
        builder_leave(&d->builder);
        left = outer->at[--outer->count];
    }
    builder_close(&d->builder);
}

#endif
