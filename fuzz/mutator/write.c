/* Turns the tree back into bytes, with the section table and the compression that fit them. */
#include "mutator/tree.h"

#include <string.h>
#include <zlib.h>

/* Counts every byte, and stores those that fit. */
struct output {
    uint8_t *bytes;
    size_t size, capacity;
};

static void put_fixed(struct output *out, uint64_t value, size_t width) {
    for (; width; width--, value >>= 8, out->size++)
        if (out->size < out->capacity)
            out->bytes[out->size] = (uint8_t)value;
}

static void put_bytes(struct output *out, const uint8_t *bytes, size_t size) {
    if (out->size < out->capacity && size <= out->capacity - out->size)
        memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void put_uleb(struct output *out, uint64_t value, unsigned padding) {
    for (; value >= 0x80; value >>= 7)
        put_fixed(out, value | 0x80, 1);
    for (; padding; padding--, value = 0)
        put_fixed(out, value | 0x80, 1);
    put_fixed(out, value, 1);
}

static void put_field(const struct sprof42_mutator *m, struct output *out,
                      const struct node *node) {
    size_t nuls = m->traits & PADDED_STRINGS ? 4 - node->size % 4 : 1;
    switch (node->is.coding) {
    case ULEB:
        put_uleb(out, node->value, node->padding);
        break;
    case WORD:
    case LONG:
        put_fixed(out, node->value, node->is.coding == WORD ? 4 : 8);
        break;
    case GCOV_STRING:
        put_fixed(out, (node->size + nuls) / (m->traits & PADDED_STRINGS ? 4 : 1), 4);
        /* fall through */
    case STRING:
        put_bytes(out, node->bytes, node->size);
        put_fixed(out, 0, nuls);
        break;
    default:
        put_bytes(out, node->bytes, node->size);
    }
}

/* Writes nodes [from, to), payloads aside. */
static void put_nodes(struct sprof42_mutator *m, struct output *out, size_t from, size_t to) {
    for (size_t i = from; i < to;) {
        struct node *node = &m->nodes[i];
        node->at = out->size;
        if (node->is.role == PAYLOAD || !tree_present(m, &node->is)) {
            i = tree_end(m, i);
        } else {
            put_field(m, out, node);
            i++;
        }
    }
}

void tree_measure(struct sprof42_mutator *m) {
    put_nodes(m, &(struct output){0}, 0, m->count);
    for (size_t i = 0; i < m->count; i++)
        if (m->nodes[i].is.role == PAYLOAD)
            put_nodes(m, &(struct output){0}, i + 1, tree_end(m, i));
}

/* The two ZLIB_SIZE nodes hold the amount by which to be wrong, which is mostly 0. */
static bool put_compressed(struct sprof42_mutator *m, struct output *out, struct output plain,
                           const struct node *sizes) {
    z_stream stream = {.next_in = plain.bytes,
                       .avail_in = (uInt)plain.size,
                       .next_out = m->packed,
                       .avail_out = (uInt)m->max_bytes};
    /* For a small payload, setting up zlib's usual window and tables would take most of the time.
     */
    bool small = plain.size < 1 << 14;
    int status = small ? deflateInit2(&stream, 1, Z_DEFLATED, 9, 1, Z_DEFAULT_STRATEGY)
                       : deflateInit(&stream, Z_DEFAULT_COMPRESSION);
    if (status != Z_OK)
        return false;
    bool whole = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    deflateEnd(&stream);
    put_uleb(out, plain.size + sizes[0].value, sizes[0].padding);
    put_uleb(out, stream.total_out + sizes[1].value, sizes[1].padding);
    put_bytes(out, m->packed, stream.total_out);
    return whole;
}

/* The children of a section's item, by their distance from it. */
enum {
    FLAGS_NODE = 2,
    OFFSET_NODE,
    SIZE_NODE,
    ZLIB_NODES,
    PAYLOAD_NODE = 7,
};

static bool put_section(struct sprof42_mutator *m, struct output *out, size_t section) {
    struct node *entry = &m->nodes[section];
    struct output plain = {m->payload, 0, m->max_bytes};
    size_t start = out->size;
    put_nodes(m, &plain, section + PAYLOAD_NODE + 1, tree_end(m, section));
    if (plain.size > plain.capacity)
        return false;
    if (!(entry[FLAGS_NODE].value & 1) || plain.size == 0)
        put_bytes(out, plain.bytes, plain.size);
    else if (!put_compressed(m, out, plain, &entry[ZLIB_NODES]))
        return false;
    if (!entry[OFFSET_NODE].pinned)
        entry[OFFSET_NODE].value = start;
    if (!entry[SIZE_NODE].pinned)
        entry[SIZE_NODE].value = out->size - start;
    return true;
}

size_t tree_write(struct sprof42_mutator *m) {
    struct output out = {m->output, 0, m->max_bytes};
    put_nodes(m, &out, 0, m->count);

    /* Payloads keep the order that their bytes had, an empty one first among equals. */
    size_t sections = 0;
    for (size_t i = 0; i < m->count; i++) {
        const struct node *entry = &m->nodes[i];
        if (entry->is.role != ITEM || entry->is.item != SECTION)
            continue;
        struct tally place = {2 * entry[OFFSET_NODE].value + (entry[SIZE_NODE].value > 0), i};
        size_t at = sections++;
        for (; at && m->tallies[at - 1].key > place.key; at--)
            m->tallies[at] = m->tallies[at - 1];
        m->tallies[at] = place;
    }
    for (size_t i = 0; i < sections; i++)
        if (!put_section(m, &out, m->tallies[i].count))
            return 0;
    if (sections)
        put_nodes(m, &(struct output){m->output, 0, m->max_bytes}, 0, m->count);
    return out.size <= out.capacity ? out.size : 0;
}
