#include "check/report.h"

#include "support/describe.h"
#include "support/exit.h"
#include "support/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *shown_name(struct sprof42_name name, char out[SHOWN_NAME_SIZE]) {
    if (name.text)
        return sprof42_escape(name.text, name.size, out, SHOWN_NAME_SIZE);
    snprintf(out, SHOWN_NAME_SIZE, "%" PRIu64, name.md5);
    return out;
}

bool share_is_unknown(struct fit_share share) {
    return share.all && share.unknown == share.all;
}

double share_percent(struct fit_share share) {
    return fit_percent(share.hits, share.all - share.unknown);
}

static uint64_t saturated(fit_sum sum) {
    return sum < UINT64_MAX ? (uint64_t)sum : UINT64_MAX;
}

/* "PATH: function work: count 900, 70.00% usable, 0.00% unknown [FIT-SOURCE-MOVED]" */
static void print_function(FILE *stream, enum escape_style style, const struct outcome *outcome,
                           const struct fit_function *function) {
    char name[SHOWN_NAME_SIZE];
    struct fit_share share = function->usable;
    escape_string(stream, style, outcome->path);
    fputs(": function ", stream);
    escape_string(stream, style, shown_name(function->name, name));
    const char *sign = style == ESCAPE_GITHUB ? "%25" : "%";
    fprintf(stream, ": count %" PRIu64 ", %.2f%s usable, %.2f%s unknown", saturated(share.all),
            fit_percent(share.hits, share.all), sign, fit_percent(share.unknown, share.all), sign);
    if (function->cause)
        fprintf(stream, " [%s]", function->cause->wording.rule);
    fputc('\n', stream);
}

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

static void json_finding(struct json *json, enum severity severity,
                         const struct sprof42_finding *finding) {
    json_line(json);
    json_object(json, NULL);
    json_text(json, "rule", finding->rule->id);
    json_text(json, "class", sprof42_class_name(finding->rule->rule_class));
    json_text(json, "severity", severity_name(severity));
    json_text(json, "message", finding->message);
    if (*finding->function)
        json_text(json, "function", finding->function);
    if (finding->place == SPROF42_PLACE_LINE) {
        json_number(json, "line", finding->line);
        json_number(json, "column", finding->column);
    } else if (finding->place != SPROF42_PLACE_NONE) {
        json_number(json, "offset", finding->offset);
    }
    if (finding->place == SPROF42_PLACE_INFLATED)
        json_number(json, "section", finding->section);
    json_number(json, "count", finding->count);
    json_text(json, "fix", finding->rule->fix);
    json_end_object(json);
}

static void json_share(struct json *json, struct fit_share share) {
    if (share_is_unknown(share))
        json_null(json, "percent");
    else
        json_real(json, "percent", share_percent(share), 2);
    json_real(json, "unknown_percent", fit_percent(share.unknown, share.all), 2);
}

