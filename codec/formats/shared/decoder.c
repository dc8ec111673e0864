#include "formats/shared/decoder.h"

enum {
    PROGRESS_STEP = 1 << 20
};

bool decoder_damaged(const struct decoder *d) {
    return findings_status(&d->findings, SPROF42_LOSSY) != SPROF42_OK;
}

/* Judges and counts the closed function, and says whether it must stay in the profile. */
static bool judge_function(struct decoder *d) {
    const struct store *s = &d->profile->store;
    struct sprof42_function function = d->builder.function;
    /* The summary is of the sum of a function's contexts, so all must be there to count any. */
    bool waits =
        d->may_have_contexts && !tally_is_alone(&d->tally, s->instances.at[function.instance].name);
    validate_function(&d->validator);
    if (d->findings.options.consumer)
        add_to_name_totals(d->profile, function, &d->name_totals);
    if (d->summary_places.count > 0 && !waits)
        tally_function(d->memory, &d->tally, s, function, true);
    return d->keep || waits;
}

void decoder_accept(struct decoder *d, bool whole, uint64_t bytes_done) {
    const struct sprof42_options *options = &d->findings.options;
    if (whole && !d->memory->failed && judge_function(d))
        builder_keep(&d->builder);
    else
        builder_drop(&d->builder);
    if (options->on_progress && bytes_done >= d->progress + PROGRESS_STEP) {
        d->progress = bytes_done;
        options->on_progress(options->context, bytes_done, d->size);
    }
}
