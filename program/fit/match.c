/* The share of the totals that is in functions which exist and are not stale, and whether so many
 * are stale that clang stops the build. */
#include "program/fit/judge.h"

#include "program/read/names.h"

/* Clang's own limits. It refuses a unit with so many hot functions if that share of them is stale.
 */
enum {
    HOT_CUTOFF = 800000, /* in millionths; a function is hot if its total reaches this count */
    REFUSED_FROM_FUNCTIONS = 50,
    REFUSED_FROM_PERCENT = 80,
};

/* One for each name, so that the contexts and inlined copies of a function add up. */
struct tally {
    struct fit_absentee absentee;
    bool is_top_level, is_missing, is_stale;
    uint64_t hot, hot_stale; /* top-level bodies */
};

struct matcher {
    const struct judge *judge;
    struct fit_match *match;
    struct tally *tallies;
    bool is_named; /* the compiler */
    uint64_t least_hot;

    /* Within the current top-level function: */
    fit_sum left;                        /* what has not been taken off its total */
    const struct sprof42_instance *next; /* the bodies before this are already taken off */
};

/* ---- Counting ---- */

/* Its total, or for a producer that leaves totals at 0, the sum of its records. */
static fit_sum weight(const struct sprof42_view *view, const struct sprof42_instance *instance) {
    fit_sum sum = instance->total;
    for (uint32_t i = 0; !instance->total && i < instance->extent; i++)
        for (uint32_t j = 0; j < instance[i].record_count; j++)
            sum += view->records[instance[i].first_record + j].count;
    return sum;
}

static fit_sum take_off(struct matcher *matcher, const struct sprof42_instance *instance) {
    fit_sum totals = weight(&matcher->judge->view, instance);
    totals = totals < matcher->left ? totals : matcher->left;
    matcher->left -= totals;
    matcher->next = instance + instance->extent;
    return totals;
}

/* Whether a function without a symbol may have been inlined where the program cannot show it. */
static bool may_be_inlined(const struct program *program, const struct resolved *name) {
    return program->unreadable || (program->is_elf && name->is_callee);
}

static void count_top_level(struct matcher *matcher, const struct body *body, struct tally *tally) {
    struct fit_match *match = matcher->match;
    const struct sprof42_instance *instance = body->instance;
    tally->hot += instance->total >= matcher->least_hot;
    tally->hot_stale += instance->total >= matcher->least_hot && body->stale;
    matcher->left = weight(&matcher->judge->view, instance);
    matcher->next = instance;
    if (!matcher->left)
        return;
    match->share.all += matcher->left;
    match->functions += !tally->is_top_level;
    tally->is_top_level = true;

    enum verdict verdict = body->name_verdict;
    if (verdict == UNKNOWN_NAME && may_be_inlined(matcher->judge->program, body->name)) {
        match->share.unknown += take_off(matcher, instance);
    } else if (is_miss(verdict) && body->function && !matcher->is_named) {
        match->suffixed += take_off(matcher, instance);
    } else if (is_miss(verdict) || !body->function) {
        fit_sum totals = take_off(matcher, instance);
        match->missing += totals;
        match->missing_functions += !tally->is_missing;
        tally->absentee.totals += totals;
        tally->is_missing = true;
    }
}

static void count_body(void *context, const struct body *body) {
    struct matcher *matcher = context;
    struct fit_match *match = matcher->match;
    struct tally *tally = &matcher->tallies[body->instance->name];
    if (!body->instance->depth)
        count_top_level(matcher, body, tally);
    if (!matcher->left || body->instance < matcher->next)
        return;
    if (body->name_verdict == MISS_INLINEE || (is_miss(body->name_verdict) && matcher->is_named)) {
        match->missing_inlinees += take_off(matcher, body->instance);
    } else if (body->stale) {
        fit_sum totals = take_off(matcher, body->instance);
        match->stale += totals;
        tally->absentee.totals += totals;
        tally->absentee.checksum = body->instance->checksum;
        tally->absentee.program_checksum = body->function->checksums.items[0];
        tally->is_stale = true;
    }
}

/* ---- The functions that are missing or stale ---- */

static const struct function *find_stem(const struct program *program, const struct resolved *name,
                                        uint32_t flag) {
    const struct function *entry = name->name.text
                                       ? program_find_name(program, name_stem(name->name))
                                       : program_find(program, name->md5);
    return entry && entry->flags & flag ? entry : NULL;
}

