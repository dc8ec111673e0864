#include "conform/tasks.h"

#include "runner/report/details.h"
#include "runner/report/report.h"
#include "support/escape.h"

#include <string.h>

static void print_overview(FILE *stream, const struct run *run) {
    const char *before = "rules of the failures:";
    const struct sprof42_rule *rule;
    for (size_t i = 0; (rule = sprof42_rule_at(i)); i++) {
        size_t count = 0;
        FOR_SELECTED(run) {
            count += trial->standing == STANDING_FAILED && outcome_fails(trial->result.outcome) &&
                     trial_rule(trial) && !strcmp(trial_rule(trial), rule->id);
        }
        if (count) {
            fprintf(stream, "%s %s (%zu)", before, rule->id, count);
            before = ",";
        }
    }
    fputs(*before == ',' ? "\n" : "", stream);
    if (run->settings->mode == MODE_READER && !run->settings->subject.has_out)
        fputs("the command has no {out}, so what it read in the files was not compared\n", stream);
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

static void print_text(FILE *stream, const struct run *run) {
    size_t notes[OUTCOME_COUNT] = {0};
    FOR_SELECTED(run) {
        const char *label = label_of(trial, notes);
        if (!label)
            continue;
        fprintf(stream, "%s %s: ", label, trial->id);
        escape_string(stream, ESCAPE_TERMINAL, trial_describe(run, trial));
        fputc('\n', stream);
        if (needs_attention(trial))
            escape_string(stream, ESCAPE_LINES, trial_details(run, trial));
    }
    for (size_t i = 0; i < run->unknown_ids.count; i++) {
        fputs("FAIL ", stream);
        escape_string(stream, ESCAPE_TERMINAL, run->unknown_ids.items[i]);
        fputs(": " UNKNOWN_ID "\n", stream);
    }
    print_overview(stream, run);
    report_totals(stream, run);
}

static void print_github(FILE *stream, const struct run *run) {
    FOR_SELECTED(run) {
        if (!needs_attention(trial))
            continue;
        const char *text =
            pool_format(scope, "%s\n%s", trial_describe(run, trial), trial_details(run, trial));
        report_annotation(stream, trial->standing == STANDING_FAILED ? "error" : "warning",
                          trial->id, text);
    }
    for (size_t i = 0; i < run->unknown_ids.count; i++)
        report_annotation(stream, "error", run->unknown_ids.items[i], UNKNOWN_ID "\n");
    print_overview(stream, run);
    report_totals(stream, run);
}

static void print_json(FILE *stream, const struct run *run) {
    struct json json = {.stream = stream};
    json_object(&json, NULL);
    json_text(&json, "command", run->settings->again);
    json_line(&json);
    report_json_members(&json, run);
    json_end_object(&json);
}

int conform_report(const struct run *run) {
    return reports_write(run, print_text, print_github, print_json);
}
