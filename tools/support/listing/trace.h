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

struct trace_field {
    const char *name; /* NULL if there is no such field */
    const char *note; /* what an index refers to, or NULL */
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

struct trace_mark {
    struct spot at;
    const char *text;
    size_t serial; /* the order in which the marks were made */
    uint32_t section;
    enum mark_role role;
};

struct trace_space {
    const uint8_t *bytes;
    uint64_t size;
    struct cell *cells;
};

struct trace_kind {
    const char *name;
    enum sprof42_coding coding;
    const char **notes; /* by the value of the field */
    size_t note_capacity;
};

struct trace {
    enum sprof42_format format;
    struct trace_kind kinds[MAX_KINDS];
    struct trace_space *spaces;
    size_t kind_count, space_capacity;
    LIST(struct trace_mark) marks;
    struct pool pool; /* holds all of it */
};

/* False if the codec ran out of memory. Empty the pool whatever happened. */
bool trace_collect(struct trace *trace, const void *data, size_t size,
                   const struct sprof42_options *options);
/* Gives each size and offset that is right a formula, adds the labels that those need, and sorts
 * the marks. */
void trace_symbolize(struct trace *trace);

void trace_mark(struct trace *trace, struct spot at, enum mark_role role, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* For spots, and for marks, which begin with one. */
int spot_compare(const void *first, const void *second);

/* NULL if that table entry was not inflated. */
const struct trace_space *trace_space(const struct trace *trace, uint32_t space);
/* The field that starts at the spot. */
struct trace_field trace_field(const struct trace *trace, struct spot at);
/* The first field that starts at the spot or later in its space. */
struct trace_field trace_field_from(const struct trace *trace, struct spot at);
/* Whether the spot is in a field, after its first byte. */
bool trace_is_inside(const struct trace *trace, struct spot at);

bool field_is(struct trace_field field, const char *name);
/* Whether it starts a part of a GCC file. */
bool field_is_tag(struct trace_field field);

static inline struct spot field_end(struct trace_field field) {
    return (struct spot){field.at.space, field.at.offset + field.size};
}

#endif
