/* What a profile's calls contradict, with no recording at hand. Sampling noise, unrolled calls and
 * merged runs make small contradictions in every real profile, so only gross ones count. */
#include "program/counts/judging.h"

#include <inttypes.h>
#include <string.h>

/* A count contradicts another that it exceeds this many times, even after adding the noise. */
static const double many_times = 10, noise = 10;
/* The shares of all calls from which they are reported. Debug information omits some calls. */
static const double tolerance = 0.01, misplaced_tolerance = 0.1;

struct call_site {
    const struct sprof42_instance *body;
    const struct sprof42_record *record;
    double calls;
};

struct survey {
    struct judging *judging;
    LIST(struct call_site) sites;
    double all_calls;
    /* By name. */
    double *calls, *entries;
    bool *has_body;
};

static bool contradicts(double count, double other) {
    return count > many_times * (other + noise);
}

static const char *profile_name(const struct survey *survey, uint32_t name) {
    return name_text(&survey->judging->pool,
                     sprof42_profile_name(survey->judging->request->profile, name));
}

static const char *describe_site(void *context, uint32_t index) {
    const struct survey *survey = context;
    const struct call_site *site = &survey->sites.items[index];
    struct pool *pool = &survey->judging->pool;
    return pool_format(
        pool, "%s:%s (count %" PRIu64 ", %.0f calls)", profile_name(survey, site->body->name),
        location_text(pool, site->record->location), site->record->count, site->calls);
}

static const char *describe_callee(void *context, uint32_t name) {
    const struct survey *survey = context;
    return pool_format(&survey->judging->pool, "%s (%.0f calls, %.0f entries)",
                       profile_name(survey, name), survey->calls[name], survey->entries[name]);
}

/* LLVM stores the distance to prefetch as the count of such a target. */
static bool is_prefetch_hint(const struct survey *survey, uint32_t index) {
    static const char prefix[] = "__prefetch_";
    struct sprof42_name name = sprof42_profile_name(survey->judging->request->profile, index);
    return name.text && name.size >= strlen(prefix) && !memcmp(name.text, prefix, strlen(prefix));
}

static void survey_function(struct survey *survey, const struct sprof42_function *function) {
    const struct sprof42_view *view = &survey->judging->view;
    const struct sprof42_instance *top = &view->instances[function->instance];
    double entries = (double)function->head;
    for (const struct sprof42_instance *body = top; body < top + top->extent; body++) {
        for (uint32_t r = 0; r < body->record_count; r++) {
            struct call_site site = {body, &view->records[body->first_record + r], 0};
            for (uint32_t t = 0; t < site.record->target_count; t++) {
                const struct sprof42_target *target = &view->targets[site.record->first_target + t];
                if (is_prefetch_hint(survey, target->name))
                    continue;
                site.calls += (double)target->count;
                survey->calls[target->name] += (double)target->count;
            }
            if (site.calls > 0)
                POOL_ADD(&survey->judging->pool, survey->sites, site);
            survey->all_calls += site.calls;
            /* A head of 0 says nothing, and with probes clang ignores the head. The function was
             * then entered at most as often as its hottest block ran. */
            if ((!function->head || view->features & SPROF42_PROBES) &&
                (double)site.record->count > entries)
                entries = (double)site.record->count;
        }
    }
    survey->entries[top->name] += entries;
    survey->has_body[top->name] |= top->total > 0;
}

/* Whether the program has that location, calls the function from other lines, and shows no call on
 * this one that could lead there. A call probe may lead anywhere, and a block probe nowhere. */
static bool is_misplaced(const struct survey *survey, const struct call_site *site, uint32_t name) {
    const struct program *program = survey->judging->request->program;
    const struct function *caller =
        program_function(program, function_of_name(survey->judging, site->body->name));
    uint32_t callee = function_of_name(survey->judging, name);
    if (!caller || callee == SPROF42_NONE)
        return false;
    bool probes = survey->judging->view.features & SPROF42_PROBES;
    struct site_range here =
        sites_on_line(probes ? &caller->probes : &caller->lines, site->record->location.line);
    for (const struct site *at = here.first; at != here.end; at++)
        if (at->kind != SITE_CODE &&
            (probes || at->callee == SPROF42_NONE ||
             function_by_any_name(program, at->callee) == function_by_any_name(program, callee)))
            return false;
    return sites_any(here) && caller != program_function(program, callee) &&
           (probes || program_callee(program, caller, program_function(program, callee)));
}

static void judge_sites(struct survey *survey) {
    struct faults above = {.all = survey->all_calls}, misplaced = above;
    for (uint32_t i = 0; i < survey->sites.count; i++) {
        const struct call_site *site = &survey->sites.items[i];
        if (contradicts(site->calls, (double)site->record->count))
            faults_add(&above, i, site->calls);
        const struct sprof42_target *targets =
            &survey->judging->view.targets[site->record->first_target];
        double astray = 0;
        for (uint32_t t = 0; survey->judging->request->program && t < site->record->target_count;
             t++)
            astray += is_misplaced(survey, site, targets[t].name) ? (double)targets[t].count : 0;
        faults_add(&misplaced, i, astray);
    }
    if (faults_share(&above) > tolerance)
        report_faults(survey->judging, "CALLS-ABOVE-RECORD", &above,
                      "of the calls outnumber their own record many times over", describe_site,
                      survey);
    if (faults_share(&misplaced) > misplaced_tolerance)
        report_faults(survey->judging, "CALLS-MISPLACED", &misplaced,
                      "of the calls are at locations where the program has no such call",
                      describe_site, survey);
}

/* Calls of a function without a body are common, as producers drop cold functions. With contexts,
 * some of a callee's bodies may have been dropped or inlined. */
static void judge_callees(struct survey *survey) {
    const struct sprof42_view *view = &survey->judging->view;
    struct faults faults = {.all = survey->all_calls};
    for (uint32_t name = 0; name < view->name_count; name++)
        if (survey->has_body[name] && contradicts(survey->calls[name], survey->entries[name]))
            faults_add(&faults, name, survey->calls[name]);
    if (!(view->features & (SPROF42_CONTEXTS | SPROF42_PREINLINED)) &&
        faults_share(&faults) > tolerance)
        report_faults(survey->judging, "CALLS-ABOVE-ENTRIES", &faults,
                      "of the calls outnumber the entries of their callee many times over",
                      describe_callee, survey);
}

void judge_contradictions(struct judging *judging) {
    size_t names = judging->view.name_count;
    struct survey survey = {.judging = judging,
                            .calls = pool_allocate(&judging->pool, names, sizeof(double)),
                            .entries = pool_allocate(&judging->pool, names, sizeof(double)),
                            .has_body = pool_allocate(&judging->pool, names, sizeof(bool))};
    for (size_t i = 0; i < judging->view.function_count; i++)
        survey_function(&survey, &judging->view.functions[i]);
    judge_sites(&survey);
    judge_callees(&survey);
}
