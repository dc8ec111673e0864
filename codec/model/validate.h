/* The rules about meaning, which are the same in every format.
 *
 * The validator's walk is the only one that sees every item, so it also tells the profile what it
 * saw: `derived`, `repeats` and `disordered`. normalize() adds up and sorts only if one of the last
 * two is set. Every function must therefore pass the validator on its way into a profile, even if
 * nobody wants the findings, unless the code that adds the function sets both itself. */
#ifndef SPROF42_VALIDATE_H
#define SPROF42_VALIDATE_H

#include "model/builder.h"

struct validator {
    struct builder *builder;
    struct sprof42_info *info; /* its counts are kept up */
    struct {
        bool is_file;        /* rather than calls of the public builder */
        bool sorted_by_name; /* functions and call targets are in the GCC format's order */
        bool has_fs_flag;    /* the format can say that discriminators are flow-sensitive */
    } source;

    /* What some releases misread. */
    bool bracket_name; /* some function's name starts as a context does */
    bool empty_name;
    bool shared_call_site;       /* some location has more than one inlinee */
    bool inlinee_only_checksums; /* known after validate_profile() */

    /* Each of these is a fault only in some kinds of profile, and the kind is known last. */
    struct {
        struct suspicion line_zero, no_checksum, inlinee_checksum;
        struct suspicion packed_probe, unflagged_wide, demangled;
    } suspicions;

    VECTOR(struct place) function_places; /* of the first function with each key */
    id_list seen[2];                      /* by name and by context: an index into those, plus 1 */
    byte_list looks; /* by name: bits of enum name_look, or 0 until it is needed */
    struct {
        bool exists;
        uint64_t total;
        uint32_t name, context;
    } previous; /* the function before, in this section */
    bool first_has_context;
    double all_totals, demangled_totals;
    uint64_t wide_discriminators; /* above 65535 */
    keyed_list scratch;
};

/* Judges the function that the builder has just closed. */
INTERNAL void validate_function(struct validator *v);
/* Notes what validate_function() asks about a function's name. That does so itself if need be, but
 * a reader that has the name at hand can save it the wait for memory. */
INTERNAL void validator_look_at(struct validator *v, uint32_t name);
/* Judges a name that is in use. */
INTERNAL void validate_name(struct validator *v, uint32_t name, struct place place);
/* Judges what only the whole profile shows. If it is `damaged`, some of it is missing. This
 * settles the suspicions, so it must come before validator_free(). */
INTERNAL void validate_profile(struct validator *v, bool damaged);
INTERNAL void validator_free(struct validator *v);

/* For validate_function(): judges one body of that function, and a discriminator above 65535. */
INTERNAL void validate_body(struct validator *v, uint32_t index);
INTERNAL void validate_wide_discriminator(struct validator *v, uint32_t value, struct place place);

/* Starts to fetch what validate_function() will need for the function that has just been begun. */
HOT void validator_expect(const struct validator *v, uint32_t name) {
    uint32_t context = v->builder->function.context;
    EXPECT(v->seen[context != NONE], context != NONE ? context : name);
    EXPECT(v->looks, name);
    EXPECT(v->builder->profile->name_ranks, name);
}

#endif
