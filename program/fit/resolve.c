/* From a name in the profile to a function of the program, as each compiler looks it up. */
#include "program/fit/judge.h"

#include "program/read/names.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_SEARCH = 8192, /* how far into a mangled name an identifier is looked for */
};

/* By function: the others that clang cuts to its name while it reads the profile. */
struct rivals {
    uint64_t first; /* the hash of one, or 0 */
    bool several;
    bool are_all;     /* the name itself is only that of their dispatcher */
    bool has_context; /* in the profile */
};

struct resolver {
    struct judge *judge;
    struct rivals *rivals;
    struct key_table plain_names; /* DW_AT_name, where it is not the whole name */
    LIST(uint32_t) plain_owners;  /* by key; SPROF42_NONE if there are several */
};

const struct function *by_identifier(const struct judge *judge, uint64_t md5) {
    const struct function *entry = with_flag(program_find(judge->program, md5), NAME_IDENTIFIER);
    return !entry || entry->flags & NAME_AMBIGUOUS
               ? entry
               : program_function(judge->program, entry->example);
}

/* A C++ function of which the debug information gives only the identifier. */
static const struct function *unmangled_namesake(const struct judge *judge,
                                                 struct sprof42_name name) {
    if (!name.text || !name_identifier(name).size)
        return NULL;
    return with_flag(program_find_name(judge->program, name_identifier(name)), NAME_UNMANGLED);
}

/* ---- Clang ---- */

static struct rivals *rivals_of(const struct resolver *resolver, struct sprof42_name name) {
    const struct function *entry = program_find_name(resolver->judge->program, name);
    return entry ? &resolver->rivals[index_of(resolver->judge, entry)] : NULL;
}

static void note_rival(const struct resolver *resolver, const struct function *function) {
    const struct judge *judge = resolver->judge;
    struct sprof42_name whole = sprof42_name_of(function->name);
    struct sprof42_name origin = sprof42_lookup_origin(whole);
    struct sprof42_name key = sprof42_lookup_name(judge->lookup, origin);
    /* A number tells apart local functions that the linker brought together. */
    bool is_cut = key.size < origin.size && !isdigit((unsigned char)origin.text[key.size + 1]);
    /* A coroutine has wrappers, of which the optimiser may leave no trace. */
    bool has_wrappers = has_habit(judge, SPROF42_WRAPS_AWAITS) &&
                        !has_habit(judge, SPROF42_WHOLE_WRAPPERS) &&
                        name_contains(whole, ".resume") && !name_has_uniq(whole);
    struct rivals *rivals = is_cut || has_wrappers ? rivals_of(resolver, key) : NULL;
    if (!rivals)
        return;
    uint64_t md5 = sprof42_name_md5(origin);
    rivals->several |= rivals->first && rivals->first != md5;
    rivals->first = md5;
}

/* Clang keeps one function for each cut name. Several leave it with none, unless one of them has
 * that very name and happens to come last. */
static enum verdict verdict_on_rivals(const struct resolver *resolver,
                                      const struct function *function) {
    const struct rivals *rivals = &resolver->rivals[index_of(resolver->judge, function)];
    if (rivals->first && function->flags & NAME_DEFINED && !rivals->are_all)
        return UNKNOWN_SHARED_NAME;
    return rivals->several ? MISS_SHARED_NAME : USABLE;
}

/* For a name that clang cuts. Only MISS_SUFFIX is mended by cutting it in the profile too. */
static enum verdict verdict_on_suffix(const struct resolver *resolver,
                                      const struct function *entry) {
    const struct judge *judge = resolver->judge;
    struct sprof42_name name = sprof42_name_of(entry->name);
    if (name_is_mangled(name) && name_contains(name, ".."))
        return MISS_RUST_DOTS;
    if (entry->flags & BODY_OUTLINED)
        return MISS_OUTLINED_PART;
    struct sprof42_name key = sprof42_lookup_name(judge->lookup, name);
    const struct function *cut = program_find_name(judge->program, key);
    /* A function whose cut name has a context finds its own context by its debug name. */
    if (cut && resolver->rivals[index_of(judge, cut)].has_context &&
        sprof42_lookup_origin(name).size == name.size)
        return USABLE;
    if (!key.size && judge->view.features & SPROF42_CONTEXTS)
        return UNKNOWN_SHARED_NAME; /* clang 14's .omp_outlined. */
    bool is_found_if_cut = cut && cut->flags & (NAME_STEM | NAME_WITH_UNIQ | NAME_DEFINED) &&
                           verdict_on_rivals(resolver, cut) == USABLE;
    return is_found_if_cut ? MISS_SUFFIX : MISS_SHARED_NAME;
}

