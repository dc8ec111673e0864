#include "program/counts/outline.h"

#include "program/counts/inlinees.h"

#include <sprof42_lookup.h>
#include <string.h>

/* ---- Items ---- */

uint32_t original_function(const struct program *program, uint32_t function) {
    const struct function *entry = program_function(program, function);
    if (entry->stem == function || !entry->name)
        return function;
    const struct function *origin =
        program_find_name(program, sprof42_lookup_origin(sprof42_name_of(entry->name)));
    return origin ? (uint32_t)(origin - program->functions.items) : function;
}

bool is_initializer(const struct outline *outline, uint32_t function) {
    const char *name = program_function(outline->recording->program, function)->name;
    return name &&
           (strstr(name, "__cxx_global_var_init") == name || strstr(name, "__tls_init") == name);
}

static bool may_be_lost(const struct outline *outline, uint32_t caller, uint32_t line,
                        uint32_t function, uint32_t *rounds) {
    if (!outline->inlinee_judge || caller == SPROF42_NONE)
        return false;
    const struct body *bodies = outline->bodies.items;
    struct inlining inlining = {bodies[bodies[caller].top].function, bodies[caller].function,
                                function, line, bodies[caller].rounds};
    bool is_lost = inlinee_may_be_lost(outline->inlinee_judge, &inlining);
    *rounds = inlining.rounds;
    return is_lost;
}

uint32_t outline_body(struct outline *outline, uint32_t caller, struct sprof42_location call,
                      uint32_t function) {
    uint32_t rounds = 0;
    /* A producer that writes one such inlinee in its place is taken to write all of them so. */
    if (may_be_lost(outline, caller, call.line, function, &rounds))
        outline->inlinee_judge = NULL;
    function = outline->naming(outline->recording->program, function);
    call.discriminator = outline->merges_discriminators ? 0 : call.discriminator;
    struct pair key = {joined_key(caller, function), joined_key(call.line, call.discriminator)};
    uint32_t index = tally_add(outline->pool, &outline->body_keys, key, (struct weight){0});

    if (index < outline->bodies.count)
        return index;
    struct body body = {
        caller, function, call, index, SPROF42_NONE, is_initializer(outline, function), rounds};
    if (caller != SPROF42_NONE) {
        body.top = outline->bodies.items[caller].top;
        body.is_left_out |= outline->bodies.items[caller].is_left_out;
    }
    return (uint32_t)POOL_ADD(outline->pool, outline->bodies, body);
}

uint32_t outline_record(struct outline *outline, uint32_t body, struct sprof42_location location) {
    location.discriminator = outline->merges_discriminators ? 0 : location.discriminator;
    struct pair key = {body, joined_key(location.line, location.discriminator)};
    uint32_t index = tally_add(outline->pool, &outline->record_keys, key, (struct weight){0});
    if (index < outline->records.count)
        return index;
    uint32_t *last = &outline->bodies.items[body].last_record;
    POOL_ADD(outline->pool, outline->records,
             (struct record){body, location, *last, SPROF42_NONE, false});
    return *last = index;
}

uint32_t outline_target(struct outline *outline, uint32_t record, uint32_t function) {
    function = outline->naming(outline->recording->program, function);
    uint32_t index = tally_add(outline->pool, &outline->target_keys,
                               (struct pair){record, function}, (struct weight){0});
    if (index < outline->targets.count)
        return index;
    uint32_t *last = &outline->records.items[record].last_target;
    POOL_ADD(outline->pool, outline->targets, (struct target){record, function, *last});
    return *last = index;
}

const span_list *outline_spans(const struct outline *outline) {
    const struct program *program = outline->recording->program;
    return outline->places == PROGRAM_PROBES ? &program->probe_spans : &program->line_spans;
}

