/* Running the command under test on one input. */
#ifndef RUNNER_PROCESS_SUBJECT_H
#define RUNNER_PROCESS_SUBJECT_H

#include "runner/process/outcome.h"
#include "runner/process/words.h"

#define UNLIMITED UINT64_MAX

/* A limit of 0 takes its default, which grows with the input. */
struct limits {
    uint64_t milliseconds, memory, output;
    int unsupported_exit; /* 0 if the subject has none */
    bool keep_printed;    /* fill in `printed` of each attempt */
};

struct attempt {
    /* OUTCOME_PASS for exit 0; else _REJECTED, _UNSUPPORTED, _CRASH, _HANG or _FLOOD */
    enum run_outcome outcome;
    int exit_status;      /* -1 if it did not exit */
    char account[320];    /* how it ended, and the first line that it printed */
    struct input input;   /* what it was given */
    struct input output;  /* `data` is NULL if it wrote no {out} */
    struct input printed; /* its standard output and error, on request and on the same terms */
};

/* Each reads the value of an option that names a command, and exits on a bad one. The first leaves
 * the placeholders to its caller. The second is for an option such as --reader. */
void option_words(const char *name, const char *text, struct words *words);
void option_subject(const char *name, const char *text, bool needs_out, struct words *words);
/* For a worker. A program that cannot be started ends the run. */
struct attempt subject_run(const struct words *words, const struct limits *limits, struct input in);
/* Ends the run if the attempt on a simplest input shows that a program is missing. */
void review_first_attempt(const struct words *words, const struct attempt *attempt);
/* For a worker: writes a file, or ends the run. */
void must_write(const char *path, struct input bytes);

#endif
