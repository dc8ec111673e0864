#include "drift/drift.h"

#include "drift/census.h"
#include "support/load.h"
#include "support/parallel.h"
#include "support/progress.h"
#include "support/text.h"
#include "trim/rebuild.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    FAR_FEWER = 5, /* times */
    STALE_FROM_PERCENT = 1,
    RELOCATED_FROM_POINTS = 30,
};

static const char *const side_names[] = {"A", "B"};

/* ---- Causes that affect the whole profile ---- */

/* Takes `message`, which may be NULL for no cause. */
static void add_cause(struct drift *drift, const char *kind, char *message) {
    if (message)
        drift->causes[drift->cause_count++] = (struct cause){kind, message};
}

static char *far_fewer(const char *what, uint64_t in_a, uint64_t in_b) {
    int side = in_b < in_a;
    uint64_t fewer = side ? in_b : in_a, more = side ? in_a : in_b;
    if (more == 0)
        return must_format("neither profile has any %s", what);
    if (fewer > more / FAR_FEWER)
        return NULL;
    return must_format("%s has far fewer %s than %s: %" PRIu64 " against %" PRIu64,
                       side_names[side], what, side_names[!side], fewer, more);
}

static char *stale_checksums(const struct drift *drift) {
    double percent = 0;
    for (size_t i = 0; i < drift->similarity.count; i++) {
        const struct pairing *pairing = &drift->similarity.pairings[i];
        uint64_t checksums[2] = {0};
        for (int side = 0; side < 2 && pairing->functions[side]; side++)
            checksums[side] =
                drift->surveys[side].view.instances[pairing->functions[side]->instance].checksum;
        if (checksums[0] && checksums[1] && checksums[0] != checksums[1])
            percent += pairing->shares[1];
    }
    if (percent < STALE_FROM_PERCENT)
        return NULL;
    return must_format("the code changed: %.1f%% of the samples of B are in functions that have "
                       "another checksum in A",
                       percent);
}

static void find_causes(struct drift *drift, struct contrast contrast) {
    const struct sprof42_info *a = &drift->infos[0], *b = &drift->infos[1];
    if ((a->features ^ b->features) & SPROF42_PROBES)
        add_cause(drift, "probes",
                  must_format("only %s is probe-based, so no location means the same in both",
                              side_names[(b->features & SPROF42_PROBES) != 0]));
    add_cause(drift, "renamed", contrast.renamed);
    add_cause(drift, "discriminators", contrast.discriminators);
    add_cause(drift, "checksums", stale_checksums(drift));
    if (!drift->cause_count &&
        contrast.same_functions - drift->similarity.percent >= RELOCATED_FROM_POINTS)
        add_cause(drift, "locations",
                  must_format("%.1f%% of the samples fall on the same functions, but at other "
                              "places: lines, inlining or the paths taken have changed",
                              contrast.same_functions));
    add_cause(drift, "samples", far_fewer("samples", a->samples, b->samples));
    add_cause(drift, "functions",
              far_fewer("functions", drift->surveys[0].view.function_count,
                        drift->surveys[1].view.function_count));
}

/* ---- The functions that changed most ---- */

/* CHANGE_COUNT for a function that has not changed, rounding errors aside. */
static enum change change_of(const struct pairing *pairing) {
    if (pairing->cost <= (pairing->shares[0] + pairing->shares[1]) * 1e-9)
        return CHANGE_COUNT;
    if (pairing->shares[1] == 0)
        return CHANGE_VANISHED;
    return pairing->shares[0] == 0 ? CHANGE_APPEARED : CHANGE_MOVED;
}

/* Equal costs keep the order of the profiles. */
static int pairing_order(const void *first, const void *second) {
    const struct pairing *a = first, *b = second;
    enum change a_change = change_of(a), b_change = change_of(b);
    if (a_change != b_change)
        return a_change < b_change ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    int side = a_change == CHANGE_APPEARED;
    uintptr_t a_place = (uintptr_t)a->functions[side], b_place = (uintptr_t)b->functions[side];
    return ORDER(a_place, b_place);
}

