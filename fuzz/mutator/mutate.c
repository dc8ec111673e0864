/* The changes made to a binary file, and the mutator's entry points. */
#include "mutator/tree.h"

#include <stdlib.h>
#include <string.h>

enum {
    GROWTH = 2048,          /* by which a string may grow at once: past a buffer for names */
    MAX_REPEATED = 1 << 13, /* nodes that one repetition adds */
    LARGE_TREE = 1 << 13,   /* nodes */
};

static bool is_field(const struct sprof42_mutator *m, const struct node *node) {
    return node->is.coding != NOTHING && node->is.coding != MAGIC &&
           (node->is.role == ZLIB_SIZE || tree_present(m, &node->is));
}

static bool is_index(const struct node *node) {
    return node->is.role == NAME || node->is.role == KEY || node->is.role == FILE_INDEX;
}

static bool is_item(const struct sprof42_mutator *m, const struct node *node) {
    return node->is.role == ITEM && node != m->nodes;
}

static bool is_list(const struct sprof42_mutator *m, const struct node *node) {
    return tree_is_list(node) && tree_present(m, &node->is);
}

/* Picks a kind of node first, so that the 48 numbers of a summary weigh no more than one flag.
 * In a large file it mostly picks any node, and so one in a body: the headers and tables are the
 * same as in a small file, which runs faster. Returns 0, the root, if no node fits. */
static size_t choose(struct sprof42_mutator *m,
                     bool (*fits)(const struct sprof42_mutator *, const struct node *)) {
    uint64_t salt = pick(m, UINT64_MAX), best = 0, equals = 0;
    bool by_kind = m->count < LARGE_TREE || pick(m, 3) == 0;
    size_t chosen = 0;
    for (size_t i = 1; i < m->count; i++) {
        const struct node *node = &m->nodes[i];
        if (!fits(m, node))
            continue;
        unsigned kind = fits == is_field ? node->is.role : (unsigned)node->is.item;
        if (kind == TEXT && fits == is_field) /* a symbol is of another kind than a name */
            kind = ROLES + (unsigned)node[-1].is.item;
        uint64_t lot = by_kind ? scramble(salt + kind) : 0;
        if (lot < best)
            continue;
        equals = lot > best ? 1 : equals + 1;
        best = lot;
        if (pick(m, equals) == 0)
            chosen = i;
    }
    return chosen;
}

/* Another node like this one, or itself. Equal values make ties and repeats. */
static const struct node *peer_of(struct sprof42_mutator *m, const struct node *node) {
    const struct node *peer = node;
    uint64_t seen = 0;
    for (const struct node *other = m->nodes; other < m->nodes + m->count; other++)
        if (other->is.role == node->is.role && other->is.item == node->is.item &&
            pick(m, ++seen) == 0)
            peer = other;
    return peer;
}

static uint64_t new_value(struct sprof42_mutator *m, const struct node *node) {
    static const uint64_t types[] = {0, 1, 2, 3, 4, 5, 6, 7, 32, 33};
    static const uint64_t gcov_versions[] = {1, 2, 3, 0x3430372a};
    static const uint64_t discriminators[] = {0, 1, 256, 65536, 0x0b20001f, 0x17230027, UINT32_MAX};
    static const uint64_t cutoffs[] = {0, 500000, 999999, 1000000};
    static const unsigned flag_bits[] = {0, 0, 1, 32, 32, 33, 33, 34, 35, 36, 37};
    if (pick(m, 8) == 0)
        return pick_number(m, node->value);
    switch (node->is.role) {
    case VERSION:
        return 101 + pick(m, 4);
    case GCOV_VERSION:
        return PICK(m, gcov_versions);
    case SECTION_TYPE:
        return PICK(m, types);
    case SECTION_FLAGS:
        return node->value ^ (uint64_t)1 << PICK(m, flag_bits);
    case CUTOFF:
        return PICK(m, cutoffs);
    case DISCRIMINATOR:
        return PICK(m, discriminators);
    case GCOV_LOCATION:
        return pick_number(m, node->value >> 16) << 16 | (pick_number(m, 0) & UINT16_MAX);
    case FILE_INDEX:
        return pick(m, 4) ? pick(m, 4) : NO_FILE;
    case NAME:
    case KEY:
    case LINE:
    case ATTRIBUTES:
        return pick(m, 8);
    default:
        return pick(m, 4) ? pick_number(m, node->value) : peer_of(m, node)->value;
    }
}

