/* Seeded profiles go in through the builder, and must come back with their meaning. */
#include "model.h"

enum {
    RAW = SPROF42_TOTALS | SPROF42_WIDE_DISCRIMINATORS,
    RICH = RAW | SPROF42_PROBES | SPROF42_ATTRIBUTES | SPROF42_VTABLES,
    WITH_CONTEXTS = RICH | SPROF42_CONTEXTS,
    SEEDS = 30
};

static const struct route {
    const char *name;
    enum sprof42_format format;
    uint32_t flags, features;
} routes[] = {
    {"text", SPROF42_TEXT, 0, RAW},
    {"text with metadata", SPROF42_TEXT, 0, RICH},
    {"text with contexts", SPROF42_TEXT, 0, WITH_CONTEXTS},
    {"raw 102", SPROF42_RAW102, 0, RAW},
    {"raw 103", SPROF42_RAW103, 0, RAW},
    {"GCC 1", SPROF42_GCOV1, 0, 0},
    {"GCC 2", SPROF42_GCOV2, 0, 0},
    {"GCC 3", SPROF42_GCOV3, 0, 0},
    {"extensible 104", SPROF42_EXT104, 0, WITH_CONTEXTS},
    {"extensible", SPROF42_EXT103, 0, RAW | SPROF42_FS | SPROF42_PARTIAL},
    {"extensible with metadata", SPROF42_EXT103, 0, RICH},
    {"extensible with contexts", SPROF42_EXT103, 0, WITH_CONTEXTS},
    {"MD5", SPROF42_EXT103, SPROF42_ENCODE_MD5, RICH},
    {"MD5 with contexts", SPROF42_EXT103, SPROF42_ENCODE_MD5, WITH_CONTEXTS},
    {"compressed", SPROF42_EXT103, SPROF42_ENCODE_COMPRESS, RICH},
    {"split", SPROF42_EXT103, SPROF42_ENCODE_SPLIT, RICH},
};

/* Counts are arbitrary, so a file may be suspicious, but it must be nothing worse. */
static void require_canonical(void *row, const struct sprof42_finding *finding) {
    enum sprof42_class kind = finding->rule->rule_class;
    require(kind == SPROF42_CLASS_SUSPICIOUS || kind == SPROF42_CLASS_INFORMATIVE, "%s: %s: %s",
            (const char *)row, finding->rule->id, finding->message);
}

static void round_trip(const struct route *route, struct recipe recipe) {
    char row[96];
    snprintf(row, sizeof row, "%s, seed %" PRIu64, route->name, recipe.seed);
    struct facts facts = {0};
    struct sprof42_profile *built = model_profile(recipe, 1, &facts);
    /* The GCC format derives the totals that the builder left at 0. */
    if (sprof42_format_family_of(route->format) == SPROF42_FAMILY_GCC)
        built = through(built, route->format, 0);
    expect_facts(row, built, &facts);

    struct blob file;
    options.context = row;
    options.on_finding = require_canonical;
    expect_status(row, encode(built, route->format, route->flags, &file), SPROF42_OK);
    expect_status(row, check(blob_copy(file), NULL), SPROF42_OK);
    struct sprof42_profile *read = decode(blob_copy(file));
    expect_facts(row, read, &facts);
    uint64_t differences;
    expect_status(row, sprof42_diff(built, read, 0, &options, NULL, &differences), SPROF42_OK);
    expect_number(row, differences, 0);

    /* Preserving packs a large section as LLVM does, and so gives other bytes. */
    if (!(route->flags & SPROF42_ENCODE_COMPRESS) || file.size < 10000)
        expect_bytes(row, encoded(read, route->format, SPROF42_ENCODE_PRESERVE), blob_copy(file));
    /* Hashing forgets the order of the real names, so only a second trip is a fixed point. */
    if (route->flags & SPROF42_ENCODE_MD5) {
        free(file.data);
        file = encoded(read, route->format, route->flags);
        read = through(read, route->format, route->flags);
    }
    expect_bytes(row, encoded(read, route->format, route->flags), file);
    sprof42_profile_free(built);
    sprof42_profile_free(read);
    free(facts.at);
    fixture_reset();
}

static void every_writable_format_keeps_the_meaning(void **state) {
    (void)state;
    uint32_t tried = 0;
    EACH (i, routes) {
        tried |= 1U << routes[i].format;
        for (unsigned seed = 1; seed <= SEEDS; seed++)
            round_trip(&routes[i], (struct recipe){seed, routes[i].features, seed});
    }
    for (enum sprof42_format format = 0; sprof42_format_facts(format); format++)
        expect_number("a route for each writer", tried >> format & 1,
                      sprof42_format_facts(format)->writable);
}

/* Large enough for the radix sort, for tables that grow, and for output in several pieces. */
static void large_profiles_keep_the_meaning(void **state) {
    (void)state;
    EACH (i, routes)
        round_trip(&routes[i], (struct recipe){1000 + i, routes[i].features, 900});
}

static void a_merge_is_the_weighted_sum(void **state) {
    (void)state;
    for (unsigned seed = 1; seed <= 2 * SEEDS; seed++) {
        char row[32];
        snprintf(row, sizeof row, "seed %u", seed);
        struct facts facts = {0};
        struct sprof42_profile *sum = finish(sprof42_builder_new(&options));
        for (unsigned input = 0; input < 6; input++) {
            /* One large input and then small ones, some with only the hashes of their names. */
            struct recipe recipe = {100 * seed + input, seed % 2 ? RICH : WITH_CONTEXTS,
                                    input ? input : seed};
            struct sprof42_profile *part = model_profile(recipe, 1 + input, &facts);
            if ((seed + input) % 3 == 0)
                part = through(part, SPROF42_EXT103, SPROF42_ENCODE_MD5);
            expect_status(row, sprof42_merge(sum, part, 1 + input, &options), SPROF42_OK);
            sprof42_profile_free(part);
            expect_facts(row, sum, &facts);
        }
        expect_findings(row, "");
        sum = through(sum, SPROF42_EXT103, SPROF42_ENCODE_MD5);
        expect_facts(row, sum, &facts);
        sprof42_profile_free(sum);
        free(facts.at);
    }
}

static void the_hash_seed_changes_no_byte(void **state) {
    (void)state;
    EACH (i, routes) {
        struct blob files[2];
        EACH (side, files) {
            options.hash_seed = 1 + side;
            struct sprof42_profile *p =
                model_profile((struct recipe){7, routes[i].features, 40}, 1, NULL);
            files[side] = encoded(p, routes[i].format, routes[i].flags);
            sprof42_profile_free(p);
        }
        expect_bytes(routes[i].name, files[0], files[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_writable_format_keeps_the_meaning),
        TEST(large_profiles_keep_the_meaning),
        TEST(a_merge_is_the_weighted_sum),
        TEST(the_hash_seed_changes_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
