/* Seeded profiles, and their meaning worked out apart from the codec: a set of facts, each a path
 * such as "main, inlinee foo at 3, record at 1" with a number. Repeats of a path add up. */
#ifndef SPROF42_TESTS_MODEL_H
#define SPROF42_TESTS_MODEL_H

#include "fixture.h"

struct fact {
    uint64_t path, value; /* the path is hashed, with each name as its MD5 */
    bool adds;            /* a count; the others are checksums and attributes */
};

struct facts {
    struct fact *at;
    size_t count, capacity;
};

struct recipe {
    uint64_t seed;
    uint32_t features; /* what the profile may have; no others appear */
    unsigned functions;
};

uint64_t next_random(uint64_t *state);
/* Feeds the builder items in no order and with repeats. Adds `weight` times them to any `facts`. */
void model_build(struct sprof42_builder *builder, struct recipe recipe, uint64_t weight,
                 struct facts *facts);
/* The same through a silent builder that has the fixture's allocator. */
struct sprof42_profile *model_profile(struct recipe recipe, uint64_t weight, struct facts *facts);
/* Walks the profile's view, which must give exactly these facts. */
void expect_facts(const char *row, const struct sprof42_profile *profile, struct facts *expected);

#endif
