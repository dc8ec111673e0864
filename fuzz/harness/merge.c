/* Merging and comparing. The input is two files in any formats, joined by SPROF42_PAIR_SEPARATOR;
 * a lone file is paired with itself. */
#include "mutator/mutator.h"
#include "oracle/oracle.h"

#define KINDS (SPROF42_CONTEXTS | SPROF42_PROBES)

static struct sprof42_profile *load(const uint8_t *data, size_t size, bool *conforms) {
    struct watch watch;
    struct sprof42_info info;
    struct sprof42_profile *profile;
    watch_reading(&watch, SPROF42_LOSSY, size);
    if (sprof42_decode(data, size, &watch.options, &info, &profile) != SPROF42_OK)
        return NULL;
    *conforms &= info.verdict == SPROF42_OK;
    return profile;
}

static void on_difference(void *context, const struct sprof42_difference *difference) {
    ++*(uint64_t *)((struct watch *)context)->extra;
    REQUIRE(oracle_printable(difference->function) && oracle_printable(difference->name));
    REQUIRE(difference->present[0] != difference->present[1] ||
            difference->value[0] != difference->value[1]);
}

static uint64_t differences(const struct sprof42_profile *a, const struct sprof42_profile *b,
                            uint32_t ignore) {
    struct watch watch;
    uint64_t count, reported = 0;
    watch_start(&watch, SPROF42_LOSSY);
    watch.extra = &reported;
    REQUIRE(sprof42_diff(a, b, ignore, &watch.options, on_difference, &count) == SPROF42_OK);
    REQUIRE(count == reported);
    return count;
}

static void try_diff(struct sprof42_profile *const pair[2], bool conforms, uint64_t hash) {
    oracle_step("diff");
    uint32_t flags = SPROF42_FS | SPROF42_PARTIAL | SPROF42_PREINLINED | KINDS;
    uint32_t unlike =
        sprof42_profile_view(pair[0]).features ^ sprof42_profile_view(pair[1]).features;
    bool same = meaning_same(meaning_of(pair[0], UINT32_MAX), meaning_of(pair[1], UINT32_MAX));
    uint64_t count = differences(pair[0], pair[1], 0);
    REQUIRE(!conforms || same || count > 0);
    REQUIRE(!conforms || !same || unlike & flags || count == 0);
    uint32_t ignore = (uint32_t)hash & (2 * SPROF42_TIMESTAMPS - 1);
    REQUIRE(differences(pair[0], pair[1], ignore) == differences(pair[1], pair[0], ignore));
    REQUIRE(differences(pair[0], pair[0], ignore) == 0);
}

static void try_merge(struct sprof42_profile *const pair[2], uint64_t weight,
                      enum sprof42_tolerance tolerance) {
    oracle_step("merge");
    struct watch watch;
    struct sprof42_profile *sum;
    watch_start(&watch, tolerance);
    REQUIRE(sprof42_builder_finish(sprof42_builder_new(&watch.options), &sum) == SPROF42_OK);
    enum sprof42_status status = sprof42_merge(sum, pair[0], 1, &watch.options);
    if (status == SPROF42_OK)
        status = sprof42_merge(sum, pair[1], weight, &watch.options);
    if (status == SPROF42_OK)
        status = sprof42_normalize(sum, &watch.options);
    if (status != SPROF42_OK) {
        REQUIRE(status == SPROF42_REFUSED && watch.classes & BIT(SPROF42_CLASS_LOSS));
        sprof42_profile_free(sum);
        return;
    }
    REQUIRE(tolerance == SPROF42_LOSSY || !(watch.classes & BIT(SPROF42_CLASS_LOSS)));

    /* The first input's attributes stay, so they are no part of the sum. */
    struct meaning expected = meaning_of(pair[0], ~(uint32_t)SPROF42_ATTRIBUTES);
    meaning_add(&expected, pair[1], weight);
    REQUIRE(watch.checksum_conflict || expected.saturated == watch.saturated);
    REQUIRE(meaning_same(expected, meaning_of(sum, expected.kept)) || watch.checksum_conflict);

    watch_start(&watch, SPROF42_LOSSY);
    oracle_convert(sum, (struct target){"merged to ext103", SPROF42_EXT103, 0}, &watch, UINT32_MAX);
    sprof42_profile_free(sum);
}

static struct sprof42_profile *sum_of(const struct sprof42_profile *first) {
    struct watch watch;
    struct sprof42_profile *sum;
    watch_start(&watch, SPROF42_LOSSY);
    REQUIRE(sprof42_builder_finish(sprof42_builder_new(&watch.options), &sum) == SPROF42_OK);
    REQUIRE(sprof42_merge(sum, first, 1, &watch.options) == SPROF42_OK);
    return sum;
}

/* A batch gives the sum of its addends one by one, and blames the same of them. */
static void try_batch(struct sprof42_profile *const pair[2], uint64_t weight, size_t count) {
    oracle_step("batch");
    struct watch together[3], alone;
    struct sprof42_addend addends[] = {{pair[1], 1, &together[0], false},
                                       {pair[1], weight, &together[1], false},
                                       {pair[0], 1, &together[2], false}};
    for (size_t i = 0; i < count; i++)
        watch_start(&together[i], SPROF42_LOSSY);
    struct sprof42_profile *batched = sum_of(pair[0]), *stepped = sum_of(pair[0]);
    enum sprof42_status batch = sprof42_merge_many(batched, addends, count, &together[0].options);
    enum sprof42_status step = SPROF42_OK;
    for (size_t i = 0; i < count && step == SPROF42_OK; i++) {
        watch_start(&alone, SPROF42_LOSSY);
        step = sprof42_merge(stepped, addends[i].profile, addends[i].weight, &alone.options);
        REQUIRE(addends[i].refused == (step != SPROF42_OK));
        REQUIRE(together[i].classes == alone.classes && together[i].saturated == alone.saturated &&
                together[i].checksum_conflict == alone.checksum_conflict);
    }
    REQUIRE(batch == step);
    REQUIRE(batch != SPROF42_OK ||
            meaning_same(meaning_of(batched, UINT32_MAX), meaning_of(stepped, UINT32_MAX)));
    sprof42_profile_free(batched);
    sprof42_profile_free(stepped);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint64_t weights[] = {1, 3, (uint64_t)1 << 32, UINT64_MAX};
    size_t first = sprof42_pair_first(data, size);
    size_t second = first < size ? first + sizeof SPROF42_PAIR_SEPARATOR - 1 : 0;
    bool conforms = true;
    struct sprof42_profile *pair[2] = {load(data, first, &conforms), NULL};
    if (pair[0])
        pair[1] = load(data + second, size - second, &conforms);
    if (pair[1]) {
        uint64_t hash = oracle_hash(0, data, size);
        size_t merges = 2 * COUNT_OF(weights), batches = merges / 2, trials = 2 * merges;
        for (size_t i = 0; i < trials; i++) {
            if (!oracle_chosen(hash, i, trials))
                continue;
            if (i < merges)
                try_merge(pair, weights[i / 2], i % 2 ? SPROF42_LOSSY : SPROF42_EXACT);
            else if (i < merges + batches)
                try_batch(pair, weights[i - merges], 2 + (oracle_mix(hash, i) >> 63));
            else
                try_diff(pair, conforms, oracle_mix(hash, i) >> 32);
        }
    }
    sprof42_profile_free(pair[0]);
    sprof42_profile_free(pair[1]);
    REQUIRE(oracle_heap.live == 0);
    return 0;
}
