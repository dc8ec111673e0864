#include "formats/shared/index_table.h"

void index_table_add(struct decoder *d, struct index_table *t, uint32_t id, struct place place) {
    t->unit = place.unit;
    bool direct = t->direct == t->ids.count && id == t->direct;
    if ((id == NONE || COVER(d->memory, t->used, (size_t)id + 1)) &&
        PUSH(d->memory, t->offsets, place.offset))
        t->direct += PUSH(d->memory, t->ids, id) && direct;
}

uint32_t add_in_order(struct decoder *d, struct table *t, bool *unsorted, struct sprof42_name name,
                      struct place place) {
    size_t known = t->entries.count;
    struct sprof42_name last = known ? table_get(t, (uint32_t)known - 1) : name;
    int order = known ? name_order(last, name) : -1;
    /* While the entries ascend, each is new and needs no look-up. */
    *unsorted |= order >= 0;
    uint32_t id = *unsorted ? table_intern(d->memory, t, name) : table_append(d->memory, t, name);
    if (order > 0 && name.text && id == known)
        report(&d->findings, RULE_ORDER_NAMES, place, "the name %s follows %s, expected it first",
               show_bytes(name.text, name.size).text, show_bytes(last.text, last.size).text);
    return id;
}

bool names_add(struct decoder *d, struct sprof42_name name, struct place place) {
    struct table *names = &d->profile->names;
    size_t known = names->entries.count;
    if (!name.text && !name.md5)
        report(&d->findings, RULE_NAME_ZERO_HASH, place, "a hashed name is 0, expected an MD5");
    if (name.text ? !builder_name_fits(&d->builder, name.size, place) : !name.md5) {
        index_table_add(d, &d->names, NONE, place);
        return true;
    }
    uint32_t id = add_in_order(d, names, &d->names.unsorted, name, place);
    index_table_add(d, &d->names, id, place);
    if (id == known)
        validator_look_at(&d->validator, id);
    return id >= known;
}

void names_done(struct decoder *d) {
    struct sprof42_profile *p = d->profile;
    if (d->names.unsorted && !name_is_hashed(p, 0))
        names_rank(p);
    else if (!d->names.unsorted && COVER(d->memory, p->name_ranks, p->names.entries.count))
        for (uint32_t id = 0; id < p->name_ranks.count; id++)
            p->name_ranks.at[id] = id;
    for (size_t i = 0; d->keep && i < d->names.ids.count; i++)
        (void)PUSH(d->memory, d->layout->names, d->names.ids.at[i]);
}

void read_names(struct decoder *d, struct cursor *c, enum sprof42_coding coding) {
    size_t count = cursor_count(c, "name_count", coding == SPROF42_CODING_U64 ? 8 : 1);
    for (size_t i = 0; i < count; i++) {
        struct place place = cursor_place(c, c->pos);
        struct sprof42_name name = {0};
        if (coding == SPROF42_CODING_STRING)
            name = cursor_string(c, "name");
        else if (coding == SPROF42_CODING_U64)
            name.md5 = cursor_u64(c, "name_hash");
        else
            name.md5 = cursor_uleb(c, "name_hash");
        if (!cursor_ok(c))
            break;
        if (!names_add(d, name, place) && !d->memory->failed)
            report(&d->findings, RULE_DUP_NAME, place,
                   "the name %s is listed again as entry %zu, expected it once",
                   show_name(d->profile, LAST(d->names.ids)).text, i);
    }
    names_done(d);
}

uint32_t index_resolve(struct decoder *d, struct cursor *c, const struct index_table *t,
                       const uint8_t *start, struct sprof42_field field) {
    uint32_t id = field.value < t->ids.count && !c->failed ? t->ids.at[field.value] : NONE;
    struct sprof42_name meaning;
    if (id != NONE && t == &d->names) {
        meaning = table_get(&d->profile->names, id);
        field.meaning = &meaning;
    }
    cursor_trace(c, start, field);
    if (field.value >= t->ids.count && cursor_ok(c))
        report(&d->findings, RULE_NAME_INDEX, cursor_place(c, start),
               "%s is %" PRIu64 ", expected less than %zu, the size of the %s table", field.name,
               field.value, t->ids.count, t == &d->names ? "name" : "context");
    c->flaws += id == NONE;
    return id;
}

static void judge_table(struct decoder *d, const struct index_table *t, bool damaged) {
    const struct sprof42_profile *p = d->profile;
    bool names = t == &d->names;
    uint32_t next = 0; /* ids are given out in order, so any other is a repeat */
    for (size_t i = 0; i < t->ids.count; i++) {
        if (t->ids.at[i] != next)
            continue;
        struct place place = {t->offsets.at[i], t->unit};
        uint32_t id = next++;
        if (t->used.at[id] && names)
            validate_name(&d->validator, id, place);
        if (t->used.at[id] || damaged)
            continue;
        if (!names)
            report(&d->findings, RULE_NAME_UNUSED, place, "no function has context %zu", i);
        else if (!d->format->family->empty_name_first || i > 0 || table_get(&p->names, id).size > 0)
            report(&d->findings, RULE_NAME_UNUSED, place, "nothing uses the name %s",
                   show_name(p, id).text);
    }
}

void judge_tables(struct decoder *d, bool damaged) {
    judge_table(d, &d->names, damaged);
    judge_table(d, &d->contexts, damaged);
}

void index_table_free(struct memory *m, struct index_table *t) {
    RELEASE(m, t->ids);
    RELEASE(m, t->offsets);
    RELEASE(m, t->used);
}
