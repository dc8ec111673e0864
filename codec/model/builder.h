/* Takes one top-level function at a time from a reader, and remembers where each item stood. */
#ifndef SPROF42_BUILDER_H
#define SPROF42_BUILDER_H

#include "model/profile.h"

struct record_origin {
    uint64_t offset;
    uint32_t unit;
    uint32_t owner; /* twice the instance within the function, plus 1 for a vtable site */
};

struct builder {
    struct sprof42_profile *profile;
    struct findings *findings;
    struct chain open;
    struct sprof42_function function;
    size_t first_record, first_target;
    uint32_t last_owner;
    bool scattered; /* some record came after one of a later body */
    /* One for each item of the function. */
    VECTOR(struct place) instance_places, target_places;
    VECTOR(struct record_origin) record_origins;
};

INTERNAL void builder_init(struct builder *b, struct sprof42_profile *p, struct findings *f);
INTERNAL void builder_free(struct builder *b);
/* Starts a function. Its own body is the first to be entered. */
INTERNAL void builder_begin(struct builder *b, uint32_t context, uint64_t head);
/* False when out of memory or too deep; then nothing may be added before the next builder_begin. */
INTERNAL bool builder_enter(struct builder *b, struct sprof42_location location, uint32_t name,
                            uint64_t total, struct place place);
/* Leaves every open body, and puts the records of each side by side. */
INTERNAL void builder_close(struct builder *b);
/* After builder_close(), the function is either kept or dropped. */
INTERNAL void builder_keep(struct builder *b);
INTERNAL void builder_drop(struct builder *b);
/* Whether a name, or a context of so many frames, is within the limits. Reports it if not. */
INTERNAL bool builder_name_fits(struct builder *b, size_t size, struct place place);
INTERNAL bool builder_frames_fit(struct builder *b, size_t count, struct place place);
/* Among contexts, makes each plain function that was kept a context of one frame. */
INTERNAL void builder_unify_keys(struct builder *b);
/* After the last function, when the kind of profile is known: unifies the keys, and without probes
 * drops the checksums of inlinees. */
INTERNAL void builder_finish(struct builder *b);

static inline struct sprof42_instance *builder_instance(const struct builder *b) {
    return &b->profile->store.instances.at[LAST(b->open.path)];
}

static inline void builder_leave(struct builder *b) {
    builder_instance(b)->extent = (uint32_t)b->profile->store.instances.count - LAST(b->open.path);
    b->open.path.count--;
}

HOT void builder_record(struct builder *b, struct sprof42_location location, uint64_t count,
                        enum record_list list, struct place place) {
    struct memory *m = &b->profile->memory;
    struct store *s = &b->profile->store;
    if (!RESERVE(m, s->records, 1) || !RESERVE(m, b->record_origins, 1))
        return;
    uint32_t owner = 2 * (LAST(b->open.path) - b->function.instance) + (list == VTABLE_SITES);
    b->scattered |= owner < b->last_owner;
    b->last_owner = owner;
    b->record_origins.at[b->record_origins.count++] =
        (struct record_origin){place.offset, place.unit, owner};
    s->records.at[s->records.count++] =
        (struct sprof42_record){location, count, (uint32_t)s->targets.count, 0};
    if (list == VTABLE_SITES)
        builder_instance(b)->vtable_count++;
    else
        builder_instance(b)->record_count++;
}

static inline void builder_target(struct builder *b, uint32_t name, uint64_t count,
                                  struct place place) {
    struct memory *m = &b->profile->memory;
    struct store *s = &b->profile->store;
    if (!m->failed && PUSH(m, b->target_places, place) &&
        PUSH(m, s->targets, (struct sprof42_target){count, name}))
        LAST(s->records).target_count++;
}

#endif
