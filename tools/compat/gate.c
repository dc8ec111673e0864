#include "compat/gate.h"

#include "compat/approvals.h"
#include "compat/change.h"
#include "compat/earlier.h"
#include "compat/feed.h"
#include "runner/compiler/cases.h"
#include "runner/process/workers.h"
#include "runner/report/details.h"

static int open_records(const struct settings *settings, struct gate *gate) {
    if (gate->against) {
        int status = record_open(gate->against, &gate->recorded);
        if (status)
            return status;
        if (gate->recorded.feed != settings->feed)
            return complain(EXIT_TROUBLE, "%s was recorded with --feed %s, not %s", gate->against,
                            sprof42_format_facts(gate->recorded.feed)->name,
                            sprof42_format_facts(settings->feed)->name);
    }
    return gate->record ? record_create(gate->record) : EXIT_DONE;
}

/* A run must not pass on levels that it never judged. Malformed inputs alone judge none, which is
 * only right if the user chose them. */
static void require_levels(struct run *run, const struct gate *gate) {
    uint32_t judged = 0;
    FOR_SELECTED(run) {
        judged |= trial->verdict->held | trial->verdict->broken;
    }
    if (gate->levels & ~judged)
        run_object(run, "a level that was asked for could not be judged on any input");
    else if (!judged && !run->settings->patterns.count && (gate->old.list || gate->against))
        run_object(run, "no level could be judged on any input");
}

/* Approved failures count as known ones. */
static int seek_approval(struct run *run, struct gate *gate, const struct approvals *approvals) {
    if (run->objection || run->settings->baseline_path)
        return EXIT_DONE;
    gate->approval = approval_of(run, &gate->groups);
    if (!gate->approval)
        return EXIT_DONE;
    bool found = approvals_have(approvals, gate->approval) ||
                 earlier_approves(run, &gate->groups, approvals, gate->approval);
    if (!found && !gate->approve) {
        if (approvals_resemble(approvals, gate->approval))
            gate->approval_state = APPROVAL_OUTDATED;
        return EXIT_DONE;
    }
    gate->approval_state = found ? APPROVAL_FOUND : APPROVAL_ADDED;
    for (struct trial *trial = run->trials; trial < run->trials + run->count; trial++)
        if (trial->standing == STANDING_FAILED)
            trial->standing = STANDING_KNOWN;
    run->totals[STANDING_KNOWN] = run->totals[STANDING_FAILED];
    run->totals[STANDING_FAILED] = 0;
    run->passed = true;
    return found ? EXIT_DONE : approvals_add(gate->approvals, gate->approval);
}

static int judge(struct run *run, struct gate *gate, const struct approvals *approvals) {
    struct compat_verdict *verdicts = shared_allocate(run->count, sizeof *verdicts);
    for (size_t i = 0; i < run->count; i++)
        run->trials[i].verdict = &verdicts[i];
    int status = EXIT_DONE;
    uint32_t formats = gate->recorded.formats;
    if (!gate->against)
        status = feed_probe(run, gate->old.list ? &gate->old : &run->settings->subject, &formats);
    feed_narrow(run, formats);
    if (!status)
        status = run_trials(run, gate->compilers ? judge_compilers : judge_change);
    if (status)
        return status;
    require_levels(run, gate);
    if (gate->record && !run->objection)
        status =
            record_close(gate->record, (struct record){run->manifest.version, run->settings->feed,
                                                       gate->new_decoder.list != NULL, formats});
    groups_collect(run, gate->old.list && gate->shrink, &gate->groups);
    if (!status)
        status = seek_approval(run, gate, approvals);
    if (!status && gate->approval_state != APPROVAL_FOUND && !gate->compilers)
        status = shrink_examples(run);
    return status;
}

int gate_run(const struct settings *settings, struct gate *gate) {
    struct run run = {.settings = settings,
                      .context = gate,
                      .list_inputs = gate->compilers ? compiler_cases_list : feed_list};
    struct approvals approvals = {0};
    const char *advice = gate->approve ? NULL : "; an empty file will do";
    int status = gate->approvals ? stored_load(gate->approvals, advice, approvals_parse, &approvals)
                                 : EXIT_DONE;
    if (!status)
        status = open_records(settings, gate);
    if (!status)
        status = run_prepare(&run);
    if (!status)
        status = judge(&run, gate, &approvals);
    if (status)
        return status;
    status = run_conclude(&run);
    return exit_worst(status, compat_report(&run));
}
