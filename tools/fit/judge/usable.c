/* The share of the record counts that the compiler can use, and what was compared to find it. */
#include "fit/judge/judge.h"

#include <stdio.h>

enum {
    RECORDS_THAT_FIT_BY_CHANCE = 20
};

struct sums {
    sample_sum by_verdict[VERDICT_COUNT];
    bool has_discriminators;
    size_t records;
};

static void add_record(void *context, const struct judged_record *judged) {
    struct sums *sums = context;
    sums->by_verdict[judged->verdict] += judged->record->count;
    sums->records++;
    sums->has_discriminators |= judged->record->location.discriminator != 0;
}

static struct sums sums_under(const struct judge *judge, struct reading reading) {
    struct sums sums = {0};
    walk_profile(judge, &reading, &(struct visitor){.context = &sums, .on_record = add_record});
    return sums;
}

static struct share share_of(const struct sums *sums) {
    struct share share = {.hits = sums->by_verdict[USABLE]};
    for (enum verdict verdict = USABLE; verdict < VERDICT_COUNT; verdict++) {
        share.all += verdict == LEFT_OUT ? 0 : sums->by_verdict[verdict];
        share.unknown += is_unknown(verdict) ? sums->by_verdict[verdict] : 0;
    }
    return share;
}

static sample_sum misses_of(const struct sums *sums) {
    struct share share = share_of(sums);
    return share.all - share.hits - share.unknown;
}

static sample_sum placed_of(const struct sums *sums) {
    return sums->by_verdict[USABLE] + sums->by_verdict[UNKNOWN_DISCRIMINATOR];
}

/* A build without start lines says nothing about a profile of another build. But if most counts
 * fit it as line numbers and few miss, the profile was made from it, and is of no use. */
static bool made_without_starts(const struct judge *judge, const struct sums *sums) {
    sample_sum in_doubt = sums->by_verdict[UNKNOWN_START] + sums->by_verdict[UNKNOWN_NAME] +
                          sums->by_verdict[MISS_FUNCTION];
    if (!judge->program->has_lines || !in_doubt)
        return false;
    struct sums trial =
        sums_under(judge, (struct reading){.explanations = 1U << AS_WITHOUT_STARTS});
    sample_sum other_misses = misses_of(sums) - sums->by_verdict[MISS_FUNCTION];
    return misses_of(&trial) <= other_misses + in_doubt / 4 &&
           placed_of(&trial) > placed_of(sums) + in_doubt / 2;
}

static const char *reason_for_unknown(const struct judge *judge, const struct sums *sums) {
    enum verdict most = UNKNOWN_NAME;
    for (enum verdict verdict = UNKNOWN_NAME; is_unknown(verdict); verdict++)
        if (sums->by_verdict[verdict] > sums->by_verdict[most])
            most = verdict;
    const struct program *program = judge->program;
    if (!sums->by_verdict[most])
        return NULL;
    if (most == UNKNOWN_START)
        return "the debug information has no start lines, as with -gline-tables-only and no "
               "-fdebug-info-for-profiling";
    if (most == UNKNOWN_DISCRIMINATOR)
        return program->built_by.family == SPROF42_LLVM && judge->lookup->family == SPROF42_LLVM
                   ? "the debug information has no discriminators, as without "
                     "-fdebug-info-for-profiling"
                   : "the program was built by another compiler, whose discriminators differ";
    if (most == UNKNOWN_HEAD_ZERO)
        return "GCC 12 keeps the counts of a function whose head count is 0 only if all are in "
               "loops";
    if (*program->incomplete)
        return program->incomplete;
    if (judge->view.features & SPROF42_PROBES)
        return "the program has neither probes nor debug information for some functions, or "
               ".pseudo_probe was removed from it";
    return program->has_lines ? "the program has no debug information for some functions"
                              : "the program has probes, and no line table";
}

