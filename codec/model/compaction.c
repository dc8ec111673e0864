#include "model/compaction.h"

#include "model/combine.h"

enum {
    LEAST_GROWTH = 1 << 14 /* items; adding up fewer would not be worth the time */
};

static size_t next_due(size_t start, size_t size) {
    return size + (size - start > LEAST_GROWTH ? size - start : LEAST_GROWTH);
}

/* Whether the sum of the functions is smaller and loses nothing. */
static bool add_up(struct sprof42_profile *p, const struct store *from, struct store *sum) {
    struct findings losses;
    findings_init(&losses, &(struct sprof42_options){0}, &p->memory);
    struct combine_input input = {.findings = &losses};
    struct combiner c = {.profile = p,
                         .from = from,
                         .to = sum,
                         .inputs = &input,
                         .input_count = 1,
                         .flags = COMBINE_UNRANKED};
    if (!p->memory.failed)
        combine_range(&c, 0, from->functions.count);
    combiner_free(&c);
    if (findings_status(&losses, SPROF42_EXACT) != SPROF42_OK ||
        store_size(sum) == store_size(from))
        return false;
    /* So that encoding still sorts it and derives its features anew, as it would have. */
    p->repeats = p->disordered = true;
    return true;
}

/* Copies the innermost open body, with all within it, as a closed function. */
static void copy_open_body(const struct builder *b, struct open_body open, struct store *copy) {
    struct memory *m = &b->profile->memory;
    const struct store *s = &b->profile->store;
    uint32_t root = LAST(b->open.path), count = 0;
    id_list next = {0}; /* by owner, counted from the root's: where its next record goes */
    for (size_t i = root; i < s->instances.count; i++) {
        struct sprof42_instance body = s->instances.at[i];
        body.first_record = count;
        if (i == root)
            body.extent = (uint32_t)s->instances.count - root;
        (void)PUSH(m, copy->instances, body);
        (void)PUSH(m, next, count);
        (void)PUSH(m, next, count + body.record_count);
        count += body.record_count + body.vtable_count;
    }
    for (size_t i = open.first_target; i < s->targets.count; i++)
        (void)PUSH(m, copy->targets, s->targets.at[i]);
    (void)COVER(m, copy->records, count);
    for (size_t i = open.first_record; i < s->records.count && !m->failed; i++) {
        uint32_t owner =
            b->record_origins.at[i - b->first_record].owner - 2 * (root - b->function.instance);
        struct sprof42_record record = s->records.at[i];
        record.first_target -= (uint32_t)open.first_target;
        copy->records.at[next.at[owner]++] = record;
    }
    (void)PUSH(m, copy->functions, (struct sprof42_function){0, 0, NONE});
    RELEASE(m, next);
}

static void empty_open_body(struct builder *b, struct open_body open) {
    struct store *s = &b->profile->store;
    s->instances.count = LAST(b->open.path) + 1;
    s->records.count = open.first_record;
    s->targets.count = open.first_target;
    b->instance_places.count = s->instances.count - b->function.instance;
    b->record_origins.count = s->records.count - b->first_record;
    b->target_places.count = s->targets.count - b->first_target;
    builder_instance(b)->record_count = builder_instance(b)->vtable_count = 0;
}

static void refill_records(struct builder *b, const struct store *sum,
                           const struct sprof42_instance *body, enum record_list list) {
    for (uint32_t i = 0; i < list_length(body, list); i++) {
        struct sprof42_record record = sum->records.at[list_first(body, list) + i];
        builder_record(b, record.location, record.count, list, NO_PLACE);
        for (uint32_t t = record.first_target; t < record.first_target + record.target_count; t++)
            builder_target(b, sum->targets.at[t].name, sum->targets.at[t].count, NO_PLACE);
    }
}

static void refill_open_body(struct builder *b, const struct store *sum) {
    size_t levels = b->open.path.count;
    for (size_t i = 0; i < sum->instances.count; i++) {
        const struct sprof42_instance *body = &sum->instances.at[i];
        while (i > 0 && b->open.path.count > body->depth)
            builder_leave(b);
        if (i > 0) /* it cannot fail: the sum is no deeper and no larger than what it replaces */
            builder_enter(b, body->location, body->name, body->total, NO_PLACE);
        builder_instance(b)->checksum = body->checksum;
        builder_instance(b)->attributes = body->attributes;
        refill_records(b, sum, body, BODY_RECORDS);
        refill_records(b, sum, body, VTABLE_SITES);
    }
    while (b->open.path.count > levels)
        builder_leave(b);
}

void compactor_add_up_body(struct compactor *c, bool before_target) {
    struct builder *b = c->builder;
    struct sprof42_profile *p = b->profile;
    struct open_body *open = &LAST(c->open);
    struct store copy = {0}, sum = {0};
    copy_open_body(b, *open, &copy);
    if (add_up(p, &copy, &sum)) {
        struct sprof42_location last =
            before_target ? LAST(p->store.records).location : (struct sprof42_location){0, 0};
        enum record_list list = b->last_owner % 2 ? VTABLE_SITES : BODY_RECORDS;
        empty_open_body(b, *open);
        refill_open_body(b, &sum);
        if (before_target)
            builder_record(b, last, 0, list, NO_PLACE);
    }
    open->due = next_due(open->start, store_size(&p->store));
    store_free(&p->memory, &copy);
    store_free(&p->memory, &sum);
}

void compactor_entered(struct compactor *c) {
    struct sprof42_profile *p = c->builder->profile;
    size_t size = store_size(&p->store);
    (void)PUSH(&p->memory, c->open,
               (struct open_body){p->store.records.count, p->store.targets.count, size,
                                  next_due(size, size)});
}

void compactor_left(struct compactor *c) {
    size_t inlinee = store_size(&c->builder->profile->store) - LAST(c->open).start;
    c->open.count--;
    /* A large inlinee has just been looked at, and must not be again for each body around it. */
    struct open_body *caller = &LAST(c->open);
    if (caller->due < caller->start + 2 * inlinee)
        caller->due = caller->start + 2 * inlinee;
}

void compactor_kept(struct compactor *c) {
    struct sprof42_profile *p = c->builder->profile;
    size_t size = store_size(&p->store);
    c->open.count = 0;
    if (!p->repeats || size < LEAST_GROWTH || size < c->functions_due || size < c->leeway)
        return;
    struct store sum = {0};
    builder_unify_keys(c->builder);
    if (add_up(p, &p->store, &sum))
        profile_replace_store(p, sum);
    else
        store_free(&p->memory, &sum);
    c->functions_due = next_due(0, store_size(&p->store));
}
