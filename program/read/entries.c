#include "program/read/entries.h"

#include "program/read/names.h"

enum {
    LONGEST_CHAIN =
        16, /* of links from a copy to its declaration; damaged ones can form a circle */
};

/* ---- Attributes ---- */

const char *inherited_string(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

uint32_t number_of(Dwarf_Attribute *attribute) {
    Dwarf_Word value = 0;
    return dwarf_formudata(attribute, &value) == 0 ? (uint32_t)value : 0;
}

const char *linkage_name(Dwarf_Die *die) {
    const char *name = inherited_string(die, DW_AT_linkage_name);
    return name ? name : inherited_string(die, DW_AT_MIPS_linkage_name);
}

static Dwarf_Die declaration_of(Dwarf_Die *die) {
    Dwarf_Die at = *die, next;
    Dwarf_Attribute link;
    for (int i = 0; i < LONGEST_CHAIN; i++, at = next)
        if (!dwarf_formref_die(dwarf_attr(&at, DW_AT_abstract_origin, &link), &next) &&
            !dwarf_formref_die(dwarf_attr(&at, DW_AT_specification, &link), &next))
            break;
    return at;
}

bool is_from_other_unit(Dwarf_Die *die) {
    return declaration_of(die).cu != die->cu;
}

/* After link-time optimisation the declaration is in another unit, perhaps of another language. */
bool is_cplusplus(Dwarf_Die *die) {
    Dwarf_Die declaration = declaration_of(die), root;
    int language = dwarf_srclang(dwarf_diecu(&declaration, &root, NULL, NULL));
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

bool find_line_table(Dwarf_Die *root, Dwarf_Word *offset) {
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(root, DW_AT_stmt_list, &attribute), offset) == 0;
}

/* ---- Units and their files ---- */

static struct source_unit *unit_of(const struct sources *sources, const Dwarf_CU *unit) {
    uint32_t index = key_table_find(&sources->by_unit, (uintptr_t)unit);
    return index == SPROF42_NONE ? NULL : &sources->units.items[index];
}

/* A unit that was closed may leave its address to a later one. */
static void set_unit(struct sources *sources, Dwarf_Die *root, struct source_unit unit) {
    struct pool *pool = sources->binary->pool;
    unit.main_file = inherited_string(root, DW_AT_name);
    uint32_t index = key_table_add(pool, &sources->by_unit, (uintptr_t)root->cu);
    if (index == sources->units.count)
        POOL_ADD(pool, sources->units, unit);
    sources->units.items[index] = unit;
}

void sources_list(struct sources *sources, struct binary *binary, Dwarf *dwarf) {
    Dwarf_CU *next = NULL;
    Dwarf_Die root;
    Dwarf_Word offset;
    uint8_t type;
    sources->binary = binary;
    while (dwarf_get_units(dwarf, next, &next, NULL, &type, &root, NULL) == 0) {
        if (!root.addr || type == DW_UT_type || !find_line_table(&root, &offset))
            continue;
        struct source_unit unit = {.number = ++binary->program->unit_count};
        line_table_files(binary, offset, &unit.files);
        set_unit(sources, &root, unit);
    }
}

void sources_alias(struct sources *sources, Dwarf_Die *split, Dwarf_Die *skeleton) {
    const struct source_unit *unit = unit_of(sources, skeleton->cu);
    set_unit(sources, split, unit ? *unit : (struct source_unit){0});
}

/* ---- Start lines ---- */

static void note_member(struct sources *sources, Dwarf_Die *member, Dwarf_Die *parent) {
    int tag = dwarf_tag(parent);
    if (dwarf_tag(member) != DW_TAG_subprogram || dwarf_hasattr(member, DW_AT_decl_line) ||
        (tag != DW_TAG_structure_type && tag != DW_TAG_class_type && tag != DW_TAG_union_type))
        return;
    struct pool *pool = sources->binary->pool;
    uint32_t index = key_table_add(pool, &sources->by_member, (uintptr_t)member->addr);
    if (index == sources->classes.count)
        POOL_ADD(pool, sources->classes, *parent);
    sources->classes.items[index] = *parent;
}

/* An entry does not lead to its parent, so this walks the whole unit once. */
static void list_classes(struct sources *sources, Dwarf_Die *within) {
    struct pool *pool = sources->binary->pool;
    LIST(Dwarf_Die) parents = {0};
    Dwarf_Die parent, child;
    if (dwarf_diecu(within, &parent, NULL, NULL))
        POOL_ADD(pool, parents, parent);
    while (parents.count) {
        parent = parents.items[--parents.count];
        for (int end = dwarf_child(&parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
            note_member(sources, &child, &parent);
            if (dwarf_haschildren(&child) > 0)
                POOL_ADD(pool, parents, child);
        }
    }
    pool_release(parents.items);
}

/* GCC writes no line for a lambda's operator() or for an implicit member, and counts from the line
 * of the class. NULL if the function is no such member. */
static Dwarf_Die *class_of(struct sources *sources, Dwarf_Die *function) {
    Dwarf_Die declaration = declaration_of(function);
    struct source_unit *unit = unit_of(sources, declaration.cu);
    if (unit && !unit->has_classes) {
        unit->has_classes = true;
        list_classes(sources, &declaration);
    }
    uint32_t index = key_table_find(&sources->by_member, (uintptr_t)declaration.addr);
    return index == SPROF42_NONE ? NULL : &sources->classes.items[index];
}

bool sources_define(struct sources *sources, Dwarf_Die *die, bool is_gcc,
                    struct definition *definition) {
    Dwarf_Attribute line, file;
    if (is_gcc && !dwarf_hasattr_integrate(die, DW_AT_decl_line))
        die = class_of(sources, die);
    if (!dwarf_attr_integrate(die, DW_AT_decl_line, &line))
        return false;
    definition->start = number_of(&line);
    const struct source_unit *unit =
        dwarf_attr_integrate(die, DW_AT_decl_file, &file) ? unit_of(sources, file.cu) : NULL;
    if (!unit)
        return true;
    definition->unit = unit->number;
    if (number_of(&file) < unit->files.count)
        definition->file = unit->files.items[number_of(&file)];
    definition->in_main_file = definition->file && unit->main_file &&
                               name_equal(path_base(sprof42_name_of(definition->file)),
                                          path_base(sprof42_name_of(unit->main_file)));
    return true;
}
