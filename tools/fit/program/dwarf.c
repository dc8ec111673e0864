/* The inline tree of every function, from DWARF. */
#include "fit/program/unit.h"

#include "fit/names.h"

#include <ctype.h>
#include <string.h>

enum {
    AT_GNU_DISCRIMINATOR = 0x2136, /* older dwarf.h lacks the name */
    MAX_NESTING = 2000,
    /* Later definitions of one name are compared with only this many of the earlier. */
    RECENT_DEFINITIONS = 64,
};

/* An entry that is yet to be read, with the copy that its code belongs to, or SPROF42_NONE. */
struct scope {
    Dwarf_Die die;
    uint32_t copy;
};

/* After link-time optimisation an entry can name a file of any unit. */
struct unit_files {
    const Dwarf_CU *unit;
    file_list files;
};

struct walker {
    struct unit unit;
    LIST(struct unit_files) files; /* in the order of the pointers */
    LIST(struct scope) stack;
    LIST(Dwarf_Die) pending;  /* functions with code, each of which gets a walk of its own */
    LIST(uint32_t) functions; /* those that have a copy in this unit */
};

/* ---- Attributes ---- */

static const char *inherited_string(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static uint32_t number_of(Dwarf_Attribute *attribute) {
    Dwarf_Word value = 0;
    return dwarf_formudata(attribute, &value) == 0 ? (uint32_t)value : 0;
}

static const char *linkage_name(Dwarf_Die *die) {
    const char *name = inherited_string(die, DW_AT_linkage_name);
    return name ? name : inherited_string(die, DW_AT_MIPS_linkage_name);
}

/* After link-time optimisation the declaration is in another unit, perhaps of another language. */
static bool is_cplusplus(Dwarf_Die *die) {
    Dwarf_Attribute name;
    Dwarf_Die unit;
    if (!dwarf_attr_integrate(die, DW_AT_name, &name) ||
        !dwarf_cu_die(name.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL))
        return false;
    int language = dwarf_srclang(&unit);
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

static bool find_line_table(Dwarf_Die *root, Dwarf_Word *offset) {
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(root, DW_AT_stmt_list, &attribute), offset) == 0;
}

static int compare_unit_files(const void *left, const void *right) {
    const struct unit_files *a = left, *b = right;
    return ORDER((uintptr_t)a->unit, (uintptr_t)b->unit);
}

/* The entries of a split unit use the files of its skeleton. */
static void list_files(struct walker *walker, Dwarf *dwarf) {
    Dwarf_CU *next = NULL;
    Dwarf_Die root, split;
    Dwarf_Word offset;
    uint8_t type;
    while (dwarf_get_units(dwarf, next, &next, NULL, &type, &root, &split) == 0) {
        if (!root.addr || type == DW_UT_type || !find_line_table(&root, &offset))
            continue;
        struct unit_files entry = {.unit = type == DW_UT_skeleton ? split.cu : next};
        line_table_files(walker->unit.binary, offset, &entry.files);
        LIST_ADD(walker->files, entry);
    }
    LIST_SORT(walker->files, compare_unit_files);
}

static const char *source_file(const struct walker *walker, Dwarf_Die *die) {
    Dwarf_Attribute number;
    if (!walker->files.count || !dwarf_attr_integrate(die, DW_AT_decl_file, &number))
        return NULL;
    const struct unit_files *found =
        bsearch(&(struct unit_files){.unit = number.cu}, walker->files.items, walker->files.count,
                sizeof *found, compare_unit_files);
    return found && number_of(&number) < found->files.count ? found->files.items[number_of(&number)]
                                                            : NULL;
}

/* "GNU C17 12.2.0 -O2" and "Debian clang version 22.1.8". What is not GCC is taken for LLVM. */
static struct compiler compiler_of(const struct binary *binary, Dwarf_Die *root) {
    const char *producer = inherited_string(root, DW_AT_producer), *number = NULL;
    struct compiler compiler = {.family = SPROF42_LLVM, .flow_sensitive = binary->flow_sensitive};
    if (producer && strncmp(producer, "GNU ", 4) == 0) {
        compiler.family = SPROF42_GCC;
        number = strchr(producer + 4, ' ');
    } else if (producer && (number = strstr(producer, "clang version "))) {
        number += strlen("clang version");
    }
    if (number && isdigit((unsigned char)number[1]))
        compiler.major = (unsigned)strtoul(number, NULL, 10);
    return compiler;
}

/* ---- Functions and their copies ---- */

/* With probes, clang gives a static C function a mangled name with .__uniq.N. Line tables alone
 * leave that out, and only its descriptor has it. */
static uint32_t described_by_probes(const struct program *program, struct sprof42_name name) {
    const struct function *entry = program_find_name(program, name);
    if (!entry || (entry->flags & (NAME_IDENTIFIER | NAME_DEFINED)) != NAME_IDENTIFIER)
        return SPROF42_NONE;
    const struct function *example = program_function(program, entry->example);
    return example->flags & NAME_WITH_UNIQ && example->checksums.count ? entry->example
                                                                       : SPROF42_NONE;
}

/* The entry of the function that `die` describes, or SPROF42_NONE if it has no name. */
static uint32_t define_function(struct program *program, Dwarf_Die *die) {
    const char *linkage = linkage_name(die);
    const char *name = linkage ? linkage : inherited_string(die, DW_AT_name);
    if (!name)
        return SPROF42_NONE;
    struct sprof42_name looked_up = lookup_inlinee_name(sprof42_name_of(name));
    /* GCC gives no linkage name to a C++ function that is local to its file. */
    bool unmangled = !linkage && is_cplusplus(die);
    uint32_t index = linkage || unmangled ? SPROF42_NONE : described_by_probes(program, looked_up);
    if (index == SPROF42_NONE)
        index = program_define(program, looked_up);
    if (unmangled) {
        program->functions.items[index].flags |= NAME_UNMANGLED;
        uint32_t plain = program_entry(program, name_unqualified(looked_up));
        program->functions.items[plain].flags |= NAME_UNMANGLED;
    }
    return index;
}

static void add_definition(struct function *function, uint32_t start, const char *file) {
    size_t count = function->definitions.count;
    for (size_t i = count > RECENT_DEFINITIONS ? count - RECENT_DEFINITIONS : 0; i < count; i++) {
        const struct definition *known = &function->definitions.items[i];
        if (known->start == start && (!file || (known->file && strcmp(known->file, file) == 0)))
            return;
    }
    LIST_ADD(function->definitions,
             (struct definition){start, file ? must_have(strdup(file)) : NULL});
}

/* `die` is NULL for a function that has only a symbol and rows. */
static uint32_t add_copy(struct walker *walker, Dwarf_Die *die, struct copy copy) {
    struct unit *unit = &walker->unit;
    struct function *function = &unit->program->functions.items[copy.function];
    Dwarf_Attribute attribute;
    if (die && dwarf_attr_integrate(die, DW_AT_decl_line, &attribute)) {
        copy.start = number_of(&attribute);
        unit->body_flags |= BODY_START;
    }
    const char *short_name = die ? inherited_string(die, DW_AT_name) : NULL;
    if (short_name && !function->short_name)
        function->short_name = must_have(strdup(short_name));
    add_definition(function, copy.start, die ? source_file(walker, die) : NULL);
    LIST_ADD(walker->functions, copy.function);
    return program_add_copy(unit->program, copy);
}

static void add_ranges(struct unit *unit, Dwarf_Die *die, uint32_t copy) {
    Dwarf_Addr base, low, high;
    ptrdiff_t next = 0;
    while ((next = dwarf_ranges(die, next, &base, &low, &high)) > 0)
        if (low < high && binary_has_code_at(unit->binary, low))
            LIST_ADD(unit->ranges, (struct copy_range){low, high, copy});
    if (next < 0)
        unit->fault = dwarf_errmsg(-1);
}

static uint32_t read_inlined(struct walker *walker, Dwarf_Die *die, uint32_t caller) {
    struct unit *unit = &walker->unit;
    struct program *program = unit->program;
    struct copy copy = {.function = define_function(program, die), .caller = caller};
    if (copy.function == SPROF42_NONE) {
        unit->fault = "an inlined function has no name that can be read";
        return SPROF42_NONE;
    }
    Dwarf_Attribute attribute;
    uint32_t line = number_of(dwarf_attr(die, DW_AT_call_line, &attribute));
    uint32_t discriminator = number_of(dwarf_attr(die, AT_GNU_DISCRIMINATOR, &attribute));
    copy.call = unit_add_site(unit, caller, line, discriminator, SITE_INLINED, copy.function);
    struct function *all = program->functions.items;
    if (all[copy.function].flags & NAME_UNMANGLED)
        all[program->copies.items[caller].function].flags |= BODY_UNMANGLED_CALLEE;
    uint32_t index = add_copy(walker, die, copy);
    add_ranges(unit, die, index);
    return index;
}

static void read_call(struct unit *unit, Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    struct call call = {.callee = SPROF42_NONE};
    Dwarf_Addr address;
    if (dwarf_formaddr(dwarf_attr(die, DW_AT_call_pc, &attribute), &address) == 0)
        call.address = address;
    else if (dwarf_formaddr(dwarf_attr(die, DW_AT_call_return_pc, &attribute), &address) == 0 ||
             dwarf_lowpc(die, &address) == 0)
        call.address = address - 1;
    else
        return;
    if (dwarf_formref_die(dwarf_attr(die, DW_AT_call_origin, &attribute), &origin) ||
        dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), &origin)) {
        const char *name = linkage_name(&origin);
        if (!name && !(name = inherited_string(&origin, DW_AT_name)))
            return;
        call.callee = program_entry(unit->program, lookup_inlinee_name(sprof42_name_of(name)));
        unit->program->functions.items[call.callee].flags |= NAME_CALLED;
    }
    LIST_ADD(unit->calls, call);
}

