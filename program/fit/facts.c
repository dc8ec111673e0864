/* An index of what each function has, made when the function is first asked about. One name can
 * have thousands of definitions, and one line thousands of calls. */
#include "program/fit/judge.h"

#include "program/read/names.h"

struct facts {
    struct key_table keys;
    LIST(size_t) sites; /* by key: for a call, its index in its set */
    bool *is_indexed;   /* by function */
};

struct facts *facts_new(const struct judge *judge) {
    struct facts *facts = pool_allocate(judge->pool, 1, sizeof *facts);
    facts->is_indexed = pool_allocate(judge->pool, judge->program->functions.count, sizeof(bool));
    return facts;
}

static uint64_t key_of(const void *owner, uint64_t kind, uint64_t value) {
    return hash_step(hash_step(hash_step(0, (uintptr_t)owner), kind), value);
}

static uint64_t call_key(const site_set *sites, const struct function *callee,
                         struct sprof42_location location) {
    /* The second member, so that the key is never that of the function's own facts. */
    return key_of(&sites->count, callee ? callee->stem : SPROF42_NONE,
                  joined_key(location.line, location.discriminator));
}

static void add_fact(const struct judge *judge, uint64_t key, size_t site) {
    struct facts *facts = judge->facts;
    if (key_table_add(judge->pool, &facts->keys, key) == facts->sites.count)
        POOL_ADD(judge->pool, facts->sites, site);
}

static void index_calls(const struct judge *judge, const site_set *sites) {
    for (size_t i = 0; i < sites->count; i++) {
        const struct site *site = &sites->items[i];
        if (site->kind == SITE_CODE)
            continue;
        const struct sprof42_location locations[] = {{site->line, site->discriminator},
                                                     {site->line, SPROF42_NONE}};
        const struct function *callee = program_function(judge->program, site->callee);
        for (size_t j = 0; j < ARRAY_SIZE(locations); j++)
            add_fact(judge, call_key(sites, callee, locations[j]), i);
    }
}

static void index_function(const struct judge *judge, const struct function *function) {
    bool *is_indexed = &judge->facts->is_indexed[index_of(judge, function)];
    if (*is_indexed)
        return;
    *is_indexed = true;
    index_calls(judge, &function->lines);
    index_calls(judge, &function->probes);
    for (size_t i = 0; i < function->checksums.count; i++)
        add_fact(judge, key_of(function, HAS_CHECKSUM, function->checksums.items[i]), 0);
    for (size_t i = 0; i < function->definitions.count; i++) {
        const struct definition *definition = &function->definitions.items[i];
        const char *file = definition->file;
        uint64_t base = file ? sprof42_name_md5(path_base(sprof42_name_of(file))) : 0;
        add_fact(judge, key_of(function, HAS_FILE, base), 0);
        add_fact(judge, key_of(function, HAS_UNIT, definition->unit), 0);
        add_fact(judge, key_of(function, HAS_LINE_ZERO_AT, -definition->start & LINE_MASK), 0);
    }
}

bool function_has(const struct judge *judge, const struct function *function, enum fact fact,
                  uint64_t value) {
    index_function(judge, function);
    return key_table_find(&judge->facts->keys, key_of(function, fact, value)) != SPROF42_NONE;
}

const struct site *function_call(const struct judge *judge, const struct function *caller,
                                 const site_set *sites, const struct function *callee,
                                 struct sprof42_location location) {
    index_function(judge, caller);
    uint32_t number = key_table_find(&judge->facts->keys, call_key(sites, callee, location));
    return number == SPROF42_NONE ? NULL : &sites->items[judge->facts->sites.items[number]];
}
