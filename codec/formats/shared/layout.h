/* All that decides the bytes of a binary file besides the profile itself. A reader records it, so
 * that the file can be preserved; otherwise the encoder plans the canonical one. */
#ifndef SPROF42_LAYOUT_H
#define SPROF42_LAYOUT_H

#include "core/sort.h"

/* What belongs to one entry of the section table. */
struct part {
    uint32_t first, count; /* its range of `bodies`, or of `offsets` */
    bool absent;           /* it has no bytes at all */
};

struct meta_entry {
    uint32_t instance, nested; /* the nested entries follow it, in preorder */
};

struct layout {

    id_list names, contexts; /* the tables, in their order */
    number_list summary;

    /* The extensible format */
    VECTOR(struct sprof42_section) sections;
    VECTOR(struct part) parts;
    id_list byte_order;      /* of the entries; any other is empty and keeps its offset */
    id_list bodies, offsets; /* functions, in the order of those sections */
    VECTOR(struct meta_entry) metadata;
    keyed_list meta_order; /* minor: a function; index: its entry in `metadata` */
    id_list spellings;     /* per function, the name that spells its context in releases 12, 13 */
    bool nested_metadata;

    /* The GCC format */
    uint32_t stamp, names_length, functions_length;
    id_list paths;        /* the table of paths, in its order */
    id_list file_indices; /* for each entry of `names`: its place in `paths`, as stored */
    id_list references;   /* every name index in file order, since the table may repeat a name */
    byte_list trailer;    /* the modules and the working set */
};

/* Frees what the layout holds. */
INTERNAL void layout_release(struct memory *m, struct layout *layout);
/* The same, and the layout itself. */
INTERNAL void layout_free(struct memory *m, struct layout *layout);

#endif