static void list_changes(struct drift *drift) {
    struct pairing *pairing = drift->similarity.pairings, *end = pairing + drift->similarity.count;
    qsort(pairing, drift->similarity.count, sizeof *pairing, pairing_order);
    for (enum change change = 0; change < CHANGE_COUNT; change++) {
        struct change_list *list = &drift->changes[change];
        list->pairings = pairing;
        for (; pairing < end && change_of(pairing) == change; pairing++) {
            list->count++;
            list->cost += pairing->cost;
        }
    }
}

/* ---- The command ---- */

struct surveying {
    const struct sprof42_profile *profile;
    enum sprof42_format format;
    struct keying keying;
    struct survey *result;
};

static void *take_survey(void *context) {
    const struct surveying *job = context;
    *job->result = survey_of(job->profile, job->format, job->keying);
    return NULL;
}

static void *take_similarity(void *context) {
    struct drift *drift = context;
    drift->similarity = similarity_of(drift->surveys);
    return NULL;
}

struct contrasting {
    struct census census;
    const struct survey *surveys;
    struct contrast result;
};

static void *take_contrast(void *context) {
    struct contrasting *job = context;
    census_add(&job->census, &job->surveys[0]);
    job->result = census_compare(&job->census, &job->surveys[1], side_names[0], side_names[1]);
    census_free(&job->census);
    return NULL;
}

static int compare(struct drift *drift, struct sprof42_profile *const profiles[2]) {
    struct keying keying =
        keying_new((drift->infos[0].features | drift->infos[1].features) & SPROF42_HASHED);
    struct surveying a = {profiles[0], drift->infos[0].format, keying, &drift->surveys[0]};
    struct surveying b = {profiles[1], drift->infos[1].format, keying, &drift->surveys[1]};
    run_together((struct task){take_survey, &a}, (struct task){take_survey, &b});
    struct contrasting contrasting = {.census.keying = keying, .surveys = drift->surveys};
    run_together((struct task){take_similarity, drift}, (struct task){take_contrast, &contrasting});
    /* The verdict follows the three decimals that are printed. */
    drift->similarity.percent = (double)(uint64_t)(drift->similarity.percent * 1000 + 0.5) / 1000;
    drift->passed = drift->similarity.percent >= drift->request.minimum;
    find_causes(drift, contrasting.result);
    list_changes(drift);

    progress_clear();
    (drift->request.json ? drift_print_json : drift_print_text)(drift);
    for (size_t i = 0; i < drift->cause_count; i++)
        free(drift->causes[i].message);
    free(drift->similarity.pairings);
    for (int side = 0; side < 2; side++)
        survey_free(&drift->surveys[side]);
    return drift->passed ? EXIT_DONE : EXIT_FAILED;
}

/* Contexts and inlinees are two ways to say who called, and flat is the form that both have. */
static int flatten(const struct drift *drift, int side, struct sprof42_options options,
                   struct sprof42_profile **profile) {
    options.tolerance = SPROF42_LOSSY;
    struct rebuild how = {&options, drift->request.paths[side]};
    double added;
    int status = EXIT_DONE;
    if (drift->infos[side].features & SPROF42_CONTEXTS)
        status = rebuild_flat(how, profile, &added); /* this leaves the contexts' inlinees */
    return status ? status : rebuild_flat(how, profile, &added);
}

int drift_run(struct drift_request request, const struct sprof42_options *options) {
    struct drift drift = {.request = request};
    struct sprof42_profile *profiles[2];
    int status = profile_load_pair(request.paths, options, drift.infos, profiles);
    drift.flattened = (drift.infos[0].features ^ drift.infos[1].features) & SPROF42_CONTEXTS;
    for (int side = 0; side < 2 && drift.flattened && !status; side++)
        status = flatten(&drift, side, *options, &profiles[side]);
    if (status == EXIT_FAILED)
        status = EXIT_TROUBLE;
    if (!status)
        status = compare(&drift, profiles);
    sprof42_profile_free(profiles[0]);
    sprof42_profile_free(profiles[1]);
    return status;
}
