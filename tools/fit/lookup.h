/* The one table of what each compiler looks up in a profile. */
#ifndef FIT_LOOKUP_H
#define FIT_LOOKUP_H

#include <sprof42.h>

/* How the number in the debug information becomes the discriminator that is looked up. */
enum discriminator_coding {
    CODING_LLVM,     /* SPEC.md section 12 */
    CODING_NONE,     /* it is always 0, and of the records of a line only the last is kept */
    CODING_PLAIN,    /* as it stands */
    CODING_LOW_BYTE, /* the base is bits 0 to 7, and the duplication factor bits 8 to 14 */
};

struct lookup {
    const char *title;
    enum sprof42_family family;
    unsigned since; /* the first major release that the row describes */
    enum discriminator_coding coding;
    const char *format; /* the only one that a GCC reads */

    /* Clang shortens the names of the program, at the first dot, and GCC those of the profile. */
    bool keeps_outlined_names;           /* those of OpenMP's outlined functions stay whole */
    bool cuts_profile_names;             /* at the first dot; the last one hides the others */
    const char *const *dropped_suffixes; /* from the profile's names; NULL for none */
    bool takes_plain_names;              /* "work" serves for _Z4worki */

    bool skips_total_zero;
    bool scales_by_head; /* a function's blocks, down to nothing if its head count is 0 */
    bool checks_file_names;
    bool calls_ignore_discriminator; /* an inlinee is also found by its line alone */
};

/* The compiler that made some code. */
struct compiler {
    enum sprof42_family family;
    unsigned major; /* 0 if unknown */
    bool flow_sensitive;
};

/* The row of that release, or for 0 of the newest. */
const struct lookup *lookup_of(enum sprof42_family family, unsigned major);
/* The row when no release is named: that of a compiler which reads the format, and if possible of
 * the one that built the program. */
const struct lookup *lookup_assumed(enum sprof42_format format, struct compiler built_by);

/* What clang takes off a function's debug name to look it up as an inlinee. */
struct sprof42_name lookup_inlinee_name(struct sprof42_name debug_name);

struct decoded_discriminator {
    uint32_t written; /* what a producer writes */
    uint32_t base;    /* what the compiler first looks up: less the flow-sensitive bits */
    uint32_t factor;  /* by which a producer multiplies the count */
    bool is_probe;    /* a call probe was packed into the number */
};

struct decoded_discriminator lookup_discriminator(struct compiler compiler, uint32_t number);

#endif
