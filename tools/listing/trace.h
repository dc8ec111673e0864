/* The fields that the codec found in a file, in file order, and the lines that go between them. */
#ifndef LISTING_TRACE_H
#define LISTING_TRACE_H

#include "support/exit.h"

#include <stdio.h>

/* Space 0 is the file. Space N + 1 is the inflated payload of table entry N. */
struct spot {
    uint32_t space;
    uint64_t offset;
};

struct entry {
    struct spot at;
    uint64_t size, value;
    const char *name;
    size_t formula, note; /* within trace.text; 0 is the empty string */
    uint32_t section, depth;
    enum sprof42_coding coding;
};

/* A label, a block's opening or closing, or a comment. */
struct mark {
    struct spot at;
    size_t text;
    int nesting; /* 1 opens a block, and -1 closes one */
    bool comment;
};

struct payload {
    uint8_t *bytes;
    uint64_t size;
    uint32_t section;
};

struct trace {
    enum sprof42_format format;
    const uint8_t *data;
    size_t size;
    struct entry *entries;
    struct mark *marks;
    struct payload *payloads;
    char *text;
    size_t entry_count, mark_count, payload_count, text_size;
    size_t entry_capacity, mark_capacity, payload_capacity, text_capacity;
    bool failed; /* memory ran out; it sticks */
};

/* Leaves entries and payloads sorted. Call trace_free() whatever happened. */
void trace_collect(struct trace *trace, const void *data, size_t size,
                   const struct sprof42_options *options);
/* Gives each size and offset that is right a formula, adds the labels that those need, and sorts
 * the marks. */
void trace_symbolize(struct trace *trace);
void trace_free(struct trace *trace);

/* Stores a string, and returns its place within trace.text. */
size_t trace_text(struct trace *trace, const char *format, ...) PRINTF_LIKE(2, 3);
void trace_mark(struct trace *trace, struct spot at, int nesting, size_t text);

/* Whether it starts a part of a GCC file. */
bool entry_is_tag(const struct entry *entry);
int spot_compare(struct spot a, struct spot b);
/* The index of the first entry, or mark, that is not before the spot. */
size_t trace_entry_from(const struct trace *trace, struct spot at);
size_t trace_mark_from(const struct trace *trace, struct spot at);
const struct payload *trace_payload(const struct trace *trace, uint32_t section);

#endif
