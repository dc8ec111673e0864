/* --remap: giving the functions of a profile the names that they have in a later build. */
#ifndef SUPPORT_REMAP_H
#define SUPPORT_REMAP_H

#include "program/base/table.h"
#include "support/exit.h"

/* It starts zeroed but for `path`, and lasts until the command ends. */
struct remap {
    const char *path;
    struct key_table olds;   /* by MD5, so that hashed names are found too */
    LIST(const char *) news; /* by number in `olds` */
    size_t renamed;          /* names and symbols so far */
};

/* Reads the file with rename_list_parse(). Says what went wrong and returns an exit status. */
int remap_load(struct remap *remap);
/* A profile_change() that renames bodies, call targets, frames and symbols. A suffix such as
 * .llvm.7 stays. A hash that is renamed becomes a real name. */
int remap_apply(struct remap *remap, struct sprof42_profile **profile, const char *subject,
                const struct sprof42_options *options);
/* Warns if no profile had a name to change. */
void remap_conclude(const struct remap *remap);

#endif
