#include "runner/report/report.h"

#include "runner/report/details.h"
#include "runner/report/html.h"
#include "support/escape.h"
#include "support/junit.h"

#include <string.h>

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
            run->totals[STANDING_FAILED] + run->unknown_ids.count);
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

void report_annotation(FILE *stream, const char *level, const char *title, const char *text) {
    if (*text) {
        fprintf(stream, "::%s title=", level);
        escape_string(stream, ESCAPE_GITHUB_PROPERTY, title);
        fputs("::", stream);
        escape_bytes(stream, ESCAPE_GITHUB, text, strlen(text) - 1);
        fputc('\n', stream);
    }
}

/* ---- JSON ---- */

static void put_trial(struct json *json, const struct run *run, const struct trial *trial) {
    const struct result *result = &trial->result;
    json_line(json);
    json_object(json, NULL);
    json_text(json, "id", trial->id);
    json_text(json, "status", standing_names[trial->standing]);
    json_text(json, "outcome", outcome_names[result->outcome]);
    if (shown_outcome(result) != result->outcome)
        json_text(json, "note", outcome_names[result->tolerated]);
    if (trial->source == SOURCE_VECTOR) {
        json_text(json, "format", sprof42_format_facts(trial->vector->format)->name);
        json_text(json, "class", vector_class_names[trial->vector->vector_class]);
    }
    if (trial_rule(trial))
        json_text(json, "rule", trial_rule(trial));
    json_text(json, "message", trial_describe(run, trial));
    if (needs_attention(trial) || trial->standing == STANDING_KNOWN) {
        json_text(json, "reproduce", trial_reproduce(run, trial));
        const char *command = trial_direct(run, trial);
        if (*command)
            json_text(json, "command", command);
    }
    if (result->shrunk_size)
        json_text(json, "shrunk", result->shrunk);
    json_end_object(json);
}

void report_json_members(struct json *json, const struct run *run) {
    json_text(json, "name", settings_name(run->settings));
    json_text(json, "mode", mode_names[run->settings->mode]);
    json_number(json, "suite", run->manifest.version);
    json_bool(json, "passed", run->passed);
    if (run->objection)
        json_text(json, "objection", run->objection);
    json_line(json);
    json_object(json, "totals");
    for (unsigned i = 0; i < STANDING_COUNT; i++)
        json_number(json, standing_names[i], run->totals[i]);
    json_end_object(json);
    json_line(json);
    json_array(json, "unknown_ids");
    for (size_t i = 0; i < run->unknown_ids.count; i++)
        json_text(json, NULL, run->unknown_ids.items[i]);
    json_end_array(json);
    json_line(json);
    json_array(json, "results");
    FOR_SELECTED(run) {
        put_trial(json, run, trial);
    }
    json_line(json);
    json_end_array(json);
}

/* ---- JUnit ---- */

/* Known and newer failures count as skipped: they neither passed nor fail the run. */
static enum junit_status status_of(const struct trial *trial) {
    if (trial->standing == STANDING_PASSED)
        return JUNIT_PASSED;
    return trial->standing == STANDING_FAILED ? JUNIT_FAILURE : JUNIT_SKIPPED;
}

static void report_junit(FILE *stream, const struct run *run) {
    char *class_name = pool_format(scope, "sprof42.%s", mode_names[run->settings->mode]);
    struct junit junit;
    junit_begin(&junit);
    FOR_SELECTED(run) {
        const char *details = needs_attention(trial) ? trial_details(run, trial) : NULL;
        junit_add(&junit,
                  (struct junit_case){class_name, trial->id, status_of(trial),
                                      .message = trial_describe(run, trial), .details = details});
    }
    for (size_t i = 0; i < run->unknown_ids.count; i++)
        junit_add(&junit, (struct junit_case){class_name, run->unknown_ids.items[i], JUNIT_FAILURE,
                                              .message = UNKNOWN_ID});
    if (run->objection)
        junit_add(&junit,
                  (struct junit_case){class_name, "run", JUNIT_FAILURE, .message = run->objection});
    junit_end(&junit, stream, settings_name(run->settings));
}

/* ---- A run as a matrix of one column ---- */

static struct run_table table_of(const struct run *run) {
    struct run_table table = {.runs = {{.name = settings_name(run->settings),
                                        .mode = run->settings->mode,
                                        .command = run->settings->again,
                                        .suite = run->manifest.version}},
                              .run_count = 1,
                              .rows = pool_allocate(scope, run->count, sizeof *table.rows)};
    FOR_SELECTED(run) {
        bool is_vector = trial->source == SOURCE_VECTOR;
        table.rows[table.count++] = (struct table_row){
            .id = trial->id,
            .vector_class = is_vector ? vector_class_names[trial->vector->vector_class] : "-",
            .rule = is_vector ? trial->vector->rule : "-",
            .message = trial->result.message,
            .output_rule = trial->result.rule,
            .outcomes = {(uint8_t)trial->result.outcome},
        };
    }
    return table;
}

static void report_tsv(FILE *stream, const struct run *run) {
    struct run_table table = table_of(run);
    table_print(stream, &table);
}

static void report_html(FILE *stream, const struct run *run) {
    struct run_table table = table_of(run);
    struct references references;
    references_load(run->suite, true, &references); /* the page can do without them */
    html_print(stream, &table, &references);
}

char *report_text_of(report_printer *print, const struct run *run) {
    struct text_buffer text;
    print(text_open(&text), run);
    return scoped_text(&text);
}

int reports_write(const struct run *run, report_printer *text, report_printer *github,
                  report_printer *json) {
    report_printer *const printers[] = {
        [REPORT_TEXT] = text,     [REPORT_JSON] = json,      [REPORT_JUNIT] = report_junit,
        [REPORT_GITHUB] = github, [REPORT_TSV] = report_tsv, [REPORT_HTML] = report_html,
    };
    const char *path = run->settings->report_path;
    int status = path ? stored_save(NULL, report_text_of(text, run)) : EXIT_DONE;
    return exit_worst(status,
                      stored_save(path, report_text_of(printers[run->settings->report], run)));
}
