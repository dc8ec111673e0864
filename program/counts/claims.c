/* Lays a producer's profile over the outline of the recording. */
#include "program/counts/judging.h"

enum claim_kind {
    CLAIM_RECORD,
    CLAIM_TARGET,
    CLAIM_HEAD,
};

struct claim {
    enum claim_kind kind;
    uint32_t item;
    uint64_t count;
    bool is_under_alias;
};

struct collector {
    struct judging *judging;
    struct outline *outline;
    LIST(struct claim) claims;
    bool is_under_alias;
    double unknown;
};

static void claim(struct collector *collector, enum claim_kind kind, uint32_t item,
                  uint64_t count) {
    POOL_ADD(collector->outline->pool, collector->claims,
             (struct claim){kind, item, count, collector->is_under_alias});
}

/* A branch to a part such as f.resume is no call. */
static bool is_whole(const struct collector *collector, uint32_t function) {
    return original_function(collector->judging->request->program, function) == function;
}

static void collect_records(struct collector *collector, const struct sprof42_instance *instance,
                            uint32_t body) {
    const struct sprof42_view *view = &collector->judging->view;
    for (uint32_t r = 0; r < instance->record_count; r++) {
        const struct sprof42_record *given = &view->records[instance->first_record + r];
        if (body == SPROF42_NONE) {
            collector->unknown += (double)given->count;
            continue;
        }
        uint32_t record = outline_record(collector->outline, body, given->location);
        claim(collector, CLAIM_RECORD, record, given->count);
        /* A call out of the program is in no recording's tally, so such a target is not judged. */
        for (uint32_t t = 0; t < given->target_count; t++) {
            const struct sprof42_target *target = &view->targets[given->first_target + t];
            uint32_t callee = function_of_name(collector->judging, target->name);
            if (callee != SPROF42_NONE && is_whole(collector, callee))
                claim(collector, CLAIM_TARGET, outline_target(collector->outline, record, callee),
                      target->count);
        }
    }
}

static void collect_function(struct collector *collector, const struct sprof42_function *function) {
    const struct program *program = collector->judging->request->program;
    const struct sprof42_instance *top = &collector->judging->view.instances[function->instance];
    uint32_t *path = pool_allocate(collector->outline->pool, top->extent, sizeof *path);
    for (const struct sprof42_instance *instance = top; instance < top + top->extent; instance++) {
        uint32_t depth = instance->depth,
                 named = function_of_name(collector->judging, instance->name);
        uint32_t caller = depth ? path[depth - 1] : SPROF42_NONE;
        path[depth] = named == SPROF42_NONE || (depth && caller == SPROF42_NONE)
                          ? SPROF42_NONE
                          : outline_body(collector->outline, caller, instance->location, named);
        if (!depth && named != SPROF42_NONE) {
            collector->is_under_alias = function_by_any_name(program, named) !=
                                        program_function(program, named)->through_uniq;
            claim(collector, CLAIM_HEAD, path[0], is_whole(collector, named) ? function->head : 0);
        }
        collect_records(collector, instance, path[depth]);
    }
    pool_release(path);
}

/* The parts and clones of a function add up as the recording's counts do. A producer may also
 * repeat a whole body under each of its aliases, and those add nothing. */
static uint64_t *sum_up(const struct collector *collector, enum claim_kind kind, size_t items) {
    uint64_t *counts = pool_allocate(collector->outline->pool, items, sizeof *counts);
    bool adds = kind != CLAIM_RECORD || collector->outline->places == PROGRAM_PROBES;
    for (int aliases = 0; aliases < 2; aliases++) {
        for (size_t i = 0; i < collector->claims.count; i++) {
            const struct claim *claim = &collector->claims.items[i];
            if (claim->kind == kind && claim->is_under_alias == aliases)
                counts[claim->item] = adds && !aliases ? plus(counts[claim->item], claim->count)
                                                       : greater(counts[claim->item], claim->count);
        }
    }
    return counts;
}

struct claims claims_of(struct judging *judging, struct outline *outline) {
    struct collector collector = {.judging = judging, .outline = outline};
    for (size_t i = 0; i < judging->view.function_count; i++)
        collect_function(&collector, &judging->view.functions[i]);
    outline_draw(outline);
    return (struct claims){sum_up(&collector, CLAIM_RECORD, outline->records.count),
                           sum_up(&collector, CLAIM_TARGET, outline->targets.count),
                           sum_up(&collector, CLAIM_HEAD, outline->bodies.count),
                           collector.unknown};
}
