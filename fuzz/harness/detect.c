/* Detection, and the dump. Files of every format and of none come here. */
#include "parts/parts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct reading reading;
    oracle_check(&reading, data, size);
    enum sprof42_format announced = oracle_family(data, size);
    enum sprof42_format found = oracle_family_of(reading.info.format);
    if (found == SPROF42_FORMAT_UNKNOWN)
        REQUIRE(!reading.decodes);
    else if (announced != SPROF42_TEXT)
        REQUIRE(found == announced);
    else if (found != SPROF42_TEXT && reading.decodes)
        REQUIRE(reading.watch.padded); /* the magic is a ULEB128 number */
    fuzz_dump(data, size);
    REQUIRE(oracle_heap.live == 0);
    return 0;
}
