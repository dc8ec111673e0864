#include "program/counts/inlinees.h"

#include "program/fit/judge.h"
#include "program/read/names.h"

const struct judge *inlinee_judge(struct pool *pool, const struct program *program,
                                  const struct sprof42_consumer *consumer) {
    if (!consumer || consumer->family != SPROF42_GCC)
        return NULL;
    struct judge *judge = pool_allocate(pool, 1, sizeof *judge);
    *judge = (struct judge){.pool = pool,
                            .program = program,
                            .lookup = sprof42_lookup_of(consumer->family, consumer->major)};
    if (has_habit(judge, SPROF42_KEEPS_INLINEES))
        return NULL;
    judge->facts = facts_new(judge);
    return judge;
}

bool inlinee_may_be_lost(const struct judge *judge, struct inlining *inlining) {
    const struct function *callee = program_function(judge->program, inlining->callee);
    struct resolved name = {.is_plain = callee->flags & NAME_UNMANGLED,
                            .is_unified = callee->name &&
                                          name_is_variant(sprof42_name_of(callee->name), '4')};
    struct body top = {.function = program_function(judge->program, inlining->top)};
    struct body caller = {.function = program_function(judge->program, inlining->caller),
                          .most_rounds = inlining->rounds};
    struct body body = {.name = &name, .function = callee, .call_line = inlining->line};
    enum verdict verdict = inlining_verdict(judge, &top, &caller, &body);
    inlining->rounds = body.most_rounds;
    return verdict != USABLE;
}
