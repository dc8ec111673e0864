/* Asks the fit check which inlinees GCC before 16 may not inline again in time for their counts. */
#ifndef COUNTS_INLINEES_H
#define COUNTS_INLINEES_H

#include "program/read/program.h"

/* An inlined call, by the program's functions. */
struct inlining {
    uint32_t top, caller, callee, line;
    uint32_t rounds; /* of inlining that GCC needs to reach the caller, and then the callee */
};

/* NULL for a release that takes an inlinee's counts wherever they are. */
const struct judge *inlinee_judge(struct pool *pool, const struct program *program,
                                  const struct sprof42_consumer *consumer);
bool inlinee_may_be_lost(const struct judge *judge, struct inlining *inlining);

#endif
