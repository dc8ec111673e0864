#include "program/read/reading.h"

#include "program/read/names.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    CHECKSUM_EDGE_BYTES_SHIFT = 32,
    CHECKSUM_CALLS_SHIFT = 48,
    CHECKSUM_MOST_CALLS = 4095, /* it holds the number modulo 4096 */
};

/* ---- Entries ---- */

const struct function *program_function(const struct program *program, uint32_t index) {
    return index == SPROF42_NONE ? NULL : &program->functions.items[index];
}

const struct function *program_find(const struct program *program, uint64_t md5) {
    return program_function(program, key_table_find(&program->by_md5, md5));
}

const struct function *program_find_name(const struct program *program, struct sprof42_name name) {
    return program_find(program, sprof42_name_md5(name));
}

uint32_t program_entry(struct program *program, struct sprof42_name name) {
    uint64_t md5 = sprof42_name_md5(name);
    uint32_t index = key_table_add(&program->pool, &program->by_md5, md5);
    if (index == program->functions.count)
        POOL_ADD(&program->pool, program->functions,
                 (struct function){.md5 = md5,
                                   .stem = index,
                                   .through_uniq = index,
                                   .example = SPROF42_NONE,
                                   .alias_of = SPROF42_NONE});
    struct function *function = &program->functions.items[index];
    if (name.text && !function->name)
        function->name = pool_text(&program->pool, name.text, name.size);
    return index;
}

static uint32_t add_form(struct program *program, struct sprof42_name form, uint32_t flag) {
    uint32_t index = program_entry(program, form);
    program->functions.items[index].flags |= flag;
    return index;
}

void program_add_identifier(struct program *program, struct sprof42_name identifier,
                            uint32_t whole) {
    uint32_t index = add_form(program, identifier, NAME_IDENTIFIER);
    struct function *all = program->functions.items;
    if (all[index].example == SPROF42_NONE)
        all[index].example = whole;
    else if (all[all[index].example].stem != all[whole].stem)
        all[index].flags |= NAME_AMBIGUOUS;
}

uint32_t program_define(struct program *program, struct sprof42_name name) {
    uint32_t whole = program_entry(program, name);
    if (program->functions.items[whole].flags & NAME_DEFINED)
        return whole;
    bool has_uniq = name_has_uniq(name);
    uint32_t stem = whole, through_uniq = whole;
    if (name_stem(name).size)
        stem = through_uniq =
            add_form(program, name_stem(name), has_uniq ? NAME_WITHOUT_UNIQ : NAME_STEM);
    if (has_uniq)
        through_uniq = add_form(program, name_through_uniq(name), NAME_WITH_UNIQ);

    struct function *all = program->functions.items;
    all[whole].flags |= NAME_DEFINED;
    all[whole].stem = all[through_uniq].stem = stem;
    all[whole].through_uniq = through_uniq;
    if (has_uniq)
        all[stem].example = through_uniq;
    if (name_identifier(name).size)
        program_add_identifier(program, name_identifier(name), through_uniq);
    return whole;
}

uint32_t program_add_copy(struct program *program, struct copy copy) {
    return (uint32_t)POOL_ADD(&program->pool, program->copies, copy);
}

