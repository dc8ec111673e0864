/* What some releases of GCC misread in a conforming file. The reader looks for it, to note traits,
 * and so does the planner, to write something that they read rightly. See docs/errata.md. */
#ifndef SPROF42_GCC_MISREAD_H
#define SPROF42_GCC_MISREAD_H

#include "formats/shared/encoder.h"

/* From this count on, GCC caps counts or takes them for negative. */
#define GCC_COUNT_LIMIT (UINT64_C(1) << 60)

/* A real name up to its first dot. */
INTERNAL struct sprof42_name gcc_name_stem(struct sprof42_name name);

/* GCC cuts each string of a list, and of those that then look alike finds only the last. For each
 * of `entries`, which are ids in `strings`, this gives the position of that last one: its own if
 * nothing hides it. */
INTERNAL void gcc_find_hiders(struct memory *m, const struct table *strings, const id_list *entries,
                              struct sprof42_name (*cut)(struct sprof42_name), id_list *hiders);

/* Up to release 12, the last record of a line replaces the others. This lists the lines of a body
 * on which that record is not the greatest, each as the line and the index of its greatest. */
INTERNAL void gcc_find_lowered_lines(struct memory *m, const struct store *s,
                                     const struct sprof42_instance *body, keyed_list *lines);

/* Changes the encoder's profile, which is a copy, so that it has none of the traits in `misread`
 * that can be mended, and reports each change. */
INTERNAL void gcc_adapt(struct encoder *e);

#endif