/* ---- The walk ---- */

/* Returns whether to read the entry's children, and sets the copy that they belong to. */
static bool read_entry(struct walker *walker, Dwarf_Die *die, uint32_t *copy) {
    switch (dwarf_tag(die)) {
    case DW_TAG_subprogram:
        if (dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges)) {
            LIST_ADD(walker->pending, *die);
            return false;
        }
        /* A function that was inlined everywhere has no symbol, and still gets its samples. */
        if (dwarf_hasattr(die, DW_AT_inline))
            define_function(walker->unit.program, die);
        *copy = SPROF42_NONE;
        return true;
    case DW_TAG_inlined_subroutine:
        if (*copy != SPROF42_NONE)
            *copy = read_inlined(walker, die, *copy);
        return true;
    case DW_TAG_call_site:
    case DW_TAG_GNU_call_site:
        if (*copy != SPROF42_NONE)
            read_call(&walker->unit, die);
        return false;
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        return true;
    case DW_TAG_invalid:
        walker->unit.fault = "an entry of .debug_info is damaged";
        return false;
    default:
        return false;
    }
}

static void push_children(struct walker *walker, Dwarf_Die *parent, uint32_t copy) {
    struct scope child = {.copy = copy};
    int result = dwarf_child(parent, &child.die);
    if (result < 0)
        walker->unit.fault = dwarf_errmsg(-1);
    else if (walker->stack.count == MAX_NESTING)
        walker->unit.fault = "entries are nested more than 2000 deep";
    else if (result == 0)
        LIST_ADD(walker->stack, child);
}

