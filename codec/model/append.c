/* Copies one profile into another, matching their names. */
#include "model/combine.h"
#include "model/name_match.h"

struct appender {
    struct sprof42_profile *into;
    const struct sprof42_profile *from;
    uint64_t weight;
    uint32_t drop;
    id_list names; /* ids in `into`, by id in `from` */
    VECTOR(struct sprof42_frame) frames;
};

static void map_names(struct appender *a) {
    struct sprof42_profile *p = a->into;
    struct memory *m = &p->memory;
    bool empty = p->names.entries.count == 0;
    bool by_hash = !empty && (p->derived | a->from->derived | a->drop) & SPROF42_HASHED;
    bool decimals = a->drop & SPROF42_HASHED;
    if (by_hash)
        name_match_prepare(p, decimals);
    for (uint32_t i = 0; i < a->from->names.entries.count; i++) {
        struct sprof42_name name = table_get(&a->from->names, i);
        uint32_t id = by_hash ? name_match(p, name, decimals) : NONE;
        if (id == NONE)
            id = empty ? table_append(m, &p->names, name) : table_intern(m, &p->names, name);
        (void)PUSH(m, a->names, id);
    }
    /* A hash that found its real name is hashed no more. */
    p->derived |= a->from->derived;
    if (p->names.hashed == 0)
        p->derived &= ~(uint32_t)SPROF42_HASHED;
}

static struct sprof42_location map_location(const struct appender *a,
                                            struct sprof42_location location) {
    if (a->drop & SPROF42_WIDE_DISCRIMINATORS && location.discriminator > MAX_NARROW_DISCRIMINATOR)
        location.discriminator &= sprof42_fs_mask(SPROF42_FS_BASE);
    return location;
}

static uint32_t map_context(struct appender *a, uint32_t context) {
    size_t count;
    const struct sprof42_frame *frames = sprof42_profile_frames(a->from, context, &count);
    a->frames.count = 0;
    if (!frames || a->drop & SPROF42_CONTEXTS || !COVER(&a->into->memory, a->frames, count))
        return NONE;
    for (size_t i = 0; i < count; i++)
        a->frames.at[i] = (struct sprof42_frame){a->names.at[frames[i].name], frames[i].location};
    return context_intern(a->into, a->frames.at, count);
}

/* profile_append() has reserved the room. */
static void append_instance(struct appender *a, uint32_t index, bool *saturated) {
    const struct store *from = &a->from->store;
    struct store *to = &a->into->store;
    struct sprof42_instance instance = from->instances.at[index];
    uint32_t first = instance.first_record;
    instance.total = count_multiply(instance.total, a->weight, saturated);
    instance.name = a->names.at[instance.name];
    instance.location = map_location(a, instance.location);
    instance.first_record = (uint32_t)to->records.count;
    if (a->drop & SPROF42_PROBES)
        instance.checksum = 0;
    if (a->drop & SPROF42_ATTRIBUTES)
        instance.attributes = 0;
    if (a->drop & SPROF42_VTABLES)
        instance.vtable_count = 0;
    to->instances.at[to->instances.count++] = instance;
    for (uint32_t r = first; r < first + instance.record_count + instance.vtable_count; r++) {
        struct sprof42_record record = from->records.at[r];
        uint32_t first_target = record.first_target;
        record.location = map_location(a, record.location);
        record.count = count_multiply(record.count, a->weight, saturated);
        record.first_target = (uint32_t)to->targets.count;
        to->records.at[to->records.count++] = record;
        for (uint32_t t = first_target; t < first_target + record.target_count; t++) {
            struct sprof42_target target = from->targets.at[t];
            target.count = count_multiply(target.count, a->weight, saturated);
            target.name = a->names.at[target.name];
            to->targets.at[to->targets.count++] = target;
        }
    }
}

static void append_function(struct appender *a, struct sprof42_function function,
                            struct findings *f) {
    bool saturated = false;
    struct sprof42_function copy = {count_multiply(function.head, a->weight, &saturated),
                                    (uint32_t)a->into->store.instances.count,
                                    map_context(a, function.context)};
    for (uint32_t i = 0; i < a->from->store.instances.at[function.instance].extent; i++)
        append_instance(a, function.instance + i, &saturated);
    (void)PUSH(&a->into->memory, a->into->store.functions, copy);
    if (!saturated) /* as is always so at weight 1, where `f` may be NULL */
        return;
    struct chain chain = {a->from, &a->from->store, function.context, {&function.instance, 1, 1}};
    findings_follow(f, &chain);
    report(f, RULE_LOSS_SATURATED, NO_PLACE,
           "a count times the weight %" PRIu64 " is above 2^64-1, and would saturate there",
           a->weight);
    findings_follow(f, NULL);
}

static void report_other_file(const struct appender *a, uint32_t name, struct sprof42_name path,
                              struct findings *f) {
    struct sprof42_name known = sprof42_profile_file(a->into, name);
    bool same_base = name_order(path_base_name(known), path_base_name(path)) == 0;
    report(f, same_base ? RULE_LOSS_DETAIL : RULE_LOSS_FILE, NO_PLACE,
           "the file of %s is %s here, but %s in an earlier profile: only the earlier %s kept",
           show_name(a->into, name).text, show_bytes(path.text, path.size).text,
           show_bytes(known.text, known.size).text, same_base ? "is" : "would be");
}

static void append_files(struct appender *a, struct findings *f) {
    struct memory *m = &a->into->memory;
    const struct sources *from = &a->from->sources;
    struct sources *into = &a->into->sources;
    id_list paths = {0}; /* ids in `into`, by id in `from` */
    for (uint32_t id = 0; id < from->paths.entries.count; id++)
        (void)PUSH(m, paths, table_intern(m, &into->paths, table_get(&from->paths, id)));
    for (uint32_t id = 0; id < from->files.count && !m->failed; id++) {
        uint32_t path = sources_file(from, id), name = a->names.at[id];
        if (path == NONE)
            continue;
        if (sources_file(into, name) == NONE)
            sources_set_file(m, into, name, paths.at[path]);
        else if (sources_file(into, name) != paths.at[path] && f)
            report_other_file(a, name, table_get(&from->paths, path), f);
    }
    RELEASE(m, paths);
}

static void append_timestamps(struct appender *a) {
    const number_list *timestamps = &a->from->sources.timestamps;
    for (size_t id = 0; id < timestamps->count && !a->into->memory.failed; id++)
        sources_add_timestamp(&a->into->memory, &a->into->sources, a->names.at[id],
                              timestamps->at[id]);
}

void profile_append(struct sprof42_profile *into, const struct sprof42_profile *from,
                    uint64_t weight, uint32_t drop, struct findings *f) {
    struct memory *m = &into->memory;
    struct appender a = {.into = into, .from = from, .weight = weight, .drop = drop};

    map_names(&a);
    store_reserve(m, &into->store, &from->store);
    for (size_t i = 0; i < from->store.functions.count && !m->failed; i++)
        append_function(&a, from->store.functions.at[i], f);
    for (uint32_t i = 0; i < from->symbols.entries.count && !(drop & SPROF42_SYMBOLS); i++)
        table_intern(m, &into->symbols, table_get(&from->symbols, i));
    if (!(drop & SPROF42_FILES))
        append_files(&a, f);
    if (!(drop & SPROF42_TIMESTAMPS))
        append_timestamps(&a);
    into->declared |= from->declared & ~drop;
    into->disordered = into->repeats = true;
    into->origin.format = SPROF42_FORMAT_UNKNOWN;
    RELEASE(m, a.names);

    RELEASE(m, a.frames);
}
