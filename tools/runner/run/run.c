/* The course of a run: the simplest inputs, the others, the baseline and the report. */
#include "runner/run/run.h"

#include "runner/process/workers.h"
#include "runner/stored/ids.h"

#include <string.h>

struct batch {
    const struct run *run;
    judge_function *judge;
    size_t *indices, count;
};

static int load_baseline(struct run *run) {
    const char *path = run->settings->baseline_path;
    struct baseline *baseline = &run->baseline;
    const char *advice = run->settings->update_baseline ? NULL : "; --update-baseline creates it";
    int status = stored_load(path, advice, baseline_parse, baseline);
    if (status || !baseline->suite)
        return status;
    if (baseline->mode != run->settings->mode)
        return complain(EXIT_TROUBLE, "%s: found a baseline of mode %s, expected mode %s", path,
                        mode_names[baseline->mode], mode_names[run->settings->mode]);
    if (baseline->suite > run->manifest.version)
        return complain(EXIT_TROUBLE, "%s: found a baseline of suite %u, but this is suite %u",
                        path, baseline->suite, run->manifest.version);
    return EXIT_DONE;
}

/* ---- Running ---- */

static void judge_one(void *context, size_t index) {
    const struct batch *batch = context;
    batch->judge(batch->run, &batch->run->trials[batch->indices[index]]);
}

static int run_batch(struct batch *batch) {
    int status = workers_run(batch->count, batch->run->settings->jobs, judge_one, batch,
                             batch->run->settings->mode == MODE_COMPAT ? "compat" : "conform");
    batch->count = 0;
    return status;
}

/* Files of no known format are run whatever the subject claims. */
static bool format_is_claimed(const struct run *run, const struct trial *trial) {
    return !run->settings->formats || !trial->formats ||
           trial->formats & (run->settings->formats | UNKNOWN_FORMAT);
}

/* Whether a simplest input is there to try its own format, and not the subject as a whole. */
static bool tries_a_format(const struct run *run, const struct trial *trial) {
    return mode_takes_vectors(run->settings->mode) || trial->source == SOURCE_CASE;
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
            (!tries_a_format(run, &run->trials[i]) || run->trials[i].formats & needed))
            batch->indices[batch->count++] = i;
    return run_batch(batch);
}

/* Returns the formats that are given up, with every bit set if that is all of them. */
static uint32_t review_simplest(struct run *run) {
    uint32_t given_up = 0, unclaimed = 0;
    bool alive = false;
    for (struct trial *t = run->trials; t < run->trials + run->count; t++) {
        if (t->simplest && !t->result.outcome && tries_a_format(run, t))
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

static bool is_listed_as(const struct trial *trial, enum run_outcome outcome) {
    const struct known_failure *known = trial->known;
    return known && known->outcomes >> outcome & 1 &&
           (!known->digest || outcome == OUTCOME_PASS || known->digest == trial->result.digest);
}

static enum standing standing_of(const struct run *run, const struct trial *trial) {
    enum run_outcome outcome = trial->result.outcome;
    if (outcome == OUTCOME_SKIPPED)
        return STANDING_SKIPPED;
    bool as_listed = run->settings->update_baseline || is_listed_as(trial, outcome) ||
                     is_listed_as(trial, trial->result.former);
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
                            .entries = pool_allocate(scope, run->count, sizeof *next.entries),
                            .below = run->baseline.below};
    if (run->baseline.suite && run->settings->patterns.count)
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
    struct text_buffer text;
    baseline_print(text_open(&text), &next);
    return stored_update(run->settings->baseline_path, scoped_text(&text));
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
        if (!find_by_id(baseline->entries[i].id, run->trials, run->count, sizeof *run->trials))
            POOL_ADD(scope, run->unknown_ids, baseline->entries[i].id);
    run->passed = !run->totals[STANDING_FAILED] && !run->unknown_ids.count;
    if (!worked)
        run_object(run, "nothing was tested: every input was skipped, or the simplest failed");
}

/* Keeps the report from replacing a file that only the workers read or run. */
static void protect_inputs(const struct run *run) {
    for (size_t i = 0; i < run->settings->subject.count; i++)
        file_protect(run->settings->subject.list[i]);
    for (size_t i = 0; i < run->manifest.count; i++)
        file_protect(pool_format(scope, "%s/%s", run->suite, run->manifest.vectors[i].file));
}

int run_prepare(struct run *run) {
    int status = trials_prepare(run);
    if (!status && run->settings->baseline_path)
        status = load_baseline(run);
    if (run->settings->report_path)
        protect_inputs(run);
    return status;
}

int run_trials(struct run *run, judge_function *judge) {
    struct batch batch = {run, judge, pool_allocate(scope, run->count, sizeof(size_t)), 0};
    int status = run_simplest(run, &batch);
    if (!status)
        status = run_others(run, &batch);
    if (!status)
        weigh(run);
    return status;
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
