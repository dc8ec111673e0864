/* `diff --similarity`: how far a profile has drifted from another, and why. */
#ifndef DIFF_DRIFT_H
#define DIFF_DRIFT_H

#include "support/describe.h"
#include "support/samples/census.h"

enum {
    LONGEST_NAME = 100 /* in a sentence, and in the text report */
};

/* A top-level function or a context of either profile. The numbers are in percent. */
struct pairing {
    const struct sprof42_function *functions[2]; /* NULL on the side that lacks it */
    double shares[2];                            /* of each profile's counts */
    double alike;                                /* how far its counts fall on the same records */
    double cost;                                 /* what it takes from a similarity of 100 */
};

enum drift_change {
    CHANGE_VANISHED,
    CHANGE_APPEARED,
    CHANGE_MOVED,
    CHANGE_COUNT,
};

/* How far the call targets or the heads agree, which the similarity leaves out. Their counts are
 * taken as shares of each profile's record counts. */
struct agreement {
    double common,
        larger; /* the sums of what both sides have, and of each function's larger side */
    const struct pairing *worst;
    double worst_gap;
};

struct drift_cause {
    const char *kind, *message;
};

struct drift {
    /* What was asked for. */
    char **paths;
    bool json, has_minimum;
    double minimum;
    uint64_t top; /* how many functions each list shows */

    struct sprof42_info infos[2];
    struct survey surveys[2];
    struct census_contrast contrast;
    double similarity; /* in percent */
    struct agreement targets, heads;
    struct pairing *pairings;
    size_t pairing_count;
    bool flattened, passed;
    bool collapsed; /* B has so few counts that it fails at any similarity */
    LIST(struct drift_cause) causes;
    struct change_list {
        const struct pairing *pairings; /* the most costly first */
        size_t count;
        double cost;
    } changes[CHANGE_COUNT];
};

/* Reads both files, prints the report and returns an exit status. That is EXIT_FAILED only if the
 * minimum was missed. */
int drift_run(struct drift *drift, const struct sprof42_options *options);

/* Gives the drift its pairings and its similarity, by the measure of `llvm-profdata overlap
 * --sample`. The surveyed profiles are normalized, and both or neither have contexts. This is a
 * task for run_together(). */
void drift_measure(void *drift);

/* The name or context, on the stream of `printer`. */
void drift_print_function(const struct drift *drift, const struct pairing *pairing,
                          struct printer printer);
void drift_print_text(const struct drift *drift);
void drift_print_json(const struct drift *drift);

#endif
