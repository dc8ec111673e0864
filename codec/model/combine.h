/* Adds up functions: the one way in which repeats, contexts and merged inputs are combined. */
#ifndef SPROF42_COMBINE_H
#define SPROF42_COMBINE_H

#include "model/profile.h"

enum combine_flag {
    /* As in a merge, the first checksum and attributes hold and a body with another checksum is
     * dropped. Otherwise the last that are not 0 hold. */
    COMBINE_FIRST_WINS = 1 << 0,
    COMBINE_BY_NAME = 1 << 1,  /* call targets are sorted by name alone */
    COMBINE_UNRANKED = 1 << 2, /* names are ordered by id, as they have no ranks yet */
};

/* Inlinees of one output body that are still to be written: a range of `pending`. */
struct combine_level {
    uint32_t first, next;
};

enum element {
    ELEMENT_INSTANCE,
    ELEMENT_RECORD,
    ELEMENT_TARGET,
    ELEMENT_KINDS
};

/* An input of the sum. It answers for the losses that its elements of `from` cause. */
struct combine_input {
    size_t first[ELEMENT_KINDS]; /* they end where those of the next input start */
    struct findings *findings;
    uint32_t saturated; /* the last function of `to` that it saturated, by instance, plus 1 */
};

struct combiner {
    struct sprof42_profile *profile;
    const struct store *from;
    struct store *to;             /* may be `from` */
    struct combine_input *inputs; /* without any, losses are not reported */
    size_t input_count;
    unsigned flags;
    size_t consumed; /* elements of `from` that were read */

    struct chain chain;
    keyed_list pending, records, targets;
    VECTOR(struct combine_level) levels;
};

/* Appends to `to` the sorted sum of the functions of `from` that members[].index gives, and returns
 * it without listing it. */
INTERNAL struct sprof42_function combine_functions(struct combiner *c, const struct keyed *members,
                                                   size_t count);
INTERNAL void combiner_free(struct combiner *c);

/* Sorts functions [first, end) of a store into runs that share their key, or just their name. */
INTERNAL void group_functions(struct memory *m, const struct store *s, size_t first, size_t end,
                              bool by_name, keyed_list *groups);
/* Lists in `to` one function for each key among functions [first, end) of `from`. */
INTERNAL void combine_range(struct combiner *c, size_t first, size_t end);
/* Replaces the profile's store by one that lists each key once. */
INTERNAL void combine_store(struct combiner *c);
/* Sorts functions by total, descending, unless `by_key`; then by key. Needs ranked names. */
INTERNAL void sort_functions(struct sprof42_profile *p, struct store *s, bool by_key);
/* Adds up and sorts the whole profile. With COMBINE_BY_NAME, functions too are sorted by name. */
INTERNAL void normalize(struct sprof42_profile *p, struct findings *f, unsigned flags);
/* Appends `weight` times `from`, without the features in `drop`: contexts and wide discriminators
 * are cut down, and with SPROF42_HASHED a decimal name matches that hash. `f` may be NULL. */
INTERNAL void profile_append(struct sprof42_profile *into, const struct sprof42_profile *from,
                             uint64_t weight, uint32_t drop, struct findings *f);

#endif
