/* Cuts text into lines, and gives each to the body that its indentation selects. */
#include "formats/text/text_ahead.h"

/* What the lines of one open body have been so far. */
struct text_level {
    size_t indent; /* of the line that opened it */
    bool has_inlinee;
    unsigned metadata; /* bit `1 << kind` */
};

struct text_reader {
    struct decoder *d;
    struct scanner s;
    item_list items;
    frame_list frames;
    VECTOR(struct text_level) levels;
    size_t skip_below;     /* a line at this depth was bad, so deeper ones have no body */
    size_t metadata_depth; /* of the last metadata line since a header or inlinee, or 0 */
    bool seen_content, seen_header, seen_excess;
    bool seen_shallow_checksum; /* indented by one space: only that makes LLVM expect probes */
    struct place title; /* of a first header that may be a title, while no line follows it */
};

static void text_close_function(struct text_reader *r) {
    struct decoder *d = r->d;
    if (r->levels.count == 0)
        return;
    if (r->title.unit)
        report(&d->findings, RULE_TEXT_TITLE, r->title,
               "the first line reads as a function without a body, but looks like a title");
    r->title.unit = 0;
    r->levels.count = 0;
    builder_close(&d->builder);
    decoder_accept(d, true, (uint64_t)(r->s.start - (const char *)d->data));
}

static bool text_enter(struct text_reader *r, struct sprof42_location location, uint32_t name,
                       uint64_t total, size_t indent, struct place place) {
    struct decoder *d = r->d;
    r->metadata_depth = 0;
    return name != NONE && builder_enter(&d->builder, location, name, total, place) &&
           PUSH(d->memory, r->levels, (struct text_level){.indent = indent});
}

static bool text_header(struct text_reader *r, struct header header, struct place place) {
    struct sprof42_name name = header.name;
    uint32_t context = NONE, id = NONE;
    if (has_prefix(name.text, name.size, "[")) {
        r->s.pos = name.text;
        r->s.end = name.text + name.size;
        context = scan_context(&r->s, &r->frames);
        id = context == NONE ? NONE : LAST(r->frames).name;
        decoder_note(r->d, TRAIT_TEXT_CONTEXTS, true);
    } else {
        id = scanner_intern(&r->s, name);
    }
    if (!r->seen_content && context == NONE && id != NONE && memchr(name.text, ' ', name.size))
        r->title = place;

    builder_begin(&r->d->builder, context, header.head);
    return text_enter(r, (struct sprof42_location){0, 0}, id, header.total, 0, place);
}

static void text_metadata(struct text_reader *r, const struct line *line, struct place place) {
    static const char *const names[] = {"!CFGChecksum", "!Attributes", "!Flat"};
    struct decoder *d = r->d;
    struct sprof42_instance *instance = builder_instance(&d->builder);
    enum line_kind kind = line->kind;
    unsigned earlier = LAST(r->levels).metadata;
    if (earlier >> kind & 1) /* !Flat has no value that a second one could replace */
        report(&d->findings, kind == LINE_FLAT ? RULE_ORDER_METADATA : RULE_DUP_METADATA, place,
               "a second %s line, expected one", names[kind - LINE_CHECKSUM]);
    else if (earlier >> kind)
        report(&d->findings, RULE_ORDER_METADATA, place,
               "%s follows other metadata, expected !CFGChecksum, !Attributes, !Flat",
               names[kind - LINE_CHECKSUM]);
    decoder_note(d, TRAIT_TEXT_ATTRIBUTES_FIRST, instance->attributes);
    decoder_note(d, TRAIT_TEXT_CHECKSUM_LINE, kind == LINE_CHECKSUM);
    decoder_note(d, TRAIT_TEXT_ATTRIBUTES_LINE, kind == LINE_ATTRIBUTES);
    decoder_note(d, TRAIT_TEXT_FLAT_LINE, kind == LINE_FLAT);
    decoder_note(d, TRAIT_INLINEE_METADATA, line->depth > 1);
    r->seen_shallow_checksum |= kind == LINE_CHECKSUM && line->depth == 1 && line->number > 0;
    if (kind == LINE_CHECKSUM) /* DUP-METADATA: a line with 0 replaces nothing */
        instance->checksum = line->number ? line->number : instance->checksum;
    else if (kind == LINE_ATTRIBUTES)
        instance->attributes = (uint32_t)line->number;
    else
        d->profile->declared |= HAD_FLAT_HINT;
    LAST(r->levels).metadata |= 1U << kind;
    r->metadata_depth = line->depth;
}