static void change_bytes(struct sprof42_mutator *m, struct node *node) {
    if (pick(m, 3) == 0) {
        const char *name = pick_name(m);
        struct node source = {.bytes = (const uint8_t *)name, .size = strlen(name)};
        source = pick(m, 4) ? source : *peer_of(m, node);
        node->bytes = source.bytes;
        node->size = source.size;
        return;
    }
    size_t size = node->size, capacity = size + GROWTH;
    if (capacity > 2 * m->max_bytes - m->stored)
        return;
    uint8_t *bytes = memcpy(m->store + m->stored, node->bytes, size);
    m->stored += capacity;
    if (pick(m, 4) == 0) {
        size_t more = 1 + pick(m, GROWTH >> pick(m, 6));
        memset(bytes + size, 'a' + (int)pick(m, 3), more);
        size += more;
    } else if (m->change_bytes && size && pick(m, 2)) {
        size = m->change_bytes(bytes, size, size + 16);
    } else if (size && pick(m, 2)) {
        bytes[pick(m, size)] = (uint8_t)pick_number(m, 'a');
    } else if (size && pick(m, 2)) {
        size = pick(m, size);
    } else {
        bytes[size++] = (uint8_t)(pick(m, 2) ? 'a' + pick(m, 3) : pick(m, 256));
    }
    node->bytes = bytes;
    node->size = size;
}

static void change_field(struct sprof42_mutator *m, struct node *node) {
    if (node->is.role == TEXT || node->is.role == OPAQUE) {
        change_bytes(m, node);
    } else if (node->is.coding == ULEB && pick(m, 16) == 0) {
        node->padding = node->padding ? 0 : 1 + (unsigned)pick(m, 10);
    } else {
        node->value = new_value(m, node);
        node->pinned = !is_index(node) || pick(m, 4) == 0;
    }
}

static size_t list_of(const struct sprof42_mutator *m, size_t item) {
    size_t list = item;
    while (m->nodes[list].depth >= m->nodes[item].depth)
        list--;
    return list;
}

/* An offset table that was changed on purpose must not be rebuilt. */
static void keep_list(struct sprof42_mutator *m, size_t list) {
    if (m->nodes[list].is.item == OFFSET_ENTRY && tree_end(m, list) > list + 1)
        m->nodes[list + 1].pinned = true;
}

static size_t place_in(struct sprof42_mutator *m, size_t list) {
    size_t at = list + 1;
    for (uint64_t skip = pick(m, tree_items(m, list) + 1); skip; skip--)
        at = tree_end(m, at);
    return at;
}

static void remove_item(struct sprof42_mutator *m, size_t item) {
    size_t list = list_of(m, item);
    tree_splice(m, item, tree_end(m, item), 0);
    keep_list(m, list);
}

/* A copy may go to any list of its kind, even one inside itself. A move stays in its list. */
static void copy_item(struct sprof42_mutator *m, size_t item, bool move) {
    size_t list = list_of(m, item), count = tree_end(m, item) - item;
    if (!move && pick(m, 2))
        list = (size_t)(peer_of(m, &m->nodes[list]) - m->nodes);
    for (size_t i = 0; i < count; i++) {
        m->spare[i] = m->nodes[item + i];
        m->spare[i].depth += m->nodes[list].depth + 1 - m->nodes[item].depth;
    }
    size_t at = place_in(m, list);
    if (tree_splice(m, at, at, count) && move)
        remove_item(m, at <= item ? item + count : item);
    keep_list(m, list);
}

/* Single copies seldom make a list long enough to overrun an array, or to change a sort's method.
 */
static void repeat_item(struct sprof42_mutator *m, size_t item) {
    size_t end = tree_end(m, item), count = end - item;
    uint64_t copies = pick(m, 4U << pick(m, 8));
    size_t added = 0;
    for (; copies && added + count <= MAX_REPEATED && m->count + added + count <= m->max_nodes;
         copies--, added += count)
        memcpy(m->spare + added, m->nodes + item, count * sizeof *m->nodes);
    tree_splice(m, end, end, added);
    keep_list(m, list_of(m, item));
}

static void add_item(struct sprof42_mutator *m, size_t list) {
    size_t at = place_in(m, list);
    if (!tree_add_items(m, list, at, 1))
        return;
    for (size_t i = at + 1, end = tree_end(m, at); i < end; i++)
        if (m->nodes[i].is.role >= NAME)
            m->nodes[i].value = pick(m, 6);
    keep_list(m, list);
}

/* Returns false, and changes nothing, if the engine declines that kind of change. */
static bool change(struct sprof42_mutator *m) {
    uint64_t choice = pick(m, 32);
    size_t node = choice < 16 ? 0 : choose(m, choice < 21 ? is_list : is_item);
    struct node *field = &m->nodes[node ? 0 : choose(m, is_field)];
    if (m->allows && !m->allows(node ? (unsigned)m->nodes[node].is.item + ROLES : field->is.role))
        return false;
    if (choice == 0)
        m->traits ^= TRAILER;
    else if (!node)
        change_field(m, field);
    else if (choice < 21)
        add_item(m, node);
    else if (choice < 24)
        remove_item(m, node);
    else if (choice < 30)
        copy_item(m, node, choice < 27);
    else
        repeat_item(m, node);
    return true;
}

