/* Raw binary: magic, version, the summary in 103, the names, and functions to the end of the file.
 * In 102 and 103 a head count precedes each top-level body; in 101 every body has one. */
#include "formats/raw/raw.h"
#include "formats/raw/body.h"
#include "formats/shared/index_table.h"
#include "formats/shared/plan.h"
#include "formats/shared/summary_read.h"

void raw_read(struct decoder *d) {
    struct cursor c = cursor_over(&d->findings, d->data, d->size);
    cursor_uleb(&c, "magic"); /* both were matched exactly to choose this reader */
    cursor_uleb(&c, "version");
    if (d->format->has_summary)
        read_summary(d, &c);
    read_names(d, &c, SPROF42_CODING_STRING);
    while (cursor_left(&c) > 0 && cursor_ok(&c)) {
        struct item function = cursor_item(&c);
        read_function(d, &c);
        decoder_accept(d, cursor_item_whole(&c, function), (uint64_t)(c.pos - c.base));
    }
}

void raw_plan(struct encoder *e, struct layout *layout) {
    plan_tables(e, layout);
    if (e->format->has_summary)
        plan_summary(e, layout, false);
}

void raw_write(struct encoder *e, struct output *o) {
    const struct store *s = &e->profile->store;
    output_uleb(o, e->format->family->magic);
    output_uleb(o, e->format->version);
    if (e->format->has_summary)
        write_summary(e, o);
    output_uleb(o, e->layout->names.count);
    write_strings(e, o, &e->layout->names);
    for (size_t i = 0; i < s->functions.count && output_ok(o); i++) {
        struct sprof42_function function = s->functions.at[i];
        write_function(e, o, function, e->name_indices.at[function_key(s, function)], BODY_PLAIN);
    }
}
