/* From a name in the profile to a function of the program. */
#include "fit/judge/judge.h"

#include "fit/names.h"

#include <ctype.h>
#include <string.h>

enum {
    NEIGHBOURS = 8,        /* how many names on either side may be a changed signature */
    LONGEST_SEARCH = 8192, /* how far into a mangled name an identifier is looked for */
};

static const struct function *with_flag(const struct function *function, uint32_t flags) {
    return function && function->flags & flags ? function : NULL;
}

static const struct function *find(const struct judge *judge, struct sprof42_name name,
                                   uint32_t flags) {
    return name.text && name.size ? with_flag(program_find_name(judge->program, name), flags)
                                  : NULL;
}

/* The one function that has this identifier, or if there are several an entry without a body. */
static const struct function *by_identifier(const struct judge *judge,
                                            const struct function *entry) {
    if (!with_flag(entry, NAME_IDENTIFIER))
        return NULL;
    return entry->flags & NAME_AMBIGUOUS ? entry : program_function(judge->program, entry->example);
}

static const struct function *unmangled_namesake(const struct judge *judge,
                                                 const struct resolved *name) {
    return name->name.text ? find(judge, name_identifier(name->name), NAME_UNMANGLED) : NULL;
}

/* ---- As each compiler looks a name up ---- */

static void resolve_for_clang(const struct judge *judge, struct resolved *name) {
    const struct function *entry = program_find(judge->program, name->md5);
    uint32_t uniq_form = judge->strips_uniq ? NAME_WITHOUT_UNIQ : NAME_WITH_UNIQ;
    name->top = name->inlinee = with_flag(entry, NAME_STEM | uniq_form);
    if (name->top)
        return;
    if (with_flag(entry, NAME_WITH_UNIQ)) {
        name->top = entry;
        name->verdict = MISS_UNIQ_FLAG;
    } else if (with_flag(entry, NAME_DEFINED)) {
        struct sprof42_name whole = sprof42_name_of(entry->name);
        name->top = entry;
        if (!judge->lookup->keeps_outlined_names || !name_contains(whole, ".omp_outlined"))
            name->verdict = MISS_SUFFIX;
        if (lookup_inlinee_name(whole).size == whole.size)
            name->inlinee = entry;
    } else {
        name->top = name->inlinee = unmangled_namesake(judge, name);
    }
}

static void resolve_for_gcc(const struct judge *judge, struct resolved *name) {
    const struct lookup *lookup = judge->lookup;
    struct sprof42_name key = name->name;
    if (key.text && lookup->cuts_profile_names)
        key = name_stem(key);
    else if (key.text && lookup->dropped_suffixes)
        key = name_without(key, lookup->dropped_suffixes);
    const struct function *entry = program_find_name(judge->program, key);
    name->top = with_flag(entry, NAME_STEM | NAME_DEFINED | NAME_WITHOUT_UNIQ);
    if (!name->top && lookup->takes_plain_names)
        name->top = by_identifier(judge, entry);
    if (!name->top)
        name->top = unmangled_namesake(judge, name);
    /* Of several symbols at one address, the debug information describes one. */
    if (name->top && !(name->top->flags & BODY_LINES) && name->top->alias_of != SPROF42_NONE)
        name->top = program_function(judge->program, name->top->alias_of);
    name->inlinee = name->top;
}

/* GCC compares only what follows the last slash. An unknown file, on either side, is no other. */
static bool is_other_file(struct sprof42_name path, const struct function *function) {
    if (!path.text || !function || !function->definitions.count)
        return false;
    for (size_t i = 0; i < function->definitions.count; i++) {
        const char *file = function->definitions.items[i].file;
        if (!file || name_equal(path_base(path), path_base(sprof42_name_of(file))))
            return false;
    }
    return true;
}

struct cut_name {
    uint64_t md5;
    uint32_t name;
};

static int compare_cut_names(const void *left, const void *right) {
    const struct cut_name *a = left, *b = right;
    return a->md5 != b->md5 ? ORDER(a->md5, b->md5) : ORDER(a->name, b->name);
}

/* Of the names that are cut to one, GCC finds only the last in the file's table. If that is a clone
 * and hides another body, its own counts go to code that they are not about. */
static void hide_colliding_names(struct judge *judge) {
    LIST(struct cut_name) cut = {0};
    for (uint32_t i = 0; i < judge->view.name_count; i++)
        if (judge->names[i].name.text)
            LIST_ADD(cut, (struct cut_name){sprof42_name_md5(name_stem(judge->names[i].name)), i});
    LIST_SORT(cut, compare_cut_names);
    bool hides_body = false;
    for (size_t i = 0; i < cut.count; i++) {
        struct resolved *name = &judge->names[cut.items[i].name];
        bool is_last = i + 1 == cut.count || cut.items[i + 1].md5 != cut.items[i].md5;
        name->hidden = !is_last || (hides_body && name->md5 != cut.items[i].md5);
        hides_body = !is_last && (hides_body || name->has_body);
    }
    free(cut.items);
}

