/* Giving one input to both sides. */
#ifndef COMPAT_CHANGE_H
#define COMPAT_CHANGE_H

#include "compat/verdict.h"
#include "runner/run/run.h"

/* Also fills in the trial's verdict, and the record if one is being made. */
judge_function judge_change;
/* For a worker: judges an input that is no trial's, and fills in a zeroed verdict. */
void change_try(const struct run *run, struct input in, struct compat_verdict *verdict);
bool is_malformed_vector(const struct trial *trial);

#endif
