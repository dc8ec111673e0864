/* A linked Windows program (PE/COFF): its sections and symbols, and the way to its DWARF. */
#include "program/read/loose_dwarf.h"

#include <string.h>

enum {
    OFFSET_OF_HEADER_OFFSET = 0x3c,
    SIGNATURE = 0x4550, /* "PE" */
    MACHINE_I386 = 0x14c,
    MAGIC_64_BITS = 0x20b,
    NAME_SIZE = 8,
    SYMBOL_SIZE = 18,
    SECTION_IS_CODE = 0x20,
    TYPE_FUNCTION = 0x20,
    CLASS_EXTERNAL = 2,
};

struct coff_section {
    struct address_range range;
    bool is_code;
};

struct coff {
    struct binary *binary;
    struct bytes file, symbols, strings;
    uint64_t base;
    bool has_underscores; /* before each name, on 32-bit x86 */
    LIST(struct coff_section) sections;
    section_list debug;
};

static struct bytes from(struct bytes bytes, uint64_t offset) {
    take_part(&bytes, offset);
    return bytes;
}

static const char *long_name(const struct coff *coff, uint64_t offset) {
    struct bytes string = from(coff->strings, offset);
    return take_string(&string);
}

static const char *short_name(const struct coff *coff, struct bytes field) {
    return pool_text(coff->binary->pool, (const char *)field.at, (size_t)(field.end - field.at));
}

/* A long name is a slash and its offset among the strings. */
static const char *read_section(struct coff *coff, struct bytes *table) {
    struct binary *binary = coff->binary;
    const char *name = short_name(coff, take_part(table, NAME_SIZE));
    name = *name == '/' ? long_name(coff, strtoul(name + 1, NULL, 10)) : name;
    uint64_t size = take_fixed(table, 4);
    uint64_t address = coff->base + take_fixed(table, 4);
    uint64_t stored = take_fixed(table, 4);
    struct bytes rest = from(coff->file, take_fixed(table, 4));
    struct bytes bytes = take_part(&rest, size < stored ? size : stored);
    take_part(table, 12); /* relocations and line numbers */
    struct coff_section section = {{address, address + size},
                                   take_fixed(table, 4) & SECTION_IS_CODE};
    if (table->failed || bytes.failed)
        return "a section lies past the end of the file";

    POOL_ADD(binary->pool, coff->sections, section);
    if (section.is_code)
        POOL_ADD(binary->pool, binary->code, section.range);
    if (strncmp(name, ".debug_", strlen(".debug_")) == 0 ||
        strncmp(name, ".pseudo_probe", strlen(".pseudo_probe")) == 0)
        POOL_ADD(binary->pool, coff->debug, (struct section){name, bytes});
    return NULL;
}

/* A long name is four zeros and its offset among the strings. */
static void read_symbol(struct coff *coff) {
    struct bytes *table = &coff->symbols;
    struct bytes field = take_part(table, NAME_SIZE), offset = field;
    const char *name =
        take_fixed(&offset, 4) ? short_name(coff, field) : long_name(coff, take_fixed(&offset, 4));
    uint64_t value = take_fixed(table, 4);
    uint64_t number = take_fixed(table, 2);
    uint64_t type = take_fixed(table, 2);
    uint64_t class = take_fixed(table, 1);
    take_part(table, SYMBOL_SIZE * take_fixed(table, 1));
    if (!number || number > coff->sections.count)
        return;
    const struct coff_section *section = &coff->sections.items[number - 1];
    name += coff->has_underscores && *name == '_';
    coff->binary->flow_sensitive |= strcmp(name, "__llvm_fs_discriminator__") == 0;
    if (section->is_code && (type == TYPE_FUNCTION || class == CLASS_EXTERNAL))
        binary_add_symbol(coff->binary, sprof42_name_of(name), section->range.low + value, 0);
}

/* Returns the table of sections, and sets their number. */
static struct bytes read_headers(struct coff *coff, uint64_t *section_count) {
    struct bytes pointer = from(coff->file, OFFSET_OF_HEADER_OFFSET);
    struct bytes header = from(coff->file, take_fixed(&pointer, 4));
    header.failed |= take_fixed(&header, 4) != SIGNATURE;
    coff->has_underscores = take_fixed(&header, 2) == MACHINE_I386;
    *section_count = take_fixed(&header, 2);
    take_part(&header, 4); /* the time */
    coff->strings = from(coff->file, take_fixed(&header, 4));
    coff->symbols = take_part(&coff->strings, SYMBOL_SIZE * take_fixed(&header, 4));
    uint64_t optional_size = take_fixed(&header, 2);
    take_part(&header, 2); /* flags */
    struct bytes optional = take_part(&header, optional_size);
    bool is_64_bits = take_fixed(&optional, 2) == MAGIC_64_BITS;
    take_part(&optional, is_64_bits ? 22 : 26); /* versions, sizes and where code and data begin */
    coff->binary->address_size = is_64_bits ? 8 : 4;
    coff->base = take_fixed(&optional, coff->binary->address_size);
    header.failed |= optional.failed || coff->symbols.failed;
    return header;
}

static struct bytes section_named(const struct coff *coff, const char *name) {
    for (size_t i = 0; i < coff->debug.count; i++)
        if (strcmp(coff->debug.items[i].name, name) == 0)
            return coff->debug.items[i].bytes;
    return bytes_of(NULL, 0, false);
}

const char *coff_read(struct binary *binary, struct bytes file) {
    struct coff coff = {.binary = binary, .file = file};
    uint64_t section_count;
    struct bytes table = read_headers(&coff, &section_count);
    const char *fault =
        table.failed ? "it begins as a Windows program, but its headers are damaged" : NULL;
    for (uint64_t i = 0; !fault && i < section_count; i++)
        fault = read_section(&coff, &table);
    binary->program->stripped |= !bytes_left(&coff.symbols);
    while (!fault && bytes_left(&coff.symbols))
        read_symbol(&coff);
    binary_sort(binary);

    struct bytes probes = section_named(&coff, ".pseudo_probe");
    fault = fault ? fault : descriptors_read(binary, section_named(&coff, ".pseudo_probe_desc"));
    fault = fault || !bytes_left(&probes) ? fault : probes_read(binary, probes);
    if (fault)
        return fault;
    binary->debug_line = section_named(&coff, ".debug_line");
    binary->debug_line_str = section_named(&coff, ".debug_line_str");
    binary->debug_str = section_named(&coff, ".debug_str");
    binary->debug_addr = section_named(&coff, ".debug_addr");
    binary->debug_ranges = section_named(&coff, ".debug_ranges");
    Dwarf *dwarf = loose_dwarf_open(binary->pool, &coff.debug);
    if (!dwarf || !debug_information_read(binary, dwarf))
        program_lacks(binary->program, false,
                      "%s has no DWARF, and a PDB file is not read; build with -gdwarf and link "
                      "with /debug:dwarf",
                      binary->layout.path);
    return NULL;
}
