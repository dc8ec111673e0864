#include "support/listing/listing.h"

#include "support/escape.h"
#include "support/listing/trace.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_INDENT = 24, /* levels, so that the listing grows linearly with the depth */
    NOTE_COLUMN = 48,
    GAP_ROW = 12,
    STORED_ROW = 40,
};

/* Walks one space from its start to its end. */
struct lister {
    FILE *stream;
    const struct trace *trace;
    const uint8_t *bytes;
    uint64_t size;
    struct spot at;
    size_t next_mark;
    uint32_t depth;
    const char *formula;     /* for the field at `at`, or NULL */
    uint32_t stream_section; /* of the zlib stream at `at`, if there is one */
};

static struct lister lister_of(FILE *stream, const struct trace *trace, uint32_t space) {
    struct spot start = {space, 0};
    return (struct lister){.stream = stream,
                           .trace = trace,
                           .bytes = trace_space(trace, space)->bytes,
                           .size = trace_space(trace, space)->size,
                           .at = start,
                           .next_mark = LIST_FROM(trace->marks, &start, spot_compare)};
}

/* Like the three after it, returns how many columns it took. */
static int print_indent(const struct lister *p, uint32_t extra) {
    uint32_t depth = extra < MAX_INDENT ? p->depth + extra : p->depth + MAX_INDENT;
    return fprintf(p->stream, "%*s", 2 * (int)depth, "");
}

static int print_hex(const struct lister *p, uint64_t offset, uint64_t size, const char *between) {
    for (uint64_t i = 0; i < size; i++)
        fprintf(p->stream, "%s%02x", i ? between : " ", p->bytes[offset + i]);
    return size < NOTE_COLUMN ? 3 * (int)size : NOTE_COLUMN;
}

/* "##" is never written, because it starts the markers that CI services obey. */
static int print_string(const struct lister *p, uint64_t size) {
    fputs(" \"", p->stream);
    for (const uint8_t *c = p->bytes + p->at.offset, *end = c + size; c < end; c++) {
        if (*c == '"' || *c == '\\' || *c == '\n')
            fprintf(p->stream, "\\%c", *c == '\n' ? 'n' : *c);
        else if (*c < ' ' || *c > '~' || (*c == '#' && c + 1 < end && c[1] == '#'))
            fprintf(p->stream, "\\x%02x", *c);
        else
            fputc(*c, p->stream);
    }
    fputc('"', p->stream);
    return size < NOTE_COLUMN ? (int)size + 3 : NOTE_COLUMN;
}

static bool reads_better_in_hex(struct trace_field field) {
    static const char *const names[] = {"magic", "section_flags", "location"};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        if (field_is(field, names[i]))
            return true;
    }
    /* These are no amounts: GCC's version "*704", and the index of an unknown file. */
    bool word = field.coding == SPROF42_CODING_U32;
    return field_is_tag(field) || (word && field_is(field, "version") && field.value > UINT8_MAX) ||
           (field_is(field, "file_index") && field.value == UINT32_MAX);
}

static int print_number(const struct lister *p, struct trace_field field) {
    bool uleb = field.coding == SPROF42_CODING_ULEB;
    int width = fprintf(p->stream, " %s ", uleb ? "uleb" : field.size == 4 ? "u32" : "u64");
    if (p->formula)
        width += fprintf(p->stream, "%s", p->formula);
    else if (reads_better_in_hex(field))
        width += fprintf(p->stream, "0x%" PRIx64, field.value);
    else
        width += fprintf(p->stream, "%" PRIu64, field.value);
    if (uleb && field.size > 1 && p->bytes[field.at.offset + field.size - 1] == 0)
        width += fprintf(p->stream, " width %" PRIu64, field.size);
    return width;
}

/* Ends the line of a field with its offset, and steps over it. */
static void finish_line(struct lister *p, int width, uint64_t size, const char *note) {
    fprintf(p->stream, "%*s# 0x%" PRIx64 "%s", width < NOTE_COLUMN ? NOTE_COLUMN - width : 1, "",
            p->at.offset, note ? " " : "");
    escape_string(p->stream, ESCAPE_TERMINAL, note ? note : "");
    fputc('\n', p->stream);
    p->at.offset += size;
    p->formula = NULL;
}

