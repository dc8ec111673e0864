#include "runner/compat/causes.h"

#include "runner/compat/gate.h"
#include "runner/conform/reports.h"
#include "runner/report/details.h"

static void print_levels(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    if (!gate->old.list && !gate->against)
        return;
    for (unsigned level = OUTCOME_BYTES; level >= OUTCOME_MEANING; level--) {
        size_t judged = 0, broken = 0;
        FOR_SELECTED(run) {
            judged += trial->result.judged >> level & 1;
            broken += trial->result.broken >> level & 1;
        }
        if (judged)
            fprintf(stream, "%s: holds on %zu of %zu inputs\n", outcome_names[level],
                    judged - broken, judged);
        else if (!gate->levels || gate->levels >> level & 1)
            fprintf(stream, "%s: could not be judged\n", outcome_names[level]);
    }
}

static void print_text(FILE *stream, const struct run *run) {
    report_text(stream, run, print_levels);
}

static void print_github(FILE *stream, const struct run *run) {
    report_github(stream, run, print_levels);
}

int compat_report(const struct run *run) {
    static report_printer *const printers[] = {
        [REPORT_TEXT] = print_text,     [REPORT_JSON] = report_json, [REPORT_JUNIT] = report_junit,
        [REPORT_GITHUB] = print_github, [REPORT_TSV] = report_tsv,   [REPORT_HTML] = report_html,
    };
    return reports_write(run, printers);
}
