/* The memory of the runner and its commands. Whatever their functions return belongs to the
 * innermost open scope, and is released when that ends. Each job of a worker has a scope, and a
 * loop that runs a subject many times opens one for each round. Running out of memory exits. */
#ifndef RUNNER_PROCESS_SCOPE_H
#define RUNNER_PROCESS_SCOPE_H

#include "support/files.h"
#include "support/lines.h"
#include "support/text.h"

extern struct pool *scope;

void scope_begin(void);
void scope_end(void);
/* Ends the scope, but keeps what it holds until pool_release() or the end of the outer one. */
struct pool *scope_leave(void);

/* Each of these hands something over to the scope, and returns it. */
void *scoped(void *thing, void (*release)(void *thing));
struct input scoped_bytes(struct input bytes);
struct sprof42_profile *scoped_profile(struct sprof42_profile *profile);

/* Like text_close(), input_read() and lines_open(). */
char *scoped_text(struct text_buffer *buffer);
int scoped_read(const char *path, uint64_t limit, struct input *bytes);
bool scoped_lines(struct lines *lines, const char *bytes, size_t size, struct parse_error *error);

/* Adds to a string in an array of `size` bytes, as far as it fits. */
void append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
