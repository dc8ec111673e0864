/* The counts at which LLVM takes code to be hot or cold. */
#ifndef SAMPLES_THRESHOLDS_H
#define SAMPLES_THRESHOLDS_H

#include "support/json.h"

#include <sprof42.h>

struct thresholds {
    bool known;         /* false if the stored summary lacks the cutoffs */
    uint64_t hot, cold; /* a count is hot from the one up, and cold from the other down */
};

/* Call it before the profile is normalized, which forgets the stored summary. */
struct thresholds thresholds_of(struct sprof42_profile *profile);
/* "hot", "cold" or "warm", or NULL if they are not known. */
const char *thresholds_judge(struct thresholds thresholds, uint64_t count);
/* "hot from 100, cold up to 2" */
void thresholds_print(FILE *stream, struct thresholds thresholds);
/* The member "thresholds": an object with "hot" and "cold", or null. */
void thresholds_json(struct json *json, struct thresholds thresholds);

#endif
