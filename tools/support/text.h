/* Building a string in memory. Running out of memory exits, as in must_have(). */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/exit.h"

#include <stdio.h>

/* It must not move while it is open. */
struct text_buffer {
    FILE *stream;
    char *text;
    size_t size;
};

/* Returns the stream to write to. */
FILE *text_open(struct text_buffer *buffer);
/* Returns what was written, for free(). */
char *text_close(struct text_buffer *buffer);
/* The same, as a string of command_pool. */
char *text_keep(struct text_buffer *buffer);
/* Like asprintf(), for free(). */
char *must_format(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
