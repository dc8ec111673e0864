/* What lies at an address. */
#include "program/read/reading.h"

#include "program/read/names.h"

void binary_add_symbol(struct binary *binary, struct sprof42_name name, uint64_t address,
                       uint64_t size) {
    struct program *program = binary->program;
    uint32_t function = program_define(program, name);
    program->functions.items[function].flags |= NAME_SYMBOL;
    POOL_ADD(&program->pool, binary->layout.symbols,
             (struct symbol){.address = address, .size = size, .function = function});
    if (binary->linked_by_gold)
        key_table_add(binary->pool, &binary->symbol_stems, sprof42_name_md5(name_stem(name)));
}

static int compare_symbols(const void *left, const void *right) {
    const struct symbol *a = left, *b = right;
    return a->address != b->address ? ORDER(a->address, b->address)
                                    : ORDER(a->function, b->function);
}

void binary_sort(struct binary *binary) {
    LIST_SORT(binary->layout.symbols, compare_symbols);
    LIST_SORT(binary->code, compare_first_numbers);
}

size_t layout_symbol_from(const struct layout *layout, uint64_t address) {
    return LIST_COUNT_BELOW(layout->symbols, address);
}

bool binary_has_code_at(const struct binary *binary, uint64_t address) {
    size_t started = LIST_COUNT_BELOW(binary->code, address + 1);
    return started && address < binary->code.items[started - 1].high;
}

static int compare_low(const void *item, const void *last) {
    const struct code_span *span = item;
    return span->low <= *(const uint64_t *)last ? -1 : 1;
}

struct span_range spans_between(const span_list *spans, uint64_t low, uint64_t last) {
    size_t first = LIST_COUNT_BELOW(*spans, low + 1), end = LIST_FROM(*spans, &last, compare_low);
    return first < end ? (struct span_range){spans->items + first, spans->items + end}
                       : (struct span_range){0};
}

const char *program_lacks_places(const struct program *program, enum program_places kind) {
    bool probes = kind == PROGRAM_PROBES;
    if (program->is_relocatable)
        return "it is an object file, whose code has no addresses yet";
    if (probes ? program->has_probes : program->has_lines)
        return NULL;
    if (program->unreadable || (!probes && *program->incomplete))
        return program->incomplete;
    return probes ? "it has no .pseudo_probe section (-fpseudo-probe-for-profiling)"
                  : "it has no line table; try --probes";
}

struct question {
    struct program *program;
    const span_list *spans;
    uint64_t address;
    struct program_answer *answer;
};

/* The place has no frames if one of them has no start line. */
static struct program_place place_of(const struct program *program, const struct code_span *span) {
    const struct copy *copies = program->copies.items;
    size_t depth = 0;
    for (uint32_t at = span->copy; at != SPROF42_NONE; at = copies[at].caller, depth++)
        if (copies[at].lacks_start)
            return (struct program_place){0};

    struct program_frame *frames = pool_allocate(program->answer, depth, sizeof *frames);
    struct program_frame *frame = frames + depth;
    struct sprof42_location location = span->location;
    for (uint32_t at = span->copy; at != SPROF42_NONE; at = copies[at].caller) {
        const struct function *function = program_function(program, copies[at].function);
        struct sprof42_name hash = {.md5 = function->md5};
        *--frame = (struct program_frame){function->name ? sprof42_name_of(function->name) : hash,
                                          location};
        location = copies[at].call;
    }
    return (struct program_place){frames, depth, span->source_line, span->factor, span->probe_type};
}

static void find_places(void *context) {
    const struct question *question = context;
    const struct program *program = question->program;
    struct program_answer *answer = question->answer;
    struct span_range spans = spans_between(question->spans, question->address, question->address);
    LIST(struct program_place) places = {0};
    for (const struct code_span *span = spans.first; span != spans.end; span++) {
        if (span->high <= question->address)
            continue;
        struct program_place place = place_of(program, span);
        if (place.depth)
            POOL_ADD(program->answer, places, place);
        else
            answer->unknown = "the debug information has no start line for the function there; "
                              "with -gline-tables-only, clang needs -fdebug-info-for-profiling";
    }
    answer->places = places.items;
    answer->count = places.count;
    if (!places.count && !answer->unknown && program->unreadable)
        answer->unknown = program->incomplete;
}

enum sprof42_status program_locate(struct program *program, enum program_places kind,
                                   uint64_t address, struct program_answer *answer) {
    const span_list *spans = kind == PROGRAM_PROBES ? &program->probe_spans : &program->line_spans;
    *answer = (struct program_answer){0};
    pool_empty(program->answer);
    struct question question = {program, spans, address, answer};
    return pool_try(&program->pool, find_places, &question) ? SPROF42_OK : SPROF42_NO_MEMORY;
}
