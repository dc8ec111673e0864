/* Exit statuses, and messages on standard error. */
#ifndef SUPPORT_EXIT_H
#define SUPPORT_EXIT_H

#include "program/base/list.h"

#include <sprof42.h>

enum exit_status {
    EXIT_DONE = 0,       /* conforms, equal, done */
    EXIT_FAILED = 1,     /* does not conform, differs, would lose data, or a gate failed */
    EXIT_TROUBLE = 2,    /* wrong usage, or a file could not be read or written */
    EXIT_NO_VERDICT = 3, /* unsupported, a limit was exceeded, or out of memory */
};

int exit_of(enum sprof42_status status);
/* 2 outranks 1, and 1 outranks 3. */
int exit_worst(int a, int b);

/* Prints "sprof42: MESSAGE" as one line, escaped for a terminal, and returns `status`. */
int complain(int status, const char *format, ...) PRINTF_LIKE(2, 3);
/* Says "SUBJECT: " and what the status means, unless it is SPROF42_OK. Returns exit_of() it. */
int complain_of(enum sprof42_status status, const char *subject);
/* Like complain(), with a pointer to the running subcommand's --help; exits with EXIT_TROUBLE. */
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);
/* Names the running subcommand for usage_error(). */
void usage_command(const char *name);

/* Returns `block`, or exits with EXIT_NO_VERDICT if it is NULL. Not for the `*_parse` functions. */
void *must_have(void *block) __attribute__((returns_nonnull));
/* Zeroed memory for free(), on the same terms. `count` may be 0. */
void *must_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/* A pool on the same terms. */
struct pool must_pool(void);
/* Such a pool for what may last until the command ends. Only the main thread may use it. */
extern struct pool command_pool;
/* A zeroed array in it. */
#define LASTING(type, count) ((type *)pool_allocate(&command_pool, count, sizeof(type)))

#endif
