/* `conform --producer`: small programs with exact recordings, and the counts that they must give.
 */
#ifndef CONFORM_PRODUCER_H
#define CONFORM_PRODUCER_H

#include "conform/judge.h"

/* Reads the value of --producer; exits on a bad one. */
void option_producer(const char *text, struct words *words);
/* Gives the run a question for each recording, and returns an exit status. An id is
 * "from-FORM/KIND/CASE", as in "from-ranges/gcc/calls". */
int producer_cases_load(struct run *run);
/* Whether the producer took the simplest case of that form and kind. If not, the trial is skipped.
 */
bool producer_takes(const struct run *run, struct trial *trial);
attempt_judge judge_producer;

/* Whether `found` has every count of `expected`, up to a common scale. What `expected` does not
 * list is free, and so are totals and heads that it gives as 0. If not, `text` says what differs.
 * With `by_line`, the discriminators of `found` are ignored. */
bool producer_counts_match(const struct sprof42_profile *expected,
                           const struct sprof42_profile *found, bool by_line,
                           char text[REMARK_SIZE]);

#endif
