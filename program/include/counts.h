/* Recordings, the profiles that they give, and judging a profile's counts. As in program.h,
 * nothing here prints, exits or reads the environment. */
#ifndef PROGRAM_COUNTS_H
#define PROGRAM_COUNTS_H

#include "program/include/program.h"

/* ---- Reading recordings ---- */

/* What the numbers count from, in a recording without mapping events. */
enum address_base {
    BASE_INFERRED,
    BASE_VIRTUAL, /* they are the program's own addresses */
    BASE_CODE,    /* the page of the first executable segment */
    BASE_LOAD,    /* the first segment */
    BASE_FILE,    /* the start of the file */
};

/* In the order of the enum, and then NULL. */
extern const char *const address_base_names[];

/* A line of `perf buildid-list`. */
struct recorded_build {
    const char *id, *path;
};

struct recording_source {
    const char *name; /* for messages */
    /* Like fread(): it gives less than `size` only at the end. */
    size_t (*read)(void *context, char *bytes, size_t size);
    void *context;
    const struct recorded_build *builds;
    size_t build_count;
};

/* The sum of the recordings read so far. The program must have been opened with addresses, and must
 * outlive it. NULL when out of memory. */
struct recording *recording_new(const struct program *program, enum address_base base);
/* NULL is harmless. */
void recording_free(struct recording *recording);
/* Adds the output of perf script, llvm-profgen's ranges or AutoFDO's text counts. Gives SPROF42_OK,
 * SPROF42_NO_MEMORY, or SPROF42_MALFORMED with a message. After a failure it may only be freed. */
enum sprof42_status recording_read(struct recording *recording,
                                   const struct recording_source *source,
                                   struct program_error *error);

/* ---- Producing a profile ---- */

struct profile_kind {
    const struct sprof42_consumer *consumer; /* NULL for an LLVM format that was asked for alone */
    enum sprof42_format format;
    uint32_t features; /* SPROF42_PROBES and SPROF42_FS */
};

/* Takes from the program what is not given: `consumer` may be NULL, and `format` unknown. */
struct profile_kind profile_kind_for(const struct program *program,
                                     const struct sprof42_consumer *consumer,
                                     enum sprof42_format format);

/* Where the samples went, or with branch records the ranges. */
struct account {
    bool has_branch_records;
    uint64_t all;
    uint64_t located, unlocated; /* in the program */
    uint64_t impossible;         /* ranges that run backwards or leave their function */
    uint64_t elsewhere;
    uint64_t left_out;  /* not among `all`: samples without the branch records that others have */
    const char *caveat; /* what the program's debug information lacks, or NULL */
};

struct produce_request {
    const struct recording *recording;
    struct profile_kind kind;
    const struct sprof42_options *options;
};

struct produced {
    struct sprof42_profile *profile; /* to be freed, whatever the status */
    struct account account;

    bool has_counts;
};

/* Gives SPROF42_OK, SPROF42_NO_MEMORY, or with a finding the status of a profile that the library
 * refuses, as for totals above 64 bits. */
enum sprof42_status profile_produce(const struct produce_request *request, struct produced *result);

/* ---- Judging counts ---- */

struct count_request {
    const struct sprof42_profile *profile;
    enum sprof42_format format;
    const struct program *program;     /* or NULL */
    const struct recording *recording; /* of that program, or NULL */
    /* Gives the consumer, if one is named, and receives the findings. */
    const struct sprof42_options *options;
};

/* Reports what the profile contradicts by itself, against the program and against the recording.
 * Gives SPROF42_OK, SPROF42_NO_MEMORY, or SPROF42_UNSUPPORTED if there is a recording and the
 * profile could not be compared with it. */
enum sprof42_status counts_judge(const struct count_request *request);

#endif
