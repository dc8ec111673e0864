/* Saying how two outputs differ as bytes. */
#ifndef COMPAT_BYTES_H
#define COMPAT_BYTES_H

#include "compat/reading.h"
#include "compat/verdict.h"

/* If `new` has a version that sprof42 does not know, gives a copy of it the version of `old`. That
 * shows what else has changed, as long as the layout has not. Otherwise `copy` is not written. */
void bytes_relabel(const struct compat_reading *old, const struct compat_reading *new,
                   struct compat_reading *copy);
/* Breaks ASPECT_BYTES for outputs that differ. `relabelled` is from bytes_relabel(). */
void bytes_explain(const struct compat_reading *old, const struct compat_reading *new,
                   const struct compat_reading *relabelled, struct compat_verdict *verdict);

#endif
