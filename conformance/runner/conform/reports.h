/* The reports of `conform`. */
#ifndef RUNNER_CONFORM_REPORTS_H
#define RUNNER_CONFORM_REPORTS_H

#include "runner/report/report.h"

/* Returns an exit status. */
int conform_report(const struct run *run);
/* A run as a matrix of one column. `compat` offers these two as well. */
report_printer report_tsv, report_html;

#endif