void program_lacks(struct program *program, bool unreadable, const char *format, ...) {
    if (*program->incomplete && (program->unreadable || !unreadable))
        return;
    char reason[REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    sprof42_escape(reason, strlen(reason), program->incomplete, sizeof program->incomplete);
    program->unreadable = unreadable;
}

static unsigned number_after(const char *text, const char *words) {
    const char *found = strstr(text, words), *number = found ? found + strlen(words) : "";
    return isdigit((unsigned char)*number) ? (unsigned)strtoul(number, NULL, 10) : 0;
}

/* "GNU C17 12.2.0 -O2", "GCC: (Debian 12.2.0-14) 12.2.0", "Debian clang version 22.1.8" and
 * "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))". */
struct compiler compiler_named(const char *text) {
    text = text ? text : "";
    if (strncmp(text, "GNU ", 4) == 0)
        return (struct compiler){.family = SPROF42_GCC, .major = number_after(text + 4, " ")};
    if (strncmp(text, "GCC: ", 5) == 0)
        return (struct compiler){.family = SPROF42_GCC, .major = number_after(text, ") ")};
    return (struct compiler){.family = SPROF42_LLVM,
                             .major = number_after(text, "clang version "),
                             .rust_minor = number_after(text, "rustc version 1.")};
}

/* ---- Finishing ---- */

static void count_probes(struct function *function) {
    for (size_t i = 0; i < function->probes.count; i++) {
        const struct site *site = &function->probes.items[i];
        /* Inlined calls that clang has merged get the id 0, which is no call of the source. */
        if (site->line && (!i || site->line != site[-1].line))
            *(site->kind == SITE_CODE ? &function->block_probes : &function->call_probes) += 1;
    }
}

static uint64_t edges_of(uint64_t checksum) {
    return (uint16_t)(checksum >> CHECKSUM_EDGE_BYTES_SHIFT) / sizeof(uint32_t);
}

bool function_suits_checksum(const struct function *function, uint64_t checksum) {
    uint64_t edges = edges_of(checksum), blocks = function->block_probes;
    return checksum >> CHECKSUM_CALLS_SHIFT == function->call_probes && edges + 1 >= blocks &&
           edges + 2 <= 2 * blocks;
}

/* A linker keeps the first descriptor of a name, which may be that of a weak function that it then
 * overrides. Either more bodies than descriptors show that, or a body with more blocks or calls
 * than its checksum counts. */
static bool has_other_checksum(const struct function *function) {
    if (function->checksums.count != 1 || function->probe_roots > 1)
        return function->probe_roots > function->checksums.count;
    /* The edges are all counted only in a function without calls: after one that may throw, clang
     * leaves some out. */
    uint64_t checksum = function->checksums.items[0], calls = checksum >> CHECKSUM_CALLS_SHIFT;
    bool counts_are_whole =
        !function->probes.count || LIST_LAST(function->probes).line <= CHECKSUM_MOST_CALLS;
    return counts_are_whole && (function->call_probes > calls ||
                                (!calls && function->block_probes > edges_of(checksum) + 1));
}

static void add_sites(struct pool *pool, site_set *to, const site_set *from) {
    for (size_t i = 0; i < from->count; i++)
        sites_add(pool, to, from->items[i]);
}

/* The part that partial inlining outlines has the lines of its function, and no start line. */
static bool is_outlined_part(const struct function *part, const struct function *whole) {
    return part->definitions.count == 1 && !part->definitions.items[0].start &&
           part->flags & BODY_START && whole->definitions.count &&
           whole->definitions.items[0].start;
}

static void add_outlined_part(struct pool *pool, struct function *whole, struct function *part) {
    for (size_t i = 0; i < part->lines.count; i++) {
        struct site site = part->lines.items[i];
        site.line = (site.line - whole->definitions.items[0].start) & LINE_MASK;
        sites_add(pool, &whole->lines, site);
    }
    add_sites(pool, &whole->probes, &part->probes);
    part->flags |= BODY_OUTLINED;
}

/* The front end makes these, so they are never a part of the function that they are named after. */
static bool is_function_apart(const struct function *function) {
    struct sprof42_name name = sprof42_name_of(function->name);
    return name_contains(name, ".omp_outlined") || name_contains(name, ".__await_suspend_wrapper");
}

static void add_body(struct pool *pool, struct function *to, struct function *from) {
    if (is_function_apart(from))
        return;
    if (is_outlined_part(from, to)) {
        add_outlined_part(pool, to, from);
        return;
    }
    to->flags |= from->flags & ((uint32_t)BODY_FLAGS | NAME_SYMBOL);
    if (from->flags & BODY_LINES)
        to->compiler = from->compiler;
    add_sites(pool, &to->lines, &from->lines);
    add_sites(pool, &to->probes, &from->probes);
    add_sites(pool, &to->inner_lines, &from->inner_lines);
    for (size_t i = 0; i < from->checksums.count; i++)
        POOL_ADD(pool, to->checksums, from->checksums.items[i]);
    for (size_t i = 0; i < from->definitions.count; i++)
        POOL_ADD(pool, to->definitions, from->definitions.items[i]);
}

static int compare_callees(const void *left, const void *right) {
    const struct callee *a = left, *b = right;
    return ORDER(a->function, b->function);
}

static void list_callees(struct pool *pool, struct function *function) {
    for (size_t i = 0; i < function->lines.count; i++) {
        struct site site = function->lines.items[i];
        if (site.callee != SPROF42_NONE)
            POOL_ADD(pool, function->callees, (struct callee){site.callee, site.line});
    }
    LIST_SORT(function->callees, compare_callees);
}

const struct callee *program_callee(const struct program *program, const struct function *caller,
                                    const struct function *callee) {
    struct callee wanted = {.function = (uint32_t)(callee - program->functions.items)};
    return caller->callees.count ? bsearch(&wanted, caller->callees.items, caller->callees.count,
                                           sizeof wanted, compare_callees)
                                 : NULL;
}

static int compare_spans(const void *left, const void *right) {
    const struct code_span *a = left, *b = right;
    if (a->low != b->low)
        return ORDER(a->low, b->low);
    return a->copy != b->copy ? ORDER(a->copy, b->copy) : ORDER(a->location.line, b->location.line);
}

static void sort_spans(span_list *spans) {
    LIST_SORT(*spans, compare_spans);
    uint64_t reach = 0;
    for (size_t i = 0; i < spans->count; i++) {
        reach = spans->items[i].high > reach ? spans->items[i].high : reach;
        spans->items[i].reach = reach;
    }
}

/* The compiler of the most locations, and of two equals the lower release, so that the order of
 * linking plays no part. */
static struct compiler main_compiler(struct program *program) {
    struct key_table seen = {0};
    LIST(uint64_t) locations = {0};
    struct compiler best = program->built_by;
    uint64_t best_key = 0, most = 0;
    for (size_t i = 0; i < program->functions.count; i++) {
        const struct function *function = &program->functions.items[i];
        if (!(function->flags & BODY_LINES))
            continue;
        uint64_t key = (uint64_t)function->compiler.family << 48 |
                       (uint64_t)function->compiler.rust_minor << 32 | function->compiler.major;
        uint32_t number = key_table_add(&program->pool, &seen, key);
        if (number == locations.count)
            POOL_ADD(&program->pool, locations, 1);
        uint64_t sum = locations.items[number] += function->lines.count;
        if (sum > most || (sum == most && key < best_key)) {
            best = function->compiler;
            best_key = key;
            most = sum;
        }
    }
    return best;
}

void program_finish(struct program *program) {
    struct function *all = program->functions.items;
    size_t count = program->functions.count;
    for (size_t i = 0; i < count; i++) {
        sites_finish(&all[i].probes);
        count_probes(&all[i]);
        if (all[i].checksums.count && has_other_checksum(&all[i]))
            all[i].flags |= BODY_OTHER_CHECKSUM;
    }
    for (size_t i = 0; i < count; i++)
        if (all[i].through_uniq != i)
            add_body(&program->pool, &all[all[i].through_uniq], &all[i]);
    for (size_t i = 0; i < count; i++)
        if (all[i].through_uniq == i && all[i].stem != i)
            add_body(&program->pool, &all[all[i].stem], &all[i]);
    for (size_t i = 0; i < count; i++) {
        sites_finish(&all[i].lines);
        sites_finish(&all[i].probes);
        sites_finish(&all[i].inner_lines);
        list_callees(&program->pool, &all[i]);
    }
    for (size_t i = 0; i < program->copies.count; i++) {
        struct copy *copy = &program->copies.items[i];
        copy->lacks_start |= all[copy->function].flags & BODY_OUTLINED && copy->entry;
    }
    sort_spans(&program->line_spans);
    sort_spans(&program->probe_spans);
    program->built_by = main_compiler(program);
}

struct sprof42_name function_name(const struct program *program, uint32_t function) {
    const struct function *entry = program_function(program, function);
    return entry->name ? sprof42_name_of(entry->name) : (struct sprof42_name){.md5 = entry->md5};
}
