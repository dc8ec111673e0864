/* The parts that the raw, compact and extensible formats share: tables, summary and bodies. */
#ifndef SPROF42_BODY_H
#define SPROF42_BODY_H

#include "formats/decoder.h"

/* ---- Tables (tables.c) ---- */

/* Reads a name table whose entries are strings, or hashes as ULEB128 or as 8 bytes. */
INTERNAL void read_names(struct decoder *d, struct cursor *c, enum sprof42_coding coding);
/* For a format that reads the entries itself: adds one, and says whether it is new. */
INTERNAL bool names_add(struct decoder *d, struct sprof42_name name, struct place place);
INTERNAL void names_done(struct decoder *d);
/* Interns the next entry of a list that should ascend. *unsorted starts false. */
INTERNAL uint32_t add_in_order(struct decoder *d, struct table *t, bool *unsorted,
                               struct sprof42_name name, struct place place);
INTERNAL void index_table_add(struct decoder *d, struct index_table *t, uint32_t id,
                              struct place place);
/* Traces an index that was just read from `start`, and gives its id; or reports it, spoils the
 * current item and gives NONE. */
INTERNAL uint32_t index_resolve(struct decoder *d, struct cursor *c, const struct index_table *t,
                                const uint8_t *start, struct sprof42_field field);
/* Judges the names in use, and reports the entries that are not. */
INTERNAL void judge_tables(struct decoder *d, bool damaged);
INTERNAL void index_table_free(struct memory *m, struct index_table *t);

/* An index that refers to an entry without making use of it, as in an offset table. */
HOT uint32_t read_key(struct decoder *d, struct cursor *c, const struct index_table *t,
                      const char *field) {
    const uint8_t *start = c->pos;
    uint64_t index;
    if (!cursor_short_number(c, &index))
        index = cursor_number(c, field);
    else if (index < t->direct)
        return (uint32_t)index;
    return index_resolve(d, c, t, start, (struct sprof42_field){.name = field, .value = index});
}

HOT uint32_t read_index(struct decoder *d, struct cursor *c, struct index_table *t,
                        const char *field) {
    uint32_t id = read_key(d, c, t, field);
    if (id != NONE)
        t->used.at[id] = true;
    return id;
}

/* ---- The summary (summary_read.c) ---- */

INTERNAL void read_summary(struct decoder *d, struct cursor *c);
INTERNAL void judge_summary(struct decoder *d);

/* ---- Bodies (body_read.c) ---- */

enum body_style {
    BODY_PLAIN,
    BODY_WITH_HEAD,    /* version 101 */
    BODY_WITH_VTABLES, /* extensible, with that flag */
};

INTERNAL void report_range(struct decoder *d, struct cursor *c, const uint8_t *start,
                           const char *field, uint64_t value, uint32_t limit);

/* A number up to `limit`, which is MAX_LINE or UINT32_MAX. A larger one spoils the item. */
HOT uint32_t read_bounded(struct decoder *d, struct cursor *c, const char *field, uint32_t limit) {
    const uint8_t *start = c->pos;
    uint64_t value = cursor_uleb(c, field);
    if (value > limit)
        report_range(d, c, start, field, value, limit);
    return (uint32_t)value;
}

HOT struct sprof42_location read_location(struct decoder *d, struct cursor *c) {
    struct sprof42_location location;
    location.line = read_bounded(d, c, "line", MAX_LINE);
    location.discriminator = read_bounded(d, c, "discriminator", UINT32_MAX);
    return location;
}

/* Reads from the total of a function that has been begun to its end, and closes it. */
INTERNAL void read_body(struct decoder *d, struct cursor *c, uint32_t name, struct place place,
                        enum body_style style);
/* Reads a function that is keyed by name, closes it, and gives that name. */
INTERNAL uint32_t read_function(struct decoder *d, struct cursor *c, enum body_style style);

/* ---- Offset tables (offsets.c) ---- */

struct function_start {
    uint64_t offset;
    struct place place;
    uint32_t key;
    bool listed, repeated;
};

struct offset_index {
    VECTOR(struct function_start) starts; /* of all functions, in decoding order */
    id_list by_key;                       /* the first function with a key, plus 1 */
};

INTERNAL void offsets_add(struct decoder *d, struct offset_index *x, uint32_t key, uint64_t offset,
                          struct place place);
/* Reads the table for the functions in `bodies`; if that is NULL, they could not be read. */
INTERNAL void read_offsets(struct decoder *d, struct cursor *c, struct offset_index *x,
                           const struct index_table *keys, const struct part *bodies);
INTERNAL void offsets_free(struct memory *m, struct offset_index *x);

#endif
