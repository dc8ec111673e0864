/* What every reader works with. */
#ifndef SPROF42_DECODER_H
#define SPROF42_DECODER_H

#include "core/cursor.h"
#include "formats/dialects.h"
#include "model/summary.h"
#include "model/validate.h"

/* "SPROF42" and a format byte, as one number. */
#define MAGIC(format_byte) (UINT64_C(0x5350524f46343200) | (format_byte))
enum {
    RAW_BYTE = 0xff,
    COMPACT_BYTE = 0x02,
    EXT_BYTE = 0x04
};

/* A file's table of names or contexts. */
struct index_table {
    id_list ids;         /* by index; NONE if the entry could not be read */
    number_list offsets; /* by index */
    byte_list used;      /* by id */
    uint32_t unit;       /* of its places */
    size_t direct;       /* indices below this are their own ids, as all are without repeats */
    bool unsorted;
};

struct decoder {
    struct sprof42_profile *profile;
    struct memory *memory;
    struct findings findings;
    struct builder builder;
    struct validator validator;
    struct sprof42_info info;
    const uint8_t *data;
    size_t size;
    bool keep;              /* functions stay in the profile once they have been judged */
    bool trial;             /* the format and `other_form` are given, whatever the file says */
    bool other_form;        /* of two that share a magic and version, the less likely */
    bool may_have_contexts; /* the summary adds up those of a function, so they stay too */
    bool spoiled;           /* a field of the current item was out of range */
    uint64_t progress;

    struct index_table names, contexts;
    struct tally tally;
    VECTOR(struct place) summary_places; /* one for each number of the stored summary */
    VECTOR(byte_list) inflated;          /* names may point into these */
};

/* Sets info.format, and info.version for a binary file, or says what the file is instead. */
INTERNAL void detect(struct decoder *d);
/* Whether the bytes start with the magic of one of LLVM's binary formats. */
INTERNAL bool detect_llvm_binary(const uint8_t *data, size_t size);

INTERNAL void text_read(struct decoder *d);
INTERNAL void raw_read(struct decoder *d);
INTERNAL void compact_read(struct decoder *d);
INTERNAL void ext_read(struct decoder *d);
INTERNAL void gcov_read(struct decoder *d);

/* Judges the function that the builder has closed, then keeps or drops it. */
INTERNAL void decoder_accept(struct decoder *d, uint64_t bytes_done);
/* Whether part of the file could not be read, so that rules about the whole cannot be judged. */
INTERNAL bool decoder_damaged(const struct decoder *d);
/* Sets `other_form` if the file fares better that way. */
INTERNAL void decoder_choose_form(struct decoder *d);

static inline void decoder_note(struct decoder *d, unsigned trait, bool present) {
    d->info.traits |= (uint64_t)present << trait;
}

#endif
