/* The compiler that made some code, and what it looks up for a discriminator of that code. */
#ifndef PROGRAM_LOOKUP_H
#define PROGRAM_LOOKUP_H

#include <sprof42_lookup.h>

struct compiler {
    enum sprof42_family family;
    unsigned major; /* 0 if unknown */
    bool flow_sensitive;
    unsigned rust_minor; /* 95 for rustc 1.95, whose `major` is unknown; 0 for others */
};

/* The major release of its LLVM or GCC, or 0 if that is unknown. */
unsigned lookup_release(struct compiler compiler);

struct decoded_discriminator {
    uint32_t written; /* what a producer writes */
    uint32_t base;    /* what the compiler first looks up: less the flow-sensitive bits */
    uint32_t factor;  /* by which a producer multiplies the count */
    bool is_probe;    /* a call probe was packed into the number */
};

struct decoded_discriminator lookup_discriminator(struct compiler compiler, uint32_t number);

#endif
