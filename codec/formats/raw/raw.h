/* Raw binary, and compact binary, which is raw 103 with hashed names. */
#ifndef SPROF42_RAW_H
#define SPROF42_RAW_H

#include "formats/shared/format.h"

INTERNAL void raw_read(struct decoder *d);
INTERNAL void raw_plan(struct encoder *e, struct layout *layout);
INTERNAL void raw_write(struct encoder *e, struct output *o);

INTERNAL void compact_read(struct decoder *d);

#endif
