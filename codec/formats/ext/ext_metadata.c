/* The metadata section. It follows the bodies, but each function is judged whole and then dropped,
 * so the section is read twice: once for its syntax and an index, and then entry by entry. */
#include "formats/ext/ext_reader.h"
#include "formats/shared/fields.h"
#include "formats/shared/index_table.h"

#include <stdlib.h>

enum {
    MIN_NESTED_ENTRY = 4
};

static struct meta_state *meta_state_of(struct ext_reader *r, uint32_t instance) {
    return &r->meta.states.at[instance - r->d->builder.function.instance];
}

static int compare_keyed(const void *first, const void *second) {
    const struct keyed *a = first, *b = second;
    return a->key != b->key ? compare_numbers(a->key, b->key) : compare_numbers(a->minor, b->minor);
}

static uint32_t search_inlinees(struct ext_reader *r, uint32_t parent, struct keyed wanted) {
    const struct store *s = &r->d->profile->store;
    keyed_list *sorted = &r->meta.sorted;
    struct meta_state *state = meta_state_of(r, parent);
    if (state->end == 0) {
        state->first = (uint32_t)sorted->count;
        FOR_EACH_INLINEE (child, s, parent)
            (void)PUSH(r->d->memory, *sorted,
                       (struct keyed){location_key(s->instances.at[child].location),
                                      s->instances.at[child].name, child});
        sort_keyed(r->d->memory, sorted, state->first);
        state->end = (uint32_t)sorted->count;
    }
    size_t count = state->end - state->first;
    const struct keyed *found =
        count ? bsearch(&wanted, sorted->at + state->first, count, sizeof wanted, compare_keyed)
              : NULL;
    return found ? found->index : NONE;
}

static uint32_t find_inlinee(struct ext_reader *r, uint32_t parent,
                             struct sprof42_location location, uint32_t name, struct place place) {
    const struct sprof42_instance *instances = r->d->profile->store.instances.at;
    uint32_t found = meta_state_of(r, parent)->next_inlinee;
    if (found == parent + instances[parent].extent || instances[found].name != name ||
        location_key(instances[found].location) != location_key(location))
        found = search_inlinees(r, parent, (struct keyed){location_key(location), name, 0});
    if (found != NONE)
        meta_state_of(r, parent)->next_inlinee = found + instances[found].extent;
    else
        report(&r->d->findings, RULE_META_ORPHAN, place,
               "metadata names the inlinee %s at %s in %s, which has no body",
               show_name(r->d->profile, name).text, show_location(location).text,
               show_name(r->d->profile, instances[parent].name).text);
    return found;
}

/* Reads an entry from after its key up to its nested entries, for `instance` if it is not NONE. */
HOT void read_meta_values(struct ext_reader *r, struct cursor *c, uint32_t instance,
                          struct place place) {
    struct decoder *d = r->d;
    struct meta_index *meta = &r->meta;
    uint64_t checksum = meta->flags & METADATA_FLAG_CHECKSUMS ? cursor_uleb(c, "checksum") : 0;
    uint32_t attributes =
        meta->flags & METADATA_FLAG_ATTRIBUTES ? read_bounded(c, "attributes", UINT32_MAX) : 0;
    size_t nested = meta->nested ? cursor_count(c, "nested_count", MIN_NESTED_ENTRY) : 0;
    if (nested > 0)
        (void)PUSH(d->memory, meta->levels, (struct meta_level){instance, nested});
    if (instance == NONE)
        return;
    struct sprof42_instance *body = &d->profile->store.instances.at[instance];
    struct meta_state *state = meta_state_of(r, instance);
    if (state->seen)
        report(&d->findings, RULE_DUP_METADATA, place,
               "a second metadata entry for the inlinee %s, expected one",
               show_name(d->profile, body->name).text);
    state->seen = true;
    state->next_inlinee = instance + 1;
    body->checksum = checksum;
    body->attributes = attributes;
    if (d->keep)
        (void)PUSH(d->memory, r->layout->metadata, (struct meta_entry){instance, (uint32_t)nested});
}

