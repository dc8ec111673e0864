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
    size_t files = table_size(m, GCOV_PATH);
    for (struct node *node = m->nodes; node < m->nodes + m->count; node++) {
        size_t size = node->is.role == NAME ? names : node->is.role == KEY ? keys : 0;
        if (node->is.role == FILE_INDEX && node->value >= files)
            set(node, NO_FILE);
        else if (size && node->value >= size)
            set(node, node->value % size);
    }
}

struct tallies {
    struct tally *at;
    size_t count;
};

/* Each of these has room for every node of one role, and together they fit m->tallies. */
struct census {
    struct tallies records, functions;
    struct tallies excluded; /* the paths of the inlinees that the summary leaves out */
    struct tallies contexts; /* for each, the name in its last frame as the key */
    uint64_t paths[2 * MAX_NESTING + 8];
};

static void make_room(const struct sprof42_mutator *m, struct census *census) {
    size_t nodes[ROLES] = {0};
    for (size_t i = 0; i < m->count; i++)
        nodes[m->nodes[i].is.role]++;
    census->records = (struct tallies){m->tallies, 0};
    census->functions = (struct tallies){census->records.at + nodes[SAMPLES], 0};
    census->excluded = (struct tallies){census->functions.at + nodes[KEY], 0};
    census->contexts = (struct tallies){census->excluded.at + nodes[ATTRIBUTES], 0};
    census->paths[0] = 0;
}

static void tally(struct tallies *tallies, uint64_t key, uint64_t count) {
    tallies->at[tallies->count++] = (struct tally){key, count};
}

static int by_key(const void *a, const void *b) {
    uint64_t left = ((const struct tally *)a)->key, right = ((const struct tally *)b)->key;
    return (left > right) - (left < right);
}

static int by_falling_count(const void *a, const void *b) {
    uint64_t left = ((const struct tally *)a)->count, right = ((const struct tally *)b)->count;
    return (left < right) - (left > right);
}

/* Adds up the tallies that have one key, and puts the greatest first. */
static void rank(struct tallies *tallies) {
    qsort(tallies->at, tallies->count, sizeof *tallies->at, by_key);
    size_t kept = 0;
    for (size_t i = 0; i < tallies->count; i++) {
        struct tally next = tallies->at[i];
        if (kept == 0 || tallies->at[kept - 1].key != next.key) {
            tallies->at[kept++] = next;
        } else {
            uint64_t *sum = &tallies->at[kept - 1].count;
            *sum = *sum + next.count < next.count ? UINT64_MAX : *sum + next.count;
        }
    }
    tallies->count = kept;
    qsort(tallies->at, kept, sizeof *tallies->at, by_falling_count);
}

static void list_contexts(const struct sprof42_mutator *m, struct census *census) {
    size_t list = m->traits & CONTEXTS ? tree_find(m, 0, CONTEXT_ENTRY) : m->count;
    if (list == m->count)
        return;
    for (size_t entry = list + 1, end = tree_end(m, list); entry < end;) {
        entry = tree_end(m, entry);
        tally(&census->contexts, m->nodes[entry - 3].value, 0);
    }
}

/* The summary knows a context by the name in its last frame. */
static uint64_t function_of(const struct census *census, uint64_t key) {
    return key < census->contexts.count ? census->contexts.at[key].key : key;
}

static bool is_excluded(const struct census *census, uint64_t path) {
    return bsearch(&(struct tally){path, 0}, census->excluded.at, census->excluded.count,
                   sizeof(struct tally), by_key) != NULL;
}

/* Visits a list of functions or of their metadata. A body's path is a hash of the names and
 * locations that lead to it, and is the same in both. */
