/* The verdicts of `conform` on each kind of subject. */
#ifndef RUNNER_CONFORM_JUDGE_H
#define RUNNER_CONFORM_JUDGE_H

#include "runner/run/run.h"

judge_function judge_reader, judge_writer, judge_checker, judge_discriminators;

/* The rest is for judges. */

/* Gives the trial the outcome of an attempt that did not succeed. */
void judge_ending(const struct run *run, struct trial *trial, const struct attempt *attempt);
/* Sets the outcome for an {out} that is missing, and returns whether there is one. */
bool has_output(const struct attempt *attempt, struct result *result);
/* Sets the outcome for an {out} whose JSON is wrong. */
void judge_bad_json(struct result *result, const struct parse_error *error);
/* Adds a fault that only --strict fails. The first gives the outcome. */
void add_blemish(const struct run *run, struct result *result, enum outcome outcome,
                 const char *text);
/* Saves the input and the output if --keep asks for it, and closes both. */
void close_attempt(const struct run *run, struct trial *trial, struct input *in,
                   struct attempt *attempt);

#endif