/* ---- Names that are nearly right ---- */

/* With the suffix, clang also mangles a static C function: "f" becomes "_ZL1fi.__uniq.7". */
static const struct function *find_other_uniq(const struct judge *judge,
                                              const struct resolved *name) {
    if (name->name.text && name_has_uniq(name->name)) {
        const struct function *found =
            find(judge, name_stem(name->name), NAME_STEM | NAME_WITHOUT_UNIQ);
        return found ? found : find(judge, name_identifier(name->name), NAME_STEM);
    }
    const struct function *entry = program_find(judge->program, name->md5);
    if (with_flag(entry, NAME_WITHOUT_UNIQ | NAME_WITH_UNIQ))
        return entry;
    if (!with_flag(entry, NAME_IDENTIFIER))
        return NULL;
    const struct function *example = program_function(judge->program, entry->example);
    return with_flag(example, NAME_WITH_UNIQ) && strncmp(example->name, "_ZL", 3) == 0 ? example
                                                                                       : NULL;
}

static struct sprof42_name identifier_of(const struct function *function) {
    return function->short_name ? name_unqualified(sprof42_name_of(function->short_name))
                                : name_identifier(sprof42_name_of(function->name));
}

/* The length of what two mangled names share at their start, if that reaches past the function's
 * identifier, so that they differ only in the parameters. Otherwise 0. */
static size_t shared_past_identifier(struct sprof42_name name, const struct function *function) {
    if (!name.text || !function->name || !name_is_mangled(name))
        return 0;
    struct sprof42_name other = sprof42_name_of(function->name);
    struct sprof42_name identifier = identifier_of(function);
    size_t shared = 0;
    while (shared < name.size && shared < other.size && name.text[shared] == other.text[shared])
        shared++;
    if (!identifier.size || (shared >= name_stem(other).size &&
                             (shared == name.size || memchr(name.text, '.', shared + 1))))
        return 0; /* the two differ only in a suffix */
    for (const char *at = other.text, *end = at + shared;
         (at = memmem(at, (size_t)(end - at), identifier.text, identifier.size)); at++) {
        /* A constructor has its class's identifier, which every member of the class shares. */
        const char *next = at + identifier.size;
        bool ends_name = other.text[2] != 'N' || (next < end && strchr("EIBC", *next));
        if (at > other.text && isdigit((unsigned char)at[-1]) && ends_name)
            return shared;
    }
    return 0;
}

struct named_function {
    const char *name;
    const struct function *function;
};

typedef LIST(struct named_function) function_list;

static int compare_function_names(const void *left, const void *right) {
    const struct named_function *a = left, *b = right;
    return strcmp(a->name, b->name);
}

/* The mangled functions that no name of the profile stands for, in the order of their names. */
static function_list unclaimed_functions(const struct judge *judge) {
    const struct function *all = judge->program->functions.items;
    bool *claimed = must_allocate(judge->program->functions.count, sizeof *claimed);
    for (size_t i = 0; i < judge->view.name_count; i++)
        if (judge->names[i].top && judge->names[i].has_body)
            claimed[judge->names[i].top - all] = true;
    function_list unclaimed = {0};
    for (size_t i = 0; i < judge->program->functions.count; i++)
        if (!claimed[i] && with_flag(&all[i], NAME_STEM | NAME_WITH_UNIQ) &&
            name_is_mangled(sprof42_name_of(all[i].name)))
            LIST_ADD(unclaimed, (struct named_function){all[i].name, &all[i]});
    free(claimed);
    LIST_SORT(unclaimed, compare_function_names);
    return unclaimed;
}

static const struct function *find_other_signature(const function_list *sorted,
                                                   struct sprof42_name name) {
    size_t low = 0, high = sorted->count, most = 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strncmp(sorted->items[middle].name, name.text, name.size) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const struct function *best = NULL;
    for (size_t i = low > NEIGHBOURS ? low - NEIGHBOURS : 0;
         i < sorted->count && i < low + NEIGHBOURS; i++) {
        size_t shared = shared_past_identifier(name, sorted->items[i].function);
        if (shared > most) {
            most = shared;
            best = sorted->items[i].function;
        }
    }
    return best;
}

