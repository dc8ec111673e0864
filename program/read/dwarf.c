/* The inline tree of every function, from DWARF. */
#include "program/read/unit.h"

#include "program/read/entries.h"
#include "program/read/loose_dwarf.h"
#include "program/read/names.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    AT_GNU_DISCRIMINATOR = 0x2136, /* older dwarf.h lacks the name */
    MAX_NESTING = 2000,
    ALIASES_COMPARED = 16, /* of the symbols at one address, which a linker may fold by thousands */
    /* Later definitions of one name are compared with only this many of the earlier. */
    RECENT_DEFINITIONS = 64,
};

/* An entry that is yet to be read, with the copy that its code belongs to, or SPROF42_NONE. */
struct scope {
    Dwarf_Die die;
    uint32_t copy;
};

struct walker {
    struct unit unit;
    struct sources sources;
    LIST(struct scope) stack;
    LIST(Dwarf_Die) pending;  /* functions with code, each of which gets a walk of its own */
    LIST(uint32_t) functions; /* those that have a copy in this unit */
};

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
    struct sprof42_name looked_up = sprof42_lookup_inlinee(sprof42_name_of(name), true);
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

static void add_definition(struct pool *pool, struct function *function, struct definition added) {
    size_t count = function->definitions.count;
    for (size_t i = count > RECENT_DEFINITIONS ? count - RECENT_DEFINITIONS : 0; i < count; i++) {
        const struct definition *known = &function->definitions.items[i];
        if (known->start == added.start && known->unit == added.unit &&
            (!added.file || (known->file && strcmp(known->file, added.file) == 0)))
            return;
    }
    added.file = added.file ? pool_text(pool, added.file, strlen(added.file)) : NULL;
    POOL_ADD(pool, function->definitions, added);
}

/* `die` is NULL for a function that has only a symbol and rows. */
static uint32_t add_copy(struct walker *walker, Dwarf_Die *die, struct copy copy) {
    struct unit *unit = &walker->unit;
    struct program *program = unit->program;
    struct function *function = &program->functions.items[copy.function];
    struct definition definition = {0};
    bool is_gcc = unit->compiler.family == SPROF42_GCC;
    bool has_start = die && sources_define(&walker->sources, die, is_gcc, &definition);
    /* GCC declares no line for the body of a coroutine or a parallel region, but begins on it. */
    if (!has_start && is_gcc && copy.entry) {
        definition.start = rows_first_line(unit, copy.entry);
        has_start = definition.start != 0;
    }
    if (has_start)
        unit->body_flags |= BODY_START;
    else /* Clang counts from 0 in what it makes up itself, which a unit with start lines shows. */
        copy.lacks_start = die && (is_gcc || is_from_other_unit(die));
    copy.start = definition.start;
    Dwarf_Attribute attribute;
    if (die && number_of(dwarf_attr_integrate(die, DW_AT_inline, &attribute)) == DW_INL_inlined)
        function->flags |= BODY_NOT_DECLARED_INLINE;

    const char *short_name = die ? inherited_string(die, DW_AT_name) : NULL;
    if (short_name && !function->short_name)
        function->short_name = pool_text(&program->pool, short_name, strlen(short_name));
    if (!copy.lacks_start) {
        add_definition(&program->pool, function, definition);
        POOL_ADD(unit->binary->pool, walker->functions, copy.function);
    }
    return program_add_copy(program, copy);
}

static void add_ranges(struct unit *unit, Dwarf_Die *die, uint32_t copy) {
    Dwarf_Addr base = 0, low, high;
    ptrdiff_t next = 0;
    while ((next = dwarf_ranges(die, next, &base, &low, &high)) > 0) {
        uint64_t shift = unit->base && dwarf_hasattr(die, DW_AT_ranges) && !base ? unit->base : 0;
        if (low < high && binary_has_code_at(unit->binary, low + shift))
            POOL_ADD(unit->binary->pool, unit->ranges,
                     (struct copy_range){low + shift, high + shift, copy});
    }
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
        call.callee =
            program_entry(unit->program, sprof42_lookup_inlinee(sprof42_name_of(name), true));
        unit->program->functions.items[call.callee].flags |= NAME_CALLED;
    }
    POOL_ADD(unit->binary->pool, unit->calls, call);
}