static void resolve_for_clang(const struct resolver *resolver, struct resolved *name) {
    const struct judge *judge = resolver->judge;
    const struct function *entry = program_find(judge->program, name->md5);
    name->top = entry;
    if (with_flag(entry, NAME_STEM | (judge->strips_uniq ? NAME_WITHOUT_UNIQ : NAME_WITH_UNIQ))) {
        name->inlinee = entry;
        name->verdict = verdict_on_rivals(resolver, entry);
        /* Without its descriptor, clang passes over the function. */
        if (!with_flag(entry, NAME_STEM) && judge->strips_uniq &&
            judge->view.features & SPROF42_PROBES && !has_habit(judge, SPROF42_CUTS_DESCRIPTORS))
            name->top = NULL;
    } else if (with_flag(entry, NAME_WITH_UNIQ)) {
        name->verdict = MISS_UNIQ_FLAG;
    } else if (with_flag(entry, NAME_DEFINED)) {
        struct sprof42_name whole = sprof42_name_of(entry->name);
        if (!sprof42_lookup_finds(judge->lookup, whole))
            name->verdict = verdict_on_suffix(resolver, entry);
        if (sprof42_lookup_inlinee(whole, true).size == whole.size)
            name->inlinee = entry;
    } else {
        name->top = name->inlinee = unmangled_namesake(judge, name->name);
    }
}

/* ---- GCC ---- */

static void note_plain_name(struct resolver *resolver, const struct function *function) {
    struct pool *pool = resolver->judge->pool;
    if (!function->short_name || function->stem != index_of(resolver->judge, function))
        return;
    uint64_t md5 = sprof42_name_md5(sprof42_name_of(function->short_name));
    uint32_t number = key_table_add(pool, &resolver->plain_names, md5);
    if (number == resolver->plain_owners.count)
        POOL_ADD(pool, resolver->plain_owners, function->stem);
    else
        resolver->plain_owners.items[number] = SPROF42_NONE;
}

/* The plain name is that of the debug information, "helper<int>" for an instance of a template. */
static void resolve_plain_name(const struct resolver *resolver, struct resolved *name,
                               uint64_t md5) {
    uint32_t number = key_table_find(&resolver->plain_names, md5);
    if (number != SPROF42_NONE) {
        name->top =
            program_function(resolver->judge->program, resolver->plain_owners.items[number]);
        name->verdict = name->top ? USABLE : UNKNOWN_NAME;
    } else {
        const struct function *guessed = by_identifier(resolver->judge, md5);
        name->top = guessed && !guessed->short_name ? guessed : NULL;
    }
}

/* GCC compares only what follows the last slash. An unknown file, on either side, is no other. */
static bool is_other_file(const struct judge *judge, struct sprof42_name path,
                          const struct function *function) {
    return path.text && function && function->definitions.count &&
           !function_has(judge, function, HAS_FILE, 0) &&
           !function_has(judge, function, HAS_FILE, sprof42_name_md5(path_base(path)));
}

static void resolve_for_gcc(const struct resolver *resolver, struct resolved *name) {
    const struct judge *judge = resolver->judge;
    const struct program *program = judge->program;
    struct sprof42_name key =
        name->name.text ? sprof42_lookup_name(judge->lookup, name->name) : name->name;
    uint64_t md5 = sprof42_name_md5(key);
    if (key.text && !sprof42_lookup_finds(judge->lookup, key)) {
        name->top = with_flag(program_find_name(program, sprof42_lookup_origin(key)),
                              NAME_STEM | NAME_DEFINED);
        name->verdict = name->top ? MISS_SUFFIX : USABLE;
        return;
    }
    name->top = with_flag(program_find(program, md5), NAME_STEM | NAME_DEFINED | NAME_WITHOUT_UNIQ);
    name->is_plain =
        key.text && !name_is_mangled(key) && (!name->top || name->top->flags & NAME_UNMANGLED);
    if (!name->top)
        resolve_plain_name(resolver, name, md5);
    if (!name->top)
        name->top = unmangled_namesake(judge, key);
    if (name->top && has_habit(judge, SPROF42_DROPS_CLONE_SUFFIXES) &&
        resolver->rivals[index_of(judge, name->top)].are_all)
        name->verdict = MISS_VERSIONS;
    name->is_unified = key.text && name_is_variant(key, '4');
    name->inlinee = name->top;
}

/* Of the names that are cut to one, GCC finds only the last in the file's table. */
static void hide_colliding_names(struct judge *judge) {
    struct key_table keys = {0};
    size_t *last = pool_allocate(judge->pool, judge->view.name_count, sizeof *last);
    for (size_t i = judge->view.name_count; i--;) {
        struct resolved *name = &judge->names[i];
        if (!name->name.text)
            continue;
        size_t known = keys.count;
        uint64_t md5 = sprof42_name_md5(sprof42_lookup_name(judge->lookup, name->name));
        uint32_t number = key_table_add(judge->pool, &keys, md5);
        if (number == known)
            last[number] = i;
        else
            name->hider = &judge->names[last[number]];
    }
}

/* ---- All names ---- */

