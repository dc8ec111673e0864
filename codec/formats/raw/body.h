/* The grammar of a function, which the raw, compact and extensible formats share. */
#ifndef SPROF42_BODY_H
#define SPROF42_BODY_H

#include "formats/shared/decoder.h"
#include "formats/shared/encoder.h"

enum body_tail {
    BODY_PLAIN,
    BODY_WITH_VTABLES, /* extensible, with that flag: vtable sites follow the inlinees */
};

/* Reads from the total of a function that has been begun to its end, and closes it. */
INTERNAL void read_body(struct decoder *d, struct cursor *c, uint32_t name, struct place place,
                        enum body_tail tail);
/* Reads a plain function that is keyed by name, closes it, and gives that name. */
INTERNAL uint32_t read_function(struct decoder *d, struct cursor *c);

INTERNAL void write_strings(const struct encoder *e, struct output *o, const id_list *names);
INTERNAL void write_summary(const struct encoder *e, struct output *o);
INTERNAL void write_function(struct encoder *e, struct output *o, struct sprof42_function function,
                             uint32_t key_index, enum body_tail tail);

#endif
