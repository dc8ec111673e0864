#include "program/read/loose_dwarf.h"

#include "program/read/elf_file.h"
#include "program/read/entries.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct image {
    int fd; /* libelf wants one, though nothing is written */
    Elf *elf;
    Dwarf *dwarf;
};

static void close_image(void *block) {
    struct image *image = block;
    dwarf_end(image->dwarf);
    elf_end(image->elf);
    if (image->fd >= 0)
        close(image->fd);
}

static void add_section(struct pool *pool, Elf *elf, GElf_Word type, size_t name,
                        struct bytes bytes) {
    Elf_Scn *section = elf_newscn(elf);
    Elf_Data *data = elf_newdata(section);
    size_t size = (size_t)(bytes.end - bytes.at);
    GElf_Shdr header = {.sh_name = (GElf_Word)name, .sh_type = type, .sh_size = size};
    if (!data || !gelf_update_shdr(section, &header))
        pool_fail(pool);
    data->d_buf = (void *)bytes.at;
    data->d_size = size;
}

Dwarf *loose_dwarf_open(struct pool *pool, const section_list *sections) {
    if (!sections->count)
        return NULL;
    struct image *image = pool_holder(pool, sizeof *image, close_image);
    image->fd = memfd_create("sections", MFD_CLOEXEC);
    image->elf = elf_begin(image->fd, ELF_C_WRITE, NULL);
    Elf64_Ehdr *header = elf64_newehdr(image->elf);
    if (!header)
        pool_fail(pool);
    header->e_ident[EI_DATA] = sections->items[0].bytes.big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    header->e_shstrndx = (Elf64_Half)(sections->count + 1);

    size_t size = 1;
    for (size_t i = 0; i < sections->count; i++)
        size += strlen(sections->items[i].name) + 1;
    char *names = pool_allocate(pool, size, 1), *next = names + 1;
    for (size_t i = 0; i < sections->count; i++) {
        add_section(pool, image->elf, SHT_PROGBITS, (size_t)(next - names),
                    sections->items[i].bytes);
        next = stpcpy(next, sections->items[i].name) + 1;
    }
    add_section(pool, image->elf, SHT_STRTAB, 0, bytes_of(names, size, false));
    image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    return image->dwarf;
}

/* The unit's part of a section of the binary, which begins at the offset in that attribute. */
static struct bytes part_of(struct bytes section, Dwarf_Die *skeleton, unsigned base) {
    Dwarf_Attribute attribute;
    Dwarf_Word offset = 0;
    dwarf_formudata(dwarf_attr(skeleton, base, &attribute), &offset);
    take_part(&section, offset);
    return section;
}

static struct elf_file *open_object(struct pool *pool, Dwarf_Die *skeleton) {
    const char *name = inherited_string(skeleton, DW_AT_dwo_name);
    const char *folder = inherited_string(skeleton, DW_AT_comp_dir);
    name = name ? name : inherited_string(skeleton, DW_AT_GNU_dwo_name);
    if (name && *name != '/' && folder)
        name = pool_format(pool, "%s/%s", folder, name);
    return elf_file_open(pool, name ? name : "");
}

bool split_unit_open(const struct binary *binary, struct pool *pool, Dwarf_Die *skeleton,
                     Dwarf_Die *split) {
    static const char *const names[] = {".debug_info.dwo", ".debug_abbrev.dwo", ".debug_str.dwo",
                                        ".debug_str_offsets.dwo", ".debug_rnglists.dwo"};
    struct elf_file *object = open_object(pool, skeleton);
    if (object->fault)
        return false;
    section_list sections = {0};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        Elf_Scn *section = elf_file_next(object, NULL, names[i]);
        if (section && !elf_file_unpack(object, section))
            POOL_ADD(pool, sections, (struct section){names[i], elf_file_bytes(object, section)});
    }
    unsigned base =
        dwarf_hasattr(skeleton, DW_AT_addr_base) ? DW_AT_addr_base : DW_AT_GNU_addr_base;
    struct bytes addresses = part_of(binary->debug_addr, skeleton, base);
    struct bytes ranges = part_of(binary->debug_ranges, skeleton, DW_AT_GNU_ranges_base);
    POOL_ADD(pool, sections, (struct section){".debug_addr.dwo", addresses});
    POOL_ADD(pool, sections, (struct section){".debug_ranges.dwo", ranges});

    uint64_t wanted = 0, id;
    uint8_t type;
    dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &wanted, NULL, NULL);
    Dwarf *dwarf = loose_dwarf_open(pool, &sections);
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, &type, split, NULL) == 0;)
        if (type == DW_UT_split_compile &&
            dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL) == 0 && id == wanted)
            return true;
    return false;
}
