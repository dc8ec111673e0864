/* The listings of two outputs, side by side. */
#ifndef RUNNER_COMPAT_LISTINGS_H
#define RUNNER_COMPAT_LISTINGS_H

#include "runner/compat/reading.h"
#include "runner/compat/verdict.h"

enum {
    FIELD_NAME_SIZE = 32
};

/* Writes a heading, the first lines that differ and their neighbours to `table`, and the name of
 * the old output's field there to `field`. Text has no fields, and large files get neither. */
void listings_compare(const struct reading *old, const struct reading *new,
                      char table[LISTINGS_SIZE], char field[FIELD_NAME_SIZE]);

#endif