/* Records come first and metadata last. Any other order is the validator's. */
HOT void text_judge_order(struct text_reader *r, const struct line *line, struct place place) {
    struct findings *f = &r->d->findings;
    struct text_level *level = &LAST(r->levels);
    enum line_kind kind = line->kind;
    if (level->metadata || line->depth == r->metadata_depth)
        report(f, RULE_TEXT_AFTER_METADATA, place,
               "a body line follows metadata, expected the metadata last");
    if (kind == LINE_RECORD && level->has_inlinee)
        report(f, RULE_ORDER_RECORDS, place,
               "the record at %s follows an inlinee, expected it first",
               show_location(line->location).text);
    level->has_inlinee |= kind == LINE_INLINEE;
}

/* Excess is reported once, so that it does not crowd out the lines that it sends astray. */
HOT void text_judge_indent(struct text_reader *r, size_t depth, struct place place) {
    struct builder *b = &r->d->builder;
    if (depth <= LAST(r->levels).indent) {
        report(b->findings, RULE_TEXT_INDENT, place,
               "the line is indented no deeper than the inlinee %s, yet is credited to it, as LLVM "
               "does: "
               "each space counts as one level",
               show_name(b->profile, builder_instance(b)->name).text);
    } else if (depth > r->levels.count && !r->seen_excess) {
        report(b->findings, RULE_TEXT_INDENT, place,
               "the line is indented by %zu spaces, expected %zu: one for each level", depth,
               r->levels.count);
        r->seen_excess = true;
    }
}

static inline uint32_t item_name(struct text_reader *r, const struct line_item *item) {
    return item->id != NONE ? item->id : scanner_intern(&r->s, item->name);
}

/* False if the line should have opened a body, and could not. */
HOT bool text_body_line(struct text_reader *r, const struct line *line, struct place place) {
    struct builder *b = &r->d->builder;
    size_t depth = line->depth;
    for (; r->levels.count > depth; r->levels.count--)
        builder_leave(b);
    text_judge_indent(r, depth, place);
    if (line->kind >= LINE_CHECKSUM) {
        text_metadata(r, line, place);
        return true;
    }
    text_judge_order(r, line, place);
    if (line->kind == LINE_INLINEE)
        return text_enter(r, line->location, item_name(r, line->items), line->items->count, depth,
                          place);
    builder_record(b, line->location, line->number,
                   line->kind == LINE_VTABLES ? VTABLE_SITES : BODY_RECORDS, place);
    for (size_t i = 0; i < line->item_count; i++) {
        const struct line_item *item = &line->items[i];
        uint32_t name = item_name(r, item);
        if (name != NONE)
            builder_target(b, name, item->count, scanner_place(&r->s, item->name.text));
    }
    return true;
}

/* `blanks` is where the line's trailing spaces and tabs begin, and `end` where they end. */
static void text_judge_blanks(struct text_reader *r, const char *blanks, const char *end,
                              bool spaces_allowed) {
    bool tab = memchr(blanks, '\t', (size_t)(end - blanks));
    if (tab || !spaces_allowed)
        report(&r->d->findings, RULE_TEXT_TRAILING_SPACE, scanner_place(&r->s, blanks),
               "the line has a trailing %s, expected it to end there",
               *blanks == '\t' ? "tab" : "space");
}

static void text_filler_line(struct text_reader *r, const char *start, const char *end) {
    struct decoder *d = r->d;
    struct scanner *s = &r->s;
    bool blank = s->pos == s->end, indented = start < end && *start == ' ';
    if (blank)
        text_judge_blanks(r, start, end, true);
    if (indented && !r->seen_header)
        report(&d->findings, RULE_TEXT_PREAMBLE, scanner_place(s, start),
               "a %s before the first header is indented, expected it in column 1",
               blank ? "blank line" : "comment");
    else
        report(&d->findings, RULE_TEXT_COMMENT, scanner_place(s, blank ? start : s->pos),
               "a %s, which canonical text does not have", blank ? "blank line" : "comment");
    decoder_note(d, TRAIT_TEXT_SPACES_LINE, blank && indented);
}

