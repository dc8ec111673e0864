#include "model/name_match.h"

/* The hash that a name spells in decimal, as LLVM prints it, or 0. */
static uint64_t spelt_hash(struct sprof42_name name) {
    uint64_t value = 0;
    bool overflow = false;
    for (size_t i = 0; i < name.size; i++) {
        if (!is_digit(name.text[i]))
            return 0;
        value = count_multiply(value, 10, &overflow);
        value = count_add(value, (uint64_t)(name.text[i] - '0'), &overflow);
    }
    return overflow ? 0 : value;
}

static void index_hash(struct sprof42_profile *p, uint64_t hash, uint32_t owner) {
    struct merge_index *x = &p->merged;
    struct sprof42_name key = {NULL, 0, hash};
    if (hash && table_intern(&p->memory, &x->hashes, key) == x->hash_owners.count)
        (void)PUSH(&p->memory, x->hash_owners, owner);
}

static uint32_t hash_owner(struct sprof42_profile *p, uint64_t hash) {
    struct merge_index *x = &p->merged;
    uint32_t found = table_find(&p->memory, &x->hashes, (struct sprof42_name){NULL, 0, hash});
    return found < x->hash_owners.count ? x->hash_owners.at[found] : NONE;
}

void name_match_prepare(struct sprof42_profile *p, bool decimals) {
    for (; p->merged.names < p->names.entries.count; p->merged.names++) {
        uint32_t id = (uint32_t)p->merged.names;
        index_hash(p, sprof42_name_md5(table_get(&p->names, id)), id);
        if (decimals)
            index_hash(p, spelt_hash(table_get(&p->names, id)), id);
    }
}

uint32_t name_match(struct sprof42_profile *p, struct sprof42_name name, bool decimals) {
    uint32_t id = table_find(&p->memory, &p->names, name);
    if (id != NONE)
        return id;
    uint64_t hash = sprof42_name_md5(name);
    id = hash_owner(p, hash);
    if (id == NONE)
        return decimals ? hash_owner(p, spelt_hash(name)) : NONE;
    if (!name.text)
        return id;
    if (name_is_hashed(p, id)) {
        table_replace(&p->memory, &p->names, id, name);
        p->name_ranks.count = 0;
        p->disordered = true; /* hashes and real names sort apart */
        if (p->names.hashed == 0)
            p->derived &= ~(uint32_t)SPROF42_HASHED;
        return id;
    }
    /* Two real names are one only if one spells the hash: otherwise their MD5s collide. */
    return decimals && spelt_hash(table_get(&p->names, id)) == hash ? id : NONE;
}

uint32_t name_intern(struct sprof42_profile *p, struct sprof42_name name) {
    size_t of_other_kind = name.text ? p->names.hashed : p->names.entries.count - p->names.hashed;
    uint32_t id = NONE;
    if (of_other_kind > 0) {
        name_match_prepare(p, false);
        id = name_match(p, name, false);
    }
    return id == NONE ? table_intern(&p->memory, &p->names, name) : id;
}
