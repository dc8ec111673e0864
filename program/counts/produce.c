/* Makes a profile of a recording. To follow a sample on its way, read in this order:
 *
 *     perf_script.c, mappings.c, lists.c   text to ranges, addresses and branches of the program
 *     coverage.c                           those to a count for each byte of code
 *     outline.c                            which bodies, records and call targets there are
 *     counting.c                           their counts
 *     this file                            heads, totals and the profile itself */
#include "program/counts/counting.h"

struct production {
    const struct produce_request *request;
    struct sprof42_builder *builder;
    struct produced *result;
    struct outline outline;
    struct counts counts;
    bool for_gcc;
    LIST(uint32_t) path;
};

/* ---- Heads and totals ---- */

static uint64_t head_of(const struct production *production, uint32_t body) {
    uint64_t calls = production->counts.calls[body], entry = production->counts.entries[body];
    bool has_branches = production->request->recording->has_branch_records;
    if (production->outline.places == PROGRAM_PROBES && has_branches)
        return entry;
    if (has_branches && !production->for_gcc)
        return calls;
    /* GCC 12 scales a function's blocks down to its head, and to nothing if that is 0. */
    return greater(greater(calls, entry), 1);
}

/* Without its inlinees. Clang inlines by the totals, and expects lines to be weighed by bytes. */
static uint64_t own_total_of(const struct production *production, uint32_t body) {
    const struct outline *outline = &production->outline;
    uint64_t sum = 0;
    for (uint32_t r = outline->bodies.items[body].last_record; r != SPROF42_NONE;
         r = outline->records.items[r].previous)
        sum = plus(sum, production->counts.records[r]);
    bool by_bytes = outline->places == PROGRAM_LINES && !production->for_gcc;
    return greater(sum, by_bytes ? production->counts.bytes[body] : 0);
}

/* ---- The profile ---- */

/* Opens the body within all its callers. The builder adds up repeats, so each of them gains the
 * body's total. */
static void open_body(struct production *production, uint32_t innermost, uint64_t total) {
    const struct outline *outline = &production->outline;
    const struct program *program = outline->recording->program;
    for (uint32_t at = innermost; at != SPROF42_NONE; at = outline->bodies.items[at].caller)
        POOL_ADD(outline->pool, production->path, at);
    while (production->path.count) {
        uint32_t at = production->path.items[--production->path.count];
        const struct body *body = &outline->bodies.items[at];
        const struct function *function = program_function(program, body->function);
        struct sprof42_name name = function_name(program, body->function);
        if (body->caller == SPROF42_NONE)
            sprof42_builder_function(production->builder, name, total,
                                     at == innermost ? head_of(production, at) : 0);
        else
            sprof42_builder_enter(production->builder, body->call, name, total);
        if (outline->places == PROGRAM_PROBES && function->checksums.count)
            sprof42_builder_metadata(production->builder, function->checksums.items[0], 0);
    }
}

static void write_body(struct production *production, uint32_t index) {
    const struct outline *outline = &production->outline;
    const struct body *body = &outline->bodies.items[index];
    const struct record *records = outline->records.items;
    const struct target *targets = outline->targets.items;
    uint64_t total = own_total_of(production, index);
    /* A function that was called and not sampled has a head, but no probe 1 to give one. */
    if (body->is_left_out ||
        (body->last_record == SPROF42_NONE && outline->places == PROGRAM_PROBES))
        return;
    production->result->has_counts |= total > 0;
    open_body(production, index, total);
    for (uint32_t r = body->last_record; r != SPROF42_NONE; r = records[r].previous) {
        sprof42_builder_record(production->builder, records[r].location,
                               production->counts.records[r]);
        for (uint32_t t = records[r].last_target; t != SPROF42_NONE; t = targets[t].previous)
            if (!is_initializer(outline, targets[t].function))
                sprof42_builder_target(
                    production->builder,
                    function_name(outline->recording->program, targets[t].function),
                    production->counts.targets[t]);
    }
}

static void produce(void *context) {
    struct production *production = context;
    struct outline *outline = &production->outline;
    struct counts *counts = &production->counts;
    outline_draw(outline);
    production->result->account = account_of(outline);
    bool has_branch_records = outline->recording->has_branch_records;
    *counts =
        counts_of(outline, (struct way){.reach = has_branch_records ? AS_RECORDED : OVER_BLOCK});
    /* A call ran at least as often as it was taken. llvm-profgen too leaves inlinees as they are.
     */
    const uint64_t *calls = calls_by_record(outline, counts->targets);
    for (size_t i = 0; i < outline->records.count; i++)
        if (outline->bodies.items[outline->records.items[i].body].caller == SPROF42_NONE)
            counts->records[i] = greater(counts->records[i], calls[i]);
    pool_release(outline->sites.items);
    pool_release(outline->record_keys.items);
    for (uint32_t body = 0; body < outline->bodies.count; body++)
        write_body(production, body);
}

struct profile_kind profile_kind_for(const struct program *program,
                                     const struct sprof42_consumer *consumer,
                                     enum sprof42_format format) {
    struct compiler maker = program->built_by;
    bool is_gcc_format = sprof42_format_family_of(format) == SPROF42_FAMILY_GCC;
    struct profile_kind kind = {.consumer = consumer, .format = format};
    /* The newest release that is no newer than the program's compiler, or else the oldest. */
    const struct sprof42_consumer *release;
    for (size_t i = 0; !consumer && (release = sprof42_consumer_at(i)); i++) {
        bool suits = !format         ? release->family == maker.family
                     : is_gcc_format ? sprof42_consumer_format(release) == format
                                     : false;
        if (suits && (!kind.consumer || !maker.major || release->major <= maker.major))
            kind.consumer = release;
    }
    if (!format)
        kind.format = sprof42_consumer_format(kind.consumer);
    if (sprof42_format_family_of(kind.format) != SPROF42_FAMILY_GCC)
        kind.features =
            (program->has_probes ? SPROF42_PROBES : 0U) | (maker.flow_sensitive ? SPROF42_FS : 0U);
    return kind;
}

enum sprof42_status profile_produce(const struct produce_request *request,
                                    struct produced *result) {
    const struct profile_kind *kind = &request->kind;
    struct pool pool = {0};
    *result = (struct produced){0};
    struct production production = {
        .request = request,
        .builder = sprof42_builder_new(request->options),
        .result = result,
        .for_gcc = sprof42_format_family_of(kind->format) == SPROF42_FAMILY_GCC,
        .outline = outline_new(&pool, request->recording, *kind, original_function)};
    sprof42_builder_features(production.builder, kind->features);
    bool done = pool_try(&pool, produce, &production);
    pool_empty(&pool);
    enum sprof42_status status = sprof42_builder_finish(production.builder, &result->profile);
    if (done && !status)
        status = sprof42_normalize(result->profile, request->options);
    return done ? status : SPROF42_NO_MEMORY;
}
