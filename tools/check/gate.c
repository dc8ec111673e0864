/* What fails a file that conforms: the options' demands, and those that need no option. */
#include "check/inspection.h"

#include "support/describe.h"

#include <inttypes.h>
#include <string.h>

/* The default gate. docs/fit.md has the measurements. */

/* A right profile loses up to a tenth against the build that was optimised with it. */
static const double DEFAULT_FLOOR_PERCENT = 85;
/* It loses next to nothing to a cause that can be named. */
static const double COSTLY_PERCENT = 5;

bool only_reports(const struct demands *demands) {
    return demands->min_usable.given && demands->min_usable.percent <= 0;
}

double usable_floor(const struct demands *demands) {
    return demands->min_usable.given ? demands->min_usable.percent : DEFAULT_FLOOR_PERCENT;
}

void gate_format(struct inspection *inspection) {
    const struct sprof42_info *info = &inspection->outcome.info;
    uint32_t formats = inspection->demands->formats;
    bool not_looked_at = !info->format && info->verdict >= SPROF42_LIMIT;
    if (!formats || formats >> info->format & 1 || not_looked_at)
        return;
    char expected[128] = "";
    const struct sprof42_format_facts *facts;
    for (enum sprof42_format f = SPROF42_TEXT; (facts = sprof42_format_facts(f)); f++) {
        size_t used = strlen(expected);
        if (formats >> f & 1)
            snprintf(expected + used, sizeof expected - used, "%s%s", used ? " or " : "",
                     facts->name);
    }
    add_remark(inspection, (struct remark){.rule = "GATE-FORMAT"}, "the format is %s, expected %s",
               sprof42_format_facts(info->format)->name, expected);
}

/* ---- Against the program ---- */

static bool falls_short(struct fit_share share, double floor) {
    return fit_percent(share.hits + share.unknown, share.all) < floor;
}

static bool reaches(struct fit_share share, double floor) {
    return fit_percent(share.hits, share.all) >= floor;
}

static struct remark undecided(struct inspection *inspection, const char *fix) {
    inspection->undecided = true;
    return (struct remark){.rule = "MATCH-UNKNOWN", .fix = fix};
}

static void gate_match(struct inspection *inspection, double floor) {
    const struct fit_match *match = &inspection->outcome.fit.match;
    if (falls_short(match->share, floor))
        add_remark(inspection, (struct remark){.rule = "GATE-MATCH"},
                   "%.2f%% of the totals match the program, expected at least %g%%",
                   share_percent(match->share), floor);
    else if (!reaches(match->share, floor))
        add_remark(inspection, undecided(inspection, NULL), "--min-match cannot be decided: %s",
                   match->unknowable);
}

/* Returns whether it failed. With --min-match alone, that option has judged the functions that are
 * missing or stale, and asks for no verdict on locations that are unknown. */
static bool gate_usable(struct inspection *inspection) {
    const struct fit *fit = &inspection->outcome.fit;
    const struct demands *demands = inspection->demands;
    bool beside_match = demands->min_match.given && !demands->min_usable.given;
    double floor = usable_floor(demands);
    struct fit_share share = fit->usable;
    share.all -= beside_match ? fit->unmatched : 0;
    if (falls_short(share, floor) && (share.all || !beside_match)) {
        add_remark(inspection, (struct remark){.rule = "GATE-USABLE"},
                   "%.2f%% of the record counts are usable, expected at least %g%%",
                   share_percent(fit->usable), floor);
        return true;
    }
    if (!reaches(share, floor) && !beside_match)
        add_remark(
            inspection, undecided(inspection, fit->unknowable_fix),
            "whether %g%% of the record counts are usable cannot be decided, as %.2f%% cannot "
            "be judged: %s",
            floor, fit_percent(share.unknown, share.all), fit->unknowable);
    return false;
}

static void gate_cost(struct inspection *inspection, const char *rule, double percent) {
    if (percent >= COSTLY_PERCENT)
        add_remark(inspection, (struct remark){.rule = "GATE-CAUSE"},
                   "%s costs %.2f%% of the record counts, expected less than %g%%", rule, percent,
                   COSTLY_PERCENT);
}

