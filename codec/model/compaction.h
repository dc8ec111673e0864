/* Keeps the public builder's memory in proportion to the distinct items, for a producer that feeds
 * it one sample at a time. Whenever the innermost open body, or the list of closed functions, has
 * doubled, its repeats are added up. If there are none, or if adding them would lose something,
 * everything stays as it was given, and normalizing reports the loss later. */
#ifndef SPROF42_COMPACTION_H
#define SPROF42_COMPACTION_H

#include "model/builder.h"

/* Sizes are those of store_size(). */
struct open_body {
    size_t first_record, first_target;
    size_t start, due; /* the size when it was entered, and at which to add it up next */
};

struct compactor {
    struct builder *builder;
    VECTOR(struct open_body) open; /* one for each on the builder's path */
    size_t functions_due;
    size_t leeway; /* nothing is added up below this size */
};

/* To be called after the builder has entered a body, after it has left an inlinee, and after it has
 * kept a function. */
INTERNAL void compactor_entered(struct compactor *c);
INTERNAL void compactor_left(struct compactor *c);
INTERNAL void compactor_kept(struct compactor *c);
INTERNAL void compactor_add_up_body(struct compactor *c, bool before_target);

/* To be called before an item is added to the open body. The record that is to take a target stays
 * the last one. */
static inline void compactor_make_room(struct compactor *c, bool before_target) {
    size_t size = store_size(&c->builder->profile->store);
    if (size >= LAST(c->open).due && size >= c->leeway)
        compactor_add_up_body(c, before_target);
}

#endif
