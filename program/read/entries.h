/* The attributes of an entry in .debug_info, and where in the source it was defined. */
#ifndef READ_ENTRIES_H
#define READ_ENTRIES_H

#include "program/read/line_table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* These follow the links from a copy of a function to its declaration. NULL if there is none. */
const char *inherited_string(Dwarf_Die *die, unsigned name);
const char *linkage_name(Dwarf_Die *die);
bool is_cplusplus(Dwarf_Die *die);
bool is_from_other_unit(Dwarf_Die *die);
/* 0 if the attribute is NULL or no number. */
uint32_t number_of(Dwarf_Attribute *attribute);
bool find_line_table(Dwarf_Die *root, Dwarf_Word *offset);

struct source_unit {
    uint32_t number;
    const char *main_file; /* NULL if unknown */
    file_list files;
    bool has_classes; /* they have been listed */
};

/* The files of all units, since after link-time optimisation an entry can name one of any unit. */
struct sources {
    struct binary *binary;
    struct key_table by_unit; /* from the address of a Dwarf_CU */
    LIST(struct source_unit) units;
    struct key_table by_member; /* from the address of a member function's entry without a line */
    LIST(Dwarf_Die) classes;
};

void sources_list(struct sources *sources, struct binary *binary, Dwarf *dwarf);
/* The entries of a split unit use the files of its skeleton. */
void sources_alias(struct sources *sources, Dwarf_Die *split, Dwarf_Die *skeleton);
/* Fills in what the entry of a function shows, and returns whether that includes a start line. The
 * file's name points into the debug information. */
bool sources_define(struct sources *sources, Dwarf_Die *die, bool is_gcc,
                    struct definition *definition);

#endif
