/* How much of a profile is about functions that the program has. */
#ifndef CHECK_MATCH_H
#define CHECK_MATCH_H

#include "check/program.h"

/* Exact: 2^32 counts of 64 bits fit, with room to scale them to hundredths of a percent. */
__extension__ typedef unsigned __int128 sample_sum;

struct match {
    sample_sum all, missing, stale;
    uint64_t functions, missing_functions, stale_functions;
};

/* Reports MATCH-* findings, hottest first, through the callback in `options`. */
struct match match_profile(const struct program *program, const struct sprof42_profile *profile,
                           enum sprof42_format format, const struct sprof42_options *options);
/* The share that is neither missing nor stale, rounded down to hundredths; 0 without samples. */
double match_percent(const struct match *match);

#endif
