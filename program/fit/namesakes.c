/* Functions of the program whose names are nearly those of the profile. No compiler takes them. */
#include "program/fit/judge.h"

#include "program/read/names.h"

#include <ctype.h>
#include <string.h>

enum {
    NEIGHBOURS = 8, /* how many names on either side may be a changed signature */
};

static const struct function *find(const struct judge *judge, struct sprof42_name name,
                                   uint32_t flags) {
    return name.size ? with_flag(program_find_name(judge->program, name), flags) : NULL;
}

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

bool differs_in_signature(const struct resolved *name, const struct function *function) {
    return !name->inlinee && shared_past_identifier(name->name, function);
}

bool differs_in_hash(const struct resolved *name, const struct function *function) {
    return name->other_hash && function->name &&
           name_rust_key(name->name) == name_rust_key(sprof42_name_of(function->name));
}

bool is_short_name_of(const struct resolved *name, const struct function *function) {
    if (!function->name)
        return false;
    if (name->name.text)
        return name->unqualified.size && name_equal(name->unqualified, identifier_of(function));
    return function->short_name &&
           sprof42_name_md5(sprof42_name_of(function->short_name)) == name->md5;
}

/* ---- The search ---- */

struct candidate {
    const struct function *function;
};

/* The functions that no name of the profile stands for. */
struct unclaimed {
    LIST(struct candidate) mangled; /* in the order of their names */
    LIST(struct candidate) rust;    /* by key */
    struct key_table rust_keys;
};

static int compare_names(const void *left, const void *right) {
    const struct candidate *a = left, *b = right;
    return strcmp(a->function->name, b->function->name);
}

static int compare_with_name(const void *item, const void *key) {
    const struct sprof42_name *name = key;
    return strncmp(((const struct candidate *)item)->function->name, name->text, name->size);
}

static const struct unclaimed *list_unclaimed(const struct judge *judge) {
    struct pool *pool = judge->pool;
    struct unclaimed *unclaimed = pool_allocate(pool, 1, sizeof *unclaimed);
    bool *claimed = pool_allocate(pool, judge->program->functions.count, sizeof *claimed);
    for (size_t i = 0; i < judge->view.name_count; i++)
        if (judge->names[i].top && judge->names[i].has_body)
            claimed[index_of(judge, judge->names[i].top)] = true;
    for (size_t i = 0; i < judge->program->functions.count; i++) {
        const struct function *function = &judge->program->functions.items[i];
        if (claimed[i] || !with_flag(function, NAME_STEM | NAME_WITH_UNIQ | NAME_DEFINED))
            continue;
        struct sprof42_name name = sprof42_name_of(function->name);
        uint64_t key = name_rust_key(name);
        if (key && key_table_add(pool, &unclaimed->rust_keys, key) == unclaimed->rust.count)
            POOL_ADD(pool, unclaimed->rust, (struct candidate){function});
        if (!key && with_flag(function, NAME_STEM | NAME_WITH_UNIQ) && name_is_mangled(name))
            POOL_ADD(pool, unclaimed->mangled, (struct candidate){function});
    }
    LIST_SORT(unclaimed->mangled, compare_names);
    return unclaimed;
}

static void find_among(const struct unclaimed *unclaimed, struct resolved *name) {
    uint32_t number = key_table_find(&unclaimed->rust_keys, name_rust_key(name->name));
    if (number != SPROF42_NONE)
        name->other_hash = unclaimed->rust.items[number].function;
    size_t at = LIST_FROM(unclaimed->mangled, &name->name, compare_with_name), most = 0;
    for (size_t i = at > NEIGHBOURS ? at - NEIGHBOURS : 0;
         i < unclaimed->mangled.count && i < at + NEIGHBOURS; i++) {
        size_t shared = shared_past_identifier(name->name, unclaimed->mangled.items[i].function);
        if (shared > most) {
            most = shared;
            name->other_signature = unclaimed->mangled.items[i].function;
        }
    }
}

void find_namesakes(struct judge *judge) {
    const struct unclaimed *unclaimed = NULL;
    for (size_t i = 0; i < judge->view.name_count; i++) {
        struct resolved *name = &judge->names[i];
        if (!name->top && judge->lookup->family == SPROF42_LLVM)
            name->other_uniq = find_other_uniq(judge, name);
        if (name->top || name->other_uniq || !name->has_body || !name->name.text)
            continue;
        unclaimed = unclaimed ? unclaimed : list_unclaimed(judge);
        find_among(unclaimed, name);
    }
}
