#include "model.h"

enum fact_kind {
    HEAD = 1,
    TOTAL,
    CHECKSUM,
    ATTRIBUTES,
    BODY,
    RECORD,
    SITE,
    TARGET
};

enum {
    MAX_DEPTH = 4
};

/* SplitMix64. */
uint64_t next_random(uint64_t *state) {
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static uint64_t step(uint64_t path, uint64_t part) {
    uint64_t mixed = next_random(&path) ^ part;
    return next_random(&mixed);
}

static uint64_t step_at(uint64_t path, enum fact_kind kind, struct sprof42_location location) {
    return step(step(path, kind), (uint64_t)location.line << 32 | location.discriminator);
}

static uint64_t step_body(uint64_t path, struct sprof42_location call, struct sprof42_name name) {
    return step(step_at(path, BODY, call), sprof42_name_md5(name));
}

static void add_fact(struct facts *facts, uint64_t path, uint64_t value, bool adds) {
    if (!facts)
        return;
    if (facts->count == facts->capacity) {
        facts->capacity = 2 * facts->capacity + 64;
        struct fact *grown = realloc(facts->at, facts->capacity * sizeof *grown);
        require(grown, "out of memory");
        facts->at = grown;
    }
    facts->at[facts->count++] = (struct fact){path, value, adds};
}

struct generator {
    struct sprof42_builder *builder;
    struct recipe recipe;
    uint64_t weight;
    struct facts *facts;
    char name[64];
};

static uint32_t below(struct generator *g, uint32_t bound) {
    return (uint32_t)(next_random(&g->recipe.seed) % bound);
}

/* Few enough to repeat, and with prefixes that one another share. */
static struct sprof42_name pick_name(struct generator *g) {
    static const char *const stems[] = {"f", "_ZN4name5space7longest6prefixE", "g.__uniq.",
                                        "\xc3\xa9t\xc3\xa9", "operator new"};
    const char *stem = stems[below(g, COUNT(stems))];
    snprintf(g->name, sizeof g->name, "%s%.0u", stem, below(g, g->recipe.functions));
    return NAME(g->name);
}

static struct sprof42_location pick_location(struct generator *g) {
    static const uint32_t lines[] = {1, 1, 2, 3, 127, 128, 65535};
    static const uint32_t discriminators[] = {0, 0, 0, 1, 256, 65535, 65536, UINT32_MAX};
    uint32_t line = lines[below(g, COUNT(lines))];
    bool wide = g->recipe.features & SPROF42_WIDE_DISCRIMINATORS;
    return AT(line, discriminators[below(g, wide ? 8 : 6)]);
}

/* Of every length up to 44 bits, so that nothing saturates, and often equal. */
static uint64_t pick_count(struct generator *g) {
    unsigned shift = 20 + below(g, 44);
    return below(g, 3) ? next_random(&g->recipe.seed) >> shift : below(g, 3);
}

static uint64_t emit_record(struct generator *g, uint64_t body) {
    bool site = g->recipe.features & SPROF42_VTABLES && below(g, 3) == 0;
    struct sprof42_location location = pick_location(g);
    uint64_t count = site ? 0 : pick_count(g), path = step_at(body, site ? SITE : RECORD, location);
    if (site)
        sprof42_builder_vtable_site(g->builder, location);
    else
        sprof42_builder_record(g->builder, location, count);
    add_fact(g->facts, path, g->weight * count, true);
    for (uint32_t left = below(g, 2) ? below(g, 5) : 0; left > 0; left--) {
        struct sprof42_name name = pick_name(g);
        uint64_t calls = pick_count(g);
        sprof42_builder_target(g->builder, name, calls);
        add_fact(g->facts, step(step(path, TARGET), sprof42_name_md5(name)), g->weight * calls,
                 true);
    }
    return count;
}

/* Metadata follows from the path, so that repeats of a body agree on it. */
static void emit_metadata(struct generator *g, uint64_t path, size_t depth) {
    uint32_t features = depth > 0 && g->recipe.features & SPROF42_CONTEXTS ? 0 : g->recipe.features;
    uint64_t checksum = features & SPROF42_PROBES ? path | 1 : 0;
    uint32_t attributes = features & SPROF42_ATTRIBUTES ? (uint32_t)(path >> 61) : 0;
    sprof42_builder_metadata(g->builder, checksum, attributes);
    add_fact(g->facts, step(path, CHECKSUM), checksum, false);
    add_fact(g->facts, step(path, ATTRIBUTES), attributes, false);
}

/* Without SPROF42_TOTALS every total is the sum, as the GCC format will derive it. */
static uint64_t emit_total(struct generator *g, uint64_t path) {
    uint64_t total = g->recipe.features & SPROF42_TOTALS ? pick_count(g) : 0;
    add_fact(g->facts, step(path, TOTAL), g->weight * total, true);
    return total;
}

static void emit_items(struct generator *g, uint64_t root) {
    uint64_t paths[MAX_DEPTH + 1] = {root};
    size_t depth = 0;
    emit_metadata(g, root, 0);
    for (uint32_t left = below(g, 14); left > 0; left--) {
        uint32_t choice = below(g, 6);
        if (choice == 0 && depth > 0) {
            sprof42_builder_leave(g->builder);
            depth--;
        } else if (choice == 1 && depth < MAX_DEPTH) {
            struct sprof42_location call = pick_location(g);
            struct sprof42_name name = pick_name(g);
            uint64_t path = step_body(paths[depth], call, name);
            paths[++depth] = path;
            sprof42_builder_enter(g->builder, call, name, emit_total(g, path));
            emit_metadata(g, path, depth);
        } else {
            uint64_t count = emit_record(g, paths[depth]);
            for (size_t i = 0; !(g->recipe.features & SPROF42_TOTALS) && i <= depth; i++)
                add_fact(g->facts, step(paths[i], TOTAL), g->weight * count, true);
        }
    }
}

void model_build(struct sprof42_builder *builder, struct recipe recipe, uint64_t weight,
                 struct facts *facts) {
    struct generator g = {builder, recipe, weight, facts, ""};
    sprof42_builder_features(builder, recipe.features);
    for (unsigned i = 0; i < recipe.functions; i++) {
        uint64_t path = 0, head = pick_count(&g);
        for (uint32_t left = recipe.features & SPROF42_CONTEXTS ? below(&g, 4) : 0; left; left--) {
            struct sprof42_location call = pick_location(&g);
            struct sprof42_name name = pick_name(&g);
            sprof42_builder_caller(builder, name, call);
            path = step_body(path, call, name);
        }
        struct sprof42_name name = pick_name(&g);
        path = step_body(path, AT(0, 0), name);
        sprof42_builder_function(builder, name, emit_total(&g, path), head);
        add_fact(facts, step(path, HEAD), weight * head, true);
        emit_items(&g, path);
    }
}

struct sprof42_profile *model_profile(struct recipe recipe, uint64_t weight, struct facts *facts) {
    struct sprof42_options silent = options;
    silent.on_finding = NULL;
    struct sprof42_builder *builder = sprof42_builder_new(&silent);
    model_build(builder, recipe, weight, facts);
    return finish(builder);
}

static void walk_body(const struct sprof42_profile *profile, const struct sprof42_instance *body,
                      uint64_t path, struct facts *facts) {
    struct sprof42_view view = sprof42_profile_view(profile);
    add_fact(facts, step(path, TOTAL), body->total, true);
    add_fact(facts, step(path, CHECKSUM), body->checksum, false);
    add_fact(facts, step(path, ATTRIBUTES), body->attributes, false);
    for (uint32_t r = 0; r < body->record_count + body->vtable_count; r++) {
        struct sprof42_record record = view.records[body->first_record + r];
        uint64_t at = step_at(path, r < body->record_count ? RECORD : SITE, record.location);
        add_fact(facts, at, record.count, true);
        for (uint32_t t = 0; t < record.target_count; t++) {
            struct sprof42_target target = view.targets[record.first_target + t];
            uint64_t hash = sprof42_name_md5(sprof42_profile_name(profile, target.name));
            add_fact(facts, step(step(at, TARGET), hash), target.count, true);
        }
    }
}

static void walk_function(const struct sprof42_profile *profile, struct sprof42_function function,
                          struct facts *facts) {
    const struct sprof42_instance *root =
        sprof42_profile_view(profile).instances + function.instance;
    uint64_t paths[MAX_DEPTH + 2] = {0}; /* of the caller of a body at each depth */
    size_t count;
    const struct sprof42_frame *frames = sprof42_profile_frames(profile, function.context, &count);
    for (size_t i = 0; i + 1 < count; i++)
        paths[0] =
            step_body(paths[0], frames[i].location, sprof42_profile_name(profile, frames[i].name));
    for (const struct sprof42_instance *body = root; body < root + root->extent; body++) {
        require(body->depth <= MAX_DEPTH, "an inlinee at depth %" PRIu32, body->depth);
        paths[body->depth + 1] = step_body(paths[body->depth], body->location,
                                           sprof42_profile_name(profile, body->name));
        walk_body(profile, body, paths[body->depth + 1], facts);
    }
    add_fact(facts, step(paths[1], HEAD), function.head, true);
}

static int compare_paths(const void *a, const void *b) {
    uint64_t x = ((const struct fact *)a)->path, y = ((const struct fact *)b)->path;
    return (x > y) - (x < y);
}

static void add_up(struct facts *facts) {
    size_t kept = 0;
    require(facts->count > 0, "a profile without facts proves nothing");
    qsort(facts->at, facts->count, sizeof *facts->at, compare_paths);
    for (size_t i = 1; i < facts->count; i++) {
        if (facts->at[i].path != facts->at[kept].path)
            facts->at[++kept] = facts->at[i];
        else if (facts->at[i].adds)
            facts->at[kept].value += facts->at[i].value;
    }
    facts->count = kept + 1;
}

void expect_facts(const char *row, const struct sprof42_profile *profile, struct facts *expected) {
    struct sprof42_view view = sprof42_profile_view(profile);
    struct facts found = {0};
    for (size_t i = 0; i < view.function_count; i++)
        walk_function(profile, view.functions[i], &found);
    add_up(&found);
    add_up(expected);
    expect_number(row, found.count, expected->count);
    for (size_t i = 0; i < found.count; i++) {
        expect_number(row, found.at[i].path, expected->at[i].path);
        expect_number(row, found.at[i].value, expected->at[i].value);
    }
    free(found.at);
}
