/* The course of a run: the simplest inputs, the others, the baseline and the report. */
#include "runner/run/run.h"

#include "runner/process/pool.h"
#include "runner/stored/ids.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define UNKNOWN_FORMAT (1U << SPROF42_FORMAT_UNKNOWN)

struct batch {
    const struct run *run;
    judge_function *judge;
    size_t *indices, count;
};

static int load_baseline(struct run *run) {
    const char *path = run->settings->baseline_path;
    struct baseline *baseline = &run->baseline;
    struct input bytes;
    struct parse_error error;
    int status = input_read(path, 0, &bytes);
    if (run->settings->update_baseline && (status == ENOENT || (!status && !bytes.size)))
        status = EXIT_DONE;
    else if (status)
        status = complain(EXIT_TROUBLE, "cannot read the baseline %s: %s%s", path, strerror(status),
                          status == ENOENT ? "; --update-baseline creates it" : "");
    else if (!baseline_parse(bytes.data, bytes.size, baseline, &error))
        status = parse_complain(path, &error);
    else if (baseline->mode != run->settings->mode)
        status = complain(EXIT_TROUBLE, "%s: found a baseline of mode %s, expected mode %s", path,
                          mode_names[baseline->mode], mode_names[run->settings->mode]);
    else if (baseline->suite > run->manifest.version)
        status = complain(EXIT_TROUBLE, "%s: found a baseline of suite %u, but this is suite %u",
                          path, baseline->suite, run->manifest.version);
    input_close(&bytes);
    return status;
}

/* ---- Running ---- */

static void judge_one(void *context, size_t index) {
    const struct batch *batch = context;
    batch->judge(batch->run, &batch->run->trials[batch->indices[index]]);
}

static int run_batch(struct batch *batch) {
    int status = pool_run(batch->count, batch->run->settings->jobs, judge_one, batch,
                          batch->run->settings->mode == MODE_COMPAT ? "compat" : "conform");
    batch->count = 0;
    return status;
}

/* Files of no known format are run whatever the subject claims. */
static bool format_is_claimed(const struct run *run, const struct trial *trial) {
    return !run->settings->formats || !trial->formats ||
           trial->formats & (run->settings->formats | UNKNOWN_FORMAT);
}

/* Runs the simplest input of each format that will be needed, even if it was not selected. */
static int run_simplest(struct run *run, struct batch *batch) {
    uint32_t needed = 0;
    bool any = false;
    for (const struct trial *t = run->trials; t < run->trials + run->count; t++) {
        if (t->selected && format_is_claimed(run, t)) {
            needed |= t->formats;
            any = true;
        }
    }
    if (!any)
        return complain(EXIT_TROUBLE, "nothing is selected, so nothing would be tested");
    for (size_t i = 0; i < run->count; i++)
        if (run->trials[i].simplest &&
            (!mode_takes_vectors(run->settings->mode) || run->trials[i].formats & needed))
            batch->indices[batch->count++] = i;
    return run_batch(batch);
}

/* Returns the formats that are given up, with every bit set if that is all of them. */
static uint32_t review_simplest(struct run *run) {
    uint32_t given_up = 0, unclaimed = 0;
    bool alive = false;
    for (struct trial *t = run->trials; t < run->trials + run->count; t++) {
        if (t->simplest && !t->result.outcome && mode_takes_vectors(run->settings->mode))
            unclaimed |= t->formats;
        if (!t->simplest || !t->result.outcome)
            continue;
        if (t->result.fatal) {
            given_up |= t->formats;
            t->selected = true;
        }
        alive |= !t->result.fatal;
        if (!run->written)
            run->written = t->result.written;
    }
    return given_up && !alive ? UINT32_MAX : given_up | unclaimed;
}

static int run_others(struct run *run, struct batch *batch) {
    uint32_t given_up = review_simplest(run);
    for (size_t i = 0; i < run->count; i++) {
        struct trial *trial = &run->trials[i];
        if (!trial->selected || trial->result.outcome || *trial->result.message)
            continue;
        if (!format_is_claimed(run, trial))
            result_set(&trial->result, OUTCOME_SKIPPED, "--formats lacks its format");
        else if (given_up == UINT32_MAX || trial->formats & given_up)
            result_set(&trial->result, OUTCOME_SKIPPED, "the simplest input failed or was skipped");
        else
            batch->indices[batch->count++] = i;
    }
    return run_batch(batch);
}

/* ---- The baseline ---- */

