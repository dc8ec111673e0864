#include "drift/survey.h"

#include "support/exit.h"

#include <stdlib.h>

static struct usage usage_of(const struct sprof42_view *view, const struct sprof42_instance *body,
                             uint32_t base_bits) {
    struct usage usage = {.bodies = 1};
    for (uint32_t r = 0; r < body->record_count; r++) {
        const struct sprof42_record *record = &view->records[body->first_record + r];
        usage.samples += (double)record->count;
        usage.records += record->count > 0;
        usage.flow_records += (record->count > 0) & (record->location.discriminator > base_bits);
    }
    return usage;
}

void usage_add(struct usage *sum, struct usage more) {
    sum->samples += more.samples;
    sum->bodies += more.bodies;
    sum->records += more.records;
    sum->flow_records += more.flow_records;
}

struct survey survey_of(const struct sprof42_profile *profile, enum sprof42_format format,
                        struct keying keying) {
    struct survey survey = {.profile = profile,
                            .view = sprof42_profile_view(profile),
                            .can_mark_fs = sprof42_format_facts(format)->features & SPROF42_FS};
    const struct sprof42_view *view = &survey.view;
    survey.weights.of = must_allocate(instance_limit(view), sizeof *survey.weights.of);
    survey.keys = must_allocate(view->name_count, sizeof *survey.keys);
    survey.usages = must_allocate(view->name_count, sizeof *survey.usages);
    for (uint32_t i = 0; i < view->name_count; i++)
        survey.keys[i] = key_of_name(keying, sprof42_profile_name(profile, i));
    uint32_t base_bits = sprof42_fs_mask(SPROF42_FS_BASE);
    for (size_t f = 0; f < view->function_count; f++) {
        FOR_EACH_BODY (body, &view->instances[view->functions[f].instance]) {
            struct usage usage = usage_of(view, body, base_bits);
            survey.weights.of[body - view->instances] = usage.samples;
            usage_add(&survey.usages[body->name], usage);
        }
        weights_add_up(&survey.weights, view, view->functions[f].instance);
    }
    return survey;
}

void survey_free(struct survey *survey) {
    free(survey->weights.of);
    free(survey->keys);
    free(survey->usages);
}
