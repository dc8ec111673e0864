/* What the parsers of small text files share: lines, fields and the wording of errors. */
#ifndef SUPPORT_LINES_H
#define SUPPORT_LINES_H

#include "support/exit.h"

/* Why a `*_parse` function returned false. */
struct parse_error {
    size_t place; /* a line from 1, or 0 if the fault has none; in binary data an offset */
    char message[240];
};

struct span {
    const char *at, *end;
};

/* Lines as strings, for a parser that keeps them. */
struct lines {
    char *text; /* a copy that is cut up in place; for free() */
    struct span rest;
    size_t number, count; /* of the line last returned, and at most how many there are */
    struct parse_error *error;
};

/* Always returns false. */
bool parse_fail(struct parse_error *error, size_t place, const char *format, ...) PRINTF_LIKE(3, 4);
/* Prints "PATH:LINE: MESSAGE" and returns EXIT_TROUBLE. */
int parse_complain(const char *path, const struct parse_error *error);

/* Takes the next line that is not blank, without its line end and trailing white space, and adds
 * the lines passed to *number. False at the end, where `rest->at` becomes NULL. */
bool line_take(struct span *rest, struct span *line, size_t *number);

/* Copies the bytes without a byte-order mark. `text` is to be freed even after a failure. */
bool lines_open(struct lines *lines, const char *bytes, size_t size, struct parse_error *error);
/* The next line that is not blank, without its LF or CRLF; NULL at the end. */
char *lines_next(struct lines *lines);
/* Reads a line that must be `title` and then a number from 1, such as "# sprof42 suite 1". */
bool lines_title(struct lines *lines, const char *title, unsigned *number);
/* The same for the first line of a stored format, whose version must be 1. */
bool lines_format(struct lines *lines, const char *title);
/* Cuts a line at each tab, and fails unless that gives exactly `count` fields, none empty. */
bool lines_fields(struct lines *lines, char *line, char **fields, size_t count);

/* A decimal number from 1 to 999999, or 0. */
unsigned small_number(const char *text);
/* The index of the `size` bytes at `word` among `names`, which end with NULL; or -1. */
int name_index(const char *const *names, const char *word, size_t size);

#endif
