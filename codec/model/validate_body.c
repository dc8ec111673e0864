/* The rules about one body: its records, call targets, vtable sites and inlinees. */
#include "model/validate.h"

static struct place record_place(const struct builder *b, uint32_t record) {
    struct record_origin origin = b->record_origins.at[record - b->first_record];
    return (struct place){origin.offset, origin.unit};
}

static struct place target_place(const struct builder *b, uint32_t target) {
    return b->target_places.at[target - b->first_target];
}

static struct place instance_place(const struct builder *b, uint32_t instance) {
    return b->instance_places.at[instance - b->function.instance];
}

static void collect(struct validator *v, uint64_t key, uint32_t minor, uint32_t index) {
    (void)PUSH(&v->builder->profile->memory, v->scratch, (struct keyed){key, minor, index});
}

/* Moves *at to the next collected item that equals the one before it, or ends the collection. */
static bool next_repeat(struct validator *v, size_t *at) {
    if (*at == 0)
        sort_keyed(&v->builder->profile->memory, &v->scratch, 0);
    while (++*at < v->scratch.count) {
        if (keyed_equal(v->scratch.at[*at - 1], v->scratch.at[*at])) {
            v->builder->profile->repeats = true;
            return true;
        }
    }
    v->scratch.count = 0;
    return false;
}

/* The public builder allows repeats and disorder, and only needs to know that there are some. */
static bool nothing_to_learn(const struct validator *v) {
    return !v->source.is_file && v->builder->profile->repeats && v->builder->profile->disordered;
}

/* Whether two names are known to be out of order: hashes hide the order of the real names. */
static bool names_misordered(struct sprof42_profile *p, uint32_t earlier, uint32_t later) {
    if (names_compare(p, earlier, later) <= 0)
        return false;
    p->disordered = true;
    return !name_is_hashed(p, later);
}

void validate_wide_discriminator(struct validator *v, uint32_t value, struct place place) {
    struct findings *f = v->builder->findings;
    struct sprof42_probe probe;
    v->wide_discriminators++;
    v->builder->profile->derived |= SPROF42_WIDE_DISCRIMINATORS;
    if (sprof42_probe_decode(value, 22, &probe) && probe.index > 0 && probe.factor <= 100 &&
        (probe.type == SPROF42_PROBE_INDIRECT_CALL || probe.type == SPROF42_PROBE_DIRECT_CALL)) {
        suspect(f, &v->suspicions.packed_probe, place,
                "discriminator %" PRIu32 " is a packed call probe, expected its index %" PRIu32
                " as the line and no discriminator",
                value, probe.index);
    }

    if (!(v->builder->profile->declared & SPROF42_FS))
        suspect(f, &v->suspicions.unflagged_wide, place,
                "discriminator %" PRIu32 " is above 65535 and so flow-sensitive, but %s", value,
                v->source.has_fs_flag ? "the summary lacks that flag" : "the format cannot say so");
}

static inline bool location_is_plain(struct sprof42_location location) {
    return location.line > 0 && location.discriminator <= MAX_NARROW_DISCRIMINATOR;
}

static void validate_location(struct validator *v, struct sprof42_location location,
                              struct place place) {
    if (location.line == 0)
        suspect(v->builder->findings, &v->suspicions.line_zero, place,
                "probe index 0 in a probe-based profile, expected 1 or more");
    if (location.discriminator > MAX_NARROW_DISCRIMINATOR)
        validate_wide_discriminator(v, location.discriminator, place);
}

static void report_wide_count(struct validator *v, uint64_t count, struct place place) {
    report(v->builder->findings, RULE_COUNT_WIDE, place, "count %" PRIu64 " is above 32 bits",
           count);
}

static void validate_targets(struct validator *v, const struct sprof42_record *record,
                             enum record_list list) {
    struct builder *b = v->builder;
    bool vtables = list == VTABLE_SITES;
    struct sprof42_profile *p = b->profile;
    const struct sprof42_target *targets = p->store.targets.at;
    uint32_t first = record->first_target, end = first + record->target_count;
    v->info->targets += vtables ? 0 : record->target_count;
    for (uint32_t i = first; i < end && !vtables; i++)
        if (targets[i].count > UINT32_MAX)
            report_wide_count(v, targets[i].count, target_place(b, i));
    if (record->target_count < 2 || nothing_to_learn(v))
        return;
    bool sorted = true;
    collect(v, targets[first].name, 0, first);
    for (uint32_t i = first + 1; i < end; i++) {
        struct sprof42_target before = targets[i - 1], target = targets[i];
        collect(v, target.name, 0, i);
        if (!sorted || before.name == target.name)
            continue;
        if (vtables || v->source.sorted_by_name || before.count == target.count)
            sorted = !names_misordered(p, before.name, target.name);
        else
            sorted = before.count > target.count;
        p->disordered |= !sorted || v->source.sorted_by_name;
        if (!sorted)
            report(b->findings, vtables ? RULE_ORDER_VTABLES : RULE_ORDER_TARGETS,
                   target_place(b, i),
                   "%s at location %s are not sorted: %s:%" PRIu64 " precedes %s:%" PRIu64,
                   vtables ? "vtables" : "call targets", show_location(record->location).text,
                   show_name(p, before.name).text, before.count, show_name(p, target.name).text,
                   target.count);
    }
    for (size_t at = 0; next_repeat(v, &at);)
        report(b->findings, vtables ? RULE_DUP_VTABLE : RULE_DUP_TARGET,
               target_place(b, v->scratch.at[at].index),
               "%s %s is repeated at location %s, expected it once",
               vtables ? "vtable" : "call target",
               show_name(p, targets[v->scratch.at[at].index].name).text,
               show_location(record->location).text);
}

