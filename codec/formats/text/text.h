/* The text format. */
#ifndef SPROF42_TEXT_H
#define SPROF42_TEXT_H

#include "formats/shared/format.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define VTABLES_WORD "vtables "
#define FRAME_SEPARATOR " @ "

INTERNAL void text_read(struct decoder *d);
INTERNAL void text_judge_losses(struct encoder *e);
INTERNAL void text_plan(struct encoder *e, struct layout *layout);
INTERNAL void text_write(struct encoder *e, struct output *o);

/* text_sniff.c */
enum {
    LINES_TO_SNIFF = 20
};

/* Sets `line` to the next line that is not blank or a comment, without its outer blanks. */
INTERNAL bool text_next_content_line(const char **pos, const char *end, struct sprof42_name *line);
/* Whether the first line that is not blank or a comment ends as a header does. */
INTERNAL bool text_starts_with_header(const char *text, size_t size);
/* Whether the file seems meant as a text profile, going by its first lines. */
INTERNAL bool text_is_attempted(const char *text, size_t size);
/* "UTF-16" or "UTF-32" if the file starts as such text does, else NULL. */
INTERNAL const char *text_wide_encoding(const char *text, size_t size);

#endif
