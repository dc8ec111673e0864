/* The verdicts of `conform` on each kind of subject. */
#ifndef CONFORM_JUDGE_H
#define CONFORM_JUDGE_H

#include "runner/run/run.h"

/* Fills in `trial->result` from what the subject did with the trial's input. */
typedef void attempt_judge(const struct run *run, struct trial *trial,
                           const struct attempt *attempt);

attempt_judge judge_reader, judge_writer, judge_checker, judge_discriminators;
judge_function judge_compiler;

/* The rest is for judges. */

/* Gives the trial the outcome of an attempt that did not succeed. */
attempt_judge judge_ending;
/* Sets the outcome for an {out} that is missing, and returns whether there is one. */
bool has_output(const struct attempt *attempt, struct result *result);
/* Sets the outcome for an {out} whose JSON is wrong. */
void judge_bad_json(struct result *result, const struct parse_error *error);
/* Adds a fault that only --strict fails. The first gives the outcome. */
void add_blemish(const struct run *run, struct result *result, enum run_outcome outcome,
                 const char *text);

#endif
