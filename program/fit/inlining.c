/* Whether the compiler inlines a call in time to use the inlinee's counts.
 *
 * GCC inlines small functions by itself before it reads the profile. Before 16 it inlines a larger
 * one only for the profile, in two rounds, and only under the call's exact name and location. The
 * program shows neither GCC's measure of size nor always_inline. */
#include "program/fit/judge.h"

#include "program/read/names.h"

#include <string.h>

enum {
    SMALL_UP_TO_SITES = 7,
    SMALL_IF_CALLS_ARE_HIDDEN = 2, /* in a build that does not describe calls */
    WRAPPER_UP_TO_OFFSET = 3,
    GCC_ROUNDS = 2,
};

/* A wrapper of one line, or a few locations without a call, those of its inlinees included. */
static bool is_small(const struct judge *judge, const struct function *function) {
    const site_set *own = &function->lines;
    if (own->count && own->items[0].line == LIST_LAST(*own).line &&
        own->items[0].line <= WRAPPER_UP_TO_OFFSET)
        return true;
    size_t left = function->flags & BODY_CALL_SITES ? SMALL_UP_TO_SITES : SMALL_IF_CALLS_ARE_HIDDEN;
    const struct function *pending[SMALL_UP_TO_SITES + 1] = {function};
    for (size_t count = 1; count;) {
        const site_set *sites = &pending[--count]->lines;
        for (size_t i = 0; i < sites->count; i++) {
            if (!left-- || sites->items[i].kind == SITE_CALL)
                return false;
            if (sites->items[i].kind == SITE_INLINED)
                pending[count++] = program_function(judge->program, sites->items[i].callee);
        }
    }
    return true;
}

static bool is_only_inlined_for_gcc(const struct judge *judge, const struct function *function) {
    return judge->lookup->family == SPROF42_GCC && with_flag(function, BODY_LINES) &&
           !(function->flags & NAME_SYMBOL);
}

bool may_vanish(const struct judge *judge, const struct body *body) {
    return is_only_inlined_for_gcc(judge, body->function) &&
           (body->name->is_unified || is_small(judge, body->function));
}

bool may_vanish_by_force(const struct judge *judge, const struct body *body) {
    return is_only_inlined_for_gcc(judge, body->function) &&
           !(body->function->flags & BODY_NOT_DECLARED_INLINE);
}

/* ---- Clang ---- */

static enum verdict clang_verdict(const struct judge *judge, const struct body *caller,
                                  const struct function *callee) {
    /* The late loaders of a flow-sensitive profile see the wrapper inlined. */
    if (!(judge->view.features & SPROF42_FS) && callee->stem != index_of(judge, callee) &&
        strstr(callee->name, ".__await_suspend_wrapper"))
        return MISS_WRAPPER;
    /* Only the same variant of another constructor or destructor bypasses the alias. */
    const char *calling = caller->function ? caller->function->name : NULL;
    return callee->flags & NAME_ALIASED && calling &&
                   !name_is_variant(sprof42_name_of(calling), '2')
               ? MISS_ALIAS
               : USABLE;
}

/* ---- GCC ---- */

/* A function of a header is in every unit that uses it, whichever of them the linker kept. */
static bool is_of_other_unit(const struct judge *judge, const struct function *top,
                             const struct function *callee) {
    return top && top->definitions.count == 1 && top->definitions.items[0].unit &&
           callee->definitions.count && callee->definitions.items[0].in_main_file &&
           !function_has(judge, callee, HAS_UNIT, top->definitions.items[0].unit);
}

/* The debug information of GCC 13 to 15 leaves out the discriminator of an inlined call. Only a
 * line's first call has none, and the code after that call then has the discriminator 1. */
static bool may_have_discriminator(const struct judge *judge, const struct function *caller,
                                   uint32_t line) {
    if (judge->lookup->discriminators != SPROF42_DISCRIMINATORS_PLAIN ||
        !with_flag(caller, BODY_DISCRIMINATORS))
        return false;
    struct site_range sites = sites_on_line(&caller->lines, line);
    struct site_range first = sites_at(&caller->lines, (struct sprof42_location){line, 0});
    if (!sites_any(first))
        return false;
    bool has_other_call = first.end - first.first > 1 && first.end[-2].kind != SITE_CODE;
    if (first.end != sites.end)
        return has_other_call || first.end->discriminator > 1;
    return has_other_call || first.first->kind == SITE_CODE; /* which may be a condition */
}

static enum verdict gcc_verdict(const struct judge *judge, const struct body *top,
                                const struct body *caller, struct body *body) {
    const struct function *callee = body->function;
    if (is_of_other_unit(judge, top->function, callee))
        return MISS_OTHER_UNIT;
    if (callee == caller->function)
        return MISS_IN_ITSELF;
    if (is_small(judge, callee))
        return USABLE;
    bool may_be_forced = !(callee->flags & BODY_NOT_DECLARED_INLINE);
    body->most_rounds++;
    body->least_rounds += !may_be_forced;
    if (body->least_rounds > GCC_ROUNDS)
        return MISS_TOO_DEEP;
    if (body->name->is_unified || (body->name->is_plain && callee->flags & NAME_UNMANGLED))
        return may_be_forced ? UNKNOWN_NAMELESS : MISS_NAMELESS;
    if (body->name->is_plain)
        return may_be_forced ? UNKNOWN_PLAIN_INLINEE : MISS_PLAIN_INLINEE;
    if (body->most_rounds > GCC_ROUNDS)
        return UNKNOWN_DEPTH;
    return may_have_discriminator(judge, caller->function, body->call_line) ? UNKNOWN_CALL : USABLE;
}

enum verdict inlining_verdict(const struct judge *judge, const struct body *top,
                              const struct body *caller, struct body *body) {
    body->least_rounds = caller->least_rounds;
    body->most_rounds = caller->most_rounds;
    if (judge->lookup->family == SPROF42_LLVM)
        return clang_verdict(judge, caller, body->function);
    if (!has_habit(judge, SPROF42_KEEPS_INLINEES))
        return gcc_verdict(judge, top, caller, body);
    /* GCC 16 finds a constructor or destructor only by the variant that has a body of its own. */
    const char *callee = body->function->name;
    bool is_described_unified = callee && name_is_variant(sprof42_name_of(callee), '4');
    return body->name->is_unified || (is_described_unified &&
                                      (body->name->is_plain || is_small(judge, body->function)))
               ? MISS_VARIANT
               : USABLE;
}
