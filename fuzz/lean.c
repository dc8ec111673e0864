/* The lean targets. Each only reads the files of one family, LEAN_FAMILY, and leaves the judging to
 * the sanitizers. It shares its corpus with the harness that puts them through the whole oracle. */
#include "oracle/oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (oracle_family(data, size) != LEAN_FAMILY)
        return 0;
    struct watch watch;
    struct sprof42_profile *profile;
    watch_reading(&watch, SPROF42_LOSSY, size);
    watch.options.on_finding = NULL;
    enum sprof42_status status = sprof42_decode(data, size, &watch.options, NULL, &profile);
    REQUIRE((status == SPROF42_OK) == (profile != NULL));
    sprof42_profile_free(profile);
    REQUIRE(oracle_heap.live == 0);
    return 0;
}
