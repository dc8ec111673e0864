#include "runner/compat/change.h"

#include "runner/compat/digest.h"
#include "runner/compat/gate.h"
#include "runner/compat/levels.h"
#include "runner/compat/record.h"
#include "runner/process/pool.h"

#include <stdlib.h>
#include <string.h>

/* Takes over `in`. */
static void change_start(const struct run *run, struct input in, struct verdict *verdict,
                         struct change *change) {
    const struct gate *gate = run->context;
    const struct settings *settings = run->settings;
    *change = (struct change){
        .levels = gate->levels ? gate->levels : ALL_LEVELS,
        .old_format = run->written,
        .old = side_of(&settings->limits, &gate->old, &gate->old_decoder),
        .new = side_of(&settings->limits, &settings->subject, &gate->new_decoder),
        .verdict = verdict,
    };
    reading_adopt(in, &change->input);
    verdict_pin(verdict, digest_of(in));
    side_convert(&change->new, in);
}

static void change_free(struct change *change) {
    side_free(&change->old);
    side_free(&change->new);
    reading_free(&change->input);
}

static void break_input(struct change *change, enum outcome outcome, const char *cause,
                        const char *detail) {
    struct fault *fault = verdict_break(change->verdict, ASPECT_INPUT, "%s", cause);
    fault->outcome = outcome;
    append(fault->detail, sizeof fault->detail, "%s", detail);
}

static void break_by_ending(struct change *change) {
    static const char *const causes[OUTCOME_COUNT] = {
        [OUTCOME_CRASH] = "only the new side crashes",
        [OUTCOME_HANG] = "only the new side hangs",
        [OUTCOME_FLOOD] = "only the new side writes without end",
        [OUTCOME_REJECTED] = "only the new side refuses the input",
        [OUTCOME_BAD_OUTPUT] = "only the new side writes no output",
    };
    const struct attempt *new = &change->new.output.attempt;
    break_input(change, new->outcome, causes[new->outcome], new->account);
}

static bool has_died(const struct side *side) {
    enum outcome outcome = side->output.attempt.outcome;
    return outcome == OUTCOME_CRASH || outcome == OUTCOME_HANG || outcome == OUTCOME_FLOOD;
}

/* `is_malformed` is for an input that a reader must refuse, and that has no meaning to compare. */
static void compare_sides(struct change *change, bool is_malformed) {
    const struct side *old = &change->old, *new = &change->new;
    const struct meaning *input = &change->input.meaning;
    bool old_refuses = old->output.attempt.outcome == OUTCOME_REJECTED;
    /* A record does not say whether the old side refused or died. */
    bool old_survives = is_written(&old->output) || (old_refuses && old->converter);
    bool is_usable = is_written(&old->output) && !is_malformed;
    bool must_refuse =
        is_malformed || (input->info.verdict == SPROF42_MALFORMED && input->info.format);
    if (must_refuse && old_refuses && new->output.attempt.exit_status == 0)
        break_input(change, OUTCOME_ACCEPTED, "only the new side accepts a malformed input",
                    input->error.text);
    else if (is_usable && is_written(&new->output))
        levels_judge(change);
    else if (is_usable || (has_died(new) && old_survives))
        break_by_ending(change);
}

void change_try(const struct run *run, struct input in, struct verdict *verdict) {
    struct input copy = {.data = memcpy(must_allocate(in.size, 1), in.data, in.size),
                         .size = in.size};
    struct change change;
    change_start(run, copy, verdict, &change);
    side_convert(&change.old, in);
    compare_sides(&change, false);
    change_free(&change);
}

/* ---- The result of a trial ---- */

/* One line that names each broken aspect and says how it broke. */
static void verdict_describe(const struct verdict *verdict, struct result *result) {
    result_set(result, verdict->faults[gravest_of(verdict->broken)].outcome, "%s", "");
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        const struct fault *fault = &verdict->faults[aspect];
        if (!(verdict->broken >> aspect & 1))
            continue;
        if (*result->message)
            append(result->message, sizeof result->message, "; %s: ", aspect_name(aspect));
        append(result->message, sizeof result->message, "%s: %.200s", fault->cause, fault->detail);
    }
}

/* What a baseline pins, so that accepting one change does not accept the next. */
static uint64_t baseline_digest(struct change *change) {
    const struct reading *new = &change->new.output;
    if (!(change->verdict->broken & ~(uint32_t)(1U << ASPECT_INPUT | READING_LEVELS)))
        return 0;
    struct input canonical = {0};
    if (!(change->levels >> ASPECT_BYTES & 1) && is_understood(new))
        canonical = meaning_write(new->meaning.profile, SPROF42_EXT103, 0, SPROF42_LOSSY);
    uint64_t digest = digest_of(canonical.data ? canonical : new->attempt.output);
    input_close(&canonical);
    return digest;
}

/* Baselines of sprof42 1.0 name a failure by the levels alone, and call an output that cannot be
 * read a change of meaning. */
static enum outcome former_outcome(const struct change *change) {
    const struct verdict *verdict = change->verdict;
    if (verdict->obscured & change->levels & 1U << ASPECT_MEANING)
        return OUTCOME_MEANING;
    uint32_t levels = verdict->broken & change->levels;
    if (verdict->broken >> ASPECT_UNJUDGED & 1)
        levels &= 1U << ASPECT_BYTES; /* only that entry pins the output */
    return levels ? verdict->faults[gravest_of(levels)].outcome : OUTCOME_SKIPPED;
}

