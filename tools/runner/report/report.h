/* The forms of report that `conform` and `compat` share. */
#ifndef RUNNER_REPORT_REPORT_H
#define RUNNER_REPORT_REPORT_H

#include "runner/run/trials.h"
#include "support/json.h"

typedef void report_printer(FILE *stream, const struct run *run);

/* The last line of a report for people: the verdict on the run, and its counts. */
report_printer report_totals;
/* An annotation on GitHub. `text` is whole lines; for none, nothing is written. */
void report_annotation(FILE *stream, const char *level, const char *title, const char *text);
/* The members that every JSON report has. */
void report_json_members(struct json *json, const struct run *run);
/* What a printer writes. */
char *report_text_of(report_printer *print, const struct run *run);
/* Writes the report that the settings ask for, and the text report too if that goes to a file.
 * Each command has three forms of its own. Returns an exit status. */
int reports_write(const struct run *run, report_printer *text, report_printer *github,
                  report_printer *json);

#endif
