#include "fit/program/sites.h"

static uint64_t key_of(uint32_t line, uint32_t discriminator) {
    return (uint64_t)line << 32 | discriminator;
}

static int compare_sites(const void *left, const void *right) {
    const struct site *a = left, *b = right;
    int order = ORDER(key_of(a->line, a->discriminator), key_of(b->line, b->discriminator));
    return order ? order : ORDER(key_of(a->kind, a->callee), key_of(b->kind, b->callee));
}

void sites_finish(site_set *set) {
    LIST_SORT(*set, compare_sites);
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (!kept || compare_sites(&set->items[kept - 1], &set->items[i]) != 0)
            set->items[kept++] = set->items[i];
    set->count = kept;
}

void sites_add(site_set *set, struct site site) {
    if (set->count && compare_sites(&LIST_LAST(*set), &site) == 0)
        return;
    if (set->count == set->capacity) {
        sites_finish(set);
        /* Unless half of it came free it grows, so that sorting stays rare. */
        if (set->count > set->capacity / 2)
            set->items = list_grown(set->items, set->capacity, &set->capacity, sizeof site);
    }
    LIST_ADD(*set, site);
}

static const struct site *first_from(const site_set *set, uint64_t key) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (key_of(set->items[middle].line, set->items[middle].discriminator) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return set->items + low;
}

static struct site_range between(const site_set *set, uint64_t first, uint64_t end) {
    if (!set->count)
        return (struct site_range){0};
    return (struct site_range){first_from(set, first), first_from(set, end)};
}

struct site_range sites_at(const site_set *set, struct sprof42_location location) {
    uint64_t key = key_of(location.line, location.discriminator);
    return between(set, key, key + 1);
}

struct site_range sites_on_line(const site_set *set, uint32_t line) {
    return between(set, key_of(line, 0), key_of(line + 1, 0));
}
