#include "model/combine.h"

static uint32_t combine_rank(const struct combiner *c, uint32_t name) {
    return c->flags & COMBINE_UNRANKED ? name : c->profile->name_ranks.at[name];
}

static void combine_push(struct combiner *c, keyed_list *list, uint64_t key, uint32_t minor,
                         uint32_t index) {
    (void)PUSH(&c->profile->memory, *list, (struct keyed){key, minor, index});
}

/* The input that an element came with. What was there before them all goes to the first. */
static struct combine_input *input_of(const struct combiner *c, enum element kind, uint32_t index) {
    size_t low = 0, high = c->input_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (c->inputs[middle].first[kind] <= index)
            low = middle;
        else
            high = middle;
    }
    return &c->inputs[low];
}

/* Once for each input and top-level function. */
static void report_saturation(struct combiner *c, struct combine_input *input) {
    struct chain top = c->chain;
    if (top.path.count == 0 || input->saturated == top.path.at[0] + 1)
        return;
    input->saturated = top.path.at[0] + 1;
    top.path.count = 1;
    findings_follow(input->findings, &top);
    report(input->findings, RULE_LOSS_SATURATED, NO_PLACE,
           "a sum of counts is above 2^64-1, and would saturate there");
    findings_follow(input->findings, NULL);
}

/* Adds the count of that element of `from`. */
static inline uint64_t combine_count(struct combiner *c, uint64_t sum, uint64_t count,
                                     enum element kind, uint32_t index) {
    bool saturated = false;
    sum = count_add(sum, count, &saturated);
    if (saturated && c->input_count)
        report_saturation(c, input_of(c, kind, index));
    return sum;
}

/* Writes the sum of the targets in `c->targets`, which are keyed by name. */
static void combine_targets(struct combiner *c, bool by_name) {
    struct memory *m = &c->profile->memory;
    keyed_list *list = &c->targets;
    size_t distinct = 0;
    sort_keyed(m, list, 0);
    for (size_t at = 0, end; at < list->count; at = end) {
        uint64_t sum = 0;
        end = keyed_run_end(list->at, at, list->count);
        for (size_t i = at; i < end; i++) {
            uint32_t target = list->at[i].index;
            sum = combine_count(c, sum, c->from->targets.at[target].count, ELEMENT_TARGET, target);
        }
        /* The complement of the sum, as a key, gives descending order. */
        uint32_t name = c->from->targets.at[list->at[at].index].name;
        list->at[distinct++] = (struct keyed){~sum, 0, name};
    }
    c->consumed += list->count;
    list->count = distinct;
    if (!by_name)
        sort_keyed(m, list, 0);
    for (size_t i = 0; i < distinct; i++)
        (void)PUSH(m, c->to->targets, (struct sprof42_target){~list->at[i].key, list->at[i].index});
    list->count = 0;
}

/* Writes the sum of the records, or vtable sites, of pending[first..end), and counts them. */
static uint32_t combine_records(struct combiner *c, size_t first, size_t end,
                                enum record_list which) {
    struct memory *m = &c->profile->memory;
    keyed_list *list = &c->records;
    size_t written = c->to->records.count;
    list->count = 0;
    for (size_t i = first; i < end; i++) {
        if (c->pending.at[i].index == NONE)
            continue;
        const struct sprof42_instance *member = &c->from->instances.at[c->pending.at[i].index];
        uint32_t start = list_first(member, which);
        uint32_t stop = start + list_length(member, which);
        for (uint32_t r = start; r < stop; r++)
            combine_push(c, list, location_key(c->from->records.at[r].location), 0, r);
    }
    sort_keyed(m, list, 0);
    c->consumed += list->count;
    for (size_t at = 0; at < list->count;) {
        struct sprof42_record sum = {.first_target = (uint32_t)c->to->targets.count};
        for (size_t stop = keyed_run_end(list->at, at, list->count); at < stop; at++) {
            const struct sprof42_record *record = &c->from->records.at[list->at[at].index];
            sum.location = record->location;
            sum.count =
                combine_count(c, sum.count, record->count, ELEMENT_RECORD, list->at[at].index);
            for (uint32_t t = record->first_target; t < record->first_target + record->target_count;
                 t++)
                combine_push(c, &c->targets, combine_rank(c, c->from->targets.at[t].name), 0, t);
        }
        if (c->targets.count > 0)
            combine_targets(c, which == VTABLE_SITES || c->flags & COMBINE_BY_NAME);
        sum.target_count = (uint32_t)c->to->targets.count - sum.first_target;
        (void)PUSH(m, c->to->records, sum);
    }
    return (uint32_t)(c->to->records.count - written);
}

/* Folds a further body's checksum and attributes into the sum, and reports to `f` unless it is
 * NULL. False if that body is dropped. */
static bool fold_metadata(struct sprof42_instance *sum, const struct sprof42_instance *member,
                          bool first_wins, struct findings *f) {
    if (sum->checksum && member->checksum != sum->checksum && (member->checksum || first_wins)) {
        if (f)
            report(f, RULE_LOSS_CHECKSUM, NO_PLACE,
                   "checksum %" PRIu64 " conflicts with the earlier %" PRIu64 ": %s",
                   member->checksum, sum->checksum,
                   first_wins ? "the later body would be dropped" : "only the later would be kept");
        if (first_wins)
            return false;
    }
    if (member->checksum)
        sum->checksum = member->checksum;
    if (f && member->attributes && member->attributes != sum->attributes &&
        (first_wins || sum->attributes))
        report(f, first_wins ? RULE_LOSS_DETAIL : RULE_LOSS_FEATURE, NO_PLACE,
               "attributes %" PRIu32 " differ from the earlier %" PRIu32 ": only the %s are kept",
               member->attributes, sum->attributes, first_wins ? "earlier" : "later");
    if (member->attributes && !first_wins)
        sum->attributes = member->attributes;
    return true;
}

