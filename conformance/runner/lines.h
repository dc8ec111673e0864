/* What the runner's parsers share: lines, fields and the wording of errors. */
#ifndef RUNNER_LINES_H
#define RUNNER_LINES_H

#include "support/exit.h"

/* Why a `*_parse` function returned false. */
struct parse_error {
    size_t line; /* from 1; 0 if the fault has no line */
    char message[240];
};

struct lines {
    char *text; /* a copy that is cut up in place; for free() */
    char *rest;
    size_t number, count; /* of the line last returned, and at most how many there are */
    struct parse_error *error;
};

/* Always returns false. */
bool parse_fail(struct parse_error *error, size_t line, const char *format, ...) PRINTF_LIKE(3, 4);
/* Prints "PATH:LINE: MESSAGE" and returns EXIT_TROUBLE. */
int parse_complain(const char *path, const struct parse_error *error);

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
/* Sorts `count` elements that each start with a `const char *`. Returns a repeated one, or NULL. */
const char *sort_by_id(void *elements, size_t count, size_t size);
/* Finds an element after sort_by_id(), or returns NULL. */
void *find_by_id(const char *id, const void *elements, size_t count, size_t size);

#endif
