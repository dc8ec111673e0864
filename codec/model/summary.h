/* The summary, held as the list of numbers that a file stores. */
#ifndef SPROF42_SUMMARY_H
#define SPROF42_SUMMARY_H

#include "model/profile.h"

enum summary_field {
    SUMMARY_TOTAL,
    SUMMARY_MAX_COUNT,
    SUMMARY_MAX_HEAD,
    SUMMARY_RECORDS,
    SUMMARY_FUNCTIONS,
    SUMMARY_CUTOFF_COUNT,
    SUMMARY_ENTRIES, /* then, for each: the cutoff, the least count, the number of records */
};

enum {
    SUMMARY_ENTRY_SIZE = 3,
    CUTOFF_SCALE = 1000000,
    LAST_CUTOFF = 999999
};

/* What a format needs to know to store one of the numbers. */
enum summary_number {
    SUMMARY_AMOUNT, /* up to 64 bits */
    SUMMARY_LENGTH, /* how many entries follow */
    SUMMARY_CUTOFF, /* up to 32 bits */
};

static inline enum summary_number summary_number_at(size_t at) {
    if (at < SUMMARY_ENTRIES)
        return at == SUMMARY_CUTOFF_COUNT ? SUMMARY_LENGTH : SUMMARY_AMOUNT;
    return (at - SUMMARY_ENTRIES) % SUMMARY_ENTRY_SIZE == 0 ? SUMMARY_CUTOFF : SUMMARY_AMOUNT;
}

/* Kinds of record. A method of summarising counts the kinds up to one of them. */
enum record_kind {
    KIND_TOP_LEVEL,  /* LLVM 3.9 to 8 */
    KIND_INLINED,    /* LLVM 15 to 22 */
    KIND_DUPLICATED, /* LLVM 9 to 14: also those within an inlinee with attribute 0x4 */
    KIND_COUNT,
};

struct tally {
    number_list small;  /* how many records of each kind have each small count */
    keyed_list large;   /* the others: the complement of the count, and the kind as `index` */
    byte_list contexts; /* by name, where a table has told: how many end in it, up to 2 */
    uint64_t functions, max_head;
    bool checksums_differ; /* among the contexts of one function */
};

/* Whether a function is known to have one context, and so can be tallied as soon as it is read. */
static inline bool tally_is_alone(const struct tally *t, uint32_t name) {
    return name < t->contexts.count && t->contexts.at[name] == 1;
}

/* Without `attributes`, no record is KIND_DUPLICATED. */
INTERNAL void tally_function(struct memory *m, struct tally *t, const struct store *s,
                             struct sprof42_function function, bool attributes);
/* Tallies every function that is not alone, after adding up the contexts of each. */
INTERNAL void tally_profile(struct sprof42_profile *p, struct tally *t, bool attributes);
INTERNAL void tally_free(struct memory *m, struct tally *t);
/* Fills in a summary around its cutoffs. Entries are right only if those never descend. */
INTERNAL void summary_compute(struct memory *m, struct tally *t, enum record_kind method,
                              number_list *summary);
/* An empty summary with the cutoffs of LLVM 22. */
INTERNAL void summary_standard(struct memory *m, number_list *summary);
INTERNAL bool summary_has_standard_cutoffs(const number_list *summary);

#endif
