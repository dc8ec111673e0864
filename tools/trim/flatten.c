/* Each body, inlined or not, is added to the top-level function of its name. In its caller an
 * inlinee leaves a record and a call target, whose count is an estimate of how often it was
 * entered. The library adds up the records that then share a location. */
#include "samples/weights.h"
#include "support/exit.h"
#include "trim/copy.h"

#include <stdlib.h>

/* What the bodies of one name decide together. */
struct flat_function {
    struct sprof42_location lowest; /* of its records, if it has any */
    uint64_t count_at_lowest, total;
    uint64_t checksum; /* for the bodies that have none */
    uint64_t timestamp;
    uint32_t attributes;
    bool has_body, has_records;
    bool loses; /* the total saturates, or checksums conflict */
};

struct flattening {
    struct copy copy;
    uint64_t *entries;               /* by instance */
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
    return flat->entries[body - flat->copy.view.instances];
}

/* The count at the body's lowest location, where inlinees outrank a record. */
static uint64_t estimate_entry(const struct flattening *flat, const struct sprof42_instance *body) {
    const struct sprof42_record *record =
        body->record_count ? &flat->copy.view.records[body->first_record] : NULL;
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

/* Call it for the inlinees of a body first. */
static void survey_body(struct flattening *flat, const struct sprof42_instance *body) {
    const struct sprof42_view *view = &flat->copy.view;
    struct flat_function *function = &flat->functions[body->name];
    flat->entries[body - view->instances] = estimate_entry(flat, body);
    if (body->record_count)
        note_record(function, view->records[body->first_record].location,
                    view->records[body->first_record].count);
    FOR_EACH_INLINEE (inlinee, body)
        note_record(function, inlinee->location, entry_of(flat, inlinee));
    uint64_t total = flat_total(flat, body);
    function->loses |=
        total > UINT64_MAX - function->total ||
        (body->checksum && function->checksum && body->checksum != function->checksum);
    function->total = saturating_add(function->total, total);
    if (body->checksum)
        function->checksum = body->checksum;
    if (!function->has_body || body->depth == 0)
        function->attributes = body->attributes;
    function->has_body = true;
    flat->ends[body->name]++;
    flat->surveyed[flat->body_count++] =
        (struct named_body){body->name, (uint32_t)(body - view->instances)};
}

static void group_bodies(struct flattening *flat) {
    uint32_t start = 0;
    for (size_t name = 0; name < flat->copy.view.name_count; name++) {
        uint32_t size = flat->ends[name];
        flat->ends[name] = start;
        start += size;
    }
    flat->bodies = must_allocate(flat->body_count, sizeof *flat->bodies);
    for (size_t i = 0; i < flat->body_count; i++)
        flat->bodies[flat->ends[flat->surveyed[i].name]++] = flat->surveyed[i].instance;
    free(flat->surveyed);
}

static void add_records(struct flattening *flat, const struct sprof42_instance *body) {
    const struct copy *copy = &flat->copy;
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
    const struct sprof42_view *view = &flat->copy.view;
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
    const struct copy *copy = &flat->copy;
    const struct flat_function *function = &flat->functions[name];
    uint64_t head = function->count_at_lowest ? function->count_at_lowest : function->total > 0;
    size_t first = name ? flat->ends[name - 1] : 0;
    for (size_t i = first; i < flat->ends[name]; i++) {
        const struct sprof42_instance *body = &copy->view.instances[flat->bodies[i]];
        prefetch_bodies(flat, i);
        if (i == first || function->loses) {
            sprof42_builder_function(copy->builder, sprof42_profile_name(copy->from, name),
                                     function->loses ? flat_total(flat, body) : function->total,
                                     i == first ? head : 0);
            sprof42_builder_metadata(copy->builder,
                                     body->checksum ? body->checksum : function->checksum,
                                     function->attributes);
            if (function->timestamp)
                sprof42_builder_timestamp(copy->builder, function->timestamp);
        }
        add_records(flat, body);
    }
}

int rebuild_flat(struct rebuild how, struct sprof42_profile **profile, double *added) {
    *added = 0;
    /* The attributes of a context say whether it is inlined in its callers, which are gone. */
    if (sprof42_profile_view(*profile).features & SPROF42_CONTEXTS)
        return rebuild_without(how, NULL, SPROF42_CONTEXTS | SPROF42_ATTRIBUTES, profile);

    struct flattening flat = {0};
    copy_begin(&flat.copy, how, *profile, 0);
    const struct sprof42_view *view = &flat.copy.view;
    flat.entries = must_allocate(instance_limit(view), sizeof *flat.entries);
    flat.surveyed = must_allocate(instance_limit(view), sizeof *flat.surveyed);
    flat.ends = must_allocate(view->name_count, sizeof *flat.ends);
    flat.functions = must_allocate(view->name_count, sizeof *flat.functions);
    for (size_t f = 0; f < view->function_count; f++) {
        const struct sprof42_instance *top = &view->instances[view->functions[f].instance];
        flat.functions[top->name].timestamp = sprof42_profile_timestamp(*profile, f);
        for (uint32_t i = top->extent; i-- > 0;)
            survey_body(&flat, top + i);
    }
    group_bodies(&flat);
    for (uint32_t name = 0; name < view->name_count; name++)
        add_function(&flat, name);
    *added = flat.added;
    free(flat.bodies);
    free(flat.ends);
    free(flat.functions);
    free(flat.entries);
    return copy_finish(&flat.copy, profile);
}
