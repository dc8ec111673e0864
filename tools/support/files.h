/* Reading a whole file, and replacing one without ever leaving it half written. */
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define DEFAULT_MAX_INPUT (UINT64_C(4) << 30)
/* The error of a file that was cut or rewritten while it was read. */
#define INPUT_CHANGED EINPROGRESS

struct input {
    const char *data; /* not NUL-terminated; never NULL after success */
    size_t size;
    struct mapping *mapping; /* NULL if the bytes were copied */
    size_t released;
};

/* Reads a file, or standard input for "-", of at most `limit` bytes (0: DEFAULT_MAX_INPUT).
 * Prints nothing. Returns 0 or an errno value, EFBIG above the limit. */
int input_read(const char *path, uint64_t limit, struct input *input);
const char *input_error_text(int error);
/* input_read() that says what went wrong and returns an exit status. */
int input_open(const char *path, uint64_t limit, struct input *input);
/* Says what an error of input_read() means, and returns its exit status. */
int input_complain(const char *path, uint64_t limit, int error);
/* Says that the first `done` bytes will seldom be read again, so that they need not stay in memory.
 * They remain readable. */
void input_release(struct input *input, uint64_t done);
/* Whether the file was cut or rewritten since it was opened. A large file is read as it is used,
 * and what was cut off reads as zeros, so nothing that was concluded from it holds. */
bool input_changed(struct input *input);
/* Harmless after a failure. If the file changed and input_changed() has not said so, this names
 * the file and exits. */
void input_close(struct input *input);

/* No output replaces a protected file, under any of its names. input_read() protects what it reads,
 * so file_protect() is for a file that is read in another way, or by another process. */
void file_protect(const char *path);
/* For a file whose new version the command is about to write, such as a baseline. */
void file_unprotect(const char *path);
bool file_is_protected(const char *path);

struct output {
    FILE *stream;
    const char *path;
    char *target;    /* `path` after following links */
    char *temporary; /* NULL where the bytes go straight to a device, pipe or descriptor */
    bool replaces;   /* `target` is a regular file already */
    bool in_place;   /* `temporary` is in another folder, and is copied over `target` */
    int error;       /* of the first output_write() that failed */
};

/* Opens `path`, or standard output for NULL and "-". A regular file is written beside its place
 * and renamed by output_commit(), or copied over the old file where that cannot be replaced. A
 * fatal signal or exit() removes the temporary file. `binary` output to a terminal is refused. One
 * output may be open at a time. Returns an exit status. */
int output_open(const char *path, bool binary, struct output *output);
/* A write callback for sprof42_encode_to(), whose sink is the `struct output`. */
bool output_write(void *output, const void *bytes, size_t size);
/* Closes it. If any write to `stream` failed, says so and keeps the old file. An exit status. */
int output_commit(struct output *output);
/* Closes it and keeps the old file. */
void output_discard(struct output *output);

#endif
