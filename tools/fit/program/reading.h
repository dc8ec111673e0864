/* What the readers of a program share. They add to a `struct program`, which is then finished. */
#ifndef FIT_PROGRAM_READING_H
#define FIT_PROGRAM_READING_H

#include "fit/program/bytes.h"
#include "fit/program/program.h"

/* ---- Adding (program.c). An index stays valid, and a pointer only until the next entry. ---- */

/* Finds or makes the entry of a name or a hash. */
uint32_t program_entry(struct program *program, struct sprof42_name name);
/* The same for a function that the program defines, with the entries for its shorter forms. */
uint32_t program_define(struct program *program, struct sprof42_name name);
/* Makes `identifier` lead to the function with that index. */
void program_add_identifier(struct program *program, struct sprof42_name identifier,
                            uint32_t whole);
/* A callback for symbol_list_parse(). */
void program_add_listed(void *program, struct sprof42_name name);
uint32_t program_add_copy(struct program *program, struct copy copy);
/* Keeps the first reason, but one that is `unreadable` outranks the others. */
void program_lacks(struct program *program, bool unreadable, const char *format, ...)
    PRINTF_LIKE(3, 4);
void program_finish(struct program *program);

/* ---- One ELF file ---- */

struct symbol {
    uint64_t address, size;
    uint32_t function;
    bool described; /* by the debug information */
};

struct address_range {
    uint64_t low, high;
};

struct binary {
    struct program *program;
    const char *path;
    bool big_endian, flow_sensitive;
    LIST(struct symbol) symbols;     /* of functions, by address */
    LIST(struct address_range) code; /* the executable sections, by address */
    struct bytes debug_line, debug_line_str, debug_str;
};

/* The next three return NULL, or what is wrong. */

/* Takes over the descriptor. (elf.c) */
const char *binary_read(struct program *program, const char *path, int fd, const char *debug_dir);
/* The contents of .pseudo_probe_desc and of .pseudo_probe. (probes.c) */
const char *descriptors_read(struct binary *binary, const void *bytes, size_t size);
const char *probes_read(struct binary *binary, const void *bytes, size_t size);
/* Debug information that cannot be read is no fault here: the program says what it lacks. Returns
 * whether any code was described. (dwarf.c) */
struct Dwarf;
bool debug_information_read(struct binary *binary, struct Dwarf *dwarf);

/* The index of the first symbol at or after the address. */
size_t binary_symbol_from(const struct binary *binary, uint64_t address);
/* False for the addresses that a linker gives to discarded code. */
bool binary_has_code_at(const struct binary *binary, uint64_t address);

#endif
