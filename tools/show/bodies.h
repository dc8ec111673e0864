/* Printing whole functions on standard output. */
#ifndef SHOW_BODIES_H
#define SHOW_BODIES_H

#include "describe.h"

enum show_form {
    SHOW_TEXT, /* as `llvm-profdata show` does */
    SHOW_TABLE,
    SHOW_JSON,
};

/* The printer's profile must be normalized. `chosen` has the indices of `count` of its functions,
 * or is NULL for the first `count`. */
void show_bodies(enum show_form form, struct printer printer, const struct sprof42_info *info,
                 const size_t *chosen, size_t count);

#endif
