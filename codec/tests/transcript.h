/* Holds findings to their whole wording. */
#ifndef SPROF42_TESTS_TRANSCRIPT_H
#define SPROF42_TESTS_TRANSCRIPT_H

#include "fixture.h"

/* The findings seen since the last call must be just these lines, in any order. Each is a label, a
 * space and the message, and ends with a line feed. */
void expect_said(const char *row, const char *lines);
/* Takes the findings of a rule out of those seen. */
void forget(const char *rule);
/* Like check(), but the verdict must also be the same if nobody listens. */
enum sprof42_status check_twice(struct blob input);
const struct sprof42_consumer *consumer(const char *name);

#endif
