/* A second opinion on meaning and order, so that a fault shared by the codec's writer, checker and
 * diff cannot hide itself. A fact's key is a hash of the path that leads to it. */
#include "oracle/oracle.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 1000, /* the codec's default limit */
};

enum kind {
    BODY,
    HEAD,
    TOTAL,
    CHECKSUM,
    ATTRIBUTES,
    RECORD,
    SITE,
    SYMBOL,
    SOURCE_FILE,
    TIMESTAMP,
};

struct walk {
    struct meaning *meaning;
    const struct sprof42_profile *profile;
    struct sprof42_view view;
    uint64_t weight;
};

static void state(struct walk *walk, uint64_t key, uint64_t value, enum combination combination) {
    struct meaning *meaning = walk->meaning;
    if (meaning->count == meaning->capacity) {
        meaning->capacity = 2 * meaning->capacity + 64;
        struct fact *grown = realloc(meaning->facts, meaning->capacity * sizeof *grown);
        REQUIRE(grown);
        meaning->facts = grown;
    }
    if (combination == COMBINE_ADD && __builtin_mul_overflow(value, walk->weight, &value)) {
        value = UINT64_MAX;
        meaning->saturated = true;
    }
    meaning->facts[meaning->count++] = (struct fact){key, value, combination, meaning->stated++};
}

/* Extends a path by a name, which is thereby in use and so states its file. */
static uint64_t named(struct walk *walk, uint64_t path, uint32_t index) {
    REQUIRE(index < walk->view.name_count);
    struct sprof42_name name = sprof42_profile_name(walk->profile, index);
    char decimal[24];
    if (!name.text && !(walk->meaning->kept & SPROF42_HASHED)) {
        snprintf(decimal, sizeof decimal, "%" PRIu64, name.md5);
        name = sprof42_name_of(decimal);
    }
    uint64_t md5 = sprof42_name_md5(name);
    struct sprof42_name file = sprof42_profile_file(walk->profile, index);
    if (file.text && walk->meaning->kept & SPROF42_FILES)
        state(walk, oracle_mix(oracle_mix(0, SOURCE_FILE), md5),
              oracle_hash(0, file.text, file.size), COMBINE_FIRST);
    return oracle_mix(path, md5);
}

static uint64_t rank(struct sprof42_location location) {
    return (uint64_t)location.line << 32 | location.discriminator;
}

static uint64_t located(const struct walk *walk, uint64_t path, struct sprof42_location location) {
    REQUIRE(location.line <= UINT16_MAX);
    if (location.discriminator > UINT16_MAX && !(walk->meaning->kept & SPROF42_WIDE_DISCRIMINATORS))
        location.discriminator &= 0xff;
    return oracle_mix(path, rank(location));
}

static void state_body(struct walk *walk, uint64_t path, const struct sprof42_instance *body) {
    uint32_t kept = walk->meaning->kept;
    state(walk, oracle_mix(path, BODY), 0, COMBINE_ADD);
    if (kept & SPROF42_TOTALS)
        state(walk, oracle_mix(path, TOTAL), body->total, COMBINE_ADD);
    if (kept & walk->view.features & SPROF42_PROBES && body->checksum)
        state(walk, oracle_mix(path, CHECKSUM), body->checksum, COMBINE_FIRST);
    if (kept & SPROF42_ATTRIBUTES && body->attributes)
        state(walk, oracle_mix(path, ATTRIBUTES), body->attributes, COMBINE_FIRST);
    uint32_t count = body->record_count + (kept & SPROF42_VTABLES ? body->vtable_count : 0);
    for (uint32_t i = 0; i < count; i++) {
        const struct sprof42_record *record = &walk->view.records[body->first_record + i];
        enum kind kind = i < body->record_count ? RECORD : SITE;
        uint64_t key = located(walk, oracle_mix(path, kind), record->location);
        state(walk, key, record->count, COMBINE_ADD);
        for (uint32_t t = 0; t < record->target_count; t++) {
            const struct sprof42_target *target = &walk->view.targets[record->first_target + t];
            state(walk, named(walk, key, target->name), target->count, COMBINE_ADD);
        }
    }
}

static void state_function(struct walk *walk, const struct sprof42_function *function) {
    const struct sprof42_instance *top = &walk->view.instances[function->instance];
    uint64_t paths[MAX_DEPTH + 1];
    paths[0] = 0;
    if (function->context != SPROF42_NONE && walk->meaning->kept & SPROF42_CONTEXTS) {
        size_t count;
        const struct sprof42_frame *frames =
            sprof42_profile_frames(walk->profile, function->context, &count);
        REQUIRE(count > 0 && count <= MAX_DEPTH);
        for (size_t i = 0; i + 1 < count; i++)
            paths[0] = located(walk, named(walk, paths[0], frames[i].name), frames[i].location);
    }
    paths[0] = named(walk, paths[0], top->name);
    state(walk, oracle_mix(paths[0], HEAD), function->head, COMBINE_ADD);
    uint64_t timestamp =
        sprof42_profile_timestamp(walk->profile, (size_t)(function - walk->view.functions));
    if (timestamp && walk->meaning->kept & SPROF42_TIMESTAMPS)
        state(walk, oracle_mix(paths[0], TIMESTAMP), timestamp, COMBINE_LEAST);
    REQUIRE(top->depth == 0 && top->extent > 0);
    state_body(walk, paths[0], top);
    for (const struct sprof42_instance *body = top + 1; body < top + top->extent; body++) {
        REQUIRE(body->depth > 0 && body->depth <= body[-1].depth + 1);
        REQUIRE(body->depth <= MAX_DEPTH && body + body->extent <= top + top->extent);
        uint64_t call = located(walk, oracle_mix(paths[body->depth - 1], BODY), body->location);
        paths[body->depth] = named(walk, call, body->name);
        state_body(walk, paths[body->depth], body);
    }
}

