/* Gives every record of the profile a verdict, from its whole path. */
#include "program/fit/judge.h"

struct walk {
    const struct judge *judge;
    const struct reading *reading;
    const struct visitor *visitor;
    LIST(struct body) path;
    size_t records;
    uint64_t *last_on_line; /* by offset, where the compiler keeps one record for each line */
};

/* Of the worst verdicts on a path, the first stands. */
static void blame(const struct walk *walk, struct ruling *ruling, enum verdict verdict) {
    if (standing_of(verdict) > standing_of(ruling->outcome))
        ruling->outcome = verdict;
    if (standing_of(verdict) > standing_of(ruling->verdict)) {
        ruling->verdict = verdict;
        ruling->blamed = (uint32_t)walk->path.count;
    }
}

/* ---- A location in the innermost body ---- */

static struct found_place find_in_last(const struct walk *walk, struct sprof42_location location,
                                       const struct resolved *callee) {
    const struct body *body = &LIST_LAST(walk->path);
    enum verdict comparable =
        body->function ? body_verdict(walk->reading, body->function) : UNKNOWN_NAME;
    if (comparable != USABLE)
        return (struct found_place){.verdict = comparable};
    struct place place = {body->function, location, callee,
                          .caller = walk->path.count > 1 ? body[-1].name : NULL,
                          .in_context = !body->instance};
    struct found_place found = place_find(walk->reading, place);
    if (is_miss(found.verdict) && location.line == body->line_zero)
        found.verdict = LIKE_LINE_ZERO;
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
    if (!instance || !with_flag(body->function, BODY_LINE_ZERO))
        return SPROF42_NONE;
    struct lines_above above = {.function = body->function};
    for (uint32_t i = 0; i < instance->record_count; i++)
        note_line(&above, walk->judge->view.records[instance->first_record + i].location.line);
    for (uint32_t i = 1; i < instance->extent; i += instance[i].extent)
        note_line(&above, instance[i].location.line);
    return above.distinct == 1 ? above.line : SPROF42_NONE;
}

/* An inlinee needs no checksum: LLVM 12 and 13 wrote none. */
static enum verdict checksum_verdict(const struct judge *judge, const struct body *body) {
    const struct function *function = body->function;
    const struct sprof42_instance *instance = body->instance;
    if (!(judge->view.features & SPROF42_PROBES) || !function || !instance ||
        (instance->depth && !instance->checksum) ||
        function_has(judge, function, HAS_CHECKSUM, instance->checksum))
        return USABLE;
    if (!function->checksums.count)
        return function->probes.count ? UNKNOWN_CHECKSUM : USABLE; /* see body_verdict() */
    if (!(function->flags & BODY_OTHER_CHECKSUM))
        return MISS_STALE;
    return function_suits_checksum(function, instance->checksum) ? USABLE : UNKNOWN_CHECKSUM;
}

static void enter(struct walk *walk, struct body body) {
    const struct judge *judge = walk->judge;
    if (body.name->hider)
        blame(walk, &body.ruling, MISS_GCC_NAME);
    enum verdict on_checksum = checksum_verdict(judge, &body);
    body.stale = on_checksum == MISS_STALE;
    if (walk->reading->probes)
        blame(walk, &body.ruling, on_checksum);
    if (body.instance && !body.instance->total && has_habit(judge, SPROF42_SKIPS_TOTAL_ZERO))
        blame(walk, &body.ruling, MISS_TOTAL_ZERO);
    body.line_zero = former_line_zero(walk, &body);
    POOL_ADD(judge->pool, walk->path, body);
    if (body.instance && walk->visitor->on_body)
        walk->visitor->on_body(walk->visitor->context, &body);
}

/* ---- Inlinees ---- */

/* An inlinee that is not there is missing only if its caller would have shown it. */
static enum verdict verdict_on_absent(const struct judge *judge, const struct function *caller,
                                      const struct resolved *name) {
    if (with_flag(program_find(judge->program, name->md5), NAME_CALLED))
        return UNKNOWN_BODY;
    if (name->top)
        return name->verdict;
    if (!caller || judge->program->unreadable ||
        !(caller->flags & BODY_START || caller->checksums.count))
        return *judge->program->incomplete || caller ? UNKNOWN_NAME : MISS_INLINEE;
    bool may_be_unmangled = caller->flags & BODY_UNMANGLED_CALLEE && !name->unqualified.size;
    return may_be_unmangled ? UNKNOWN_NAME : MISS_INLINEE;
}

