/* Comparison by meaning: both sides are copied to share their names, sorted, and walked in step. */
#include "model/combine.h"

/* The inlinees of two matching bodies that are still to be compared. */
struct diff_level {
    uint32_t next[2], end[2];
};

struct differ {
    struct sprof42_profile *both;
    struct store sides[2];
    struct sources sources[2]; /* without paths: those of both sides are in `both` */
    uint32_t ignore;
    void (*on_difference)(void *context, const struct sprof42_difference *difference);
    void *context;
    uint64_t count;
    struct chain chain;
    VECTOR(struct diff_level) levels;
};

/* In the order of enum sprof42_difference_kind. */
static const char *const difference_names[] = {
    "feature",    "symbol", "function", "inlinee",     "head",   "total",     "checksum",
    "attributes", "record", "target",   "vtable-site", "vtable", "timestamp", "file"};

/* One side of a difference. */
struct diff_value {
    bool present;
    uint64_t value;
};

static struct diff_value diff_present(uint64_t value) {
    return (struct diff_value){true, value};
}

static void diff_values(struct differ *d, enum sprof42_difference_kind kind, const char *label,
                        uint32_t name, const struct sprof42_location *location,
                        const struct diff_value v[2]) {
    if (v[0].present == v[1].present && v[0].value == v[1].value)
        return;
    d->count++;
    if (!d->on_difference)
        return;
    char function[CHAIN_CAPACITY];
    chain_describe(&d->chain, function);
    struct shown shown = show_name(d->both, name);
    struct sprof42_difference difference = {.what = difference_names[kind],
                                            .kind = kind,
                                            .function = function,
                                            .name = name == NONE ? label : shown.text,
                                            .has_location = location,
                                            .present = {v[0].present, v[1].present},
                                            .value = {v[0].value, v[1].value}};
    if (location)
        difference.location = *location;
    d->on_difference(d->context, &difference);
}

static void diff_numbers(struct differ *d, enum sprof42_difference_kind kind, uint64_t a,
                         uint64_t b) {
    diff_values(d, kind, "", NONE, NULL, (struct diff_value[]){diff_present(a), diff_present(b)});
}

/* Both sides are sorted, and `order` compares their next items. The side with the lesser item
 * moves on, and both do if the items match. */
static bool diff_takes(int side, int order) {
    return side ? order >= 0 : order <= 0;
}

/* The order of the next items if one side has run out, else 0. */
static int diff_exhausted(const struct diff_level *level) {
    return (level->next[0] == level->end[0]) - (level->next[1] == level->end[1]);
}

static bool diff_continues(const struct diff_level *level) {
    return level->next[0] < level->end[0] || level->next[1] < level->end[1];
}

static void diff_targets(struct differ *d, struct diff_level at, struct sprof42_location location,
                         enum record_list list) {
    while (diff_continues(&at)) {
        int order = diff_exhausted(&at);
        if (!order)
            order = names_compare(d->both, d->sides[0].targets.at[at.next[0]].name,
                                  d->sides[1].targets.at[at.next[1]].name);
        struct diff_value values[2] = {{0}};
        uint32_t name = NONE;
        for (int side = 0; side < 2; side++) {
            if (!diff_takes(side, order))
                continue;
            struct sprof42_target target = d->sides[side].targets.at[at.next[side]++];
            values[side] = diff_present(target.count);
            name = target.name;
        }
        diff_values(d, list == VTABLE_SITES ? SPROF42_DIFFERENT_VTABLE : SPROF42_DIFFERENT_TARGET,
                    "", name, &location, values);
    }
}