/* Discriminators are merged for a release that drops them, or that numbers them in another way. */
struct outline outline_new(struct pool *pool, const struct recording *recording,
                           struct profile_kind kind, function_naming *naming) {
    struct compiler maker = recording->program->built_by;
    enum sprof42_discriminators had = sprof42_lookup_of(maker.family, maker.major)->discriminators;
    enum sprof42_discriminators wanted =
        kind.consumer
            ? sprof42_lookup_of(kind.consumer->family, kind.consumer->major)->discriminators
            : SPROF42_DISCRIMINATORS_LLVM;
    return (struct outline){
        .pool = pool,
        .recording = recording,
        .naming = naming,
        .inlinee_judge = inlinee_judge(pool, recording->program, kind.consumer),
        .places = kind.features & SPROF42_PROBES ? PROGRAM_PROBES : PROGRAM_LINES,
        .merges_discriminators = wanted != had || wanted == SPROF42_DISCRIMINATORS_NONE};
}

/* ---- From a span to its record ---- */

static const struct copy *top_copy(const struct program *program, uint32_t copy) {
    while (program->copies.items[copy].caller != SPROF42_NONE)
        copy = program->copies.items[copy].caller;
    return &program->copies.items[copy];
}

static uint32_t top_function(const struct outline *outline, const struct code_span *span) {
    const struct program *program = outline->recording->program;
    return outline->naming(program, top_copy(program, span->copy)->function);
}

/* Where clang merged two inlined calls, the inlinee has no call probe and could never be looked up.
 * Its counts go to the function's own body. */
static uint32_t caller_of(const struct outline *outline, uint32_t copy) {
    const struct copy *inner = &outline->recording->program->copies.items[copy];
    return outline->places == PROGRAM_PROBES && !inner->call.line ? SPROF42_NONE : inner->caller;
}

/* Each round gives a body to the outermost frame that has none yet. */
static uint32_t body_of_copy(struct outline *outline, uint32_t innermost) {
    const struct copy *copies = outline->recording->program->copies.items;
    uint32_t *known = outline->body_of_copy;
    while (!known[innermost]) {
        uint32_t at = innermost, outer;
        while ((outer = caller_of(outline, at)) != SPROF42_NONE && !known[outer])
            at = outer;
        uint32_t caller = outer == SPROF42_NONE ? SPROF42_NONE : known[outer] - 1;
        struct sprof42_location call = copies[at].call;
        if (may_be_lost(outline, caller, call.line, copies[at].function, &(uint32_t){0})) {
            caller = SPROF42_NONE;
            call = (struct sprof42_location){0};
        }
        known[at] = outline_body(outline, caller, call, copies[at].function) + 1;
    }
    return known[innermost] - 1;
}

/* SPROF42_NONE if the offset of some frame is unknown. */
static uint32_t record_of_span(struct outline *outline, const struct code_span *span) {
    const struct copy *copies = outline->recording->program->copies.items;
    for (uint32_t at = span->copy; at != SPROF42_NONE; at = copies[at].caller)
        if (copies[at].lacks_start)
            return SPROF42_NONE;
    uint32_t record = outline_record(outline, body_of_copy(outline, span->copy), span->location);
    outline->records.items[record].has_no_line =
        outline->places == PROGRAM_LINES && !span->source_line;
    return record;
}

/* Whether a branch to the start of the copy is a call. GCC's clones are called in place of their
 * function. What clang splits off, such as a coroutine's f.resume, only continues it. */
static bool is_entered(const struct program *program, const struct copy *copy) {
    if (copy->caller != SPROF42_NONE || !copy->entry)
        return false;
    if (program->built_by.family == SPROF42_GCC)
        return true;
    const struct symbol *symbol = symbol_holding(program, copy->entry);
    if (!symbol) /* if its name leads elsewhere, it is a weak function that was overridden */
        return !(program_function(program, copy->function)->flags & NAME_SYMBOL);
    struct sprof42_name name =
        sprof42_lookup_inlinee(function_name(program, symbol->function), true);
    return sprof42_lookup_origin(name).size == name.size;
}

/* ---- Sampled functions ---- */

