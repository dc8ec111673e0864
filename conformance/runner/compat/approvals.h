/* A file of changes that a maintainer has approved, one on each line:
 *
 *     the old side refuses the new output; version 103 became 200 [5f0c2a9e11d3b874] # a comment
 *
 * The words are the causes of a run's failures, and the digest covers what went wrong on each
 * input. A line approves the run that gives exactly that line, and is harmless in any other. */
#ifndef RUNNER_COMPAT_APPROVALS_H
#define RUNNER_COMPAT_APPROVALS_H

#include "support/lines.h"

struct approvals {
    char *text;
    const char **lines; /* without their comments */
    size_t count;
};

/* Free the result even after a failure. */
bool approvals_parse(const char *bytes, size_t size, struct approvals *approvals,
                     struct parse_error *error);
void approvals_free(struct approvals *approvals);
bool approvals_have(const struct approvals *approvals, const char *line);
/* Whether a line has the same words, whatever its digest. */
bool approvals_resemble(const struct approvals *approvals, const char *line);

/* These two return an exit status. A file that is about to be added to need not exist. */
int approvals_load(const char *path, bool may_be_absent, struct approvals *approvals);
int approvals_add(const char *path, const char *line);

#endif