static void take_census(const struct sprof42_mutator *m, struct census *census, size_t list) {
    bool of_functions = m->nodes[list].is.item != METADATA;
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
            *path = scramble(function_of(census, node->value) + 1);
            if (of_functions)
                tally(&census->functions, *path, head);
        } else if (role == NAME || role == LINE || role == DISCRIMINATOR || role == GCOV_LOCATION) {
            *path = scramble(*path + node->value);
            if (role == NAME && of_functions && is_excluded(census, *path))
                while (i + 1 < end && m->nodes[i + 1].depth >= node->depth)
                    i++;
        } else if (role == SAMPLES) {
            tally(&census->records, *path, node->value);
        } else if (role == ATTRIBUTES && level > 1 && node->value & COUNTED_IN_BASE &&
                   tree_present(m, &node->is)) {
            tally(&census->excluded, *path, 0);
        }
    }
}

static void visit_lists(const struct sprof42_mutator *m, struct census *census, enum shape item) {
    for (size_t i = tree_find(m, 0, item); i < m->count; i = tree_find(m, i + 1, item))
        take_census(m, census, i);
}

static void repair_summary(struct sprof42_mutator *m) {
    bool gcov = m->nodes[0].is.item == GCOV_FILE;
    size_t cutoffs = tree_find(m, 0, gcov ? GCOV_CUTOFF : CUTOFF_ENTRY);
    if (cutoffs == m->count || !tree_present(m, &m->nodes[cutoffs].is))
        return;
    struct census census;
    make_room(m, &census);
    list_contexts(m, &census);
    visit_lists(m, &census, METADATA);
    qsort(census.excluded.at, census.excluded.count, sizeof(struct tally), by_key);
    visit_lists(m, &census, gcov ? GCOV_FUNCTION : FUNCTION);
    rank(&census.records);
    rank(&census.functions);

    const struct tally *records = census.records.at;
    size_t record_count = census.records.count, function_count = census.functions.count;
    uint64_t total = 0;
    for (size_t i = 0; i < record_count; i++)
        total += records[i].count;
    uint64_t fields[] = {total, record_count ? records->count : 0,
                         function_count ? census.functions.at->count : 0, record_count,
                         function_count};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        set(&m->nodes[cutoffs - COUNT_OF(fields) + i], fields[i]);

    uint64_t sum = 0, last = 0;
    size_t seen = 0;
    for (size_t i = cutoffs + 1, end = tree_end(m, cutoffs); i < end; i = tree_end(m, i)) {
        uint64_t cutoff = m->nodes[i + 1].value;
        uint64_t want = total / MILLION * cutoff + total % MILLION * cutoff / MILLION;
        while (seen < record_count && sum < want)
            for (last = records[seen].count; seen < record_count && records[seen].count == last;)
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
    for (size_t i = functions + 1, end = tree_end(m, functions); i < end; i = tree_end(m, i))
        m->tallies[count++] = (struct tally){m->nodes[i + 2].value, m->nodes[i].at};
    if (m->traits & CONTEXTS)
        qsort(m->tallies, count, sizeof *m->tallies, by_key);
    if (tree_items(m, table) != count) {
        tree_splice(m, table + 1, tree_end(m, table), 0);
        count = tree_add_items(m, table, table + 1, count) ? count : 0;
    }
    for (size_t i = 0, entry = table + 1; i < count; i++, entry = tree_end(m, entry)) {
        m->nodes[entry + 1].value = m->tallies[i].key;
        m->nodes[entry + 2].value = m->tallies[i].count;
    }
    m->nodes[table].value = count;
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

/* Names are counted as if they were padded, also where they are not. What version 3 adds to the
 * two parts is not counted. */
static void repair_gcov_length(struct sprof42_mutator *m, size_t length) {
    size_t list = length + 1;
    uint64_t words = 1;
    if (m->nodes[list].is.item == GCOV_FUNCTION) {
        size_t timestamps = m->traits & GCOV3 ? tree_items(m, list) : 0;
        words = (m->nodes[tree_end(m, list)].at - m->nodes[list].at) / 4 - 2 * timestamps;
    } else {
        list = tree_find(m, list, GCOV_NAME);
        for (size_t i = list + 1, end = tree_end(m, list); i < end; i = tree_end(m, i))
            words += 2 + m->nodes[i + 1].size / 4;
    }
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
