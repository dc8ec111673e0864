/* The judgement of fit, as findings. */
#include "check/inspection.h"

#include "support/describe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_LISTED = 10,
};

static void tell_written(struct inspection *inspection, struct remark what,
                         struct text_buffer *message) {
    char *text = text_close(message);
    add_remark(inspection, what, "%s", text);
    free(text);
}

/* ---- The match share ---- */

static void tell_match(struct inspection *inspection, const struct fit_match *match) {
    struct fit_share share = match->share, existing = share;
    existing.hits += match->stale;
    struct text_buffer message;
    FILE *text = text_open(&message);
    if (share_is_unknown(share))
        fputs("no function of the profile has a symbol in the program", text);
    else
        fprintf(text, "%.2f%% of the totals are in functions that exist in the program",
                share_percent(existing));
    if (!share.unknown)
        fprintf(text, " (%" PRIu64 " of %" PRIu64 " function%s)",
                match->functions - match->missing_functions, match->functions,
                plural(match->functions));
    if (match->stale_functions)
        fprintf(text, ", and %.2f%% in those that are not stale", share_percent(share));
    if (match->missing_inlinees)
        fprintf(text, "; %.2f%% are in inlinees that it lacks",
                fit_percent(match->missing_inlinees, share.all));
    if (match->suffixed)
        fprintf(text,
                "; %.2f%% are under suffixed names that the compiler does not look up, which --for "
                "lists",
                fit_percent(match->suffixed, share.all));
    if (share.unknown)
        fprintf(text, "; that leaves out %.2f%% whose functions it may have inlined, as %s",
                fit_percent(share.unknown, share.all), match->unknowable);
    if (match->lacks_checksums)
        fputs("; checksums were not compared, which needs a --binary with .pseudo_probe_desc",
              text);
    tell_written(inspection, (struct remark){.rule = "MATCH-SHARE"}, &message);
}

/* Folds repeats as the library does: the last finding stands for itself and the rest. */
static void tell_absentees(struct inspection *inspection, const struct fit_match *match, bool stale,
                           uint64_t unfolded) {
    char name[SHOWN_NAME_SIZE], namesake[SHOWN_NAME_SIZE];
    double in_all = fit_percent(stale ? match->stale : match->missing, match->share.all);
    struct remark what = {stale ? "MATCH-STALE" : "MATCH-MISSING", name,
                          .at_most =
                              in_all < (double)NEGLIGIBLE_PERCENT ? SEVERITY_NOTE : SEVERITY_ERROR};
    uint64_t left = stale ? match->stale_functions : match->missing_functions;
    for (const struct fit_absentee *at = match->absentees; left; at++) {
        if (stale != !at->likely_cause)
            continue;
        what.count = unfolded-- ? 1 : left;
        left -= what.count;
        shown_name(at->name, name);
        double percent = fit_percent(at->totals, match->share.all);
        if (stale)
            add_remark(inspection, what,
                       "%.2f%% of the totals, but stale: the checksum is %" PRIu64
                       ", and in the program %" PRIu64,
                       percent, at->checksum, at->program_checksum);
        else
            add_remark(
                inspection, what,
                "%.2f%% of the totals, but no function of the program matches; likely cause: "
                "%s%s%s",
                percent, at->likely_cause, at->namesake ? "; the program has " : "",
                at->namesake ? shown_name(sprof42_name_of(at->namesake), namesake) : "");
    }
}

/* ---- The usable share ---- */

