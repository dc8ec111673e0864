/* Inflates a large section of bodies on a second thread, while this one reads what has arrived.
 *
 * Until the stream has ended well, what it gave may be noise. So the findings wait, and if anything
 * goes wrong they are dropped and the decoder starts again in the plain way. */
#include "core/task.h"
#include "formats/ext/ext_reader.h"
#include "formats/ext/ext_zlib.h"

#include <stdatomic.h>

enum {
    MOST_REPEATS_THAT_WAIT = 100, /* which bounds the memory of the waiting findings */
    MARGIN = 2 * TASK_BYTES,      /* ahead of each function; a larger one means starting again */
};

struct ext_stream {
    uint32_t entry;
    size_t size; /* as claimed */
    struct task task;

    /* These belong to the task while it runs. */
    struct memory memory;
    struct inflation inflation;
    uint8_t *plain;

    _Atomic size_t done, wanted; /* bytes of `plain` */
    _Atomic bool ended;          /* well or not */
};

static void inflate_wanted(void *stream) {
    struct ext_stream *s = stream;
    while (!s->ended && s->done < s->wanted) {
        size_t room = s->size + 1 - s->done;
        s->done += inflation_step(&s->inflation, s->plain + s->done,
                                  room < TASK_BYTES ? room : TASK_BYTES);
        s->ended = s->inflation.result != INFLATE_GOING || s->done > s->size;
    }
}

static void start_stream(struct ext_reader *r, uint32_t entry) {
    struct decoder *d = r->d;
    struct sprof42_section section = r->layout->sections.at[entry];
    struct cursor c = cursor_over(&d->findings, d->data + section.offset, (size_t)section.size);
    uint64_t plain, packed;
    if (!cursor_short_number(&c, &plain) || !cursor_short_number(&c, &packed) ||
        plain / 2 < MARGIN || plain / FIRST_GUESS_RATIO > cursor_left(&c) ||
        plain > ext_inflation_limit(d))
        return;
    struct ext_stream *s = memory_resize(d->memory, NULL, 0, sizeof *s);
    if (!s)
        return;
    r->stream = s;
    *s = (struct ext_stream){
        .entry = entry, .size = plain, .memory = *d->memory, .wanted = SIZE_MAX};
    s->plain = memory_resize(&s->memory, NULL, 0, s->size + 1);
    inflation_begin(&s->inflation, &s->memory, c.pos, c.end);
    if (s->memory.failed || !task_start(&s->task, &d->findings.options, inflate_wanted, s))
        ext_stream_end(r);
}

void ext_stream_begin(struct ext_reader *r) {
    uint32_t entry = r->body_entries.count ? r->body_entries.at[0] : NONE;
    if (r->d->findings.queueing && ext_has_bytes(r, entry) && !r->unusable.at[entry] &&
        r->layout->sections.at[entry].flags & FLAG_COMPRESSED)
        start_stream(r, entry);
    if (!r->stream)
        findings_end_queue(&r->d->findings, true);
}

void ext_stream_prepare(struct decoder *d) {
    const struct sprof42_options *options = &d->findings.options;
    d->findings.queueing = d->may_start_again && options->start_task && !options->on_field &&
                           options->max_repeats <= MOST_REPEATS_THAT_WAIT;
}

bool ext_stream_open(struct ext_reader *r, struct cursor *c) {
    if (!r->stream || r->stream->entry != c->section)
        return false;
    r->d->start_again = true; /* until the whole stream is known to be sound */
    c->base = r->stream->plain;
    c->unit = c->section + 1;
    cursor_seek(c, c->base, c->base);
    ext_stream_supply(r, c);
    return true;
}

void ext_stream_supply(struct ext_reader *r, struct cursor *c) {
    struct ext_stream *s = r->stream;
    if (!r->d->start_again || s->entry != c->section || cursor_left(c) >= MARGIN || !cursor_ok(c))
        return;
    size_t wanted = (size_t)(c->pos - c->base) + MARGIN;
    if (s->ended || s->done < wanted || s->done >= s->size) {
        s->wanted = wanted + MARGIN < s->size ? wanted + MARGIN : SIZE_MAX;
        task_finish(&s->task);
        inflate_wanted(s);
        s->wanted = SIZE_MAX;
        if (s->ended) {
            r->d->start_again = s->inflation.result != INFLATE_ENDED || s->done != s->size ||
                                inflation_left(&s->inflation) > 0;
            if (r->d->start_again)
                cursor_stop(c);
            else
                cursor_seek(c, c->pos, c->base + s->size);
            return;
        }
        task_start(&s->task, &r->d->findings.options, inflate_wanted, s);
    }
    size_t done = s->done;
    cursor_seek(c, c->pos, c->base + (done < s->size ? done : s->size));
}

void ext_stream_end(struct ext_reader *r) {
    struct ext_stream *s = r->stream;
    struct decoder *d = r->d;
    if (s) {
        s->wanted = 0;
        task_finish(&s->task);
        inflation_end(&s->inflation);
        d->memory->failed |= s->memory.failed;
        memory_free(d->memory, s->plain, s->size + 1);
        memory_free(d->memory, s, sizeof *s);
        r->stream = NULL;
    }
    findings_end_queue(&d->findings, !d->start_again);
}
