/* Copies of a profile in another order, or with some items left out. */
#ifndef RUNNER_PROFILES_REBUILD_H
#define RUNNER_PROFILES_REBUILD_H

#include "support/files.h"

#include <sprof42.h>

enum item {
    ITEM_FUNCTION,
    ITEM_INLINEE,
    ITEM_RECORD, /* vtable sites too */
    ITEM_TARGET,
    ITEM_SYMBOL,
    ITEM_LINE, /* of a text file; a profile has none */
};

/* Leaves out the items of one kind from number `from` up to `to`. `seen` counts that kind. */
struct cut {
    enum item item;
    size_t from, to, seen;
};

/* Counts one item and says whether it stays. */
bool cut_keeps(struct cut *cut, enum item item);
/* Either returns NULL if the copy cannot be built. */
struct sprof42_profile *profile_cut(const struct sprof42_profile *profile, struct cut *cut);
/* No list of two or more items keeps its order. The result is the same on each call. */
struct sprof42_profile *profile_shuffled(const struct sprof42_profile *profile);
/* A file in that format with its profile shuffled, for input_close(). For a worker. */
struct input file_shuffled(struct input file, enum sprof42_format format);

#endif