/* ---- The walk ---- */

/* Returns whether to read the entry's children, and sets the copy that they belong to. */
static bool read_entry(struct walker *walker, Dwarf_Die *die, uint32_t *copy) {
    switch (dwarf_tag(die)) {
    case DW_TAG_subprogram:
        if (dwarf_hasattr(die, DW_AT_call_all_calls) ||
            dwarf_hasattr(die, DW_AT_GNU_all_call_sites))
            walker->unit.body_flags |= BODY_CALL_SITES;
        if (dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges)) {
            POOL_ADD(walker->unit.binary->pool, walker->pending, *die);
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
        walker->unit.body_flags |= BODY_CALL_SITES;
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
        POOL_ADD(walker->unit.binary->pool, walker->stack, child);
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

/* Of the variants of a constructor or destructor at one address, the base one has the code. */
static uint32_t owner_of_code(const struct unit *unit, const struct symbol *symbol) {
    const struct layout *layout = &unit->binary->layout;
    size_t first = layout_symbol_from(layout, symbol->address);
    for (size_t i = first; i < layout->symbols.count && i < first + ALIASES_COMPARED; i++) {
        const struct symbol *other = &layout->symbols.items[i];
        struct sprof42_name name = function_name(unit->program, other->function);
        if (other->address == symbol->address &&
            name_is_variant_of(function_name(unit->program, symbol->function), name) &&
            name_is_variant(name, '2'))
            return other->function;
    }
    return symbol->function;
}

/* The function whose code starts at the address. Without a linkage name, a mangled symbol there
 * says more than the entry does. */
static uint32_t define_top_level(struct unit *unit, Dwarf_Die *die, uint64_t address) {
    struct binary *binary = unit->binary;
    size_t first = layout_symbol_from(&binary->layout, address);
    uint32_t index = SPROF42_NONE;
    if (first < binary->layout.symbols.count &&
        binary->layout.symbols.items[first].address == address && !linkage_name(die)) {
        struct sprof42_name symbol =
            function_name(unit->program, owner_of_code(unit, &binary->layout.symbols.items[first]));
        const char *name = inherited_string(die, DW_AT_name);
        if (!name || name_is_mangled(symbol))
            index = program_define(unit->program, sprof42_lookup_origin(symbol));
        if (name && index != SPROF42_NONE)
            program_add_identifier(unit->program, sprof42_name_of(name), index);
    }
    if (index == SPROF42_NONE)
        index = define_function(unit->program, die);
    for (size_t i = first; i < binary->layout.symbols.count; i++) {
        struct symbol *symbol = &binary->layout.symbols.items[i];
        if (symbol->address != address || symbol->described)
            break;
        struct function *all = unit->program->functions.items;
        all[all[symbol->function].stem].alias_of = index;
        if (index != SPROF42_NONE && name_is_variant_of(sprof42_name_of(all[symbol->function].name),
                                                        sprof42_name_of(all[index].name)))
            all[index].flags |= NAME_ALIASED;
        symbol->described = true;
    }
    return index;
}

/* Gold leaves a discarded function its offset in its section as an address, which may lie in live
 * code. So there a function needs a symbol of its own. Without a linkage name only the size tells.
 */
static bool is_discarded(const struct unit *unit, Dwarf_Die *die, struct copy_range range) {
    const struct binary *binary = unit->binary;
    const struct layout *layout = &binary->layout;
    const char *linkage = linkage_name(die);
    const char *name = linkage ? linkage : inherited_string(die, DW_AT_name);
    if (!binary->linked_by_gold || !binary->has_local_symbols || !name)
        return false;
    size_t first = layout_symbol_from(layout, range.low);
    if (first == layout->symbols.count || layout->symbols.items[first].address != range.low)
        return true;
    if (!linkage && is_cplusplus(die) &&
        layout->symbols.items[first].size == range.high - range.low)
        return false;
    struct sprof42_name stem = name_stem(sprof42_name_of(name));
    return key_table_find(&binary->symbol_stems, sprof42_name_md5(stem)) == SPROF42_NONE;
}

/* The ranges come in any order, and each may have a symbol, such as f.cold or f.__part.1. The
 * function is entered at the one with the shortest suffix. */
static void put_entry_first(struct unit *unit) {
    const struct layout *layout = &unit->binary->layout;
    size_t shortest = SIZE_MAX;
    for (size_t i = 0; unit->ranges.count > 1 && i < unit->ranges.count; i++) {
        struct copy_range range = unit->ranges.items[i];
        size_t at = layout_symbol_from(layout, range.low);
        if (at == layout->symbols.count || layout->symbols.items[at].address != range.low)
            continue;
        const char *name =
            program_function(unit->program, layout->symbols.items[at].function)->name;
        size_t suffix = strlen(name + strcspn(name, "."));
        if (suffix < shortest) {
            shortest = suffix;
            unit->ranges.items[i] = unit->ranges.items[0];
            unit->ranges.items[0] = range;
        }
    }
}

static void read_function(struct walker *walker, Dwarf_Die *die) {
    struct unit *unit = &walker->unit;
    if (!unit->program->keeps_addresses)
        unit->program->copies.count = 0;
    uint32_t copy = (uint32_t)unit->program->copies.count;
    add_ranges(unit, die, copy);
    put_entry_first(unit);
    bool is_live = unit->ranges.count && !is_discarded(unit, die, unit->ranges.items[0]);
    uint32_t function =
        is_live ? define_top_level(unit, die, unit->ranges.items[0].low) : SPROF42_NONE;
    if (function == SPROF42_NONE) { /* the linker discarded it */
        unit->ranges.count = 0;
        walk_below(walker, die, SPROF42_NONE);
        return;
    }
    add_copy(walker, die,
             (struct copy){
                 .function = function, .caller = SPROF42_NONE, .entry = unit->ranges.items[0].low});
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
        for (size_t i = layout_symbol_from(&binary->layout, low);
             i < binary->layout.symbols.count && binary->layout.symbols.items[i].address < high;
             i++) {
            struct symbol *symbol = &binary->layout.symbols.items[i];
            uint64_t end = symbol->address + symbol->size;
            if (symbol->described || end <= symbol->address)
                continue;
            symbol->described = true;
            uint32_t owner = owner_of_code(unit, symbol);
            if (owner != symbol->function) {
                unit->program->functions.items[symbol->function].alias_of = owner;
                unit->program->functions.items[owner].flags |= NAME_ALIASED;
                continue;
            }
            uint32_t copy = add_copy(walker, NULL,
                                     (struct copy){.function = symbol->function,
                                                   .caller = SPROF42_NONE,
                                                   .entry = symbol->address});
            POOL_ADD(unit->binary->pool, unit->ranges,
                     (struct copy_range){symbol->address, end, copy});
            rows_share_out(unit);
        }
    }
}

/* `entries` is `root`, or with split DWARF the unit in the .dwo file. Returns whether it has code.
 */
static bool read_unit(struct walker *walker, Dwarf_Die *root, Dwarf_Die *entries) {
    struct unit *unit = &walker->unit;
    struct program *program = unit->program;
    unit->compiler = compiler_named(inherited_string(entries, DW_AT_producer));
    unit->compiler.flow_sensitive = unit->binary->flow_sensitive;
    unit->body_flags = BODY_LINES;
    walker->functions.count = walker->pending.count = 0;
    size_t first_copy = program->copies.count;
    Dwarf_Word line_table;
    unit->lines.sequences.count = 0;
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
                          unit->binary->layout.path);
        read_undescribed(walker, root);
    }
    for (size_t i = first_copy; i < program->copies.count; i++)
        program->copies.items[i].lacks_start |= !(unit->body_flags & BODY_START);
    /* Half a unit would make right records look wrong, so its bodies stay unknown. */
    if (unit->fault || !walker->functions.count || !unit->lines.sequences.count)
        return false;

    for (size_t i = 0; i < walker->functions.count; i++) {
        struct function *function = &program->functions.items[walker->functions.items[i]];
        function->flags |= unit->body_flags;
        function->compiler = unit->compiler;
    }
    if (unit->compiler.family == SPROF42_LLVM)
        program->has_discriminators |= (unit->body_flags & BODY_DISCRIMINATORS) != 0;
    program->has_lines = true;
    return true;
}

