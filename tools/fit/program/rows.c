#include "fit/program/unit.h"

enum {
    /* Identical code folding gives one row to several functions, though never to this many. */
    VISITS_FOR_EACH_ROW = 256,
    FREE_VISITS = 1 << 20,
};

void rows_read(struct unit *unit, uint64_t line_table) {
    unit->fault = line_table_rows(unit->binary, line_table, &unit->rows);
    unit->rows_to_visit = FREE_VISITS + (uint64_t)VISITS_FOR_EACH_ROW * unit->rows.count;
}

/* The number of rows at or before the address. The last of them describes it. */
static size_t rows_through(const struct unit *unit, uint64_t address) {
    size_t low = 0, high = unit->rows.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (unit->rows.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint16_t offset_in(const struct copy *copy, uint32_t source_line) {
    return (source_line - copy->start) & LINE_MASK;
}

struct sprof42_location unit_add_site(struct unit *unit, uint32_t copy, uint32_t source_line,
                                      uint32_t discriminator, enum site_kind kind,
                                      uint32_t callee) {
    const struct copy *in = &unit->program->copies.items[copy];
    struct function *function = &unit->program->functions.items[in->function];
    struct decoded_discriminator decoded = lookup_discriminator(unit->compiler, discriminator);
    if (decoded.is_probe)
        unit->body_flags |= BODY_PACKED_PROBES;
    if (decoded.is_probe ? decoded.base : discriminator)
        unit->body_flags |= BODY_DISCRIMINATORS;
    struct site site = {offset_in(in, source_line), (uint16_t)kind, decoded.base, callee};
    if (source_line)
        sites_add(&function->lines, site);
    else
        function->flags |= BODY_LINE_ZERO;
    return (struct sprof42_location){site.line, decoded.written};
}

static void add_row(struct unit *unit, const struct row *row, struct copy_range part) {
    struct program *program = unit->program;
    struct sprof42_location location =
        unit_add_site(unit, part.copy, row->line, row->discriminator, SITE_CODE, SPROF42_NONE);
    struct decoded_discriminator decoded = lookup_discriminator(unit->compiler, row->discriminator);
    uint32_t outermost = unit->ranges.items[0].copy;
    if (part.copy != outermost) {
        const struct copy *top = &program->copies.items[outermost];
        sites_add(&program->functions.items[top->function].inner_lines,
                  (struct site){offset_in(top, row->line), SITE_CODE, decoded.base, SPROF42_NONE});
    }
    program->clang_rows += unit->compiler.family == SPROF42_LLVM;
    if (program->keeps_addresses)
        LIST_ADD(program->line_spans, (struct code_span){.low = part.low,
                                                         .high = part.high,
                                                         .copy = part.copy,
                                                         .factor = decoded.factor,
                                                         .location = location,
                                                         .source_line = row->line});
}

/* Of several rows at one address only the last describes any code. */
static void add_rows(struct unit *unit, struct copy_range range) {
    size_t next = rows_through(unit, range.low);
    for (size_t i = next ? next - 1 : 0; i < unit->rows.count && !unit->fault; i++) {
        const struct row *row = &unit->rows.items[i];
        if (row->address >= range.high)
            break;
        if (!unit->rows_to_visit--)
            unit->fault = "hundreds of functions claim the same code";
        struct copy_range part = range;
        if (row->address > part.low)
            part.low = row->address;
        if (i + 1 < unit->rows.count && row[1].address < part.high)
            part.high = row[1].address;
        if (part.low < part.high && !row->ends_sequence)
            add_row(unit, row, part);
    }
}

/* ---- The innermost copy at each address ---- */

/* The code from `low` to that of the next piece, within which no range starts or ends. */
struct piece {
    uint64_t low;
    uint32_t copy;
    size_t next_free; /* itself while it has no copy, and otherwise a later piece */
};

typedef LIST(struct piece) piece_list;

static int compare_pieces(const void *left, const void *right) {
    const struct piece *a = left, *b = right;
    return ORDER(a->low, b->low);
}

/* The number of pieces that start at or before the address. */
static size_t pieces_through(const piece_list *pieces, uint64_t address) {
    size_t low = 0, high = pieces->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pieces->items[middle].low <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t first_free(struct piece *pieces, size_t at) {
    while (pieces[at].next_free != at)
        at = pieces[at].next_free = pieces[pieces[at].next_free].next_free;
    return at;
}

/* The last piece only marks the end, and never has a copy. */
static piece_list cut_into_pieces(const struct unit *unit) {
    piece_list pieces = {0};
    for (size_t i = 0; i < unit->ranges.count; i++) {
        LIST_ADD(pieces, (struct piece){.low = unit->ranges.items[i].low, .copy = SPROF42_NONE});
        LIST_ADD(pieces, (struct piece){.low = unit->ranges.items[i].high, .copy = SPROF42_NONE});
    }
    LIST_SORT(pieces, compare_pieces);
    size_t kept = 0;
    for (size_t i = 0; i < pieces.count; i++) {
        if (kept && pieces.items[kept - 1].low == pieces.items[i].low)
            continue;
        pieces.items[kept] = pieces.items[i];
        pieces.items[kept].next_free = kept;
        kept++;
    }
    pieces.count = kept;

    /* From the last range to the first, so that an inlined copy claims before its caller. */
    for (size_t i = unit->ranges.count; kept && i--;) {
        struct copy_range range = unit->ranges.items[i];
        size_t at = pieces_through(&pieces, range.low) - 1;
        while (pieces.items[at = first_free(pieces.items, at)].low < range.high) {
            pieces.items[at].copy = range.copy;
            pieces.items[at].next_free = at + 1;
        }
    }
    return pieces;
}

static void add_call(struct unit *unit, const piece_list *pieces, struct call call) {
    size_t piece = pieces_through(pieces, call.address), row = rows_through(unit, call.address);
    if (!piece || !row || pieces->items[piece - 1].copy == SPROF42_NONE)
        return;
    const struct row *at = &unit->rows.items[row - 1];
    if (!at->ends_sequence)
        unit_add_site(unit, pieces->items[piece - 1].copy, at->line, at->discriminator, SITE_CALL,
                      call.callee);
}

void rows_share_out(struct unit *unit) {
    piece_list pieces = cut_into_pieces(unit);
    for (size_t i = 0; i + 1 < pieces.count; i++) {
        const struct piece *piece = &pieces.items[i];
        if (piece->copy != SPROF42_NONE)
            add_rows(unit, (struct copy_range){piece->low, piece[1].low, piece->copy});
    }
    for (size_t i = 0; i < unit->calls.count; i++)
        add_call(unit, &pieces, unit->calls.items[i]);
    free(pieces.items);
    unit->ranges.count = unit->calls.count = 0;
}
