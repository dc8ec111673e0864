/* One run of `compat`. */
#ifndef RUNNER_COMPAT_GATE_H
#define RUNNER_COMPAT_GATE_H

#include "runner/run/settings.h"

/* What `compat` is asked beyond the settings. It is the run's context. */
struct gate {
    struct words old;
    const char *against, *record;
    uint32_t levels; /* asked for; 0 for all that can be judged */
    unsigned shrink, recorded_suite;
};

/* Returns the command's exit status. */
int gate_run(const struct settings *settings, struct gate *gate);

#endif
