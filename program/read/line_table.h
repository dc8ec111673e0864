/* A unit's line table in .debug_line, for DWARF 2 to 5.
 *
 * libdw's own reader keeps 24 bits of a discriminator and refuses a table with more, which every
 * build with probes or flow-sensitive discriminators has. It also mixes the rows of functions that
 * the linker discarded with those of real code. */
#ifndef READ_LINE_TABLE_H
#define READ_LINE_TABLE_H

#include "program/read/reading.h"

struct row {
    uint64_t address;
    uint32_t line, discriminator;
};

/* Rows in the order of their addresses. Of several at one address only the last describes code. */
struct sequence {
    uint64_t low, high;
    uint32_t first_line;
    size_t first_row, row_count;
};

struct line_table {
    LIST(struct row) rows;
    LIST(struct sequence) sequences; /* by `low`, and then by `first_line` */
};

typedef LIST(const char *) file_list;

/* Adds the name of each file, at its number and perhaps without its folder; NULL where there is
 * none. The names point into the sections. */
void line_table_files(const struct binary *binary, uint64_t offset, file_list *files);
/* Replaces the table's rows with those of code that the binary has. Returns NULL, or what is wrong.
 */
const char *line_table_read(const struct binary *binary, uint64_t offset, struct line_table *table);
/* The sequence that holds the address, or else the next one, or NULL. Functions that a linker has
 * folded have one each at the same address, and their start lines tell them apart. */
const struct sequence *line_table_sequence(const struct line_table *table, uint64_t address,
                                           uint32_t start);

#endif
