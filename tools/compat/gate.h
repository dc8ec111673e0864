/* One run of `compat`. */
#ifndef COMPAT_GATE_H
#define COMPAT_GATE_H

#include "compat/causes.h"
#include "compat/record.h"
#include "runner/run/run.h"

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
    unsigned compilers; /* how many of the sides are compilers */
    uint32_t levels;    /* a set of aspects; 0 for all that can be judged */
    unsigned shrink;

    /* What gate_run() finds */
    struct record recorded; /* of --against */
    struct cause_groups groups;
    char *approval; /* the line that approves the failures, or NULL */
    enum approval_state approval_state;
};

/* Returns the command's exit status. */
int gate_run(const struct settings *settings, struct gate *gate);

/* The steps of gate_run() that have files of their own. */

/* The level `new-reads-old` holds if the new compiler gets right whatever the old one does. */
judge_function judge_compilers;
/* Shrinks the examples of the first groups, as many as --shrink allows. Gives every group its
 * example as text. This and the next return an exit status. */
int shrink_examples(struct run *run);
int compat_report(const struct run *run);

#endif
