/* Reading one compilation unit: dwarf.c walks its entries, and rows.c shares its line table out
 * among the copies of functions that the walk finds. */
#ifndef READ_UNIT_H
#define READ_UNIT_H

#include "program/read/line_table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

struct copy_range {
    uint64_t low, high;
    uint32_t copy;
};

/* A call that was not inlined. */
struct call {
    uint64_t address; /* of a byte of its instruction */
    uint32_t callee;  /* SPROF42_NONE if it is indirect */
};

struct unit {
    struct binary *binary;
    struct program *program;
    struct compiler compiler;
    struct line_table lines;
    uint64_t rows_to_visit; /* bounds the work where many functions claim the same code */
    uint32_t body_flags;    /* what holds for every function of the unit */
    uint64_t base;          /* for the ranges of a split unit that libdw has not linked */
    const char *fault;

    /* Of the top-level function that is being read. An inlined copy comes after its caller. */
    LIST(struct copy_range) ranges;
    LIST(struct call) calls;
};

void rows_read(struct unit *unit, uint64_t line_table);
/* The line of the first row at exactly that address, or 0. */
uint32_t rows_first_line(const struct unit *unit, uint64_t address);
/* Gives each row within `ranges`, and each of `calls`, to the innermost copy at its address, and
 * empties the two lists. */
void rows_share_out(struct unit *unit);
/* Adds a site to the function of a copy, and returns the location that a producer would write. */
struct sprof42_location unit_add_site(struct unit *unit, uint32_t copy, uint32_t source_line,
                                      uint32_t discriminator, enum site_kind kind, uint32_t callee);

#endif
