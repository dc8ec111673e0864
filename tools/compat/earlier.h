/* The rules that keep the baselines, records and approvals of earlier releases valid. */
#ifndef COMPAT_EARLIER_H
#define COMPAT_EARLIER_H

#include "compat/approvals.h"
#include "compat/causes.h"

enum {
    SUITE_OF_1_1 = 3,
    SUITE_OF_1_2 = 4,
};

/* The first suite with which `compat` fed that input. */
unsigned earlier_since(const struct trial *trial);
/* Whether a vector is fed in place of the profile that it holds. */
vector_filter earlier_replaces;
/* The outcome under which the run's baseline would list that failure, if that may be another than
 * today's. Otherwise OUTCOME_SKIPPED, which no baseline lists. */
enum run_outcome earlier_outcome(const struct run *run, const struct compat_verdict *verdict,
                                 uint32_t levels);

/* Whether a line of release 1.1 approves the run: its digest covers the inputs and checks of that
 * release, and the newer inputs add no cause. `line` is today's line for the run. */
bool earlier_approves(const struct run *run, const struct cause_groups *groups,
                      const struct approvals *approvals, const char *line);

#endif
