/* Compares a profile with what the recording supports. Right producers differ, so the recording is
 * counted in each accepted way and the nearest is taken. If none is near, a way of counting wrongly
 * that is much nearer names the mistake. SPEC.md's chapter on counting lists the choices. */
#include "program/counts/judging.h"

#include <inttypes.h>

/* The shares that may be wrong. A timer's counts depend so much on how a sample is spread over its
 * block that only gross differences mean anything. */
static const double tolerance = 0.01, timer_loss_tolerance = 0.05, timer_tolerance = 0.6,
                    rounding = 1e-5;
/* A head may be off by this much of itself. */
static const double head_margin = 0.05;
/* AutoFDO drops a function with no more samples than this, or than this share of them all. */
static const double small_function = 10, small_share = 5e-6;

/* One way of counting, and how far the profile is from it. */
struct attempt {
    struct way way;
    struct counts counts;
    const uint64_t *due_calls; /* by record: the sum of its targets in `counts` */
    double scale;              /* of the profile's counts to these */
    struct faults faults;      /* of the records */
    double missing;            /* the part of the faults where the profile has too little */
};

struct comparison {
    struct judging *judging;
    struct pool *pool;
    struct outline outline;
    struct claims claims;
    /* By top-level body. */
    double *samples, *claimed, all_samples;
    uint64_t *claimed_calls; /* by record */
    struct attempt nearest;
};

static uint32_t top_of(const struct comparison *comparison, uint32_t record) {
    const struct outline *outline = &comparison->outline;
    return outline->bodies.items[outline->records.items[record].body].top;
}

static bool is_optional(const struct comparison *comparison, uint32_t record) {
    const struct record *item = &comparison->outline.records.items[record];
    return item->has_no_line || comparison->outline.bodies.items[item->body].is_left_out;
}

