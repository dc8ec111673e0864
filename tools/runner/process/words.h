/* A subject's command line: cutting it into words, and filling in {in} and {out}. */
#ifndef RUNNER_PROCESS_WORDS_H
#define RUNNER_PROCESS_WORDS_H

#include "runner/process/scope.h"

struct words {
    char **list; /* ends with NULL */
    size_t count;
    bool has_in, has_out;
    bool has_samples, has_binary; /* a producer's {samples} is filled in as {in} is */
    const char *binary;           /* what {binary} stands for */
};

/* Cuts at spaces, honouring quotes and backslashes as a shell does, and expands nothing. Fails on
 * an unknown placeholder and on a bare shell operator. */
bool words_parse(const char *bytes, size_t size, struct words *words, struct parse_error *error);

/* Word `index` with its placeholders filled in. */
char *words_fill(const struct words *words, size_t index, const char *in, const char *out);
/* The whole command, written so that a shell gives the subject the same words. */
const char *words_line(const struct words *words, const char *in, const char *out);
/* One word for a shell, on one line and without control characters. */
const char *shell_quoted(const char *word);

#endif
