/* The options of `convert` and `merge` that remove something on purpose. */
#ifndef TRIM_TRIM_H
#define TRIM_TRIM_H

#include "samples/pattern.h"
#include "support/growable.h"
#include "trim/rebuild.h"

#include <getopt.h>
#include <stdio.h>

enum trim_option {
    OPTION_FUNCTION = 0x1100,
    OPTION_NO_FUNCTION,
    OPTION_KEEP_TOP,
    OPTION_FLATTEN,
    OPTION_DROP,
};

/* clang-format off */
#define TRIM_OPTIONS \
    {"function", required_argument, NULL, OPTION_FUNCTION}, \
    {"no-function", required_argument, NULL, OPTION_NO_FUNCTION}, \
    {"keep-top", required_argument, NULL, OPTION_KEEP_TOP}, \
    {"flatten", no_argument, NULL, OPTION_FLATTEN}, \
    {"drop", required_argument, NULL, OPTION_DROP}

#define TRIM_HELP \
    "Trimming, in this order; each step says what share of the samples it removed:\n" \
    "  --flatten              move inlinees and contexts into the top-level functions\n" \
    "  --function GLOB        keep only the top-level functions that match; may be repeated\n" \
    "  --no-function GLOB     remove those that match; may be repeated\n" \
    "  --keep-top N           keep only the N hottest\n" \
    "  --drop LIST            remove call targets or features, such as targets,symbols,vtables\n"
/* clang-format on */

typedef LIST(struct pattern) pattern_list;

/* Start from all zeros. */
struct trim {
    bool flatten;
    pattern_list wanted, unwanted;
    uint64_t keep_top; /* 0 for all */
    uint32_t drop;
};

/* If `option` is one of TRIM_OPTIONS, takes `optarg` and returns true. */
bool trim_option(struct trim *trim, int option);
bool trim_is_asked(const struct trim *trim);
/* Replaces *profile, and writes to `account` a line on what each step removed. Returns an exit
 * status. After a failure *profile may only be freed. */
int trim_run(const struct trim *trim, struct rebuild how, struct sprof42_profile **profile,
             FILE *account);
void trim_free(struct trim *trim);

#endif
