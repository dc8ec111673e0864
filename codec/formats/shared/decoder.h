/* What every reader works with. */
#ifndef SPROF42_DECODER_H
#define SPROF42_DECODER_H

#include "core/cursor.h"
#include "formats/shared/format.h"
#include "formats/shared/layout.h"
#include "formats/shared/traits.h"
#include "model/summary.h"
#include "model/validate.h"

/* A file's table of names or contexts. */
struct index_table {
    id_list ids;         /* by index; NONE if the entry could not be read */
    number_list offsets; /* by index */
    byte_list used;      /* by id */
    uint32_t unit;       /* of its places */
    size_t direct;       /* indices below this are their own ids, as all are without repeats */
    bool unsorted;
};

/* Two forms may share a magic and a version. A trial pass is told which to assume. */
enum form {
    FORM_UNKNOWN,
    FORM_USUAL,
    FORM_OTHER
};

struct decoder {
    const struct format *format;
    struct sprof42_profile *profile;
    struct layout *layout; /* the profile owns it */
    struct memory *memory;
    struct findings findings;
    struct builder builder;
    struct validator validator;
    struct sprof42_info info;
    const uint8_t *data;
    size_t size;
    bool keep; /* functions stay in the profile once they have been judged */
    /* A reader may take a risk, and set `start_again` if that fails. */
    bool may_start_again, start_again;
    enum form assumed_form;
    bool may_have_contexts; /* the summary adds up those of a function, so they stay too */
    uint64_t progress;

    struct index_table names, contexts;
    struct tally tally;
    VECTOR(struct place) summary_places; /* one for each number of the stored summary */
    id_list inlinees_left;               /* for each open body but the innermost */
    number_list name_totals;             /* with a consumer: see add_to_name_totals() */
    byte_list hidden_names;     /* by index, in the GCC format: why GCC would not find that entry */
    VECTOR(byte_list) inflated; /* names may point into these */
};

/* Judges the function that the builder has closed, then keeps or drops it. One that is not `whole`
 * had a field that could not be used, and is dropped unjudged. */
INTERNAL void decoder_accept(struct decoder *d, bool whole, uint64_t bytes_done);
/* Whether part of the file could not be read, so that rules about the whole cannot be judged. */
INTERNAL bool decoder_damaged(const struct decoder *d);

static inline void decoder_note(struct decoder *d, enum trait trait, bool present) {
    d->info.traits |= (uint64_t)present << trait;
}

#endif
