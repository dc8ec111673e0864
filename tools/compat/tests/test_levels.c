/* The verdict of `compat`, on readings that no program made. */
#include "compat/levels.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define WHOLE "f:9:1\n 1: 9 g:4\n"
#define RESPELT "# the same\n" WHOLE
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
    DECODER = true,
    NONE = false,
};

/* NULL stands for a refusal, or a reading that is not needed. */
struct side_row {
    bool decodes;
    const char *output, *own, *other, *rewritten;
};

/* The input is always WHOLE. */
static const struct row {
    const char *name;
    uint32_t levels;
    struct side_row old, new;
    uint32_t held, broken;
    const char *cause; /* the gravest */
} rows[] = {
    /* clang-format off */
    {"no change", ALL_LEVELS, {NONE, WHOLE, WHOLE, NULL, NULL}, {NONE, WHOLE, WHOLE, NULL, NULL},
     ALL_LEVELS, 0, NULL},
    {"other bytes", ALL_LEVELS, {NONE, WHOLE, WHOLE, WHOLE, NULL}, {NONE, RESPELT, RESPELT, RESPELT, NULL},
     MEANING | READING_LEVELS, BYTES, "only the new output breaks TEXT-COMMENT"},
    {"a loss fails at any level", BYTES, {NONE, WHOLE, NULL, NULL, NULL}, {NONE, LESS, NULL, NULL, NULL},
     0, MEANING | BYTES, "the new side changes call targets"},
    {"a shared loss", ALL_LEVELS, {NONE, LESS, LESS, NULL, NULL}, {NONE, LESS, LESS, NULL, NULL},
     ALL_LEVELS, 0, NULL},
    {"a mended loss", MEANING, {NONE, LESS, NULL, NULL, NULL}, {NONE, WHOLE, NULL, NULL, NULL},
     0, MEANING, "the new side is truer to the input in call targets"},
    {"a mended loss breaks no reading", READING_LEVELS, {DECODER, LESS, LESS, WHOLE, NULL}, {DECODER, WHOLE, WHOLE, LESS, NULL},
     MEANING | READING_LEVELS, 0, NULL},
    {"a new refusal", ALL_LEVELS, {NONE, WHOLE, NULL, NULL, NULL}, {NONE, NULL, NULL, NULL, NULL},
     0, INPUT, "only the new side refuses the input"},
    {"an old refusal", ALL_LEVELS, {NONE, NULL, NULL, NULL, NULL}, {NONE, WHOLE, NULL, NULL, NULL},
     0, 0, NULL},
    {"a repeated function", MEANING, {NONE, WHOLE, NULL, NULL, NULL}, {NONE, WHOLE "f:0:0\n", NULL, NULL, NULL},
     MEANING, CONFORMANCE, "the new output does not conform (DUP-FUNCTION)"},
    {"a new format", ALL_LEVELS, {DECODER, WHOLE, WHOLE, NULL, NULL}, {DECODER, FOREIGN, WHOLE, WHOLE, NULL},
     MEANING | NEW_READS, OLD_READS | BYTES, "the old side refuses the new output"},
    {"a new format forgets the old", NEW_READS, {DECODER, WHOLE, WHOLE, NULL, NULL}, {DECODER, FOREIGN, WHOLE, NULL, NULL},
     MEANING, NEW_READS, "the new side refuses the old output"},
    {"a new format loses", NEW_READS, {DECODER, WHOLE, WHOLE, NULL, NULL}, {DECODER, FOREIGN, LESS, WHOLE, NULL},
     NEW_READS, MEANING, "the new side changes call targets"},
    {"no decoder", MEANING, {NONE, FOREIGN, FOREIGN, NULL, NULL}, {NONE, FOREIGN_TOO, FOREIGN_TOO, NULL, NULL},
     0, UNJUDGED, "without --new-decode, sprof42 cannot read what the new side writes"},
    {"a reader's fault", READING_LEVELS, {DECODER, WHOLE, WHOLE, NULL, NULL}, {DECODER, WHOLE, OTHER, NULL, NULL},
     OLD_READS, MEANING | NEW_READS, "the new side misreads its own records"},
    {"faults that may cancel", NEW_READS, {NONE, WHOLE, WHOLE, NULL, NULL}, {NONE, OTHER, OTHER, WHOLE, NULL},
     0, MEANING, "the new side changes records"},
    {"an old side that only writes", READING_LEVELS, {NONE, WHOLE, NULL, NULL, NULL}, {NONE, WHOLE, NULL, NULL, NULL},
     MEANING, 0, NULL},
    {"both converters lose alike", NEW_READS, {DECODER, WHOLE, WHOLE, NULL, LESS}, {NONE, WHOLE, LESS, NULL, NULL},
     MEANING | NEW_READS, 0, NULL},
    {"reading or writing", MEANING, {NONE, WHOLE, LESS, NULL, NULL}, {DECODER, WHOLE, OTHER, NULL, LESS},
     MEANING, UNJUDGED, "without --old-decode, the old side's reading cannot be told from its writing"},
    /* clang-format on */
};

static struct compat_reading reading_from(const char *text, bool decoded) {
    struct compat_reading reading =
        reading_of((struct input){.data = text, .size = text ? strlen(text) : 0});
    if (decoded)
        reading_mark_decoded(&reading);
    return reading;
}

static struct compat_side side_of(struct side_row row) {
    return (struct compat_side){.converts = true,
                                .can_read = true,
                                .decodes = row.decodes,
                                .output = reading_from(row.output, false),
                                .own = reading_from(row.own, row.decodes),
                                .other = reading_from(row.other, row.decodes),
                                .rewritten = reading_from(row.rewritten, false)};
}

static void each_row_has_its_verdict(void **state) {
    (void)state;
    for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
        struct compat_change change = {.levels = row->levels,
                                       .input = reading_from(WHOLE, false),
                                       .old = side_of(row->old),
                                       .new = side_of(row->new)};
        struct compat_verdict verdict = {0};
        levels_decide(&change, &verdict);
        const char *cause = verdict.broken ? verdict.faults[gravest_of(verdict.broken)].cause : "";
        if (verdict.held != row->held || verdict.broken != row->broken ||
            strcmp(cause, row->cause ? row->cause : "") != 0)
            fail_msg("%s: held %#x, broken %#x, \"%s\"", row->name, verdict.held, verdict.broken,
                     cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_row_has_its_verdict)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