static void diff_records(struct differ *d, const struct sprof42_instance *const pair[2],
                         enum record_list list) {
    struct diff_level at;
    for (int side = 0; side < 2; side++) {
        at.next[side] = list_first(pair[side], list);
        at.end[side] = at.next[side] + list_length(pair[side], list);
    }
    while (diff_continues(&at)) {
        int order = diff_exhausted(&at);
        if (!order)
            order = compare_numbers(location_key(d->sides[0].records.at[at.next[0]].location),
                                    location_key(d->sides[1].records.at[at.next[1]].location));
        struct diff_value values[2] = {{0}};
        struct diff_level targets = {{0}, {0}};
        struct sprof42_location location = {0};
        for (int side = 0; side < 2; side++) {
            if (!diff_takes(side, order))
                continue;
            struct sprof42_record record = d->sides[side].records.at[at.next[side]++];
            values[side] = diff_present(record.count);
            location = record.location;
            targets.next[side] = record.first_target;
            targets.end[side] = record.first_target + record.target_count;
        }
        diff_values(d,
                    list == VTABLE_SITES ? SPROF42_DIFFERENT_VTABLE_SITE : SPROF42_DIFFERENT_RECORD,
                    "", NONE, &location, values);
        diff_targets(d, targets, location, list);
    }
}

static void diff_enter(struct differ *d, uint32_t a, uint32_t b) {
    const struct sprof42_instance *pair[] = {&d->sides[0].instances.at[a],
                                             &d->sides[1].instances.at[b]};
    struct diff_level inlinees = {{a + 1, b + 1}, {a + pair[0]->extent, b + pair[1]->extent}};
    if (!PUSH(&d->both->memory, d->chain.path, a) || !PUSH(&d->both->memory, d->levels, inlinees))
        return;
    if (!(d->ignore & SPROF42_TOTALS))
        diff_numbers(d, SPROF42_DIFFERENT_TOTAL, pair[0]->total, pair[1]->total);
    diff_numbers(d, SPROF42_DIFFERENT_CHECKSUM, pair[0]->checksum, pair[1]->checksum);
    diff_numbers(d, SPROF42_DIFFERENT_ATTRIBUTES, pair[0]->attributes, pair[1]->attributes);
    diff_records(d, pair, BODY_RECORDS);
    diff_records(d, pair, VTABLE_SITES);
}

static void diff_next_inlinee(struct differ *d, struct diff_level *level) {
    int order = diff_exhausted(level);
    uint32_t index[] = {level->next[0], level->next[1]};
    if (!order) {
        const struct sprof42_instance *a = &d->sides[0].instances.at[index[0]];
        const struct sprof42_instance *b = &d->sides[1].instances.at[index[1]];
        order = compare_numbers(location_key(a->location), location_key(b->location));
        order = order ? order : names_compare(d->both, a->name, b->name);
    }
    for (int side = 0; side < 2; side++)
        if (diff_takes(side, order))
            level->next[side] += d->sides[side].instances.at[index[side]].extent;
    if (!order) {
        diff_enter(d, index[0], index[1]);
        return;
    }
    const struct sprof42_instance *only = &d->sides[order > 0].instances.at[index[order > 0]];
    struct diff_value values[2] = {{0}};
    values[order > 0] = diff_present(only->total);
    diff_values(d, SPROF42_DIFFERENT_INLINEE, "", only->name, &only->location, values);
}

/* Makes differences name a top-level function of one side. */
static void diff_follow(struct differ *d, int side, struct sprof42_function function) {
    d->chain.store = &d->sides[side];
    d->chain.context = function.context;
    d->chain.path.count = 0;
    (void)PUSH(&d->both->memory, d->chain.path, function.instance);
}

static void diff_function_pair(struct differ *d, struct sprof42_function a,
                               struct sprof42_function b) {
    diff_follow(d, 0, a);
    diff_numbers(d, SPROF42_DIFFERENT_HEAD, a.head, b.head);
    uint32_t name = d->sides[0].instances.at[a.instance].name;
    diff_numbers(d, SPROF42_DIFFERENT_TIMESTAMP, sources_timestamp(&d->sources[0], name),
                 sources_timestamp(&d->sources[1], name));
    d->chain.path.count = 0;
    diff_enter(d, a.instance, b.instance);
    while (d->levels.count > 0 && !d->both->memory.failed) {
        if (diff_continues(&LAST(d->levels))) {
            diff_next_inlinee(d, &LAST(d->levels));
        } else {
            d->levels.count--;
            d->chain.path.count--;
        }
    }
}

