/* The inputs of a run, and what came of each. */
#ifndef RUNNER_RUN_TRIALS_H
#define RUNNER_RUN_TRIALS_H

#include "runner/profiles/meaning.h"
#include "runner/run/settings.h"
#include "runner/stored/manifest.h"

enum source {
    SOURCE_VECTOR,    /* a vector as it is */
    SOURCE_PROFILE,   /* the meaning that some vectors share, in the format to feed */
    SOURCE_GENERATED, /* what `generate` writes in that format */
    SOURCE_SHUFFLED,  /* the same with every list in another order */
    SOURCE_SIZED,     /* one that is large in one respect */
    SOURCE_DAMAGED,   /* one whose outputs are also damaged, and read again */
    SOURCE_CASE,      /* a program and its profile, for a compiler */
    SOURCE_FILE,      /* one of the user's, as it is */
    SOURCE_QUESTION,  /* one that the command has made */
};

/* An outcome as the baseline sees it. */
enum standing {
    STANDING_PASSED,
    STANDING_FAILED,
    STANDING_KNOWN, /* it fails as listed */
    STANDING_NEWER, /* it fails, and the baseline is older than the vector */
    STANDING_SKIPPED,
    STANDING_COUNT,
};

enum {
    SHRUNK_SIZE = 1024,
    UNKNOWN_FORMAT = 1 << SPROF42_FORMAT_UNKNOWN, /* as the `formats` of a trial */
};

struct result {
    enum run_outcome outcome;
    enum run_outcome tolerated; /* what would fail with --strict, if the outcome is a pass */
    char message[1024];
    const char *rule;            /* that the output breaks, or NULL */
    enum sprof42_format written; /* the format of the output */
    bool fatal;                  /* on a simplest input: trying others would only repeat it */
    bool kept;                   /* --keep has its files */
    /* Of `compat` */
    enum run_outcome former; /* what the release that wrote the baseline called this failure */
    uint64_t digest;         /* of the new output */
    size_t input_size;
    char shrunk[SHRUNK_SIZE]; /* the start of a smaller input that fails alike, as text */
    size_t shrunk_size;
};

/* Trials are in memory that is shared with the workers. */
struct trial {
    const char *id;
    enum source source;
    const struct vector *vector; /* of the first two sources */
    uint64_t seed;               /* or the size */
    const void *recipe;          /* how the command makes the input, or what it expects of it */
    enum sprof42_format format;  /* in which it is fed, where that may be another than --feed */
    unsigned since;              /* the suite version that added it */
    const char *path;            /* of the user's file */
    struct input file;           /* the bytes of that file, or of the question */
    const char *binary;          /* the program, if those bytes are its recording */
    uint32_t formats;            /* of the vectors that it stands for */
    uint32_t features; /* that it needs; those of a profile are known only once it is read */
    bool selected, simplest;
    struct result result;
    struct compat_verdict *verdict; /* what `compat` found beyond that; shared like the trial */
    enum standing standing;
    const struct known_failure *known;
};

struct run {
    const struct settings *settings;
    const void *context;          /* the command's own, for its judge and its reports */
    LIST(struct trial) questions; /* the inputs for a producer, or a codec for discriminators */
    /* Adds inputs of the command's own, and returns an exit status. It may be NULL. */
    int (*list_inputs)(struct run *run);
    const char *suite; /* the folder */
    struct manifest manifest;
    struct baseline baseline;
    struct trial *trials; /* sorted by id */
    size_t count;
    LIST(struct trial) listed; /* the trials, until they are all known */
    bool *pattern_used;        /* for each of the settings' patterns, whether it matched a trial */
    enum sprof42_format written; /* the format that the subject wrote for a simplest input */
    size_t totals[STANDING_COUNT];
    LIST(const char *) unknown_ids; /* the entries of the baseline that name no trial */
    const char *objection;          /* why the run fails although no trial may have, or NULL */
    bool passed;
};

/* The folder of --suite, or else the installed one. */
const char *suite_folder(const struct settings *settings);
/* Reads the suite and the user's files, and lists and selects the trials. An exit status. */
int trials_prepare(struct run *run);
/* The next three are for `list_inputs`. The result lasts until the next call. */
struct trial *trials_add(struct run *run, struct trial trial);
struct trial *trials_add_vector(struct run *run, const struct vector *vector);
/* Adds the generated profiles, and each meaning that vectors have. `replaces`, which may be NULL,
 * leaves a meaning out because one of its vectors is fed. `first` is the oldest of those. */
typedef bool vector_filter(const struct run *run, const struct vector *first,
                           const struct vector *vector);
void trials_add_profiles(struct run *run, vector_filter *replaces);
/* The subject, with the program that the trial has for {binary}. */
struct words trial_subject(const struct run *run, const struct trial *trial);
/* The rule that it is about, or NULL. */
const char *trial_rule(const struct trial *trial);
/* The rest is for workers. A file of the suite. */
struct input suite_file(const struct run *run, const char *path);
/* The bytes to give to the subject. If there are none the trial is skipped. */
struct input trial_input(const struct run *run, struct trial *trial);
/* Whether --features has all of these. If not, the trial is skipped. */
bool trial_is_claimed(const struct run *run, struct trial *trial, uint32_t features);
/* Sets the outcome and the message. */
void result_set(struct result *result, enum run_outcome outcome, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Where --keep has a trial's file of that name. */
char *kept_path(const struct run *run, const struct trial *trial, const char *name);
/* Saves a file of a trial that failed, if --keep asks for it and there is one. */
void trial_keep(const struct run *run, struct trial *trial, const char *name, struct input bytes);

#endif
