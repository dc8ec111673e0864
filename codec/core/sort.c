#include "core/sort.h"

enum {
    INSERTION_RUN = 12
};

static inline bool keyed_less(struct keyed a, struct keyed b) {
    return a.key != b.key ? a.key < b.key : a.minor < b.minor;
}

static void sort_by_insertion(struct keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        struct keyed item = items[i];
        size_t place = i;
        for (; place > 0 && keyed_less(item, items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

static void merge_runs(struct keyed *items, size_t middle, size_t end, struct keyed *spare) {
    memcpy(spare, items, middle * sizeof *items);
    size_t left = 0, right = middle, out = 0;
    while (left < middle) {
        bool take_right = right < end && keyed_less(items[right], spare[left]);
        items[out++] = take_right ? items[right++] : spare[left++];
    }
}

static void sort_by_merging(struct keyed *items, size_t count, struct keyed *spare) {
    for (size_t at = 0; at < count; at += INSERTION_RUN)
        sort_by_insertion(items + at, count - at < INSERTION_RUN ? count - at : INSERTION_RUN);
    for (size_t width = INSERTION_RUN; width < count; width *= 2)
        for (size_t at = 0; at + width < count; at += 2 * width)
            merge_runs(items + at, width, count - at < 2 * width ? count - at : 2 * width, spare);
}

static void sort_range(struct memory *m, keyed_list *list, size_t first, size_t end) {
    size_t ordered = first + 1;
    while (ordered < end && !keyed_less(list->at[ordered], list->at[ordered - 1]))
        ordered++;
    if (ordered < end && RESERVE(m, *list, end - first))
        sort_by_merging(list->at + first, end - first, list->at + list->count);
}

void sort_keyed(struct memory *m, keyed_list *list, size_t first) {
    sort_range(m, list, first, list->count);
}

/* Items that agree in all their parts before `level`. */
struct tie {
    uint32_t first, end, level;
};

void sort_rank(struct memory *m, size_t count, sort_level_key *key_of, const void *context,
               id_list *ranks) {
    keyed_list items = {0};
    VECTOR(struct tie) ties = {0};
    ranks->count = 0;
    if (COVER(m, items, count) && PUSH(m, ties, (struct tie){0, (uint32_t)count, 0}))
        for (uint32_t i = 0; i < count; i++)
            items.at[i].index = i;
    while (ties.count > 0 && !m->failed) {
        struct tie tie = ties.at[--ties.count];
        bool more = false;
        for (size_t i = tie.first; i < tie.end; i++)
            more |= key_of(context, tie.level, &items.at[i]);
        sort_range(m, &items, tie.first, tie.end);
        for (size_t at = tie.first, end; more && at < tie.end; at = end) {
            end = keyed_run_end(items.at, at, tie.end);
            if (end - at > 1)
                (void)PUSH(m, ties, (struct tie){(uint32_t)at, (uint32_t)end, tie.level + 1});
        }
    }
    if (!m->failed && COVER(m, *ranks, count))
        for (uint32_t i = 0; i < count; i++)
            ranks->at[items.at[i].index] = i;
    RELEASE(m, items);
    RELEASE(m, ties);
}
