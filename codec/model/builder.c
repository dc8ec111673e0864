#include "model/builder.h"

void builder_init(struct builder *b, struct sprof42_profile *p, struct findings *f) {
    *b = (struct builder){.profile = p, .findings = f, .open = {p, &p->store, NONE, {0}}};
    findings_follow(f, &b->open);
}

void builder_free(struct builder *b) {
    struct memory *m = &b->profile->memory;
    findings_follow(b->findings, NULL);
    RELEASE(m, b->open.path);
    RELEASE(m, b->instance_places);
    RELEASE(m, b->target_places);
    RELEASE(m, b->record_origins);
}

void builder_begin(struct builder *b, uint32_t context, uint64_t head) {
    const struct store *s = &b->profile->store;
    b->function = (struct sprof42_function){head, (uint32_t)s->instances.count, context};
    b->first_record = s->records.count;
    b->first_target = s->targets.count;
    b->open.context = context;
    b->last_owner = 0;
    b->scattered = false;
    b->instance_places.count = b->target_places.count = b->record_origins.count = 0;
}

bool builder_enter(struct builder *b, struct sprof42_location location, uint32_t name,
                   uint64_t total, struct place place) {
    struct memory *m = &b->profile->memory;
    struct store *s = &b->profile->store;
    uint32_t depth = (uint32_t)b->open.path.count;
    if (depth > b->findings->options.max_depth) {
        report(b->findings, RULE_LIMIT_DEPTH, place,
               "an inlinee is nested %" PRIu32 " deep, above the limit of %" PRIu32, depth,
               b->findings->options.max_depth);
        return false;
    }
    struct sprof42_instance instance = {
        .total = total, .location = location, .name = name, .depth = depth};
    return !m->failed && PUSH(m, b->instance_places, place) && PUSH(m, s->instances, instance) &&
           PUSH(m, b->open.path, (uint32_t)s->instances.count - 1);
}

/* Text may return to a body after one of its inlinees, and vtable sites come after inlinees. */
static void gather_records(struct builder *b) {
    struct memory *m = &b->profile->memory;
    struct store *s = &b->profile->store;
    size_t count = b->record_origins.count;
    keyed_list order = {0};
    for (uint32_t i = 0; i < count; i++)
        (void)PUSH(m, order, (struct keyed){b->record_origins.at[i].owner, 0, i});
    sort_keyed(m, &order, 0);
    if (!m->failed && RESERVE(m, s->records, count) && RESERVE(m, b->record_origins, count)) {
        struct sprof42_record *records = s->records.at + b->first_record;
        struct record_origin *origins = b->record_origins.at;
        memcpy(records + count, records, count * sizeof *records);
        memcpy(origins + count, origins, count * sizeof *origins);
        for (size_t i = 0; i < order.count; i++) {
            records[i] = records[count + order.at[i].index];
            origins[i] = origins[count + order.at[i].index];
        }
    }
    RELEASE(m, order);
}

void builder_close(struct builder *b) {
    struct store *s = &b->profile->store;
    while (b->open.path.count > 0)
        builder_leave(b);
    uint32_t next = (uint32_t)b->first_record;
    for (size_t i = b->function.instance; i < s->instances.count; i++) {
        s->instances.at[i].first_record = next;
        next += s->instances.at[i].record_count + s->instances.at[i].vtable_count;
    }
    if (b->scattered)
        gather_records(b);
}

void builder_keep(struct builder *b) {
    (void)PUSH(&b->profile->memory, b->profile->store.functions, b->function);
}

void builder_drop(struct builder *b) {
    struct store *s = &b->profile->store;
    s->instances.count = b->function.instance;
    s->records.count = b->first_record;
    s->targets.count = b->first_target;
}

bool builder_name_fits(struct builder *b, size_t size, struct place place) {
    uint32_t limit = b->findings->options.max_name;
    if (size > limit)
        report(b->findings, RULE_LIMIT_NAME, place,
               "a name is %zu bytes long, above the limit of %" PRIu32, size, limit);
    return size <= limit;
}

bool builder_frames_fit(struct builder *b, size_t count, struct place place) {
    uint32_t limit = b->findings->options.max_depth;
    if (count > limit)
        report(b->findings, RULE_LIMIT_DEPTH, place,
               "a context has more frames than the limit of %" PRIu32, limit);
    return count <= limit;
}

static void drop_checksums(struct sprof42_profile *p) {
    for (size_t i = 0; i < p->store.instances.count; i++)
        p->store.instances.at[i].checksum = 0;
    p->derived &= ~(uint32_t)HAS_INLINEE_CHECKSUM;
}

void builder_unify_keys(struct builder *b) {
    struct sprof42_profile *p = b->profile;
    for (size_t i = 0; p->declared & SPROF42_CONTEXTS && i < p->store.functions.count; i++) {
        struct sprof42_function *function = &p->store.functions.at[i];
        if (function->context != NONE)
            continue;
        struct sprof42_frame frame = {p->store.instances.at[function->instance].name, {0, 0}};
        function->context = context_intern(p, &frame, 1);
        p->repeats = true;
    }
}

void builder_finish(struct builder *b) {
    struct sprof42_profile *p = b->profile;
    if ((profile_features(p) & (HAS_INLINEE_CHECKSUM | SPROF42_PROBES)) == HAS_INLINEE_CHECKSUM)
        drop_checksums(p);
    builder_unify_keys(b);
}
