/* What every writer works with. A writer follows the layout, and never decides or fails itself. */
#ifndef SPROF42_ENCODER_H
#define SPROF42_ENCODER_H

#include "core/output.h"
#include "formats/dialects.h"
#include "model/profile.h"

struct encoder {
    struct sprof42_profile *profile;
    struct memory *memory;
    struct findings *findings;
    enum sprof42_format format;
    uint32_t flags;    /* enum sprof42_encode_flag */
    uint32_t features; /* of the profile */
    const struct ext_dialect *dialect;
    const struct layout *layout;
    id_list name_indices, context_indices; /* by id: the place in the layout's table */
    id_list open;                          /* instances whose end is still to be written */
    size_t functions_done;
};

INTERNAL void text_write(struct encoder *e, struct output *o);
INTERNAL void raw_write(struct encoder *e, struct output *o);
INTERNAL void ext_write(struct encoder *e, struct output *o);
INTERNAL void gcov_write(struct encoder *e, struct output *o);
/* Counts one more function as written, for the caller's progress. */
INTERNAL void encoder_advance(struct encoder *e);

/* plan.c: the canonical layout. */
INTERNAL void plan_layout(struct encoder *e, struct layout *layout);
INTERNAL void ext_plan(struct encoder *e, struct layout *layout);
INTERNAL void gcov_plan(struct encoder *e, struct layout *layout);

/* losses.c: reports what the format cannot hold, and what it cannot spell. */
INTERNAL void judge_features(struct encoder *e);
INTERNAL void judge_names(struct encoder *e);
INTERNAL void text_judge_names(struct encoder *e);

/* body_write.c: the parts that binary formats share. */
/* A real name as it is, and a hashed one in decimal, using `digits`. */
INTERNAL struct sprof42_name spell_name(const struct encoder *e, uint32_t id,
                                        char digits[MAX_DECIMAL_BYTES]);
INTERNAL void write_name(const struct encoder *e, struct output *o, uint32_t id);
INTERNAL void write_strings(const struct encoder *e, struct output *o, const id_list *names);
INTERNAL void write_summary(const struct encoder *e, struct output *o);
INTERNAL void write_function(struct encoder *e, struct output *o, struct sprof42_function function,
                             uint32_t key_index, bool vtables);

static inline void write_location(struct output *o, struct sprof42_location location) {
    output_uleb(o, location.line);
    output_uleb(o, location.discriminator);
}

#endif
