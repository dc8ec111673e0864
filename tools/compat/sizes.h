/* Profiles that are large in one respect, so that they cross the boundaries of the encodings. */
#ifndef COMPAT_SIZES_H
#define COMPAT_SIZES_H

#include "support/files.h"

#include <sprof42.h>

struct size_kind {
    const char *name;
    const char *unit;  /* what the size counts, as in "at 128 functions" */
    uint32_t largest;  /* the size to feed */
    uint32_t features; /* that it needs; compression and hashed names are added in writing */
    void (*build)(struct sprof42_builder *builder, const struct size_kind *kind, uint32_t size);
};

enum {
    SIZE_OF_FUNCTIONS,
    SIZE_OF_INLINEES, /* the quickest way to many names */
};

/* Starts with those two, and ends with a row whose name is NULL. */
extern const struct size_kind size_kinds[];

/* `data` is NULL if the format cannot hold it. Records are found by the digest
 * of an input, so these bytes must never change. */
struct input sized_profile(const struct size_kind *kind, uint32_t size, enum sprof42_format format);

#endif
