/* Extensible binary: a table of sections, each of which may be compressed. */
#ifndef SPROF42_EXT_H
#define SPROF42_EXT_H

#include "formats/shared/format.h"

INTERNAL void ext_read(struct decoder *d);
INTERNAL void ext_judge_losses(struct encoder *e);
INTERNAL void ext_plan(struct encoder *e, struct layout *layout);
INTERNAL void ext_write(struct encoder *e, struct output *o);

#endif
