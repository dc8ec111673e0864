#include "runner/conform/reports.h"

#include "runner/conform/table.h"
#include "runner/report/details.h"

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

static void print_table(FILE *stream, const struct run *run,
                        void (*print)(FILE *, const struct table *)) {
    struct table table = {.runs = {settings_name(run->settings)},
                          .run_count = 1,
                          .rows = must_allocate(run->count, sizeof *table.rows)};
    FOR_SELECTED(run) {
        bool is_vector = trial->source == SOURCE_VECTOR;
        table.rows[table.count++] = (struct table_row){
            .id = trial->id,
            .vector_class = is_vector ? vector_class_names[trial->vector->vector_class] : "-",
            .rule = is_vector ? trial->vector->rule : "-",
            .outcomes = {(uint8_t)trial->result.outcome},
        };
    }
    print(stream, &table);
    table_free(&table);
}

void report_tsv(FILE *stream, const struct run *run) {
    print_table(stream, run, table_print);
}

void report_html(FILE *stream, const struct run *run) {
    print_table(stream, run, table_print_html);
}

int conform_report(const struct run *run) {
    static report_printer *const printers[] = {
        [REPORT_TEXT] = print_text,     [REPORT_JSON] = report_json, [REPORT_JUNIT] = report_junit,
        [REPORT_GITHUB] = print_github, [REPORT_TSV] = report_tsv,   [REPORT_HTML] = report_html,
    };
    return reports_write(run, printers);
}
