/* Saying how two outputs differ as bytes. */
#ifndef RUNNER_COMPAT_BYTES_H
#define RUNNER_COMPAT_BYTES_H

#include "runner/compat/reading.h"
#include "runner/compat/verdict.h"

/* If `new` has a version that sprof42 does not know, gives a copy of it the version of `old`. That
 * shows what else has changed, as long as the layout has not. Otherwise `copy` is not written. */
void bytes_relabel(const struct reading *old, const struct reading *new, struct reading *copy);
/* Breaks ASPECT_BYTES for outputs that differ. `relabelled` is from bytes_relabel(). */
void bytes_explain(const struct reading *old, const struct reading *new,
                   const struct reading *relabelled, struct verdict *verdict);

#endif
