/* Gives the batches of a text one after another. A second thread, if there is one, cuts those that
 * come next meanwhile. */
#ifndef SPROF42_TEXT_AHEAD_H
#define SPROF42_TEXT_AHEAD_H

#include "core/task.h"
#include "formats/text/text_fast.h"

struct batch_source {
    struct decoder *d;
    struct task task;
    struct line_batch *runs[2]; /* one is read while the other is cut; NULL without threads */
    bool current;
    size_t count, taken; /* of the batches in the current run */
    struct line_batch alone;

    /* These belong to the task while it runs. */
    const char *pos, *end;
    uint64_t seed;
    size_t cut;
};

INTERNAL void batches_begin(struct batch_source *s, struct decoder *d, const char *pos,
                            const char *end);
/* NULL at the end of the text. */
INTERNAL const struct line_batch *batches_next(struct batch_source *s);
INTERNAL void batches_end(struct batch_source *s);

#endif
