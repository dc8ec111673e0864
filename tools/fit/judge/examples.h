/* The hottest places that one cause is to blame for. */
#ifndef FIT_JUDGE_EXAMPLES_H
#define FIT_JUDGE_EXAMPLES_H

#include "fit/judge/judge.h"

#include <stdio.h>

enum {
    EXAMPLES = 3,
};

/* A function alone, a record in it, or with `callee` a call in it. */
struct example {
    uint64_t count;
    const struct resolved *name, *callee;
    const struct function *function, *called;
    bool has_location;
    struct sprof42_location location;
    uint32_t line; /* the program's offset */
};

/* Starts zeroed. The hottest come first, and no two are in the same function. */
struct examples {
    struct example items[EXAMPLES];
};

/* Offers the place on the record's path that `blamed` names. */
void examples_offer(struct examples *examples, const struct judged_record *judged, uint32_t blamed);
/* "main:3 > mix (app.c:17), work:2.1 (app.c:9)". `reading` is the one that they were found under.
 */
void examples_print(FILE *stream, const struct judge *judge, const struct reading *reading,
                    const struct examples *examples);

#endif
