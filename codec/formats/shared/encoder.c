#include "formats/shared/encoder.h"

enum {
    PROGRESS_FUNCTIONS = 1 << 12
};

void encoder_advance(struct encoder *e) {
    const struct sprof42_options *options = &e->findings->options;
    if (++e->functions_done % PROGRESS_FUNCTIONS == 0 && options->on_progress)
        options->on_progress(options->context, e->functions_done,
                             e->profile->store.functions.count);
}

bool encoder_may_write(const struct encoder *e) {
    return findings_status(e->findings, e->findings->options.tolerance) == SPROF42_OK;
}

static void index_table_entries(struct memory *m, const id_list *table, size_t ids,
                                id_list *indices) {
    if (!m->failed && COVER(m, *indices, ids))
        for (uint32_t i = 0; i < table->count; i++)
            indices->at[table->at[i]] = i;
}

void encoder_use(struct encoder *e, const struct layout *layout) {
    const struct sprof42_profile *p = e->profile;
    e->layout = layout;
    index_table_entries(e->memory, &layout->names, p->names.entries.count, &e->name_indices);
    index_table_entries(e->memory, &layout->contexts, p->contexts.entries.count,
                        &e->context_indices);
}

struct sprof42_name name_to_write(const struct encoder *e, uint32_t id) {
    return table_get(&e->profile->names, id);
}

void write_name(const struct encoder *e, struct output *o, uint32_t id) {
    struct sprof42_name name = name_to_write(e, id);
    output_bytes(o, name.text, name.size);
}
