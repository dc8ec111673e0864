/* Whether a function of the program has a location, and at a call whether it has that callee. */
#include "program/fit/judge.h"

enum {
    /* Of the sites at one place, so many are compared with a name that is not exactly theirs. */
    SITES_COMPARED = 64,
};

enum verdict body_verdict(const struct reading *reading, const struct function *function) {
    const struct program *program = reading->judge->program;
    if (!reading->probes) {
        if (!(function->flags & BODY_LINES))
            return UNKNOWN_BODY;
        return function->flags & BODY_START || reading->without_starts ? USABLE : UNKNOWN_START;
    }
    if (function->probes.count || (function->checksums.count && program->has_probes))
        return USABLE;
    /* The sections may have been stripped from a build that had probes. */
    bool built_without = function->flags & BODY_LINES && !(function->flags & BODY_PACKED_PROBES) &&
                         !function->checksums.count && !program->unreadable;
    return built_without ? MISS_NO_PROBES : UNKNOWN_BODY;
}

/* ---- Discriminators ---- */

static bool has_probes(const struct function *function) {
    return function->flags & BODY_PACKED_PROBES || function->checksums.count;
}

/* Whether the program has the discriminators that the compiler will look up. Clang adds them when
 * it uses a profile, except in a build with probes. */
static bool shows_discriminators(const struct judge *judge, const struct function *function) {
    const struct sprof42_lookup *builder =
        sprof42_lookup_of(function->compiler.family, function->compiler.major);
    return builder->discriminators == judge->lookup->discriminators &&
           (builder->family == SPROF42_GCC || function->flags & BODY_DISCRIMINATORS ||
            has_probes(function));
}

/* Widens the search to the whole line where it must. Returns the verdict if the place is found. */
static enum verdict choose_discriminators(const struct judge *judge, struct place *place) {
    if (judge->lookup->discriminators == SPROF42_DISCRIMINATORS_NONE) {
        place->any_discriminator = true;
        return place->callee && place->location.discriminator ? MISS_PLACE : USABLE;
    }
    if (shows_discriminators(judge, place->function))
        return USABLE;
    place->any_discriminator = true;
    bool may_move = judge->lookup->family == SPROF42_LLVM && judge->lacks_discriminators;
    return place->location.discriminator || may_move ? UNKNOWN_DISCRIMINATOR : USABLE;
}

/* ---- Calls ---- */

static struct site_range sites_of(struct place place) {
    return place.any_discriminator ? sites_on_line(place.sites, place.location.line)
                                   : sites_at(place.sites, place.location);
}

struct call_search {
    const struct reading *reading;
    const struct resolved *name;
    const struct function *named;    /* the function that the name stands for, or NULL */
    const struct function *declared; /* otherwise its entry, which has no body, or NULL */
    const struct function *found;
    bool is_possible; /* although the program has no body there to show it */
};

static void compare_site(struct call_search *search, const struct site *site) {
    const struct judge *judge = search->reading->judge;
    if (!site || site->kind == SITE_CODE || (search->found && search->found == search->named))
        return;
    const struct function *target = program_function(judge->program, site->callee);
    bool is_call = site->kind == SITE_CALL;
    if (target && (names_callee(judge, search->name, target) ||
                   reading_finds_alike(search->reading, search->name, target)))
        /* A call may name a function by a declaration, and the body be under another name. */
        search->found = is_call && search->named ? search->named : target;
    /* A call that names no target may reach any function that has code of its own. */
    bool has_code =
        search->named && (search->named->flags & NAME_SYMBOL || judge->program->stripped);
    search->is_possible |= is_call && (target ? target == search->declared : has_code);
}

/* A call that was not inlined leaves no trace if the build does not describe calls. */
static bool may_hide_call(const struct judge *judge, struct place place,
                          const struct function *callee) {

    return place.sites == &place.function->lines && !(place.function->flags & BODY_CALL_SITES) &&
           callee->flags & NAME_SYMBOL && !program_callee(judge->program, place.function, callee);
}

/* Whether the callee is called at the place. Sets *callee if the program names it there. */
static bool has_call(const struct reading *reading, struct place place,
                     const struct function **callee) {
    const struct judge *judge = reading->judge;
    struct call_search search = {reading, place.callee,
                                 .named = reading_inlinee(reading, place.callee)};
    search.declared = search.named ? NULL : program_find(judge->program, place.callee->md5);
    struct site_range sites = sites_of(place);
    size_t count = sites_any(sites) ? (size_t)(sites.end - sites.first) : 0;
    for (size_t i = 0; i < count && i < SITES_COMPARED; i++)
        compare_site(&search, &sites.first[i]);
    if (count > SITES_COMPARED) {
        const struct function *wanted[] = {search.named, search.declared, NULL};
        struct sprof42_location at = place.location;
        at.discriminator = place.any_discriminator ? SPROF42_NONE : at.discriminator;
        for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
            compare_site(&search, function_call(judge, place.function, place.sites, wanted[i], at));
    }
    *callee = search.found;
    if (search.found || search.is_possible)
        return true;
    /* A context may leave out frames that tail calls removed. */
    return count && search.named && (place.in_context || may_hide_call(judge, place, search.named));
}

/* ---- Any place ---- */

static bool is_there(const struct reading *reading, struct place place,
                     const struct function **callee) {
    return place.callee ? has_call(reading, place, callee) : sites_any(sites_of(place));
}

static enum verdict verdict_on_absent_line(const struct reading *reading, struct place place) {
    const struct function *function = place.function, *callee;
    if (function_has(reading->judge, function, HAS_LINE_ZERO_AT, place.location.line))
        return function->flags & BODY_LINE_ZERO ? AT_LINE_ZERO : LIKE_LINE_ZERO;
    /* Up to clang 18 a call's probe takes the place of its discriminator. */
    bool has_none = !(function->flags & BODY_DISCRIMINATORS) ||
                    (place.callee && !has_habit(reading->judge, SPROF42_PROBES_KEEP_BASES));
    place.any_discriminator = true;
    return has_probes(function) && has_none && place.location.discriminator &&
                   is_there(reading, place, &callee)
               ? MISS_PROBE_BUILD
               : MISS_PLACE;
}

struct found_place place_find(const struct reading *reading, struct place place) {
    const struct judge *judge = reading->judge;
    const struct resolved *callee = place.callee;
    place.sites = reading->probes ? &place.function->probes : &place.function->lines;
    if (judge->view.features & SPROF42_FS)
        place.location.discriminator &= sprof42_fs_mask(SPROF42_FS_BASE);
    struct place given = place;
    reading_move(reading, &place);

    struct found_place found = {
        .verdict = reading->probes ? USABLE : choose_discriminators(judge, &place),
        .line = place.location.line,
        .is_moved = place.location.line != given.location.line ||
                    place.location.discriminator != given.location.discriminator ||
                    place.is_blurred,
    };
    if (!is_there(reading, place, &found.callee))
        found.verdict = reading->probes ? MISS_PLACE : verdict_on_absent_line(reading, place);
    if (place.callee != callee || is_miss(found.verdict))
        found.callee = NULL;
    return found;
}
