/* An ELF file's symbols and probe sections, and the way to its debug information. libdwfl finds a
 * separate debug file, and relocates an object file or a kernel module. */
#include "fit/program/reading.h"

#include "support/text.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char not_elf[] = "it is not an ELF file; for others, give --symbols the output of nm";

/* What has been read, from the file itself or else from its debug file. */
struct found {
    bool symbol_table, descriptors, probes, debug_information;
};

/* ---- Addresses ---- */

static int compare_symbols(const void *left, const void *right) {
    const struct symbol *a = left, *b = right;
    return a->address != b->address ? ORDER(a->address, b->address)
                                    : ORDER(a->function, b->function);
}

static int compare_ranges(const void *left, const void *right) {
    const struct address_range *a = left, *b = right;
    return ORDER(a->low, b->low);
}

size_t binary_symbol_from(const struct binary *binary, uint64_t address) {
    size_t low = 0, high = binary->symbols.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (binary->symbols.items[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int compare_with_range(const void *address, const void *element) {
    const struct address_range *range = element;
    uint64_t wanted = *(const uint64_t *)address;
    return wanted < range->low ? -1 : wanted >= range->high;
}

bool binary_has_code_at(const struct binary *binary, uint64_t address) {
    return binary->code.count && bsearch(&address, binary->code.items, binary->code.count,
                                         sizeof *binary->code.items, compare_with_range);
}

/* ---- Sections ---- */

static uint64_t symbol_address(Elf *elf, const GElf_Ehdr *file, const GElf_Sym *symbol) {
    GElf_Shdr section;
    uint64_t address = symbol->st_value;
    if (file->e_machine == EM_ARM)
        address &= ~UINT64_C(1); /* the mark of Thumb code */
    if (file->e_type == ET_REL && gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section))
        address += section.sh_addr;
    return address;
}

static const char *read_symbols(struct binary *binary, Elf *elf, Elf_Scn *section, size_t strings) {
    GElf_Ehdr file;
    GElf_Sym symbol;
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !gelf_getehdr(elf, &file))
        return elf_errmsg(-1);
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
        if ((!is_function && type != STT_OBJECT) || symbol.st_shndx == SHN_UNDEF)
            continue;
        const char *name = elf_strptr(elf, strings, symbol.st_name);
        if (!name)
            return elf_errmsg(-1);
        binary->flow_sensitive |= strcmp(name, "__llvm_fs_discriminator__") == 0;
        if (!is_function)
            continue;
        struct sprof42_name before_version = {.text = name, .size = strcspn(name, "@")};
        uint32_t function = program_define(binary->program, before_version);
        LIST_ADD(binary->symbols, (struct symbol){.address = symbol_address(elf, &file, &symbol),
                                                  .size = symbol.st_size,
                                                  .function = function});
    }
    return NULL;
}

/* Reads the symbols, and notes where code is. */
static const char *read_layout(struct binary *binary, Elf *elf, struct found *found) {
    bool has_code = binary->code.count;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return elf_errmsg(-1);
        if (!has_code && header.sh_flags & SHF_EXECINSTR && header.sh_size)
            LIST_ADD(binary->code,
                     (struct address_range){header.sh_addr, header.sh_addr + header.sh_size});
        if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM)
            continue;
        found->symbol_table |= header.sh_type == SHT_SYMTAB;
        const char *fault = read_symbols(binary, elf, section, header.sh_link);
        if (fault)
            return fault;
    }
    LIST_SORT(binary->symbols, compare_symbols);
    LIST_SORT(binary->code, compare_ranges);
    return NULL;
}

/* The next section of that name with content, or NULL. */
static Elf_Scn *next_named(Elf *elf, Elf_Scn *section, const char *wanted, GElf_Shdr *header) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names))
        return NULL;
    while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, header)) {
        const char *name = elf_strptr(elf, names, header->sh_name);
        if (name && strcmp(name, wanted) == 0 && header->sh_type != SHT_NOBITS && header->sh_size)
            return section;
    }
    return NULL;
}

static bool inflate_section(struct binary *binary, Elf_Scn *section, const GElf_Shdr *header,
                            const char *name) {
    if (!(header->sh_flags & SHF_COMPRESSED) || elf_compress(section, 0, 0) >= 0)
        return true;
    program_lacks(binary->program, true,
                  "%s of %s cannot be decompressed (%s; zstd needs elfutils 0.189 or later, or "
                  "`llvm-objcopy --decompress-debug-sections`)",
                  name, binary->path, elf_errmsg(-1));
    return false;
}

static const char *read_named(struct binary *binary, Elf *elf, const char *name, bool *found,
                              const char *(*read)(struct binary *, const void *, size_t)) {
    GElf_Shdr header;
    if (*found)
        return NULL;
    for (Elf_Scn *section = NULL; (section = next_named(elf, section, name, &header));) {
        *found = true;
        if (!inflate_section(binary, section, &header, name))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (!data)
            return elf_errmsg(-1);
        const char *fault = data->d_buf ? read(binary, data->d_buf, data->d_size) : NULL;
        if (fault)
            return fault;
    }
    return NULL;
}

static const char *read_probes(struct binary *binary, Elf *elf, struct found *found) {
    const char *fault =
        read_named(binary, elf, ".pseudo_probe_desc", &found->descriptors, descriptors_read);
    return fault ? fault : read_named(binary, elf, ".pseudo_probe", &found->probes, probes_read);
}