static void find_other_signatures(struct judge *judge) {
    function_list sorted = {0};
    bool listed = false;
    for (size_t i = 0; i < judge->view.name_count; i++) {
        struct resolved *name = &judge->names[i];
        if (name->top || name->other_uniq || !name->has_body || !name->name.text ||
            !name_is_mangled(name->name))
            continue;
        if (!listed)
            sorted = unclaimed_functions(judge);
        listed = true;
        name->other_signature = find_other_signature(&sorted, name->name);
    }
    free(sorted.items);
}

/* ---- All names ---- */

static void resolve_name(const struct judge *judge, struct resolved *name) {
    if (judge->lookup->family == SPROF42_GCC)
        resolve_for_gcc(judge, name);
    else
        resolve_for_clang(judge, name);
    if (!name->top)
        name->verdict = *judge->program->incomplete ? UNKNOWN_NAME : MISS_FUNCTION;
    if (!name->top && judge->lookup->family == SPROF42_LLVM)
        name->other_uniq = find_other_uniq(judge, name);
    name->unqualified = name->name.text && !name_is_mangled(name->name)
                            ? name_unqualified(name->name)
                            : sprof42_name_of("");
}

void resolve_names(struct judge *judge) {
    const struct sprof42_view *view = &judge->view;
    judge->names = must_allocate(view->name_count, sizeof *judge->names);
    for (size_t i = 0; i < view->function_count; i++) {
        const struct sprof42_instance *top = &view->instances[view->functions[i].instance];
        for (uint32_t j = 0; j < top->extent; j++)
            judge->names[top[j].name].has_body = true;
    }
    for (uint32_t i = 0; i < view->name_count; i++) {
        struct resolved *name = &judge->names[i];
        name->name = sprof42_profile_name(judge->profile, i);
        name->md5 = sprof42_name_md5(name->name);
        resolve_name(judge, name);
        name->in_other_file = judge->lookup->checks_file_names &&
                              is_other_file(sprof42_profile_file(judge->profile, i), name->top);
    }
    if (judge->lookup->cuts_profile_names)
        hide_colliding_names(judge);
    find_other_signatures(judge);
}

/* ---- Under a reading ---- */

static const struct function *nearly(const struct reading *reading, const struct resolved *name) {
    if (reads_as(reading, AS_OTHER_UNIQ) && name->other_uniq)
        return name->other_uniq;
    return reads_as(reading, AS_OTHER_SIGNATURE) ? name->other_signature : NULL;
}

enum verdict resolve_top(const struct judge *judge, const struct reading *reading,
                         const struct resolved *name, const struct function **function) {
    *function = name->top;
    if (name->top)
        return name->verdict;
    *function = nearly(reading, name);
    if (!*function && reads_as(reading, AS_WITHOUT_STARTS)) { /* and so without linkage names */
        const struct function *meant =
            by_identifier(judge, program_find(judge->program, name->md5));
        *function = with_flag(meant, BODY_START) ? NULL : meant;
    }
    return *function ? USABLE : name->verdict;
}

const struct function *resolve_inlinee(const struct reading *reading, const struct resolved *name) {
    return name->inlinee ? name->inlinee : nearly(reading, name);
}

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

static bool is_short_name_of(const struct resolved *name, const struct function *callee) {
    if (!callee->name)
        return false;
    if (name->name.text)
        return name->unqualified.size && name_equal(name->unqualified, identifier_of(callee));
    return callee->short_name && sprof42_name_md5(sprof42_name_of(callee->short_name)) == name->md5;
}

bool names_callee(const struct judge *judge, const struct reading *reading,
                  const struct resolved *name, const struct function *callee) {
    const struct function *named = resolve_inlinee(reading, name);
    const struct function *stem = program_function(judge->program, callee->stem);
    bool is_gcc = judge->lookup->family == SPROF42_GCC;
    if (named == callee || (named == stem && (is_gcc || callee->flags & NAME_WITH_UNIQ)))
        return true;
    if (callee->flags & NAME_UNMANGLED && may_be_mangling_of(name->name, callee))
        return true;
    /* GCC describes an inlined constructor by a name that stands for all its variants. */
    if (is_gcc && name->name.text && callee->name &&
        name_is_variant_of(name->name, sprof42_name_of(callee->name)))
        return true;
    if (judge->lookup->takes_plain_names && name->name.text && callee->short_name &&
        name_equal(name->name, sprof42_name_of(callee->short_name)))
        return true;
    if (reads_as(reading, AS_SHORT_NAMES) && is_short_name_of(name, callee))
        return true;
    /* Static functions of several files may share an identifier, which the call tells apart. */
    if (reads_as(reading, AS_OTHER_UNIQ) && name->other_uniq && callee->flags & NAME_WITH_UNIQ &&
        is_short_name_of(name, callee))
        return true;
    return reads_as(reading, AS_OTHER_SIGNATURE) && !name->inlinee &&
           shared_past_identifier(name->name, callee);
}
