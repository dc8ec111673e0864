/* Sets the fields that follow from others: counts, indices, the summary and offsets. */
#include "mutator/tree.h"

#include <stdlib.h>

enum {
    MILLION = 1000000,
    COUNTED_IN_BASE = 4, /* the attribute of an inlinee that the summary leaves out */
};

static void set(struct node *node, uint64_t value) {
    if (!node->pinned)
        node->value = value;
}

static size_t table_size(const struct sprof42_mutator *m, enum shape entry) {
    size_t list = tree_find(m, 0, entry);
    return list < m->count ? tree_items(m, list) : 0;
}

static void repair_indices(struct sprof42_mutator *m) {
    size_t names = table_size(m, NAME_ENTRY) + table_size(m, GCOV_NAME);
    size_t keys = m->traits & CONTEXTS ? table_size(m, CONTEXT_ENTRY) : names;
    for (struct node *node = m->nodes; node < m->nodes + m->count; node++) {
        size_t size = node->is.role == NAME ? names : node->is.role == KEY ? keys : 0;
        if (size)
            set(node, node->value % size);
    }
}

/* The summary knows a context by the name in its last frame. */
static uint64_t function_of(const struct sprof42_mutator *m, uint64_t key) {
    size_t list = m->traits & CONTEXTS ? tree_find(m, 0, CONTEXT_ENTRY) : m->count;
    if (list == m->count)
        return key;
    size_t entry = list + 1, end = tree_end(m, list);
    for (; key && entry < end; key--)
        entry = tree_end(m, entry);
    return entry < end ? m->nodes[tree_end(m, entry) - 3].value : 0;
}

struct census {
    size_t records, functions, excluded; /* m->tallies holds these, a third each */
    uint64_t paths[2 * MAX_NESTING + 8];
};

enum {
    THIRD = MAX_NODES / 3,
};

static void add_to(struct tally *tallies, size_t *count, uint64_t key, uint64_t amount) {
    size_t i = 0;
    while (i < *count && tallies[i].key != key)
        i++;
    if (i == THIRD)
        return;
    if (i == *count)
        tallies[(*count)++] = (struct tally){key, 0};
    uint64_t sum = tallies[i].count + amount;
    tallies[i].count = sum < amount ? UINT64_MAX : sum;
}

static bool is_excluded(const struct sprof42_mutator *m, const struct census *census,
                        uint64_t path) {
    for (size_t i = 0; i < census->excluded; i++)
        if (m->tallies[2 * THIRD + i].key == path)
            return true;
    return false;
}

/* Visits a list of functions or of their metadata. A body's path is a hash of the names and
 * locations that lead to it, and is the same in both. */
static void take_census(struct sprof42_mutator *m, struct census *census, size_t list) {
    uint64_t head = 0;
    for (size_t i = list + 1, end = tree_end(m, list); i < end; i++) {
        const struct node *node = &m->nodes[i];
        size_t level = (node->depth - m->nodes[list].depth + 1) / 2;
        if (level >= COUNT_OF(census->paths))
            continue;
        uint64_t *path = &census->paths[level];
        enum role role = node->is.role;
        if (role == ITEM) {
            *path = path[-1];
        } else if (role == HEAD && tree_present(m, &node->is)) {
            head = node->value;
        } else if (role == KEY) {
            *path = scramble(function_of(m, node->value) + 1);
            if (m->nodes[list].is.item == FUNCTION)
                add_to(m->tallies + THIRD, &census->functions, *path, head);
        } else if (role == NAME || role == LINE || role == DISCRIMINATOR) {
            *path = scramble(*path + node->value);
            if (role == NAME && m->nodes[list].is.item == FUNCTION && is_excluded(m, census, *path))
                while (i + 1 < end && m->nodes[i + 1].depth >= node->depth)
                    i++;
        } else if (role == SAMPLES) {
            add_to(m->tallies, &census->records, *path, node->value);
        } else if (role == ATTRIBUTES && level > 1 && node->value & COUNTED_IN_BASE &&
                   tree_present(m, &node->is)) {
            add_to(m->tallies + 2 * THIRD, &census->excluded, *path, 0);
        }
    }
}

static int by_falling_count(const void *a, const void *b) {
    uint64_t left = ((const struct tally *)a)->count, right = ((const struct tally *)b)->count;
    return (left < right) - (left > right);
}

