/* Gives every record of the profile a verdict, from its whole path. */
#include "fit/judge/judge.h"

struct walk {
    const struct judge *judge;
    const struct reading *reading;
    const struct visitor *visitor;
    LIST(struct body) path;
    size_t records;
    uint64_t *last_on_line; /* by offset, where the compiler keeps one record for each line */
};

/* The first miss on a path stands, and so does line 0. Either outranks what is unknown. */
static bool outranks(enum verdict later, enum verdict earlier) {
    return later != USABLE && (earlier == USABLE || (is_unknown(earlier) && !is_unknown(later)));
}

static void blame(struct walk *walk, struct body *body, enum verdict verdict) {
    if (!outranks(verdict, body->verdict))
        return;
    body->verdict = verdict;
    body->blamed = (uint32_t)walk->path.count;
}

/* ---- A location in the innermost body ---- */

static struct found_place find_in_last(const struct walk *walk, struct sprof42_location location,
                                       const struct resolved *callee) {
    const struct judge *judge = walk->judge;
    const struct body *body = &LIST_LAST(walk->path);
    struct place place = {body->function, location, callee, !body->instance};
    if (!body->function)
        return (struct found_place){.verdict = UNKNOWN_NAME};
    enum verdict comparable = body_verdict(judge, walk->reading, body->function);
    if (comparable != USABLE)
        return (struct found_place){.verdict = comparable};

    /* Backwards, each frame calls the one before it, and the first holds the sample. */
    bool reversed = reads_as(walk->reading, AS_REVERSED);
    if (reversed)
        place.callee = walk->path.count > 1 ? body[-1].name : NULL;
    struct found_place found = place_find(judge, walk->reading, place);
    if (reversed)
        found.callee = NULL;
    if (is_miss(found.verdict) && location.line == body->line_zero)
        found.verdict = LEFT_OUT;
    if (walk->visitor->on_place)
        walk->visitor->on_place(walk->visitor->context, place, found.verdict);
    return found;
}

/* ---- Entering a body ---- */

struct lines_above {
    const struct function *function;
    uint32_t line;
    unsigned distinct; /* counted up to 2 or more */
};

static void note_line(struct lines_above *above, uint32_t line) {
    if (signed_offset(line) >= 0 || line == above->line ||
        sites_any(sites_on_line(&above->function->lines, line)))
        return;
    above->line = line;
    above->distinct++;
}

/* The offset of source line 0 changes whenever a function moves in its file, which does no harm. So
 * a body's only offset above the start that the program lacks is taken for line 0. */
static uint32_t former_line_zero(const struct walk *walk, const struct body *body) {
    const struct sprof42_instance *instance = body->instance;
    if (!instance || !body->function || !(body->function->flags & BODY_LINE_ZERO))
        return SPROF42_NONE;
    struct lines_above above = {.function = body->function};
    for (uint32_t i = 0; i < instance->record_count; i++)
        note_line(&above, walk->judge->view.records[instance->first_record + i].location.line);
    for (uint32_t i = 1; i < instance->extent; i += instance[i].extent)
        note_line(&above, instance[i].location.line);
    return above.distinct == 1 ? above.line : SPROF42_NONE;
}

/* An inlinee without a checksum is not compared: LLVM 12 and 13 wrote none. */
static bool is_stale(const struct walk *walk, const struct body *body) {
    const struct function *function = body->function;
    if (!(walk->judge->view.features & SPROF42_PROBES) || !function ||
        function->flags & BODY_OTHER_CHECKSUM || !function->checksums.count ||
        (body->instance->depth && !body->instance->checksum))
        return false;
    for (size_t i = 0; i < function->checksums.count; i++)
        if (function->checksums.items[i] == body->instance->checksum)
            return false;
    return true;
}

static void enter(struct walk *walk, struct body body) {
    if (body.name->hidden)
        blame(walk, &body, MISS_GCC_NAME);
    body.stale = body.instance && is_stale(walk, &body);
    if (body.stale && reads_probes(walk->judge, walk->reading))
        blame(walk, &body, MISS_STALE);
    if (body.instance && !body.instance->total && walk->judge->lookup->skips_total_zero)
        blame(walk, &body, MISS_TOTAL_ZERO);
    body.line_zero = former_line_zero(walk, &body);
    LIST_ADD(walk->path, body);
    if (body.instance && walk->visitor->on_body)
        walk->visitor->on_body(walk->visitor->context, &body);
}

/* An inlinee that is not there is missing only if its caller would have shown it. */
static enum verdict verdict_on_absent(const struct walk *walk, const struct body *caller,
                                      const struct resolved *name) {
    const struct judge *judge = walk->judge;
    const struct function *entry = program_find(judge->program, name->md5);
    if (entry && entry->flags & NAME_CALLED)
        return UNKNOWN_BODY;
    if (name->verdict == MISS_UNIQ_FLAG || name->verdict == MISS_SUFFIX)
        return name->verdict;
    const struct function *function = caller->function;
    if (!function || judge->program->unreadable ||
        !(function->flags & BODY_START || function->checksums.count))
        return *judge->program->incomplete || function ? UNKNOWN_NAME : MISS_INLINEE;
    bool may_be_unmangled = function->flags & BODY_UNMANGLED_CALLEE && !name->unqualified.size;
    return may_be_unmangled ? UNKNOWN_NAME : MISS_INLINEE;
}

