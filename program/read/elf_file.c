#include "program/read/elf_file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

enum {
    COMPRESSED_WITH_ZSTD = 2, /* older elf.h lacks the name */
    /* The most that zlib can shrink data by. Debug sections never come near it with zstd. */
    GREATEST_RATIO = 1032,
    /* For the sections of an object file. Address 0 stands for discarded code. */
    FIRST_ADDRESS = 0x10000,
    GAP = 16,
};

static void close_file(void *block) {
    struct elf_file *file = block;
    if (file->session)
        dwfl_end(file->session);
    else
        dwarf_end(file->dwarf);
    if (!file->is_libdwfls)
        elf_end(file->elf);
    if (file->fd >= 0)
        close(file->fd);
}

/* ---- Object files and kernel modules ---- */

/* Gives each section an address of its own, as a linker would. */
static const char *lay_out(struct elf_file *file) {
    GElf_Shdr header;
    uint64_t address = FIRST_ADDRESS;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (!gelf_getshdr(section, &header))
            return elf_errmsg(-1);
        if (!(header.sh_flags & SHF_ALLOC))
            continue;
        header.sh_addr = address;
        address += (header.sh_size | (GAP - 1)) + 1;
        if (!gelf_update_shdr(section, &header))
            return elf_errmsg(-1);
    }
    return NULL;
}

static int hand_over(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                     char **path, Elf **elf) {
    struct elf_file *file = *data;
    (void)module, (void)name, (void)base, (void)path;
    *elf = file->elf;
    file->is_libdwfls = true;
    return -1;
}

/* libdwfl's own search would ask the servers that DEBUGINFOD_URLS names. */
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *path, const char *link, GElf_Word crc, char **found) {
    (void)module, (void)data, (void)name, (void)base, (void)path, (void)link, (void)crc;
    *found = NULL;
    return -1;
}

static const char *open_relocated_dwarf(struct elf_file *file) {
    static const Dwfl_Callbacks callbacks = {.find_elf = hand_over,
                                             .find_debuginfo = find_no_debug_file,
                                             .section_address = dwfl_offline_section_address};
    Dwarf_Addr bias;
    void **data;
    file->session = dwfl_begin(&callbacks);
    Dwfl_Module *module =
        file->session ? dwfl_report_module(file->session, "object", 0, UINT64_MAX) : NULL;
    if (!dwfl_module_info(module, &data, NULL, NULL, NULL, NULL, NULL, NULL))
        pool_fail(file->pool);
    *data = file;
    dwfl_report_end(file->session, NULL, NULL);
    file->dwarf = dwfl_module_getdwarf(module, &bias);
    return file->dwarf ? NULL
                       : pool_format(file->pool, "%s; give the linked program", dwfl_errmsg(-1));
}

/* ---- Any file ---- */

static const char *open_file(struct elf_file *file, const char *path) {
    size_t names, count;
    file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (file->fd < 0)
        return strerror(errno);
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (!gelf_getehdr(file->elf, &file->header))
        return "it is not an ELF file or a linked Windows program; for others, give --symbols the "
               "output of nm";
    unsigned type = file->header.e_type;
    if (type != ET_EXEC && type != ET_DYN && type != ET_REL)
        return "it is no executable, shared object or object file";
    if (elf_getshdrnum(file->elf, &count) || !count || elf_getshdrstrndx(file->elf, &names))
        return "it has no section table, or is cut short";
    return type == ET_REL ? lay_out(file) : NULL;
}

struct elf_file *elf_file_open(struct pool *pool, const char *path) {
    struct elf_file *file = pool_holder(pool, sizeof *file, close_file);
    file->pool = pool;
    file->fault = open_file(file, path);
    return file;
}

Elf_Scn *elf_file_next(const struct elf_file *file, Elf_Scn *section, const char *name) {
    size_t names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(file->elf, &names))
        return NULL;
    while ((section = elf_nextscn(file->elf, section)) && gelf_getshdr(section, &header)) {
        const char *found = elf_strptr(file->elf, names, header.sh_name);
        if (found && strcmp(found, name) == 0 && header.sh_type != SHT_NOBITS && header.sh_size)
            return section;
    }
    return NULL;
}

/* libelf knows zstd only from elfutils 0.189 on. The file is mapped privately, so giving the
 * section other data changes nothing on disk. */
static const char *unpack_zstd(struct elf_file *file, Elf_Scn *section, GElf_Shdr *header,
                               uint64_t size) {
    Elf_Data *data = elf_getdata(section, NULL);
    size_t skipped = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (size / GREATEST_RATIO > data->d_size)
        return "it claims an impossible size";
    void *plain = pool_allocate(file->pool, size, 1);
    size_t result =
        ZSTD_decompress(plain, size, (char *)data->d_buf + skipped, data->d_size - skipped);
    if (result != size)
        return ZSTD_isError(result) ? ZSTD_getErrorName(result) : "it is shorter than it claims";
    Elf_Data *raw = elf_rawdata(section, NULL); /* which libdwfl relocates */
    if (!raw)
        return elf_errmsg(-1);
    raw->d_buf = data->d_buf = plain;
    raw->d_type = data->d_type = ELF_T_BYTE;
    header->sh_size = raw->d_size = data->d_size = size;
    header->sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    return gelf_update_shdr(section, header) ? NULL : elf_errmsg(-1);
}

const char *elf_file_unpack(struct elf_file *file, Elf_Scn *section) {
    GElf_Shdr header;
    GElf_Chdr packing;
    if (!gelf_getshdr(section, &header) || !elf_getdata(section, NULL))
        return elf_errmsg(-1);
    if (!(header.sh_flags & SHF_COMPRESSED))
        return NULL;
    if (gelf_getchdr(section, &packing) && packing.ch_type == COMPRESSED_WITH_ZSTD)
        return unpack_zstd(file, section, &header, packing.ch_size);
    return elf_compress(section, 0, 0) < 0 ? elf_errmsg(-1) : NULL;
}

struct bytes elf_file_bytes(const struct elf_file *file, Elf_Scn *section) {
    Elf_Data *data = elf_getdata(section, NULL);
    return bytes_of(data ? data->d_buf : NULL, data ? data->d_size : 0,
                    file->header.e_ident[EI_DATA] == ELFDATA2MSB);
}

bool elf_file_has_dwarf(const struct elf_file *file) {
    return elf_file_next(file, NULL, ".debug_info") || elf_file_next(file, NULL, ".zdebug_info");
}

const char *elf_file_open_dwarf(struct elf_file *file) {
    static const char *const names[] = {".debug_info",        ".debug_abbrev", ".debug_line",
                                        ".debug_line_str",    ".debug_str",    ".debug_addr",
                                        ".debug_str_offsets", ".debug_ranges", ".debug_rnglists"};
    /* libdw would pass over a section that it cannot decompress as if it were absent. */
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        Elf_Scn *section = elf_file_next(file, NULL, names[i]);
        const char *fault = section ? elf_file_unpack(file, section) : NULL;
        if (fault)
            return pool_format(file->pool, "%s cannot be decompressed: %s", names[i], fault);
    }
    if (file->header.e_type == ET_REL)
        return open_relocated_dwarf(file);
    file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    return file->dwarf ? NULL : dwarf_errmsg(-1);
}

const char *elf_file_build_id(const struct elf_file *file, struct pool *pool) {
    const void *id;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &id);
    if (size <= 0)
        return NULL;
    char *text = pool_allocate(pool, 2 * (size_t)size + 1, 1);
    for (ssize_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const unsigned char *)id)[i]);
    return text;
}
