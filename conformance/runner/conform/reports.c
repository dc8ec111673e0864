#include "runner/conform/reports.h"

#include "runner/conform/html.h"
#include "runner/report/details.h"

#include <stdlib.h>
#include <string.h>

static void print_rules(FILE *stream, const struct run *run) {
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
}

static void print_text(FILE *stream, const struct run *run) {
    report_text(stream, run, print_rules);
}

static void print_github(FILE *stream, const struct run *run) {
    report_github(stream, run, print_rules);
}

static void print_json(FILE *stream, const struct run *run) {
    struct json json = {.stream = stream};
    json_object(&json, NULL);
    json_text(&json, "command", run->settings->again);
    json_line(&json);
    report_json_members(&json, run);
    json_end_object(&json);
}

static void fill_table(const struct run *run, struct table *table) {
    *table = (struct table){.runs = {{.name = settings_name(run->settings),
                                      .mode = run->settings->mode,
                                      .command = run->settings->again,
                                      .suite = run->manifest.version}},
                            .run_count = 1,
                            .rows = must_allocate(run->count, sizeof *table->rows)};
    FOR_SELECTED(run) {
        bool is_vector = trial->source == SOURCE_VECTOR;
        table->rows[table->count++] = (struct table_row){
            .id = trial->id,
            .vector_class = is_vector ? vector_class_names[trial->vector->vector_class] : "-",
            .rule = is_vector ? trial->vector->rule : "-",
            .message = trial->result.message,
            .output_rule = trial->result.rule,
            .outcomes = {(uint8_t)trial->result.outcome},
        };
    }
}

void report_tsv(FILE *stream, const struct run *run) {
    struct table table;
    fill_table(run, &table);
    table_print(stream, &table);
    table_free(&table);
}

void report_html(FILE *stream, const struct run *run) {
    struct table table;
    fill_table(run, &table);
    struct references references = {.suite = run->suite, .manifest = run->manifest};
    char *path = installed_path(INSTALLED_NOTES);
    notes_load(path, false,
               &references.llvm); /* it says what is wrong, and the page does without */
    html_print(stream, &table, &references);
    notes_free(&references.llvm);
    free(path);
    table_free(&table);
}

int conform_report(const struct run *run) {
    static report_printer *const printers[] = {
        [REPORT_TEXT] = print_text,     [REPORT_JSON] = print_json, [REPORT_JUNIT] = report_junit,
        [REPORT_GITHUB] = print_github, [REPORT_TSV] = report_tsv,  [REPORT_HTML] = report_html,
    };
    return reports_write(run, printers);
}
