#include "formats/raw/offsets.h"

#include "formats/shared/index_table.h"

enum {
    MIN_OFFSET_ENTRY = 2
};

void offsets_add(struct decoder *d, struct offset_index *x, uint32_t key, uint64_t offset,
                 struct place place) {
    if (key == NONE || !COVER(d->memory, x->by_key, (size_t)key + 1) ||
        !PUSH(d->memory, x->starts, (struct function_start){offset, place, key, false, false}))
        return;
    if (x->by_key.at[key])
        x->starts.at[x->by_key.at[key] - 1].repeated = LAST(x->starts).repeated = true;
    else
        x->by_key.at[key] = (uint32_t)x->starts.count;
}

static struct shown show_key(const struct decoder *d, const struct index_table *keys,
                             uint32_t key) {
    size_t count;
    if (keys == &d->contexts) {
        const struct sprof42_frame *frames = sprof42_profile_frames(d->profile, key, &count);
        key = frames[count - 1].name;
    }
    return show_name(d->profile, key);
}

/* Gives the function that an entry rightly lists, or NONE. */
static uint32_t judge_entry(struct decoder *d, struct offset_index *x,
                            const struct index_table *keys, const struct part *bodies, uint32_t key,
                            uint64_t offset, const struct place places[2]) {
    uint32_t function = key < x->by_key.count ? x->by_key.at[key] - 1 : NONE;
    if (function != NONE && x->starts.at[function].repeated)
        return NONE; /* DUP-FUNCTION says it all */
    if (function - bodies->first >= bodies->count || x->starts.at[function].listed) {
        report(&d->findings, RULE_OFFSETS_WRONG, places[0], "the offset table lists %s%s",
               show_key(d, keys, key).text,
               function - bodies->first < bodies->count ? " twice, expected it once"
                                                        : ", which has no body in its section");
        return NONE;
    }
    x->starts.at[function].listed = true;
    if (offset != x->starts.at[function].offset)
        report(&d->findings, RULE_OFFSETS_WRONG, places[1],
               "the offset table puts %s at %" PRIu64 ", but it is at %" PRIu64,
               show_key(d, keys, key).text, offset, x->starts.at[function].offset);
    return function;
}

bool read_offsets(struct decoder *d, struct cursor *c, struct offset_index *x,
                  const struct index_table *keys, const struct part *bodies) {
    size_t count = cursor_count(c, "offset_count", MIN_OFFSET_ENTRY);
    bool by_key = keys == &d->contexts, all_known = true;
    uint32_t previous = 0;
    for (size_t i = 0; i < count && cursor_ok(c); i++) {
        struct place places[2] = {cursor_place(c, c->pos)};
        uint32_t key = read_key(d, c, keys, by_key ? "context_index" : "name_index");
        places[1] = cursor_place(c, c->pos);
        uint64_t offset = cursor_uleb(c, "function_offset");
        all_known &= key != NONE;
        if (key == NONE || !bodies || !cursor_ok(c))
            continue;
        uint32_t function = judge_entry(d, x, keys, bodies, key, offset, places);
        if (function == NONE)
            continue;
        if ((by_key ? key : function) < previous)
            report(&d->findings, RULE_ORDER_OFFSETS, places[0],
                   "the offset table is not in the order of the %s",
                   by_key ? "context table" : "bodies");
        previous = by_key ? key : function;
        if (d->keep)
            (void)PUSH(d->memory, d->layout->offsets, function);
    }
    bool complete = true;
    for (uint32_t i = 0; bodies && all_known && cursor_ok(c) && i < bodies->count; i++) {
        const struct function_start *start = &x->starts.at[bodies->first + i];
        if (start->listed || start->repeated)
            continue;
        complete = false;

        report(&d->findings, RULE_OFFSETS_MISSING, start->place,
               "the offset table lacks %s, so the compiler will not find it",
               show_key(d, keys, start->key).text);
    }
    return complete;
}

void offsets_free(struct memory *m, struct offset_index *x) {
    RELEASE(m, x->starts);
    RELEASE(m, x->by_key);
}
