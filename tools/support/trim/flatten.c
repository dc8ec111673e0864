/* Each body, inlined or not, is added to the top-level function of its name. In its caller an
 * inlinee leaves a record and a call target, whose count is an estimate of how often it was
 * entered. The library adds up the records that then share a location. */
#include "support/copy.h"
#include "support/samples/weights.h"
#include "support/trim/trim.h"

enum {
    ATTRIBUTE_DUPLICATED = 0x4 /* the top-level function of the body's name has its counts too */
};

/* What the bodies of one name decide together. */
struct flat_function {
    struct sprof42_location lowest; /* of its records, if it has any */
    uint64_t count_at_lowest, total;
    uint64_t head;     /* among contexts: the sum of the entries of its bodies */
    uint64_t checksum; /* for the bodies that have none */
    uint64_t timestamp;
    uint32_t attributes;
    bool has_base; /* a top-level body without callers */
    bool has_body, has_records;
    bool loses; /* a sum saturates, or checksums conflict */
};

struct flattening {
    const struct copier *copy;
    struct pool pool;
    uint64_t *entries;               /* by instance; for a context, its head */
    bool *copied;                    /* by instance: it is in or below a duplicate */
    struct flat_function *functions; /* by name */
    uint32_t *bodies;                /* instances, grouped by name */
    uint32_t *ends;                  /* by name: where its group ends; before grouping, its size */
    struct named_body {
        uint32_t name, instance;
    } * surveyed;
    size_t body_count;
    double added;
};

static uint64_t entry_of(const struct flattening *flat, const struct sprof42_instance *body) {
    return flat->entries[body - flat->copy->view.instances];
}

/* The count at the body's lowest location, where inlinees outrank a record. */
static uint64_t estimate_entry(const struct flattening *flat, const struct sprof42_instance *body) {
    const struct sprof42_record *record =
        body->record_count ? &flat->copy->view.records[body->first_record] : NULL;
    uint64_t count = 0;
    if (record && (body->extent == 1 || location_order(record->location, body[1].location) < 0)) {
        count = record->count;
    } else {
        FOR_EACH_INLINEE (inlinee, body) {
            if (location_order(inlinee->location, body[1].location) != 0)
                break;
            count = saturating_add(count, entry_of(flat, inlinee));
        }
    }
    return count ? count : body->total > 0;
}

/* The body's total, in which the entry count of each inlinee takes the place of its total. */
static uint64_t flat_total(const struct flattening *flat, const struct sprof42_instance *body) {
    uint64_t total = body->total;
    FOR_EACH_INLINEE (inlinee, body)
        total = saturating_add(total > inlinee->total ? total - inlinee->total : 0,
                               entry_of(flat, inlinee));
    return total;
}

static bool is_base(const struct flattening *flat, const struct sprof42_function *function) {
    size_t frames;
    sprof42_profile_frames(flat->copy->from, function->context, &frames);
    return frames <= 1;
}

static bool has_contexts(const struct flattening *flat) {
    return flat->copy->view.features & SPROF42_CONTEXTS;
}

static void note_record(struct flat_function *function, struct sprof42_location location,
                        uint64_t count) {
    int order = function->has_records ? location_order(location, function->lowest) : -1;
    if (order > 0)
        return;
    function->count_at_lowest =
        order < 0 ? count : saturating_add(function->count_at_lowest, count);
    function->lowest = location;
    function->has_records = true;
}

/* Marks the bodies whose counts the profile has twice. */
static void find_copies(struct flattening *flat, const struct sprof42_function *function) {
    const struct sprof42_view *view = &flat->copy->view;
    const struct sprof42_instance *top = &view->instances[function->instance], *until = top;
    FOR_EACH_BODY (body, top) {
        if (body >= until && body->attributes & ATTRIBUTE_DUPLICATED &&
            flat->functions[body->name].has_base && (body > top || !is_base(flat, function)))
            until = body + body->extent;
        flat->copied[body - view->instances] = body < until;
        flat->added -= body < until ? own_samples(view, body) : 0;
    }
}

/* Call it for the inlinees of a body first. */
static void survey_body(struct flattening *flat, const struct sprof42_instance *body,
                        uint64_t head) {
    const struct sprof42_view *view = &flat->copy->view;
    struct flat_function *function = &flat->functions[body->name];
    uint64_t entry = body->depth ? estimate_entry(flat, body) : head;
    flat->entries[body - view->instances] = entry;
    if (flat->copied[body - view->instances])
        return;
    if (body->record_count)
        note_record(function, view->records[body->first_record].location,
                    view->records[body->first_record].count);
    FOR_EACH_INLINEE (inlinee, body)
        note_record(function, inlinee->location, entry_of(flat, inlinee));
    uint64_t total = flat_total(flat, body);
    function->loses |=
        total > UINT64_MAX - function->total ||
        (has_contexts(flat) && entry > UINT64_MAX - function->head) ||
        (body->checksum && function->checksum && body->checksum != function->checksum);
    function->total = saturating_add(function->total, total);
    function->head = saturating_add(function->head, entry);
    if (body->checksum)
        function->checksum = body->checksum;
    /* The attributes of a context say whether it is inlined in its callers, which are gone. */
    if ((!function->has_body || body->depth == 0) && !has_contexts(flat))
        function->attributes = body->attributes;
    function->has_body = true;
    flat->ends[body->name]++;
    flat->surveyed[flat->body_count++] =
        (struct named_body){body->name, (uint32_t)(body - view->instances)};
}