static void print_field(struct lister *p, struct trace_field field) {
    int width = print_indent(p, field.depth);
    width += fprintf(p->stream, "%s", field.name);
    if (field.coding == SPROF42_CODING_STRING) {
        width += fprintf(p->stream, " string");
        width += print_string(p, field.size - 1);
    } else if (field.coding == SPROF42_CODING_BYTES && p->formula) {
        width += fprintf(p->stream, " %s", p->formula);
    } else if (field.coding == SPROF42_CODING_BYTES) {
        width += fprintf(p->stream, " bytes");
        width += print_hex(p, p->at.offset, field.size, " ");
    } else {
        width += print_number(p, field);
    }
    finish_line(p, width, field.size, field.note);
}

/* One line of the bytes that belong to no field, up to `end` at most. */
static void print_gap(struct lister *p, uint64_t end) {
    uint64_t size = end - p->at.offset;
    int width = print_indent(p, 0);
    if (p->trace->format == SPROF42_TEXT) {
        const uint8_t *start = p->bytes + p->at.offset, *newline = memchr(start, '\n', size);
        size = newline ? (uint64_t)(newline + 1 - start) : size;
        width += fprintf(p->stream, "line bytes");
        width += print_string(p, size);
    } else {
        size = size < GAP_ROW ? size : GAP_ROW;
        for (uint64_t i = 1; i < size; i++) {
            if (trace_field(p->trace, (struct spot){p->at.space, p->at.offset + i}).name)
                size = i;
        }
        width += fprintf(p->stream, "undecoded bytes");
        width += print_hex(p, p->at.offset, size, " ");
    }
    finish_line(p, width, size, NULL);
}

static void take_mark(struct lister *p, const struct trace_mark *mark) {
    if (mark->role == MARK_FORMULA) {
        p->formula = mark->text;
    } else if (mark->role == MARK_STREAM) {
        p->stream_section = mark->section;
    } else {
        p->depth -= mark->role == MARK_CLOSE;
        print_indent(p, 0);
        escape_string(p->stream, ESCAPE_TERMINAL, mark->text);
        fputc('\n', p->stream);
        p->depth += mark->role == MARK_OPEN;
    }
}

/* Takes the marks that are due, and returns the offset of the next one, or the size. */
static uint64_t take_marks(struct lister *p) {
    for (; p->next_mark < p->trace->marks.count; p->next_mark++) {
        const struct trace_mark *mark = &p->trace->marks.items[p->next_mark];
        if (mark->at.space != p->at.space)
            break;
        if (mark->at.offset > p->at.offset)
            return mark->at.offset < p->size ? mark->at.offset : p->size;
        take_mark(p, mark);
    }
    return p->size;
}

/* Prints up to the next zlib stream and returns its size, or up to the end and returns 0. */
static uint64_t print_until_stream(struct lister *p) {
    for (uint64_t stop = take_marks(p); p->at.offset < p->size; stop = take_marks(p)) {
        struct trace_field field = trace_field(p->trace, p->at);
        if (!field.name)
            print_gap(p, stop);
        else if (field.coding == SPROF42_CODING_ZLIB)
            return field.size;
        else
            print_field(p, field);
    }
    return 0;
}

static void print_stream(struct lister *p, uint64_t size) {
    uint64_t start = p->at.offset;
    struct lister inner = lister_of(p->stream, p->trace, p->stream_section + 1);
    inner.depth = p->depth + 1;
    int width = print_indent(p, 0);
    width += fprintf(p->stream, "stream_%" PRIu32 " zlib {", p->stream_section);
    finish_line(p, width, size, NULL);
    print_until_stream(&inner);
    for (uint64_t done = 0; done < size; done += STORED_ROW) {
        print_indent(p, 1);
        fputs("stream stored", p->stream);
        print_hex(p, start + done, size - done < STORED_ROW ? size - done : STORED_ROW, "");
        fputc('\n', p->stream);
    }
    print_indent(p, 0);
    fputs("}\n", p->stream);
}

bool listing_write(FILE *stream, const void *data, size_t size,
                   const struct sprof42_options *options) {
    struct trace trace;
    bool collected = trace_collect(&trace, data, size, options);
    if (collected) {
        trace_symbolize(&trace);
        fprintf(stream, "listing 1\n# %s, %zu bytes\n", sprof42_format_facts(trace.format)->name,
                size);
        struct lister p = lister_of(stream, &trace, 0);
        for (uint64_t packed; (packed = print_until_stream(&p));)
            print_stream(&p, packed);
    }
    pool_empty(&trace.pool);
    return collected;
}
