/* One run of `conform` or `compat`: its options, its trials and their results. */
#ifndef RUNNER_SESSION_H
#define RUNNER_SESSION_H

#include "baseline.h"
#include "manifest.h"
#include "meaning.h"
#include "subject.h"
#include "support/options.h"

enum source {
    SOURCE_VECTOR,    /* a vector as it is */
    SOURCE_PROFILE,   /* the meaning that some vectors share, in the format to feed */
    SOURCE_GENERATED, /* what `generate` writes in that format */
    SOURCE_FILE,      /* one of the user's, as it is */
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

struct result {
    enum outcome outcome;
    enum outcome tolerated; /* what would fail with --strict, if the outcome is a pass */
    char message[1024];
    const char *rule;            /* that the output breaks, or NULL */
    enum sprof42_format written; /* the format of the output */
    bool fatal;                  /* on a simplest input: trying others would only repeat it */
    bool kept;                   /* --keep has its files */
    /* Of `compat` */
    uint32_t judged, broken; /* levels, as bits `1 << outcome` */
    uint64_t digest;         /* of the new output */
    size_t input_size;
    char cause[256];   /* equal for failures that look alike */
    char shrunk[1024]; /* the start of a smaller input with that cause, as text */
    size_t shrunk_size;
};

/* Trials are in memory that is shared with the workers. */
struct trial {
    const char *id;
    enum source source;
    const struct vector *vector; /* of the first two sources */
    uint64_t seed;
    const char *path; /* of the user's file */
    const struct input *file;
    uint32_t formats; /* of the vectors that it stands for */
    bool selected, simplest;
    struct result result;
    enum standing standing;
    const struct known_failure *known;
};

struct pattern {
    char *text;
    bool ignore, used;
};

enum report {
    REPORT_TEXT,
    REPORT_JSON,
    REPORT_JUNIT,
    REPORT_GITHUB,
    REPORT_TSV,
    REPORT_HTML,
};

struct session {
    enum mode mode;
    struct words subject, old; /* for `compat`, `subject` is the new side */
    struct limits limits;
    const char *name, *baseline_path, *report_path, *keep, *against, *record;
    bool update_baseline, strict;
    enum report report;
    enum sprof42_format feed;
    uint32_t formats, features; /* claimed; `formats` is 0 if none was declared */
    uint32_t levels;            /* asked for; 0 for all that can be judged */
    unsigned jobs, generated, shrink, recorded_suite;
    struct pattern *patterns;
    size_t pattern_count, file_count;
    char **files;
    char *again; /* a shell command that repeats the run, less selection and reporting */

    char *suite;
    struct manifest manifest;
    struct baseline baseline;
    struct trial *trials; /* sorted by id */
    char **ids; /* these two own what trials point to: a leak checker sees no shared memory */
    struct input *contents;
    size_t count, capacity;
    enum sprof42_format written; /* the format that the subject wrote for a simplest input */
    size_t totals[STANDING_COUNT], unknown_ids;
    const char *objection; /* why the run fails although no trial may have, or NULL */
    bool passed;
};

/* Fills in `trial->result`, in a worker. */
typedef void judge_function(const struct session *session, struct trial *trial);
judge_function judge_reader, judge_writer, judge_change;
/* Ends the run if the attempt on a simplest input shows that a program is missing. */
void review_first_attempt(const struct words *words, const struct attempt *attempt);

/* ---- settings.c ---- */

/* clang-format off */
#define SESSION_OPTIONS \
    {"feed", required_argument, NULL, 'f'}, {"features", required_argument, NULL, 'F'}, \
    {"generated", required_argument, NULL, 'g'}, {"suite", required_argument, NULL, 'S'}, \
    {"timeout", required_argument, NULL, 't'}, {"max-memory", required_argument, NULL, 'm'}, \
    {"max-output", required_argument, NULL, 'M'}, {"jobs", required_argument, NULL, 'j'}, \
    {"only", required_argument, NULL, 'y'}, {"ignore", required_argument, NULL, 'i'}, \
    {"baseline", required_argument, NULL, 'b'}, {"update-baseline", no_argument, NULL, 'u'}, \
    {"report", required_argument, NULL, 'R'}, {"output", required_argument, NULL, 'o'}, \
    {"name", required_argument, NULL, 'N'}, {"keep", required_argument, NULL, 'k'}, OPTIONS_END

#define SESSION_HELP \
    "  --feed FORMAT        in which profiles are fed: text, raw102, raw103, ext103, gcov2 (text)\n" \
    "  --features LIST      skip inputs that need others: none, or some of contexts, probes,\n" \
    "                       attributes, vtables, symbols, hashed, fs, partial, preinlined,\n" \
    "                       compression, split (all)\n" \
    "  --generated N        how many generated profiles are fed (40)\n" \
    "  --only LIST          run only these formats, rules, classes, ids or patterns of ids\n" \
    "  --ignore LIST        leave those out\n" \
    "  --baseline FILE      known failures; any departure from them fails the run\n" \
    "  --update-baseline    write that file from this run\n" \
    "  --report KIND        text, json, junit, github, tsv or html (text)\n" \
    "  -o, --output FILE    write that report to FILE, and the text report to standard output\n" \
    "  --name NAME          of the subject in reports (its program)\n" \
    "  --keep DIR           save the inputs and outputs of failures there\n" \
    "  --suite DIR          the vectors (../share/sprof42/vectors from this program)\n" \
    "Limits of each run of a command (the defaults grow for large inputs):\n" \
    "  -j, --jobs N         runs at a time (one per processor)\n" \
    "  --timeout SECONDS    (5)\n" \
    "  --max-memory SIZE    such as 512M, or none, which sanitizer builds need (2G)\n" \
    "  --max-output SIZE    of any file that it writes, and of what it prints (16M)\n"
/* clang-format on */

void session_start(struct session *session, const char *command);
/* Like option_next(), but takes SESSION_OPTIONS itself and returns only the others. */
int session_option(struct session *session, int argc, char **argv, const struct option *table,
                   const char *help);
/* Adds a word to `again`. */
void session_remember(struct session *session, const char *word);
void session_free(struct session *session);

/* ---- trials.c ---- */

/* Reads the suite and the user's files, and lists and selects the trials. An exit status. */
int trials_prepare(struct session *session);
/* The suite version that added it. */
unsigned trial_since(const struct trial *trial);
/* The rule that it is about, or NULL. */
const char *trial_rule(const struct trial *trial);
/* The rest is for workers. A file of the suite, for input_close(). */
struct input suite_file(const struct session *session, const char *path);
/* The bytes to give to the subject, for input_close(). If there are none the trial is skipped. */
struct input trial_input(const struct session *session, struct trial *trial);
/* Sets the outcome and the message. */
void result_set(struct result *result, enum outcome outcome, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Where --keep has a trial's file of that name; for free(). */
char *kept_path(const struct session *session, const struct trial *trial, const char *name);
/* Saves a file of a trial that failed, if --keep asks for it and there is one. */
void trial_keep(const struct session *session, struct trial *trial, const char *name,
                struct input bytes);

/* ---- session.c ---- */

/* Prepares the trials, judges them and compares them with the baseline. An exit status. */
int session_run(struct session *session, judge_function *judge);
/* Rewrites the baseline if asked, and reports. The command's exit status. */
int session_finish(struct session *session);
/* Whether a baseline's entry names no trial. */
bool is_unknown_id(const struct session *session, const struct known_failure *entry);

/* ---- report.c ---- */

void report_print(FILE *stream, const struct session *session, enum report report);

#endif