/* Sets *near to a function of the program that bears the cause out, if there is one. */
static const char *likely_cause(const struct matcher *matcher, const struct resolved *resolved,
                                const struct function **near) {
    const struct program *program = matcher->judge->program;
    struct sprof42_name name = resolved->name;
    const struct function *entry = find_stem(program, resolved, NAME_WITHOUT_UNIQ);
    if (resolved->verdict == MISS_UNIQ_FLAG)
        return "the profile lacks the uniq flag, so clang looks the function "
               "up without its .__uniq. suffix";
    if (resolved->verdict == MISS_SUFFIX)
        return "the compiler looks the function up without its clone suffix";
    if (resolved->top)
        return "the compiler cuts its name at the first dot, and then does not find it";
    if ((*near = resolved->other_hash))
        return "the hash in its Rust name differs";
    if (entry || (resolved->other_uniq && resolved->other_uniq->flags & NAME_WITH_UNIQ)) {
        *near = entry ? program_function(program, entry->example) : resolved->other_uniq;
        return "the .__uniq. suffix differs, as after a change of source path or of "
               "-funique-internal-linkage-names";
    }
    if (resolved->other_uniq)
        return "the program has it without the .__uniq. suffix, so it was built without "
               "-funique-internal-linkage-names";
    if (find_stem(program, resolved, NAME_STEM))
        return "the name has a clone suffix, and the program has it without";
    if ((*near = resolved->other_signature))
        return "its signature has changed";
    if ((entry = find_stem(program, resolved, NAME_IDENTIFIER)))
        *near = program_function(program, entry->example);
    if (*near || (name.text && sprof42_name_looks_demangled(name)))
        return "the name is demangled";
    if (program->demangled_names && (!name.text || (name.size && name.text[0] == '_')))
        return "the symbol list is demangled; run nm without -C";
    if (program->stripped)
        return "the binary is stripped";
    if (!*program->incomplete || matcher->match->missing >= matcher->match->share.all)
        return "the profile is of a different binary or version";
    return "the profile is of a different binary or version, or the function is always inlined, "
           "which only --binary with debug information can show";
}

static int hottest_first(const void *left, const void *right) {
    const struct fit_absentee *a = left, *b = right;
    return a->totals != b->totals ? ORDER(b->totals, a->totals)
                                  : ORDER(sprof42_name_md5(a->name), sprof42_name_md5(b->name));
}

static void list_absentees(const struct matcher *matcher) {
    const struct judge *judge = matcher->judge;
    LIST(struct fit_absentee) absentees = {0};
    for (size_t i = 0; i < judge->view.name_count; i++) {
        struct tally tally = matcher->tallies[i];
        const struct function *near = NULL;
        if (tally.is_missing)
            tally.absentee.likely_cause = likely_cause(matcher, &judge->names[i], &near);
        else if (tally.is_stale)
            matcher->match->stale_functions++;
        else
            continue;
        tally.absentee.name = judge->names[i].name;
        tally.absentee.namesake = near ? near->name : NULL;
        POOL_ADD(judge->pool, absentees, tally.absentee);
    }
    LIST_SORT(absentees, hottest_first);
    matcher->match->absentees = absentees.items;
}

/* Unit 0 holds the functions whose unit is unknown, of which any may be in one file. */
static struct fit_refusal find_refusal(const struct matcher *matcher) {
    const struct judge *judge = matcher->judge;
    size_t unit_count = (size_t)judge->program->unit_count + 1;
    struct fit_refusal *units = pool_allocate(judge->pool, unit_count, sizeof *units);
    size_t *last_name = pool_allocate(judge->pool, unit_count, sizeof *last_name);
    for (size_t i = 0; i < judge->view.name_count; i++) {
        const struct function *function = judge->names[i].top;
        const struct tally *tally = &matcher->tallies[i];
        if (!function || !function->checksums.count || !tally->hot)
            continue;
        units[0].stale += function->definitions.count ? 0 : tally->hot_stale;
        for (size_t j = 0; j < function->definitions.count; j++) {
            const struct definition *definition = &function->definitions.items[j];
            struct fit_refusal *unit = &units[definition->unit];
            if (last_name[definition->unit] == i + 1)
                continue;
            last_name[definition->unit] = i + 1;
            unit->hot += tally->hot;
            unit->stale += tally->hot_stale;
            if (definition->in_main_file || !unit->file)
                unit->file = definition->file ? definition->file : "a file";
        }
    }
    for (size_t i = 1; i < unit_count; i++)
        if (units[i].hot >= REFUSED_FROM_FUNCTIONS &&
            100 * units[i].stale >= REFUSED_FROM_PERCENT * units[i].hot)
            return units[i];
    bool may_be_one =
        100 * units[0].stale >= (uint64_t)REFUSED_FROM_PERCENT * REFUSED_FROM_FUNCTIONS;
    return (struct fit_refusal){.stale = may_be_one ? units[0].stale : 0};
}

void judge_match(const struct judge *judge, const struct fit_request *request, struct fit *fit) {
    struct fit_match *match = &fit->match;
    struct matcher matcher = {.judge = judge, .match = match, .is_named = request->consumer};
    matcher.tallies = pool_allocate(judge->pool, judge->view.name_count, sizeof *matcher.tallies);
    enum sprof42_status has_hot = SPROF42_UNSUPPORTED;
    if (judge->view.features & SPROF42_PROBES && has_habit(judge, SPROF42_STOPS_WHEN_STALE))
        has_hot = sprof42_profile_cutoff_count(request->profile, HOT_CUTOFF, &matcher.least_hot);
    if (has_hot == SPROF42_NO_MEMORY)
        pool_fail(judge->pool);

    struct reading reading = compilers_reading(judge);
    walk_profile(&reading, &(struct visitor){.context = &matcher, .on_body = count_body});
    match->share.hits = match->share.all - match->share.unknown - match->missing -
                        match->missing_inlinees - match->stale;
    match->unknowable = judge->program->incomplete;
    match->lacks_checksums = reading.probes && !judge->program->has_descriptors;
    list_absentees(&matcher);
    if (has_hot == SPROF42_OK)
        fit->refusal = find_refusal(&matcher);
}
