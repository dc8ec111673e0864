/* Comparing an old and a new command. */
#ifndef RUNNER_CHANGE_H
#define RUNNER_CHANGE_H

#include "session.h"

/* Runs both commands on `in` and fills in a zeroed result. For a worker. */
void change_try(const struct session *session, struct input in, struct result *result);
/* Shrinks the smallest unlisted failure of each cause, up to --shrink of them. An exit status. */
int shrink_failures(struct session *session);

#endif
