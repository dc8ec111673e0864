#include "model/profile.h"

struct sprof42_profile *profile_new(const struct sprof42_options *resolved) {
    struct memory memory = memory_from(resolved);
    struct sprof42_profile *p = memory_resize(&memory, NULL, 0, sizeof *p);
    if (p)
        *p = (struct sprof42_profile){.memory = memory,
                                      .names.seed = resolved->hash_seed,
                                      .contexts.seed = resolved->hash_seed,
                                      .symbols.seed = resolved->hash_seed,
                                      .sources.paths.seed = resolved->hash_seed,
                                      .merged.hashes.seed = resolved->hash_seed};
    return p;
}

void store_reserve(struct memory *m, struct store *store, const struct store *like) {
    (void)RESERVE(m, store->instances, like->instances.count);
    (void)RESERVE(m, store->records, like->records.count);
    (void)RESERVE(m, store->targets, like->targets.count);
}

void store_free(struct memory *m, struct store *store) {
    RELEASE(m, store->functions);
    RELEASE(m, store->instances);
    RELEASE(m, store->records);
    RELEASE(m, store->targets);
}

void profile_replace_store(struct sprof42_profile *p, struct store store) {
    store_free(&p->memory, &p->store);
    p->store = store;
    p->merged.unused = p->merged.functions = p->merged.key_owners.count = 0;
}

void sprof42_profile_free(struct sprof42_profile *profile) {
    if (!profile)
        return;
    struct memory m = profile->memory;
    store_free(&m, &profile->store);
    table_release(&m, &profile->names);
    table_release(&m, &profile->contexts);
    RELEASE(&m, profile->name_ranks);
    table_release(&m, &profile->merged.hashes);
    RELEASE(&m, profile->merged.hash_owners);
    RELEASE(&m, profile->merged.key_owners);
    table_release(&m, &profile->symbols);
    sources_free(&m, &profile->sources);
    if (profile->origin.layout)
        profile->origin.free_layout(&m, profile->origin.layout);
    memory_free(&m, profile, sizeof *profile);
}

uint32_t instance_features(const struct sprof42_profile *p, uint32_t index, uint64_t *sum) {
    const struct store *s = &p->store;
    const struct sprof42_instance *instance = &s->instances.at[index];
    uint32_t discriminators = instance->location.discriminator;
    uint64_t total = 0;
    bool saturated = false;
    for (uint32_t i = 0; i < instance->record_count + instance->vtable_count; i++) {
        const struct sprof42_record *record = &s->records.at[instance->first_record + i];
        discriminators |= record->location.discriminator;
        total = count_add(total, record->count, &saturated);
    }
    FOR_EACH_INLINEE (child, s, index)
        total = count_add(total, s->instances.at[child].total, &saturated);
    *sum = total;
    return body_features(instance, total) |
           (discriminators > MAX_NARROW_DISCRIMINATOR ? SPROF42_WIDE_DISCRIMINATORS : 0U);
}

static void mark_function_names(const struct sprof42_profile *p, const struct store *s,
                                struct sprof42_function function, bool with_vtables,
                                uint8_t *used) {
    const struct sprof42_instance *root = &s->instances.at[function.instance];
    size_t count;
    const struct sprof42_frame *frames = sprof42_profile_frames(p, function.context, &count);
    for (size_t i = 0; i < count; i++)
        used[frames[i].name] = true;
    for (const struct sprof42_instance *body = root; body < root + root->extent; body++) {
        uint32_t end =
            body->first_record + body->record_count + (with_vtables ? body->vtable_count : 0);
        used[body->name] = true;
        for (uint32_t r = body->first_record; r < end; r++)
            for (uint32_t t = 0; t < s->records.at[r].target_count; t++)
                used[s->targets.at[s->records.at[r].first_target + t].name] = true;
    }
}

void mark_used_names(struct sprof42_profile *p, const struct store *s, bool with_vtables,
                     byte_list *used) {
    if (!p->memory.failed && COVER(&p->memory, *used, p->names.entries.count))
        for (size_t i = 0; i < s->functions.count; i++)
            mark_function_names(p, s, s->functions.at[i], with_vtables, used->at);
}

void add_to_name_totals(struct sprof42_profile *p, struct sprof42_function function,
                        number_list *totals) {
    const struct sprof42_instance *root = &p->store.instances.at[function.instance];
    bool saturated = false;
    if (function.context == NONE && COVER(&p->memory, *totals, (size_t)root->name + 1))
        totals->at[root->name] = count_add(totals->at[root->name], root->total, &saturated);
}

uint32_t profile_features(const struct sprof42_profile *p) {
    return p->declared | p->derived | sources_features(&p->sources) |
           (p->symbols.entries.count ? SPROF42_SYMBOLS : 0U);
}

struct sprof42_view sprof42_profile_view(const struct sprof42_profile *profile) {
    static const struct sprof42_record no_records[1];
    static const struct sprof42_target no_targets[1];
    const struct store *s = &profile->store;
    return (struct sprof42_view){.features = profile_features(profile) & PUBLIC_FEATURES,
                                 .function_count = s->functions.count,
                                 .name_count = profile->names.entries.count,
                                 .symbol_count = profile->symbols.entries.count,
                                 .section_count = profile->origin.section_count,
                                 .functions = s->functions.at,
                                 .instances = s->instances.at,
                                 .records = s->records.at ? s->records.at : no_records,
                                 .targets = s->targets.at ? s->targets.at : no_targets,
                                 .sections = profile->origin.sections};
}

struct sprof42_name sprof42_profile_file(const struct sprof42_profile *profile, uint32_t name) {
    uint32_t path = sources_file(&profile->sources, name);
    return path == NONE ? (struct sprof42_name){0} : table_get(&profile->sources.paths, path);
}

uint64_t sprof42_profile_timestamp(const struct sprof42_profile *profile, size_t function) {
    const struct store *s = &profile->store;
    return sources_timestamp(&profile->sources,
                             s->instances.at[s->functions.at[function].instance].name);
}

enum sprof42_status sprof42_profile_add_symbol(struct sprof42_profile *profile,
                                               struct sprof42_name name) {
    if (!name.text || name.size > UINT32_MAX || memchr(name.text, 0, name.size))
        return SPROF42_MISUSE;
    if (table_intern(&profile->memory, &profile->symbols, name) == NONE)
        return SPROF42_NO_MEMORY;
    profile->origin.format = SPROF42_FORMAT_UNKNOWN;
    return SPROF42_OK;
}
