/* What a program shows of itself: its functions, and the locations and calls that each one has.
 * Nothing here knows about profiles. */
#ifndef FIT_PROGRAM_PROGRAM_H
#define FIT_PROGRAM_PROGRAM_H

#include "fit/lookup.h"
#include "fit/program/sites.h"

enum {
    LINE_MASK = 0xffff, /* offsets are taken modulo 65536 */
    REASON_SIZE = 400,
};

enum function_flag {
    /* What the name is. For "_ZL1fi.__uniq.7.cold" there are four entries: */
    NAME_DEFINED = 1 << 0,      /* the whole name; */
    NAME_WITH_UNIQ = 1 << 1,    /* "_ZL1fi.__uniq.7"; */
    NAME_WITHOUT_UNIQ = 1 << 2, /* "_ZL1fi", which without the .__uniq. would be a NAME_STEM; */
    NAME_IDENTIFIER = 1 << 3,   /* and "f" */
    NAME_STEM = 1 << 4,         /* a defined name up to its first dot, if it has one */
    NAME_AMBIGUOUS = 1 << 5,    /* the identifier of several functions */
    NAME_UNMANGLED = 1 << 6,    /* a C++ function whose linkage name the compiler left out */
    NAME_CALLED = 1 << 7,       /* the target of a call, perhaps in another program */

    /* What is known of the body, in some copy. */
    BODY_LINES = 1 << 8,
    BODY_START = 1 << 9,           /* its unit has start lines */
    BODY_DISCRIMINATORS = 1 << 10, /* its unit has discriminators */
    BODY_PACKED_PROBES = 1 << 11,  /* its unit has call probes in place of discriminators */
    BODY_LINE_ZERO = 1 << 12,      /* code that belongs to no source line */
    BODY_UNMANGLED_CALLEE = 1 << 13,
    BODY_OTHER_CHECKSUM = 1 << 14, /* the linker kept the descriptor of another definition */
    BODY_FLAGS = -BODY_LINES,
};

struct definition {
    uint32_t start;
    char *file; /* NULL if unknown */
};

struct callee {
    uint32_t function;
    uint32_t line; /* of one of its calls */
};

/* Everything that goes by one name. Local functions of several files share an entry, as they share
 * their samples. A name that was cut at a suffix has the bodies of all that are cut to it. */
struct function {
    uint64_t md5;
    char *name;       /* NULL if a probe gave only the hash */
    char *short_name; /* DW_AT_name, or NULL */
    uint32_t flags;
    uint32_t stem, through_uniq; /* the entries of its name_stem() and name_through_uniq() */
    uint32_t example;            /* of NAME_WITHOUT_UNIQ or NAME_IDENTIFIER: a whole name */
    uint32_t alias_of;           /* the described function at its symbol's address */
    uint32_t probe_roots;        /* how many top-level nodes of .pseudo_probe are for it */
    enum discriminator_coding coding;
    site_set lines, probes;
    site_set inner_lines;        /* the lines of all that it has inlined, less its own start */
    LIST(struct callee) callees; /* those of `lines`, by function */
    LIST(struct definition) definitions;
    LIST(uint64_t) checksums;
};

/* One copy of a function's code. */
struct copy {
    uint32_t function;
    uint32_t caller;              /* the copy that it is inlined into, or SPROF42_NONE */
    struct sprof42_location call; /* in the caller */
    uint32_t start;
};

/* The addresses from `low` up to `high` are at one location. A probe has one address. */
struct code_span {
    uint64_t low, high;
    uint32_t copy, factor;
    struct sprof42_location location;
    uint32_t source_line;
    enum sprof42_probe_type probe_type;
};

typedef LIST(struct code_span) span_list;

/* Starts zeroed. */
struct program {
    LIST(struct function) functions;
    uint32_t *slots; /* a hash table of indices + 1 */
    size_t slot_count;

    /* Set by the caller to have the three lists below filled in, sorted by address. */
    bool keeps_addresses;
    LIST(struct copy) copies;
    span_list line_spans, probe_spans;

    bool is_elf, is_relocatable, stripped, demangled_names;
    bool has_lines, has_discriminators, has_descriptors, has_probes;
    struct compiler built_by; /* of the last unit with code */
    uint64_t clang_rows;
    /* Why functions that exist only inlined may be missing here, or "". */
    char incomplete[REASON_SIZE];
    bool unreadable; /* that reason is a section that is there and cannot be read */
};

struct program_sources {
    LIST(const char *) binaries;
    const char *symbols;   /* a list of names, in place of binaries */
    const char *debug_dir; /* searched for separate debug files, before the system's; or NULL */
};

/* Says what went wrong and returns an exit status. Call program_free() whatever it is. */
int program_load(struct program *program, const struct program_sources *sources);
void program_free(struct program *program);

/* NULL if the program has no such entry. */
const struct function *program_find(const struct program *program, uint64_t md5);
const struct function *program_find_name(const struct program *program, struct sprof42_name name);
/* NULL if no line of the caller calls that function. */
const struct callee *program_callee(const struct program *program, const struct function *caller,
                                    const struct function *callee);
/* NULL for SPROF42_NONE. */
const struct function *program_function(const struct program *program, uint32_t index);

#endif