/* Lost functions are judged apart. */
static bool is_compared(const struct comparison *comparison, uint32_t record) {
    return comparison->claimed[top_of(comparison, record)] > 0 && !is_optional(comparison, record);
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

static double outside(double value, double least, double most) {
    return value < least ? least - value : value > most ? value - most : 0;
}

/* ---- Examples ---- */

static const char *describe_function(void *context, uint32_t body) {
    struct comparison *comparison = context;
    const struct outline *outline = &comparison->outline;
    return name_text(comparison->pool, function_name(outline->recording->program,
                                                     outline->bodies.items[body].function));
}

static const char *place_of(struct comparison *comparison, uint32_t record) {
    const struct body *bodies = comparison->outline.bodies.items;
    struct pool *pool = comparison->pool;
    uint32_t body = comparison->outline.records.items[record].body;
    const char *text =
        pool_format(pool, "%s:%s", describe_function(comparison, body),
                    location_text(pool, comparison->outline.records.items[record].location));
    return bodies[body].top == body ? text
                                    : pool_format(pool, "%s in %s", text,
                                                  describe_function(comparison, bodies[body].top));
}

static const char *with_counts(struct comparison *comparison, const char *item, uint64_t claimed,
                               uint64_t counted) {
    return pool_format(comparison->pool, "%s (%" PRIu64 ", expected %.0f)", item, claimed,
                       (double)counted * comparison->nearest.scale);
}

static const char *describe_record(void *context, uint32_t record) {
    struct comparison *comparison = context;
    return with_counts(comparison, place_of(comparison, record), comparison->claims.records[record],
                       comparison->nearest.counts.records[record]);
}

static const char *describe_head(void *context, uint32_t body) {
    struct comparison *comparison = context;
    const struct counts *counts = &comparison->nearest.counts;
    bool by_calls = comparison->outline.recording->has_branch_records;
    return with_counts(comparison, describe_function(comparison, body),
                       comparison->claims.heads[body],
                       by_calls ? counts->calls[body] : counts->entries[body]);
}

static const char *describe_target(void *context, uint32_t index) {
    struct comparison *comparison = context;
    const struct target *target = &comparison->outline.targets.items[index];
    struct sprof42_name callee =
        function_name(comparison->outline.recording->program, target->function);
    const char *call =
        pool_format(comparison->pool, "%s from %s", name_text(comparison->pool, callee),
                    place_of(comparison, target->record));
    return with_counts(comparison, call, comparison->claims.targets[index],
                       comparison->nearest.counts.targets[index]);
}

/* ---- The common scale, and the distance ---- */

struct ratio {
    double value, weight;
};

static int compare_ratios(const void *left, const void *right) {
    return ORDER(((const struct ratio *)left)->value, ((const struct ratio *)right)->value);
}

/* The median of claimed to counted, with each item weighed by its count. 1 if there is none. */
static double scale_of(struct pool *pool, const uint64_t *claimed, const uint64_t *counted,
                       size_t count) {
    LIST(struct ratio) ratios = {0};
    double half = 0, scale = 1;
    for (size_t i = 0; i < count; i++) {
        if (claimed[i] && counted[i]) {
            POOL_ADD(pool, ratios,
                     (struct ratio){(double)claimed[i] / (double)counted[i], (double)counted[i]});
            half += (double)counted[i] / 2;
        }
    }
    LIST_SORT(ratios, compare_ratios);
    for (size_t i = 0; i < ratios.count && half >= 0; i++) {
        scale = ratios.items[i].value;
        half -= ratios.items[i].weight;
    }
    pool_release(ratios.items);
    return scale;
}

/* A record may have been raised to its targets, and whether those are right is judged apart. */
static void measure(const struct comparison *comparison, struct attempt *attempt) {
    attempt->faults = (struct faults){0};
    attempt->missing = 0;
    const uint64_t *due_calls = attempt->due_calls;
    for (uint32_t i = 0; i < comparison->outline.records.count; i++) {
        if (!is_compared(comparison, i))
            continue;
        double counted = (double)attempt->counts.records[i];
        double claimed = (double)comparison->claims.records[i] / attempt->scale;
        double called = (double)comparison->claimed_calls[i] / attempt->scale;
        double gap =
            outside(claimed, counted, larger(counted, larger(called, (double)due_calls[i])));
        faults_add(&attempt->faults, i, gap);
        attempt->faults.all += larger(claimed, counted);
        attempt->missing += claimed < counted ? gap : 0;
    }
    attempt->faults.wrong += comparison->claims.unknown / attempt->scale;
    attempt->faults.all += comparison->claims.unknown / attempt->scale;
}

/* The claimed records, as they would be if none had been raised to its targets. */
static const uint64_t *unraised_claims(const struct comparison *comparison,
                                       const struct attempt *attempt) {
    size_t count = comparison->outline.records.count;
    const uint64_t *due_calls = attempt->due_calls, *counted = attempt->counts.records;
    uint64_t *claims = pool_allocate(comparison->pool, count, sizeof *claims);
    for (size_t i = 0; i < count; i++) {
        claims[i] = comparison->claims.records[i];
        if (due_calls[i] > counted[i] && claims[i] == comparison->claimed_calls[i])
            claims[i] = (uint64_t)((fit_sum)claims[i] * counted[i] / due_calls[i]);
    }
    return claims;
}

static struct attempt attempt_at(const struct comparison *comparison, struct way way) {
    struct attempt attempt = {.way = way, .counts = counts_of(&comparison->outline, way)};
    attempt.due_calls = calls_by_record(&comparison->outline, attempt.counts.targets);
    attempt.scale = scale_of(comparison->pool, unraised_claims(comparison, &attempt),
                             attempt.counts.records, comparison->outline.records.count);
    measure(comparison, &attempt);
    return attempt;
}

static double distance(const struct attempt *attempt) {
    return faults_share(&attempt->faults);
}

static void find_nearest(struct comparison *comparison) {
    static const struct way with_branches[] = {
        {.reach = AS_RECORDED}, {.reach = NOT_PAST_CALLS}, {.reach = PAST_FUNCTIONS}};
    static const struct way without_branches[] = {
        {.reach = OVER_BLOCK},
        {.reach = AS_RECORDED},
        {.reach = AS_RECORDED, .swaps_sum_and_greatest = true}};
    const struct recording *recording = comparison->outline.recording;
    const struct way *ways = recording->has_branch_records ? with_branches : without_branches;
    comparison->nearest = attempt_at(comparison, ways[0]);
    size_t count = ARRAY_SIZE(with_branches), units = recording->has_periods ? UNIT_COUNT : 1;
    for (size_t i = 1; i < units * count && distance(&comparison->nearest) > 0; i++) {
        struct way way = ways[i % count];
        way.unit = (enum unit)(i / count);
        struct attempt attempt = attempt_at(comparison, way);
        if (distance(&attempt) < distance(&comparison->nearest))
            comparison->nearest = attempt;
    }
}

/* ---- Records ---- */

static void report_records(struct comparison *comparison, const char *rule,
                           const struct faults *faults, const char *what) {
    report_faults(comparison->judging, rule, faults, what, describe_record, comparison);
}

/* That is no excuse for a profile that has none of the sampled functions. */
static bool is_small(const struct comparison *comparison, uint32_t top) {
    return comparison->nearest.faults.all > 0 &&
           comparison->samples[top] <=
               larger(small_function, small_share * comparison->all_samples);
}

static void judge_lost_functions(struct comparison *comparison) {
    const struct outline *outline = &comparison->outline;
    bool *is_due = pool_allocate(comparison->pool, outline->bodies.count, sizeof *is_due);
    for (uint32_t i = 0; i < outline->records.count; i++)
        is_due[top_of(comparison, i)] |=
            comparison->nearest.counts.records[i] && !is_optional(comparison, i);
    struct faults faults = {.all = comparison->all_samples};
    for (uint32_t top = 0; top < outline->bodies.count; top++)
        if (is_due[top] && comparison->claimed[top] <= 0 && !is_small(comparison, top))
            faults_add(&faults, top, comparison->samples[top]);
    if (faults_share(&faults) > tolerance)
        report_faults(comparison->judging, "SAMPLES-LOST-FUNCTIONS", &faults,
                      "of the samples are in functions for which the profile has no counts",
                      describe_function, comparison);
}

/* Reports the mistake, and takes its scale, if counting so leaves at most `most` of the faults. */
static bool is_explained(struct comparison *comparison, struct way way, double most,
                         const char *rule, const char *what) {
    if (distance(&comparison->nearest) < rounding)
        return false;
    struct attempt attempt = attempt_at(comparison, way);
    /* A mistake that does little harm in this program is still one, if it explains nearly all. */
    double before = distance(&comparison->nearest);
    if (distance(&attempt) > (before > tolerance ? most : 0.05) * before)
        return false;
    /* The instructions of a line can only be estimated, and so can the scale of their sums. */
    const struct counts *counts = &comparison->nearest.counts;
    size_t targets = comparison->outline.targets.count;
    comparison->nearest.scale =
        way.swaps_sum_and_greatest && distance(&attempt) > tolerance
            ? scale_of(comparison->pool, comparison->claims.targets, counts->targets, targets)
            : attempt.scale;
    measure(comparison, &comparison->nearest);
    report_records(comparison, rule, &comparison->nearest.faults, what);
    return true;
}

static bool lacks_factor(struct comparison *comparison, double most) {
    struct way way = comparison->nearest.way;
    way.drops_factor = true;
    return is_explained(comparison, way, most, "SAMPLES-FACTOR",
                        "of the record counts are wrong, as they lack their duplication factor");
}

static bool swaps_sum_and_greatest(struct comparison *comparison) {
    struct way way = comparison->nearest.way;
    way.swaps_sum_and_greatest = true;
    if (comparison->outline.places == PROGRAM_PROBES)
        return is_explained(comparison, way, 0.25, "SAMPLES-PROBE-COPIES",
                            "of the record counts are wrong, as they are the greatest among a "
                            "probe's copies, not their sum");
    return is_explained(comparison, way, 0.7, "SAMPLES-SUMMED",
                        "of the record counts are wrong, as they are sums over a line's "
                        "instructions, not the greatest count");
}

/* Returns whether the scale is known well enough to judge heads and targets. */
static bool judge_records(struct comparison *comparison) {
    struct attempt *nearest = &comparison->nearest;
    if (lacks_factor(comparison, 0.25) || swaps_sum_and_greatest(comparison) ||
        distance(nearest) <= tolerance)
        return true;
    /* A producer that lost samples of most records has a median below its true scale. */
    struct attempt unscaled = *nearest;
    unscaled.scale = 1;
    measure(comparison, &unscaled);
    if (unscaled.faults.wrong - unscaled.missing <= tolerance * unscaled.faults.all &&
        unscaled.missing < 0.9 * unscaled.faults.all)
        *nearest = unscaled;
    if (nearest->missing > 0.9 * nearest->faults.wrong)
        report_records(comparison, "SAMPLES-LOST", &nearest->faults,
                       "of the record counts that the recording gives are missing");
    else
        report_records(comparison, "SAMPLES-UNEXPLAINED", &nearest->faults,
                       "of the record counts differ from the recording's, at any scale");
    return false;
}

/* However a sample is spread, its own location gets a count, and other functions get none. */
static void judge_timer_records(struct comparison *comparison) {
    const struct outline *outline = &comparison->outline;
    struct way own = {.reach = AS_RECORDED,
                      .swaps_sum_and_greatest = outline->places == PROGRAM_LINES};
    const uint64_t *sampled = counts_of(outline, own).records;
    const uint64_t *spread = counts_of(outline, (struct way){.reach = OVER_BLOCK}).records;
    struct faults lost = {0}, invented = {.wrong = comparison->claims.unknown,
                                          .all = comparison->claims.unknown};
    for (uint32_t i = 0; i < outline->records.count; i++) {
        if (!is_compared(comparison, i))
            continue;
        double claimed = (double)comparison->claims.records[i];
        lost.all += (double)sampled[i];
        invented.all += claimed;
        faults_add(&lost, i, claimed > 0 ? 0 : (double)sampled[i]);
        faults_add(&invented, i,
                   comparison->samples[top_of(comparison, i)] > 0 || spread[i] ? 0 : claimed);
    }
    if (faults_share(&lost) > timer_loss_tolerance)
        report_records(comparison, "SAMPLES-LOST", &lost,
                       "of the samples are at locations for which the profile has no count");
    else if (faults_share(&invented) > tolerance)
        report_records(comparison, "SAMPLES-UNEXPLAINED", &invented,
                       "of the record counts are in functions that have no samples");
    else if (!lacks_factor(comparison, 0.05) && distance(&comparison->nearest) > timer_tolerance)
        report_records(comparison, "SAMPLES-UNEXPLAINED", &comparison->nearest.faults,
                       "of the record counts differ from the recording's, at any scale");
}

/* ---- Calls ---- */

/* A producer may leave out a branch from outside, a loop to the entry, and the calls to and from a
 * function that it dropped. */
static bool is_certain(const struct comparison *comparison, const struct call *call) {
    return call->target != SPROF42_NONE && !call->is_doubtful &&
           comparison->claimed[call->callee] > 0 &&
           comparison->claimed[top_of(comparison,
                                      comparison->outline.targets.items[call->target].record)] > 0;
}

/* A wrong head spoils its whole function, so it weighs as the function's samples. */
static void judge_heads(struct comparison *comparison) {
    const struct outline *outline = &comparison->outline;
    const struct attempt *nearest = &comparison->nearest;
    double *certain = pool_allocate(comparison->pool, outline->bodies.count, sizeof *certain);
    for (size_t i = 0; i < outline->calls.count; i++) {
        const struct call *call = &outline->calls.items[i];
        if (is_certain(comparison, call))
            certain[call->callee] += (double)call->weight.by[nearest->way.unit];
    }
    struct faults faults = {.all = comparison->all_samples};
    for (uint32_t top = 0; top < outline->bodies.count; top++) {
        double head = (double)comparison->claims.heads[top];
        double entry = (double)nearest->counts.entries[top] * nearest->scale;
        double least = certain[top] * nearest->scale * (1 - head_margin);
        double most = (double)nearest->counts.calls[top] * nearest->scale * (1 + head_margin);
        bool is_right = outline->recording->has_branch_records
                            ? (head >= least - 1 && head <= most + 1) ||
                                  outside(head, entry, entry) <= 1 + head_margin * entry
                            : head <= comparison->claimed[top] + entry + 1;
        if (comparison->claimed[top] > 0 && !is_right)
            faults_add(&faults, top, comparison->samples[top]);
    }
    if (faults_share(&faults) > tolerance)
        report_faults(comparison->judging, "SAMPLES-HEADS", &faults,
                      "of the samples are in functions with a wrong head", describe_head,
                      comparison);
}

static void judge_targets(struct comparison *comparison) {
    const struct outline *outline = &comparison->outline;
    const struct attempt *nearest = &comparison->nearest;
    double *certain = pool_allocate(comparison->pool, outline->targets.count, sizeof *certain);
    for (size_t i = 0; i < outline->calls.count; i++) {
        const struct call *call = &outline->calls.items[i];
        if (is_certain(comparison, call))
            certain[call->target] += (double)call->weight.by[nearest->way.unit];
    }
    struct faults faults = {0};
    for (uint32_t i = 0; i < outline->targets.count; i++) {
        double claimed = (double)comparison->claims.targets[i] / nearest->scale;
        if (!is_compared(comparison, outline->targets.items[i].record))
            continue;
        faults_add(&faults, i, outside(claimed, certain[i], (double)nearest->counts.targets[i]));
        faults.all += larger(claimed, certain[i]);
    }
    if (faults_share(&faults) > tolerance)
        report_faults(comparison->judging, "SAMPLES-TARGETS", &faults,
                      "of the counts of call targets are wrong", describe_target, comparison);
}

/* ---- The whole ---- */

static void weigh_functions(struct comparison *comparison) {
    const struct outline *outline = &comparison->outline;
    const struct tally *tally = recording_code(outline->recording);
    comparison->samples = pool_allocate(comparison->pool, outline->bodies.count, sizeof(double));
    comparison->claimed = pool_allocate(comparison->pool, outline->bodies.count, sizeof(double));
    for (size_t i = 0; i < tally->count; i++) {
        const struct code_span *span = span_of_sample(outline, tally->items[i].pair.first);
        uint32_t body = span ? outline->body_of_copy[span->copy] : 0;
        double samples = body ? (double)tally->items[i].weight.by[BY_SAMPLES] : 0;
        if (body)
            comparison->samples[outline->bodies.items[body - 1].top] += samples;
        comparison->all_samples += samples;
    }
    for (uint32_t i = 0; i < outline->records.count; i++)
        comparison->claimed[top_of(comparison, i)] += (double)comparison->claims.records[i];
    comparison->claimed_calls = calls_by_record(outline, comparison->claims.targets);
}

static const char *why_undecided(const struct comparison *comparison, struct account account) {
    const struct program *program = comparison->outline.recording->program;
    const char *lack = program_lacks_places(program, comparison->outline.places);
    if (comparison->judging->view.features & (SPROF42_CONTEXTS | SPROF42_PREINLINED))
        return "calling contexts and pre-inlined profiles are not compared with a recording";
    if (lack)
        return pool_format(comparison->pool, "the program gives no sample a location: %s", lack);
    if (*program->incomplete && comparison->outline.places == PROGRAM_LINES &&
        (double)account.unlocated > tolerance * (double)account.located)
        return program->incomplete;
    return account.located ? NULL : "no sample of the recording has a location in the program";
}

static void report_agreement(struct comparison *comparison, struct account account,
                             const char *extent) {
    const struct attempt *nearest = &comparison->nearest;
    bool drops_most = !account.has_branch_records && nearest->way.reach == AS_RECORDED &&
                      comparison->outline.places == PROGRAM_PROBES;
    report_counts(
        comparison->judging, "SAMPLES-SHARE",
        pool_format(comparison->pool,
                    "%.2f%% of the record counts in the profile's functions agree with "
                    "the recording's %" PRIu64 " %s in the program, at a scale of %.4g; %s%s",
                    100 - 100 * distance(nearest), account.located,
                    account.has_branch_records ? "ranges" : "samples", nearest->scale, extent,
                    drops_most ? "; it seems to drop the samples between probes" : ""));
}

static void judge_against_recording(struct judging *judging) {
    const struct count_request *request = judging->request;
    struct profile_kind kind =
        profile_kind_for(request->program, request->options->consumer, request->format);
    kind.features = judging->view.features;
    struct comparison comparison = {
        .judging = judging,
        .pool = &judging->pool,
        .outline = outline_new(&judging->pool, request->recording, kind, function_by_any_name)};
    struct account account = account_of(&comparison.outline);
    const char *reason = why_undecided(&comparison, account);
    if (reason) {
        judging->is_undecided = true;
        report_counts(judging, "SAMPLES-UNKNOWN",
                      pool_format(comparison.pool, "--samples cannot be decided: %s", reason));
        return;
    }
    comparison.claims = claims_of(judging, &comparison.outline);
    weigh_functions(&comparison);
    find_nearest(&comparison);
    judge_lost_functions(&comparison);
    const char *extent = "heads and call targets were not compared, as the scale is in doubt";
    if (!account.has_branch_records) {
        judge_timer_records(&comparison);
        judge_heads(&comparison);
        extent = "without branch records, only lost samples and gross differences can be found";
    } else if (judge_records(&comparison)) {
        judge_heads(&comparison);
        judge_targets(&comparison);
        extent = "heads and call targets were compared too";
    }
    report_agreement(&comparison, account, extent);
}

static void judge(void *context) {
    struct judging *judging = context;
    judge_contradictions(judging);
    if (judging->request->recording)
        judge_against_recording(judging);
}

enum sprof42_status counts_judge(const struct count_request *request) {
    struct judging judging = {.request = request, .view = sprof42_profile_view(request->profile)};
    bool done = pool_try(&judging.pool, judge, &judging);
    pool_empty(&judging.pool);
    return !done ? SPROF42_NO_MEMORY : judging.is_undecided ? SPROF42_UNSUPPORTED : SPROF42_OK;
}
