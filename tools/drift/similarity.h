/* How alike two profiles are, by the measure of `llvm-profdata overlap --sample`. */
#ifndef DRIFT_SIMILARITY_H
#define DRIFT_SIMILARITY_H

#include "drift/survey.h"

/* A top-level function or a context of either profile. The numbers are in percent. */
struct pairing {
    const struct sprof42_function *functions[2]; /* NULL on the side that lacks it */
    double shares[2];                            /* of each profile's samples */
    double alike;                                /* how far its samples fall on the same records */
    double cost;                                 /* what it takes from a similarity of 100 */
};

struct similarity {
    double percent;
    struct pairing *pairings; /* for free() */
    size_t count;
};

/* Both profiles must be normalized, and both or neither have contexts. */
struct similarity similarity_of(const struct survey surveys[2]);

#endif
