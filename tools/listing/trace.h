/* The fields that the codec found in a file, and the lines that go between them.
 *
 * A file has about as many fields as bytes, so no field is stored. Each byte has a cell that says
 * which kind of field starts there, and a field's size and value are read again when needed. */
#ifndef LISTING_TRACE_H
#define LISTING_TRACE_H

#include "support/exit.h"

#include <stdio.h>

enum {
    MAX_KINDS = 254
};

/* Space 0 is the file. Space N + 1 is the inflated payload of table entry N. */
struct spot {
    uint32_t space;
    uint64_t offset;
};

struct field {
    const char *name; /* NULL if there is no such field */
    const char *note; /* what an index refers to, or "" */
    struct spot at;
    uint64_t size, value;
    uint32_t depth;
    enum sprof42_coding coding;
};

/* At one spot, marks are printed in this order, except that the first three keep the order in
 * which they were made. */
enum mark_role {
    MARK_LABEL,
    MARK_OPEN,
    MARK_CLOSE,
    MARK_COMMENT,
    MARK_FORMULA, /* stands for the value of the field at its spot */
    MARK_STREAM,  /* the field at its spot is the zlib stream of a table entry */
};

struct mark {
    struct spot at;
    size_t text; /* within trace.text */
    uint32_t section;
    enum mark_role role;
};

struct space {
    const uint8_t *bytes;
    uint64_t size;
    struct cell *cells;
    uint8_t *payload; /* the bytes again, where the trace owns them */
};

struct kind {
    const char *name;
    enum sprof42_coding coding;
    size_t *notes; /* by the value of the field, within trace.text; 0 is the empty string */
    size_t note_capacity;
};

struct trace {
    enum sprof42_format format;
    struct kind kinds[MAX_KINDS];
    struct space *spaces;
    struct mark *marks;
    char *text;
    size_t kind_count, mark_count, text_size;
    size_t space_capacity, mark_capacity, text_capacity;
    bool failed; /* memory ran out; it sticks */
};

/* Call trace_free() whatever happened. */
void trace_collect(struct trace *trace, const void *data, size_t size,
                   const struct sprof42_options *options);
/* Gives each size and offset that is right a formula, adds the labels that those need, and sorts
 * the marks. */
void trace_symbolize(struct trace *trace);
void trace_free(struct trace *trace);

void trace_mark(struct trace *trace, struct spot at, enum mark_role role, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* The index of the first mark that is not before the spot, once they are sorted. */
size_t trace_mark_from(const struct trace *trace, struct spot at);
int spot_compare(struct spot a, struct spot b);

/* NULL if that table entry was not inflated. */
const struct space *trace_space(const struct trace *trace, uint32_t space);
/* The field that starts at the spot. */
struct field trace_field(const struct trace *trace, struct spot at);
/* The first field that starts at the spot or later in its space. */
struct field trace_field_from(const struct trace *trace, struct spot at);
/* Whether the spot is in a field, after its first byte. */
bool trace_is_inside(const struct trace *trace, struct spot at);

bool field_is(struct field field, const char *name);
/* Whether it starts a part of a GCC file. */
bool field_is_tag(struct field field);

static inline struct spot field_end(struct field field) {
    return (struct spot){field.at.space, field.at.offset + field.size};
}

#endif
