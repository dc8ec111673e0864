/* What can come of giving one input to a subject. */
#ifndef RUNNER_PROCESS_OUTCOME_H
#define RUNNER_PROCESS_OUTCOME_H

#include <stdbool.h>

/* The names of these are stored in baselines and tables of results. */
enum run_outcome {
    OUTCOME_SKIPPED,
    OUTCOME_PASS,
    /* The subject declined. That is no failure, but a baseline notices when it changes. */
    OUTCOME_NOT_IMPLEMENTED,
    OUTCOME_UNSUPPORTED,
    /* Failures of any subject */
    OUTCOME_CRASH,
    OUTCOME_HANG,
    OUTCOME_FLOOD,
    OUTCOME_REJECTED,
    OUTCOME_BAD_OUTPUT,
    /* of a reader */
    OUTCOME_ACCEPTED,
    OUTCOME_MISREAD,
    /* of a writer */
    OUTCOME_NONCONFORMING,
    OUTCOME_MISWRITTEN,
    OUTCOME_NONDETERMINISTIC,
    OUTCOME_ORDER_DEPENDENT,
    OUTCOME_NONCANONICAL,
    /* of a checker */
    OUTCOME_WRONG_VERDICT,
    OUTCOME_WRONG_RULE,
    /* of a codec for discriminators */
    OUTCOME_WRONG_VALUE,
    /* of a producer */
    OUTCOME_MISCOUNTED,
    /* of a format change, the gravest first */
    OUTCOME_MEANING,
    OUTCOME_NEW_READS_OLD,
    OUTCOME_OLD_READS_NEW,
    OUTCOME_BYTES,
    OUTCOME_UNRECORDED,
    OUTCOME_UNJUDGED,
    OUTCOME_COUNT,
};

/* Ends with NULL. */
extern const char *const outcome_names[];

static inline bool outcome_fails(enum run_outcome outcome) {
    return outcome >= OUTCOME_CRASH;
}

static inline bool outcome_is_breakdown(enum run_outcome outcome) {
    return outcome == OUTCOME_CRASH || outcome == OUTCOME_HANG || outcome == OUTCOME_FLOOD;
}

#endif