/* For records, or vtable sites, whose locations do not strictly ascend. */
static void report_unsorted_records(struct validator *v, uint32_t first, uint32_t end,
                                    enum record_list list) {
    struct builder *b = v->builder;
    bool vtables = list == VTABLE_SITES;
    const struct sprof42_record *records = b->profile->store.records.at;
    const char *what = vtables ? "vtable site" : "record";
    bool judged = !vtables || !b->findings->in_text; /* see validate_site_lines() */
    b->profile->disordered = true;
    if (nothing_to_learn(v))
        return;
    for (uint32_t i = first; i < end; i++) {
        uint64_t key = location_key(records[i].location);
        collect(v, key, 0, i);
        if (judged && i > first && key < location_key(records[i - 1].location))
            report(b->findings, vtables ? RULE_ORDER_VTABLES : RULE_ORDER_RECORDS,
                   record_place(b, i),
                   "the %s at location %s follows that at %s, expected it first", what,
                   show_location(records[i].location).text,
                   show_location(records[i - 1].location).text);
    }
    for (size_t at = 0; next_repeat(v, &at);)
        report(b->findings, vtables ? RULE_DUP_VTABLE : RULE_DUP_RECORD,
               record_place(b, v->scratch.at[at].index),
               "a second %s at location %s, expected only the one at %s", what,
               show_location(records[v->scratch.at[at].index].location).text,
               show_place(b->findings, record_place(b, v->scratch.at[at - 1].index)).text);
}

/* Gives the sum of their counts. */
HOT uint64_t validate_records(struct validator *v, const struct sprof42_instance *body,
                              enum record_list list) {
    uint32_t first = list_first(body, list), count = list_length(body, list);
    const struct sprof42_record *records = v->builder->profile->store.records.at;
    uint64_t next_key = 0, sum = 0;
    bool ascending = true, saturated = false;
    for (uint32_t i = first; i < first + count; i++) {
        const struct sprof42_record *record = &records[i];
        ascending &= location_key(record->location) >= next_key;
        next_key = location_key(record->location) + 1;
        sum = count_add(sum, record->count, &saturated);
        if (!location_is_plain(record->location))
            validate_location(v, record->location, record_place(v->builder, i));
        if (record->count > UINT32_MAX)
            report_wide_count(v, record->count, record_place(v->builder, i));
        if (record->target_count > 0)
            validate_targets(v, record, list);
    }
    if (!ascending)
        report_unsorted_records(v, first, first + count, list);
    return sum;
}

static void report_repeated_inlinees(struct validator *v, uint32_t parent) {
    struct builder *b = v->builder;
    const struct store *s = &b->profile->store;
    FOR_EACH_INLINEE (child, s, parent)
        collect(v, location_key(s->instances.at[child].location), s->instances.at[child].name,
                child);
    sort_keyed(&b->profile->memory, &v->scratch, 0);
    for (size_t i = 1; i < v->scratch.count; i++)
        v->shared_call_site |= v->scratch.at[i].key == v->scratch.at[i - 1].key;
    for (size_t at = 0; next_repeat(v, &at);) {
        const struct sprof42_instance *inlinee = &s->instances.at[v->scratch.at[at].index];
        report(b->findings, RULE_DUP_INLINEE, instance_place(b, v->scratch.at[at].index),
               "a second inlinee %s at location %s, expected only the one at %s",
               show_name(b->profile, inlinee->name).text, show_location(inlinee->location).text,
               show_place(b->findings, instance_place(b, v->scratch.at[at - 1].index)).text);
    }
}