static void group_bodies(struct flattening *flat) {
    uint32_t start = 0;
    for (size_t name = 0; name < flat->copy->view.name_count; name++) {
        uint32_t size = flat->ends[name];
        flat->ends[name] = start;
        start += size;
    }
    flat->bodies = pool_allocate(&flat->pool, flat->body_count, sizeof *flat->bodies);
    for (size_t i = 0; i < flat->body_count; i++)
        flat->bodies[flat->ends[flat->surveyed[i].name]++] = flat->surveyed[i].instance;
    pool_release(flat->surveyed);
}

static void add_records(struct flattening *flat, const struct sprof42_instance *body) {
    const struct copier *copy = flat->copy;
    copy_records(copy, body);
    FOR_EACH_INLINEE (inlinee, body) {
        uint64_t entry = entry_of(flat, inlinee);
        sprof42_builder_record(copy->builder, inlinee->location, entry);
        sprof42_builder_inherited_target(copy->builder, inlinee->name, entry);
        flat->added += (double)entry;
    }
}

/* The bodies of one name lie all over the profile, so each would wait for memory three times: for
 * itself, its records and its call targets. This starts those waits for the bodies after `at`.
 * Unless it is inlined, GCC takes it for a function without effect and removes the call. */
__attribute__((always_inline)) static inline void prefetch_bodies(const struct flattening *flat,
                                                                  size_t at) {
    enum {
        AHEAD = 4
    };
    const struct sprof42_view *view = &flat->copy->view;
    if (at + 2 * AHEAD >= flat->body_count)
        return;
    uint32_t far = flat->bodies[at + 2 * AHEAD];
    __builtin_prefetch(&view->instances[far]);
    __builtin_prefetch(&view->instances[far + 1]);
    __builtin_prefetch(&flat->entries[far]);
    const struct sprof42_instance *near = &view->instances[flat->bodies[at + AHEAD]];
    if (near->record_count) {
        __builtin_prefetch(&view->records[near->first_record]);
        __builtin_prefetch(&view->records[near->first_record + near->record_count - 1]);
    }
    const struct sprof42_instance *next = &view->instances[flat->bodies[at + 1]];
    if (next->record_count)
        __builtin_prefetch(&view->targets[view->records[next->first_record].first_target]);
}

/* Where adding up loses something, each body becomes a function of its own. The library then adds
 * those, and tells the loss as it does in a merge. */
static void add_function(struct flattening *flat, uint32_t name) {
    const struct copier *copy = flat->copy;
    const struct flat_function *function = &flat->functions[name];
    uint64_t head = function->count_at_lowest ? function->count_at_lowest : function->total > 0;
    size_t first = name ? flat->ends[name - 1] : 0;
    for (size_t i = first; i < flat->ends[name]; i++) {
        const struct sprof42_instance *body = &copy->view.instances[flat->bodies[i]];
        prefetch_bodies(flat, i);
        if (has_contexts(flat))
            head = function->loses ? entry_of(flat, body) : function->head;
        if (i == first || function->loses) {
            sprof42_builder_function(copy->builder, sprof42_profile_name(copy->from, name),
                                     function->loses ? flat_total(flat, body) : function->total,
                                     i == first || has_contexts(flat) ? head : 0);
            sprof42_builder_metadata(copy->builder,
                                     body->checksum ? body->checksum : function->checksum,
                                     function->attributes);
            if (function->timestamp)
                sprof42_builder_timestamp(copy->builder, function->timestamp);
        }
        add_records(flat, body);
    }
}

static void make_flat_functions(void *context, const struct copier *copier) {
    struct flattening *flat = context;
    const struct sprof42_view *view = &copier->view;
    flat->copy = copier;
    flat->entries = pool_allocate(&flat->pool, instance_limit(view), sizeof *flat->entries);
    flat->surveyed = pool_allocate(&flat->pool, instance_limit(view), sizeof *flat->surveyed);
    flat->ends = pool_allocate(&flat->pool, view->name_count, sizeof *flat->ends);
    flat->functions = pool_allocate(&flat->pool, view->name_count, sizeof *flat->functions);
    flat->copied = pool_allocate(&flat->pool, instance_limit(view), sizeof *flat->copied);
    for (size_t f = 0; f < view->function_count; f++)
        flat->functions[view->instances[view->functions[f].instance].name].has_base |=
            is_base(flat, &view->functions[f]);
    for (size_t f = 0; f < view->function_count; f++) {
        const struct sprof42_instance *top = &view->instances[view->functions[f].instance];
        if (view->features & SPROF42_ATTRIBUTES)
            find_copies(flat, &view->functions[f]);
        flat->functions[top->name].timestamp = sprof42_profile_timestamp(copier->from, f);
        for (uint32_t i = top->extent; i-- > 0;)
            survey_body(flat, top + i, view->functions[f].head);
    }
    group_bodies(flat);
    for (uint32_t name = 0; name < view->name_count; name++)
        add_function(flat, name);
    pool_empty(&flat->pool);
}

int profile_flatten(struct sprof42_profile **profile, const char *subject,
                    const struct sprof42_options *options, double *added) {
    struct flattening flat = {.pool = must_pool()};
    struct copy_plan plan = {.context = &flat, .make_functions = make_flat_functions};
    if (sprof42_profile_view(*profile).features & SPROF42_CONTEXTS)
        plan.drop = SPROF42_CONTEXTS | SPROF42_ATTRIBUTES;
    int status = profile_change(profile, plan, subject, options);
    *added = flat.added;
    return status;
}
