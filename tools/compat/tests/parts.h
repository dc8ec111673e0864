/* For the tests of the parts of `compat`: files and a run that no program made. */
#ifndef COMPAT_TESTS_PARTS_H
#define COMPAT_TESTS_PARTS_H

#include "compat/gate.h"
#include "compat/reading.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
/* Ends the declaration of a function that takes the place of `name`. The test is linked with
 * --wrap=name. */
#define STANDS_IN_FOR(name) __asm__("__wrap_" #name)

#define WHOLE "f:9:1\n 1: 9 g:4\n"
#define RESPELT "# the same\n" WHOLE
#define REPEATED WHOLE "f:0:0\n"
#define LESS "f:9:1\n 1: 9\n"
#define OTHER "f:9:1\n 2: 9\n"
#define FOREIGN "\1\2 a format of its own"
#define FOREIGN_TOO "\1\2 another"

enum {
    INPUT = 1 << ASPECT_INPUT,
    CONFORMANCE = 1 << ASPECT_CONFORMANCE,
    MEANING = 1 << ASPECT_MEANING,
    UNJUDGED = 1 << ASPECT_UNJUDGED,
    NEW_READS = 1 << ASPECT_NEW_READS_OLD,
    OLD_READS = 1 << ASPECT_OLD_READS_NEW,
    BYTES = 1 << ASPECT_BYTES,
};

/* ---- Files ---- */

/* The text itself, or no file for NULL. In "raw103 bump|TEXT" the words say what is made of it:
 *
 *     a format's name, and any of partial, fs, md5 and symbol: how it is encoded
 *     bump, cut: the file then gets version 120, or loses its last byte
 *     FIELD=N: the first byte of the first field of that name becomes N
 *     no-FLAG, with-FLAG: the section that may have that flag loses or gains it */
struct input file_from(const char *recipe);
struct compat_reading reading_from(const char *recipe, bool decoded);
char *repeated(const char *text, size_t times);
size_t occurrences(const char *text, const char *part);
void assert_has(const char *text, const char *part);
/* The causes of the broken aspects, with "; " between. */
char *causes_of(const struct compat_verdict *verdict);

/* ---- A run ---- */

extern struct settings settings;
extern struct gate gate;
extern struct run run;

/* A command of one word, or none for NULL. */
struct words command_named(const char *name);
/* Starts a run of suite 4 with the commands "old" and "new". Before its trials lies one that is not
 * selected, and after them one that is not the run's. Both fail in every way, and must not show. */
void start_run(void);
struct trial *add_trial(const char *id, enum standing standing);
struct trial *add_failure(const char *id, size_t input_size, enum aspect aspect, const char *cause);

#endif