/* Reads a whole entry from after its key. */
HOT void read_meta_entry(struct ext_reader *r, struct cursor *c, uint32_t instance) {
    struct decoder *d = r->d;
    struct meta_index *meta = &r->meta;
    meta->levels.count = 0;
    read_meta_values(r, c, instance, NO_PLACE);
    while (meta->levels.count > 0 && cursor_ok(c)) {
        struct meta_level *level = &LAST(meta->levels);
        if (level->left-- == 0) {
            meta->levels.count--;
            continue;
        }
        struct place place = cursor_place(c, c->pos);
        c->depth = (uint32_t)meta->levels.count;
        if (c->depth > d->findings.options.max_depth) {
            report(&d->findings, RULE_LIMIT_DEPTH, place,
                   "metadata is nested deeper than the limit of %" PRIu32,
                   d->findings.options.max_depth);
            cursor_stop(c);
        }
        struct sprof42_location location = read_location(c);
        uint32_t name = read_key(d, c, &d->names, "name_index");
        instance = level->instance == NONE
                       ? NONE
                       : find_inlinee(r, level->instance, location, name, place);
        read_meta_values(r, c, instance, place);
    }
    c->depth = 0;
}

static uint32_t read_meta_key(struct ext_reader *r, struct cursor *c) {
    return read_key(r->d, c, r->keys, r->keys == &r->d->names ? "name_index" : "context_index");
}

void meta_index(struct ext_reader *r, struct cursor *c) {
    struct decoder *d = r->d;
    struct meta_index *meta = &r->meta;
    struct item section = cursor_item(c);
    meta->section = *c;
    meta->section.tracing = false;
    meta->section.rereading = true;
    while (cursor_left(c) > 0 && cursor_ok(c)) {
        struct place place = cursor_place(c, c->pos);
        uint32_t key = read_meta_key(r, c);
        read_meta_entry(r, c, NONE);
        if (key == NONE || !cursor_ok(c) || !COVER(d->memory, meta->by_key, (size_t)key + 1))
            continue;
        if (meta->by_key.at[key])
            report(&d->findings, RULE_DUP_METADATA, place,
                   "a second metadata entry for a function, expected only the one at offset "
                   "0x%" PRIx64,
                   meta->by_key.at[key] - 1);
        meta->by_key.at[key] = place.offset + 1;
    }
    meta->usable = cursor_item_whole(c, section);
}

void meta_apply(struct ext_reader *r, uint32_t key, struct place place) {
    struct decoder *d = r->d;
    struct meta_index *meta = &r->meta;
    struct builder *b = &d->builder;
    size_t bodies = b->instance_places.count;
    meta->states.count = meta->sorted.count = 0;
    if (!meta->usable || !COVER(d->memory, meta->states, bodies))
        return;
    b->open.path.count = 1; /* so that findings name the function, which is still there */
    if (key < meta->by_key.count && meta->by_key.at[key]) {
        struct cursor c = meta->section;
        struct keyed order = {meta->by_key.at[key], (uint32_t)d->profile->store.functions.count,
                              (uint32_t)r->layout->metadata.count};
        if (d->keep)
            (void)PUSH(d->memory, r->layout->meta_order, order);
        cursor_seek(&c, c.base + meta->by_key.at[key] - 1, c.end);
        meta->by_key.at[key] = 0;
        read_meta_key(r, &c);
        read_meta_entry(r, &c, b->function.instance);
    }
    for (size_t i = 0; i < (b->function.context == NONE ? bodies : 1); i++)
        if (!meta->states.at[i].seen)
            report(&d->findings, RULE_META_MISSING, i ? b->instance_places.at[i] : place,
                   "the metadata section has no entry for this %s", i ? "inlinee" : "function");
    b->open.path.count = 0;
}

void meta_judge_rest(struct ext_reader *r) {
    struct meta_index *meta = &r->meta;
    for (size_t key = 0; meta->usable && key < meta->by_key.count; key++)
        if (meta->by_key.at[key])
            report(&r->d->findings, RULE_META_ORPHAN,
                   (struct place){meta->by_key.at[key] - 1, meta->section.unit},
                   "metadata names %s, which has no top-level body",
                   r->keys == &r->d->names ? show_name(r->d->profile, (uint32_t)key).text
                                           : "a context");
    sort_keyed(r->d->memory, &r->layout->meta_order, 0);
}

void meta_free(struct memory *m, struct meta_index *meta) {
    RELEASE(m, meta->by_key);
    RELEASE(m, meta->levels);
    RELEASE(m, meta->states);
    RELEASE(m, meta->sorted);
}
