/* The last lines of the report for people. */
#ifndef RUNNER_COMPAT_SUMMARY_H
#define RUNNER_COMPAT_SUMMARY_H

#include "runner/report/report.h"

struct tally {
    size_t held, broken, obscured;
    size_t others; /* inputs that judged some other level */
};

struct tally tally_of(const struct run *run, unsigned aspect);
/* What came of each level, and why inputs were skipped. */
report_printer summary_levels;
/* What the maintainer can do about a failure; nothing if the run passes without an approval. */
report_printer summary_advice;

#endif
