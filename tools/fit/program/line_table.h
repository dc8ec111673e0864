/* A unit's line table in .debug_line, for DWARF 2 to 5.
 *
 * libdw's own reader keeps 24 bits of a discriminator and refuses a table with more, which every
 * build with probes or flow-sensitive discriminators has. It also mixes the rows of functions that
 * the linker discarded with those of real code. */
#ifndef FIT_PROGRAM_LINE_TABLE_H
#define FIT_PROGRAM_LINE_TABLE_H

#include "fit/program/reading.h"

struct row {
    uint64_t address;
    uint32_t line, discriminator;
    uint32_t order; /* in the table */
    bool ends_sequence;
};

typedef LIST(struct row) row_list;
typedef LIST(const char *) file_list;

/* Adds the name of each file, at its number and perhaps without its folder; NULL where there is
 * none. The names point into the sections. */
void line_table_files(const struct binary *binary, uint64_t offset, file_list *files);
/* Replaces `rows` with those of code that the binary has, by address. Of the rows at one address,
 * an end comes first and the rest keep their order. Returns NULL, or what is wrong. */
const char *line_table_rows(const struct binary *binary, uint64_t offset, row_list *rows);

#endif
