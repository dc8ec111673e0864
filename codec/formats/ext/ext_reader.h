/* What the parts of the extensible reader share. */
#ifndef SPROF42_EXT_READER_H
#define SPROF42_EXT_READER_H

#include "formats/ext/sections.h"
#include "formats/raw/offsets.h"
#include "formats/text/scanner.h"

/* What the metadata section says of one body of the current function. */
struct meta_state {
    uint32_t next_inlinee; /* the one that the next nested entry most likely names */
    uint32_t first, end;   /* its inlinees in `sorted`, once a look-up has needed them */
    bool seen;
};

struct meta_level {
    uint32_t instance; /* NONE if the entry has no body */
    size_t left;       /* nested entries */
};

/* Entries are found once, and read again as each function arrives. */
struct meta_index {
    struct cursor section;
    uint64_t flags;
    bool usable, nested;
    number_list by_key; /* the offset of the entry, plus 1, until it has been applied */
    VECTOR(struct meta_level) levels;
    VECTOR(struct meta_state) states;
    keyed_list sorted;
};

struct ext_reader {
    struct decoder *d;
    struct layout *layout;
    uint64_t table_offset;
    /* By type, for those that occur once: its entry, if possible one that is not empty; or NONE */
    uint32_t entry_of[SECTION_TYPE_END];
    id_list offset_entries, body_entries; /* the nth of one goes with the nth of the other */
    byte_list unusable;                   /* by entry: a finding has said why */
    bool has_unknown_section, has_repeated_section;
    bool layout_faulted;   /* a graver rule than SECTION-LAYOUT has said what is wrong with it */
    bool is_split;         /* some section is flat */
    bool bodies_fit_split; /* no function without inlinees is outside a flat section */
    uint64_t inflated_size;
    struct ext_stream *stream; /* or NULL */

    uint64_t summary_flags;
    struct index_table *keys; /* what a top-level index refers to */
    bool context_strings;     /* a name may spell a context, as in releases 12 and 13 */
    id_list spelt_contexts;   /* by name: its context plus 1 */
    id_list leaves;           /* by context of the table: the name in its last frame */
    frame_list frames;
    struct offset_index offsets;
    struct meta_index meta;
};

static inline struct place entry_place(const struct ext_reader *r, size_t entry,
                                       enum entry_field field) {
    return file_place(r->table_offset + ENTRY_BYTES * entry + field);
}

/* The flags of the section of a type that occurs once; 0 if there is none. */
static inline uint64_t ext_flags(const struct ext_reader *r, enum sprof42_section_type type) {
    return r->entry_of[type] == NONE ? 0 : r->layout->sections.at[r->entry_of[type]].flags;
}

static inline bool ext_has_bytes(const struct ext_reader *r, uint32_t entry) {
    return entry != NONE && r->layout->sections.at[entry].size > 0;
}

/* By default a small file cannot ask for much time and memory. */
static inline uint64_t ext_inflation_limit(const struct decoder *d) {
    const uint64_t likely_ratio = 100; /* production profiles have been seen at up to 7 */
    const uint64_t least = UINT64_C(32) << 20, most = UINT64_C(4) << 30;
    if (d->findings.options.max_inflated)
        return d->findings.options.max_inflated;
    uint64_t limit = likely_ratio * (uint64_t)d->size;
    return limit < least ? least : limit > most ? most : limit;
}

/* ext_directory.c: reads the header and judges what the table alone shows. False if there is no
 * table. */
INTERNAL bool ext_read_table(struct ext_reader *r);

/* ext_canonical.c: judges the layout and the flags, once the content is known. */
INTERNAL void ext_judge_canonical(struct ext_reader *r);

/* ext_inflate.c: turns a cursor over a compressed section into one over its payload, or fails it.
 */
INTERNAL void ext_inflate(struct ext_reader *r, struct cursor *c);

/* ext_stream.c, in the order of their calls: before and after the table is read, */
INTERNAL void ext_stream_prepare(struct decoder *d);
INTERNAL void ext_stream_begin(struct ext_reader *r);
/* in place of inflating, which is still needed if this gives false, */
INTERNAL bool ext_stream_open(struct ext_reader *r, struct cursor *c);
/* after each function, and after the last section. */
INTERNAL void ext_stream_supply(struct ext_reader *r, struct cursor *c);
INTERNAL void ext_stream_end(struct ext_reader *r);

/* ext_metadata.c */
INTERNAL void meta_index(struct ext_reader *r, struct cursor *c);
/* Gives the function that the builder has just closed, whole, its checksums and attributes. */
INTERNAL void meta_apply(struct ext_reader *r, uint32_t key, struct place place);
/* Reports the entries that no function claimed. */
INTERNAL void meta_judge_rest(struct ext_reader *r);
INTERNAL void meta_free(struct memory *m, struct meta_index *meta);

#endif