static int by_key(const void *a, const void *b) {
    const struct fact *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->serial > right->serial) - (left->serial < right->serial);
}

void meaning_add(struct meaning *meaning, const struct sprof42_profile *profile, uint64_t weight) {
    struct walk walk = {meaning, profile, sprof42_profile_view(profile), weight};
    for (size_t i = 0; i < walk.view.function_count; i++)
        state_function(&walk, &walk.view.functions[i]);
    for (size_t i = 0; i < walk.view.symbol_count && meaning->kept & SPROF42_SYMBOLS; i++)
        state(&walk, oracle_mix(SYMBOL, sprof42_name_md5(sprof42_profile_symbol(profile, i))), 0,
              COMBINE_ADD);
    if (meaning->count == 0)
        return;

    qsort(meaning->facts, meaning->count, sizeof *meaning->facts, by_key);
    struct fact *last = meaning->facts;
    for (const struct fact *fact = last + 1; fact < meaning->facts + meaning->count; fact++) {
        if (fact->key != last->key) {
            *++last = *fact;
        } else if (fact->combination == COMBINE_LEAST) {
            last->value = fact->value < last->value ? fact->value : last->value;
        } else if (fact->combination == COMBINE_ADD) {
            meaning->saturated |= last->value + fact->value < fact->value;
            last->value = oracle_add(last->value, fact->value);
        }
    }
    meaning->count = (size_t)(last - meaning->facts) + 1;
}

struct meaning meaning_of(const struct sprof42_profile *profile, uint32_t kept) {
    struct meaning meaning = {.kept = kept};
    meaning_add(&meaning, profile, 1);
    return meaning;
}

bool meaning_same(struct meaning a, struct meaning b) {
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = a.facts[i].key == b.facts[i].key && a.facts[i].value == b.facts[i].value;
    free(a.facts);
    free(b.facts);
    return same;
}

/* Hashed names may stand in any order. */
static bool name_precedes(const struct sprof42_profile *profile, uint32_t first, uint32_t second) {
    struct sprof42_name a = sprof42_profile_name(profile, first);
    struct sprof42_name b = sprof42_profile_name(profile, second);
    if (!a.text || !b.text)
        return true;
    int order = memcmp(a.text, b.text, a.size < b.size ? a.size : b.size);
    return order < 0 || (order == 0 && a.size < b.size);
}

static bool ranks_before(const struct sprof42_profile *profile, struct sprof42_target a,
                         struct sprof42_target b, bool by_name) {
    return by_name || a.count == b.count ? name_precedes(profile, a.name, b.name)
                                         : a.count > b.count;
}

static void require_body_order(const struct sprof42_profile *profile,
                               const struct sprof42_instance *body, bool gcov) {
    struct sprof42_view view = sprof42_profile_view(profile);
    for (uint32_t i = 0; i < body->record_count + body->vtable_count; i++) {
        const struct sprof42_record *record = &view.records[body->first_record + i];
        /* Text has its vtable sites among the records and the inlinees, in no one order. */
        if (i != 0 && (i < body->record_count || (i > body->record_count && view.section_count)))
            REQUIRE(rank(record[-1].location) < rank(record->location));
        for (uint32_t t = 1; t < record->target_count; t++) {
            const struct sprof42_target *target = &view.targets[record->first_target + t];
            REQUIRE(ranks_before(profile, target[-1], *target, gcov || i >= body->record_count));
        }
    }
    const struct sprof42_instance *end = body + body->extent;
    for (const struct sprof42_instance *a = body + 1; a < end && a + a->extent < end;
         a += a->extent) {
        const struct sprof42_instance *b = a + a->extent;
        REQUIRE(rank(a->location) <= rank(b->location));
        REQUIRE(rank(a->location) < rank(b->location) || name_precedes(profile, a->name, b->name));
    }
}

bool oracle_is_split(const struct sprof42_profile *profile) {
    return sprof42_profile_view(profile).section_count == 8; /* the default layout has 7 */
}

void require_canonical_order(const struct sprof42_profile *profile, bool gcov) {
    struct sprof42_view view = sprof42_profile_view(profile);
    const struct sprof42_instance *previous = NULL;
    bool split = oracle_is_split(profile);
    for (size_t i = 0; i < view.function_count; i++) {
        const struct sprof42_instance *top = &view.instances[view.functions[i].instance];
        for (uint32_t b = 0; b < top->extent; b++)
            require_body_order(profile, top + b, gcov);
        if (previous && view.features & SPROF42_CONTEXTS)
            REQUIRE(previous->total >= top->total);
        else if (previous && !(split && previous->extent > 1 && top->extent == 1))
            REQUIRE(ranks_before(profile, (struct sprof42_target){previous->total, previous->name},
                                 (struct sprof42_target){top->total, top->name}, gcov));
        previous = top;
    }
}
