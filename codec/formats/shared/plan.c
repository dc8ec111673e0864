#include "formats/shared/plan.h"

#include "model/summary.h"

/* `order` has a slot for each rank, which holds the id plus 1 if that entry is in use. */
static void plan_table(struct memory *m, id_list *order, id_list *table) {
    for (size_t rank = 0; rank < order->count; rank++)
        if (order->at[rank])
            (void)PUSH(m, *table, order->at[rank] - 1);
    RELEASE(m, *order);
}

static void mark_names(const struct encoder *e, struct sprof42_function function, uint8_t *used) {
    const struct store *s = &e->profile->store;
    const struct sprof42_instance *root = &s->instances.at[function.instance];
    bool vtables = format_holds(e->format, SPROF42_VTABLES);
    size_t count;
    const struct sprof42_frame *frames =
        sprof42_profile_frames(e->profile, function.context, &count);
    for (size_t i = 0; i < count; i++)
        used[frames[i].name] = true;
    for (const struct sprof42_instance *body = root; body < root + root->extent; body++) {
        uint32_t end = body->first_record + body->record_count + (vtables ? body->vtable_count : 0);
        used[body->name] = true;
        for (uint32_t r = body->first_record; r < end; r++)
            for (uint32_t t = 0; t < s->records.at[r].target_count; t++)
                used[s->targets.at[s->records.at[r].first_target + t].name] = true;
    }
}

static void plan_names(struct encoder *e, struct layout *layout) {
    struct sprof42_profile *p = e->profile;

    uint32_t first = NONE;
    if (e->format->family->empty_name_first) {
        first = table_intern(e->memory, &p->names, sprof42_name_of(""));
        (void)PUSH(e->memory, layout->names, first);
    }
    size_t count = p->names.entries.count;
    byte_list used = {0};
    id_list order = {0};
    names_rank(p);
    if (count > 0 && !e->memory->failed && COVER(e->memory, used, count) &&
        COVER(e->memory, order, count)) {
        for (size_t i = 0; i < p->store.functions.count; i++)
            mark_names(e, p->store.functions.at[i], used.at);
        for (uint32_t id = 0; id < count; id++)
            order.at[p->name_ranks.at[id]] = used.at[id] && id != first ? id + 1 : 0;
    }
    RELEASE(e->memory, used);
    plan_table(e->memory, &order, &layout->names);
}

static void plan_contexts(struct encoder *e, struct layout *layout) {
    struct sprof42_profile *p = e->profile;
    id_list ranks = {0}, order = {0};
    contexts_rank(p, &ranks);
    if (!e->memory->failed && COVER(e->memory, order, ranks.count))
        for (size_t i = 0; i < p->store.functions.count; i++)
            order.at[ranks.at[p->store.functions.at[i].context]] =
                p->store.functions.at[i].context + 1;
    RELEASE(e->memory, ranks);
    plan_table(e->memory, &order, &layout->contexts);
}

void plan_summary(struct encoder *e, struct layout *layout, bool inlinee_attributes) {
    struct tally tally = {0};
    tally_profile(e->profile, &tally, inlinee_attributes);
    summary_standard(e->memory, &layout->summary);
    summary_compute(e->memory, &tally, KIND_INLINED, &layout->summary);
    tally_free(e->memory, &tally);
}

void plan_tables(struct encoder *e, struct layout *layout) {
    plan_names(e, layout);
    if (e->features & SPROF42_CONTEXTS)
        plan_contexts(e, layout);
    encoder_use(e, layout);
}