/* Gives the end of the line without its CR, or NULL if it holds a byte that none may. */
static const char *text_judge_bytes(struct text_reader *r, const char *end, const char *file_end) {
    struct findings *f = &r->d->findings;

    const char *nul = find_byte(r->s.start, end, '\0'), *cr = find_byte(r->s.start, end, '\r');
    bool has_nul = nul < end, has_cr = cr < end, crlf = cr + has_cr == end && end < file_end;
    if (has_nul)
        report(f, RULE_TEXT_ENCODING, scanner_place(&r->s, nul), "found a NUL byte, expected text");
    if (has_cr)
        report(f, crlf ? RULE_TEXT_CRLF : RULE_TEXT_LINE_END, scanner_place(&r->s, cr), "%s",
               crlf ? "the line ends with CRLF, expected LF"
                    : "found a carriage return (CR) alone, expected lines to end with LF or CRLF");
    if (has_nul || (has_cr && !crlf))
        return NULL;
    return has_cr ? cr : end;
}

/* `line` is NULL if the line could not be parsed. */
HOT void text_indented_line(struct text_reader *r, const struct line *line, size_t depth,
                            struct place place) {
    r->title.unit = 0;
    if (depth > r->skip_below)
        return;
    r->skip_below = SIZE_MAX;
    if (!line || !text_body_line(r, line, place))
        r->skip_below = r->levels.count > 0 ? depth : 0;
}

/* The next two parse a line whose trailing blanks run from the scanner's end to `end`. */
static void text_header_line(struct text_reader *r, const char *end) {
    struct scanner *s = &r->s;
    struct place place = scanner_place(s, s->pos);
    text_close_function(r);
    struct header header = scan_header(s);
    if (s->end < end && !s->failed)
        text_judge_blanks(r, s->end, end, false);
    r->skip_below = !s->failed && text_header(r, header, place) ? SIZE_MAX : 0;
}

static void text_parse_body_line(struct text_reader *r, size_t depth, const char *end) {
    struct scanner *s = &r->s;
    const char *blanks = s->end;
    struct place place = scanner_place(s, s->pos);
    struct line line = scan_body_line(s, depth, blanks < end && *blanks == ' ', &r->items);
    if (blanks < end && !s->failed)
        text_judge_blanks(r, blanks, end, line.kind == LINE_VTABLES);
    if (blanks + 1 < end && !s->failed && line.kind == LINE_VTABLES)
        report(&r->d->findings, RULE_TEXT_SPELLING, scanner_place(s, blanks + 1),
               "several spaces end a vtable line, expected one");
    text_indented_line(r, s->failed ? NULL : &line, depth, place);
}

static void text_content_line(struct text_reader *r, size_t depth, const char *end) {
    struct scanner *s = &r->s;
    struct place place = scanner_place(s, s->pos);
    if (*s->pos == '\t' || has_prefix(s->pos, (size_t)(end - s->pos), NO_BREAK_SPACE)) {
        report(&r->d->findings, RULE_TEXT_TAB, place,
               "the line is indented with a %s, expected spaces",
               *s->pos == '\t' ? "tab" : "no-break space");
        text_indented_line(r, NULL, depth + 1, place);
    } else if (depth == 0) {
        text_header_line(r, end);
        r->seen_header = true;
    } else if (!r->seen_content) {
        scanner_expected(s, s->start, "a header, name:total:head, in column 1");
        text_indented_line(r, NULL, depth, place);
    } else {
        text_parse_body_line(r, depth, end);
    }
    r->seen_content = true;
}

static void text_line(struct text_reader *r, const char *start, const char *end) {
    struct scanner *s = &r->s;
    for (; has_prefix(start, (size_t)(end - start), BYTE_ORDER_MARK); start += 3)
        report(&r->d->findings, RULE_TEXT_BOM, scanner_place(s, start),
               "the line starts with a UTF-8 byte-order mark, which LLVM takes for part of a name");
    const char *first = start, *last = end;
    while (last > first && (last[-1] == ' ' || last[-1] == '\t'))
        last--;
    while (first < last && *first == ' ')
        first++;
    s->pos = first;
    s->end = last;
    if (first == last || *first == '#')
        text_filler_line(r, start, end);
    else
        text_content_line(r, (size_t)(first - start), end);
}

