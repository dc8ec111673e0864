/* A binary file as a tree of fields, held in preorder. */
#ifndef FUZZ_TREE_H
#define FUZZ_TREE_H

#include "mutator/mutator.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define NO_FILE UINT32_MAX /* the file index of a name without a file */

enum {
    MAX_NESTING = 160,
};

enum coding {
    NOTHING, /* a list that has no count of its own, or an item */
    ULEB,
    WORD,
    LONG,
    STRING,
    GCOV_STRING,
    MAGIC,
    REST, /* whatever is left of the file or section */
};

enum role {
    END,
    ITEM,
    PAYLOAD,
    LIST,
    COUNT_AHEAD, /* the count of the next LIST_BEHIND with the same item */
    LIST_BEHIND,
    OPAQUE,
    OTHER,
    VERSION,
    GCOV_VERSION,
    GCOV_LENGTH,
    GCOV_LOCATION,
    TEXT,
    HASH,
    NAME,
    FILE_INDEX,
    KEY, /* a name, or with contexts a context */
    LINE,
    DISCRIMINATOR,
    HEAD,
    TIMESTAMP,
    TOTAL,
    SAMPLES,
    CALLS,
    CHECKSUM,
    ATTRIBUTES,
    SUMMARY,
    CUTOFF,
    BODY_OFFSET,
    TABLE_OFFSET,
    SECTION_TYPE,
    SECTION_FLAGS,
    SECTION_OFFSET,
    SECTION_SIZE,
    ZLIB_SIZE,
    ROLES,
};

/* What decides whether a field is in the file. A field that is not keeps its place in the tree,
 * so that changing a version or a flag brings in the fields that go with it. */
enum trait {
    V101 = 1 << 0,
    V103 = 1 << 1, /* and 104 */
    MD5 = 1 << 2,
    FIXED_MD5 = 1 << 3,
    CONTEXTS = 1 << 4,
    VTABLES = 1 << 5,
    CHECKSUMS = 1 << 6,
    ATTRIBUTE_SETS = 1 << 7,
    NESTED_METADATA = 1 << 8,
    PADDED_STRINGS = 1 << 9,
    TRAILER = 1 << 10, /* the offset table of a compact file; GCC's modules and working set */
    GCOV3 = 1 << 11,
    NEVER = 1 << 12,
};

enum shape {
    NO_SHAPE,
    RAW_FILE,
    COMPACT_FILE,
    GCOV_FILE,
    EXT_FILE,
    SECTION,
    SUMMARY_SECTION,
    NAME_SECTION,
    SYMBOL_SECTION,
    OFFSET_SECTION,
    METADATA_SECTION,
    CONTEXT_SECTION,
    PROFILE_SECTION,
    UNKNOWN_SECTION,
    CUTOFF_ENTRY,
    NAME_ENTRY,
    SYMBOL_ENTRY,
    OFFSET_ENTRY,
    CONTEXT_ENTRY,
    FRAME,
    FUNCTION,
    RECORD,
    TARGET,
    INLINEE,
    VTABLE_SITE,
    METADATA,
    INLINEE_METADATA,
    GCOV_CUTOFF,
    GCOV_PATH,
    GCOV_NAME,
    GCOV_FUNCTION,
    GCOV_RECORD,
    GCOV_TARGET,
    GCOV_INLINEE,
    SHAPES,
};

/* One field of a shape. */
struct element {
    enum role role;
    enum coding coding;
    enum shape item;       /* of a list */
    unsigned when, unless; /* traits: all of the first, none of the second */
};

/* An item's fields are one level below it, and a list's items one level below the list. */
struct node {
    struct element is;
    unsigned depth;
    unsigned padding; /* bytes beyond a ULEB128's shortest form */
    bool pinned;      /* set on purpose, so no repair may touch it */
    uint64_t value;
    const uint8_t *bytes;
    size_t size;
    size_t at; /* offset within the file or the payload; set by tree_measure() */
};

struct tally {
    uint64_t key, count;
};

struct sprof42_mutator {
    sprof42_byte_mutator *change_bytes;
    sprof42_change_filter *allows;
    uint64_t random;
    unsigned traits;
    size_t count, stored;

    /* The limits follow from the input's size alone. The arrays may be larger. */
    size_t max_bytes, max_nodes, allocated_bytes;
    struct node *nodes, *spare;         /* max_nodes each */
    struct tally *tallies;              /* max_nodes */
    uint8_t *store;                     /* 2 * max_bytes: inflated payloads and changed strings */
    uint8_t *payload, *packed, *output; /* max_bytes each */
};

/* ---- grammar.c ---- */

bool has_magic(const uint8_t *data, size_t size);
/* The tree points into `data`. */
bool tree_read(struct sprof42_mutator *m, const uint8_t *data, size_t size);
/* Puts `items` new items, with zero values and empty lists, at `at` in the list at `list`. */
bool tree_add_items(struct sprof42_mutator *m, size_t list, size_t at, size_t items);
/* Brings m->traits into line with the version and the section table. */
void tree_derive_traits(struct sprof42_mutator *m);

/* ---- tree.c ---- */

/* Sets the limits for an input of that size. False if it is too large, or memory runs out. */
bool tree_reserve(struct sprof42_mutator *m, size_t size);
void tree_release(struct sprof42_mutator *m);

uint64_t scramble(uint64_t value);
uint64_t pick(struct sprof42_mutator *m, uint64_t below);
#define PICK(m, array) (array)[pick(m, COUNT_OF(array))]
uint64_t pick_number(struct sprof42_mutator *m, uint64_t near);
const char *pick_name(struct sprof42_mutator *m);

bool tree_present(const struct sprof42_mutator *m, const struct element *element);
bool tree_is_list(const struct node *node);
/* The first node after the subtree at `index`. */
size_t tree_end(const struct sprof42_mutator *m, size_t index);
size_t tree_items(const struct sprof42_mutator *m, size_t list);
/* The first list of that item at or after `from`, or m->count. */
size_t tree_find(const struct sprof42_mutator *m, size_t from, enum shape item);
struct node *tree_count_of(struct sprof42_mutator *m, size_t list);
/* Replaces nodes [from, to) with the first `count` of m->spare, and overwrites the rest of that. */
bool tree_splice(struct sprof42_mutator *m, size_t from, size_t to, size_t count);

/* ---- repair.c, write.c and text.c ---- */

enum repair {
    REPAIR_SUMMARY = 1 << 0,
    REPAIR_OFFSETS = 1 << 1,
    REPAIR_INDICES = 1 << 2,
    REPAIR_ALL = 7,
};

/* Counts, sizes and compression are always repaired. */
void tree_repair(struct sprof42_mutator *m, unsigned repairs);
void tree_measure(struct sprof42_mutator *m);
/* These two fill m->output and return its size, or 0. */
size_t tree_write(struct sprof42_mutator *m);
size_t text_mutate(struct sprof42_mutator *m, const uint8_t *data, size_t size);

#endif
