/* Judging the levels on an input that both sides have converted. */
#ifndef RUNNER_COMPAT_LEVELS_H
#define RUNNER_COMPAT_LEVELS_H

#include "runner/compat/side.h"
#include "runner/compat/verdict.h"

struct change {
    uint32_t levels; /* those to judge */
    /* What the old side writes for the simplest input, if sprof42 can read that. */
    enum sprof42_format old_format;
    struct reading input; /* what sprof42 reads in it */
    struct side old, new;
    struct verdict *verdict;
};

void levels_judge(struct change *change);

#endif