static void say_usable(const struct judge *judge, const struct fit *fit, sample_sum left_out) {
    struct share share = fit->usable;
    if (share_is_unknown(share)) {
        say(judge, "MATCH-USABLE", NULL, 1, "the usable share is unknown: %s", fit->unknowable);
        return;
    }
    struct text_buffer message;
    FILE *text = text_open(&message);
    fprintf(text, "%.2f%% of the record counts%s are usable by %s; compared names, %s",
            share_percent(share), share.unknown ? " that could be judged" : "", fit->looked_up,
            !(judge->view.features & SPROF42_PROBES) ? "inline paths and line offsets"
            : judge->program->has_descriptors        ? "inline paths, probe ids and checksums"
                                                     : "and whether the build has probes");
    if (left_out)
        fprintf(text, "; left out %.2f%% at source line 0",
                percent_of(left_out, share.all + left_out));
    if (share.unknown)
        fprintf(text, "; %.2f%% could not be judged: %s", percent_of(share.unknown, share.all),
                fit->unknowable);
    say_written(judge, "MATCH-USABLE", &message);
}

/* Where the lines of the program cannot be compared, two mistakes still show. */
static void warn_of_unknown(const struct judge *judge, const struct sums *sums, sample_sum all) {
    const struct program *program = judge->program;
    sample_sum undiscriminated = sums->by_verdict[UNKNOWN_DISCRIMINATOR];
    sample_sum without_lines = sums->by_verdict[UNKNOWN_START] + sums->by_verdict[UNKNOWN_BODY];
    if (judge->view.features & SPROF42_PROBES)
        return;
    if (program->has_probes && 2 * without_lines > all &&
        sums->records > RECORDS_THAT_FIT_BY_CHANCE) {
        struct sums trial =
            sums_under(judge, (struct reading){.explanations = 1U << AS_OTHER_KIND});
        if (100 * trial.by_verdict[USABLE] >= 99 * all)
            say(judge, "FIT-PROBE-KIND", NULL, 1,
                "%.2f%% of the record counts are at the program's probe ids, but the profile has "
                "no checksums, so clang takes the ids for line offsets",
                percent_of(trial.by_verdict[USABLE], all));
    }
    if (judge->lacks_discriminators && undiscriminated && !sums->has_discriminators &&
        !program->has_probes)
        say(judge, "FIT-BUILD", NULL, 1,
            "%.2f%% of the record counts are in code that has no discriminators, here or in the "
            "profile; clang adds them when it uses a profile, and then finds no count for a "
            "line's later blocks and calls",
            percent_of(undiscriminated, all));
}

void judge_usable(struct judge *judge, struct fit *fit, double min_usable) {
    struct sums sums = sums_under(judge, (struct reading){0});
    if (made_without_starts(judge, &sums)) {
        judge->made_without_starts = true;
        sums = sums_under(judge, (struct reading){0});
    }
    const struct program *program = judge->program;
    fit->usable = share_of(&sums);
    fit->unknowable = reason_for_unknown(judge, &sums);
    if (!program->has_lines && !program->has_probes) {
        /* Without any location, a share that counted only the misses would mean nothing. */
        fit->usable = (struct share){.all = fit->usable.all, .unknown = fit->usable.all};
        fit->unknowable = *program->incomplete ? program->incomplete
                                               : "the program has neither lines nor .pseudo_probe";
    }
    fit->compared = share_is_unknown(fit->usable)           ? "names"
                    : judge->view.features & SPROF42_PROBES ? "probes"
                                                            : "lines";
    say_usable(judge, fit, sums.by_verdict[LEFT_OUT]);

    warn_of_unknown(judge, &sums, fit->usable.all);
    if (fit->usable.hits + fit->usable.unknown < fit->usable.all ||
        sums.by_verdict[UNKNOWN_HEAD_ZERO])
        explain_misses(judge, fit->usable, share_reaches(fit->usable, min_usable) == DEMAND_FAILED);
}
