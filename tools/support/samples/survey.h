/* What comparing needs to know about one profile. */
#ifndef SAMPLES_SURVEY_H
#define SAMPLES_SURVEY_H

#include "program/base/table.h"
#include "support/samples/weights.h"

/* Names are matched between profiles by 64-bit keys. The seed is random, so no file can be made to
 * hold two names with one key, other than two whose MD5 hashes are equal. */
struct keying {
    uint64_t seed;
    bool by_md5; /* a real name has the key of its hash, which takes longer */
};

uint64_t key_of_name(struct keying keying, struct sprof42_name name);
/* The key of a sequence, from the key of its beginning and the next item. */
uint64_t key_extend(uint64_t key, uint64_t item);

/* All bodies of one name, inlined or not, without their own inlinees. */
struct name_usage {
    double samples;
    uint64_t bodies;
    uint64_t records;      /* those with a count */
    uint64_t flow_records; /* of these, those whose discriminator has more than the base bits */
};

/* The caller gives the first four members, and survey_take() the rest. */
struct survey {
    const struct sprof42_profile *profile;
    enum sprof42_format format; /* of its file */
    struct keying keying;
    struct pool *pool;
    struct sprof42_view view;
    struct weights weights;
    double *target_sums;       /* by function: the counts of its call targets */
    uint64_t *keys;            /* by name */
    struct name_usage *usages; /* by name */
};

/* A task for run_together(). */
void survey_take(void *survey);
void usage_add(struct name_usage *sum, struct name_usage more);

#endif
