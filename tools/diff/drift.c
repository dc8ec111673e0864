#include "diff/drift.h"

#include "support/load.h"
#include "support/parallel.h"
#include "support/progress.h"
#include "support/text.h"
#include "support/trim/trim.h"

#include <inttypes.h>

enum {
    FAR_FEWER = 5,              /* times: more than the traffic of two weeks differs by */
    COLLAPSED = 100,            /* times fewer: no usual week, whatever its proportions */
    STALE_FROM_PERCENT = 1,     /* less costs a build next to nothing */
    RELOCATED_FROM_POINTS = 30, /* another workload alone moves less within its functions */
    CALLS_FROM_TIMES = 2,       /* calls are fewer than records, and so vary more */
};

#define CALLS_FROM_POINTS 0.1 /* less would be printed as 100.0% */

static const char *const side_names[] = {"A", "B"};

/* ---- Causes that affect the whole profile ---- */

/* `message` is NULL for no cause. */
static void add_cause(struct drift *drift, const char *kind, const char *message) {
    if (message)
        POOL_ADD(&command_pool, drift->causes, (struct drift_cause){kind, message});
}

static char *far_fewer(const char *what, uint64_t in_a, uint64_t in_b) {
    int side = in_b < in_a;
    uint64_t fewer = side ? in_b : in_a, more = side ? in_a : in_b;
    if (more == 0)
        return pool_format(&command_pool, "both profiles have 0 %s", what);
    if (fewer > more / FAR_FEWER)
        return NULL;
    return pool_format(&command_pool, "%s has far fewer %s than %s: %" PRIu64 " against %" PRIu64,
                       side_names[side], what, side_names[!side], fewer, more);
}

static char *stale_checksums(const struct drift *drift) {
    double percent = 0;
    for (size_t i = 0; i < drift->pairing_count; i++) {
        const struct pairing *pairing = &drift->pairings[i];
        uint64_t checksums[2] = {0};
        for (int side = 0; side < 2 && pairing->functions[side]; side++)
            checksums[side] =
                drift->surveys[side].view.instances[pairing->functions[side]->instance].checksum;
        if (checksums[0] && checksums[1] && checksums[0] != checksums[1])
            percent += pairing->shares[1];
    }
    if (percent < (double)STALE_FROM_PERCENT)
        return NULL;
    return pool_format(&command_pool,
                       "the code changed: %.1f%% of the counts of B are in functions that have "
                       "another checksum in A",
                       percent);
}

/* Other counts bring other calls with them, so those must differ clearly more to be a cause. */
static char *other_calls(const struct drift *drift, const char *what, struct agreement agreement) {
    double percent = percentage(agreement.common, agreement.larger);
    if (!agreement.worst || 100 - percent < (double)CALLS_FROM_TIMES * (100 - drift->similarity) +
                                                (double)CALLS_FROM_POINTS)
        return NULL;
    struct text_buffer text;
    fprintf(text_open(&text),
            "the %s, which the similarity leaves out, are %.1f%% alike, and differ most in ", what,
            percent);
    drift_print_function(
        drift, agreement.worst,
        (struct printer){.stream = text.stream, .style = ESCAPE_TERMINAL, .longest = LONGEST_NAME});
    return text_keep(&text);
}

static void find_causes(struct drift *drift) {
    const struct sprof42_info *a = &drift->infos[0], *b = &drift->infos[1];
    if ((a->features ^ b->features) & SPROF42_PROBES)
        add_cause(drift, "probes",
                  pool_format(&command_pool,
                              "only %s is probe-based, so no location means the same in both",
                              side_names[(b->features & SPROF42_PROBES) != 0]));
    add_cause(drift, "renamed", drift->contrast.renamed);
    add_cause(drift, "discriminators", drift->contrast.discriminators);
    add_cause(drift, "checksums", stale_checksums(drift));
    if (!drift->causes.count &&
        drift->contrast.same_functions - drift->similarity >= (double)RELOCATED_FROM_POINTS)
        add_cause(drift, "locations",
                  pool_format(&command_pool,
                              "%.1f%% of the counts fall on the same functions, but at other "
                              "places: lines, inlining or the paths taken have changed",
                              drift->contrast.same_functions));
    add_cause(drift, "targets", other_calls(drift, "call targets", drift->targets));
    if (!drift->flattened) /* flattening estimates the heads */
        add_cause(drift, "heads", other_calls(drift, "heads", drift->heads));
    add_cause(drift, "samples", far_fewer("counts in all", a->samples, b->samples));
    add_cause(drift, "functions",
              far_fewer("functions", drift->surveys[0].view.function_count,
                        drift->surveys[1].view.function_count));
}

