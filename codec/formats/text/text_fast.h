/* A short cut through the commonest lines of text: records, inlinees and checksums, spelt as
 * canonical text spells them, with names that hold no colon, space or control. It reports nothing
 * and changes no result: any other line is left to the grammar in text_line.c. It takes many lines
 * at once, so that it can look up their names together. */
#ifndef SPROF42_TEXT_FAST_H
#define SPROF42_TEXT_FAST_H

#include "formats/text/scanner.h"

enum {
    BATCH_LINES = 64,
    BATCH_NAMES = 96
};

struct batch_line {
    const char *start, *feed; /* `feed` is its LF, or the end of the file */
    bool parsed;              /* otherwise `line` means nothing */
    struct line line;
};

struct line_batch {
    struct batch_line lines[BATCH_LINES];
    struct line_item items[BATCH_NAMES]; /* those of the lines, and names seen in headers */
    uint32_t hashes[BATCH_NAMES];
    size_t line_count, item_count;
};

/* Cuts one or more lines from the text at `pos`, which is before `end`, and gives the rest. `seed`
 * is that of the table of names. */
INTERNAL const char *batch_cut(struct line_batch *batch, uint64_t seed, const char *pos,
                               const char *end);
INTERNAL void batch_find_names(struct line_batch *batch, const struct table *names);

#endif