static void note_uses(struct judge *judge) {
    const struct sprof42_view *view = &judge->view;
    for (size_t i = 0; i < view->function_count; i++) {
        const struct sprof42_instance *top = &view->instances[view->functions[i].instance];
        for (const struct sprof42_instance *at = top; at < top + top->extent; at++) {
            judge->names[at->name].has_body = true;
            judge->names[at->name].is_callee |= at != top;
            for (uint32_t j = 0; j < at->record_count; j++) {
                const struct sprof42_record *record = &view->records[at->first_record + j];
                for (uint32_t k = 0; k < record->target_count; k++)
                    judge->names[view->targets[record->first_target + k].name].is_callee = true;
            }
        }
    }
}

/* A compiler looks a constructor or destructor up by the variant that has the code. */
static bool is_alias_variant(const struct program *program, const struct function *function) {
    const struct function *real = function ? program_function(program, function->alias_of) : NULL;
    return real && !(function->flags & BODY_LINES) &&
           name_is_variant_of(sprof42_name_of(function->name), sprof42_name_of(real->name));
}

void resolve_names(struct judge *judge) {
    const struct program *program = judge->program;
    bool is_gcc = judge->lookup->family == SPROF42_GCC;
    struct resolver resolver = {.judge = judge};
    resolver.rivals = pool_allocate(judge->pool, program->functions.count, sizeof(struct rivals));
    for (size_t i = 0; i < program->functions.count; i++) {
        const struct function *function = &program->functions.items[i];
        bool has_suffix = function->flags & NAME_DEFINED && function->stem != i;
        if (has_suffix && name_contains(sprof42_name_of(function->name), ".default"))
            resolver.rivals[function->stem].are_all = true;
        if (is_gcc)
            note_plain_name(&resolver, function);
        else if (has_suffix)
            note_rival(&resolver, function);
    }
    judge->names = pool_allocate(judge->pool, judge->view.name_count, sizeof *judge->names);
    note_uses(judge);
    for (size_t i = 0; judge->view.features & SPROF42_CONTEXTS && i < judge->view.function_count;
         i++) {
        uint32_t name = judge->view.instances[judge->view.functions[i].instance].name;
        struct rivals *rivals = rivals_of(&resolver, sprof42_profile_name(judge->profile, name));
        if (rivals)
            rivals->has_context = true;
    }
    for (uint32_t i = 0; i < judge->view.name_count; i++) {
        struct resolved *name = &judge->names[i];
        name->name = sprof42_profile_name(judge->profile, i);
        name->md5 = sprof42_name_md5(name->name);
        bool is_unmangled = name->name.text && !name_is_mangled(name->name);
        name->unqualified = is_unmangled ? name_unqualified(name->name) : sprof42_name_of("");
        (is_gcc ? resolve_for_gcc : resolve_for_clang)(&resolver, name);
        if (is_alias_variant(program, name->top))
            name->verdict = MISS_VARIANT;
        if (!name->top && name->verdict == USABLE)
            name->verdict = *program->incomplete ? UNKNOWN_NAME : MISS_FUNCTION;
        name->in_other_file =
            has_habit(judge, SPROF42_CHECKS_FILE_NAMES) &&
            is_other_file(judge, sprof42_profile_file(judge->profile, i), name->top);
    }
    if (has_habit(judge, SPROF42_CUTS_PROFILE_NAMES))
        hide_colliding_names(judge);
}

/* ---- At a call ---- */

/* All that the program shows of such a callee is its identifier. A mangled name spells that out,
 * except for operators, lambdas, constructors and destructors. */
static bool may_be_mangling_of(struct sprof42_name name, const struct function *callee) {
    static const char *const not_spelled[] = {"operator", "<", "~", "__ct", "__dt"};
    if (!name.text)
        return true;
    if (!name_is_mangled(name))
        return false;
    for (size_t i = 0; i < ARRAY_SIZE(not_spelled); i++)
        if (strncmp(callee->name, not_spelled[i], strlen(not_spelled[i])) == 0)
            return true;
    struct sprof42_name identifier = name_unqualified(sprof42_name_of(callee->name));
    return memmem(name.text, name.size < LONGEST_SEARCH ? name.size : LONGEST_SEARCH,
                  identifier.text, identifier.size);
}

bool names_callee(const struct judge *judge, const struct resolved *name,
                  const struct function *callee) {
    const struct function *stem = program_function(judge->program, callee->stem);
    bool is_gcc = judge->lookup->family == SPROF42_GCC;
    if (name->inlinee == callee ||
        (name->inlinee == stem && (is_gcc || callee->flags & NAME_WITH_UNIQ)))
        return true;
    if (callee->flags & NAME_UNMANGLED && may_be_mangling_of(name->name, callee))
        return true;
    if (!is_gcc || !name->name.text)
        return false;
    /* GCC before 16 also tries the unified name of a variant, and 16 tries the variants. */
    return ((name->is_unified || has_habit(judge, SPROF42_KEEPS_INLINEES)) && callee->name &&
            name_is_variant_of(name->name, sprof42_name_of(callee->name))) ||
           (callee->short_name && name_equal(name->name, sprof42_name_of(callee->short_name)));
}
