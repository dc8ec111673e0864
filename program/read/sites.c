#include "program/read/sites.h"

static int compare_sites(const void *left, const void *right) {
    const struct site *a = left, *b = right;
    int order = ORDER(joined_key(a->line, a->discriminator), joined_key(b->line, b->discriminator));
    return order ? order : ORDER(joined_key(a->kind, a->callee), joined_key(b->kind, b->callee));
}

void sites_finish(site_set *set) {
    LIST_SORT(*set, compare_sites);
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (!kept || compare_sites(&set->items[kept - 1], &set->items[i]) != 0)
            set->items[kept++] = set->items[i];
    set->count = kept;
}

void sites_add(struct pool *pool, site_set *set, struct site site) {
    if (set->count && compare_sites(&LIST_LAST(*set), &site) == 0)
        return;
    if (set->count == set->capacity) {
        sites_finish(set);
        /* Unless half of it came free it grows, so that sorting stays rare. */
        if (set->count > set->capacity / 2)
            set->items = pool_grown(pool, set->items, set->capacity, &set->capacity, sizeof site);
    }
    POOL_ADD(pool, *set, site);
}

static int compare_with_key(const void *item, const void *key) {
    const struct site *site = item;
    return ORDER(joined_key(site->line, site->discriminator), *(const uint64_t *)key);
}

static struct site_range between(const site_set *set, uint64_t first, uint64_t end) {
    if (!set->count)
        return (struct site_range){0};
    return (struct site_range){set->items + LIST_FROM(*set, &first, compare_with_key),
                               set->items + LIST_FROM(*set, &end, compare_with_key)};
}

struct site_range sites_at(const site_set *set, struct sprof42_location location) {
    uint64_t key = joined_key(location.line, location.discriminator);
    return between(set, key, key + 1);
}

struct site_range sites_on_line(const site_set *set, uint32_t line) {
    return between(set, joined_key(line, 0), joined_key(line + 1, 0));
}
