/* A file of changes that a maintainer has approved, one on each line:
 *
 *     the old side refuses the new output; version 103 became 200 [5f0c2a9e11d3b874] # a comment
 *
 * The words are the causes of a run's failures, and the digest covers what went wrong on each
 * input. A line approves the run that gives exactly that line, and is harmless in any other. */
#ifndef COMPAT_APPROVALS_H
#define COMPAT_APPROVALS_H

#include "runner/stored/file.h"

struct approvals {
    const char **lines; /* without their comments */
    size_t count;
};

stored_parser approvals_parse;
bool approvals_have(const struct approvals *approvals, const char *line);
/* Whether a line has the same words, whatever its digest. */
bool approvals_resemble(const struct approvals *approvals, const char *line);

/* Returns an exit status. The file need not exist. */
int approvals_add(const char *path, const char *line);

#endif
