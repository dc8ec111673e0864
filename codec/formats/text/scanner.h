/* The text format: the syntax of one line, apart from what lines mean together. */
#ifndef SPROF42_SCANNER_H
#define SPROF42_SCANNER_H

#include "formats/shared/decoder.h"
#include "formats/text/text.h"

/* To text what a cursor is to binary: its first failure sticks, and later reads give 0. */
struct scanner {
    struct decoder *decoder;
    const char *start, *pos, *end;
    struct place origin; /* of `start` in text; of the whole string in a binary file */
    enum rule syntax;    /* what a wrong byte breaks */
    bool failed;
};

enum line_kind {

    LINE_RECORD,
    LINE_INLINEE,
    LINE_VTABLES,
    LINE_CHECKSUM, /* the metadata kinds are in canonical order */
    LINE_ATTRIBUTES,
    LINE_FLAT,
};

/* A call target or a vtable with its count, or an inlinee with its total. */
struct line_item {
    struct sprof42_name name;
    uint64_t count;
    uint32_t id; /* of the name, if it has been looked up and found; otherwise NONE */
};

typedef VECTOR(struct line_item) item_list;

struct line {
    enum line_kind kind;
    struct sprof42_location location;
    size_t depth;    /* the spaces before it */
    uint64_t number; /* a record's count or a metadata value */
    const struct line_item *items;
    size_t item_count;
};

struct header {
    struct sprof42_name name;
    uint64_t total, head;
};

typedef VECTOR(struct sprof42_frame) frame_list;

/* The first such byte, or `end`. */
static inline const char *find_byte(const char *pos, const char *end, char byte) {
    const char *found = memchr(pos, byte, (size_t)(end - pos));
    return found ? found : end;
}

static inline struct place scanner_place(const struct scanner *s, const char *at) {
    struct place place = s->origin;
    place.offset += s->decoder->findings.in_text ? (uint64_t)(at - s->start) : 0;
    return place;
}

/* text_line.c */
/* Reports what is at `at` instead of `expected`, and fails. */
INTERNAL void scanner_expected(struct scanner *s, const char *at, const char *expected);
INTERNAL struct sprof42_location scan_location(struct scanner *s);
INTERNAL struct header scan_header(struct scanner *s);
/* Parses an indented line from its first byte that is not a space, keeping its items in `items`.
 * Trailing blanks are outside the scanner, and `space_follows` says whether the first is a space.
 */
INTERNAL struct line scan_body_line(struct scanner *s, size_t depth, bool space_follows,
                                    item_list *items);
/* Interns a name from within the scanner's text. NONE, and failure, if it is too long. */
INTERNAL uint32_t scanner_intern(struct scanner *s, struct sprof42_name name);

/* text_context.c: parses "[caller:1 @ leaf]", the whole of the scanner, and interns it; or NONE. */
INTERNAL uint32_t scan_context(struct scanner *s, frame_list *frames);

#endif