/* By the index of a function: whether a range starts in it, a sample lies in it, or it is in the
 * outline already. */
static bool *sampled_functions(const struct outline *outline) {
    const struct program *program = outline->recording->program;
    const struct tally *tally = recording_code(outline->recording);
    bool *sampled = pool_allocate(outline->pool, program->functions.count, sizeof *sampled);
    struct key_table visited = {0};
    for (size_t i = 0; i < outline->bodies.count; i++)
        sampled[outline->bodies.items[i].function] |= outline->bodies.items[i].top == i;
    for (size_t i = 0; i < tally->count; i++) {
        struct pair code = tally->items[i].pair;
        if (!range_is_possible(program, code))
            continue;
        /* The range itself may hold no probe. */
        code = function_around(program, code.first);
        if (key_table_find(&visited, code.first) != SPROF42_NONE)
            continue;
        key_table_add(outline->pool, &visited, code.first);
        struct span_range spans = spans_between(outline_spans(outline), code.first, code.second);
        for (const struct code_span *span = spans.first; span != spans.end; span++)
            sampled[top_function(outline, span)] |= span->high > code.first;
    }
    return sampled;
}

static uint64_t entry_within(const struct outline *outline, const struct code_span *span) {
    const struct program *program = outline->recording->program;
    if (outline->places == PROGRAM_PROBES)
        return caller_of(outline, span->copy) == SPROF42_NONE && span->location.line == 1
                   ? span->low
                   : 0;
    const struct copy *top = top_copy(program, span->copy);
    return span->low <= top->entry && top->entry < span->high && is_entered(program, top)
               ? top->entry
               : 0;
}

static uint32_t outermost_body(const struct outline *outline, uint32_t copy) {
    while (caller_of(outline, copy) != SPROF42_NONE)
        copy = caller_of(outline, copy);
    return outline->body_of_copy[copy] - 1;
}

/* An inlinee that is drawn as a top-level function is taken to be entered at its first row. That
 * row also gives a count to the call, which GCC would otherwise take for cold. */
static void add_lifted_call(struct outline *outline, const struct code_span *first) {
    const struct copy *copy = &outline->recording->program->copies.items[first->copy];
    uint32_t body = outline->body_of_copy[first->copy] - 1;
    if (caller_of(outline, first->copy) == SPROF42_NONE || outline->bodies.items[body].top != body)
        return;
    uint32_t call = outline_record(outline, outline->body_of_copy[copy->caller] - 1, copy->call);
    POOL_ADD(outline->pool, outline->sites, (struct site_of_record){first, call, first->low, body});
}

/* Every location of a sampled function gets a record, since a count of 0 tells clang that the code
 * is cold. Other functions are left out. */
static void add_sites(struct outline *outline) {
    const span_list *spans = outline_spans(outline);
    const bool *sampled = sampled_functions(outline);
    bool *is_started =
        pool_allocate(outline->pool, outline->recording->program->copies.count, sizeof *is_started);
    for (size_t i = 0; i < spans->count; i++) {
        const struct code_span *span = &spans->items[i];
        uint32_t record =
            sampled[top_function(outline, span)] ? record_of_span(outline, span) : SPROF42_NONE;
        if (record == SPROF42_NONE)
            continue;
        POOL_ADD(outline->pool, outline->sites,
                 (struct site_of_record){span, record, entry_within(outline, span),
                                         outermost_body(outline, span->copy)});
        if (!is_started[span->copy])
            add_lifted_call(outline, span);
        is_started[span->copy] = true;
    }
}

/* ---- Calls ---- */

struct entry {
    uint64_t address;
    uint32_t function;
    bool may_be_alias;
};

typedef LIST(struct entry) entry_list;

static int compare_entries(const void *left, const void *right) {
    const struct entry *a = left, *b = right;
    return a->address != b->address ? ORDER(a->address, b->address)
                                    : ORDER(joined_key(a->may_be_alias, a->function),
                                            joined_key(b->may_be_alias, b->function));
}

