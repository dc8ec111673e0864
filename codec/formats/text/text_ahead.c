#include "formats/text/text_ahead.h"

enum {
    BATCHES_IN_A_RUN = 2 + TASK_BYTES / 1024
};

static void cut_run(void *source) {
    struct batch_source *s = source;
    struct line_batch *batches = s->runs[!s->current];
    const char *pos = s->pos;
    size_t count = 0;
    while (count < BATCHES_IN_A_RUN && pos < s->end)
        pos = batch_cut(&batches[count++], s->seed, pos, s->end);
    s->pos = pos;
    s->cut = count;
}

void batches_begin(struct batch_source *s, struct decoder *d, const char *pos, const char *end) {
    *s = (struct batch_source){.d = d, .pos = pos, .end = end, .seed = d->profile->names.seed};
    if (!d->findings.options.start_task || (end - pos) / 8 < TASK_BYTES)
        return;
    for (int i = 0; i < 2; i++)
        s->runs[i] = memory_resize(d->memory, NULL, 0, BATCHES_IN_A_RUN * sizeof *s->runs[i]);
}

static void next_run(struct batch_source *s) {
    if (s->task.started)
        task_finish(&s->task);
    else
        cut_run(s);
    s->current = !s->current;
    s->count = s->cut;
    s->taken = 0;
    if (s->pos < s->end)
        task_start(&s->task, &s->d->findings.options, cut_run, s);
}

const struct line_batch *batches_next(struct batch_source *s) {
    struct line_batch *batch = &s->alone;
    if (s->runs[1]) {
        if (s->taken == s->count)
            next_run(s);
        batch = s->count ? &s->runs[s->current][s->taken++] : NULL;
    } else if (s->pos < s->end) {
        s->pos = batch_cut(batch, s->seed, s->pos, s->end);
    } else {
        batch = NULL;
    }
    if (batch)
        batch_find_names(batch, &s->d->profile->names);
    return batch;
}

void batches_end(struct batch_source *s) {
    task_finish(&s->task);
    for (int i = 0; i < 2; i++)
        memory_free(s->d->memory, s->runs[i], BATCHES_IN_A_RUN * sizeof *s->runs[i]);
}
