/* Seeded profiles. A seed gives the same profile on every machine and in every release, because
 * baselines and recorded outputs refer to it: never change what is drawn, or in which order. */
#ifndef RUNNER_PROFILES_RANDOM_H
#define RUNNER_PROFILES_RANDOM_H

#include <sprof42.h>

struct recipe {
    uint64_t seed;
    enum sprof42_format format; /* a writable one */
    uint32_t features;          /* those that it may use, if the format can hold them */
    uint32_t functions;         /* 0 lets the seed choose */
};

/* A number below `bound`, which is not 0. */
uint64_t random_below(uint64_t *state, uint64_t bound);
/* Encodes a canonical profile into a block for free(). */
enum sprof42_status random_profile(struct recipe recipe, void **data, size_t *size);

#endif
