/* What `convert` and `merge` change on purpose. A function that takes `struct sprof42_profile **`
 * works as profile_change() does, and says with narrate_if_written() what it removed. */
#ifndef TRIM_TRIM_H
#define TRIM_TRIM_H

#include "program/base/table.h"
#include "support/exit.h"
#include "support/samples/pattern.h"

typedef LIST(struct pattern) pattern_list;

/* The options, in the order in which they work. Start from all zeros. */
struct trim {
    bool flatten;
    pattern_list wanted, unwanted;
    uint64_t keep_top; /* 0 for all */
    uint32_t drop;
};

bool trim_is_asked(const struct trim *trim);
int trim_run(const struct trim *trim, struct sprof42_profile **profile, const char *subject,
             const struct sprof42_options *options);

/* Gives every function of a normalized profile one top-level body. *added is the sum of the counts
 * that now stand for the calls that were inlined, less those that the profile had twice. */
int profile_flatten(struct sprof42_profile **profile, const char *subject,
                    const struct sprof42_options *options, double *added);

/* Adds the names of a file for symbol_list_load() to the symbol list. Returns an exit status. */
int symbols_add(struct sprof42_profile *profile, const char *path);
/* The MD5 hashes of the names that bodies, calls and contexts use. */
struct key_table names_in_use(const struct sprof42_profile *profile);
/* Takes off the symbol list each function that was among `ran` and is no longer in use. */
int symbols_unlist(struct sprof42_profile **profile, struct key_table ran, const char *subject,
                   const struct sprof42_options *options);

#endif
