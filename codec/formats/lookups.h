/* The warning about names that a release never looks up. sprof42_lookup.h has the table. */
#ifndef SPROF42_LOOKUPS_H
#define SPROF42_LOOKUPS_H

#include "model/profile.h"

/* Warns of the share of the totals that is under such names. `totals` has, by name, the sum of the
 * totals of the top-level functions without a context. */
INTERNAL void judge_lookups(const struct sprof42_consumer *consumer,
                            const struct sprof42_profile *p, const number_list *totals,
                            struct findings *f);

#endif