/* ---- The functions that changed most ---- */

/* CHANGE_COUNT for a function that has not changed, rounding errors aside. */
static enum drift_change change_of(const struct pairing *pairing) {
    if (pairing->cost <= (pairing->shares[0] + pairing->shares[1]) * 1e-9)
        return CHANGE_COUNT;
    if (pairing->shares[1] == 0)
        return CHANGE_VANISHED;
    return pairing->shares[0] == 0 ? CHANGE_APPEARED : CHANGE_MOVED;
}

/* Equal costs keep the order of the profiles. */
static int pairing_order(const void *first, const void *second) {
    const struct pairing *a = first, *b = second;
    enum drift_change a_change = change_of(a), b_change = change_of(b);
    if (a_change != b_change)
        return a_change < b_change ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    int side = a_change == CHANGE_APPEARED;
    uintptr_t a_place = (uintptr_t)a->functions[side], b_place = (uintptr_t)b->functions[side];
    return ORDER(a_place, b_place);
}

static void list_changes(struct drift *drift) {
    struct pairing *pairing = drift->pairings, *end = pairing + drift->pairing_count;
    qsort(pairing, drift->pairing_count, sizeof *pairing, pairing_order);
    for (enum drift_change change = 0; change < CHANGE_COUNT; change++) {
        struct change_list *list = &drift->changes[change];
        list->pairings = pairing;
        for (; pairing < end && change_of(pairing) == change; pairing++) {
            list->count++;
            list->cost += pairing->cost;
        }
    }
}

/* ---- The command ---- */

static void take_contrast(void *context) {
    struct drift *drift = context;
    struct census census = {.keying = drift->surveys->keying};
    census_add(&census, &drift->surveys[0]);
    drift->contrast = census_compare(&census, &drift->surveys[1], side_names[0], side_names[1]);
}

static int compare(struct drift *drift, struct sprof42_profile *const profiles[2], uint64_t seed) {
    const struct sprof42_info *infos = drift->infos;
    struct survey *surveys = drift->surveys;
    struct keying keying = {seed, (infos[0].features | infos[1].features) & SPROF42_HASHED};
    for (int side = 0; side < 2; side++)
        surveys[side] = (struct survey){.profile = profiles[side],
                                        .format = infos[side].format,
                                        .keying = keying,
                                        .pool = pool_within(&command_pool)};
    run_together((struct task){survey_take, &surveys[0]}, (struct task){survey_take, &surveys[1]});
    run_together((struct task){take_contrast, drift}, (struct task){drift_measure, drift});
    /* The verdict follows the three decimals that are printed. */
    drift->similarity = (double)(uint64_t)(drift->similarity * 1000 + 0.5) / 1000;
    drift->collapsed =
        drift->has_minimum && infos[0].samples && infos[1].samples <= infos[0].samples / COLLAPSED;
    drift->passed = drift->similarity >= drift->minimum && !drift->collapsed;
    find_causes(drift);
    list_changes(drift);

    progress_clear();
    (drift->json ? drift_print_json : drift_print_text)(drift);
    return drift->passed ? EXIT_DONE : EXIT_FAILED;
}

int drift_run(struct drift *drift, const struct sprof42_options *options) {
    struct sprof42_profile *profiles[2];
    int status =
        profiles_look_at((const char *const *)drift->paths, 2, options, drift->infos, profiles);
    /* Contexts and inlinees are two ways to say who called, and flat is the form that both have. */
    drift->flattened = (drift->infos[0].features ^ drift->infos[1].features) & SPROF42_CONTEXTS;
    struct sprof42_options lossy = *options;
    lossy.tolerance = SPROF42_LOSSY;
    for (int side = 0; side < 2 && !status; side++)
        status = profile_normalize(profiles[side], drift->paths[side], &lossy);
    double added;
    for (int side = 0; side < 2 && drift->flattened && !status; side++)
        status = profile_flatten(&profiles[side], drift->paths[side], &lossy, &added);
    if (status == EXIT_FAILED)
        status = EXIT_TROUBLE;
    if (!status)
        status = compare(drift, profiles, options->hash_seed);
    sprof42_profile_free(profiles[0]);
    sprof42_profile_free(profiles[1]);
    return status;
}
