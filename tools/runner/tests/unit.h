/* What the runner's unit tests share. */
#ifndef RUNNER_TESTS_UNIT_H
#define RUNNER_TESTS_UNIT_H

#include "runner/process/scope.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* A text, and what must come of it. */
struct example {
    const char *text, *result;
};

/* The arguments of a parser. The block ends with the text, so a sanitizer sees a read beyond it. */
static inline const char *unterminated(const char *text) {
    char *copy = scoped(must_allocate(strlen(text), 1), free);
    for (size_t i = 0; text[i]; i++)
        copy[i] = text[i];
    return copy;
}
#define BYTES(text) unterminated(text), strlen(text)

static inline const char *fault_of(const struct parse_error *error) {
    return pool_format(scope, "%zu: %s", error->place, error->message);
}

#define ASSERT_EXAMPLES(function, ...)                                                             \
    do {                                                                                           \
        static const struct example examples[] = {__VA_ARGS__};                                    \
        for (size_t i = 0; i < ARRAY_SIZE(examples); i++)                                          \
            assert_string_equal(function(examples[i].text), examples[i].result);                   \
    } while (0)

#endif
