/* Comparing an old and a new command. */
#ifndef RUNNER_COMPAT_CHANGE_H
#define RUNNER_COMPAT_CHANGE_H

#include "runner/run/run.h"

judge_function judge_change;

/* Runs both commands on `in` and fills in a zeroed result. For a worker. */
void change_try(const struct run *run, struct input in, struct result *result);
/* Shrinks the smallest unlisted failure of each cause, up to --shrink of them. An exit status. */
int shrink_failures(struct run *run);

#endif
