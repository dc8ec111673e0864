/* The course of one run of `conform` or `compat`. */
#ifndef RUNNER_RUN_RUN_H
#define RUNNER_RUN_RUN_H

#include "runner/run/trials.h"

/* Fills in `trial->result`, in a worker. */
typedef void judge_function(const struct run *run, struct trial *trial);

/* The first prepares the trials, and the second judges them and compares them with the baseline.
 * Start from a run that has only its settings and context. Both
 * return an exit status. */
int run_prepare(struct run *run);
int run_trials(struct run *run, judge_function *judge);
/* Fails a run for a reason that no one trial gives, unless it has such a reason already. */
void run_object(struct run *run, const char *objection);
/* Rewrites the baseline if asked. Returns the exit status of the run. */
int run_conclude(const struct run *run);

#endif