static void json_functions(struct json *json, const struct fit *fit) {
    json_array(json, "by_function");
    for (size_t i = 0; i < fit->function_count; i++) {
        const struct fit_function *function = &fit->functions[i];
        json_line(json);
        json_object(json, NULL);
        if (function->name.text)
            json_bytes(json, "function", function->name.text, function->name.size);
        else
            json_count(json, "function", function->name.md5);
        json_count(json, "count", saturated(function->usable.all));
        json_share(json, function->usable);
        json_text(json, "cause", function->cause ? function->cause->wording.rule : NULL);
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_fit(struct json *json, const struct outcome *outcome) {
    static const char *const choices[] = {
        [FIT_NAMED] = "option", [FIT_BUILDER] = "program", [FIT_ASSUMED] = "assumption"};
    const struct fit *fit = &outcome->fit;
    struct fit_share match = fit->match.share;
    json_object(json, "match");
    json_real(json, "percent", share_percent(match), 2);
    json_number(json, "missing_functions", fit->match.missing_functions);
    json_number(json, "stale_functions", fit->match.stale_functions);
    if (match.unknown)
        json_real(json, "unknown_percent", fit_percent(match.unknown, match.all), 2);
    json_end_object(json);

    json_object(json, "usable");
    json_share(json, fit->usable);
    json_text(json, "compared",
              share_is_unknown(fit->usable)             ? "names"
              : outcome->info.features & SPROF42_PROBES ? "probes"
                                                        : "lines");
    json_text(json, "compiler", fit->consumer->name);
    json_text(json, "compiler_from", choices[fit->choice]);
    if (fit->usable.unknown)
        json_text(json, "unknown_reason", fit->unknowable);

    if (fit->functions)
        json_functions(json, fit);
    json_end_object(json);
}

static void json_verdict(struct json *json, const struct outcome *outcome) {
    json_end_array(json);
    json_line(json);
    json_format(json, &outcome->info);
    json_text(json, "verdict", outcome->verdict);
    json_bool(json, "passed", !outcome->exit_status);
    if (outcome->trouble)
        json_text(json, "error", outcome->trouble);
    if (outcome->decoded) {
        json_number(json, "functions", outcome->info.functions);
        json_count(json, "samples", outcome->info.samples);
    }
    if (outcome->compared)
        json_fit(json, outcome);
    json_end_object(json);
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
    *report = (struct report){.form = form, .json.stream = stdout};
    if (form == REPORT_JSON) {
        json_object(&report->json, NULL);
        json_number(&report->json, "schema", 1);
        json_array(&report->json, "files");
    } else if (form == REPORT_JUNIT) {
        junit_begin(&report->junit);
    }
}

void report_file(struct report *report, const char *path) {
    report->last_fix = NULL;
    if (report->form == REPORT_JSON) {
        json_line(&report->json);
        json_object(&report->json, NULL);
        json_text(&report->json, "path", path);
        json_array(&report->json, "findings");
    } else if (report->form == REPORT_JUNIT) {
        text_open(&report->findings);
    }
}

void report_finding(struct report *report, const char *path, enum severity severity,
                    const struct sprof42_finding *finding) {
    progress_clear();
    if (report->form == REPORT_JSON) {
        json_finding(&report->json, severity, finding);
    } else if (report->form == REPORT_GITHUB) {
        github_finding(path, severity, finding);
    } else {
        FILE *stream = report->form == REPORT_JUNIT ? report->findings.stream : stdout;
        finding_print(stream, ESCAPE_TERMINAL, path, severity, finding);
        if (severity != SEVERITY_NOTE && finding->rule->fix != report->last_fix)
            finding_print_fix(stream, ESCAPE_TERMINAL, finding->rule);
    }
    report->last_fix = finding->rule->fix;
}

void report_verdict(struct report *report, const struct outcome *outcome) {
    enum escape_style style = report->form == REPORT_GITHUB ? ESCAPE_GITHUB : ESCAPE_TERMINAL;
    FILE *stream = report->form == REPORT_JUNIT ? report->findings.stream : stdout;
    size_t listed =
        outcome->compared && report->form != REPORT_JSON ? outcome->fit.function_count : 0;
    progress_clear();
    for (size_t i = 0; i < listed; i++) {
        if (report->form == REPORT_GITHUB)
            fputs("::notice::", stream);
        print_function(stream, style, outcome, &outcome->fit.functions[i]);
    }
    if (report->form == REPORT_JSON) {
        json_verdict(&report->json, outcome);
    } else if (report->form == REPORT_JUNIT) {
        junit_verdict(report, outcome);
    } else {
        if (report->form == REPORT_GITHUB) {
            github_start(outcome->exit_status ? "error" : "notice", outcome->path);
            fputs(",title=sprof42::", stdout);
        }
        print_verdict(stdout, style, outcome);
        putchar('\n');
    }
}

void report_end(struct report *report) {
    if (report->form == REPORT_JSON) {
        json_line(&report->json);
        json_end_array(&report->json);
        json_end_object(&report->json);
    } else if (report->form == REPORT_JUNIT) {
        junit_end(&report->junit, stdout, "sprof42 check");
    }
}
