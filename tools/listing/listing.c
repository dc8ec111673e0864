#include "listing/listing.h"

#include "listing/trace.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_INDENT = 24, /* levels, so that the listing grows linearly with the depth */
    NOTE_COLUMN = 48,
    GAP_ROW = 12,
    STORED_ROW = 40,
};

/* Walks one space from its start to its end. */
struct printer {
    FILE *stream;
    const struct trace *trace;
    const uint8_t *bytes;
    uint64_t size;
    struct spot at;
    size_t next_entry, next_mark;
    uint32_t depth;
};

static struct printer printer_of(FILE *stream, const struct trace *trace, uint32_t space,
                                 const uint8_t *bytes, uint64_t size) {
    struct spot start = {space, 0};
    return (struct printer){.stream = stream,
                            .trace = trace,
                            .bytes = bytes,
                            .size = size,
                            .at = start,
                            .next_entry = trace_entry_from(trace, start),
                            .next_mark = trace_mark_from(trace, start)};
}

/* Like the three after it, returns how many columns it took. */
static int print_indent(const struct printer *p, uint32_t extra) {
    uint32_t depth = extra < MAX_INDENT ? p->depth + extra : p->depth + MAX_INDENT;
    return fprintf(p->stream, "%*s", 2 * (int)depth, "");
}

static int print_hex(const struct printer *p, uint64_t offset, uint64_t size, const char *between) {
    for (uint64_t i = 0; i < size; i++)
        fprintf(p->stream, "%s%02x", i ? between : " ", p->bytes[offset + i]);
    return size < NOTE_COLUMN ? 3 * (int)size : NOTE_COLUMN;
}

static int print_string(const struct printer *p, uint64_t size) {
    fputs(" \"", p->stream);
    for (const uint8_t *c = p->bytes + p->at.offset, *end = c + size; c < end; c++) {
        if (*c == '"' || *c == '\\' || *c == '\n')
            fprintf(p->stream, "\\%c", *c == '\n' ? 'n' : *c);
        else if (*c < ' ' || *c > '~')
            fprintf(p->stream, "\\x%02x", *c);
        else
            fputc(*c, p->stream);
    }
    fputc('"', p->stream);
    return size < NOTE_COLUMN ? (int)size + 3 : NOTE_COLUMN;
}

static bool reads_better_in_hex(const struct trace *trace, const struct entry *entry) {
    static const char *const names[] = {"magic", "section_flags", "location"};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        if (strcmp(entry->name, names[i]) == 0)
            return true;
    }
    return entry_is_tag(entry) ||
           (trace->format == SPROF42_GCOV704 && strcmp(entry->name, "version") == 0);
}

static int print_number(const struct printer *p, const struct entry *entry) {
    bool uleb = entry->coding == SPROF42_CODING_ULEB;
    int width = fprintf(p->stream, " %s ", uleb ? "uleb" : entry->size == 4 ? "u32" : "u64");
    if (entry->formula)
        width += fprintf(p->stream, "%s", p->trace->text + entry->formula);
    else if (reads_better_in_hex(p->trace, entry))
        width += fprintf(p->stream, "0x%" PRIx64, entry->value);
    else
        width += fprintf(p->stream, "%" PRIu64, entry->value);
    if (uleb && entry->size > 1 && p->bytes[entry->at.offset + entry->size - 1] == 0)
        width += fprintf(p->stream, " width %" PRIu64, entry->size);
    return width;
}

/* Ends the line of a field with its offset, and steps over it. */
static void finish_line(struct printer *p, int width, uint64_t size, const char *note) {
    fprintf(p->stream, "%*s# 0x%" PRIx64 "%s%s\n", width < NOTE_COLUMN ? NOTE_COLUMN - width : 1,
            "", p->at.offset, *note ? " " : "", note);
    p->at.offset += size;
}

