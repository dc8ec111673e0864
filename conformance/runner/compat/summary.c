#include "runner/compat/summary.h"

#include "runner/compat/change.h"
#include "runner/compat/gate.h"
#include "runner/report/details.h"
#include "support/escape.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_REASONS = 3
};

static const char *inputs(size_t count) {
    return count == 1 ? "input" : "inputs";
}

struct tally tally_of(const struct run *run, unsigned aspect) {
    const struct gate *gate = run->context;
    struct tally tally = {0};
    FOR_SELECTED(run) {
        const struct verdict *verdict = &gate->verdicts[trial - run->trials];
        if (verdict->broken >> aspect & 1)
            tally.broken++;
        else if (verdict->obscured >> aspect & 1)
            tally.obscured++;
        else if (verdict->held >> aspect & 1)
            tally.held++;
        else if ((verdict->held | verdict->broken) & ALL_LEVELS)
            tally.others++;
    }
    return tally;
}

static void print_level(FILE *stream, const struct run *run, enum aspect level) {
    const struct gate *gate = run->context;
    struct tally tally = tally_of(run, level);
    bool asked = !gate->levels || gate->levels >> level & 1;
    if (!asked && !tally.broken)
        return;
    size_t all = tally.held + tally.broken + tally.obscured + tally.others;
    fprintf(stream, "%s: ", aspect_name(level));
    if (tally.broken)
        fprintf(stream, "broken on %zu of %zu %s", tally.broken, all, inputs(all));
    else if (tally.obscured)
        fprintf(stream, "could not be judged on %zu of %zu %s", tally.obscured, all, inputs(all));
    else if (tally.held)
        fprintf(stream, "holds on %zu of %zu %s", tally.held, all, inputs(all));
    else
        fputs("could not be judged", stream);

    if (!asked)
        fputs("; losing what the old side keeps fails at every level", stream);
    else if (!tally.broken && tally.obscured && level == ASPECT_NEW_READS_OLD &&
             !gate->new_decoder.list)
        fputs("; only --new-decode can show what the new side reads", stream);
    else if (level == ASPECT_OLD_READS_NEW && !gate->old.list && !gate->old_decoder.list)
        fputs(": a record cannot read anything", stream);
    else if (tally.others)
        fprintf(stream, "; on %zu the old side cannot read its own output", tally.others);
    fputc('\n', stream);
}

static void print_malformed(FILE *stream, const struct run *run) {
    size_t count = 0, worse = 0;
    FOR_SELECTED(run) {
        bool is_fed = is_malformed_vector(trial) && trial->standing != STANDING_SKIPPED;
        count += is_fed;
        worse += is_fed && outcome_fails(trial->result.outcome);
    }
    if (count)
        fprintf(stream, "malformed inputs: the new side is worse than the old on %zu of %zu\n",
                worse, count);
}

/* What a pass does not vouch for. */
static void print_caveats(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    size_t lossy = 0, unchecked = tally_of(run, ASPECT_CONFORMANCE).obscured;
    FOR_SELECTED(run) {
        lossy += gate->verdicts[trial - run->trials].old_is_lossy;
    }
    if (unchecked)
        fprintf(stream, "conformance: could not be judged on %zu %s, whose new format is unknown\n",
                unchecked, inputs(unchecked));
    if (lossy)
        fprintf(stream,
                "the old side itself changes %zu %s; a fault that both share is no failure\n",
                lossy, inputs(lossy));
}

/* ---- Skipped inputs ---- */

struct reason {
    const struct trial *example;
    size_t count, files;
};

/* The reason is the start of the message, up to what it says about this one input. */
static size_t reason_size(const struct trial *trial) {
    static const char features[] = "--features lacks";
    const char *message = trial->result.message;
    return strncmp(message, features, strlen(features)) ? strcspn(message, ":") : strlen(features);
}

static bool have_one_reason(const struct trial *a, const struct trial *b) {
    return reason_size(a) == reason_size(b) &&
           !memcmp(a->result.message, b->result.message, reason_size(a));
}

/* The user's own files matter most. */
static int compare_reasons(const void *left, const void *right) {
    const struct reason *a = left, *b = right;
    if (a->files != b->files)
        return a->files > b->files ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->example->id, b->example->id);
}

static size_t list_reasons(const struct run *run, struct reason *reasons) {
    size_t count = 0;
    FOR_SELECTED(run) {
        if (trial->standing != STANDING_SKIPPED)
            continue;
        struct reason *reason = reasons;
        while (reason < reasons + count && !have_one_reason(reason->example, trial))
            reason++;
        count += reason == reasons + count;
        if (!reason->count++ || (trial->source == SOURCE_FILE && !reason->files))
            reason->example = trial;
        reason->files += trial->source == SOURCE_FILE;
    }
    qsort(reasons, count, sizeof *reasons, compare_reasons);
    return count;
}

static void print_skips(FILE *stream, const struct run *run) {
    struct reason *reasons = must_allocate(run->count, sizeof *reasons);
    size_t count = list_reasons(run, reasons);
    for (size_t i = 0; i < count; i++) {
        const struct trial *example = reasons[i].example;
        /* The rarest reasons share the last line. */
        fprintf(stream, i <= MOST_REASONS ? "skipped %zu" : "; %zu", reasons[i].count);
        if (reasons[i].files)
            fprintf(stream, " (%zu of your files)", reasons[i].files);
        char *text = i < MOST_REASONS
                         ? must_format(", such as %s: %.140s", example->id, example->result.message)
                         : must_format(": %.*s", (int)strcspn(example->result.message, ":"),
                                       example->result.message);
        escape_string(stream, ESCAPE_TERMINAL, text);
        free(text);
        if (i < MOST_REASONS || i + 1 == count)
            fputc('\n', stream);
    }
    free(reasons);
}

void summary_levels(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    if (gate->old.list || gate->against) {
        for (enum aspect level = 0; level < ASPECT_COUNT; level++)
            if (ALL_LEVELS >> level & 1)
                print_level(stream, run, level);
        print_malformed(stream, run);
    }
    print_caveats(stream, run);
    print_skips(stream, run);
}

void summary_advice(FILE *stream, const struct run *run) {
    static const char *const introductions[] = {
        [APPROVAL_MISSING] = "if this change is intended, add this line to",
        [APPROVAL_OUTDATED] = "the approval has another digest; if this is intended too, add to",
        [APPROVAL_FOUND] = "this change is approved in",
        [APPROVAL_ADDED] = "added this line to",
    };
    const struct gate *gate = run->context;
    if (gate->approval) {
        fprintf(stream, "%s ", introductions[gate->approval_state]);
        escape_string(stream, ESCAPE_TERMINAL,
                      gate->approvals ? gate->approvals : "the file that --approvals names");
        fprintf(stream, ":\n  %s\n", gate->approval);
    } else if (tally_of(run, ASPECT_UNJUDGED).broken && !run->passed) {
        fputs("a change that could not be judged cannot be approved\n", stream);
    }
}
