#include "check/report.h"

#include "describe.h"
#include "support/exit.h"
#include "support/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* "PATH: conforms (raw binary 102, 3 functions, 1 note)" */
static void print_verdict(FILE *stream, enum escape_style style, const struct outcome *outcome) {
    static const char *const nouns[] = {"error", "unsupported part", "warning", "note"};
    const struct sprof42_info *info = &outcome->info;
    escape_string(stream, style, outcome->path);
    fprintf(stream, ": %s (", outcome->verdict);
    if (outcome->trouble)
        escape_string(stream, style, outcome->trouble);
    else
        fputs(info->format ? sprof42_format_facts(info->format)->title : "unknown format", stream);
    if (outcome->decoded)
        fprintf(stream, ", %" PRIu64 " function%s", info->functions, plural(info->functions));
    for (int i = 0; i < SEVERITY_COUNT; i++)
        if (outcome->counts[i])
            fprintf(stream, ", %" PRIu64 " %s%s", outcome->counts[i], nouns[i],
                    plural(outcome->counts[i]));
    fputc(')', stream);
    bool conforms = info->verdict == SPROF42_OK;
    if (conforms && outcome->exit_status)
        fputs(", but fails the check", stream);
    else if (!conforms && !outcome->exit_status)
        fputs(", but passes the selected rules", stream);
}

/* ---- JSON ---- */

static void json_finding(enum severity severity, const struct sprof42_finding *finding) {
    json_string(stdout, "\n  {\"rule\": ", finding->rule->id);
    json_string(stdout, ", \"class\": ", sprof42_class_name(finding->rule->rule_class));
    json_string(stdout, ", \"severity\": ", severity_name(severity));
    json_string(stdout, ", \"message\": ", finding->message);
    if (*finding->function)
        json_string(stdout, ", \"function\": ", finding->function);
    if (finding->place == SPROF42_PLACE_LINE)
        printf(", \"line\": %" PRIu64 ", \"column\": %" PRIu64, finding->line, finding->column);
    else if (finding->place != SPROF42_PLACE_NONE)
        printf(", \"offset\": %" PRIu64, finding->offset);
    if (finding->place == SPROF42_PLACE_INFLATED)
        printf(", \"section\": %" PRIu32, finding->section);
    printf(", \"count\": %" PRIu64, finding->count);
    json_string(stdout, ", \"fix\": ", finding->rule->fix);
    putchar('}');
}

static void json_verdict(const struct outcome *outcome) {
    fputs("],\n ", stdout);
    print_json_format(stdout, &outcome->info);
    json_string(stdout, ", \"verdict\": ", outcome->verdict);
    printf(", \"passed\": %s", outcome->exit_status ? "false" : "true");
    if (outcome->trouble)
        json_string(stdout, ", \"error\": ", outcome->trouble);
    if (outcome->decoded)
        printf(", \"functions\": %" PRIu64 ", \"samples\": \"%" PRIu64 "\"",
               outcome->info.functions, outcome->info.samples);
    if (outcome->compared) {
        const struct match *match = &outcome->match;
        printf(", \"match\": {\"percent\": %.2f, \"missing_functions\": %" PRIu64
               ", \"stale_functions\": %" PRIu64 "}",
               match_percent(match), match->missing_functions, match->stale_functions);
    }
    putchar('}');
}

/* ---- JUnit: one test case for each file ---- */

static void junit_verdict(struct report *report, const struct outcome *outcome) {
    struct text_buffer line;
    print_verdict(text_open(&line), ESCAPE_TERMINAL, outcome);
    char *verdict = text_close(&line);
    fputs(verdict, report->findings.stream);
    char *details = text_close(&report->findings);
    enum junit_status status = outcome->exit_status == EXIT_DONE     ? JUNIT_PASSED
                               : outcome->exit_status == EXIT_FAILED ? JUNIT_FAILURE
                                                                     : JUNIT_ERROR;
    junit_add(&report->junit, (struct junit_case){.class_name = "sprof42.check",
                                                  .name = outcome->path,
                                                  .status = status,
                                                  .type = outcome->verdict,
                                                  .message = verdict,
                                                  .details = details});
    free(details);
    free(verdict);
}

/* ---- GitHub: every line is a workflow command, so that no name can start one ---- */

static void github_start(const char *level, const char *path) {
    printf("::%s file=", level);
    escape_string(stdout, ESCAPE_GITHUB_PROPERTY, path);
}

static void github_finding(const char *path, enum severity severity,
                           const struct sprof42_finding *finding) {
    static const char *const levels[] = {"error", "error", "warning", "notice"};
    char place[PLACE_SIZE];
    github_start(levels[severity], path);
    if (finding->place == SPROF42_PLACE_LINE)
        printf(",line=%" PRIu64 ",col=%" PRIu64, finding->line, finding->column);
    printf(",title=%s::", finding->rule->id);
    /* The log shows only the message, so that repeats the file and the place. */
    escape_string(stdout, ESCAPE_GITHUB, path);
    finding_place(finding, place);
    printf("%s%s: ", *place ? ":" : "", place);
    finding_describe(stdout, ESCAPE_GITHUB, finding);
    if (severity != SEVERITY_NOTE) {
        fputs("%0Afix: ", stdout);
        escape_string(stdout, ESCAPE_GITHUB, finding->rule->fix);
    }
    putchar('\n');
}

/* ---- All forms ---- */

void report_begin(struct report *report, enum report_form form) {
    *report = (struct report){.form = form};
    if (form == REPORT_JSON)
        fputs("{\"schema\": 1, \"files\": [", stdout);
    else if (form == REPORT_JUNIT)
        junit_begin(&report->junit);
}

void report_file(struct report *report, const char *path) {
    report->last_rule = NULL;
    if (report->form == REPORT_JSON) {
        json_string(stdout, report->files ? ",\n{\"path\": " : "\n{\"path\": ", path);
        fputs(", \"findings\": [", stdout);
    } else if (report->form == REPORT_JUNIT) {
        text_open(&report->findings);
    }
}

void report_finding(struct report *report, const char *path, enum severity severity,
                    const struct sprof42_finding *finding) {
    progress_clear();
    if (report->form == REPORT_JSON) {
        fputs(report->last_rule ? "," : "", stdout);
        json_finding(severity, finding);
    } else if (report->form == REPORT_GITHUB) {
        github_finding(path, severity, finding);
    } else {
        FILE *stream = report->form == REPORT_JUNIT ? report->findings.stream : stdout;
        finding_print(stream, ESCAPE_TERMINAL, path, severity, finding);
        if (severity != SEVERITY_NOTE && finding->rule != report->last_rule)
            finding_print_fix(stream, ESCAPE_TERMINAL, finding->rule);
    }
    report->last_rule = finding->rule;
}

void report_verdict(struct report *report, const struct outcome *outcome) {
    progress_clear();
    report->files++;
    if (report->form == REPORT_JSON) {
        json_verdict(outcome);
    } else if (report->form == REPORT_JUNIT) {
        junit_verdict(report, outcome);
    } else {
        if (report->form == REPORT_GITHUB) {
            github_start(outcome->exit_status ? "error" : "notice", outcome->path);
            fputs(",title=sprof42::", stdout);
        }
        print_verdict(stdout, report->form == REPORT_GITHUB ? ESCAPE_GITHUB : ESCAPE_TERMINAL,
                      outcome);
        putchar('\n');
    }
}

void report_end(struct report *report) {
    if (report->form == REPORT_JSON)
        puts("\n]}");
    else if (report->form == REPORT_JUNIT)
        junit_end(&report->junit, stdout, "sprof42 check");
}