static void print_field(struct printer *p, const struct entry *entry) {
    int width = print_indent(p, entry->depth);
    width += fprintf(p->stream, "%s", entry->name);
    if (entry->coding == SPROF42_CODING_STRING) {
        width += fprintf(p->stream, " string");
        width += print_string(p, entry->size - 1);
    } else if (entry->coding == SPROF42_CODING_BYTES && entry->formula) {
        width += fprintf(p->stream, " %s", p->trace->text + entry->formula);
    } else if (entry->coding == SPROF42_CODING_BYTES) {
        width += fprintf(p->stream, " bytes");
        width += print_hex(p, p->at.offset, entry->size, " ");
    } else {
        width += print_number(p, entry);
    }
    finish_line(p, width, entry->size, p->trace->text + entry->note);
}

/* One line of the bytes up to `end`, which belong to no field. */
static void print_gap(struct printer *p, uint64_t end) {
    uint64_t size = end - p->at.offset;
    int width = print_indent(p, 0);
    if (p->trace->format == SPROF42_TEXT) {
        const uint8_t *start = p->bytes + p->at.offset, *newline = memchr(start, '\n', size);
        size = newline ? (uint64_t)(newline + 1 - start) : size;
        width += fprintf(p->stream, "line bytes");
        width += print_string(p, size);
    } else {
        size = size < GAP_ROW ? size : GAP_ROW;
        width += fprintf(p->stream, "undecoded bytes");
        width += print_hex(p, p->at.offset, size, " ");
    }
    finish_line(p, width, size, "");
}

/* Prints the marks that are due, and returns the offset of the next one, or the size. */
static uint64_t print_marks(struct printer *p) {
    for (; p->next_mark < p->trace->mark_count; p->next_mark++) {
        const struct mark *mark = &p->trace->marks[p->next_mark];
        if (mark->at.space != p->at.space)
            break;
        if (mark->at.offset > p->at.offset)
            return mark->at.offset < p->size ? mark->at.offset : p->size;
        p->depth -= mark->nesting < 0;
        print_indent(p, 0);
        fprintf(p->stream, "%s\n", p->trace->text + mark->text);
        p->depth += mark->nesting > 0;
    }
    return p->size;
}

/* Prints up to the next zlib stream and returns it, or up to the end and returns NULL. */
static const struct entry *print_until_stream(struct printer *p) {
    for (uint64_t stop = print_marks(p); p->at.offset < p->size; stop = print_marks(p)) {
        const struct entry *entry =
            p->next_entry < p->trace->entry_count ? &p->trace->entries[p->next_entry] : NULL;
        if (!entry || entry->at.space != p->at.space) {
            print_gap(p, stop);
        } else if (entry->at.offset > p->at.offset) {
            print_gap(p, entry->at.offset < stop ? entry->at.offset : stop);
        } else {
            p->next_entry++;
            if (entry->coding == SPROF42_CODING_ZLIB)
                return entry;
            print_field(p, entry);
        }
    }
    return NULL;
}

static void print_stream(struct printer *p, const struct entry *entry) {
    const struct payload *payload = trace_payload(p->trace, entry->section);
    struct printer inner =
        printer_of(p->stream, p->trace, entry->section + 1, payload->bytes, payload->size);
    inner.depth = p->depth + 1;
    int width = print_indent(p, 0);
    width += fprintf(p->stream, "stream_%" PRIu32 " zlib {", entry->section);
    finish_line(p, width, entry->size, "");
    print_until_stream(&inner);
    for (uint64_t done = 0; done < entry->size; done += STORED_ROW) {
        uint64_t left = entry->size - done;
        print_indent(p, 1);
        fputs("stream stored", p->stream);
        print_hex(p, entry->at.offset + done, left < STORED_ROW ? left : STORED_ROW, "");
        fputc('\n', p->stream);
    }
    print_indent(p, 0);
    fputs("}\n", p->stream);
}

bool listing_write(FILE *stream, const void *data, size_t size,
                   const struct sprof42_options *options) {
    struct trace trace;
    trace_collect(&trace, data, size, options);
    if (!trace.failed)
        trace_symbolize(&trace);
    if (!trace.failed) {
        fprintf(stream, "listing 1\n# %s, %zu bytes\n", sprof42_format_facts(trace.format)->name,
                size);
        struct printer p = printer_of(stream, &trace, 0, data, size);
        for (const struct entry *entry; (entry = print_until_stream(&p));)
            print_stream(&p, entry);
    }
    trace_free(&trace);
    return !trace.failed;
}