static bool is_listed_as(const struct trial *trial, enum outcome outcome) {
    const struct known_failure *known = trial->known;
    return known && known->outcomes >> outcome & 1 &&
           (!known->digest || outcome == OUTCOME_PASS || known->digest == trial->result.digest);
}

static enum standing standing_of(const struct run *run, const struct trial *trial) {
    enum outcome outcome = trial->result.outcome;
    if (outcome == OUTCOME_SKIPPED)
        return STANDING_SKIPPED;
    bool as_listed =
        run->settings->update_baseline || is_listed_as(trial, outcome) ||
        (run->baseline.suite < WIDER_COMPAT_SUITE && is_listed_as(trial, trial->result.former));
    /* A vector whose verdict changed after the baseline's suite is a new one under its old id. */
    bool known = trial->known && !(trial->vector && trial->vector->since > run->baseline.suite);
    if (outcome == OUTCOME_PASS)
        return known && !as_listed ? STANDING_FAILED : STANDING_PASSED;
    if (!run->settings->baseline_path)
        return outcome_fails(outcome) ? STANDING_FAILED : STANDING_SKIPPED;
    if (as_listed)
        return outcome_fails(outcome) ? STANDING_KNOWN : STANDING_SKIPPED;
    return !known && trial->since > run->baseline.suite ? STANDING_NEWER : STANDING_FAILED;
}

/* Entries of trials that did not run stay, and so do comments. */
static int write_baseline(const struct run *run) {
    struct baseline next = {.suite = run->manifest.version,
                            .mode = run->settings->mode,
                            .entries = must_allocate(run->count, sizeof *next.entries),
                            .below = run->baseline.below};
    if (run->baseline.suite && run->settings->pattern_count)
        next.suite = run->baseline.suite; /* not all newer vectors have been seen */
    for (const struct trial *t = run->trials; t < run->trials + run->count; t++) {
        struct known_failure entry = t->known ? *t->known : (struct known_failure){.id = t->id};
        if (t->selected && t->result.outcome && !is_listed_as(t, t->result.outcome)) {
            entry.outcomes = t->result.outcome == OUTCOME_PASS ? 0 : 1U << t->result.outcome;
            entry.digest = t->result.digest;
        }
        if (entry.outcomes)
            next.entries[next.count++] = entry;
    }
    struct output output;
    int status = output_open(run->settings->baseline_path, false, &output);
    if (!status) {
        baseline_print(output.stream, &next);
        status = output_commit(&output);
    }
    free(next.entries);
    return status;
}

static void weigh(struct run *run) {
    const struct baseline *baseline = &run->baseline;
    bool worked = false;
    for (struct trial *t = run->trials; t < run->trials + run->count; t++) {
        t->known = find_by_id(t->id, baseline->entries, baseline->count, sizeof *t->known);
        if (!t->selected)
            continue;
        t->standing = standing_of(run, t);
        run->totals[t->standing]++;
        worked |= !t->result.fatal &&
                  (t->result.outcome == OUTCOME_PASS || outcome_fails(t->result.outcome));
    }
    for (size_t i = 0; !run->settings->update_baseline && i < baseline->count; i++)
        run->unknown_ids += is_unknown_id(run, &baseline->entries[i]);
    run->passed = !run->totals[STANDING_FAILED] && !run->unknown_ids;
    if (!worked)
        run_object(run, "nothing was tested: every input was skipped, or the simplest failed");
}

int run_prepare(struct run *run) {
    int status = trials_prepare(run);
    return !status && run->settings->baseline_path ? load_baseline(run) : status;
}

int run_trials(struct run *run, judge_function *judge) {
    struct batch batch = {run, judge, must_allocate(run->count, sizeof(size_t)), 0};
    int status = run_simplest(run, &batch);
    if (!status)
        status = run_others(run, &batch);
    free(batch.indices);
    if (!status)
        weigh(run);
    return status;
}

int run_judge(struct run *run, judge_function *judge) {
    int status = run_prepare(run);
    return status ? status : run_trials(run, judge);
}

void run_object(struct run *run, const char *objection) {
    if (!run->objection)
        run->objection = objection;
    run->passed = false;
}

int run_conclude(const struct run *run) {
    if (!run->passed)
        return EXIT_FAILED;
    return run->settings->update_baseline ? write_baseline(run) : EXIT_DONE;
}

void run_free(struct run *run) {
    trials_free(run);
    baseline_free(&run->baseline);
}