static void tell_usable(struct inspection *inspection, const struct fit *fit) {
    static const char *const choices[] = {
        [FIT_NAMED] = "",
        [FIT_BUILDER] = ", which built the program",
        [FIT_ASSUMED] = ", which is assumed",
    };
    struct fit_share share = fit->usable;
    struct text_buffer message;
    FILE *text = text_open(&message);
    if (share_is_unknown(share)) {
        fprintf(text, "the share that is usable by %s%s%s is unknown: %s", fit->consumer->name,
                choices[fit->choice], fit->choice == FIT_NAMED ? "" : ",", fit->unknowable);
    } else {
        bool probes = inspection->outcome.info.features & SPROF42_PROBES;
        fprintf(text, "%.2f%% of the record counts%s are usable by %s%s; compared names, %s",
                share_percent(share), share.unknown ? " that could be judged" : "",
                fit->consumer->name, choices[fit->choice],
                !probes                      ? "inline paths and line offsets"
                : fit->match.lacks_checksums ? "and whether the build has probes"
                                             : "inline paths, probe ids and checksums");
        if (fit->left_out)
            fprintf(text, "; left out %.2f%% at source line 0",
                    fit_percent(fit->left_out, share.all + fit->left_out));
        if (share.unknown)
            fprintf(text, "; %.2f%% could not be judged: %s", fit_percent(share.unknown, share.all),
                    fit->unknowable);
    }
    tell_written(inspection, (struct remark){.rule = "MATCH-USABLE"}, &message);
}

/* "main:3 > mix (app.c:17, count 9)" */
static void print_example(FILE *text, const struct fit_example *example) {
    char name[SHOWN_NAME_SIZE];
    fputs(shown_name(example->function, name), text);
    if (example->has_location) {
        fputc(':', text);
        print_location(text, example->location);
    }
    if (example->has_callee)
        fprintf(text, " > %s", shown_name(example->callee, name));
    fputs(" (", text);
    if (example->file) {
        const char *slash = strrchr(example->file, '/');
        fputs(shown_name(sprof42_name_of(slash ? slash + 1 : example->file), name), text);
        if (example->line > 0)
            fprintf(text, ":%" PRId64, example->line);
        fputs(", ", text);
    }
    if (example->other.size)
        fprintf(text, "%s %s, ", example->is_hidden ? "hidden by" : "the program has",
                shown_name(example->other, name));
    if (example->moved)
        fprintf(text, "offset %+" PRId32 ", ", example->moved);
    fprintf(text, "count %" PRIu64 ")", example->count);
}

static void tell_cause(struct inspection *inspection, const struct fit_cause *cause, fit_sum all) {
    static const char *const parties[] = {
        [FIT_PRODUCER] = "producer", [FIT_BUILD] = "build", [FIT_COMPILER] = "compiler"};
    const struct fit_wording *wording = &cause->wording;
    struct text_buffer message;
    FILE *text = text_open(&message);
    double percent = fit_percent(cause->counts, all);
    fprintf(text, "%s%.2f%% of the record counts %s", percent > 0 ? "" : "under ",
            percent > 0 ? percent : 0.01, wording->phrase);
    if (cause->misplaced && cause->examples[0].count)
        fprintf(text, "; %.2f%% go to the wrong code", fit_percent(cause->misplaced, all));
    if (cause->rescued)
        fprintf(text, "; the compiler still gives %.2f%% to the last function's own body",
                fit_percent(cause->rescued, all));
    if (wording->party != FIT_UNCLEAR)
        fprintf(text, "; the loss is the %s's", parties[wording->party]);
    for (size_t i = 0; i < FIT_EXAMPLES && cause->examples[i].count; i++) {
        fputs(i ? ", " : "; hottest: ", text);
        print_example(text, &cause->examples[i]);
    }
    tell_written(inspection, (struct remark){.rule = wording->rule, .fix = wording->fix}, &message);
}

void tell_fit(struct inspection *inspection, uint64_t max_repeats) {
    const struct fit *fit = &inspection->outcome.fit;
    tell_match(inspection, &fit->match);
    tell_absentees(inspection, &fit->match, false, max_repeats ? max_repeats : DEFAULT_LISTED);
    tell_absentees(inspection, &fit->match, true, max_repeats ? max_repeats : DEFAULT_LISTED);
    tell_usable(inspection, fit);
    for (size_t i = 0; i < fit->cause_count; i++)
        if (fit->causes[i].deserves_warning)
            tell_cause(inspection, &fit->causes[i], fit->usable.all);
}