static int diff_function_order(const struct differ *d, const struct diff_level *at) {
    struct sprof42_function a = d->sides[0].functions.at[at->next[0]];
    struct sprof42_function b = d->sides[1].functions.at[at->next[1]];
    if (a.context != NONE || b.context != NONE)
        return contexts_compare(d->both, a.context, b.context);
    return names_compare(d->both, function_key(&d->sides[0], a), function_key(&d->sides[1], b));
}

static void diff_functions(struct differ *d) {
    struct diff_level at = {
        {0, 0}, {(uint32_t)d->sides[0].functions.count, (uint32_t)d->sides[1].functions.count}};
    while (diff_continues(&at) && !d->both->memory.failed) {
        int order = diff_exhausted(&at) ? diff_exhausted(&at) : diff_function_order(d, &at);
        int side = order > 0;
        struct sprof42_function function = d->sides[side].functions.at[at.next[side]++];
        if (!order) {
            diff_function_pair(d, function, d->sides[1].functions.at[at.next[1]++]);
            continue;
        }
        struct diff_value values[2] = {{0}};
        values[side] = diff_present(d->sides[side].instances.at[function.instance].total);
        diff_follow(d, side, function);
        diff_values(d, SPROF42_DIFFERENT_FUNCTION, "", NONE, NULL, values);
    }
}

static void diff_symbols(struct differ *d, const struct sprof42_profile *const pair[2]) {
    struct sprof42_profile *p = d->both;
    byte_list sides = {0}; /* by symbol of either side: bit `1 << side` */
    symbols_sort(p);
    for (int side = 0; side < 2 && COVER(&p->memory, sides, p->symbols.entries.count); side++) {
        for (uint32_t i = 0; i < pair[side]->symbols.entries.count; i++) {
            uint32_t id = table_find(&p->memory, &p->symbols, table_get(&pair[side]->symbols, i));
            if (id < sides.count)
                sides.at[id] |= (uint8_t)(1 << side);
        }
    }
    for (uint32_t id = 0; id < sides.count && !p->memory.failed; id++) {
        struct sprof42_name symbol = table_get(&p->symbols, id);
        if (sides.at[id] != 3)
            diff_values(d, SPROF42_DIFFERENT_SYMBOL, show_bytes(symbol.text, symbol.size).text,
                        NONE, NULL,
                        (struct diff_value[]){{sides.at[id] & 1, 0}, {sides.at[id] & 2, 0}});
    }
    RELEASE(&p->memory, sides);
}

static void diff_file(struct differ *d, uint32_t name, int side) {
    uint32_t path = sources_file(&d->sources[side], name);
    if (path == NONE || path == sources_file(&d->sources[!side], name))
        return;
    d->count++;
    if (!d->on_difference)
        return;
    struct sprof42_name text = table_get(&d->both->sources.paths, path);
    struct shown owner = show_name(d->both, name), shown = show_bytes(text.text, text.size);
    d->on_difference(d->context,
                     &(struct sprof42_difference){.what = difference_names[SPROF42_DIFFERENT_FILE],
                                                  .kind = SPROF42_DIFFERENT_FILE,
                                                  .function = owner.text,
                                                  .name = shown.text,
                                                  .present = {side == 0, side == 1}});
}