static void repair_summary(struct sprof42_mutator *m) {
    size_t cutoffs = tree_find(m, 0, CUTOFF_ENTRY);
    if (cutoffs == m->count)
        return;
    struct census census = {0};
    static const enum shape lists[] = {METADATA, FUNCTION};
    for (size_t l = 0; l < COUNT_OF(lists); l++)
        for (size_t i = tree_find(m, 0, lists[l]); i < m->count; i = tree_find(m, i + 1, lists[l]))
            take_census(m, &census, i);
    struct tally *records = m->tallies, *functions = m->tallies + THIRD;
    qsort(records, census.records, sizeof *records, by_falling_count);
    qsort(functions, census.functions, sizeof *functions, by_falling_count);
    uint64_t total = 0;
    for (size_t i = 0; i < census.records; i++)
        total += records[i].count;
    uint64_t fields[] = {total, census.records ? records->count : 0,
                         census.functions ? functions->count : 0, census.records, census.functions};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        set(&m->nodes[cutoffs - COUNT_OF(fields) + i], fields[i]);

    uint64_t sum = 0, last = 0;
    size_t seen = 0;
    for (size_t i = cutoffs + 1, end = tree_end(m, cutoffs); i < end; i = tree_end(m, i)) {
        uint64_t cutoff = m->nodes[i + 1].value;
        uint64_t want = total / MILLION * cutoff + total % MILLION * cutoff / MILLION;
        while (seen < census.records && sum < want)
            for (last = records[seen].count; seen < census.records && records[seen].count == last;)
                sum += records[seen++].count;
        set(&m->nodes[i + 2], last);
        set(&m->nodes[i + 3], seen);
    }
}

static bool holds_pinned(const struct sprof42_mutator *m, size_t index) {
    for (size_t i = index, end = tree_end(m, index); i < end; i++)
        if (m->nodes[i].pinned)
            return true;
    return false;
}

static void rebuild_offsets(struct sprof42_mutator *m, size_t table, size_t functions) {
    size_t count = 0;
    for (size_t i = functions + 1, end = tree_end(m, functions); i < end; i = tree_end(m, i)) {
        struct tally entry = {m->nodes[i + 2].value, m->nodes[i].at};
        size_t at = count++;
        for (; at && m->traits & CONTEXTS && m->tallies[at - 1].key > entry.key; at--)
            m->tallies[at] = m->tallies[at - 1];
        m->tallies[at] = entry;
    }
    tree_splice(m, table + 1, tree_end(m, table), 0);
    for (size_t i = count; i-- && tree_add_item(m, table, table + 1);) {
        m->nodes[table + 2].value = m->tallies[i].key;
        m->nodes[table + 3].value = m->tallies[i].count;
    }
    m->nodes[table].value = tree_items(m, table);
}

static size_t nth_list(const struct sprof42_mutator *m, enum shape item, size_t nth) {
    size_t list = tree_find(m, 0, item);
    while (nth--)
        list = tree_find(m, list + 1, item);
    return list;
}

static void repair_offsets(struct sprof42_mutator *m) {
    for (size_t nth = 0;; nth++) {
        size_t table = nth_list(m, OFFSET_ENTRY, nth), functions = nth_list(m, FUNCTION, nth);
        if (table == m->count || functions == m->count)
            return;
        if (!holds_pinned(m, table))
            rebuild_offsets(m, table, functions);
    }
}

/* The names' length is counted as if they were padded, also where they are not. */
static void repair_gcov_length(struct sprof42_mutator *m, size_t length) {
    size_t list = length + 1, end = tree_end(m, list);
    uint64_t words = 1;
    if (m->nodes[list].is.item == GCOV_FUNCTION)
        words = (m->nodes[end].at - m->nodes[list].at) / 4;
    else
        for (size_t i = list + 2; i < end; i += 2)
            words += 2 + m->nodes[i].size / 4;
    set(&m->nodes[length], words);
}

void tree_repair(struct sprof42_mutator *m, unsigned repairs) {
    tree_derive_traits(m);
    for (size_t i = 0; i < m->count; i++)
        if (tree_is_list(&m->nodes[i]))
            set(tree_count_of(m, i), tree_items(m, i));
    if (repairs & REPAIR_INDICES)
        repair_indices(m);
    if (repairs & REPAIR_SUMMARY)
        repair_summary(m);
    tree_measure(m);
    for (size_t i = 0; i < m->count; i++) {
        if (m->nodes[i].is.role == GCOV_LENGTH)
            repair_gcov_length(m, i);
        else if (m->nodes[i].is.role == TABLE_OFFSET)
            set(&m->nodes[i], m->nodes[tree_find(m, i, OFFSET_ENTRY)].at);
    }
    if (repairs & REPAIR_OFFSETS)
        repair_offsets(m);
}
