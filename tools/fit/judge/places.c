/* Whether a function of the program has a location, and at a call whether it has that callee. */
#include "fit/judge/judge.h"

enum {
    STARTS_TRIED = 8, /* of the local functions that share a name */
    PROBE_LAYOUT = 19,
};

bool reads_probes(const struct judge *judge, const struct reading *reading) {
    return ((judge->view.features & SPROF42_PROBES) != 0) != reads_as(reading, AS_OTHER_KIND);
}

enum verdict body_verdict(const struct judge *judge, const struct reading *reading,
                          const struct function *function) {
    const struct program *program = judge->program;
    if (!reads_probes(judge, reading)) {
        if (!(function->flags & BODY_LINES))
            return UNKNOWN_BODY;
        if (function->flags & BODY_START || reads_as(reading, AS_WITHOUT_STARTS))
            return USABLE;
        return UNKNOWN_START;
    }
    if (function->probes.count || (function->checksums.count && program->has_probes))
        return USABLE;
    /* The sections may have been stripped from a build that had probes. */
    bool built_without = function->flags & BODY_LINES && !(function->flags & BODY_PACKED_PROBES) &&
                         !function->checksums.count && !program->unreadable;
    return built_without ? MISS_NO_PROBES : UNKNOWN_BODY;
}

/* ---- The location that is meant ---- */

static struct sprof42_location meant_probe(const struct reading *reading,
                                           struct sprof42_location location) {
    struct sprof42_probe probe;
    if (reads_as(reading, AS_PACKED_PROBES) &&
        sprof42_probe_decode(location.discriminator, PROBE_LAYOUT, &probe))
        location = (struct sprof42_location){.line = probe.index};
    location.line += reads_as(reading, AS_IDS_TOO_LOW);
    location.line -= reads_as(reading, AS_IDS_TOO_HIGH);
    location.line &= LINE_MASK;
    return location;
}

static uint32_t offset_of_line(const struct function *function, uint32_t line) {
    uint32_t offset = line;
    for (size_t i = 0; i < function->definitions.count && i < STARTS_TRIED; i++) {
        offset = (line - function->definitions.items[i].start) & LINE_MASK;
        if (sites_any(sites_on_line(&function->lines, offset)))
            break;
    }
    return offset;
}

static struct sprof42_location meant_line(const struct judge *judge, const struct reading *reading,
                                          struct place place) {
    struct sprof42_location location = place.location;
    if (reads_as(reading, AS_ENCODED)) {
        struct compiler compiler = {judge->lookup->family, judge->program->built_by.major, false};
        location.discriminator = lookup_discriminator(compiler, location.discriminator).base;
    }
    if (reads_as(reading, AS_ABSOLUTE))
        location.line = offset_of_line(place.function, location.line);
    if (reading->shifts) {
        struct shift shift = reading->shifts[place.function - judge->program->functions.items];
        if (signed_offset(location.line) >= shift.from)
            location.line = (location.line + (uint32_t)shift.by) & LINE_MASK;
    }
    return location;
}

static bool is_line_zero(const struct function *function, uint32_t offset) {
    for (size_t i = 0; i < function->definitions.count; i++)
        if (((function->definitions.items[i].start + offset) & LINE_MASK) == 0)
            return true;
    return false;
}

/* ---- Its sites ---- */

/* The sites that the compiler may take the location for. Sets *certain to false if the program
 * cannot show the discriminators, so that they are those of the whole line. */
static struct site_range line_sites(const struct judge *judge, const struct reading *reading,
                                    struct place place, struct sprof42_location location,
                                    bool *certain) {
    const struct function *function = place.function;
    const struct lookup *lookup = judge->lookup;
    const site_set *sites = &function->lines;
    if (lookup->coding == CODING_NONE) {
        bool found = !place.callee || !location.discriminator || reads_as(reading, AS_ENCODED);
        return found ? sites_on_line(sites, location.line) : (struct site_range){0};
    }
    bool is_clang = lookup->coding == CODING_LLVM;
    if (function->coding != lookup->coding ||
        (is_clang && !(function->flags & BODY_DISCRIMINATORS))) {
        *certain = !location.discriminator && !(is_clang && judge->lacks_discriminators);
        return sites_on_line(sites, location.line);
    }
    if (reads_as(reading, AS_DROPPED) || (place.callee && lookup->calls_ignore_discriminator))
        return sites_on_line(sites, location.line);
    return sites_at(sites, location);
}

