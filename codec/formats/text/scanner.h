/* The text format: the syntax of one line, apart from what lines mean together. */
#ifndef SPROF42_SCANNER_H
#define SPROF42_SCANNER_H

#include "formats/shared/decoder.h"
#include "formats/text/text.h"

/* To text what a cursor is to binary: its first failure sticks, and later reads give 0. */
struct scanner {
    struct decoder *decoder;
    const char *start, *pos, *end;
    const char *limit;   /* bytes up to here may be loaded, though those past `end` mean nothing */
    struct place origin; /* of `start` in text; of the whole string in a binary file */
    enum rule syntax;    /* what a wrong byte breaks */
    bool failed;
};

enum line_kind {
    LINE_HEADER,
    LINE_RECORD,
    LINE_INLINEE,
    LINE_VTABLES,
    LINE_CHECKSUM, /* the metadata kinds are in canonical order */
    LINE_ATTRIBUTES,
    LINE_FLAT,
};

struct line_item {
    struct sprof42_name name;
    uint64_t count;
};

struct line {
    enum line_kind kind;
    struct sprof42_location location;
    struct sprof42_name name;
    uint64_t number, head; /* a total, a count or a metadata value */
    VECTOR(struct line_item) items;
};

typedef VECTOR(struct sprof42_frame) frame_list;

static inline struct place scanner_place(const struct scanner *s, const char *at) {
    struct place place = s->origin;
    place.offset += s->decoder->findings.in_text ? (uint64_t)(at - s->start) : 0;
    return place;
}

/* text_line.c */
/* Reports what is at `at` instead of `expected`, and fails. */
INTERNAL void scanner_expected(struct scanner *s, const char *at, const char *expected);
INTERNAL struct sprof42_location scan_location(struct scanner *s);
/* Parses the rest of a line, from its first byte that is not a space. Trailing blanks are outside
 * the scanner, and `space_follows` says whether the first of them is a space. */
INTERNAL void scan_line(struct scanner *s, size_t depth, bool space_follows, struct line *line);
/* Interns a name from within the scanner's text. NONE, and failure, if it is too long. */
INTERNAL uint32_t scanner_intern(struct scanner *s, struct sprof42_name name);

/* text_context.c: parses "[caller:1 @ leaf]", the whole of the scanner, and interns it; or NONE. */
INTERNAL uint32_t scan_context(struct scanner *s, frame_list *frames);

#endif
