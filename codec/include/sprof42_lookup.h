/* What each compiler release looks up in a profile. The library and the command share this header.
 * It is not installed, and promises nothing. docs/fit.md has the same table in words. */
#ifndef SPROF42_LOOKUP_H
#define SPROF42_LOOKUP_H

#include "sprof42.h"

/* How the number in the debug information becomes the discriminator that is looked up. */
enum sprof42_discriminators {
    SPROF42_DISCRIMINATORS_LLVM,     /* SPEC.md section 12 */
    SPROF42_DISCRIMINATORS_NONE,     /* always 0; of a line's records only the last is kept */
    SPROF42_DISCRIMINATORS_PLAIN,    /* as it stands */
    SPROF42_DISCRIMINATORS_LOW_BYTE, /* bits 0 to 7; bits 8 to 14 are the duplication factor */
};

/* Clang shortens the names of the program, and GCC those of the profile. */
enum sprof42_habit {
    /* Clang */
    SPROF42_CUTS_SYMBOLS = 1 << 0,     /* at the first dot, unless they have .__uniq.N */
    SPROF42_WRAPS_AWAITS = 1 << 1,     /* a coroutine f gets functions f.__await_suspend_wrapper* */
    SPROF42_WHOLE_WRAPPERS = 1 << 2,   /* whose names are not cut */
    SPROF42_WHOLE_OPENMP = 1 << 3,     /* nor is f.omp_outlined */
    SPROF42_SKIPS_TOTAL_ZERO = 1 << 4, /* a body with that total */
    SPROF42_STOPS_WHEN_STALE = 1 << 5, /* it refuses a unit whose hot functions are mostly stale */
    SPROF42_PROBES_KEEP_BASES = 1 << 6, /* a call's probe leaves room for its discriminator */
    SPROF42_CUTS_DESCRIPTORS = 1 << 7,  /* of probes lose .__uniq.N whenever functions do */

    /* GCC */
    SPROF42_CUTS_PROFILE_NAMES = 1 << 8,   /* at the first dot; the last name hides the others */
    SPROF42_DROPS_CLONE_SUFFIXES = 1 << 9, /* such as .isra.0, and only with the number */
    SPROF42_SCALES_BY_HEAD = 1 << 10,      /* a function's blocks, to nothing if its head is 0 */
    SPROF42_CHECKS_FILE_NAMES = 1 << 11,
    /* It finds an inlinee under its plain name too, and gives the counts of one that it does not
     * inline to the function itself. */
    SPROF42_KEEPS_INLINEES = 1 << 12,
};

struct sprof42_lookup {
    enum sprof42_family family;
    unsigned since; /* the first major release that the row describes */
    enum sprof42_discriminators discriminators;
    uint32_t habits;
};

/* The row of that release, or for 0 of the newest. */
const struct sprof42_lookup *sprof42_lookup_of(enum sprof42_family family, unsigned major);

/* The next functions take a real name, not a hash. */

/* The name that the release matches on: for clang what it makes of a symbol, and for GCC what it
 * makes of a name in the profile. */
struct sprof42_name sprof42_lookup_name(const struct sprof42_lookup *row, struct sprof42_name name);
/* False if the release finds a top-level function of that name in no program. */
bool sprof42_lookup_finds(const struct sprof42_lookup *row, struct sprof42_name name);
/* What clang makes of a debug name to look it up as an inlinee. Without `keeps_uniq`, as for an
 * extensible profile that lacks the uniq flag, nothing is left that depends on the build. */
struct sprof42_name sprof42_lookup_inlinee(struct sprof42_name name, bool keeps_uniq);
/* The name as it was when the profile was read, before later passes and the linker added suffixes
 * such as .cold or .llvm.7. */
struct sprof42_name sprof42_lookup_origin(struct sprof42_name name);

#endif
