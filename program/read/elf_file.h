/* An open ELF file, which is closed with its pool. */
#ifndef READ_ELF_FILE_H
#define READ_ELF_FILE_H

#include "program/base/pool.h"
#include "program/read/bytes.h"

#include <elfutils/libdwfl.h>
#include <gelf.h>

struct elf_file {
    struct pool *pool;
    const char *fault; /* why it could not be opened, or NULL */
    int fd;
    Elf *elf;
    GElf_Ehdr header;
    Dwarf *dwarf;

    /* Only for an object file or a kernel module, whose debug information libdwfl relocates. */
    Dwfl *session;
    bool is_libdwfls; /* it has taken over `elf` */
};

struct elf_file *elf_file_open(struct pool *pool, const char *path);
/* The next section of that name with content, or NULL. Start from NULL. */
Elf_Scn *elf_file_next(const struct elf_file *file, Elf_Scn *section, const char *name);
/* Decompresses the section if need be. Returns NULL, or what is wrong. */
const char *elf_file_unpack(struct elf_file *file, Elf_Scn *section);
/* Empty for NULL. */
struct bytes elf_file_bytes(const struct elf_file *file, Elf_Scn *section);
bool elf_file_has_dwarf(const struct elf_file *file);
/* Sets `dwarf`. Returns NULL, or what is wrong. */
const char *elf_file_open_dwarf(struct elf_file *file);
/* In hexadecimal, or NULL. */
const char *elf_file_build_id(const struct elf_file *file, struct pool *pool);

/* The separate debug file of the binary at `path`, or NULL. `debug_dir` may be NULL.
 * (debug_file.c) */
struct elf_file *debug_file_open(struct elf_file *binary, const char *path, const char *debug_dir);

#endif
