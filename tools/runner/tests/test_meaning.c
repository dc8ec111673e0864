/* What the runner learns from a file, and how it words a difference between two. */
#include "runner/profiles/meaning.h"
#include "runner/stored/manifest.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static struct input bytes_of(const char *text) {
    return (struct input){.data = text, .size = strlen(text)};
}

static const char *id_of(struct remark remark) {
    return remark.rule ? remark.rule->id : "";
}

static void the_first_finding_counts_unless_a_later_one_stops_the_decoder(void **state) {
    (void)state;
    static const struct {
        const char *text, *error, *form;
        size_t broken;
    } rows[] = {
        {"f:1:1\n 1: 1", "", "", 0},   /* only suspicious */
        {"f:1:1\n 1: 2\n", "", "", 0}, /* only informative */
        {"f:2:1\n 2: 1\n 1: 1\n# a\n", "", "ORDER-RECORDS", 2},
        {"f:3:1\n 1: 1\n 1: 1\n 1: 1\nf:0:0\n", "DUP-RECORD", "", 2},
        {"f:2:1\n 1: 1\n 1: 1\ng:1:1\n 2: x\n", "TEXT-SYNTAX", "", 2},
        {"f:1:1\n 65536: 1\n 2: x\n", "LINE-RANGE", "", 2},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct file_meaning meaning = meaning_read(bytes_of(rows[i].text));
        assert_string_equal(id_of(meaning.error), rows[i].error);
        assert_string_equal(id_of(meaning.form), rows[i].form);
        assert_int_equal(meaning.broken_count, rows[i].broken);
        for (size_t k = 0; k < meaning.broken_count; k++)
            assert_ptr_equal(meaning_breaks(&meaning, meaning.broken[k].rule),
                             meaning.broken[k].text);
        assert_null(meaning_breaks(&meaning, NULL));
    }
    struct file_meaning empty = meaning_read(bytes_of(""));
    assert_int_equal(empty.info.format, SPROF42_TEXT);
    assert_non_null(empty.profile);
}

static void the_first_difference_is_put_in_words(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"f:9:1\n 1.2: 9 g:4\n", ""},
        {"f:9:2\n 1.2: 8\n", "f: head: found 2, expected 1"},
        {"f:9:1\n 1.2: 9\n", "f: target g at 1.2: found none, expected 4"},
        {"f:9:1\n 1.2: 9 g:4\n 3: 0\n", "f: record at 3.0: found 0, expected none"},
        {"f:9:1\n 1.2: 9 g:4\n !CFGChecksum: 5\n", "feature probes: found it, expected none"},
    };
    const struct sprof42_profile *expected = meaning_read(bytes_of(rows[0][0])).profile;
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        char text[REMARK_SIZE];
        assert_int_equal(
            meaning_equal(expected, meaning_read(bytes_of(rows[i][0])).profile, 0, text), i == 0);
        assert_string_equal(text, rows[i][1]);
    }
}

static void a_format_holds_what_it_has_the_features_for(void **state) {
    (void)state;
    assert_int_equal(beyond_format(SPROF42_EXT103), FEATURES_OF_SOURCES);
    assert_int_equal(beyond_format(SPROF42_GCOV3), (FEATURES_OF_CONTENT & ~FEATURES_OF_SOURCES) |
                                                       SPROF42_TOTALS |
                                                       SPROF42_WIDE_DISCRIMINATORS);
    static const enum sprof42_format formats[] = {SPROF42_RAW101,
                                                  SPROF42_RAW103}; /* only read, and also written */
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        struct sprof42_profile *plain = meaning_read(bytes_of("f:1:1\n 1: 5\n")).profile,
                               *probed =
                                   meaning_read(bytes_of("f:1:1\n !CFGChecksum: 5\n")).profile;
        assert_true(format_holds(formats[i], plain, SPROF42_EXACT));
        assert_false(format_holds(formats[i], probed, SPROF42_EXACT));
        assert_true(format_holds(formats[i], probed, SPROF42_LOSSY));
    }
}

static void files_differ_where_a_byte_does_or_one_ends(void **state) {
    (void)state;
    struct input whole = bytes_of("abcd"), start = {.data = whole.data, .size = 2};
    assert_int_equal(first_difference(whole, bytes_of("abxd")), 2);
    assert_int_equal(first_difference(whole, start), 2);
    assert_int_equal(first_difference(start, whole), 2);
    assert_int_equal(first_difference(start, start), SIZE_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_finding_counts_unless_a_later_one_stops_the_decoder),
        cmocka_unit_test(the_first_difference_is_put_in_words),
        cmocka_unit_test(a_format_holds_what_it_has_the_features_for),
        cmocka_unit_test(files_differ_where_a_byte_does_or_one_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
