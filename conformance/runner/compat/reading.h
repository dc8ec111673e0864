/* A file that a side wrote, what it means, and how two such meanings relate. */
#ifndef RUNNER_COMPAT_READING_H
#define RUNNER_COMPAT_READING_H

#include "runner/process/subject.h"
#include "runner/profiles/meaning.h"

struct reading {
    struct attempt attempt; /* it has an output exactly if it passed */
    struct meaning meaning; /* of that output */
    bool is_decoded;        /* a decoder wrote it */
    uint32_t blind;         /* the features that the decoder's format cannot hold */
};

/* How a new reading departs from an old one. */
struct contrast {
    const char *items;      /* what differs first, such as "call targets" */
    char text[REMARK_SIZE]; /* the first two differences: "main: record at 1.0: old 10, new 11" */
    uint64_t count;
    uint64_t digest; /* of all differences */
};

/* Runs a command on `in`. Exit 0 without an output is a failure. For a worker. */
void reading_run(const struct words *words, const struct limits *limits, struct input in,
                 struct reading *reading);
/* Takes over a file that was made earlier, or a refusal if `data` is NULL. */
void reading_adopt(struct input bytes, struct reading *reading);
/* Says that a decoder wrote it, so that only what its format can hold is compared. */
void reading_mark_decoded(struct reading *reading);
void reading_free(struct reading *reading);

static inline bool is_written(const struct reading *reading) {
    return reading->attempt.output.data;
}

static inline bool is_understood(const struct reading *reading) {
    return reading->meaning.profile;
}

/* Whether both are written, and are the same bytes. */
bool readings_identical(const struct reading *a, const struct reading *b);
/* The next two need readings that are understood. `contrast` is filled in if they differ. */
bool readings_agree(const struct reading *old, const struct reading *new,
                    struct contrast *contrast);
/* Whether each item of `new` is as in `old` or as in `input`. Then the new side has no fault but
 * those that the old side has too. */
bool reading_mends(const struct reading *old, const struct reading *new,
                   const struct reading *input);

#endif
