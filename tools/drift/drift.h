/* `diff --similarity`: how far a profile has drifted from another, and why. */
#ifndef DRIFT_DRIFT_H
#define DRIFT_DRIFT_H

#include "drift/report.h"

/* Reads both files, prints the report and returns an exit status. That is EXIT_FAILED only if the
 * minimum was missed. */
int drift_run(struct drift_request request, const struct sprof42_options *options);

#endif
