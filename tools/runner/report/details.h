/* What every form of report says about one trial. */
#ifndef RUNNER_REPORT_DETAILS_H
#define RUNNER_REPORT_DETAILS_H

#include "runner/run/trials.h"

/* Declares `trial`. */
#define FOR_SELECTED(run)                                                                          \
    for (const struct trial *trial = (run)->trials; trial < (run)->trials + (run)->count; trial++) \
        if (trial->selected)

#define UNKNOWN_ID "the baseline lists it, but no input has this id"

/* "passed", "failed" and so on. */
extern const char *const standing_names[STANDING_COUNT];

typedef const char *trial_describer(const struct run *run, const struct trial *trial);

/* The outcome and why, on one line. */
trial_describer trial_describe;
/* The sprof42 command that tries it again. */
trial_describer trial_reproduce;
/* The subject's own command line, or "" if its input does not outlive the run. */
trial_describer trial_direct;
/* Both commands and the shrunk input, as indented lines. */
trial_describer trial_details;
/* What the baseline has for a trial that fails, as a last clause; nothing if it has no entry. */
void trial_baseline(FILE *stream, const struct trial *trial);

/* The outcome, or for a pass the fault that --strict would fail. */
enum run_outcome shown_outcome(const struct result *result);
bool needs_attention(const struct trial *trial);

#endif
