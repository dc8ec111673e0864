#include "support/samples/thresholds.h"

#include "support/exit.h"

#include <inttypes.h>
#include <stdlib.h>

/* The defaults of LLVM's -profile-summary-cutoff-hot and -profile-summary-cutoff-cold. */
enum {
    HOT_CUTOFF = 990000,
    COLD_CUTOFF = 999999,
};

struct thresholds thresholds_of(struct sprof42_profile *profile) {
    struct thresholds thresholds = {0};
    enum sprof42_status status = sprof42_profile_cutoff_count(profile, HOT_CUTOFF, &thresholds.hot);
    if (status == SPROF42_OK)
        status = sprof42_profile_cutoff_count(profile, COLD_CUTOFF, &thresholds.cold);
    if (status == SPROF42_NO_MEMORY)
        exit(complain(EXIT_NO_VERDICT, "out of memory"));
    thresholds.known = status == SPROF42_OK;
    return thresholds;
}

const char *thresholds_judge(struct thresholds thresholds, uint64_t count) {
    if (!thresholds.known)
        return NULL;
    if (count >= thresholds.hot)
        return "hot";
    return count <= thresholds.cold ? "cold" : "warm";
}

void thresholds_print(FILE *stream, struct thresholds thresholds) {
    if (thresholds.known)
        fprintf(stream, "hot from %" PRIu64 ", cold up to %" PRIu64, thresholds.hot,
                thresholds.cold);
    else
        fputs("none, because the summary's cutoffs end too early", stream);
}

void thresholds_json(struct json *json, struct thresholds thresholds) {
    if (!thresholds.known) {
        json_null(json, "thresholds");
        return;
    }
    json_object(json, "thresholds");
    json_count(json, "hot", thresholds.hot);
    json_count(json, "cold", thresholds.cold);
    json_end_object(json);
}
