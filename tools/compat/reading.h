/* A file that a side wrote, what it means, and how two such meanings relate. */
#ifndef COMPAT_READING_H
#define COMPAT_READING_H

#include "runner/process/subject.h"
#include "runner/profiles/meaning.h"

struct compat_reading {
    struct attempt attempt;      /* it has an output exactly if it passed */
    struct file_meaning meaning; /* of that output */
    bool is_decoded;             /* a decoder wrote it */
    uint32_t blind;              /* the features that the decoder's format cannot hold */
};

/* How a new reading departs from an old one. */
struct compat_contrast {
    const char *items;      /* what differs first, such as "call targets" */
    char text[REMARK_SIZE]; /* the first two differences: "main: record at 1.0: old 10, new 11" */
    const char *effect;     /* what a compiler then does differently, or NULL */
    bool mends;             /* of effects_differ(): the new reading is the truer to the input */
    uint64_t count;
    uint64_t digest; /* of all differences */
};

/* Runs a command on `in`. Exit 0 without an output is a failure. For a worker. */
struct compat_reading reading_run(const struct words *words, const struct limits *limits,
                                  struct input in);
/* A file that was made earlier, or a refusal if `data` is NULL. */
struct compat_reading reading_of(struct input bytes);
/* Says that a decoder wrote it, so that only what its format can hold is compared. */
void reading_mark_decoded(struct compat_reading *reading);

static inline bool is_written(const struct compat_reading *reading) {
    return reading->attempt.output.data;
}

static inline bool is_understood(const struct compat_reading *reading) {
    return reading->meaning.profile;
}

/* Whether both are written, and are the same bytes. */
bool readings_identical(const struct compat_reading *a, const struct compat_reading *b);
/* The next two need readings that are understood. `contrast` is filled in if they differ. */
bool readings_agree(const struct compat_reading *old, const struct compat_reading *new,
                    struct compat_contrast *contrast);
/* Whether each item of `new` is as in `old` or as in `input`. Then the new side has no fault but
 * those that the old side has too. */
bool reading_mends(const struct compat_reading *old, const struct compat_reading *new,
                   const struct compat_reading *input);

#endif