/* The stack holds the next entry of each open level, or for a finished level one without `addr`. */
static void walk_below(struct walker *walker, Dwarf_Die *top, uint32_t copy) {
    push_children(walker, top, copy);
    while (walker->stack.count && !walker->unit.fault) {
        struct scope scope = LIST_LAST(walker->stack);
        if (!scope.die.addr) {
            walker->stack.count--;
            continue;
        }
        Dwarf_Die *next = &LIST_LAST(walker->stack).die;
        int result = dwarf_siblingof(&scope.die, next);
        if (result < 0)
            walker->unit.fault = dwarf_errmsg(-1);
        else if (result > 0)
            next->addr = NULL;
        if (read_entry(walker, &scope.die, &scope.copy))
            push_children(walker, &scope.die, scope.copy);
    }
    walker->stack.count = 0;
}

/* The function whose code starts at the address. Without a linkage name, a mangled symbol there
 * says more than the entry does. */
static uint32_t define_top_level(struct unit *unit, Dwarf_Die *die, uint64_t address) {
    struct binary *binary = unit->binary;
    size_t first = binary_symbol_from(binary, address);
    uint32_t index = SPROF42_NONE;
    if (first < binary->symbols.count && binary->symbols.items[first].address == address &&
        !linkage_name(die)) {
        const struct function *named =
            program_function(unit->program, binary->symbols.items[first].function);
        const char *name = inherited_string(die, DW_AT_name);
        if (!name || name_is_mangled(sprof42_name_of(named->name)))
            index = named->through_uniq;
        if (name && index != SPROF42_NONE)
            program_add_identifier(unit->program, sprof42_name_of(name), index);
    }
    if (index == SPROF42_NONE)
        index = define_function(unit->program, die);
    for (size_t i = first; i < binary->symbols.count; i++) {
        struct symbol *symbol = &binary->symbols.items[i];
        if (symbol->address != address || symbol->described)
            break;
        struct function *all = unit->program->functions.items;
        all[all[symbol->function].stem].alias_of = index;
        symbol->described = true;
    }
    return index;
}

static void read_function(struct walker *walker, Dwarf_Die *die) {
    struct unit *unit = &walker->unit;
    if (!unit->program->keeps_addresses)
        unit->program->copies.count = 0;
    uint32_t copy = (uint32_t)unit->program->copies.count;
    add_ranges(unit, die, copy);
    uint32_t function =
        unit->ranges.count ? define_top_level(unit, die, unit->ranges.items[0].low) : SPROF42_NONE;
    if (function == SPROF42_NONE) { /* the linker discarded it */
        unit->ranges.count = 0;
        walk_below(walker, die, SPROF42_NONE);
        return;
    }
    add_copy(walker, die, (struct copy){.function = function, .caller = SPROF42_NONE});
    walk_below(walker, die, copy);
    rows_share_out(unit);
}

