/* One draw per statement: C does not fix the evaluation order of arguments or operands. */
#include "runner/profiles/random.h"

#include "runner/stored/manifest.h"
#include "support/samples/weights.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_DEPTH = 4,
    MAX_RECORDS = 5,
    MAX_INLINEES = 3,
    MAX_TARGETS = 4,
    SOURCE_FILES = 5,
    NAME_FLAGS_AT = 62, /* the flags of their own that the names have, as the second section */
    UNIQ_FLAG = 4
};

struct generator {
    uint64_t state, salt;
    struct sprof42_builder *builder;
    uint32_t features; /* those that this profile uses */
    uint32_t names;    /* how many there are to choose from */
    bool huge;         /* counts may come near 2^64 */
    bool preinlined;   /* some attribute has 0x2 */
    char name[96];
};

/* A body, drawn before it is built because its total comes first. */
struct plan {
    uint32_t name, record_count;
    struct sprof42_location location, records[MAX_RECORDS];
    uint64_t counts[MAX_RECORDS], total;
    unsigned depth;
};

/* SplitMix64, by Steele, Lea and Flood. */
uint64_t random_below(uint64_t *state, uint64_t bound) {
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return (z ^ z >> 31) % bound;
}

static uint32_t below(struct generator *g, uint32_t bound) {
    return (uint32_t)random_below(&g->state, bound);
}

static bool one_in(struct generator *g, uint32_t n) {
    return below(g, n) == 0;
}

/* Whatever belongs to a name follows from its index, so that all its uses agree. */
static uint64_t trait(const struct generator *g, uint32_t name, uint64_t bound) {
    uint64_t state = g->salt + name;
    return random_below(&state, bound);
}

/* Valid until the next call. Different indices give different names. */
static struct sprof42_name name_at(struct generator *g, uint32_t index) {
    static const char *const stems[] = {"parse",  "Flush",  "_ZN4core4swapIiE",   "a", "zip",
                                        "_Z3run", "__sync", "gr\303\266\303\237e"};
    static const char *const suffixes[] = {"", "", "", "", "", "Ev", ".isra.0", ".llvm.9041"};
    uint64_t kind = trait(g, index, 4096);
    snprintf(g->name, sizeof g->name, "%s%" PRIu32 "%s", stems[kind % 8], index,
             kind < 48 ? ".__uniq.27182818" : suffixes[kind / 8 % 8]);
    return sprof42_name_of(g->name);
}

/* Small counts make ties, which is where orders differ; the edges are where encodings do. */
static uint64_t draw_count(struct generator *g) {
    static const uint64_t edges[] = {127, 128, 16383, 16384, UINT32_MAX, UINT64_C(1) << 32};
    static const uint64_t huge[] = {UINT64_C(1) << 56, INT64_MAX, UINT64_C(1) << 63, UINT64_MAX};
    uint32_t kind = below(g, 32);
    if (kind == 0 && g->huge)
        return huge[below(g, ARRAY_SIZE(huge))];
    if (kind == 1)
        return edges[below(g, ARRAY_SIZE(edges))];
    return below(g, kind < 16 ? 4 : kind < 28 ? 500 : 3000000);
}

/* A location after `last`. A body has so few that lines stay in range. */
static struct sprof42_location location_after(struct generator *g, struct sprof42_location last) {
    if (last.line && last.discriminator < 1000 && one_in(g, 4))
        return (struct sprof42_location){last.line, last.discriminator + 1 + below(g, 200)};
    struct sprof42_location next = {last.line + 1 + below(g, 3), 0};
    if (next.line < 65000 && one_in(g, 30))
        next.line = 65500;
    if (one_in(g, 5)) /* even, so that it is never taken for a packed probe */
        next.discriminator = 2 * below(g, g->features & SPROF42_FS ? INT32_MAX : 32000);
    return next;
}

static void plan_records(struct generator *g, struct plan *plan) {
    struct sprof42_location location = {0};
    plan->record_count = below(g, MAX_RECORDS + 1);
    for (uint32_t i = 0; i < plan->record_count; i++) {
        if (i || g->features & SPROF42_PROBES || !one_in(g, 3))
            location = location_after(g, location);
        plan->records[i] = location;
        plan->counts[i] = draw_count(g);
        plan->total = saturating_add(plan->total, plan->counts[i]);
    }
    if (g->features & SPROF42_TOTALS && one_in(g, 3))
        plan->total = saturating_add(plan->total, below(g, 100));
}

