/* Making a changed copy of a normalized profile. Each function here returns an exit status, and
 * with EXIT_DONE it has replaced *profile by the copy, which is normalized too. A sum that
 * saturates and a conflict of checksums are losses, as in a merge. */
#ifndef TRIM_REBUILD_H
#define TRIM_REBUILD_H

#include <sprof42.h>

/* Call targets, as one more bit beside those of enum sprof42_feature. */
#define DROP_TARGETS (UINT32_C(1) << 31)

struct rebuild {
    const struct sprof42_options *options;
    const char *subject; /* what findings are said to be about */
};

/* Keeps the functions that `kept` marks, or all if it is NULL, without the features in `drop`. */
int rebuild_without(struct rebuild how, const bool *kept, uint32_t drop,
                    struct sprof42_profile **profile);

/* Gives every function one top-level body, as `llvm-profdata merge
 * --convert-sample-profile-layout=flat` does. *added is the sum of the counts that now stand for
 * the calls that were inlined. */
int rebuild_flat(struct rebuild how, struct sprof42_profile **profile, double *added);

#endif