/* With probes, a function without debug information is a call target too. */
static entry_list function_entries(const struct outline *outline) {
    const struct program *program = outline->recording->program;
    entry_list entries = {0};
    for (size_t i = 0; i < program->copies.count; i++) {
        const struct copy *copy = &program->copies.items[i];
        if (is_entered(program, copy))
            POOL_ADD(outline->pool, entries, (struct entry){copy->entry, copy->function, true});
    }
    for (size_t i = 0; outline->places == PROGRAM_PROBES && i < program->layout.symbols.count;
         i++) {
        const struct symbol *symbol = &program->layout.symbols.items[i];
        struct span_range rows =
            spans_between(&program->line_spans, symbol->address, symbol->address);
        /* Of several aliases, the one with a descriptor is the function's own name. */
        bool is_own = program_function(program, symbol->function)->checksums.count;
        if (is_own || (symbol->size && rows.first == rows.end))
            POOL_ADD(outline->pool, entries,
                     (struct entry){symbol->address, symbol->function, !is_own});
    }
    LIST_SORT(entries, compare_entries);
    return entries;
}

/* The first of the spans that is a row holding the branch, or its call probe, or NULL. */
static const struct code_span *next_span_of_branch(const struct outline *outline, uint64_t from,
                                                   struct span_range *spans) {
    while (spans->first != spans->end) {
        const struct code_span *span = spans->first++;
        if (span->high > from &&
            (outline->places == PROGRAM_LINES || span->probe_type != SPROF42_PROBE_BLOCK))
            return span;
    }
    return NULL;
}

static uint32_t target_at(struct outline *outline, const struct code_span *span, uint32_t callee) {
    uint32_t record = span ? record_of_span(outline, span) : SPROF42_NONE;
    return record == SPROF42_NONE ? record : outline_target(outline, record, callee);
}

static void add_call(struct outline *outline, const struct tallied *branch, uint32_t callee) {
    const struct program *program = outline->recording->program;
    uint64_t from = branch->pair.first;
    const struct symbol *symbol = symbol_holding(program, branch->pair.second);
    struct span_range spans = from == OUTSIDE ? (struct span_range){0}
                                              : spans_between(outline_spans(outline), from, from);
    const struct code_span *span = next_span_of_branch(outline, from, &spans);
    struct call call = {.weight = branch->weight, .target = target_at(outline, span, callee)};
    call.callee = outline_body(outline, SPROF42_NONE, (struct sprof42_location){0}, callee);
    call.is_doubtful = (span && top_function(outline, span) == outline->naming(program, callee)) ||
                       (symbol && original_function(program, symbol->function) != symbol->function);
    POOL_ADD(outline->pool, outline->calls, call);

    /* Each function that the linker folded into this code has the call too. */
    for (const struct code_span *twin; (twin = next_span_of_branch(outline, from, &spans));)
        if (top_function(outline, twin) != top_function(outline, span))
            POOL_ADD(outline->pool, outline->calls,
                     (struct call){branch->weight, SPROF42_NONE, target_at(outline, twin, callee),
                                   .is_doubtful = true});
}

/* Whatever the instruction, a branch to an entry is a call: a tail call too, and a loop back to
 * the first instruction. */
static void add_calls(struct outline *outline) {
    const struct tally *branches = &outline->recording->tallies[BRANCHES];
    entry_list entries = function_entries(outline);
    for (size_t i = 0; i < branches->count; i++) {
        uint64_t to = branches->items[i].pair.second;
        size_t found = LIST_COUNT_BELOW(entries, to);
        if (found < entries.count && entries.items[found].address == to)
            add_call(outline, &branches->items[i], entries.items[found].function);
    }
}

void outline_draw(struct outline *outline) {
    size_t copies = outline->recording->program->copies.count;
    outline->body_of_copy = pool_allocate(outline->pool, copies, sizeof(uint32_t));
    add_sites(outline);
    add_calls(outline);
}
