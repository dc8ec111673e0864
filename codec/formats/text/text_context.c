/* A context as a string: in text, and in the extensible files of releases 12 and 13. */
#include "formats/text/scanner.h"

static const char *frame_end(const char *pos, const char *end) {
    for (; (pos = memchr(pos, ' ', (size_t)(end - pos))); pos++)
        if (has_prefix(pos, (size_t)(end - pos), FRAME_SEPARATOR))
            return pos;
    return end;
}

/* The scanner holds just this frame. */
static struct sprof42_frame scan_frame(struct scanner *s, bool last) {
    struct findings *f = &s->decoder->findings;
    const char *start = s->pos, *colon = memchr(start, ':', (size_t)(s->end - start));
    struct sprof42_name name = {start, (size_t)((colon ? colon : s->end) - start), 0};
    struct sprof42_frame frame = {NONE, {0, 0}};
    if (name.size == 0) {
        scanner_expected(s, start, last ? "the name of a function" : "a frame, caller:line");
        return frame;
    }
    s->pos = colon ? colon + 1 : s->end;
    if (colon)
        frame.location = scan_location(s);
    if (s->pos < s->end)
        scanner_expected(s, s->pos, "\" @ \" or the closing bracket");
    if (s->failed)
        return frame;
    if (!last && !colon)
        report(f, RULE_CONTEXT_LOCATION, scanner_place(s, start),
               "the caller %s has no location, expected caller:line",
               show_bytes(name.text, name.size).text);
    else if (last && location_key(frame.location) != 0)
        report(f, RULE_CONTEXT_LEAF, scanner_place(s, colon + 1),
               "the last frame is at location %s, expected none",
               show_location(frame.location).text);
    else if (last && colon && f->in_text)
        report(f, RULE_TEXT_SPELLING, scanner_place(s, colon),
               "the last frame has location 0, expected it left out");
    decoder_note(s->decoder, TRAIT_TEXT_LEAF_LOCATION, last && colon);
    if (last)
        frame.location = (struct sprof42_location){0, 0};
    frame.name = scanner_intern(s, name);
    return frame;
}

uint32_t scan_context(struct scanner *s, frame_list *frames) {
    struct decoder *d = s->decoder;
    struct place place = scanner_place(s, s->pos);
    s->syntax = RULE_CONTEXT_SYNTAX;
    if (s->end - s->pos < 2 || *s->pos != '[' || s->end[-1] != ']') {
        scanner_expected(s, s->pos, "a context in brackets");
        return NONE;
    }
    const char *start = s->pos + 1, *end = s->end - 1;
    for (frames->count = 0;; start = s->end + strlen(FRAME_SEPARATOR)) {
        s->pos = start;
        s->end = frame_end(start, end);
        struct sprof42_frame frame = scan_frame(s, s->end == end);
        if (s->failed || !PUSH(d->memory, *frames, frame) ||
            !builder_frames_fit(&d->builder, frames->count, place))
            return NONE;
        if (s->end == end)
            return context_intern(d->profile, frames->at, frames->count);
    }
}
