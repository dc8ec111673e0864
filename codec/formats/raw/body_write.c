#include "formats/raw/body.h"
#include "formats/shared/fields.h"

void write_strings(const struct encoder *e, struct output *o, const id_list *names) {
    for (size_t i = 0; i < names->count; i++)
        output_string(o, name_to_write(e, names->at[i]));
}

void write_summary(const struct encoder *e, struct output *o) {
    for (size_t i = 0; i < e->layout->summary.count; i++)
        output_uleb(o, e->layout->summary.at[i]);
}

HOT void write_records(const struct encoder *e, struct output *o,
                       const struct sprof42_instance *body, enum record_list list) {
    uint32_t first = list_first(body, list), count = list_length(body, list);
    const struct store *s = &e->profile->store;
    output_uleb(o, count);
    for (uint32_t r = first; r < first + count; r++) {
        struct sprof42_record record = s->records.at[r];
        write_location(o, record.location);
        if (list == BODY_RECORDS)
            output_uleb(o, record.count);
        output_uleb(o, record.target_count);
        for (uint32_t t = record.first_target; t < record.first_target + record.target_count; t++) {
            output_uleb(o, e->name_indices.at[s->targets.at[t].name]);
            output_uleb(o, s->targets.at[t].count);
        }
    }
}

/* A body's vtable sites come after its inlinees. */
static void close_bodies(struct encoder *e, struct output *o, uint32_t depth) {
    for (; e->open.count > depth; e->open.count--) {
        const struct sprof42_instance *instance = &e->profile->store.instances.at[LAST(e->open)];
        write_records(e, o, instance, VTABLE_SITES);
    }
}

void write_function(struct encoder *e, struct output *o, struct sprof42_function function,
                    uint32_t key_index, enum body_tail tail) {
    const struct store *s = &e->profile->store;
    uint32_t end = function.instance + s->instances.at[function.instance].extent;
    output_uleb(o, function.head);
    output_uleb(o, key_index);
    for (uint32_t i = function.instance; i < end; i++) {
        const struct sprof42_instance *instance = &s->instances.at[i];
        if (tail == BODY_WITH_VTABLES) {
            close_bodies(e, o, instance->depth);
            (void)PUSH(e->memory, e->open, i);
        }
        if (instance->depth > 0) { /* an inlinee has no head count */
            write_location(o, instance->location);
            output_uleb(o, e->name_indices.at[instance->name]);
        }
        output_uleb(o, instance->total);
        write_records(e, o, instance, BODY_RECORDS);
        output_uleb(o, inlinee_count(s, i));
    }
    close_bodies(e, o, 0);
    encoder_advance(e);
}
