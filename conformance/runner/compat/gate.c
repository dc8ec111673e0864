#include "runner/compat/gate.h"

#include "runner/compat/causes.h"
#include "runner/compat/change.h"
#include "runner/compat/record.h"
#include "runner/report/details.h"

static int open_records(const struct settings *settings, struct gate *gate) {
    if (gate->against) {
        struct record record;
        int status = record_open(gate->against, &record);
        if (status)
            return status;
        if (record.feed != settings->feed)
            return complain(EXIT_TROUBLE, "%s was recorded with --feed %s, not %s", gate->against,
                            sprof42_format_facts(record.feed)->name,
                            sprof42_format_facts(settings->feed)->name);
        gate->recorded_suite = record.suite;
    }
    return gate->record ? record_create(gate->record) : EXIT_DONE;
}

static void require_levels(struct run *run, uint32_t levels) {
    FOR_SELECTED(run) {
        levels &= ~trial->result.judged;
    }
    if (levels)
        run_object(run, "a level that was asked for could not be judged on any input");
}

int gate_run(const struct settings *settings, struct gate *gate) {
    struct run run = {.settings = settings, .context = gate};
    int status = open_records(settings, gate);
    if (!status)
        status = run_judge(&run, judge_change);
    if (!status)
        require_levels(&run, gate->levels);
    if (!status && gate->record && !run.objection)
        status = record_close(gate->record, (struct record){run.manifest.version, settings->feed});
    if (!status && gate->old.list)
        status = shrink_failures(&run);
    if (!status) {
        status = run_conclude(&run);
        status = exit_worst(status, compat_report(&run));
    }
    run_free(&run);
    return status;
}
