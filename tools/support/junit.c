#include "support/junit.h"

#include "support/escape.h"

#include <inttypes.h>
#include <stdlib.h>

static void attribute(FILE *stream, const char *key, const char *value) {
    if (!value)
        return;
    fprintf(stream, " %s=\"", key);
    escape_string(stream, ESCAPE_XML, value);
    fputc('"', stream);
}

void junit_begin(struct junit *junit) {
    *junit = (struct junit){0};
    text_open(&junit->cases);
}

void junit_add(struct junit *junit, struct junit_case test) {
    static const char *const elements[] = {"system-out", "failure", "error", "skipped"};
    FILE *stream = junit->cases.stream;
    junit->totals[test.status]++;
    fputs("    <testcase", stream);
    attribute(stream, "classname", test.class_name);
    attribute(stream, "name", test.name);
    fputc('>', stream);
    if (test.status != JUNIT_PASSED || test.details) {
        fprintf(stream, "<%s", elements[test.status]);
        if (test.status != JUNIT_PASSED) {
            attribute(stream, "type", test.type);
            attribute(stream, "message", test.message);
        }
        fputc('>', stream);
        escape_string(stream, ESCAPE_XML, test.details ? test.details : "");
        fprintf(stream, "</%s>", elements[test.status]);
    }
    fputs("</testcase>\n", stream);
}

/* Leaves the tag open. */
static void open_totals(const struct junit *junit, FILE *stream, const char *tag,
                        const char *name) {
    const uint64_t *totals = junit->totals;
    uint64_t tests = 0;
    for (int i = 0; i < JUNIT_STATUS_COUNT; i++)
        tests += totals[i];
    fputs(tag, stream);
    attribute(stream, "name", name);
    fprintf(stream, " tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64 "\"", tests,
            totals[JUNIT_FAILURE], totals[JUNIT_ERROR]);
}

void junit_end(struct junit *junit, FILE *stream, const char *suite_name) {
    char *cases = text_close(&junit->cases);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    open_totals(junit, stream, "<testsuites", suite_name);
    open_totals(junit, stream, ">\n  <testsuite", suite_name);
    /* The schema of Jenkins allows this attribute here, but not on <testsuites>. */
    fprintf(stream, " skipped=\"%" PRIu64 "\">\n", junit->totals[JUNIT_SKIPPED]);
    fputs(cases, stream);
    fputs("  </testsuite>\n</testsuites>\n", stream);
    free(cases);
}
