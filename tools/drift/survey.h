/* What comparing needs to know about one profile. */
#ifndef DRIFT_SURVEY_H
#define DRIFT_SURVEY_H

#include "samples/keys.h"
#include "samples/weights.h"

/* All bodies of one name, inlined or not, without their own inlinees. */
struct usage {
    double samples;
    uint64_t bodies;
    uint64_t records;      /* those with samples */
    uint64_t flow_records; /* of these, those whose discriminator has more than the base bits */
};

struct survey {
    const struct sprof42_profile *profile;
    struct sprof42_view view;
    bool can_mark_fs; /* its file's format has the flag */
    struct weights weights;
    uint64_t *keys;       /* by name */
    struct usage *usages; /* by name */
};

/* The profile must outlive the survey. */
struct survey survey_of(const struct sprof42_profile *profile, enum sprof42_format format,
                        struct keying keying);
void survey_free(struct survey *survey);
void usage_add(struct usage *sum, struct usage more);

#endif