/* `split` is what libdw has found. */
static bool read_split_unit(struct walker *walker, Dwarf_Die *skeleton, Dwarf_Die *split) {
    struct unit *unit = &walker->unit;
    if (split->addr) {
        sources_alias(&walker->sources, split, skeleton);
        return read_unit(walker, skeleton, split);
    }
    struct pool *pool = pool_within(unit->binary->pool);
    bool has_code = false;
    if (split_unit_open(unit->binary, pool, skeleton, split)) {
        dwarf_lowpc(skeleton, &unit->base);
        sources_alias(&walker->sources, split, skeleton);
        has_code = read_unit(walker, skeleton, split);
    } else {
        unit->fault = "a .dwo file is missing, or the object file that holds it with "
                      "-gsplit-dwarf=single; a .dwp file needs elfutils 0.191 or later";
    }
    pool_release(pool);
    return has_code;
}

/* The units before this one are seldom read again, so their pages need not stay in memory. */
static void release_entries_before(struct binary *binary, const uint8_t *unit) {
    struct bytes *mapped = &binary->mapped_entries;
    size_t page = (size_t)getpagesize(), done = (uintptr_t)unit - (uintptr_t)mapped->at;
    size_t unaligned = -(uintptr_t)mapped->at % page;
    if (done >= (size_t)(mapped->end - mapped->at) || done < unaligned + page)
        return;
    size_t size = (done - unaligned) / page * page;
    madvise((uint8_t *)mapped->at + unaligned, size, MADV_DONTNEED);
    mapped->at += unaligned + size;
}

