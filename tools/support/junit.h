/* A JUnit report with one test suite. Every string is escaped here. */
#ifndef SUPPORT_JUNIT_H
#define SUPPORT_JUNIT_H

#include "support/text.h"

enum junit_status {
    JUNIT_PASSED,
    JUNIT_FAILURE,
    JUNIT_ERROR,
    JUNIT_SKIPPED,
    JUNIT_STATUS_COUNT,
};

struct junit_case {
    const char *class_name, *name;
    enum junit_status status;
    const char *type, *message; /* of a case that did not pass; either may be NULL */
    const char *details;        /* lines of text, or NULL */
};

/* The totals stand before the cases, so the cases wait in memory. */
struct junit {
    struct text_buffer cases;
    uint64_t totals[JUNIT_STATUS_COUNT];
};

void junit_begin(struct junit *junit);
void junit_add(struct junit *junit, struct junit_case test);
/* Writes the whole report and frees the cases. */
void junit_end(struct junit *junit, FILE *stream, const char *suite_name);

#endif
