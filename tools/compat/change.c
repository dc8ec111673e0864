#include "compat/change.h"

#include "compat/bytes.h"
#include "compat/damage.h"
#include "compat/earlier.h"
#include "compat/feed.h"
#include "compat/gate.h"
#include "compat/levels.h"
#include "runner/process/workers.h"

#include <string.h>

/* ---- Gathering the readings ---- */

static const struct words *converter_of(const struct run *run, bool is_old) {
    const struct gate *gate = run->context;
    return is_old ? &gate->old : &run->settings->subject;
}

/* A side reads a file with its decoder, or else with its converter. */
static const struct words *reader_of(const struct run *run, bool is_old) {
    const struct gate *gate = run->context;
    const struct words *decoder = is_old ? &gate->old_decoder : &gate->new_decoder;
    return decoder->list ? decoder : converter_of(run, is_old);
}

static void side_read(const struct run *run, bool is_old, struct input file,
                      struct compat_reading *reading) {
    const struct words *words = reader_of(run, is_old);
    if (!words->list || !file.data)
        return;
    *reading = reading_run(words, &run->settings->limits, file);
    if (words != converter_of(run, is_old))
        reading_mark_decoded(reading);
}

static void side_convert(const struct run *run, bool is_old, struct input file,
                         struct compat_reading *reading) {
    if (converter_of(run, is_old)->list)
        *reading = reading_run(converter_of(run, is_old), &run->settings->limits, file);
}

/* Gives `in` to the new side. */
static void change_start(const struct run *run, struct input in, struct compat_change *change) {
    const struct gate *gate = run->context;
    *change = (struct compat_change){
        .levels = gate->levels ? gate->levels : ALL_LEVELS,
        .old_format = run->written,
        .old = {.converts = gate->old.list,
                .can_read = gate->old.list || gate->old_decoder.list,
                .decodes = gate->old_decoder.list || gate->recorded.decoded},
        .new = {.converts = true, .can_read = true, .decodes = gate->new_decoder.list},
    };
    change->input = reading_of(in);
    side_convert(run, false, in, &change->new.output);
}

/* Makes the readings that the levels need, once both sides have had the input. With `always`, each
 * side reads its own output even if no level needs that. */
static void change_gather(const struct run *run, struct compat_change *change, bool always) {
    struct compat_side *old = &change->old, *new = &change->new;
    struct input before = old->output.attempt.output, after = new->output.attempt.output;
    bool compares = before.data && after.data && !change->is_malformed;
    bool rereads = change->levels & READING_LEVELS || old->decodes || new->decodes ||
                   !is_understood(&old->output) || !is_understood(&new->output);
    if (always || (compares && rereads)) {
        side_read(run, true, before, &old->own);
        side_read(run, false, after, &new->own);
    }
    if (!compares)
        return;
    if (old->decodes != new->decodes)
        side_convert(run, old->decodes, before, old->decodes ? &old->rewritten : &new->rewritten);
    if (readings_identical(&old->output, &new->output))
        return;
    if (change->levels >> ASPECT_OLD_READS_NEW & 1)
        side_read(run, true, after, &old->other);
    if (change->levels >> ASPECT_NEW_READS_OLD & 1 || (new->decodes && !old->decodes))
        side_read(run, false, before, &new->other);
    bytes_relabel(&old->output, &new->output, &change->relabelled);
    if (is_understood(&change->relabelled) &&
        !readings_identical(&old->output, &change->relabelled))
        side_read(run, true, change->relabelled.attempt.output, &change->relabelled_read);
}

void change_try(const struct run *run, struct input in, struct compat_verdict *verdict) {
    scope_begin();
    struct compat_change change;
    change_start(run, in, &change);
    side_convert(run, true, in, &change.old.output);
    change_gather(run, &change, false);
    levels_decide(&change, verdict);
    scope_end();
}

/* ---- The result of a trial ---- */

/* One line that names each broken aspect and says how it broke. */
static void verdict_describe(const struct compat_verdict *verdict, struct result *result) {
    result_set(result, verdict->faults[gravest_of(verdict->broken)].outcome, "%s", "");
    FOR_ASPECTS(verdict->broken) {
        const struct fault *fault = &verdict->faults[aspect];
        if (*result->message)
            append(result->message, sizeof result->message, "; %s: ", aspect_name(aspect));
        append(result->message, sizeof result->message, "%s: %.200s", fault->cause, fault->detail);
    }
}

/* What a baseline pins, so that accepting one change does not accept the next. */
static uint64_t baseline_digest(const struct compat_change *change,
                                const struct compat_verdict *verdict) {
    const struct compat_reading *new = &change->new.output;
    if (!(verdict->broken & ~(uint32_t)(1U << ASPECT_INPUT | READING_LEVELS)))
        return 0;
    struct input canonical = {0};
    if (!(change->levels >> ASPECT_BYTES & 1) && is_understood(new))
        canonical = meaning_write(new->meaning.profile, SPROF42_EXT103, 0, SPROF42_LOSSY);
    return digest_of(canonical.data ? canonical : new->attempt.output);
}

