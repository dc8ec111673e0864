/* The source file of each name and the timestamp of each top-level function, which GCC's version 3
 * stores. Both are kept by name, beside the arrays of released structs, which cannot grow. */
#ifndef SPROF42_SOURCES_H
#define SPROF42_SOURCES_H

#include "core/intern.h"

struct sources {
    struct table paths;
    id_list files;          /* by name: an id in `paths` plus 1, or 0 */
    size_t known_files;     /* how many of those are not 0 */
    number_list timestamps; /* by name; empty if no function has one */
};

/* An id in `paths`, or NONE if the file is unknown. */
INTERNAL uint32_t sources_file(const struct sources *s, uint32_t name);
INTERNAL void sources_set_file(struct memory *m, struct sources *s, uint32_t name, uint32_t path);
/* Forgets the file of each name that is not marked in `used`. */
INTERNAL void sources_keep_files(struct memory *m, struct sources *s, const byte_list *used);

/* 0 if there is none. */
INTERNAL uint64_t sources_timestamp(const struct sources *s, uint32_t name);
/* A timestamp says when a function first ran, so the earliest holds. */
INTERNAL void sources_add_timestamp(struct memory *m, struct sources *s, uint32_t name,
                                    uint64_t timestamp);

INTERNAL uint32_t sources_features(const struct sources *s);
INTERNAL void sources_free(struct memory *m, struct sources *s);

/* What follows the last slash, which is all that GCC compares. */
INTERNAL struct sprof42_name path_base_name(struct sprof42_name path);

#endif
