/* The course of a run: the simplest inputs, the others, the baseline and the report. */
#include "session.h"

#include "ids.h"
#include "pool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define UNKNOWN_FORMAT (1U << SPROF42_FORMAT_UNKNOWN)

struct batch {
    const struct session *session;
    judge_function *judge;
    size_t *indices, count;
};

static int load_baseline(struct session *session) {
    const char *path = session->baseline_path;
    struct baseline *baseline = &session->baseline;
    struct input bytes;
    struct parse_error error;
    int status = input_read(path, 0, &bytes);
    if (session->update_baseline && (status == ENOENT || (!status && !bytes.size)))
        status = EXIT_DONE;
    else if (status)
        status = complain(EXIT_TROUBLE, "cannot read the baseline %s: %s%s", path, strerror(status),
                          status == ENOENT ? "; --update-baseline creates it" : "");
    else if (!baseline_parse(bytes.data, bytes.size, baseline, &error))
        status = parse_complain(path, &error);
    else if (baseline->mode != session->mode)
        status = complain(EXIT_TROUBLE, "%s: found a baseline of mode %s, expected mode %s", path,
                          mode_names[baseline->mode], mode_names[session->mode]);
    else if (baseline->suite > session->manifest.version)
        status = complain(EXIT_TROUBLE, "%s: found a baseline of suite %u, but this is suite %u",
                          path, baseline->suite, session->manifest.version);
    input_close(&bytes);
    return status;
}

/* ---- Running ---- */

static void judge_one(void *context, size_t index) {
    const struct batch *batch = context;
    batch->judge(batch->session, &batch->session->trials[batch->indices[index]]);
}

static int run_batch(struct batch *batch) {
    int status = pool_run(batch->count, batch->session->jobs, judge_one, batch,
                          batch->session->mode == MODE_COMPAT ? "compat" : "conform");
    batch->count = 0;
    return status;
}

/* Files of no known format are run whatever the subject claims. */
static bool format_is_claimed(const struct session *session, const struct trial *trial) {
    return !session->formats || !trial->formats ||
           trial->formats & (session->formats | UNKNOWN_FORMAT);
}

/* Runs the simplest input of each format that will be needed, even if it was not selected. */
static int run_simplest(struct session *session, struct batch *batch) {
    uint32_t needed = 0;
    bool any = false;
    for (const struct trial *t = session->trials; t < session->trials + session->count; t++) {
        if (t->selected && format_is_claimed(session, t)) {
            needed |= t->formats;
            any = true;
        }
    }
    if (!any)
        return complain(EXIT_TROUBLE, "nothing is selected, so nothing would be tested");
    for (size_t i = 0; i < session->count; i++)
        if (session->trials[i].simplest &&
            (session->mode != MODE_READER || session->trials[i].formats & needed))
            batch->indices[batch->count++] = i;
    return run_batch(batch);
}

/* Returns the formats that are given up, with every bit set if that is all of them. */
static uint32_t review_simplest(struct session *session) {
    uint32_t given_up = 0, unclaimed = 0;
    bool alive = false;
    for (struct trial *t = session->trials; t < session->trials + session->count; t++) {
        if (t->simplest && !t->result.outcome && session->mode == MODE_READER)
            unclaimed |= t->formats;
        if (!t->simplest || !t->result.outcome)
            continue;
        if (t->result.fatal) {
            given_up |= t->formats;
            t->selected = true;
        }
        alive |= !t->result.fatal;
        if (!session->written)
            session->written = t->result.written;
    }
    return given_up && !alive ? UINT32_MAX : given_up | unclaimed;
}

static int run_others(struct session *session, struct batch *batch) {
    uint32_t given_up = review_simplest(session);
    for (size_t i = 0; i < session->count; i++) {
        struct trial *trial = &session->trials[i];
        if (!trial->selected || trial->result.outcome || *trial->result.message)
            continue;
        if (!format_is_claimed(session, trial))
            result_set(&trial->result, OUTCOME_SKIPPED, "--formats lacks its format");
        else if (given_up == UINT32_MAX || trial->formats & given_up)
            result_set(&trial->result, OUTCOME_SKIPPED, "the simplest input failed or was skipped");
        else
            batch->indices[batch->count++] = i;
    }
    return run_batch(batch);
}

/* ---- The baseline ---- */

bool is_unknown_id(const struct session *session, const struct known_failure *entry) {
    return !find_by_id(entry->id, session->trials, session->count, sizeof *session->trials);
}

