/* A binary file's tables of names and of contexts, and indices into them. */
#ifndef SPROF42_INDEX_TABLE_H
#define SPROF42_INDEX_TABLE_H

#include "formats/shared/decoder.h"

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
/* Traces an index that was just read from `start`, and gives its id; or reports it, counts a
 * flaw on the cursor and gives NONE. */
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

#endif