bool debug_information_read(struct binary *binary, Dwarf *dwarf) {
    struct walker walker = {.unit = {.binary = binary, .program = binary->program}};
    struct unit *unit = &walker.unit;
    Dwarf_CU *next = NULL;
    Dwarf_Die root, split;
    uint8_t type;
    bool has_code = false;
    int result;
    sources_list(&walker.sources, binary, dwarf);
    while ((result = dwarf_get_units(dwarf, next, &next, NULL, &type, &root, &split)) == 0) {
        release_entries_before(binary, root.addr);
        unit->fault = NULL;
        unit->base = 0;
        if (!root.addr)
            unit->fault = "a unit has an unknown version";
        else if (type == DW_UT_skeleton)
            has_code |= read_split_unit(&walker, &root, &split);
        else if ((type == DW_UT_compile || type == DW_UT_partial) &&
                 dwarf_srclang(&root) != DW_LANG_Mips_Assembler)
            has_code |= read_unit(&walker, &root, &root);
        if (unit->fault)
            program_lacks(binary->program, true,
                          "the debug information of %s cannot all be read (%s)",
                          binary->layout.path, unit->fault);
    }
    if (result < 0)
        program_lacks(binary->program, true, "the debug information of %s cannot all be read (%s)",
                      binary->layout.path, dwarf_errmsg(-1));
    return has_code;
}
