/* The summary as the compiler sees it: the one that the file stores, or else the computed one. */
#include "formats/shared/layout.h"
#include "model/summary.h"

static enum sprof42_status count_at_cutoff(const number_list *summary, uint32_t cutoff,
                                           uint64_t *count) {
    for (size_t at = SUMMARY_ENTRIES; at + 1 < summary->count; at += SUMMARY_ENTRY_SIZE) {
        if (summary->at[at] >= cutoff) {
            *count = summary->at[at + 1];
            return SPROF42_OK;
        }
    }
    return SPROF42_UNSUPPORTED;
}

enum sprof42_status sprof42_profile_cutoff_count(struct sprof42_profile *profile, uint32_t cutoff,
                                                 uint64_t *count) {
    const struct origin *origin = &profile->origin;
    *count = 0;
    if (origin->format != SPROF42_FORMAT_UNKNOWN && origin->layout->summary.count > 0)
        return count_at_cutoff(&origin->layout->summary, cutoff, count);

    struct memory *m = &profile->memory;
    struct tally tally = {0};
    number_list summary = {0};
    tally_profile(profile, &tally, true);
    summary_standard(m, &summary);
    summary_compute(m, &tally, KIND_INLINED, &summary);
    enum sprof42_status status =
        m->failed ? SPROF42_NO_MEMORY : count_at_cutoff(&summary, cutoff, count);
    RELEASE(m, summary);
    tally_free(m, &tally);
    return status;
}
