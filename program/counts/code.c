/* Where the numbers of a recording lie in the program's code. */
#include "program/counts/recording.h"

enum {
    PAGE = 4096,
    MOST_LABELS = 16,
};

uint64_t base_address(const struct program *program, enum address_base base) {
    const struct layout *layout = &program->layout;
    struct segment code = layout->segments.count ? layout->segments.items[0] : (struct segment){0};
    return base == BASE_CODE   ? code.address / PAGE * PAGE
           : base == BASE_LOAD ? layout->first_loaded
           : base == BASE_FILE ? code.address - code.offset
                               : 0;
}

/* Each segment can lie at another distance from its place in the file. */
uint64_t address_from(const struct program *program, enum address_base base, uint64_t number) {
    const struct layout *layout = &program->layout;
    number += base == BASE_FILE ? 0 : base_address(program, base);
    for (size_t i = 0; i < layout->segments.count; i++) {
        const struct segment *segment = &layout->segments.items[i];
        uint64_t within = number - (base == BASE_FILE ? segment->offset : segment->address);
        if (within < segment->size)
            return segment->address + within;
    }
    return OUTSIDE;
}

const struct symbol *symbol_holding(const struct program *program, uint64_t address) {
    const struct layout *layout = &program->layout;
    size_t started = address == OUTSIDE ? 0 : layout_symbol_from(layout, address + 1);
    /* A label, or an alias that a linker script made, has no size. */
    for (int skipped = 0;
         started && !layout->symbols.items[started - 1].size && skipped < MOST_LABELS; skipped++)
        started--;
    const struct symbol *symbol = started ? &layout->symbols.items[started - 1] : NULL;
    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

struct pair function_around(const struct program *program, uint64_t address) {
    const struct symbol *symbol = symbol_holding(program, address);
    return symbol ? (struct pair){symbol->address, symbol->address + symbol->size - 1}
                  : (struct pair){address, address};
}

struct pair probe_block_around(const struct program *program, uint64_t address) {
    struct pair block = function_around(program, address);
    struct span_range before = spans_between(&program->probe_spans, block.first, address);
    struct span_range after = spans_between(&program->probe_spans, address + 1, block.second);
    const struct code_span *start = NULL;
    while (before.end != before.first && !start)
        if ((--before.end)->probe_type == SPROF42_PROBE_BLOCK)
            start = before.end;
    block.first = start ? start->low : block.first;
    for (const struct code_span *probe = after.first; probe != after.end; probe++) {
        if (probe->probe_type != SPROF42_PROBE_BLOCK)
            continue;
        if (start && probe->low > start->low) {
            block.second = probe->low - 1;
            break;
        }
        start = probe;
    }
    return block;
}

bool range_is_possible(const struct program *program, struct pair range) {
    return range.first <= range.second && range.second != OUTSIDE &&
           symbol_holding(program, range.first) == symbol_holding(program, range.second);
}