/* Plans a function in preorder, and returns how many bodies it has. */
static size_t plan_function(struct generator *g, struct plan *plans, size_t capacity) {
    size_t open[MAX_DEPTH + 1] = {0}, count = 1;
    struct plan previous[MAX_DEPTH + 2] = {0}; /* the last sibling at each depth */
    plans[0] = (struct plan){0};
    plan_records(g, &plans[0]);
    /* In a context profile the contexts usually stand for inlining. */
    uint32_t odds = g->features & SPROF42_CONTEXTS ? 12 : 2;
    for (bool more = one_in(g, odds); more && count < capacity; more = !one_in(g, 3)) {
        unsigned deepest =
            plans[count - 1].depth < MAX_DEPTH ? plans[count - 1].depth : MAX_DEPTH - 1;
        struct plan *plan = &plans[count];
        *plan = (struct plan){.depth = 1 + below(g, deepest + 1)};
        const struct plan *sibling = &previous[plan->depth];
        if (sibling->depth && one_in(g, 4)) { /* a second callee of one call */
            plan->location = sibling->location;
            plan->name = sibling->name + 1;
        } else {
            plan->location = location_after(g, sibling->location);
            plan->name = below(g, g->names);
        }
        plan_records(g, plan);
        previous[plan->depth] = *plan;
        previous[plan->depth + 1] = (struct plan){0};
        open[plan->depth] = count++;
        for (unsigned depth = 0; depth < plan->depth; depth++)
            plans[open[depth]].total = saturating_add(plans[open[depth]].total, plan->total);
    }
    return count;
}

static void add_targets(struct generator *g, uint32_t count) {
    uint32_t name = below(g, g->names);
    for (uint32_t i = 0; i < count; i++) {
        name += 1 + below(g, 3);
        uint64_t samples = draw_count(g);
        sprof42_builder_target(g->builder, name_at(g, name), samples);
    }
}

static void add_metadata(struct generator *g, const struct plan *plan) {
    if (plan->depth && g->features & SPROF42_CONTEXTS)
        return; /* the extensible format has no place for it */
    uint64_t checksum = g->features & SPROF42_PROBES ? 1 + trait(g, plan->name, UINT64_MAX) : 0;
    uint32_t attributes = g->features & SPROF42_ATTRIBUTES && one_in(g, 2) ? below(g, 8) : 0;
    if (!(g->features & SPROF42_PREINLINED))
        attributes &= ~UINT32_C(2);
    else if (!g->preinlined)
        attributes |= 2;
    g->preinlined |= (attributes & 2) != 0;
    if (checksum || attributes)
        sprof42_builder_metadata(g->builder, checksum, attributes);
}

static void add_body(struct generator *g, const struct plan *plan) {
    for (uint32_t i = 0; i < plan->record_count; i++) {
        sprof42_builder_record(g->builder, plan->records[i], plan->counts[i]);
        add_targets(g, one_in(g, 3) ? 1 + below(g, MAX_TARGETS) : 0);
    }
    for (uint32_t i = 0; g->features & SPROF42_VTABLES && i < plan->record_count; i++) {
        if (one_in(g, 5)) {
            sprof42_builder_vtable_site(g->builder, plan->records[i]);
            add_targets(g, 1 + below(g, MAX_TARGETS));
        }
    }
    add_metadata(g, plan);
}

/* Four contexts share each outermost frame, and its line tells them apart. Returns the leaf. */
static uint32_t add_callers(struct generator *g, uint32_t function) {
    uint32_t name = function / 4, frames = function % 4 ? 1 + below(g, 3) : 0;
    for (uint32_t i = 0; i < frames; i++) {
        struct sprof42_location location = location_after(g, (struct sprof42_location){0});
        if (i == 0)
            location.line = function % 4 + 4 * below(g, 4);
        sprof42_builder_caller(g->builder, name_at(g, name), location);
        name = below(g, g->names);
    }
    return name;
}

