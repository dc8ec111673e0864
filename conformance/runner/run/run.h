/* The course of one run of `conform` or `compat`. */
#ifndef RUNNER_RUN_RUN_H
#define RUNNER_RUN_RUN_H

#include "runner/run/trials.h"

/* Fills in `trial->result`, in a worker. */
typedef void judge_function(const struct run *run, struct trial *trial);

/* Prepares the trials, judges them and compares them with the baseline. Start from a run that has
 * only its settings and context, and free it even after a failure. Returns an exit status. */
int run_judge(struct run *run, judge_function *judge);
/* Its two halves, for a command that must know the trials before they are judged. */
int run_prepare(struct run *run);
int run_trials(struct run *run, judge_function *judge);
/* Fails a run for a reason that no one trial gives, unless it has such a reason already. */
void run_object(struct run *run, const char *objection);
/* Rewrites the baseline if asked. Returns the exit status that the run has earned. */
int run_conclude(const struct run *run);
void run_free(struct run *run);

#endif
