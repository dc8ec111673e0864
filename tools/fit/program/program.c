#include "fit/program/reading.h"

#include "fit/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    CHECKSUM_EDGE_BYTES_SHIFT = 32,
    CHECKSUM_CALLS_SHIFT = 48,
};

/* ---- Entries ---- */

static uint32_t *slot_of(const struct program *program, uint64_t md5) {
    size_t mask = program->slot_count - 1;
    /* A probe's hash is whatever the file says, so it is mixed again. */
    size_t at = (size_t)(md5 * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (program->slots[at] && program->functions.items[program->slots[at] - 1].md5 != md5)
        at = (at + 1) & mask;
    return &program->slots[at];
}

static void grow_slots(struct program *program) {
    free(program->slots);
    program->slot_count = program->slot_count ? 2 * program->slot_count : 64;
    program->slots = must_allocate(program->slot_count, sizeof *program->slots);
    for (uint32_t i = 0; i < program->functions.count; i++)
        *slot_of(program, program->functions.items[i].md5) = i + 1;
}

const struct function *program_function(const struct program *program, uint32_t index) {
    return index == SPROF42_NONE ? NULL : &program->functions.items[index];
}

const struct function *program_find(const struct program *program, uint64_t md5) {
    uint32_t slot = program->slots ? *slot_of(program, md5) : 0;
    return slot ? &program->functions.items[slot - 1] : NULL;
}

const struct function *program_find_name(const struct program *program, struct sprof42_name name) {
    return program_find(program, sprof42_name_md5(name));
}

uint32_t program_entry(struct program *program, struct sprof42_name name) {
    if (2 * program->functions.count >= program->slot_count)
        grow_slots(program);
    uint64_t md5 = sprof42_name_md5(name);
    uint32_t *slot = slot_of(program, md5);
    if (!*slot) {
        uint32_t index = (uint32_t)program->functions.count;
        LIST_ADD(program->functions, (struct function){.md5 = md5,
                                                       .stem = index,
                                                       .through_uniq = index,
                                                       .example = SPROF42_NONE,
                                                       .alias_of = SPROF42_NONE});
        *slot = index + 1;
    }
    struct function *function = &program->functions.items[*slot - 1];
    if (name.text && !function->name)
        function->name = must_have(strndup(name.text, name.size));
    return *slot - 1;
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

void program_add_listed(void *program, struct sprof42_name name) {
    ((struct program *)program)->demangled_names |= sprof42_name_looks_demangled(name);
    program_define(program, name);
}

uint32_t program_add_copy(struct program *program, struct copy copy) {
    return (uint32_t)LIST_ADD(program->copies, copy);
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

/* ---- Finishing ---- */

/* A linker keeps the first descriptor of a name, which may be that of a weak function that it then
 * overrides. Either more bodies than descriptors show that, or a body with more blocks or calls
 * than its checksum counts. */
static bool has_other_checksum(const struct function *function) {
    if (function->checksums.count != 1)
        return function->probe_roots > function->checksums.count;
    uint64_t blocks = 0, calls = 0;
    for (size_t i = 0; i < function->probes.count; i++) {
        const struct site *site = &function->probes.items[i];
        if (!i || site->line != site[-1].line)
            *(site->kind == SITE_CODE ? &blocks : &calls) += 1;
    }
    /* The edges are all counted only in a function without calls: after one that may throw, clang
     * leaves some out. */
    uint64_t checksum = function->checksums.items[0];
    uint64_t counted_calls = checksum >> CHECKSUM_CALLS_SHIFT;
    uint64_t counted_edges = (checksum >> CHECKSUM_EDGE_BYTES_SHIFT) / sizeof(uint32_t);
    return function->probe_roots > 1 || calls > counted_calls ||
           (!counted_calls && blocks > counted_edges + 1);
}

static void add_sites(site_set *to, const site_set *from) {
    for (size_t i = 0; i < from->count; i++)
        sites_add(to, from->items[i]);
}

static void add_body(struct function *to, const struct function *from) {
    to->flags |= from->flags & (uint32_t)BODY_FLAGS;
    if (from->flags & BODY_LINES)
        to->coding = from->coding;
    add_sites(&to->lines, &from->lines);
    add_sites(&to->probes, &from->probes);
    add_sites(&to->inner_lines, &from->inner_lines);
    for (size_t i = 0; i < from->checksums.count; i++)
        LIST_ADD(to->checksums, from->checksums.items[i]);
    for (size_t i = 0; i < from->definitions.count; i++) {
        struct definition definition = from->definitions.items[i];
        definition.file = definition.file ? must_have(strdup(definition.file)) : NULL;
        LIST_ADD(to->definitions, definition);
    }
}

static int compare_callees(const void *left, const void *right) {
    const struct callee *a = left, *b = right;
    return ORDER(a->function, b->function);
}

static void list_callees(struct function *function) {
    for (size_t i = 0; i < function->lines.count; i++) {
        struct site site = function->lines.items[i];
        if (site.callee != SPROF42_NONE)
            LIST_ADD(function->callees, (struct callee){site.callee, site.line});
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

void program_finish(struct program *program) {
    struct function *all = program->functions.items;
    size_t count = program->functions.count;
    for (size_t i = 0; i < count; i++) {
        sites_finish(&all[i].probes);
        if (all[i].checksums.count && has_other_checksum(&all[i]))
            all[i].flags |= BODY_OTHER_CHECKSUM;
    }
    for (size_t i = 0; i < count; i++)
        if (all[i].through_uniq != i)
            add_body(&all[all[i].through_uniq], &all[i]);
    for (size_t i = 0; i < count; i++)
        if (all[i].through_uniq == i && all[i].stem != i)
            add_body(&all[all[i].stem], &all[i]);
    for (size_t i = 0; i < count; i++) {
        sites_finish(&all[i].lines);
        sites_finish(&all[i].probes);
        sites_finish(&all[i].inner_lines);
        list_callees(&all[i]);
    }
    LIST_SORT(program->line_spans, compare_spans);
    LIST_SORT(program->probe_spans, compare_spans);
}

void program_free(struct program *program) {
    for (size_t i = 0; i < program->functions.count; i++) {
        struct function *function = &program->functions.items[i];
        for (size_t j = 0; j < function->definitions.count; j++)
            free(function->definitions.items[j].file);
        free(function->name);
        free(function->short_name);
        free(function->lines.items);
        free(function->probes.items);
        free(function->inner_lines.items);
        free(function->callees.items);
        free(function->definitions.items);
        free(function->checksums.items);
    }
    free(program->functions.items);
    free(program->slots);
    free(program->copies.items);
    free(program->line_spans.items);
    free(program->probe_spans.items);
}
