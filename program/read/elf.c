/* An ELF file's symbols, segments and probe sections, and the way to its debug information. */
#include "program/read/elf_file.h"
#include "program/read/reading.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <unistd.h>

/* What has been read, from the file itself or else from its debug file. */
struct found {
    bool symbol_table, descriptors, probes;
};

/* ---- Where the code is ---- */

static uint64_t symbol_address(const struct elf_file *file, const GElf_Sym *symbol) {
    GElf_Shdr section;
    uint64_t address = symbol->st_value;
    if (file->header.e_machine == EM_ARM)
        address &= ~UINT64_C(1); /* the mark of Thumb code */
    if (file->header.e_type == ET_REL &&
        gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), &section))
        address += section.sh_addr;
    return address;
}

static const char *read_symbols(struct binary *binary, const struct elf_file *file,
                                Elf_Scn *section, size_t strings) {
    GElf_Sym symbol;
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data)
        return elf_errmsg(-1);
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
        if ((!is_function && type != STT_OBJECT) || symbol.st_shndx == SHN_UNDEF)
            continue;
        const char *name = elf_strptr(file->elf, strings, symbol.st_name);
        if (!name)
            return elf_errmsg(-1);
        binary->flow_sensitive |= strcmp(name, "__llvm_fs_discriminator__") == 0;
        if (!is_function)
            continue;
        struct sprof42_name before_version = {.text = name, .size = strcspn(name, "@")};
        binary->has_local_symbols |= GELF_ST_BIND(symbol.st_info) == STB_LOCAL &&
                                     GELF_ST_VISIBILITY(symbol.st_other) == STV_DEFAULT;
        binary_add_symbol(binary, before_version, symbol_address(file, &symbol), symbol.st_size);
    }
    return NULL;
}

/* Reads the symbols, and notes which sections are code. */
static const char *read_sections(struct binary *binary, const struct elf_file *file,
                                 struct found *found) {
    bool has_code = binary->code.count;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return elf_errmsg(-1);
        if (!has_code && header.sh_flags & SHF_EXECINSTR && header.sh_size)
            POOL_ADD(binary->pool, binary->code,
                     (struct address_range){header.sh_addr, header.sh_addr + header.sh_size});
        if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM)
            continue;
        found->symbol_table |= header.sh_type == SHT_SYMTAB;
        const char *fault = read_symbols(binary, file, section, header.sh_link);
        if (fault)
            return fault;
    }
    binary_sort(binary);
    return NULL;
}

static void read_segments(struct binary *binary, const struct elf_file *file) {
    GElf_Phdr header;
    bool is_first = true;
    for (int i = 0; gelf_getphdr(file->elf, i, &header); i++) {
        if (header.p_type != PT_LOAD)
            continue;
        if (is_first)
            binary->layout.first_loaded = header.p_vaddr;
        is_first = false;
        if (header.p_flags & PF_X)
            POOL_ADD(&binary->program->pool, binary->layout.segments,
                     (struct segment){header.p_offset, header.p_vaddr, header.p_memsz});
    }
}

/* Without debug information only .comment names the compiler. It has a string from each object
 * file, and GCC's start files are in every program, so clang and rustc outrank GCC. */
static void read_comment(struct program *program, const struct elf_file *file) {
    struct bytes strings = elf_file_bytes(file, elf_file_next(file, NULL, ".comment"));
    while (bytes_left(&strings)) {
        struct compiler named = compiler_named(take_string(&strings)), *known = &program->built_by;
        bool outranks =
            named.rust_minor ||
            (named.major && !known->rust_minor && (!known->major || known->family == SPROF42_GCC) &&
             (named.family != SPROF42_GCC || named.major > known->major));
        if (outranks)
            *known = named;
    }
}

/* ---- Probes and lines ---- */

static const char *read_named(struct binary *binary, struct elf_file *file, const char *name,
                              bool *found, const char *(*read)(struct binary *, struct bytes)) {
    if (*found)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_file_next(file, section, name));) {
        *found = true;
        const char *fault = elf_file_unpack(file, section);
        if (fault)
            return pool_format(binary->pool, "%s cannot be read: %s", name, fault);
        fault = read(binary, elf_file_bytes(file, section));
        if (fault)
            return fault;
    }
    return NULL;
}