/* A name that only one side uses is a difference already, so its file is not compared. */
static void diff_files(struct differ *d) {
    struct sprof42_profile *p = d->both;
    byte_list used[2] = {{0}};
    keyed_list shared = {0};
    for (int side = 0; side < 2; side++)
        mark_used_names(p, &d->sides[side], true, &used[side]);
    for (uint32_t name = 0; name < p->names.entries.count && !p->memory.failed; name++)
        if (used[0].at[name] && used[1].at[name])
            (void)PUSH(&p->memory, shared, (struct keyed){p->name_ranks.at[name], 0, name});
    sort_keyed(&p->memory, &shared, 0);
    for (size_t i = 0; i < shared.count && !p->memory.failed; i++)
        for (int side = 0; side < 2; side++)
            diff_file(d, shared.at[i].index, side);
    RELEASE(&p->memory, used[0]);
    RELEASE(&p->memory, used[1]);
    RELEASE(&p->memory, shared);
}

/* Appends a side to `both`, and sets its files and timestamps apart. */
static void diff_take_side(struct differ *d, int side, const struct sprof42_profile *profile) {
    struct sources *sources = &d->both->sources;
    /* Checksums mean nothing in a profile that is not probe-based. */
    profile_append(d->both, profile, 1, d->ignore | (~profile_features(profile) & SPROF42_PROBES),
                   NULL);
    d->sources[side] = *sources;
    d->sources[side].paths = (struct table){0};
    *sources = (struct sources){.paths = sources->paths};
}

static void diff_features(struct differ *d, uint32_t a, uint32_t b) {
    const uint32_t flags =
        SPROF42_CONTEXTS | SPROF42_PROBES | SPROF42_FS | SPROF42_PARTIAL | SPROF42_PREINLINED;
    for (uint32_t feature = 1; feature <= flags; feature <<= 1)
        if (feature & flags & ~d->ignore)
            diff_values(d, SPROF42_DIFFERENT_FEATURE, sprof42_feature_name(feature), NONE, NULL,
                        (struct diff_value[]){{a & feature, 0}, {b & feature, 0}});
}

enum sprof42_status sprof42_diff(const struct sprof42_profile *a, const struct sprof42_profile *b,
                                 uint32_t ignore, const struct sprof42_options *options,
                                 void (*on_difference)(void *context,
                                                       const struct sprof42_difference *difference),
                                 uint64_t *differences) {
    struct sprof42_options resolved = options_resolve(options);
    struct sprof42_profile *both = profile_new(&resolved);
    *differences = 0;
    if (!both)
        return SPROF42_NO_MEMORY;
    struct memory *m = &both->memory;
    struct differ d = {.both = both,
                       .ignore = ignore,
                       .on_difference = on_difference,
                       .context = resolved.context};
    d.chain = (struct chain){both, &d.sides[0], NONE, {0}};
    const struct sprof42_profile *const pair[] = {a, b};
    for (int side = 0; side < 2; side++)
        diff_take_side(&d, side, pair[side]);
    names_rank(both);
    size_t bounds[] = {0, a->store.functions.count, both->store.functions.count};
    for (int side = 0; side < 2 && !m->failed; side++) {
        struct combiner c = {
            .profile = both, .from = &both->store, .to = &d.sides[side], .flags = COMBINE_BY_NAME};
        combine_range(&c, bounds[side], bounds[side + 1]);
        combiner_free(&c);
        sort_functions(both, &d.sides[side], true);
    }
    diff_features(&d, profile_features(a), profile_features(b));
    if (!(ignore & SPROF42_SYMBOLS))
        diff_symbols(&d, pair);
    if (d.sources[0].known_files || d.sources[1].known_files)
        diff_files(&d);
    diff_functions(&d);
    *differences = d.count;
    enum sprof42_status status = m->failed ? SPROF42_NO_MEMORY : SPROF42_OK;
    for (int side = 0; side < 2; side++) {
        store_free(m, &d.sides[side]);
        sources_free(m, &d.sources[side]);
    }
    RELEASE(m, d.chain.path);
    RELEASE(m, d.levels);
    sprof42_profile_free(both);
    return status;
}
