/* The reports of `compat`. */
#ifndef RUNNER_COMPAT_REPORTS_H
#define RUNNER_COMPAT_REPORTS_H

#include "runner/run/trials.h"

/* Returns an exit status. */
int compat_report(const struct run *run);

#endif
