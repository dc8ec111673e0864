/* A compiler as the subject. cases.tsv lists the cases, and try_case.py runs each. */
#ifndef RUNNER_COMPILER_CASES_H
#define RUNNER_COMPILER_CASES_H

#include "runner/run/trials.h"

struct compiler_answer {
    enum run_outcome outcome; /* OUTCOME_SKIPPED if the trial has its result already */
    char cause[REMARK_SIZE];
    char findings[4 * REMARK_SIZE]; /* one on each line */
};

/* Reads the value of an option such as --compiler; exits on a bad one. */
void option_compiler(const char *name, const char *text, struct words *words);
/* The run's `list_inputs`. It adds each case in each of its formats. */
int compiler_cases_list(struct run *run);
/* For a worker. With `keep`, --keep saves the files of a failure. */
void compiler_try(const struct run *run, struct trial *trial, const struct words *compiler,
                  bool keep, struct compiler_answer *answer);

#endif