struct sprof42_mutator *sprof42_mutator_new(sprof42_byte_mutator *bytes) {
    struct sprof42_mutator *m = calloc(1, sizeof *m);
    if (m)
        m->change_bytes = bytes;
    return m;
}

void sprof42_mutator_ask(struct sprof42_mutator *mutator, sprof42_change_filter *allows) {
    mutator->allows = allows;
}

void sprof42_mutator_free(struct sprof42_mutator *mutator) {
    if (mutator)
        tree_release(mutator);
    free(mutator);
}

/* Coverage does not tell which sections a reader has inflated, so a corpus keeps few of them. */
static void compress_all(struct sprof42_mutator *m) {
    for (struct node *node = m->nodes; node < m->nodes + m->count; node++)
        node->value |= node->is.role == SECTION_FLAGS;
}

static size_t mutate_file(struct sprof42_mutator *m, const uint8_t *data, size_t size) {
    if (!has_magic(data, size))
        return text_mutate(m, data, size);
    if (!tree_read(m, data, size))
        return 0;
    if (pick(m, 16) == 0)
        compress_all(m);
    while (!change(m) || pick(m, 3) == 0)
        continue;
    tree_repair(m, pick(m, 8) ? REPAIR_ALL : (unsigned)pick(m, REPAIR_ALL));
    return tree_write(m);
}

static size_t deliver(const struct sprof42_mutator *m, size_t size, uint8_t *out, size_t capacity) {
    if (size > capacity || size > SPROF42_MUTATOR_MAX_SIZE)
        return 0;
    memcpy(out, m->output, size);
    return size;
}

size_t sprof42_mutate(struct sprof42_mutator *mutator, const uint8_t *data, size_t size,
                      uint8_t *out, size_t capacity, uint64_t seed) {
    if (!tree_reserve(mutator, size))
        return 0;
    mutator->random = scramble(seed);
    size_t from = 0, to = sprof42_pair_first(data, size);
    if (to < size && pick(mutator, 2)) {
        from = to + strlen(SPROF42_PAIR_SEPARATOR);
        to = size;
    }
    size_t middle = mutate_file(mutator, data + from, to - from);
    size_t total = from + middle + size - to;
    if (!middle || total > mutator->max_bytes)
        return 0;
    memmove(mutator->output + from, mutator->output, middle);
    memcpy(mutator->output, data, from);
    memcpy(mutator->output + from + middle, data + to, size - to);
    return deliver(mutator, total, out, capacity);
}

size_t sprof42_repair(struct sprof42_mutator *mutator, const uint8_t *data, size_t size,
                      uint8_t *out, size_t capacity) {
    if (!tree_reserve(mutator, size) || !tree_read(mutator, data, size))
        return 0;
    tree_repair(mutator, REPAIR_ALL);
    return deliver(mutator, tree_write(mutator), out, capacity);
}

/* Later names move up, so the indices that refer to them follow. */
static void forget_name(struct sprof42_mutator *m, size_t item) {
    uint64_t index = 0;
    for (size_t i = list_of(m, item) + 1; i < item; i = tree_end(m, i))
        index++;
    for (struct node *node = m->nodes; node < m->nodes + m->count; node++)
        if (node->is.role == NAME || (node->is.role == KEY && !(m->traits & CONTEXTS)))
            node->value -= node->value > index;
}

static bool has_bytes(const struct sprof42_mutator *m, const struct node *node) {
    return (node->is.role == TEXT || node->is.role == OPAQUE) && node->size > 1 &&
           tree_present(m, &node->is);
}

size_t sprof42_shrink(struct sprof42_mutator *mutator, const uint8_t *data, size_t size,
                      uint8_t *out, size_t capacity, size_t nth) {
    /* Each item goes once with every repair and once with none, as a repair may cure the fault.
     * Each string loses half of its bytes, and then a sixteenth. */
    size_t at = 0, skip = nth / 2;
    if (!tree_reserve(mutator, size) || !tree_read(mutator, data, size))
        return 0;
    for (; at < mutator->count; at++)
        if ((is_item(mutator, &mutator->nodes[at]) || has_bytes(mutator, &mutator->nodes[at])) &&
            skip-- == 0)
            break;
    if (at == mutator->count)
        return 0;
    struct node *node = &mutator->nodes[at];
    bool repaired = nth % 2 == 0;
    if (node->is.role != ITEM) {
        node->size = repaired ? node->size / 2 : node->size * 15 / 16;
        repaired = true;
    } else {
        if (node->is.item == NAME_ENTRY || node->is.item == GCOV_NAME)
            forget_name(mutator, at);
        remove_item(mutator, at);
    }
    tree_repair(mutator, repaired ? REPAIR_ALL : 0);
    return deliver(mutator, tree_write(mutator), out, capacity);
}
