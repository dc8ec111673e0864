/* The functions of an ELF file: its symbols, its probe descriptors and what it has inlined. */
#include "check/program.h"

#include "support/exit.h"
#include "support/lists.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#ifdef HAVE_LIBDW
#include <dwarf.h>
#include <elfutils/libdw.h>

static bool is_cplusplus(Dwarf_Die *function) {
    Dwarf_Die unit;
    int language = dwarf_srclang(dwarf_diecu(function, &unit, NULL, NULL));
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 ||
           language == DW_LANG_C_plus_plus_14;
}

static int add_inlined(Dwarf_Die *function, void *program) {
    Dwarf_Attribute attribute;
    if (!dwarf_hasattr(function, DW_AT_inline))
        return DWARF_CB_OK;
    const char *name =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    if (!name)
        name =
            dwarf_formstring(dwarf_attr_integrate(function, DW_AT_MIPS_linkage_name, &attribute));
    /* GCC gives no linkage name to a C++ function that is local to its file. */
    if (!name && (name = dwarf_diename(function)) && is_cplusplus(function))
        program_add_unmangled(program, sprof42_name_of(name));
    if (name)
        program_add_function(program, sprof42_name_of(name));
    return DWARF_CB_OK;
}

/* A function that was inlined everywhere has no symbol, and still gets its samples. */
static void read_debug_information(struct program *program, Elf *elf) {
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Dwarf_CU *unit = NULL;
    Dwarf_Die root, split;
    while (dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, &split) == 0) {
        bool is_split = split.addr && dwarf_tag(&split) == DW_TAG_compile_unit;
        program->knows_inlined |=
            dwarf_getfuncs(is_split ? &split : &root, add_inlined, program, 0) == 0;
    }
    dwarf_end(dwarf);
}
#else
static void read_debug_information(struct program *program, Elf *elf) {
    (void)program;
    (void)elf;
}
#endif

static bool read_symbols(struct program *program, Elf *elf, Elf_Data *data, size_t strings) {
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF)
            continue;
        const char *name = elf_strptr(elf, strings, symbol.st_name);
        if (!name)
            return false;
        size_t before_version = strcspn(name, "@");
        program_add_function(program, (struct sprof42_name){.text = name, .size = before_version});
    }
    return true;
}

/* Descriptors also cover the functions that exist only inlined. */
static void add_descriptor(void *context, struct probe_descriptor found) {
    struct program *program = context;
    program_add_function(program, found.name);
    program_add_descriptor(program, found.guid, found.checksum);
    if (name_has_uniq(found.name))
        program_add_descriptor(program, sprof42_name_md5(name_stem(found.name)), found.checksum);
    program->knows_inlined = true;
}

/* Returns NULL, or what is wrong. */
static const char *read_sections(struct program *program, Elf *elf, const GElf_Ehdr *file) {
    size_t names, count;
    if (elf_getshdrstrndx(elf, &names) || elf_getshdrnum(elf, &count))
        return elf_errmsg(-1);
    if (!count)
        return "it has no section table, or is cut short";
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return elf_errmsg(-1);
        const char *name = elf_strptr(elf, names, header.sh_name);
        bool symbols = header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM;
        if (!symbols && !(name && strcmp(name, ".pseudo_probe_desc") == 0))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (!data || (symbols && !read_symbols(program, elf, data, header.sh_link)))
            return elf_errmsg(-1);
        program->stripped &= header.sh_type != SHT_SYMTAB;
        struct parse_error error;
        if (!symbols && data->d_buf &&
            !probe_descriptors_parse(data->d_buf, data->d_size,
                                     file->e_ident[EI_DATA] == ELFDATA2MSB, add_descriptor, program,
                                     &error))
            return "a descriptor runs past the end of .pseudo_probe_desc";
    }
    /* In an object file the names in the debug information still await relocation. */
    if (file->e_type != ET_REL)
        read_debug_information(program, elf);
    return NULL;
}

const char *program_elf_parse(struct program *program, Elf *elf) {
    GElf_Ehdr header;
    program->is_elf = program->stripped = true;
    const char *fault = gelf_getehdr(elf, &header)
                            ? read_sections(program, elf, &header)
                            : "it is not an ELF file; for others, give --symbols the output of nm";
    program_sort(program);
    return fault;
}

int program_read_elf(struct program *program, const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return complain(EXIT_TROUBLE, "cannot read %s: %s", path, strerror(errno));
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    const char *fault = program_elf_parse(program, elf);
    elf_end(elf);
    close(fd);
    return fault ? complain(EXIT_TROUBLE, "cannot read the binary %s: %s", path, fault) : EXIT_DONE;
}
