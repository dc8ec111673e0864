#include "support/junit.h"

#include "runner/report/details.h"
#include "runner/report/report.h"

#include <stdlib.h>

/* Known and newer failures count as skipped: they neither passed nor fail the run. */
static enum junit_status status_of(const struct trial *trial) {
    if (trial->standing == STANDING_PASSED)
        return JUNIT_PASSED;
    return trial->standing == STANDING_FAILED ? JUNIT_FAILURE : JUNIT_SKIPPED;
}

static void add_failure(struct junit *junit, const char *class_name, const char *name,
                        const char *why) {
    junit_add(junit, (struct junit_case){class_name, name, JUNIT_FAILURE, .message = why});
}

void report_junit(FILE *stream, const struct run *run) {
    char *class_name = must_format("sprof42.%s", mode_names[run->settings->mode]);
    struct junit junit;
    junit_begin(&junit);
    FOR_SELECTED(run) {
        char *message = trial_text(trial_describe, run, trial);
        char *details = needs_attention(trial) ? trial_text(trial_details, run, trial) : NULL;
        junit_add(&junit, (struct junit_case){class_name, trial->id, status_of(trial),
                                              .message = message, .details = details});
        free(message);
        free(details);
    }
    size_t index = 0;
    for (const char *id; (id = next_unknown(run, &index));)
        add_failure(&junit, class_name, id, UNKNOWN_ID);
    if (run->objection)
        add_failure(&junit, class_name, "run", run->objection);
    junit_end(&junit, stream, settings_name(run->settings));
    free(class_name);
}