/* libdw passes over a section that it cannot decompress as if it were absent. */
static bool debug_sections_inflate(struct binary *binary, Elf *elf, struct found *found) {
    static const char *const names[] = {".debug_info",        ".debug_abbrev", ".debug_line",
                                        ".debug_line_str",    ".debug_str",    ".debug_addr",
                                        ".debug_str_offsets", ".debug_ranges", ".debug_rnglists"};
    GElf_Shdr header;
    found->debug_information |= next_named(elf, NULL, names[0], &header) != NULL;
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        Elf_Scn *section = next_named(elf, NULL, names[i], &header);
        if (section && !inflate_section(binary, section, &header, names[i]))
            return false;
    }
    return true;
}

/* By now libdw has decompressed it, and libdwfl has relocated it. */
static struct bytes debug_section(const struct binary *binary, Elf *elf, const char *name,
                                  const char *old_compressed_name) {
    GElf_Shdr header;
    Elf_Scn *section = next_named(elf, NULL, name, &header);
    Elf_Data *data =
        elf_getdata(section ? section : next_named(elf, NULL, old_compressed_name, &header), NULL);
    return bytes_of(data ? data->d_buf : NULL, data ? data->d_size : 0, binary->big_endian);
}

static bool read_debug_information(struct binary *binary, Dwarf *dwarf) {
    Elf *elf = dwarf_getelf(dwarf);
    binary->debug_line = debug_section(binary, elf, ".debug_line", ".zdebug_line");
    binary->debug_line_str = debug_section(binary, elf, ".debug_line_str", ".zdebug_line_str");
    binary->debug_str = debug_section(binary, elf, ".debug_str", ".zdebug_str");
    return debug_information_read(binary, dwarf);
}

/* ---- The file ---- */

static void say_why_no_lines(struct binary *binary, Dwfl_Module *module, Elf *elf,
                             const struct found *found, const char *dwarf_error) {
    GElf_Word checksum;
    const char *debug_file = NULL;
    dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, &debug_file);
    const char *link = dwelf_elf_gnu_debuglink(elf, &checksum);
    if (dwarf_error && (found->debug_information || debug_file))
        program_lacks(binary->program, true, "the debug information of %s cannot be read (%s)",
                      binary->path, dwarf_error);
    else if (found->descriptors)
        return;
    else if (link && dwarf_error)
        program_lacks(binary->program, false,
                      "no debug file %s that belongs to %s was found; give its folder to "
                      "--debug-dir",
                      link, binary->path);
    else
        program_lacks(binary->program, false, "%s has no debug information", binary->path);
}

static const char *read_module(struct binary *binary, Dwfl_Module *module) {
    Dwarf_Addr bias;
    GElf_Ehdr file;
    struct found found = {0};
    Elf *elf = dwfl_module_getelf(module, &bias);
    if (!elf || !gelf_getehdr(elf, &file))
        return dwfl_errmsg(-1);
    binary->big_endian = file.e_ident[EI_DATA] == ELFDATA2MSB;
    binary->program->is_relocatable |= file.e_type == ET_REL;

    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    const char *dwarf_error = dwarf ? NULL : dwfl_errmsg(-1);
    Elf *debug = dwarf ? dwarf_getelf(dwarf) : elf;
    const char *fault = read_layout(binary, elf, &found);
    if (!fault && debug != elf && !found.symbol_table)
        fault = read_layout(binary, debug, &found);
    if (!fault)
        fault = read_probes(binary, elf, &found);
    if (!fault && debug != elf)
        fault = read_probes(binary, debug, &found);
    if (fault)
        return fault;
    binary->program->stripped |= !found.symbol_table;
    if (debug_sections_inflate(binary, debug, &found) &&
        !(dwarf && read_debug_information(binary, dwarf)))
        say_why_no_lines(binary, module, elf, &found, dwarf_error);
    return NULL;
}

/* libdwfl would take an archive too, and a file whose sections are cut off. */
static const char *fault_of_outline(int fd) {
    GElf_Ehdr file;
    size_t names, count;
    const char *fault = NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    if (!gelf_getehdr(elf, &file))
        fault = not_elf;
    else if (file.e_type != ET_EXEC && file.e_type != ET_DYN && file.e_type != ET_REL)
        fault = "it is no executable, shared object or object file";
    else if (elf_getshdrnum(elf, &count) || !count || elf_getshdrstrndx(elf, &names))
        fault = "it has no section table, or is cut short";
    elf_end(elf);
    return fault;
}

const char *binary_read(struct program *program, const char *path, int fd, const char *debug_dir) {
    const char *fault = fault_of_outline(fd);
    if (fault) {
        close(fd);
        return fault;
    }
    /* Otherwise libdwfl asks those servers for a missing debug file. */
    unsetenv("DEBUGINFOD_URLS");
    /* libdwfl takes a relative folder to be below that of the binary. */
    char *folder = debug_dir ? realpath(debug_dir, NULL) : NULL;
    char *search = folder ? must_format("%s::.debug:/usr/lib/debug", folder) : NULL;
    const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                      .section_address = dwfl_offline_section_address,
                                      .debuginfo_path = &search};
    Dwfl *session = must_have(dwfl_begin(&callbacks));
    Dwfl_Module *module = dwfl_report_offline(session, "program", path, fd);
    struct binary binary = {.program = program, .path = path};
    program->is_elf = true;
    if (module && dwfl_report_end(session, NULL, NULL) == 0)
        fault = read_module(&binary, module);
    else
        fault = dwfl_errmsg(-1);
    if (!module)
        close(fd);
    dwfl_end(session);
    free(binary.symbols.items);
    free(binary.code.items);
    free(search);
    free(folder);
    return fault;
}
