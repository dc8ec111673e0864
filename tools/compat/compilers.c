#include "compat/gate.h"

#include "runner/compiler/cases.h"

#include <string.h>

/* The first finding about the new compiler that the old one does not share, or NULL. */
static const char *new_finding(const struct compiler_answer *old,
                               const struct compiler_answer *new) {
    for (const char *line = new->findings, *end; (end = strchr(line, '\n')); line = end + 1)
        if (!memmem(old->findings, strlen(old->findings), line, (size_t)(end - line)))
            return line;
    return NULL;
}

void judge_compilers(const struct run *run, struct trial *trial) {
    const struct gate *gate = run->context;
    struct compat_verdict *verdict = trial->verdict;
    struct compiler_answer old, new;
    compiler_try(run, trial, &gate->old, false, &old);
    if (!old.outcome)
        return;
    if (old.outcome != OUTCOME_PASS && old.outcome != OUTCOME_MISREAD) {
        result_set(&trial->result, OUTCOME_SKIPPED, "the old compiler does not read it: %.*s",
                   (int)strcspn(old.findings, "\n"), old.findings);
        trial->result.fatal = trial->simplest;
        return;
    }
    compiler_try(run, trial, &run->settings->subject, true, &new);
    const char *finding = new_finding(&old, &new);
    if (finding) {
        char detail[DETAIL_SIZE] = "";
        append(detail, DETAIL_SIZE, "%.*s", (int)strcspn(finding, "\n"), finding);
        verdict_pin(verdict, digest_of_text(trial->id));
        verdict_break(verdict, ASPECT_NEW_READS_OLD, detail, "the new compiler %s",
                      new.outcome == OUTCOME_UNSUPPORTED
                          ? "does not read a file that the old one reads"
                          : new.cause + strlen("the compiler "));
        result_set(&trial->result, OUTCOME_NEW_READS_OLD, "%s: %s",
                   verdict->faults[ASPECT_NEW_READS_OLD].cause, detail);
    } else if (new.outcome == OUTCOME_PASS) {
        verdict->held = 1U << ASPECT_NEW_READS_OLD;
        trial->result.outcome = OUTCOME_PASS;
    } else {
        result_set(&trial->result, OUTCOME_SKIPPED, "both compilers fail on it: %s", new.cause);
    }
}
