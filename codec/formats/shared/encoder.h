/* What every writer works with. A writer follows the layout, and never decides or fails itself. */
#ifndef SPROF42_ENCODER_H
#define SPROF42_ENCODER_H

#include "core/output.h"
#include "formats/shared/format.h"
#include "formats/shared/layout.h"
#include "model/profile.h"

/* An encode flag of our own. Text repeats a name at every use, and so can be thousands of times as
 * large as its profile. A specimen has the same traits, but a short stand-in for each name. */
#define ENCODE_SPECIMEN (UINT32_C(1) << 31)

struct encoder {
    struct sprof42_profile *profile;
    struct memory *memory;
    struct findings *findings;
    const struct format *format;
    uint32_t flags;    /* enum sprof42_encode_flag */
    uint32_t features; /* of the profile */
    uint64_t misread;  /* bit `1 << trait` for those that a writer should mend for the consumer */

    const struct layout *layout;
    id_list name_indices, context_indices; /* by id: the place in the layout's table */
    id_list open;                          /* instances whose end is still to be written */
    size_t functions_done;
};

/* Whether no loss so far forbids the writing. */
INTERNAL bool encoder_may_write(const struct encoder *e);
/* Makes the writer follow this layout, whose tables must be complete. */
INTERNAL void encoder_use(struct encoder *e, const struct layout *layout);
/* Counts one more function as written, for the caller's progress. */
INTERNAL void encoder_advance(struct encoder *e);
/* In a format that holds no hashes this is a real name, since spell_hashes() has run. */
INTERNAL struct sprof42_name name_to_write(const struct encoder *e, uint32_t id);
INTERNAL void write_name(const struct encoder *e, struct output *o, uint32_t id);

#endif
