/* The verdict on one input, from what the two sides wrote and read. Nothing here runs a program. */
#ifndef COMPAT_LEVELS_H
#define COMPAT_LEVELS_H

#include "compat/reading.h"
#include "compat/verdict.h"

/* One of the two builds. It reads a file with its decoder, or else with its converter. A reading
 * that was not made is all zeros. */
struct compat_side {
    bool converts;                /* false for a record */
    bool can_read;                /* false for a record without a decoder */
    bool decodes;                 /* a decoder makes its readings, or made the recorded one */
    struct compat_reading output; /* what it made of the input */
    struct compat_reading own;    /* what it reads in that */
    struct compat_reading other;  /* what it reads in the other side's output, if that differs */
    struct compat_reading
        rewritten; /* the old output through its converter, if only it has a decoder */
};

struct compat_change {
    uint32_t levels;                /* those to judge */
    enum sprof42_format old_format; /* of the old output for the simplest input, if known */
    bool is_malformed;              /* the input is a vector that a reader must refuse */
    struct compat_reading input;
    struct compat_side old, new;
    /* The new output under the old version number, and what the old side reads in that. */
    struct compat_reading relabelled, relabelled_read;
};

/* Adds to a verdict that has only the input pinned. */
void levels_decide(const struct compat_change *change, struct compat_verdict *verdict);

#endif
