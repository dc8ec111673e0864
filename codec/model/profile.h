/* The model: flat arrays, with names and contexts interned. */
#ifndef SPROF42_PROFILE_H
#define SPROF42_PROFILE_H

#include "core/findings.h"
#include "core/intern.h"
#include "core/sort.h"
#include "model/sources.h"

enum {
    MAX_LINE = 0xffff,
    MAX_NARROW_DISCRIMINATOR = 0xffff
};
enum {
    ATTRIBUTE_SHOULD_INLINE = 0x2,
    ATTRIBUTE_DUPLICATED = 0x4
};

/* Facts that the codec tracks beside enum sprof42_feature. */
enum {
    PUBLIC_FEATURES = 0xffff,
    HAS_TOP_CHECKSUM = 1 << 16,
    HAS_INLINEE_CHECKSUM = 1 << 17,
    HAS_INLINEE_ATTRIBUTES = 1 << 18,
    HAS_SHOULD_INLINE = 1 << 19,
    HAD_INLINEE_HEADS = 1 << 20, /* in version 101; the model has no place for them */
    HAD_FLAT_HINT = 1 << 21,
    HAD_WORKING_SET = 1 << 22,
    HAD_UNIQ_FLAG = 1 << 23,   /* with hashed names, where it cannot be derived */
    HAD_REFUSED_SUM = 1 << 24, /* repeats were added at a loss that the caller did not accept */
};

struct store {
    VECTOR(struct sprof42_function) functions;
    VECTOR(struct sprof42_instance) instances;
    VECTOR(struct sprof42_record) records;
    VECTOR(struct sprof42_target) targets;
};

/* Kept from one merge to the next, so that each costs only as much as its input. */
struct merge_index {
    struct table hashes; /* every hash that one of the first `names` names answers to */
    id_list hash_owners; /* those names, by id in `hashes` */
    size_t names;
    id_list key_owners; /* by key: which of the first `functions` functions has it, plus 1 */
    size_t functions;
    size_t unused; /* elements of the store that were left behind */
};

/* The file that a profile was decoded from. Only the formats know what a layout holds. */
struct origin {
    enum sprof42_format format; /* UNKNOWN unless `layout` describes the profile as it now is */
    struct layout *layout;
    void (*free_layout)(struct memory *m, struct layout *layout);
    const struct sprof42_section *sections; /* within the layout */
    size_t section_count;
};

/* A body has two lists of struct sprof42_record, which share their code for order and repeats. */
enum record_list {
    BODY_RECORDS, /* a count, and call targets */
    VTABLE_SITES, /* no count, and vtables in the place of call targets */
};

struct sprof42_profile {
    struct memory memory;
    struct store store;
    struct table names;
    struct table contexts;  /* each an array of struct sprof42_frame */
    id_list name_ranks;     /* positions in canonical order, for the names that were ranked */
    size_t sorted_contexts; /* the ids of the first so many are known to be in canonical order */
    bool wide_frames;       /* some context has a discriminator above 65535 */
    struct table symbols;
    struct sources sources;
    uint32_t declared; /* features that a flag gives */
    uint32_t derived;  /* features that the bodies show */
    bool disordered;   /* some body may not be in canonical order */
    bool repeats;      /* something may need adding up */
    struct merge_index merged;
    struct origin origin;
};

/* The path from a top-level function down to an instance. */
struct chain {
    const struct sprof42_profile *profile;
    const struct store *store;
    uint32_t context;
    id_list path;
};

INTERNAL struct sprof42_profile *profile_new(const struct sprof42_options *resolved);
/* Frees the store, and takes this one for it. */
INTERNAL void profile_replace_store(struct sprof42_profile *p, struct store store);
INTERNAL uint32_t profile_features(const struct sprof42_profile *p);
/* Makes room for as much again as `like` holds, which saves moving the arrays as they grow. */
INTERNAL void store_reserve(struct memory *m, struct store *store, const struct store *like);
INTERNAL void store_free(struct memory *m, struct store *store);
/* What one body adds to `derived`. *sum is that of its record counts and its inlinees' totals. */
INTERNAL uint32_t instance_features(const struct sprof42_profile *p, uint32_t index, uint64_t *sum);
/* Marks, by name, what the functions of that store use. */
INTERNAL void mark_used_names(struct sprof42_profile *p, const struct store *s, bool with_vtables,
                              byte_list *used);
