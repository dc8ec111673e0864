/* One of the two builds, on one input. */
#ifndef RUNNER_COMPAT_SIDE_H
#define RUNNER_COMPAT_SIDE_H

#include "runner/compat/reading.h"

struct side {
    const struct limits *limits;
    const struct words *converter, *decoder; /* NULL where there is none */
    bool decodes;          /* a decoder makes its readings, or made the recorded one */
    struct reading output; /* what it made of the input */
    struct reading own;    /* use side_own() */
    bool has_own;
};

/* A command that was not given has no words. */
struct side side_of(const struct limits *limits, const struct words *converter,
                    const struct words *decoder);
void side_convert(struct side *side, struct input in);
bool side_can_read(const struct side *side);
/* What the side reads in a file: what its decoder writes for it, or else its converter. */
void side_read(const struct side *side, const struct reading *file, struct reading *reading);
/* What it reads in its own output. The command runs at most once. */
const struct reading *side_own(struct side *side);
void side_free(struct side *side);

#endif
