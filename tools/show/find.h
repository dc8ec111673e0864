/* `show --find`: where a function has samples, and what the compiler makes of them. */
#ifndef SHOW_FIND_H
#define SHOW_FIND_H

#include "describe.h"
#include "samples/pattern.h"
#include "samples/thresholds.h"

struct find_request {
    const char *path;
    struct pattern pattern;
    struct thresholds thresholds;
    uint64_t top; /* how many functions are shown, and how many bodies and calls of each */
    bool json;
};

/* Prints on standard output. The printer must have `names`. Returns an exit status. */
int show_find(const struct find_request *request, struct printer printer);

#endif
