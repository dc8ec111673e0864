/* Reading and writing the small files that a run works from. */
#ifndef RUNNER_STORED_FILE_H
#define RUNNER_STORED_FILE_H

#include "runner/process/scope.h"

/* Fills in the struct at `into`. */
typedef bool stored_parser(const char *bytes, size_t size, void *into, struct parse_error *error);

/* Reads and parses a file, and returns an exit status. The message for a missing file ends with
 * `advice`. If that is NULL, a missing or empty file is no error and leaves `into` as it is. */
int stored_load(const char *path, const char *advice, stored_parser *parse, void *into);
/* Replaces a file by `text`. Returns an exit status. */
int stored_save(const char *path, const char *text);
/* The same for a new version of a file that the command has read. */
int stored_update(const char *path, const char *text);
/* The path of a file that is installed beside the vectors' folder. */
char *installed_path(const char *name);

#endif