static void conclude(struct change *change, bool is_malformed, struct result *result) {
    const struct verdict *verdict = change->verdict;
    const struct reading *old = &change->old.output, *new = &change->new.output;
    if (verdict->broken) {
        verdict_describe(verdict, result);
        result->digest = baseline_digest(change);
        result->former = former_outcome(change);
    } else if (verdict->held & change->levels || (is_malformed && !is_written(new))) {
        result->outcome = OUTCOME_PASS;
    } else if (is_malformed) {
        result_set(result, OUTCOME_SKIPPED, "it is malformed, and neither side refuses it");
    } else if (is_written(old)) {
        result_set(result, OUTCOME_SKIPPED, "the old side cannot read its own output: %s",
                   change->old.own.attempt.account);
    } else {
        result_set(result, OUTCOME_SKIPPED, "%s: %s",
                   is_written(new) ? "only the old side fails on it" : "both sides fail on it",
                   old->attempt.account);
    }
}

/* ---- A trial ---- */

bool is_malformed_vector(const struct trial *trial) {
    return trial->source == SOURCE_VECTOR && trial->vector->vector_class == VECTOR_MALFORMED;
}

/* False, with the outcome set, if the record lacks this input. */
static bool load_old_side(const struct gate *gate, struct trial *trial, struct change *change) {
    struct side *old = &change->old;
    struct recording recording = {0};
    bool found = recording_load(gate->against, trial->id, change->input.attempt.output, &recording);
    reading_adopt(recording.output, &old->output);
    if (!old->decoder) {
        old->decodes = gate->recorded.decoded;
        old->has_own = true;
        reading_adopt(recording.reread, &old->own);
        if (old->decodes)
            reading_mark_decoded(&old->own);
    } else {
        input_close(&recording.reread);
    }
    if (found)
        return true;
    if (trial->since > gate->recorded.suite || is_malformed_vector(trial)) {
        result_set(&trial->result, OUTCOME_SKIPPED, "it is newer than the record");
    } else {
        break_input(change, OUTCOME_UNRECORDED, "the record has nothing for the input",
                    "record the old side again, with the same files and options");
        verdict_describe(change->verdict, &trial->result);
    }
    return false;
}

/* A mistake in a command shows on the simplest input, and is no verdict on the change. */
static void review_commands(const struct run *run, struct change *change) {
    struct side *old = &change->old, *new = &change->new;
    const char *feed = sprof42_format_facts(run->settings->feed)->name;
    review_first_attempt(new->converter, &new->output.attempt);
    if (new->decoder)
        review_first_attempt(new->decoder, &side_own(new)->attempt);
    if (old->converter && !is_written(&old->output))
        pool_abort("--old fails on the simplest %s profile: %s", feed, old->output.attempt.account);
    if (!old->decoder || !is_written(&old->output))
        return;
    const struct reading *own = side_own(old);
    if (!is_understood(own))
        pool_abort(
            "--old-decode gives no profile for the old output of the simplest %s profile: %s", feed,
            is_written(own) ? own->meaning.error.text : own->attempt.account);
}

/* A run that only records has nothing to compare with. */
static void conclude_recording(struct change *change, const struct trial *trial,
                               struct result *result) {
    const struct attempt *new = &change->new.output.attempt;
    if (new->output.data || is_malformed_vector(trial)) {
        result->outcome = OUTCOME_PASS;
    } else if (trial->simplest) {
        break_input(change, new->outcome, "the command fails on the simplest input", new->account);
        verdict_describe(change->verdict, result);
    } else {
        result_set(result, OUTCOME_SKIPPED, "the command fails on it: %s", new->account);
    }
}

static void compare_with_old(const struct run *run, struct trial *trial, struct change *change) {
    const struct gate *gate = run->context;
    bool is_malformed = is_malformed_vector(trial);
    if (is_malformed && change->new.output.attempt.outcome == OUTCOME_REJECTED) {
        trial->result.outcome = OUTCOME_PASS; /* whatever the old side does */
        return;
    }
    bool has_old = gate->old.list || (gate->against && load_old_side(gate, trial, change));
    if (gate->old.list)
        side_convert(&change->old, change->input.attempt.output);
    if (trial->simplest)
        review_commands(run, change);
    if (has_old) {
        compare_sides(change, is_malformed);
        conclude(change, is_malformed, &trial->result);
    } else if (!gate->against) {
        conclude_recording(change, trial, &trial->result);
    }
}

void judge_change(const struct run *run, struct trial *trial) {
    const struct gate *gate = run->context;
    /* The format that the old side writes is known only once the simplest input has run. */
    if (is_malformed_vector(trial) && trial->vector->format != run->settings->feed &&
        trial->vector->format != run->written) {
        trial->selected = false;
        return;
    }
    struct input in = trial_input(run, trial);
    if (!in.data)
        return;
    struct change change;
    change_start(run, in, &gate->verdicts[trial - run->trials], &change);
    compare_with_old(run, trial, &change);

    const struct reading *old = &change.old.output, *new = &change.new.output;
    const struct reading *sample = is_written(old) ? old : new;
    if (is_understood(sample))
        trial->result.written = sample->meaning.info.format;
    trial->result.fatal = trial->simplest && !is_written(new);
    trial->result.input_size = in.size;
    if (gate->record && !trial->result.fatal)
        recording_save(
            gate->record, trial->id, in,
            (struct recording){new->attempt.output, side_own(&change.new)->attempt.output});
    trial_keep(run, trial, "in", in);
    trial_keep(run, trial, "old", old->attempt.output);
    trial_keep(run, trial, "new", new->attempt.output);
    change_free(&change);
}
