/* Every trial that one file goes through: reading it, and then writing it. */
#include "oracle/oracle.h"

/* A consumer adds portability findings, and changes no verdict. */
static void try_consumer(const struct reading *reading, const struct sprof42_consumer *consumer) {
    struct watch watch;
    struct sprof42_info info;
    watch_reading(&watch, SPROF42_EXACT, reading->size);
    watch.options.consumer = consumer;
    REQUIRE(sprof42_check(reading->data, reading->size, &watch.options, &info) ==
            reading->info.verdict);
    bool portable = !(watch.classes & BIT(SPROF42_CLASS_PORTABILITY));
    REQUIRE(sprof42_consumer_reads(consumer, &reading->info) ==
            (portable && info.verdict == SPROF42_OK));
}

/* Running out of memory never makes a file conform, and leaks nothing. */
static void try_without_memory(const struct reading *reading, uint64_t failing) {
    struct watch watch;
    struct sprof42_profile *profile;
    watch_reading(&watch, SPROF42_EXACT, reading->size);
    oracle_heap.failing = oracle_heap.requests + failing;
    enum sprof42_status status =
        sprof42_decode(reading->data, reading->size, &watch.options, NULL, &profile);
    oracle_heap.failing = 0;
    if (reading->info.verdict == SPROF42_OK)
        REQUIRE(status == SPROF42_OK || status == SPROF42_NO_MEMORY);
    else
        REQUIRE(status != SPROF42_OK);
    sprof42_profile_free(profile);
}

void oracle_file(const uint8_t *data, size_t size) {
    struct reading reading;
    uint64_t requests = oracle_heap.requests;
    oracle_check(&reading, data, size);
    requests = oracle_heap.requests - requests;

    uint64_t hash = oracle_hash(0, data, size);
    oracle_step("decode");
    for (enum sprof42_tolerance tolerance = SPROF42_EXACT; tolerance <= SPROF42_LOSSY; tolerance++)
        if (oracle_chosen(hash, tolerance, 8))
            sprof42_profile_free(oracle_decode(&reading, tolerance));
    oracle_step("check for a consumer");
    if (oracle_chosen(hash, 3, 8))
        try_consumer(&reading, oracle_consumer(hash));
    oracle_step("decode without memory");
    if (oracle_chosen(hash, 4, 8))
        try_without_memory(&reading, 1 + hash % (requests + 1));
    if (reading.decodes)
        oracle_conversions(&reading);
    REQUIRE(oracle_heap.live == 0);
}

int oracle_reader(enum sprof42_format family, const uint8_t *data, size_t size) {
    if (oracle_family(data, size) == family)
        oracle_file(data, size);
    return 0;
}
