#include "support/samples/survey.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t key_extend(uint64_t key, uint64_t item) {
    return XXH3_64bits_withSeed(&item, sizeof item, key);
}

uint64_t key_of_name(struct keying keying, struct sprof42_name name) {
    if (keying.by_md5 || !name.text)
        return key_extend(keying.seed, sprof42_name_md5(name));
    return XXH3_64bits_withSeed(name.text, name.size, ~keying.seed);
}

static struct name_usage usage_of(const struct sprof42_view *view,
                                  const struct sprof42_instance *body, uint32_t base_bits,
                                  double *target_sum) {
    struct name_usage usage = {.bodies = 1};
    for (uint32_t r = 0; r < body->record_count; r++) {
        const struct sprof42_record *record = &view->records[body->first_record + r];
        usage.samples += (double)record->count;
        usage.records += record->count > 0;
        usage.flow_records += (record->count > 0) & (record->location.discriminator > base_bits);
        for (uint32_t t = 0; t < record->target_count; t++)
            *target_sum += (double)view->targets[record->first_target + t].count;
    }
    return usage;
}

void usage_add(struct name_usage *sum, struct name_usage more) {
    sum->samples += more.samples;
    sum->bodies += more.bodies;
    sum->records += more.records;
    sum->flow_records += more.flow_records;
}

void survey_take(void *context) {
    struct survey *survey = context;
    survey->view = sprof42_profile_view(survey->profile);
    const struct sprof42_view *view = &survey->view;
    survey->weights.of = pool_allocate(survey->pool, instance_limit(view), sizeof(double));
    survey->target_sums = pool_allocate(survey->pool, view->function_count, sizeof(double));
    survey->keys = pool_allocate(survey->pool, view->name_count, sizeof *survey->keys);
    survey->usages = pool_allocate(survey->pool, view->name_count, sizeof *survey->usages);
    for (uint32_t i = 0; i < view->name_count; i++)
        survey->keys[i] = key_of_name(survey->keying, sprof42_profile_name(survey->profile, i));
    uint32_t base_bits = sprof42_fs_mask(SPROF42_FS_BASE);
    for (size_t f = 0; f < view->function_count; f++) {
        FOR_EACH_BODY (body, &view->instances[view->functions[f].instance]) {
            struct name_usage usage = usage_of(view, body, base_bits, &survey->target_sums[f]);
            survey->weights.of[body - view->instances] = usage.samples;
            usage_add(&survey->usages[body->name], usage);
        }
        weights_add_up(&survey->weights, view, view->functions[f].instance);
    }
}
