/* Where the samples of a recording went. */
#include "program/counts/outline.h"

enum {
    /* Clang's discriminators are on every loop and on most lines with two calls. */
    ROWS_WITH_SOME_DISCRIMINATOR = 500,
};

const struct code_span *span_of_sample(const struct outline *outline, uint64_t address) {
    const struct program *program = outline->recording->program;
    struct pair code = outline->places == PROGRAM_PROBES ? probe_block_around(program, address)
                                                         : (struct pair){address, address};
    struct span_range spans = spans_between(outline_spans(outline), code.first, code.second);
    for (const struct code_span *span = spans.first; span != spans.end; span++)
        if (span->high > code.first && !program->copies.items[span->copy].lacks_start)
            return span;
    return NULL;
}

static const char *caveat_of(const struct outline *outline, struct account account) {
    const struct program *program = outline->recording->program;
    bool probes = outline->places == PROGRAM_PROBES;
    if (program->has_descriptors &&
        (probes ? account.unlocated > account.located / 10 : !program->has_probes))
        return "sampled code has no probes; it was built without them, or the linker's "
               "--gc-sections discarded them, as GNU ld does for clang 14";
    if (probes)
        return NULL;
    if (*program->incomplete)
        return program->incomplete;
    if (!program->has_discriminators && program->clang_rows >= ROWS_WITH_SOME_DISCRIMINATOR)
        return "the program has no discriminators, so clang will find no count for many blocks; "
               "build it with -fdebug-info-for-profiling";
    return NULL;
}

struct account account_of(const struct outline *outline) {
    const struct recording *recording = outline->recording;
    const struct tally *tally = recording_code(recording);
    struct account account = {
        .has_branch_records = recording->has_branch_records,
        .all = recording->seen[recording->has_branch_records ? RANGES : ADDRESSES],
        .left_out = recording->has_branch_records ? recording->seen[ADDRESSES] : 0};
    for (size_t i = 0; i < tally->count; i++) {
        struct pair code = tally->items[i].pair;
        uint64_t count = tally->items[i].weight.by[BY_SAMPLES];
        if (!range_is_possible(recording->program, code))
            account.impossible += count;
        else if (span_of_sample(outline, code.first))
            account.located += count;
        else
            account.unlocated += count;
    }
    account.elsewhere = account.all - account.located - account.unlocated - account.impossible;
    account.caveat = caveat_of(outline, account);
    return account;
}