/* A cause whose party is unclear, such as a missing function, is no named mistake. */
static void gate_causes(struct inspection *inspection) {
    const struct fit *fit = &inspection->outcome.fit;
    for (size_t i = 0; i < fit->cause_count; i++) {
        const struct fit_cause *cause = &fit->causes[i];
        const char *rule = cause->wording.rule;
        bool is_judged = inspection->demands->min_match.given && cause->is_about_names;
        if (cause->wording.party == FIT_UNCLEAR || is_judged ||
            selection_ignores(inspection->selection, sprof42_rule_find(rule)))
            continue;
        fit_sum cost = cause->lost + cause->misplaced;
        double least = fit_percent(cost, fit->usable.all);
        double most = fit_percent(cost + cause->in_doubt, fit->usable.all);
        gate_cost(inspection, rule, least);
        if (least < COSTLY_PERCENT && most >= COSTLY_PERCENT && !inspection->undecided)
            add_remark(
                inspection, undecided(inspection, "Remove that cause."),
                "%s costs between %.2f%% and %.2f%% of the record counts, expected less "
                "than %g%%: "
                "the program does not show whether the compiler gives them to their function",
                rule, least, most, COSTLY_PERCENT);
    }
}

static void gate_refusal(struct inspection *inspection) {
    const struct fit *fit = &inspection->outcome.fit;
    struct fit_refusal refusal = fit->refusal;
    char file[SHOWN_NAME_SIZE];
    bool lenient = only_reports(inspection->demands);
    if (refusal.stale && refusal.file)
        add_remark(inspection,
                   (struct remark){.rule = "GATE-BUILD",
                                   .at_most = lenient ? SEVERITY_WARNING : SEVERITY_ERROR},
                   "%s would stop the build with an error: %" PRIu64 " of the %" PRIu64
                   " hot functions of %s are stale",
                   fit->consumer->name, refusal.stale, refusal.hot,
                   shown_name(sprof42_name_of(refusal.file), file));
    else if (refusal.stale && !lenient)
        add_remark(inspection, undecided(inspection, "Give --binary a build with -g."),
                   "%" PRIu64 " hot functions are stale, which stops the build if they are in one "
                   "source file, and the program does not show its files",
                   refusal.stale);
}

static void gate_fit(struct inspection *inspection) {
    const struct demands *demands = inspection->demands;
    bool has_floor = demands->min_match.given || demands->min_usable.given;
    if (demands->min_match.given)
        gate_match(inspection, demands->min_match.percent);
    else if (demands->has_symbols && !has_floor)
        gate_match(inspection, DEFAULT_FLOOR_PERCENT);
    if (demands->has_symbols && !demands->min_usable.given)
        return;
    bool failed = gate_usable(inspection);
    if (!failed && !demands->min_usable.given)
        gate_causes(inspection);
    gate_refusal(inspection);
    if (!has_floor && inspection->outcome.fit.choice == FIT_ASSUMED && !inspection->undecided)
        add_remark(
            inspection, undecided(inspection, "Name the compiler that will use it with --for."),
            "the program does not name a compiler release whose behaviour has been measured");
}

void gate_content(struct inspection *inspection) {
    const struct demands *demands = inspection->demands;
    const struct outcome *outcome = &inspection->outcome;
    const struct sprof42_info *info = &outcome->info;
    if (info->functions < demands->min_functions)
        add_remark(inspection, (struct remark){.rule = "GATE-FUNCTIONS"},
                   "the profile has %" PRIu64 " function%s, expected at least %" PRIu64,
                   info->functions, plural(info->functions), demands->min_functions);
    if (info->samples < demands->min_samples)
        add_remark(inspection, (struct remark){.rule = "GATE-SAMPLES"},
                   "the record counts add up to %" PRIu64 ", expected at least %" PRIu64,
                   info->samples, demands->min_samples);
    if (outcome->compared)
        gate_fit(inspection);
    /* Where locations were compared, the usable share has counted these names. */
    if (inspection->has_unfound && !demands->min_match.given && !demands->min_usable.given &&
        (!outcome->compared || share_is_unknown(outcome->fit.usable)))
        gate_cost(inspection, "PORT-LOOKUP",
                  fit_percent(inspection->content.unfound, inspection->content.counts));
}
