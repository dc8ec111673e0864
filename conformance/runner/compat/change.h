/* Giving one input to both sides. */
#ifndef RUNNER_COMPAT_CHANGE_H
#define RUNNER_COMPAT_CHANGE_H

#include "runner/compat/verdict.h"
#include "runner/run/run.h"

/* Also fills in the trial's verdict, and the record if one is being made. */
judge_function judge_change;
/* Runs both commands on an input that is no trial's, and fills in a zeroed verdict. For a worker.
 */
void change_try(const struct run *run, struct input in, struct verdict *verdict);
bool is_malformed_vector(const struct trial *trial);

#endif
