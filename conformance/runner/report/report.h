/* The forms of report that `conform` and `compat` share. */
#ifndef RUNNER_REPORT_REPORT_H
#define RUNNER_REPORT_REPORT_H

#include "runner/run/trials.h"
#include "support/json.h"

typedef void report_printer(FILE *stream, const struct run *run);

/* A line or an annotation for each failure, then what `overview` prints, then the totals. */
void report_text(FILE *stream, const struct run *run, report_printer *overview);
void report_github(FILE *stream, const struct run *run, report_printer *overview);
/* The verdict on the run and its counts, which end those two. */
report_printer report_totals;
report_printer report_json, report_junit;
/* The members of the JSON report's object, for a command that adds some of its own. */
void report_json_members(struct json *json, const struct run *run);

/* Writes the report that the settings ask for, and the text report too if that goes to a file.
 * `printers` has one for each `enum report`. Returns an exit status. */
int reports_write(const struct run *run, report_printer *const *printers);

#endif