static const char *read_probes(struct binary *binary, struct elf_file *file, struct found *found) {
    const char *fault =
        read_named(binary, file, ".pseudo_probe_desc", &found->descriptors, descriptors_read);
    return fault ? fault : read_named(binary, file, ".pseudo_probe", &found->probes, probes_read);
}

/* By now libdw has decompressed it, and libdwfl has relocated it. */
static struct bytes debug_section(const struct elf_file *file, const char *name,
                                  const char *old_compressed_name) {
    Elf_Scn *section = elf_file_next(file, NULL, name);
    return elf_file_bytes(file, section ? section : elf_file_next(file, NULL, old_compressed_name));
}

/* Returns whether it described any code. */
static bool read_debug_information(struct binary *binary, struct elf_file *file) {
    const char *fault = elf_file_open_dwarf(file);
    if (fault) {
        program_lacks(binary->program, true, "the debug information of %s cannot be read (%s)",
                      binary->layout.path, fault);
        return false;
    }
    binary->debug_line = debug_section(file, ".debug_line", ".zdebug_line");
    binary->debug_line_str = debug_section(file, ".debug_line_str", ".zdebug_line_str");
    binary->debug_str = debug_section(file, ".debug_str", ".zdebug_str");
    binary->debug_addr = debug_section(file, ".debug_addr", ".zdebug_addr");
    binary->debug_ranges = debug_section(file, ".debug_ranges", ".zdebug_ranges");
    struct bytes entries = debug_section(file, ".debug_info", ".zdebug_info");
    size_t size = 0;
    uintptr_t image = (uintptr_t)elf_rawfile(file->elf, &size);
    bool is_mapped = !file->session && image % (uintptr_t)getpagesize() == 0 &&
                     (uintptr_t)entries.at - image < size;
    binary->mapped_entries = is_mapped ? entries : (struct bytes){0};
    return debug_information_read(binary, file->dwarf);
}

static void say_why_no_lines(struct binary *binary, const struct elf_file *file, bool has_dwarf) {
    GElf_Word crc;
    const char *link = has_dwarf ? NULL : dwelf_elf_gnu_debuglink(file->elf, &crc);
    if (link)
        program_lacks(binary->program, false,
                      "no debug file %s that belongs to %s was found; give its folder to "
                      "--debug-dir",
                      link, binary->layout.path);
    else if (has_dwarf && file->header.e_type == ET_REL && binary->code.count)
        program_lacks(binary->program, true,
                      "elfutils cannot relocate the debug information of the object file %s; give "
                      "the linked program",
                      binary->layout.path);
    else
        program_lacks(binary->program, false, "%s has no debug information", binary->layout.path);
}

const char *elf_read(struct binary *binary, const char *debug_dir) {
    struct program *program = binary->program;
    struct elf_file *file = elf_file_open(binary->pool, binary->layout.path);
    size_t size = 0;
    const char *bytes = file->fault && file->elf ? elf_rawfile(file->elf, &size) : NULL;
    if (size >= 2 && memcmp(bytes, "MZ", 2) == 0)
        return coff_read(binary, bytes_of(bytes, size, false));
    if (file->fault)
        return file->fault;
    program->is_relocatable |= file->header.e_type == ET_REL;
    binary->layout.build_id = elf_file_build_id(file, &program->pool);
    binary->layout.is_fixed = file->header.e_type == ET_EXEC;
    binary->address_size = gelf_getclass(file->elf) == ELFCLASS32 ? 4 : 8;
    binary->linked_by_gold = elf_file_next(file, NULL, ".note.gnu.gold-version") != NULL;
    read_segments(binary, file);
    read_comment(program, file);

    struct elf_file *debug =
        elf_file_has_dwarf(file) ? file : debug_file_open(file, binary->layout.path, debug_dir);
    struct found found = {0};
    const char *fault = read_sections(binary, file, &found);
    if (!fault && debug && debug != file && !found.symbol_table)
        fault = read_sections(binary, debug, &found);
    if (!fault)
        fault = read_probes(binary, file, &found);
    if (!fault && debug && debug != file)
        fault = read_probes(binary, debug, &found);
    if (fault)
        return fault;
    program->stripped |= !found.symbol_table;
    if (!(debug && read_debug_information(binary, debug)) && !found.descriptors)
        say_why_no_lines(binary, file, debug != NULL);
    return NULL;
}