static void conclude(const struct run *run, const struct compat_change *change,
                     const struct compat_verdict *verdict, struct result *result) {
    const struct compat_reading *old = &change->old.output, *new = &change->new.output;
    if (verdict->broken) {
        verdict_describe(verdict, result);
        result->digest = baseline_digest(change, verdict);
        result->former = earlier_outcome(run, verdict, change->levels);
    } else if (verdict->held & change->levels || (change->is_malformed && !is_written(new))) {
        result->outcome = OUTCOME_PASS;
    } else if (change->is_malformed) {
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

/* Returns whether the record has this input. */
static bool load_old_side(const struct gate *gate, const struct trial *trial,
                          struct compat_change *change) {
    struct compat_side *old = &change->old;
    struct recording recording = {0};
    bool found = recording_load(gate->against, trial->id, change->input.attempt.output, &recording);
    old->output = reading_of(recording.output);
    if (old->can_read)
        return found;
    old->own = reading_of(recording.reread);
    if (old->decodes)
        reading_mark_decoded(&old->own);
    return found;
}

/* A mistake in a command shows on the simplest input, and is no verdict on the change. */
static void review_commands(const struct run *run, const struct compat_change *change) {
    const struct gate *gate = run->context;
    const struct compat_side *old = &change->old, *new = &change->new;
    const char *feed = sprof42_format_facts(run->settings->feed)->name;
    review_first_attempt(&run->settings->subject, &new->output.attempt);
    if (new->decodes)
        review_first_attempt(&gate->new_decoder, &new->own.attempt);
    if (old->converts && !is_written(&old->output))
        worker_abort("--old fails on the simplest %s profile: %s", feed,
                     old->output.attempt.account);
    if (gate->old_decoder.list && is_written(&old->output) && !is_understood(&old->own))
        worker_abort(
            "--old-decode gives no profile for the old output of the simplest %s profile: %s", feed,
            is_written(&old->own) ? old->own.meaning.error.text : old->own.attempt.account);
}

/* The run only records, or the record lacks the input. */
static void conclude_alone(const struct gate *gate, const struct attempt *new, struct trial *trial,
                           struct compat_verdict *verdict) {
    if (gate->against && (trial->since > gate->recorded.suite || is_malformed_vector(trial)))
        result_set(&trial->result, OUTCOME_SKIPPED, "it is newer than the record");
    else if (gate->against)
        verdict_break_input(verdict, OUTCOME_UNRECORDED, "the record has nothing for the input",
                            "record the old side again, with the same files and options");
    else if (new->output.data || is_malformed_vector(trial))
        trial->result.outcome = OUTCOME_PASS;
    else if (trial->simplest)
        verdict_break_input(verdict, new->outcome, "the command fails on the simplest input",
                            new->account);
    else
        result_set(&trial->result, OUTCOME_SKIPPED, "the command fails on it: %s", new->account);
    if (verdict->broken)
        verdict_describe(verdict, &trial->result);
}

static void compare_with_old(const struct run *run, struct trial *trial,
                             struct compat_change *change) {
    const struct gate *gate = run->context;
    struct compat_verdict *verdict = trial->verdict;
    change->is_malformed = is_malformed_vector(trial);
    if (change->is_malformed && change->new.output.attempt.outcome == OUTCOME_REJECTED) {
        trial->result.outcome = OUTCOME_PASS; /* whatever the old side does */
        return;
    }
    bool has_old = gate->old.list || (gate->against && load_old_side(gate, trial, change));
    side_convert(run, true, change->input.attempt.output, &change->old.output);
    change_gather(run, change, trial->simplest || gate->record || trial->source == SOURCE_DAMAGED);
    if (trial->simplest)
        review_commands(run, change);
    verdict_pin(verdict, digest_of(change->input.attempt.output));
    if (has_old) {
        levels_decide(change, verdict);
        if (trial->source == SOURCE_DAMAGED)
            damage_judge(run, trial, change, reader_of(run, true), reader_of(run, false), verdict);
        conclude(run, change, verdict, &trial->result);
    } else {
        conclude_alone(gate, &change->new.output.attempt, trial, verdict);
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
    struct input in = feed_input(run, trial);
    if (!in.data)
        return;
    struct compat_change change;
    change_start(run, in, &change);
    compare_with_old(run, trial, &change);

    const struct compat_reading *old = &change.old.output, *new = &change.new.output;
    const struct compat_reading *sample = is_written(old) ? old : new;
    if (is_understood(sample))
        trial->result.written = sample->meaning.info.format;
    trial->result.fatal = trial->simplest && !is_written(new);
    trial->result.input_size = in.size;
    if (gate->record && !trial->result.fatal)
        recording_save(gate->record, trial->id, in,
                       (struct recording){new->attempt.output, change.new.own.attempt.output});
    trial_keep(run, trial, "in", in);
    trial_keep(run, trial, "old", old->attempt.output);
    trial_keep(run, trial, "new", new->attempt.output);
}
