/* The reports for people: plain text, and annotations on GitHub. */
#include "runner/report/details.h"
#include "runner/report/report.h"
#include "support/escape.h"

#include <stdlib.h>

static void put(FILE *stream, enum escape_style style, trial_describer *say, const struct run *run,
                const struct trial *trial) {
    char *text = trial_text(say, run, trial);
    escape_string(stream, style, text);
    free(text);
}

void report_totals(FILE *stream, const struct run *run) {
    size_t outcomes[OUTCOME_COUNT] = {0}, tolerated = 0;
    FOR_SELECTED(run) {
        outcomes[trial->result.outcome] += trial->standing == STANDING_FAILED;
        tolerated += trial->result.outcome == OUTCOME_PASS && trial->result.tolerated;
    }
    if (tolerated)
        fprintf(stream, "%zu passed that would fail with --strict\n", tolerated);
    if (run->objection)
        fprintf(stream, "%s\n", run->objection);
    else if (run->settings->baseline_path && !run->passed)
        fputs("if these changes are intended, run this again with --update-baseline\n", stream);
    escape_string(stream, ESCAPE_TERMINAL, settings_name(run->settings));
    fprintf(stream, ": %s (suite %u): %zu passed, %zu failed", run->passed ? "passes" : "fails",
            run->manifest.version, run->totals[STANDING_PASSED],
            run->totals[STANDING_FAILED] + run->unknown_ids);
    const char *before = " (";
    for (unsigned i = OUTCOME_CRASH; i < OUTCOME_COUNT; i++) {
        if (outcomes[i]) {
            fprintf(stream, "%s%zu %s", before, outcomes[i], outcome_names[i]);
            before = ", ";
        }
    }
    fputs(*before == ',' ? ")" : "", stream);
    for (unsigned i = STANDING_KNOWN; i < STANDING_COUNT; i++)
        if (run->totals[i])
            fprintf(stream, ", %zu %s", run->totals[i], standing_names[i]);
    fputc('\n', stream);
}

/* The word that starts a trial's line, or NULL if it gets none. Notes of a kind fold. */
static const char *label_of(const struct trial *trial, size_t notes[OUTCOME_COUNT]) {
    const struct result *result = &trial->result;
    if (needs_attention(trial))
        return trial->standing == STANDING_FAILED ? "FAIL" : "NEWER";
    if (result->outcome == OUTCOME_NOT_IMPLEMENTED ||
        (trial->source == SOURCE_FILE && trial->standing == STANDING_SKIPPED))
        return "SKIP";
    bool noted = result->outcome == OUTCOME_PASS && result->tolerated;
    return noted && notes[result->tolerated]++ < 3 ? "NOTE" : NULL;
}

void report_text(FILE *stream, const struct run *run, report_printer *overview) {
    size_t notes[OUTCOME_COUNT] = {0}, index = 0;
    FOR_SELECTED(run) {
        const char *label = label_of(trial, notes);
        if (!label)
            continue;
        fprintf(stream, "%s %s: ", label, trial->id);
        put(stream, ESCAPE_TERMINAL, trial_describe, run, trial);
        fputc('\n', stream);
        if (needs_attention(trial))
            put(stream, ESCAPE_LINES, trial_details, run, trial);
    }
    for (const char *id; (id = next_unknown(run, &index));) {
        fputs("FAIL ", stream);
        escape_string(stream, ESCAPE_TERMINAL, id);
        fputs(": " UNKNOWN_ID "\n", stream);
    }
    overview(stream, run);
    report_totals(stream, run);
}

void report_github(FILE *stream, const struct run *run, report_printer *overview) {
    FOR_SELECTED(run) {
        if (!needs_attention(trial))
            continue;
        fprintf(stream, "::%s title=", trial->standing == STANDING_FAILED ? "error" : "warning");
        escape_string(stream, ESCAPE_GITHUB_PROPERTY, trial->id);
        fputs("::", stream);
        put(stream, ESCAPE_GITHUB, trial_describe, run, trial);
        fputs("%0A", stream);
        put(stream, ESCAPE_GITHUB, trial_details, run, trial);
        fputc('\n', stream);
    }
    size_t index = 0;
    for (const char *id; (id = next_unknown(run, &index));) {
        fputs("::error title=", stream);
        escape_string(stream, ESCAPE_GITHUB_PROPERTY, id);
        fputs("::" UNKNOWN_ID "\n", stream);
    }
    overview(stream, run);
    report_totals(stream, run);
}