static bool combine_metadata(struct combiner *c, struct sprof42_instance *sum, uint32_t member) {
    struct findings *f = c->input_count ? input_of(c, ELEMENT_INSTANCE, member)->findings : NULL;
    if (f)
        findings_follow(f, &c->chain);
    bool kept =
        fold_metadata(sum, &c->from->instances.at[member], c->flags & COMBINE_FIRST_WINS, f);
    if (f)
        findings_follow(f, NULL);
    return kept;
}

/* Opens the sum of the bodies in pending[first..end), and queues their inlinees. */
static void combine_enter(struct combiner *c, size_t first, size_t end) {
    struct memory *m = &c->profile->memory;
    uint32_t index = (uint32_t)c->to->instances.count, queue = (uint32_t)c->pending.count;
    if (!PUSH(m, c->to->instances, c->from->instances.at[c->pending.at[first].index]) ||
        !PUSH(m, c->chain.path, index) || !PUSH(m, c->levels, (struct combine_level){queue, queue}))
        return;
    struct sprof42_instance *sum = &c->to->instances.at[index];
    for (size_t i = first; i < end; i++) {
        uint32_t member = c->pending.at[i].index;
        const struct sprof42_instance *instances = c->from->instances.at;
        if (i > first && !combine_metadata(c, sum, member)) {
            c->pending.at[i].index = NONE;
            continue;
        }
        if (i > first)
            sum->total =
                combine_count(c, sum->total, instances[member].total, ELEMENT_INSTANCE, member);
        FOR_EACH_INLINEE (child, c->from, member)
            combine_push(c, &c->pending, location_key(instances[child].location),
                         combine_rank(c, instances[child].name), child);
        sum->vtable_count |= instances[member].vtable_count;
    }
    c->consumed += end - first;
    sort_keyed(m, &c->pending, queue);
    sum->first_record = (uint32_t)c->to->records.count;
    sum->record_count = combine_records(c, first, end, BODY_RECORDS);
    if (sum->vtable_count)
        sum->vtable_count = combine_records(c, first, end, VTABLE_SITES);
}

struct sprof42_function combine_functions(struct combiner *c, const struct keyed *members,
                                          size_t count) {
    struct memory *m = &c->profile->memory;
    const struct sprof42_function *functions = c->from->functions.at;
    struct sprof42_function sum = {0, (uint32_t)c->to->instances.count,
                                   functions[members[0].index].context};
    c->chain = (struct chain){c->profile, c->to, sum.context, c->chain.path};
    c->pending.count = 0;
    for (size_t i = 0; i < count; i++)
        combine_push(c, &c->pending, 0, 0, functions[members[i].index].instance);
    if (m->failed)
        return sum;
    combine_enter(c, 0, count);
    for (size_t i = 0; i < count; i++)
        if (c->pending.at[i].index != NONE)
            sum.head = combine_count(c, sum.head, functions[members[i].index].head,
                                     ELEMENT_INSTANCE, c->pending.at[i].index);
    while (c->levels.count > 0 && !m->failed) {
        struct combine_level *level = &LAST(c->levels);
        size_t next = level->next;
        if (next < c->pending.count) {
            level->next = (uint32_t)keyed_run_end(c->pending.at, next, c->pending.count);
            combine_enter(c, next, level->next);
            continue;
        }
        uint32_t index = c->chain.path.at[--c->chain.path.count];
        c->to->instances.at[index].extent = (uint32_t)c->to->instances.count - index;
        c->pending.count = level->first;
        c->levels.count--;
    }
    return sum;
}

void combiner_free(struct combiner *c) {
    struct memory *m = &c->profile->memory;
    RELEASE(m, c->chain.path);
    RELEASE(m, c->pending);
    RELEASE(m, c->records);
    RELEASE(m, c->targets);
    RELEASE(m, c->levels);
}

void group_functions(struct memory *m, const struct store *s, size_t first, size_t end,
                     bool by_name, keyed_list *groups) {
    for (size_t i = first; i < end; i++) {
        struct sprof42_function function = s->functions.at[i];
        if (by_name)
            function.context = NONE;
        (void)PUSH(m, *groups, (struct keyed){function_key(s, function), 0, (uint32_t)i});
    }
    sort_keyed(m, groups, 0);
}

void combine_range(struct combiner *c, size_t first, size_t end) {
    struct memory *m = &c->profile->memory;
    keyed_list groups = {0};
    group_functions(m, c->from, first, end, false, &groups);
    store_reserve(m, c->to, c->from);
    for (size_t at = 0, stop; at < groups.count && !m->failed; at = stop) {
        stop = keyed_run_end(groups.at, at, groups.count);

        struct sprof42_function sum = combine_functions(c, groups.at + at, stop - at);
        (void)PUSH(m, c->to->functions, sum);
    }
    RELEASE(m, groups);
}

void combine_store(struct combiner *c) {
    struct store fresh = {0};
    c->to = &fresh;
    combine_range(c, 0, c->from->functions.count);
    profile_replace_store(c->profile, fresh);
    c->to = NULL;
}
