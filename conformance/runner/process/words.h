/* A subject's command line: cutting it into words, and filling in {in} and {out}. */
#ifndef RUNNER_PROCESS_WORDS_H
#define RUNNER_PROCESS_WORDS_H

#include "support/lines.h"

#include <stdio.h>

struct words {
    char *text;  /* the words, back to back */
    char **list; /* ends with NULL */
    size_t count;
    bool has_in, has_out;
};

/* Cuts at spaces, honouring quotes and backslashes as a shell does, and expands nothing. Fails on
 * an unknown placeholder and on a bare shell operator. Free the result even after a failure. */
bool words_parse(const char *bytes, size_t size, struct words *words, struct parse_error *error);
void words_free(struct words *words);

/* Word `index` with its placeholders filled in, for free(). */
char *words_fill(const struct words *words, size_t index, const char *in, const char *out);
/* Writes the whole command so that a shell gives the subject the same words. */
void words_print(FILE *stream, const struct words *words, const char *in, const char *out);
/* Writes one word for a shell, on one line and without control characters. */
void shell_quote(FILE *stream, const char *word);

#endif