/* Whether the counts and inlinee totals of the open body, which was just given a record, add up to
 * its total. */
static bool text_body_adds_up(const struct builder *b) {
    const struct store *s = &b->profile->store;
    uint64_t sum = 0;
    bool saturated = false;
    for (size_t i = 0; i < b->record_origins.count; i++)
        if (b->record_origins.at[i].owner == b->last_owner)
            sum = count_add(sum, s->records.at[b->first_record + i].count, &saturated);
    for (size_t i = LAST(b->open.path) + 1; i < s->instances.count; i += s->instances.at[i].extent)
        sum = count_add(sum, s->instances.at[i].total, &saturated);
    return sum == builder_instance(b)->total;
}

/* Judges a last line that has no line feed. `added_record` says that it gave a record or site. */
static void text_judge_end(struct text_reader *r, const char *end, bool added_record) {
    struct decoder *d = r->d;
    const char *first = r->s.start;
    while (first < end && *first == ' ')
        first++;
    bool ends_in_number = first < end && *first != '#' && is_digit(end[-1]);
    bool ends_in_count = added_record && LAST(d->profile->store.records).target_count == 0;
    if (!ends_in_number || (ends_in_count && text_body_adds_up(&d->builder)))
        report(&d->findings, RULE_TEXT_FINAL_NEWLINE, scanner_place(&r->s, end),
               "the last line has no final newline: its last number is whole, but later lines may "
               "have been cut off");
    else
        report(&d->findings, RULE_TEXT_CUT, scanner_place(&r->s, end),
               "the last line has no final newline, and %s, so the file may be cut short: compare "
               "it with what the producer wrote, and add the newline if it is whole",
               ends_in_count ? "the counts of its body do not add up to the total"
                             : "nothing shows that its last number is whole");
}

static void text_any_line(struct text_reader *r, const char *feed, const char *file_end) {
    r->s =
        (struct scanner){r->d, r->s.start, r->s.start, feed, r->s.origin, RULE_TEXT_SYNTAX, false};
    const char *end = text_judge_bytes(r, feed, file_end);
    if (!end) { /* it may have been a header, so the lines below it have no body */
        r->skip_below = 0;
        r->seen_content = true;
        return;
    }
    size_t records = r->d->profile->store.records.count;
    text_line(r, r->s.start, end);
    if (feed == file_end && r->seen_content && !r->d->memory->failed)
        text_judge_end(r, feed, r->d->profile->store.records.count > records);
}

static void text_lines(struct text_reader *r, const char *pos, const char *file_end) {
    struct decoder *d = r->d;
    struct batch_source source;
    batches_begin(&source, d, pos, file_end);
    r->s = (struct scanner){.decoder = d, .origin = text_place(0, 1)};
    for (const struct line_batch *batch; !d->memory->failed && (batch = batches_next(&source));) {
        for (const struct batch_line *cut = batch->lines; cut < batch->lines + batch->line_count;
             cut++) {
            uint32_t number = ++r->s.origin.unit;
            r->s.start = cut->start;
            if (cut->parsed && r->seen_content)
                text_indented_line(r, &cut->line, cut->line.depth,
                                   text_place(number, 1 + cut->line.depth));
            else
                text_any_line(r, cut->feed, file_end);
            if (d->memory->failed)
                break;
        }
    }
    batches_end(&source);
}

void text_read(struct decoder *d) {
    struct text_reader r = {.d = d, .skip_below = SIZE_MAX};
    const char *text = (const char *)d->data, *encoding = text_wide_encoding(text, d->size);
    d->findings.in_text = true;
    if (encoding) {
        report(&d->findings, RULE_TEXT_ENCODING, text_place(1, 1),
               "the file is %s, expected UTF-8 or ASCII", encoding);
        return;
    }
    text_lines(&r, text, text + d->size);
    text_close_function(&r);
    decoder_note(d, TRAIT_TEXT_DEEP_CHECKSUMS,
                 d->profile->derived & SPROF42_PROBES && !r.seen_shallow_checksum);
    if (!r.seen_content)
        report(&d->findings, RULE_FILE_EMPTY, NO_PLACE, "the file is empty%s, expected a profile",
               d->size ? " but for comments and blank lines" : "");
    RELEASE(d->memory, r.items);
    RELEASE(d->memory, r.frames);
    RELEASE(d->memory, r.levels);
}
