/* Reading the recordings that a command line names. For perf.data, this runs perf. */
#ifndef SUPPORT_RECORDINGS_H
#define SUPPORT_RECORDINGS_H

#include "program/include/counts.h"
#include "support/growable.h"

/* clang-format off */
#define ADDRESSES_HELP \
    "  --addresses BASE       what a list's addresses count from, if several fit: virtual (the\n" \
    "                         program's own), code (llvm-profgen), load or file (AutoFDO)\n"
/* clang-format on */

/* The value of --addresses. */
enum address_base option_address_base(const char *text);

/* It starts zeroed. */
struct recordings {
    LIST(const char *) paths;
    enum address_base base;
    struct recording *sum;
};

/* Says what went wrong and returns an exit status. */
int recordings_load(struct recordings *recordings, const struct program *program);
void recordings_free(struct recordings *recordings);

#endif
