/* The rules about meaning, which are the same in every format. */
#ifndef SPROF42_VALIDATE_H
#define SPROF42_VALIDATE_H

#include "model/builder.h"

struct validator {
    struct builder *builder;
    struct sprof42_info *info; /* its format is read and its counts are kept up */
    bool by_name;              /* functions and call targets are in the GCC format's order */
    bool bracket_name;         /* some function's name starts as a context does */
    bool shared_call_site;     /* some location has more than one inlinee */

    VECTOR(struct place) function_places;
    id_list seen[2]; /* by name and by context: the function that had it first, plus 1 */
    byte_list looks; /* by name: 1 if it looks mangled, 2 if demangled */
    struct {
        bool exists;
        uint64_t total;
        uint32_t name, context;
    } previous; /* the function before, in this section */
    bool first_has_context;
    double all_totals, demangled_totals;
    uint64_t wide, packed; /* discriminators above 16 bits, and call probes among them */
    keyed_list scratch;
};

/* Judges the function that the builder has just closed. */
INTERNAL void validate_function(struct validator *v);
/* Judges a name that is in use. */
INTERNAL void validate_name(struct validator *v, uint32_t name, struct place place);
/* Judges what only the whole profile shows. If it is `damaged`, some of it is missing. */
INTERNAL void validate_profile(struct validator *v, bool damaged);
INTERNAL void validator_free(struct validator *v);

/* For validate_function(): judges one body of that function, and a discriminator above 65535. */
INTERNAL void validate_body(struct validator *v, uint32_t index);
INTERNAL void validate_wide_discriminator(struct validator *v, uint32_t value, struct place place);

#endif
