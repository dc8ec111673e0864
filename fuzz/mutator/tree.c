/* The tree's memory, moving about in the tree, and random choices. */
#include "mutator/tree.h"

#include <stdlib.h>
#include <string.h>

enum {
    BASE_BYTES = 1 << 16,
    BYTES_PER_INPUT_BYTE = 32, /* for inflating; pages that are never touched cost nothing */
    BYTES_PER_NODE = 8,
};

void tree_release(struct sprof42_mutator *m) {
    free(m->nodes);
    free(m->spare);
    free(m->tallies);
    free(m->store);
}

bool tree_reserve(struct sprof42_mutator *m, size_t size) {
    if (size > SPROF42_MUTATOR_MAX_SIZE)
        return false;
    m->max_bytes = BASE_BYTES + BYTES_PER_INPUT_BYTE * size;
    m->max_nodes = m->max_bytes / BYTES_PER_NODE;
    if (m->max_bytes <= m->allocated_bytes)
        return true;

    tree_release(m);
    size_t bytes = m->max_bytes + m->max_bytes / 4, nodes = bytes / BYTES_PER_NODE;
    m->nodes = malloc(nodes * sizeof *m->nodes);
    m->spare = malloc(nodes * sizeof *m->spare);
    m->tallies = malloc(nodes * sizeof *m->tallies);
    m->store = malloc(5 * bytes);
    m->allocated_bytes = m->nodes && m->spare && m->tallies && m->store ? bytes : 0;
    if (!m->allocated_bytes)
        return false;
    m->payload = m->store + 2 * bytes;
    m->packed = m->payload + bytes;
    m->output = m->packed + bytes;
    return true;
}

uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 31) * 0xd6e8feb86659fd93U;
    value = (value ^ value >> 29) * 0xd6e8feb86659fd93U;
    return value ^ value >> 32;
}

uint64_t pick(struct sprof42_mutator *m, uint64_t below) {
    m->random += 0x9e3779b97f4a7c15U;
    return below ? scramble(m->random) % below : 0;
}

uint64_t pick_number(struct sprof42_mutator *m, uint64_t near) {
    static const unsigned widths[] = {7, 8, 14, 16, 16, 31, 32, 32, 56, 63, 64};
    switch (pick(m, 6)) {
    case 0:
    case 1:
        return pick(m, 5);
    case 2:
        return near + pick(m, 5) - 2;
    case 3:
        return pick(m, UINT64_MAX) >> pick(m, 64);
    case 4:
        return pick(m, 300);
    default:
        return (UINT64_MAX >> (64 - PICK(m, widths))) + pick(m, 3) - 1;
    }
}

/* Names that mean something to one of the formats, or that one of them cannot spell. */
const char *pick_name(struct sprof42_mutator *m) {
    static const char *const names[] = {
        "",
        "a",
        "b",
        "ab",
        "main",
        "[a]",
        "[a:1 @ b]",
        "[a:1.2 @ a]",
        "[",
        "[]",
        "a @ b",
        "a:1",
        "a:1 b",
        ":",
        "n::f(int)",
        "1",
        "1a",
        "-1",
        "#a",
        "# a",
        "!a",
        " a",
        "a ",
        "a\tb",
        "a\nb",
        "a\r",
        "vtables a",
        "vtables",
        "\xff",
        "\xef\xbb\xbf",
        "\xc2\xa0",
        "\xe2\x80\x8b",
        "a.__uniq.1",
        "adcg",
        "a.c",
        "d/a.c",
        "15822663052811949562",
    };
    return PICK(m, names);
}

bool tree_present(const struct sprof42_mutator *m, const struct element *element) {
    return (m->traits & element->when) == element->when && !(m->traits & element->unless);
}

bool tree_is_list(const struct node *node) {
    return node->is.role == LIST || node->is.role == LIST_BEHIND;
}

size_t tree_end(const struct sprof42_mutator *m, size_t index) {
    size_t end = index + 1;
    while (end < m->count && m->nodes[end].depth > m->nodes[index].depth)
        end++;
    return end;
}

size_t tree_items(const struct sprof42_mutator *m, size_t list) {
    size_t items = 0;
    for (size_t i = list + 1, end = tree_end(m, list); i < end; i++)
        items += m->nodes[i].depth == m->nodes[list].depth + 1;
    return items;
}

size_t tree_find(const struct sprof42_mutator *m, size_t from, enum shape item) {
    while (from < m->count && !(tree_is_list(&m->nodes[from]) && m->nodes[from].is.item == item))
        from++;
    return from < m->count ? from : m->count;
}

struct node *tree_count_of(struct sprof42_mutator *m, size_t list) {
    struct node *self = &m->nodes[list], *count = self;
    while (count->is.role != (self->is.role == LIST ? LIST : COUNT_AHEAD) ||
           count->depth != self->depth || count->is.item != self->is.item)
        count--;
    return count;
}

bool tree_splice(struct sprof42_mutator *m, size_t from, size_t to, size_t count) {
    size_t tail = m->count - to;
    if (from + count + tail > m->max_nodes)
        return false;
    /* Two copies in place of a move, which AddressSanitizer would do byte by byte. */
    memcpy(m->spare + count, m->nodes + to, tail * sizeof *m->nodes);
    memcpy(m->nodes + from, m->spare, (count + tail) * sizeof *m->nodes);
    m->count = from + count + tail;
    return true;
}
