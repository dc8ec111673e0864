/* What the unit tests of tools/support share. */
#ifndef SUPPORT_TESTS_UNIT_H
#define SUPPORT_TESTS_UNIT_H

#include "program/base/list.h"
#include "support/exit.h"
#include "support/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define FORMAT(...) pool_format(&command_pool, __VA_ARGS__)

/* A string constant that may hold NUL bytes, as a pointer and a size. */
#define BYTES(constant) constant, sizeof(constant) - 1

/* Collects what is printed on stderr until errors_end(), which returns it. */
static struct text_buffer errors;
static FILE *real_stderr;

static inline void errors_begin(void) {
    real_stderr = stderr;
    stderr = text_open(&errors);
}

static inline char *errors_end(void) {
    stderr = real_stderr;
    return text_keep(&errors);
}

static inline char *scratch_folder(void) {
    const char *parent = getenv("TMPDIR");
    return must_have(mkdtemp(FORMAT("%s/sprof42-test-XXXXXX", parent ? parent : "/tmp")));
}

static inline void put_file(const char *path, const char *text) {
    FILE *stream = must_have(fopen(path, "w"));
    fputs(text, stream);
    assert_int_equal(fclose(stream), 0);
}

#endif
