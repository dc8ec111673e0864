/* Extensible binary: a table of sections, each of which may be compressed. */
#ifndef SPROF42_EXT_H
#define SPROF42_EXT_H

#include "core/output.h"
#include "formats/body.h"
#include "formats/text.h"

enum section_type {
    SECTION_SUMMARY = 1,
    SECTION_NAMES = 2,
    SECTION_SYMBOLS = 3,
    SECTION_OFFSETS = 4,
    SECTION_METADATA = 5,
    SECTION_CONTEXTS = 6,
    SECTION_BODIES = 32,
};

#define FLAG_COMPRESSED UINT64_C(1)
#define FLAG_FLAT UINT64_C(2)
#define TYPE_FLAG(bit) (UINT64_C(1) << (32 + (bit)))
#define SUMMARY_FLAG_PARTIAL TYPE_FLAG(0)
#define SUMMARY_FLAG_CONTEXTS TYPE_FLAG(1)
#define SUMMARY_FLAG_FS TYPE_FLAG(2)
#define SUMMARY_FLAG_PREINLINED TYPE_FLAG(4)
#define SUMMARY_FLAG_VTABLES TYPE_FLAG(5)
#define NAMES_FLAG_MD5 TYPE_FLAG(0)
#define NAMES_FLAG_FIXED TYPE_FLAG(1)
#define NAMES_FLAG_UNIQ TYPE_FLAG(2)
#define OFFSETS_FLAG_ORDERED TYPE_FLAG(0)
#define METADATA_FLAG_CHECKSUMS TYPE_FLAG(0)
#define METADATA_FLAG_ATTRIBUTES TYPE_FLAG(1)

/* An entry of the table is four 8-byte fields. */
enum entry_field {
    ENTRY_TYPE = 0,
    ENTRY_FLAGS = 8,
    ENTRY_OFFSET = 16,
    ENTRY_SIZE = 32
};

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
    /* By type, up to SECTION_CONTEXTS: its entry, one that is not empty if there is any; or NONE */
    uint32_t entry_of[SECTION_CONTEXTS + 1];
    id_list offset_entries, body_entries; /* the nth of one goes with the nth of the other */
    byte_list unusable;                   /* by entry: a finding has said why */
    bool has_unknown_section;
    bool is_split;         /* some section is flat */
    bool bodies_fit_split; /* no function without inlinees is outside a flat section */
    uint64_t inflated_size;

    uint64_t summary_flags;
    struct index_table *keys; /* what a top-level index refers to */
    bool context_strings;     /* a name may spell a context, as in releases 12 and 13 */
    id_list spelt_contexts;   /* by name: its context plus 1 */
    frame_list frames;
    struct offset_index offsets;
    struct meta_index meta;
};

static inline struct place entry_place(const struct ext_reader *r, size_t entry,
                                       enum entry_field field) {
    return (struct place){r->table_offset + ENTRY_SIZE * entry + field, 0};
}

/* The flags of the section of a type that occurs once; 0 if there is none. */
static inline uint64_t ext_flags(const struct ext_reader *r, enum section_type type) {
    return r->entry_of[type] == NONE ? 0 : r->layout->sections.at[r->entry_of[type]].flags;
}

static inline bool ext_has_bytes(const struct ext_reader *r, uint32_t entry) {
    return entry != NONE && r->layout->sections.at[entry].size > 0;
}

/* ext_table.c */
/* "name table", or NULL for an unknown type. */
INTERNAL const char *section_name(uint64_t type);
/* Reads the header and judges what the table alone shows. False if there is no table. */
INTERNAL bool ext_read_table(struct ext_reader *r);

/* ext_canonical.c: judges the layout and the flags, once the content is known. */
INTERNAL void ext_judge_canonical(struct ext_reader *r);

/* ext_zlib.c */
/* Turns a cursor over a compressed section into one over its payload, or fails it. */
INTERNAL void ext_inflate(struct ext_reader *r, struct cursor *c);
/* Replaces the bytes of `o` with their compressed form. */
INTERNAL void ext_deflate(struct output *o);

/* ext_metadata.c */
INTERNAL void meta_index(struct ext_reader *r, struct cursor *c);
/* Gives the function that the builder has just closed its checksums and attributes. */
INTERNAL void meta_apply(struct ext_reader *r, uint32_t key, struct place place);
/* Reports the entries that no function claimed. */
INTERNAL void meta_judge_rest(struct ext_reader *r);
INTERNAL void meta_free(struct memory *m, struct meta_index *meta);

#endif
