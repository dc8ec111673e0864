/* Raw binary: magic, version, the summary in 103, the names, and functions to the end of the file.
 * In 102 and 103 a head count precedes each top-level body; in 101 every body has one. */
#include "formats/body.h"
#include "formats/encoder.h"

void raw_read(struct decoder *d) {
    struct cursor c = cursor_over(&d->findings, d->data, d->size);
    cursor_uleb(&c, "magic"); /* both were matched exactly to choose this reader */
    cursor_uleb(&c, "version");
    if (d->info.format == SPROF42_RAW103)
        read_summary(d, &c);
    read_names(d, &c, SPROF42_CODING_STRING);
    while (cursor_left(&c) > 0 && cursor_ok(&c)) {
        read_function(d, &c, d->info.format == SPROF42_RAW101 ? BODY_WITH_HEAD : BODY_PLAIN);
        decoder_accept(d, (uint64_t)(c.pos - c.base));
    }
}

void raw_write(struct encoder *e, struct output *o) {
    const struct store *s = &e->profile->store;
    output_uleb(o, MAGIC(RAW_BYTE));
    output_uleb(o, e->format == SPROF42_RAW102 ? 102 : 103);
    if (e->format == SPROF42_RAW103)
        write_summary(e, o);
    output_uleb(o, e->layout->names.count);
    write_strings(e, o, &e->layout->names);
    for (size_t i = 0; i < s->functions.count && output_ok(o); i++) {
        struct sprof42_function function = s->functions.at[i];
        write_function(e, o, function, e->name_indices.at[function_key(s, function)], false);
    }
}
