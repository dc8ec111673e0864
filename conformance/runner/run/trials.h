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
    /* With this suite `compat` began to feed shuffled and malformed inputs, and to name failures
     * that are no levels. */
    WIDER_COMPAT_SUITE = 3,
};

struct result {
    enum outcome outcome;
    enum outcome tolerated; /* what would fail with --strict, if the outcome is a pass */
    char message[1024];
    const char *rule;            /* that the output breaks, or NULL */
    enum sprof42_format written; /* the format of the output */
    bool fatal;                  /* on a simplest input: trying others would only repeat it */
    bool kept;                   /* --keep has its files */
    /* Of `compat` */
    enum outcome former; /* what sprof42 1.0 called this failure, which a baseline may list */
    uint64_t digest;     /* of the new output */
    size_t input_size;
    char shrunk[SHRUNK_SIZE]; /* the start of a smaller input that fails alike, as text */
    size_t shrunk_size;
};

struct question {
    const char *id;
    struct input bytes;
    const void *answer; /* for the command's judge */
    bool simplest;
};

/* Trials are in memory that is shared with the workers. */
struct trial {
    const char *id;
    enum source source;
    const struct vector *vector; /* of the first two sources */
    uint64_t seed;
    unsigned since;   /* the suite version that added it */
    const char *path; /* of the user's file */
    const struct input *file;
    const struct question *question;
    uint32_t formats; /* of the vectors that it stands for */
    bool selected, simplest;
    struct result result;
    enum standing standing;
    const struct known_failure *known;
};

struct run {
    const struct settings *settings;
    const void *context;              /* the command's own, for its judge and its reports */
    const struct question *questions; /* the inputs of MODE_DISCRIMINATORS */
    size_t question_count;
    char *suite; /* the folder */
    struct manifest manifest;
    struct baseline baseline;
    struct trial *trials; /* sorted by id */
    char **ids; /* these two own what trials point to: a leak checker sees no shared memory */
    struct input *contents;
    size_t count, capacity;
    bool *pattern_used; /* for each of the settings' patterns, whether it matched a trial */
    enum sprof42_format written; /* the format that the subject wrote for a simplest input */
    size_t totals[STANDING_COUNT], unknown_ids;
    const char *objection; /* why the run fails although no trial may have, or NULL */
    bool passed;
};

/* The path of a file that is installed beside the vectors' folder, for free(). */
char *installed_path(const char *name);
/* The folder of --suite, or else the installed one; for free(). */
char *suite_folder(const struct settings *settings);
/* Reads the suite and the user's files, and lists and selects the trials. An exit status. */
int trials_prepare(struct run *run);
void trials_free(struct run *run);
/* Whether a baseline's entry names no trial. */
bool is_unknown_id(const struct run *run, const struct known_failure *entry);
/* The rule that it is about, or NULL. */
const char *trial_rule(const struct trial *trial);
/* The rest is for workers. A file of the suite, for input_close(). */
struct input suite_file(const struct run *run, const char *path);
/* The bytes to give to the subject, for input_close(). If there are none the trial is skipped. */
struct input trial_input(const struct run *run, struct trial *trial);
/* Sets the outcome and the message. */
void result_set(struct result *result, enum outcome outcome, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Where --keep has a trial's file of that name; for free(). */
char *kept_path(const struct run *run, const struct trial *trial, const char *name);
/* Saves a file of a trial that failed, if --keep asks for it and there is one. */
void trial_keep(const struct run *run, struct trial *trial, const char *name, struct input bytes);

#endif
