/* How well a profile fits a program. docs/fit.md defines the two shares. */
#ifndef FIT_FIT_H
#define FIT_FIT_H

#include "fit/program/program.h"

/* Exact: 2^32 counts of 64 bits fit, with room to scale them to hundredths of a percent. */
__extension__ typedef unsigned __int128 sample_sum;

/* What is neither a hit nor unknown is a miss. */
struct share {
    sample_sum all, hits, unknown;
};

struct fit {
    struct share match;  /* of the totals */
    struct share usable; /* of the record counts */
    uint64_t functions, missing_functions, stale_functions;
    const char *compared;   /* "names", "lines" or "probes" */
    const char *looked_up;  /* "clang up to 22" */
    const char *unknowable; /* why some record counts are unknown, or NULL; lasts as the program */
};

struct fit_request {
    const struct program *program;
    const struct sprof42_profile *profile;
    enum sprof42_format format;
    /* Gives the consumer, if one is named, and receives the MATCH- and FIT- findings. */
    const struct sprof42_options *options;
    /* A cause too small for a warning gets one all the same if this demand fails. */
    double min_usable;
};

struct fit fit_judge(const struct fit_request *request);

/* Percentages are rounded down to hundredths, and are 0 without samples. */
double percent_of(sample_sum part, sample_sum whole);
bool share_is_unknown(struct share share);
/* Of what could be judged. */
double share_percent(struct share share);

enum demand {
    DEMAND_MET,
    DEMAND_FAILED,
    DEMAND_UNDECIDED, /* the answer depends on the unknown part */
};

enum demand share_reaches(struct share share, double percent);

#endif
