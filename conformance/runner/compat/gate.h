/* One run of `compat`. */
#ifndef RUNNER_COMPAT_GATE_H
#define RUNNER_COMPAT_GATE_H

#include "runner/compat/causes.h"
#include "runner/compat/record.h"

enum approval_state {
    APPROVAL_MISSING,
    APPROVAL_OUTDATED, /* a line has the same words and another digest */
    APPROVAL_FOUND,
    APPROVAL_ADDED,
};

/* It is the run's context. */
struct gate {
    /* What the command line asks beyond the settings */
    struct words old, old_decoder, new_decoder;
    const char *against, *record, *approvals;
    bool approve;
    uint32_t levels; /* a set of aspects; 0 for all that can be judged */
    unsigned shrink;

    /* What gate_run() finds */
    struct record recorded;   /* of --against */
    struct verdict *verdicts; /* one for each trial, shared with the workers */
    struct groups groups;
    char *approval; /* the line that approves the failures, or NULL */
    enum approval_state approval_state;
};

/* Returns the command's exit status. */
int gate_run(const struct settings *settings, struct gate *gate);

#endif
