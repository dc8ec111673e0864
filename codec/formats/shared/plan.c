#include "formats/shared/plan.h"

#include "model/summary.h"

/* `order` has a slot for each rank, which holds the id plus 1 if that entry is in use. */
static void plan_table(struct memory *m, id_list *order, id_list *table) {
    for (size_t rank = 0; rank < order->count; rank++)
        if (order->at[rank])
            (void)PUSH(m, *table, order->at[rank] - 1);
    RELEASE(m, *order);
}

void plan_names(struct encoder *e, id_list *names) {
    struct sprof42_profile *p = e->profile;
    uint32_t first = NONE;
    if (e->format->family->empty_name_first) {
        first = table_intern(e->memory, &p->names, sprof42_name_of(""));
        (void)PUSH(e->memory, *names, first);
    }
    byte_list used = {0};
    id_list order = {0};
    names_rank(p);
    mark_used_names(p, &p->store, format_holds(e->format, SPROF42_VTABLES), &used);
    if (!e->memory->failed && COVER(e->memory, order, used.count))
        for (uint32_t id = 0; id < used.count; id++)
            order.at[p->name_ranks.at[id]] = used.at[id] && id != first ? id + 1 : 0;
    RELEASE(e->memory, used);
    plan_table(e->memory, &order, names);
}

void plan_paths(struct encoder *e, const id_list *names, id_list *paths) {
    const struct sources *sources = &e->profile->sources;
    id_list ranks = {0}, order = {0};
    table_rank(e->memory, &sources->paths, &ranks);
    if (!e->memory->failed && COVER(e->memory, order, ranks.count)) {
        for (size_t i = 0; i < names->count; i++) {
            uint32_t path = sources_file(sources, names->at[i]);
            if (path != NONE)
                order.at[ranks.at[path]] = path + 1;
        }
    }
    RELEASE(e->memory, ranks);
    plan_table(e->memory, &order, paths);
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
    plan_names(e, &layout->names);
    if (e->features & SPROF42_CONTEXTS)
        plan_contexts(e, layout);
    encoder_use(e, layout);
}