/* Whether the callee is called at one of the sites. Sets *callee if the program names it there. */
static bool has_call(const struct judge *judge, const struct reading *reading, struct place place,
                     struct site_range sites, const struct function **callee) {
    const struct function *named = resolve_inlinee(reading, place.callee);
    const struct function *declared =
        named ? NULL : program_find(judge->program, place.callee->md5);
    bool possible = false, declared_only = false;
    for (const struct site *site = sites.first; site != sites.end; site++) {
        const struct function *target = program_function(judge->program, site->callee);
        if (target && names_callee(judge, reading, place.callee, target)) {
            /* A call may name a function by a declaration, and the body be under another name. */
            *callee = site->kind == SITE_CALL && named ? named : target;
            if (target == named)
                return true;
        }
        /* The program calls it here, and has no body for it: that may be in a library. */
        declared_only |= target && target == declared && site->kind == SITE_CALL;
        /* A context may leave out frames that tail calls removed, and not every call is described.
         */
        possible |= site->kind == SITE_CALL ? !target || place.in_context
                                            : place.in_context && !reads_probes(judge, reading);
    }
    return *callee || (possible && named) || declared_only;
}

/* The location is that of the callee's start, or one of the callee's own. */
static bool keyed_by_callee(const struct judge *judge, const struct reading *reading,
                            struct place place, struct found_place *found) {
    const struct function *caller = place.function;
    const struct function *callee = resolve_inlinee(reading, place.callee);
    if (!callee || !callee->definitions.count || !caller->definitions.count)
        return false;
    uint32_t line = place.location.line;
    uint32_t source_line = caller->definitions.items[0].start + line;
    uint32_t in_callee = (source_line - callee->definitions.items[0].start) & LINE_MASK;
    if (line && in_callee && !sites_any(sites_on_line(&callee->lines, line)) &&
        !sites_any(sites_on_line(&callee->lines, in_callee)) && !is_line_zero(callee, line))
        return false;
    const struct callee *call = program_callee(judge->program, caller, callee);
    if (call)
        *found = (struct found_place){USABLE, call->line, callee};
    return call;
}

struct found_place place_find(const struct judge *judge, const struct reading *reading,
                              struct place place) {
    const struct function *function = place.function;
    if (judge->view.features & SPROF42_FS || reads_as(reading, AS_FLOW_SENSITIVE))
        place.location.discriminator &= sprof42_fs_mask(SPROF42_FS_BASE);
    bool probes = reads_probes(judge, reading), certain = true;
    struct sprof42_location location =
        probes ? meant_probe(reading, place.location) : meant_line(judge, reading, place);
    struct site_range sites = probes ? sites_at(&function->probes, location)
                                     : line_sites(judge, reading, place, location, &certain);

    struct found_place found = {.line = location.line};
    bool fits;
    if (place.callee && reads_as(reading, AS_CALLEE_LINE))
        fits = keyed_by_callee(judge, reading, place, &found);
    else if (place.callee)
        fits = has_call(judge, reading, place, sites, &found.callee);
    else
        fits = sites_any(sites) || (reads_as(reading, AS_STACK_IGNORED) &&
                                    sites_any(sites_on_line(&function->inner_lines, found.line)));
    if (fits)
        found.verdict = certain ? USABLE : UNKNOWN_DISCRIMINATOR;
    else if (!probes && is_line_zero(function, location.line))
        found.verdict = LEFT_OUT;
    else
        found.verdict = place.callee ? MISS_CALL : MISS_LOCATION;
    return found;
}