static struct body called_body(struct walk *walk, const struct resolved *name,
                               struct sprof42_location call) {
    const struct judge *judge = walk->judge;
    const struct body *caller = &LIST_LAST(walk->path);
    struct found_place found = find_in_last(walk, call, name);
    struct body body = {
        .name = name,
        .function = found.callee ? found.callee : reading_inlinee(walk->reading, name),
        .call = call,
        .call_line = found.line,
        .ruling = caller->ruling,
    };
    body.ruling.is_moved |= found.is_moved;
    if (!body.function)
        body.name_verdict = verdict_on_absent(judge, caller->function, name);
    enum verdict on_callee = body.function
                                 ? inlining_verdict(judge, walk->path.items, caller, &body)
                                 : body.name_verdict;
    blame(walk, &body.ruling, on_callee);
    blame(walk, &body.ruling, found.verdict);
    /* A misplaced inlinee goes to the function's own body, if that still exists then. */
    if (has_habit(judge, SPROF42_KEEPS_INLINEES) && body.function && on_callee == USABLE &&
        body.ruling.outcome != USABLE && !may_vanish(judge, &body)) {
        body.ruling.outcome = USABLE;
        body.ruling.may_be_lost = may_vanish_by_force(judge, &body) || name->is_plain;
    }
    return body;
}

/* ---- Functions ---- */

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
    body.function = reading_inlinee(walk->reading, body.name);
    if (!body.function)
        blame(walk, &body.ruling, *judge->program->incomplete ? UNKNOWN_NAME : MISS_INLINEE);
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
    body.function = reading_top(walk->reading, body.name);
    if (!body.function) /* a reading may know it only by its call */
        body.function = called.function;
    body.name_verdict = body.function && !body.name->top ? USABLE : body.name->verdict;
    /* Clang gives a context that it does not inline to the last function. */
    body.ruling.outcome = USABLE;
    if (is_miss(body.name_verdict))
        body.ruling.verdict = USABLE; /* a wrong name says more than what its callers do */
    blame(walk, &body.ruling, body.name_verdict);
    if (may_vanish(judge, &body))
        blame(walk, &body.ruling, UNKNOWN_VANISHED);
    else if (may_vanish_by_force(judge, &body))
        blame(walk, &body.ruling, UNKNOWN_FORCED);
    if (!function->head && has_habit(judge, SPROF42_SCALES_BY_HEAD))
        blame(walk, &body.ruling, UNKNOWN_HEAD_ZERO);
    if (body.name->in_other_file)
        blame(walk, &body.ruling, MISS_FILE_NAME);
    enter(walk, body);
}

/* ---- Records ---- */

static void judge_records(struct walk *walk) {
    const struct body *body = &LIST_LAST(walk->path);
    uint32_t count = body->instance->record_count;
    if (!count || (!walk->visitor->on_record && !walk->visitor->on_place))
        return;
    const struct sprof42_record *records = &walk->judge->view.records[body->instance->first_record];
    for (uint32_t i = 0; walk->last_on_line && i < count; i++)
        walk->last_on_line[records[i].location.line & LINE_MASK] = records[i].count;

    for (const struct sprof42_record *record = records; record < records + count; record++) {
        struct found_place found = find_in_last(walk, record->location, NULL);
        struct judged_record judged = {
            .path = walk->path.items,
            .depth = (uint32_t)walk->path.count - 1,
            .number = walk->records++,
            .record = record,
            .line = found.line,
            .ruling = body->ruling,
        };
        if (walk->judge->made_without_starts &&
            (found.verdict == UNKNOWN_START || found.verdict == UNKNOWN_NAME)) {
            judged.ruling = (struct ruling){0}; /* that also explains a name that is not mangled */
            found.verdict = MISS_NO_STARTS;
        }
        judged.ruling.is_moved |= found.is_moved;
        blame(walk, &judged.ruling, found.verdict);
        if (walk->last_on_line && standing_of(found.verdict) != LEFT_OUT &&
            record->count > walk->last_on_line[record->location.line & LINE_MASK])
            blame(walk, &judged.ruling, MISS_GCC_RECORD);
        if (walk->visitor->on_record)
            walk->visitor->on_record(walk->visitor->context, &judged);
    }
}

void walk_profile(const struct reading *reading, const struct visitor *visitor) {
    const struct judge *judge = reading->judge;
    struct walk walk = {.judge = judge, .reading = reading, .visitor = visitor};
    if (judge->lookup->discriminators == SPROF42_DISCRIMINATORS_NONE)
        walk.last_on_line = pool_allocate(judge->pool, LINE_MASK + 1, sizeof *walk.last_on_line);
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
    pool_release(walk.path.items);
    pool_release(walk.last_on_line);
}