/* With -gline-tables-only alone, clang describes only the functions that have inlined others. */
static void read_undescribed(struct walker *walker, Dwarf_Die *root) {
    struct unit *unit = &walker->unit;
    struct binary *binary = unit->binary;
    Dwarf_Addr base, low, high;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(root, next, &base, &low, &high)) > 0;) {
        if (!binary_has_code_at(binary, low))
            continue;
        for (size_t i = binary_symbol_from(binary, low);
             i < binary->symbols.count && binary->symbols.items[i].address < high; i++) {
            struct symbol *symbol = &binary->symbols.items[i];
            uint64_t end = symbol->address + symbol->size;
            if (symbol->described || end <= symbol->address)
                continue;
            symbol->described = true;
            uint32_t copy = add_copy(
                walker, NULL, (struct copy){.function = symbol->function, .caller = SPROF42_NONE});
            LIST_ADD(unit->ranges, (struct copy_range){symbol->address, end, copy});
            rows_share_out(unit);
        }
    }
}

/* `entries` is `root`, or with split DWARF the unit in the .dwo file. Returns whether it has code.
 */
static bool read_unit(struct walker *walker, Dwarf_Die *root, Dwarf_Die *entries) {
    struct unit *unit = &walker->unit;
    struct program *program = unit->program;
    unit->compiler = compiler_of(unit->binary, entries);
    unit->body_flags = BODY_LINES;
    walker->functions.count = walker->pending.count = 0;
    Dwarf_Word line_table;
    unit->rows.count = 0;
    if (find_line_table(root, &line_table))
        rows_read(unit, line_table);
    walk_below(walker, entries, SPROF42_NONE);
    for (size_t i = 0; i < walker->pending.count && !unit->fault; i++) {
        Dwarf_Die function = walker->pending.items[i];
        read_function(walker, &function);
    }
    if (!(unit->body_flags & BODY_START) && unit->compiler.family == SPROF42_LLVM) {
        if (walker->functions.count > walker->pending.count && !program->has_descriptors)
            program_lacks(program, false,
                          "%s has no start lines or linkage names, as with -gline-tables-only and "
                          "no -fdebug-info-for-profiling",
                          unit->binary->path);
        read_undescribed(walker, root);
    }
    /* Half a unit would make right records look wrong, so its bodies stay unknown. */
    if (unit->fault || !walker->functions.count || !unit->rows.count)
        return false;

    for (size_t i = 0; i < walker->functions.count; i++) {
        struct function *function = &program->functions.items[walker->functions.items[i]];
        function->flags |= unit->body_flags;
        function->coding = lookup_of(unit->compiler.family, unit->compiler.major)->coding;
    }
    program->built_by = unit->compiler;
    if (unit->compiler.family == SPROF42_LLVM)
        program->has_discriminators |= (unit->body_flags & BODY_DISCRIMINATORS) != 0;
    return program->has_lines = true;
}

bool debug_information_read(struct binary *binary, Dwarf *dwarf) {
    struct walker walker = {.unit = {.binary = binary, .program = binary->program}};
    struct unit *unit = &walker.unit;
    Dwarf_CU *next = NULL;
    Dwarf_Die root, split;
    uint8_t type;
    bool has_code = false;
    int result;
    list_files(&walker, dwarf);
    while ((result = dwarf_get_units(dwarf, next, &next, NULL, &type, &root, &split)) == 0) {
        unit->fault = NULL;
        if (!root.addr || (type == DW_UT_skeleton && !split.addr))
            unit->fault = root.addr ? "a .dwo file is missing, or is in a .dwp file, which needs "
                                      "elfutils 0.191 or later"
                                    : "a unit has an unknown version";
        else if (type == DW_UT_skeleton)
            has_code |= read_unit(&walker, &root, &split);
        else if ((type == DW_UT_compile || type == DW_UT_partial) &&
                 dwarf_srclang(&root) != DW_LANG_Mips_Assembler)
            has_code |= read_unit(&walker, &root, &root);
        if (unit->fault)
            program_lacks(binary->program, true,
                          "the debug information of %s cannot all be read (%s)", binary->path,
                          unit->fault);
    }
    if (result < 0)
        program_lacks(binary->program, true, "the debug information of %s cannot all be read (%s)",
                      binary->path, dwarf_errmsg(-1));
    for (size_t i = 0; i < walker.files.count; i++)
        free(walker.files.items[i].files.items);
    free(walker.files.items);
    free(unit->rows.items);
    free(unit->ranges.items);
    free(unit->calls.items);
    free(walker.stack.items);
    free(walker.pending.items);
    free(walker.functions.items);
    return has_code;
}
