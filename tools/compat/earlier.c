#include "compat/earlier.h"

#include "runner/report/details.h"

#include <inttypes.h>
#include <string.h>

/* Release 1.0 fed no shuffled and no malformed inputs. Release 1.1 fed no sizes, no damage and no
 * valid file of another format. */
unsigned earlier_since(const struct trial *trial) {
    unsigned first = 1;
    if (trial->format || trial->source == SOURCE_DAMAGED)
        first = SUITE_OF_1_2;
    else if (trial->source == SOURCE_SHUFFLED || (trial->vector && !trial->vector->expected))
        first = SUITE_OF_1_1;
    return trial->since > first ? trial->since : first;
}

/* A vector that a later suite added replaces no profile, because stored files may name that. */
bool earlier_replaces(const struct run *run, const struct vector *first,
                      const struct vector *vector) {
    return vector->format == run->settings->feed &&
           (vector->since < SUITE_OF_1_1 || vector->since == first->since);
}

/* Release 1.0 named a failure by the levels alone, and called an unreadable output a change of
 * meaning. */
enum run_outcome earlier_outcome(const struct run *run, const struct compat_verdict *verdict,
                                 uint32_t levels) {
    uint32_t broken = verdict->earlier_broken;
    if (run->baseline.suite >= SUITE_OF_1_2)
        return OUTCOME_SKIPPED;
    if (run->baseline.suite == SUITE_OF_1_1)
        return broken ? verdict->faults[gravest_of(broken)].outcome : OUTCOME_SKIPPED;
    if (verdict->obscured & levels & 1U << ASPECT_MEANING)
        return OUTCOME_MEANING;
    levels &= broken;
    if (broken >> ASPECT_UNJUDGED & 1)
        levels &= 1U << ASPECT_BYTES; /* only that entry pins the output */
    return levels ? verdict->faults[gravest_of(levels)].outcome : OUTCOME_SKIPPED;
}

bool earlier_approves(const struct run *run, const struct cause_groups *groups,
                      const struct approvals *approvals, const char *line) {
    uint64_t digest = 0;
    FOR_SELECTED(run) {
        if (trial->since <= SUITE_OF_1_1 && trial->verdict->earlier_broken)
            digest += trial->verdict->earlier_fingerprint;
    }
    for (const struct cause_group *group = groups->list; group < groups->list + groups->count;
         group++) {
        bool was_seen = false;
        FOR_SELECTED(run) {
            was_seen |= trial->since <= SUITE_OF_1_1 && trial->verdict->earlier_broken &&
                        group_covers(group, trial->verdict);
        }
        if (!was_seen)
            return false;
    }
    char *end = pool_format(scope, "[%016" PRIx64 "]", digest);
    bool found = false;
    for (size_t i = 0; i < approvals->count; i++)
        found |= strstr(approvals->lines[i], end) != NULL;
    return found && !strstr(line, end); /* with today's digest, the words must be today's too */
}
