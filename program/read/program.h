/* What a program shows of itself: its functions, and the locations and calls that each one has.
 * Nothing here knows about profiles. */
#ifndef READ_PROGRAM_H
#define READ_PROGRAM_H

#include "program/base/table.h"
#include "program/include/program.h"
#include "program/read/lookup.h"
#include "program/read/sites.h"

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
    NAME_SYMBOL = 1 << 8,       /* a symbol has this name, or that of a part or clone of it */
    NAME_ALIASED = 1 << 9, /* a constructor or destructor whose other variant is an alias of it */

    /* What is known of the body, in some copy. */
    BODY_LINES = 1 << 10,
    BODY_START = 1 << 11,          /* its unit has start lines */
    BODY_DISCRIMINATORS = 1 << 12, /* its unit has discriminators */
    BODY_PACKED_PROBES = 1 << 13,  /* its unit has call probes in place of discriminators */
    BODY_LINE_ZERO = 1 << 14,      /* code that belongs to no source line */
    BODY_UNMANGLED_CALLEE = 1 << 15,
    BODY_OTHER_CHECKSUM = 1 << 16,      /* the linker kept the descriptor of another definition */
    BODY_CALL_SITES = 1 << 17,          /* its unit describes calls */
    BODY_OUTLINED = 1 << 18,            /* by partial inlining; its `lines` are line numbers */
    BODY_NOT_DECLARED_INLINE = 1 << 19, /* and inlined all the same */
    BODY_FLAGS = -BODY_LINES,
};

struct definition {
    uint32_t start;
    const char *file;  /* NULL if unknown */
    uint32_t unit;     /* the number of the unit that declares it, from 1; or 0 */
    bool in_main_file; /* of that unit, and not in a header */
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
    uint32_t stem, through_uniq;        /* the entries of its name_stem() and name_through_uniq() */
    uint32_t example;                   /* of NAME_WITHOUT_UNIQ or NAME_IDENTIFIER: a whole name */
    uint32_t alias_of;                  /* the described function at its symbol's address */
    uint32_t probe_roots;               /* how many top-level nodes of .pseudo_probe are for it */
    uint32_t block_probes, call_probes; /* how many ids of each kind it has */
    struct compiler compiler;           /* of one copy that has lines */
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
    uint64_t entry;   /* the address at which a top-level copy of the line table is entered */
    bool lacks_start; /* so its offsets are unknown */
};

/* The addresses from `low` up to `high` are at one location. A probe has one address. */
struct code_span {
    uint64_t reach; /* the greatest `high` of this span and those before it */
    uint64_t low, high;
    uint32_t copy, factor;
    struct sprof42_location location;
    uint32_t source_line;
    enum sprof42_probe_type probe_type;
};

typedef LIST(struct code_span) span_list;

struct symbol {
    uint64_t address, size;
    uint32_t function;
    bool described; /* by the debug information */
};

/* The executable bytes that a loader maps from the file. */
struct segment {
    uint64_t offset, address, size;
};

/* Where the code of one binary lies. */
struct layout {
    LIST(struct symbol) symbols;   /* of functions, by address */
    LIST(struct segment) segments; /* in the order of the file's table */
    uint64_t first_loaded;         /* the address of the first segment of any kind */
    const char *build_id;          /* in hexadecimal, or NULL */
    const char *path;
    bool is_fixed; /* not position-independent */
};

struct program {
    struct pool pool; /* holds all that is below */
    LIST(struct function) functions;
    struct key_table by_md5; /* gives the index of a function */

    /* Only with `keeps_addresses` are these filled in. The spans are in the order of `low`. */
    bool keeps_addresses;
    LIST(struct copy) copies;
    span_list line_spans, probe_spans;
    struct layout layout;
    struct pool *answer; /* of program_locate() */

    uint32_t unit_count;
    bool is_elf, is_relocatable, stripped, demangled_names;
    bool has_lines, has_discriminators, has_descriptors, has_probes;
    struct compiler built_by; /* the one that made the most code */
    uint64_t clang_rows;
    /* Why functions that exist only inlined may be missing here, or "". */
    char incomplete[REASON_SIZE];
    bool unreadable; /* that reason is a section that is there and cannot be read */
};

/* NULL if the program has no such entry. */
const struct function *program_find(const struct program *program, uint64_t md5);
const struct function *program_find_name(const struct program *program, struct sprof42_name name);
/* Whether its probes have just the numbers of calls and edges that the checksum holds. */
bool function_suits_checksum(const struct function *function, uint64_t checksum);
/* NULL if no line of the caller calls that function. */
const struct callee *program_callee(const struct program *program, const struct function *caller,
                                    const struct function *callee);
/* NULL for SPROF42_NONE. */
const struct function *program_function(const struct program *program, uint32_t index);

/* ---- By address (addresses.c) ---- */

struct span_range {
    const struct code_span *first, *end;
};

/* Holds every span with an address from `low` to `last`. Where spans overlap it also holds some
 * that end before `low`, which the caller skips. */
struct span_range spans_between(const span_list *spans, uint64_t low, uint64_t last);
/* The index of the first symbol at or after the address. */
size_t layout_symbol_from(const struct layout *layout, uint64_t address);

/* A hash, if a late pass made the function without a descriptor. */
struct sprof42_name function_name(const struct program *program, uint32_t function);

#endif
