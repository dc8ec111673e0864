#include "program/read/unit.h"

enum {
    /* Identical code folding gives one row to several functions, though never to this many. */
    VISITS_FOR_EACH_ROW = 256,
    FREE_VISITS = 1 << 20,
};

void rows_read(struct unit *unit, uint64_t line_table) {
    unit->fault = line_table_read(unit->binary, line_table, &unit->lines);
    unit->rows_to_visit = FREE_VISITS + (uint64_t)VISITS_FOR_EACH_ROW * unit->lines.rows.count;
}

static const struct copy *outermost_copy(const struct unit *unit) {
    return &unit->program->copies.items[unit->ranges.items[0].copy];
}

static const struct sequence *sequence_from(const struct unit *unit, uint64_t address) {
    return line_table_sequence(&unit->lines, address, outermost_copy(unit)->start);
}

/* The last row at or before the address, which describes it; or else the sequence's first. */
static const struct row *row_at(const struct unit *unit, const struct sequence *sequence,
                                uint64_t address) {
    const struct row *rows = &unit->lines.rows.items[sequence->first_row];
    size_t through = search_from(rows, sequence->row_count, sizeof *rows, &(uint64_t){address + 1},
                                 compare_first_numbers);
    return through ? &rows[through - 1] : rows;
}

uint32_t rows_first_line(const struct unit *unit, uint64_t address) {
    const struct sequence *sequence = line_table_sequence(&unit->lines, address, 0);
    if (!sequence)
        return 0;
    const struct row *rows = &unit->lines.rows.items[sequence->first_row];
    size_t at =
        search_from(rows, sequence->row_count, sizeof *rows, &address, compare_first_numbers);
    return at < sequence->row_count && rows[at].address == address ? rows[at].line : 0;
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
    if (in->lacks_start)
        return (struct sprof42_location){0};
    if (source_line)
        sites_add(&unit->program->pool, &function->lines, site);
    else
        function->flags |= BODY_LINE_ZERO;
    return (struct sprof42_location){site.line, decoded.written};
}

/* Most rows differ from the one before only in their column, and then extend its span. */
static void add_span(struct program *program, struct code_span span) {
    struct code_span *last = program->line_spans.count ? &LIST_LAST(program->line_spans) : NULL;
    if (last && last->high == span.low && last->copy == span.copy &&
        last->source_line == span.source_line && last->factor == span.factor &&
        last->location.discriminator == span.location.discriminator)
        last->high = span.high;
    else
        POOL_ADD(&program->pool, program->line_spans, span);
}

static void add_row(struct unit *unit, const struct row *row, struct copy_range part) {
    struct program *program = unit->program;
    struct sprof42_location location =
        unit_add_site(unit, part.copy, row->line, row->discriminator, SITE_CODE, SPROF42_NONE);
    struct decoded_discriminator decoded = lookup_discriminator(unit->compiler, row->discriminator);
    const struct copy *top = outermost_copy(unit);
    if (part.copy != unit->ranges.items[0].copy) {
        sites_add(&program->pool, &program->functions.items[top->function].inner_lines,
                  (struct site){offset_in(top, row->line), SITE_CODE, decoded.base, SPROF42_NONE});
    }
    program->clang_rows += unit->compiler.family == SPROF42_LLVM;
    if (program->keeps_addresses)
        add_span(program, (struct code_span){.low = part.low,
                                             .high = part.high,
                                             .copy = part.copy,
                                             .factor = decoded.factor,
                                             .location = location,
                                             .source_line = row->line});
}

static bool may_visit(struct unit *unit) {
    if (!unit->rows_to_visit)
        unit->fault = "hundreds of functions claim the same code";
    else
        unit->rows_to_visit--;
    return !unit->fault;
}

static void add_sequence(struct unit *unit, const struct sequence *sequence,
                         struct copy_range range) {
    const struct row *end = &unit->lines.rows.items[sequence->first_row] + sequence->row_count;
    for (const struct row *row = row_at(unit, sequence, range.low);
         row < end && row->address < range.high && may_visit(unit); row++) {
        uint64_t high = row + 1 < end ? row[1].address : sequence->high;
        struct copy_range part = {row->address > range.low ? row->address : range.low,
                                  high < range.high ? high : range.high, range.copy};
        if (part.low < part.high)
            add_row(unit, row, part);
    }
}

static void add_rows(struct unit *unit, struct copy_range range) {
    while (range.low < range.high) {
        const struct sequence *sequence = sequence_from(unit, range.low);
        if (!sequence || !may_visit(unit))
            return;
        add_sequence(unit, sequence, range);
        range.low = sequence->high;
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

/* The number of pieces that start at or before the address. */
static size_t pieces_through(const piece_list *pieces, uint64_t address) {
    return LIST_COUNT_BELOW(*pieces, address + 1);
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
        POOL_ADD(unit->binary->pool, pieces,
                 (struct piece){.low = unit->ranges.items[i].low, .copy = SPROF42_NONE});
        POOL_ADD(unit->binary->pool, pieces,
                 (struct piece){.low = unit->ranges.items[i].high, .copy = SPROF42_NONE});
    }
    LIST_SORT(pieces, compare_first_numbers);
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
    size_t piece = pieces_through(pieces, call.address);
    if (!pieces->count || !piece || pieces->items[piece - 1].copy == SPROF42_NONE)
        return;
    const struct sequence *sequence = sequence_from(unit, call.address);
    if (!sequence || sequence->low > call.address)
        return;
    const struct row *row = row_at(unit, sequence, call.address);
    unit_add_site(unit, pieces->items[piece - 1].copy, row->line, row->discriminator, SITE_CALL,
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
    pool_release(pieces.items);
    unit->ranges.count = unit->calls.count = 0;
}
