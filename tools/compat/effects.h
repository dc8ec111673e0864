/* What a compiler acts on besides the counts: the offset table, the flags and the summary. */
#ifndef COMPAT_EFFECTS_H
#define COMPAT_EFFECTS_H

#include "compat/reading.h"

/* Compares two understood files that hold the same profile. If a compiler would treat them
 * differently, fills in `contrast` and returns true. */
bool effects_differ(const struct compat_reading *old, const struct compat_reading *new,
                    const struct compat_reading *input, struct compat_contrast *contrast);

#endif
