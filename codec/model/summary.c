#include "model/summary.h"

#include "model/combine.h"

enum {
    SMALL_COUNTS = 1 << 12
};

static const uint32_t standard_cutoffs[] = {10000,  100000, 200000, 300000, 400000, 500000,
                                            600000, 700000, 800000, 900000, 950000, 990000,
                                            999000, 999900, 999990, 999999};

static void tally_records(struct memory *m, struct tally *t, const struct store *s, uint32_t first,
                          uint32_t end, enum record_kind kind) {
    for (uint32_t r = first; r < end; r++) {
        uint64_t count = s->records.at[r].count;
        if (count >= SMALL_COUNTS)
            (void)PUSH(m, t->large, (struct keyed){~count, 0, kind});
        else if (COVER(m, t->small, (size_t)(count + 1) * KIND_COUNT))
            t->small.at[count * KIND_COUNT + kind]++;
    }
}

void tally_function(struct memory *m, struct tally *t, const struct store *s,
                    struct sprof42_function function, bool attributes) {
    uint32_t end = function.instance + s->instances.at[function.instance].extent;
    uint32_t duplicated_end = 0, run_first = 0, run_end = 0; /* adjacent records of one kind */
    enum record_kind run_kind = KIND_TOP_LEVEL;
    t->functions++;
    if (function.head > t->max_head)
        t->max_head = function.head;
    for (uint32_t i = function.instance; i < end; i++) {
        const struct sprof42_instance *instance = &s->instances.at[i];
        enum record_kind kind = instance->depth ? KIND_INLINED : KIND_TOP_LEVEL;
        if (instance->attributes & ATTRIBUTE_DUPLICATED && attributes && kind &&
            i >= duplicated_end)
            duplicated_end = i + instance->extent;
        if (i < duplicated_end)
            kind = KIND_DUPLICATED;
        if (kind != run_kind || instance->first_record != run_end) {
            tally_records(m, t, s, run_first, run_end, run_kind);
            run_first = instance->first_record;
            run_kind = kind;
        }
        run_end = instance->first_record + instance->record_count;
    }
    tally_records(m, t, s, run_first, run_end, run_kind);
}

static void tally_contexts(struct sprof42_profile *p, struct tally *t) {
    struct memory *m = &p->memory;
    const struct store *s = &p->store;
    struct store sum = {0};
    struct combiner c = {.profile = p, .from = s, .to = &sum, .flags = COMBINE_UNRANKED};
    keyed_list groups = {0};
    group_functions(m, s, 0, s->functions.count, true, &groups);
    for (size_t at = 0, end; at < groups.count && !m->failed; at = end) {
        struct sprof42_function function = s->functions.at[groups.at[at].index];
        end = keyed_run_end(groups.at, at, groups.count);
        if (tally_is_alone(t, (uint32_t)groups.at[at].key))
            continue;
        if (end - at == 1) {
            tally_function(m, t, s, function, false);
            continue;
        }
        for (size_t i = at + 1; i < end; i++)
            t->checksums_differ |=
                s->instances.at[s->functions.at[groups.at[i].index].instance].checksum !=
                s->instances.at[function.instance].checksum;
        sum.instances.count = sum.records.count = sum.targets.count = 0;
        function = combine_functions(&c, groups.at + at, end - at);
        if (!m->failed)
            tally_function(m, t, &sum, function, false);
    }
    RELEASE(m, groups);
    combiner_free(&c);
    store_free(m, &sum);
}

void tally_profile(struct sprof42_profile *p, struct tally *t, bool attributes) {
    if (p->declared & SPROF42_CONTEXTS)
        tally_contexts(p, t);
    else
        for (size_t i = 0; i < p->store.functions.count; i++)
            tally_function(&p->memory, t, &p->store, p->store.functions.at[i], attributes);
}

void tally_free(struct memory *m, struct tally *t) {
    RELEASE(m, t->small);
    RELEASE(m, t->large);
    RELEASE(m, t->contexts);
}

/* Walks the records that a method counts, in groups of equal count, the largest first. */
struct group_walk {
    const struct tally *tally;
    enum record_kind method;
    size_t large, small; /* the next large count, and one above the next small one */
    uint64_t count, size;
};

static bool next_group(struct group_walk *w) {
    const struct tally *t = w->tally;
    uint64_t count = 0, size = 0;
    while (size == 0 && w->large < t->large.count) {
        count = ~t->large.at[w->large].key;
        for (size_t end = keyed_run_end(t->large.at, w->large, t->large.count); w->large < end;)
            size += t->large.at[w->large++].index <= w->method;
    }
    while (size == 0 && w->small > 0) {
        count = --w->small;
        for (size_t kind = 0; kind <= w->method; kind++)
            size += t->small.at[count * KIND_COUNT + kind];
    }
    if (size > 0) {
        w->count = count;
        w->size = size;
    }
    return size > 0;
}

void summary_compute(struct memory *m, struct tally *t, enum record_kind method,
                     number_list *summary) {
    sort_keyed(m, &t->large, 0);
    if (m->failed)
        return;
    const struct group_walk start = {t, method, 0, t->small.count / KIND_COUNT, 0, 0};
    uint64_t *numbers = summary->at, total = 0, sum = 0, seen = 0;
    numbers[SUMMARY_MAX_COUNT] = numbers[SUMMARY_RECORDS] = 0;
    for (struct group_walk w = start; next_group(&w);) {
        if (numbers[SUMMARY_RECORDS] == 0)
            numbers[SUMMARY_MAX_COUNT] = w.count;
        numbers[SUMMARY_RECORDS] += w.size;
        total += w.count * w.size; /* wraps, as LLVM's does */
    }
    numbers[SUMMARY_TOTAL] = total;
    numbers[SUMMARY_MAX_HEAD] = t->max_head;
    numbers[SUMMARY_FUNCTIONS] = t->functions;
    struct group_walk w = start;
    for (size_t at = SUMMARY_ENTRIES; at < summary->count; at += SUMMARY_ENTRY_SIZE) {
        /* total * cutoff / CUTOFF_SCALE, without a 128-bit product */
        uint64_t wanted =
            total / CUTOFF_SCALE * numbers[at] + total % CUTOFF_SCALE * numbers[at] / CUTOFF_SCALE;
        while (sum < wanted && next_group(&w)) {
            sum += w.count * w.size;
            seen += w.size;
        }
        numbers[at + 1] = w.count;
        numbers[at + 2] = seen;
    }
}

void summary_standard(struct memory *m, number_list *summary) {
    if (!COVER(m, *summary, SUMMARY_ENTRIES + SUMMARY_ENTRY_SIZE * ARRAY_SIZE(standard_cutoffs)))
        return;
    summary->at[SUMMARY_CUTOFF_COUNT] = ARRAY_SIZE(standard_cutoffs);
    for (size_t i = 0; i < ARRAY_SIZE(standard_cutoffs); i++)
        summary->at[SUMMARY_ENTRIES + SUMMARY_ENTRY_SIZE * i] = standard_cutoffs[i];
}

bool summary_has_standard_cutoffs(const number_list *summary) {
    bool same = summary->at[SUMMARY_CUTOFF_COUNT] == ARRAY_SIZE(standard_cutoffs);
    for (size_t i = 0; same && i < ARRAY_SIZE(standard_cutoffs); i++)
        same = summary->at[SUMMARY_ENTRIES + SUMMARY_ENTRY_SIZE * i] == standard_cutoffs[i];
    return same;
}