static bool is_as_listed(const struct trial *trial) {
    const struct known_failure *known = trial->known;
    return known && known->outcomes >> trial->result.outcome & 1 &&
           (!known->digest || trial->result.outcome == OUTCOME_PASS ||
            known->digest == trial->result.digest);
}

static enum standing standing_of(const struct session *session, const struct trial *trial) {
    enum outcome outcome = trial->result.outcome;
    if (outcome == OUTCOME_SKIPPED)
        return STANDING_SKIPPED;
    bool as_listed = session->update_baseline || is_as_listed(trial);
    if (outcome == OUTCOME_PASS)
        return trial->known && !as_listed ? STANDING_FAILED : STANDING_PASSED;
    if (!session->baseline_path)
        return outcome_fails(outcome) ? STANDING_FAILED : STANDING_SKIPPED;
    if (as_listed)
        return outcome_fails(outcome) ? STANDING_KNOWN : STANDING_SKIPPED;
    return !trial->known && trial_since(trial) > session->baseline.suite ? STANDING_NEWER
                                                                         : STANDING_FAILED;
}

/* Entries of trials that did not run stay, and so do comments. */
static int write_baseline(const struct session *session) {
    struct baseline next = {.suite = session->manifest.version,
                            .mode = session->mode,
                            .entries = must_allocate(session->count, sizeof *next.entries),
                            .below = session->baseline.below};
    if (session->baseline.suite && session->pattern_count)
        next.suite = session->baseline.suite; /* not all newer vectors have been seen */
    for (const struct trial *t = session->trials; t < session->trials + session->count; t++) {
        struct known_failure entry = t->known ? *t->known : (struct known_failure){.id = t->id};
        if (t->selected && t->result.outcome && !is_as_listed(t)) {
            entry.outcomes = t->result.outcome == OUTCOME_PASS ? 0 : 1U << t->result.outcome;
            entry.digest = t->result.digest;
        }
        if (entry.outcomes)
            next.entries[next.count++] = entry;
    }
    struct output output;
    int status = output_open(session->baseline_path, false, &output);
    if (!status) {
        baseline_print(output.stream, &next);
        status = output_commit(&output);
    }
    free(next.entries);
    return status;
}

static void weigh(struct session *session) {
    const struct baseline *baseline = &session->baseline;
    uint32_t judged = 0;
    bool worked = false;
    for (struct trial *t = session->trials; t < session->trials + session->count; t++) {
        t->known = find_by_id(t->id, baseline->entries, baseline->count, sizeof *t->known);
        if (!t->selected)
            continue;
        t->standing = standing_of(session, t);
        session->totals[t->standing]++;
        judged |= t->result.judged;
        worked |= !t->result.fatal &&
                  (t->result.outcome == OUTCOME_PASS || outcome_fails(t->result.outcome));
    }
    for (size_t i = 0; !session->update_baseline && i < baseline->count; i++)
        session->unknown_ids += is_unknown_id(session, &baseline->entries[i]);
    if (!worked)
        session->objection = "nothing was tested: every input was skipped, or the simplest failed";
    else if (session->levels & ~judged)
        session->objection = "a level that was asked for could not be judged on any input";
    session->passed =
        !session->totals[STANDING_FAILED] && !session->unknown_ids && !session->objection;
}

int session_run(struct session *session, judge_function *judge) {
    if (!session->name) {
        const char *program = session->subject.list[0], *slash = strrchr(program, '/');
        session->name = slash ? slash + 1 : program;
    }
    int status = trials_prepare(session);
    if (!status && session->baseline_path)
        status = load_baseline(session);
    if (status)
        return status;
    struct batch batch = {session, judge, must_allocate(session->count, sizeof(size_t)), 0};
    status = run_simplest(session, &batch);
    if (!status)
        status = run_others(session, &batch);
    free(batch.indices);
    if (!status)
        weigh(session);
    return status;
}

static int write_report(const struct session *session, const char *path, enum report report) {
    struct output output;
    int status = output_open(path, false, &output);
    if (status)
        return status;
    report_print(output.stream, session, report);
    return output_commit(&output);
}

int session_finish(struct session *session) {
    int status = session->passed ? EXIT_DONE : EXIT_FAILED;
    if (session->update_baseline && session->passed)
        status = write_baseline(session);
    if (session->report_path)
        status = exit_worst(status, write_report(session, NULL, REPORT_TEXT));
    return exit_worst(status, write_report(session, session->report_path, session->report));
}