/* Adds their totals to `sum`. */
static uint64_t validate_inlinees(struct validator *v, uint32_t parent, uint64_t sum) {
    struct builder *b = v->builder;
    struct sprof42_profile *p = b->profile;
    const struct sprof42_instance *before = NULL;
    bool ascending = true, saturated = false;
    FOR_EACH_INLINEE (child, &p->store, parent) {
        const struct sprof42_instance *inlinee = &p->store.instances.at[child];
        if (!location_is_plain(inlinee->location))
            validate_location(v, inlinee->location, instance_place(b, child));
        if (before && location_key(before->location) >= location_key(inlinee->location)) {
            ascending = false;
            if (location_key(before->location) > location_key(inlinee->location) ||
                names_misordered(p, before->name, inlinee->name)) {
                p->disordered = true;
                report(b->findings, RULE_ORDER_INLINEES, instance_place(b, child),
                       "inlinee %s at location %s follows %s at %s, expected it first",
                       show_name(p, inlinee->name).text, show_location(inlinee->location).text,
                       show_name(p, before->name).text, show_location(before->location).text);
            }
        }
        before = inlinee;
        sum = count_add(sum, inlinee->total, &saturated);
    }
    if (!ascending)
        report_repeated_inlinees(v, parent);
    return sum;
}

/* The lines of a body in text, in canonical order, ascend by these bits and their location. */
#define RANK_AMONG_INLINEES (UINT64_C(1) << 63)
#define RANK_SITE UINT64_C(1)

static struct place line_place(const struct builder *b, struct keyed line) {
    bool inlinee = line.key & RANK_AMONG_INLINEES && !(line.key & RANK_SITE);
    return inlinee ? instance_place(b, line.index) : record_place(b, line.index);
}

/* Collects the lines of a body in the order in which canonical text has them. A site follows the
 * record at its location, or else the inlinees there, or else it stands among the records. */
static void rank_lines(struct validator *v, uint32_t index) {
    enum {
        RECORD,
        INLINEE,
        SITE
    };
    struct builder *b = v->builder;
    const struct store *s = &b->profile->store;
    const struct sprof42_instance *body = &s->instances.at[index];
    for (uint32_t i = 0; i < body->record_count + body->vtable_count; i++)
        collect(v, location_key(s->records.at[body->first_record + i].location),
                i < body->record_count ? RECORD : SITE, body->first_record + i);
    FOR_EACH_INLINEE (child, s, index)
        collect(v, location_key(s->instances.at[child].location), INLINEE, child);
    sort_keyed(&b->profile->memory, &v->scratch, 0);
    struct keyed first_here = {0};
    for (size_t i = 0; i < v->scratch.count; i++) {
        struct keyed *line = &v->scratch.at[i];
        if (i == 0 || line->key != first_here.key)
            first_here = *line;
        bool late = line->minor == INLINEE || (line->minor == SITE && first_here.minor == INLINEE);
        line->key = (late ? RANK_AMONG_INLINEES : 0) | line->key << 1 | (line->minor == SITE);
        line->minor = line_place(b, *line).unit;
    }
    sort_keyed(&b->profile->memory, &v->scratch, 0);
}

static void validate_site_lines(struct validator *v, uint32_t index) {
    rank_lines(v, index);
    for (size_t i = 1; i < v->scratch.count; i++) {
        struct keyed first = v->scratch.at[i - 1], second = v->scratch.at[i];
        if (first.minor > second.minor && (first.key | second.key) & RANK_SITE)
            report(v->builder->findings, RULE_ORDER_VTABLES, line_place(v->builder, first),
                   "this line follows line %" PRIu32 ", expected it first: a vtable line follows "
                   "the record at its location, or else the inlinees there",
                   second.minor);
    }
    v->scratch.count = 0;
}

void validate_body(struct validator *v, uint32_t index) {
    struct builder *b = v->builder;
    const struct sprof42_instance *instance = &b->profile->store.instances.at[index];
    uint64_t sum = validate_records(v, instance, BODY_RECORDS);
    bool saturated = false;
    v->info->records += instance->record_count;
    v->info->samples = count_add(v->info->samples, sum, &saturated);
    if (instance->vtable_count > 0)
        validate_records(v, instance, VTABLE_SITES);
    if (instance->vtable_count > 0 && b->findings->in_text)
        validate_site_lines(v, index);
    sum = validate_inlinees(v, index, sum);
    b->profile->derived |= body_features(instance, sum);
    if (instance->total < sum)
        report(b->findings, instance->total ? RULE_TOTAL_BELOW_SUM : RULE_TOTAL_ZERO,
               instance_place(b, index),
               "the total is %" PRIu64 ", but the records and inlinees add up to %" PRIu64,
               instance->total, sum);

    if (instance->depth == 0 && !instance->checksum)
        suspect(b->findings, &v->suspicions.no_checksum, instance_place(b, index),
                "a function of a probe-based profile has no checksum, expected one above 0");
    if (instance->depth > 0 && instance->checksum && !(b->profile->derived & SPROF42_PROBES))
        suspect(b->findings, &v->suspicions.inlinee_checksum, instance_place(b, index),
                "an inlinee has a checksum, but no top-level function has one");
}
