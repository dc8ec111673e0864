/* Debug information that libdw does not find by itself: it is given an ELF file, made in memory,
 * that has just the debug sections. Everything is closed with the pool. */
#ifndef READ_LOOSE_DWARF_H
#define READ_LOOSE_DWARF_H

#include "program/read/reading.h"

#include <elfutils/libdw.h>

struct section {
    const char *name;
    struct bytes bytes;
};

typedef LIST(struct section) section_list;

/* NULL if the sections hold no debug information. */
Dwarf *loose_dwarf_open(struct pool *pool, const section_list *sections);
/* Finds the entries of a skeleton unit in the object file, where -gsplit-dwarf=single leaves them.
 * Their ranges then count from 0 in place of the skeleton's address. */
bool split_unit_open(const struct binary *binary, struct pool *pool, Dwarf_Die *skeleton,
                     Dwarf_Die *split);

#endif