static struct body called_body(struct walk *walk, const struct resolved *name,
                               struct sprof42_location call) {
    const struct body *caller = &LIST_LAST(walk->path);
    struct found_place found = find_in_last(walk, call, name);
    struct body body = {
        .name = name,
        .function = found.callee ? found.callee : resolve_inlinee(walk->reading, name),
        .call = call,
        .call_line = found.line,
        .verdict = caller->verdict,
        .blamed = caller->blamed,
    };
    if (!body.function)
        body.name_verdict = verdict_on_absent(walk, caller, name);
    if (found.verdict == LEFT_OUT)
        blame(walk, &body, LEFT_OUT);
    blame(walk, &body, body.name_verdict);
    blame(walk, &body, found.verdict);
    return body;
}

/* Enters the callers in a function's context, and returns the function's body as they call it. */
static struct body enter_context(struct walk *walk, uint32_t context) {
    const struct judge *judge = walk->judge;
    size_t count = 0;
    const struct sprof42_frame *frames =
        context == SPROF42_NONE ? NULL : sprof42_profile_frames(judge->profile, context, &count);
    struct body body = {0};
    if (count < 2)
        return body;
    body.name = &judge->names[frames[0].name];
    body.function = resolve_inlinee(walk->reading, body.name);
    if (!body.function)
        blame(walk, &body, *judge->program->incomplete ? UNKNOWN_NAME : MISS_INLINEE);
    for (size_t i = 1; i < count; i++) {
        enter(walk, body);
        body = called_body(walk, &judge->names[frames[i].name], frames[i - 1].location);
    }
    return body;
}

static void enter_function(struct walk *walk, const struct sprof42_function *function) {
    const struct judge *judge = walk->judge;
    walk->path.count = 0;
    struct body called = enter_context(walk, function->context);
    struct body body = called;
    body.instance = &judge->view.instances[function->instance];
    body.name = &judge->names[body.instance->name];
    body.name_verdict = resolve_top(judge, walk->reading, body.name, &body.function);
    if (called.function && !body.function) { /* a reading knows it only by its call */
        body.function = called.function;
        body.name_verdict = USABLE;
    }
    if (is_miss(body.name_verdict))
        body.verdict = USABLE; /* what is wrong with the name says more than what its callers do */
    blame(walk, &body, body.name_verdict);
    if (!function->head && judge->lookup->scales_by_head)
        blame(walk, &body, UNKNOWN_HEAD_ZERO);
    if (body.name->in_other_file)
        blame(walk, &body, MISS_FILE_NAME);
    enter(walk, body);
}

/* ---- Records ---- */

static void judge_records(struct walk *walk) {
    const struct body *body = &LIST_LAST(walk->path);
    uint32_t count = body->instance->record_count;
    if (!count)
        return;
    const struct sprof42_record *records = &walk->judge->view.records[body->instance->first_record];
    for (uint32_t i = 0; walk->last_on_line && i < count; i++)
        walk->last_on_line[records[i].location.line & LINE_MASK] = records[i].count;

    for (const struct sprof42_record *record = records; record < records + count; record++) {
        struct found_place found = find_in_last(walk, record->location, NULL);
        if (!is_miss(found.verdict) && found.verdict != LEFT_OUT && walk->last_on_line &&
            record->count > walk->last_on_line[record->location.line & LINE_MASK])
            found.verdict = MISS_GCC_RECORD;
        if (walk->judge->made_without_starts &&
            (found.verdict == UNKNOWN_START || found.verdict == UNKNOWN_NAME))
            found.verdict = MISS_NO_STARTS;
        bool decides = found.verdict == LEFT_OUT || found.verdict == MISS_NO_STARTS ||
                       outranks(found.verdict, body->verdict);
        struct judged_record judged = {
            .path = walk->path.items,
            .depth = (uint32_t)walk->path.count - 1,
            .number = walk->records++,
            .record = record,
            .line = found.line,
            .verdict = decides ? found.verdict : body->verdict,
            .blamed = decides ? (uint32_t)walk->path.count : body->blamed,
        };
        if (walk->visitor->on_record)
            walk->visitor->on_record(walk->visitor->context, &judged);
    }
}

void walk_profile(const struct judge *judge, const struct reading *reading,
                  const struct visitor *visitor) {
    struct walk walk = {.judge = judge, .reading = reading, .visitor = visitor};
    if (judge->lookup->coding == CODING_NONE)
        walk.last_on_line = must_allocate(LINE_MASK + 1, sizeof *walk.last_on_line);
    for (size_t i = 0; i < judge->view.function_count; i++) {
        enter_function(&walk, &judge->view.functions[i]);
        judge_records(&walk);
        size_t callers = walk.path.count - 1;
        const struct sprof42_instance *top = LIST_LAST(walk.path).instance;
        for (const struct sprof42_instance *at = top + 1; at < top + top->extent; at++) {
            walk.path.count = callers + at->depth;
            struct body body = called_body(&walk, &judge->names[at->name], at->location);
            body.instance = at;
            enter(&walk, body);
            judge_records(&walk);
        }
    }
    free(walk.path.items);
    free(walk.last_on_line);
}