/* Adds the total of a function without a context to that of its name in `totals`. */
INTERNAL void add_to_name_totals(struct sprof42_profile *p, struct sprof42_function function,
                                 number_list *totals);

/* Canonical order: hashes, by value, come before real names, which are bytewise. */
INTERNAL int name_order(struct sprof42_name a, struct sprof42_name b);
INTERNAL int names_compare(const struct sprof42_profile *p, uint32_t a, uint32_t b);
INTERNAL void names_rank(struct sprof42_profile *p);
/* Sets ranks[id] to the position of each name of the table in canonical order. */
INTERNAL void table_rank(struct memory *m, const struct table *t, id_list *ranks);
INTERNAL void symbols_sort(struct sprof42_profile *p);
/* Whether the name holds ".__uniq.", which the extensible format flags. */
INTERNAL bool name_is_unique_linkage(struct sprof42_name name);
INTERNAL uint32_t context_intern(struct sprof42_profile *p, const struct sprof42_frame *frames,
                                 size_t count);
/* The same for the next entry of a table. While the entries ascend, none needs a look-up. */
INTERNAL uint32_t context_intern_ascending(struct sprof42_profile *p,
                                           const struct sprof42_frame *frames, size_t count);
INTERNAL int contexts_compare(const struct sprof42_profile *p, uint32_t a, uint32_t b);
/* Needs names_rank() first. */
INTERNAL void contexts_rank(struct sprof42_profile *p, id_list *ranks);

INTERNAL struct shown show_name(const struct sprof42_profile *p, uint32_t name);
INTERNAL struct shown show_location(struct sprof42_location location);
INTERNAL void chain_describe(const void *chain, char out[CHAIN_CAPACITY]);
/* Makes findings name the chain, or nothing if it is NULL. */
INTERNAL void findings_follow(struct findings *f, const struct chain *chain);

static inline size_t store_size(const struct store *s) {
    return s->instances.count + s->records.count + s->targets.count;
}

static inline bool name_is_hashed(const struct sprof42_profile *p, uint32_t name) {
    return p->names.hashed > 0 && p->names.entries.at[name].hashed;
}

/* What instance_features() gives, wide discriminators aside, once the sum is known. */
static inline uint32_t body_features(const struct sprof42_instance *body, uint64_t sum) {
    uint32_t features =
        (body->vtable_count ? SPROF42_VTABLES : 0U) | (sum != body->total ? SPROF42_TOTALS : 0U);
    if (body->checksum)
        features |= body->depth ? HAS_INLINEE_CHECKSUM : HAS_TOP_CHECKSUM | SPROF42_PROBES;
    if (body->attributes)
        features |= SPROF42_ATTRIBUTES | (body->depth ? HAS_INLINEE_ATTRIBUTES : 0);
    if (body->attributes & ATTRIBUTE_SHOULD_INLINE)
        features |= SPROF42_PREINLINED | HAS_SHOULD_INLINE;
    return features;
}

static inline uint32_t list_first(const struct sprof42_instance *body, enum record_list list) {
    return body->first_record + (list == VTABLE_SITES ? body->record_count : 0);
}

static inline uint32_t list_length(const struct sprof42_instance *body, enum record_list list) {
    return list == VTABLE_SITES ? body->vtable_count : body->record_count;
}

static inline uint64_t location_key(struct sprof42_location location) {
    return (uint64_t)location.line << 32 | location.discriminator;
}

/* What a function is keyed by: its context if it has one, else its name. */
static inline uint32_t function_key(const struct store *s, struct sprof42_function function) {
    return function.context != NONE ? function.context : s->instances.at[function.instance].name;
}

#define FOR_EACH_INLINEE(child, store, parent)                                                     \
    for (uint32_t child = (parent) + 1; (child) < (parent) + (store)->instances.at[parent].extent; \
         (child) += (store)->instances.at[child].extent)

static inline uint32_t inlinee_count(const struct store *s, uint32_t parent) {
    uint32_t count = 0;
    FOR_EACH_INLINEE (child, s, parent)
        count++;
    return count;
}

#endif
