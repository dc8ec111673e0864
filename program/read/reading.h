/* What the readers of a program share. They add to a `struct program`, which is then finished. */
#ifndef READ_READING_H
#define READ_READING_H

#include "program/read/bytes.h"
#include "program/read/program.h"

/* ---- Adding (program.c). An index stays valid, and a pointer only until the next entry. ---- */

/* Finds or makes the entry of a name or a hash. */
uint32_t program_entry(struct program *program, struct sprof42_name name);
/* The same for a function that the program defines, with the entries for its shorter forms. */
uint32_t program_define(struct program *program, struct sprof42_name name);
/* Makes `identifier` lead to the function with that index. */
void program_add_identifier(struct program *program, struct sprof42_name identifier,
                            uint32_t whole);
uint32_t program_add_copy(struct program *program, struct copy copy);
/* Keeps the first reason, but one that is `unreadable` outranks the others. */
void program_lacks(struct program *program, bool unreadable, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* From DW_AT_producer or .comment; `text` may be NULL. What is not GCC is taken for LLVM. */
struct compiler compiler_named(const char *text);
void program_finish(struct program *program);

/* ---- One binary ---- */

struct address_range {
    uint64_t low, high;
};

/* A top-level node of .pseudo_probe. */
struct probe_root {
    uint32_t function; /* whose symbol its addresses count from, or SPROF42_NONE */
    uint64_t start;
    size_t first_span;
};

struct binary {
    struct program *program;
    struct pool *pool; /* for what is not needed once this binary is read */
    struct layout layout;
    size_t address_size;
    bool flow_sensitive, linked_by_gold, has_local_symbols;
    struct key_table symbol_stems;   /* with gold: the hashes of all symbols up to the first dot */
    LIST(struct address_range) code; /* the executable sections, by address */
    LIST(struct probe_root) probe_roots; /* only if the program keeps addresses */
    struct bytes debug_line, debug_line_str, debug_str;
    struct bytes debug_addr, debug_ranges; /* for split units */
    struct bytes
        mapped_entries; /* what is left of .debug_info, if it is unchanged pages of the file */
};

/* Adds a function's symbol. Call binary_sort() after the last. (addresses.c) */
void binary_add_symbol(struct binary *binary, struct sprof42_name name, uint64_t address,
                       uint64_t size);
void binary_sort(struct binary *binary);

/* The next four return NULL, or what is wrong. */

/* The file at the path of the binary's layout. (elf.c) */
const char *elf_read(struct binary *binary, const char *debug_dir);
/* The same for a Windows program, whose bytes these are. (coff.c) */
const char *coff_read(struct binary *binary, struct bytes file);
/* The contents of .pseudo_probe_desc and of .pseudo_probe. (probes.c) */
const char *descriptors_read(struct binary *binary, struct bytes bytes);
const char *probes_read(struct binary *binary, struct bytes bytes);
/* A node of probes names only a symbol, so those of an overridden weak function seem to lie in the
 * one that replaced it. Once the debug information is read, this moves each to its own code. */
void probes_tell_apart(struct binary *binary);
/* Debug information that cannot be read is no fault here: the program says what it lacks. Returns
 * whether any code was described. (dwarf.c) */
struct Dwarf;
bool debug_information_read(struct binary *binary, struct Dwarf *dwarf);

/* False for the addresses that a linker gives to discarded code. (addresses.c) */
bool binary_has_code_at(const struct binary *binary, uint64_t address);

#endif