/* Draws nothing, so that a seed gives the same samples in every version of the GCC format. */
static void add_source(struct generator *g, uint32_t name) {
    uint64_t file = trait(g, name, SOURCE_FILES + 1), timestamp = trait(g, name, 4099);
    char path[32];
    snprintf(path, sizeof path, "src/unit%" PRIu64 ".c", file);
    if (g->features & SPROF42_FILES && file < SOURCE_FILES)
        sprof42_builder_file(g->builder, name_at(g, name), sprof42_name_of(path));
    if (g->features & SPROF42_TIMESTAMPS && timestamp % 4)
        sprof42_builder_timestamp(g->builder, timestamp << timestamp % 53);
}

static void add_function(struct generator *g, uint32_t function) {
    struct plan plans[1 + MAX_INLINEES * MAX_DEPTH];
    size_t count = plan_function(g, plans, ARRAY_SIZE(plans));
    plans[0].name = g->features & SPROF42_CONTEXTS ? add_callers(g, function) : function;
    uint64_t head = draw_count(g);
    sprof42_builder_function(g->builder, name_at(g, plans[0].name), plans[0].total, head);
    add_source(g, plans[0].name);
    add_body(g, &plans[0]);
    for (size_t i = 1; i < count; i++) {
        for (unsigned depth = plans[i - 1].depth; depth >= plans[i].depth; depth--)
            sprof42_builder_leave(g->builder);
        sprof42_builder_enter(g->builder, plans[i].location, name_at(g, plans[i].name),
                              plans[i].total);
        add_body(g, &plans[i]);
    }
}

static uint32_t draw_features(struct generator *g, struct recipe recipe) {
    uint32_t allowed = sprof42_format_facts(recipe.format)->features;
    uint32_t features = SPROF42_TOTALS | (FEATURES_OF_SOURCES & recipe.features);
    if (allowed & SPROF42_ATTRIBUTES) /* text has no such flag, but has the attribute */
        allowed |= SPROF42_PREINLINED;
    if (sprof42_format_family_of(recipe.format) == SPROF42_FAMILY_EXT)
        allowed |= FEATURE_COMPRESSION | FEATURE_SPLIT;
    for (uint32_t bit = 1; bit <= FEATURE_SPLIT; bit <<= 1)
        if (bit & FEATURES_ALL & ~(uint32_t)FEATURES_OF_SOURCES && one_in(g, 4))
            features |= bit & recipe.features;
    if (features & SPROF42_PREINLINED) /* it stands for an attribute */
        features |= SPROF42_ATTRIBUTES & recipe.features;
    features &= allowed;
    if (!(features & SPROF42_ATTRIBUTES))
        features &= ~(uint32_t)SPROF42_PREINLINED;
    return features & SPROF42_CONTEXTS ? features & ~(uint32_t)FEATURE_SPLIT : features;
}

enum sprof42_status random_profile(struct recipe recipe, void **data, size_t *size) {
    struct generator g = {.state = recipe.seed, .builder = sprof42_builder_new(NULL)};
    g.salt = random_below(&g.state, UINT64_MAX);
    g.features = draw_features(&g, recipe);
    g.huge = one_in(&g, 10);
    uint32_t drawn = 1 + below(&g, 24), functions = recipe.functions ? recipe.functions : drawn;
    g.names = functions + 4;
    sprof42_builder_features(g.builder, g.features);
    for (uint32_t i = 0; i < functions; i++)
        add_function(&g, i);

    struct sprof42_profile *profile;
    enum sprof42_status status = sprof42_builder_finish(g.builder, &profile);
    for (uint32_t i = 0; !status && g.features & SPROF42_SYMBOLS && i < g.names;
         i += 1 + below(&g, 3))
        status = sprof42_profile_add_symbol(profile, name_at(&g, i));
    uint32_t flags = (g.features & SPROF42_HASHED ? SPROF42_ENCODE_MD5 : 0U) |
                     (g.features & FEATURE_COMPRESSION ? SPROF42_ENCODE_COMPRESS : 0U) |
                     (g.features & FEATURE_SPLIT ? SPROF42_ENCODE_SPLIT : 0U);
    *data = NULL;
    if (!status)
        status = sprof42_encode(profile, recipe.format, flags, NULL, data, size);
    /* Stored records know an input by its bytes, so hashed names stay as LLVM writes them. */
    if (!status && flags & SPROF42_ENCODE_MD5 &&
        sprof42_format_family_of(recipe.format) == SPROF42_FAMILY_EXT)
        ((uint8_t *)*data)[NAME_FLAGS_AT] &= (uint8_t)~UNIQ_FLAG;
    sprof42_profile_free(profile);
    return status;
}
