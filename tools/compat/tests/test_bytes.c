/* What is said about two outputs that are not the same bytes. */
#include "parts.h"

#include "compat/bytes.h"

static struct compat_verdict verdict;

static const struct fault *explain(struct input before, struct input after, uint32_t broken) {
    struct compat_reading old = reading_of(before), new = reading_of(after), relabelled;
    bytes_relabel(&old, &new, &relabelled);
    verdict = (struct compat_verdict){.broken = broken};
    bytes_explain(&old, &new, &relabelled, &verdict);
    return &verdict.faults[ASPECT_BYTES];
}

TEST(only_an_unknown_version_of_the_same_family_is_relabelled) {
    static const char *const rows[][3] = {
        {"raw103|" WHOLE, "raw103 bump|" LESS, "raw103|" LESS},
        {"ext103|" WHOLE, "ext103 bump|" LESS, "ext103|" LESS},
        {"gcov2|" WHOLE, "gcov2 bump|" LESS, "gcov2|" LESS},
        {"raw103|" WHOLE, "raw102|" WHOLE, NULL},
        {"raw103 cut|" WHOLE, "raw103 bump|" WHOLE, NULL},
        {"raw103|" WHOLE, "ext103 bump|" WHOLE, NULL},
        {"gcov2|" WHOLE, "raw103 bump|" WHOLE, NULL},
        {WHOLE, "raw103 bump|" WHOLE, NULL},
        {"ext103|" WHOLE, "ext103 section_type=20|" WHOLE, NULL},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct compat_reading old = reading_from(rows[i][0], false),
                              new = reading_from(rows[i][1], false),
                              expected = reading_from(rows[i][2], false), copy;
        bytes_relabel(&old, &new, &copy);
        assert_true(rows[i][2] ? readings_identical(&copy, &expected) : !is_written(&copy));
    }
}

TEST(a_version_may_take_more_bytes_than_the_old_one) {
    struct compat_reading old = reading_from("raw103|" WHOLE, false), copy;
    struct input file = old.attempt.output;
    char *data = pool_allocate(scope, file.size + 1, 1);
    memcpy(data, file.data, 9);
    data[9] = (char)(200 | 0x80);
    data[10] = 200 >> 7;
    memcpy(data + 11, file.data + 10, file.size - 10);
    struct compat_reading new = reading_of((struct input){.data = data, .size = file.size + 1});
    bytes_relabel(&old, &new, &copy);
    assert_true(readings_identical(&old, &copy));
}

TEST(the_cause_names_the_format_or_a_rule_or_a_field) {
    static const struct {
        const char *old, *new;
        uint32_t broken;
        const char *cause;
    } rows[] = {
        {WHOLE, LESS, 0, "the bytes differ"},
        {WHOLE, RESPELT, NEW_READS | INPUT, "only the new output breaks TEXT-COMMENT"},
        {WHOLE, RESPELT, MEANING, "the bytes differ"},
        {WHOLE, RESPELT, CONFORMANCE, "the bytes differ"},
        {RESPELT, WHOLE, 0, "only the old output breaks TEXT-COMMENT"},
        {RESPELT, "#\n" RESPELT, 0, "the bytes differ"},
        {WHOLE, "raw103|" WHOLE, 0, "text became raw103"},
        {"raw102|" WHOLE, "raw103|" WHOLE, 0, "raw102 became raw103"},
        {WHOLE, "raw103 bump|" WHOLE, 0, "text became unknown"},
        {"raw103 bump|" WHOLE, WHOLE, 0, "unknown became text"},
        {"raw103 bump|" WHOLE, "raw103|" WHOLE, 0, "version 120 became 103"},
        {"raw103|" WHOLE, "raw103 bump|" WHOLE, 0, "version 103 became 120"},
        {"raw103|" WHOLE, "raw103 bump line=2|" WHOLE, 0,
         "version 103 became 120, and the field line differs"},
        {"raw103|" WHOLE, "raw103 bump line=2|" WHOLE, MEANING, "version 103 became 120"},
        {"raw103|" WHOLE, "raw103 bump cut|" WHOLE, 0,
         "version 103 became 120, and the bytes differ"},
        {"raw103 bump|" WHOLE, "raw103 bump|" LESS, 0, "the bytes differ"},
        {"raw103|" WHOLE, "raw103 line=2|" WHOLE, 0, "the field line differs"},
        {"raw103|" WHOLE, "raw103 cut|" WHOLE, 0, "the bytes differ"},
        {"raw103 cut|" WHOLE, "raw103|" WHOLE, 0, "the bytes differ"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
        assert_string_equal(
            explain(file_from(rows[i].old), file_from(rows[i].new), rows[i].broken)->cause,
            rows[i].cause);
}

TEST(the_detail_has_the_offset_and_every_rule) {
    const struct fault *fault =
        explain(file_from(WHOLE "# old\n"), file_from(WHOLE " 0: 0\r\n"), 0);
    assert_string_equal(fault->cause, "only the new output breaks ORDER-RECORDS");
    assert_string_equal(fault->detail,
                        "the outputs differ from offset 0x10, only the new output breaks "
                        "ORDER-RECORDS, TEXT-CRLF, only the old output breaks TEXT-COMMENT");
}

/* ---- Side by side ---- */

static const char *row(char mark, const char *old, const char *new) {
    return pool_format(scope, "%c %-46s | %s\n", mark, old, new);
}

static void assert_table(const char *old, const char *new, const char *before, const char *at,
                         const char *after) {
    explain(file_from(old), file_from(new), 0);
    assert_string_equal(verdict.listings,
                        pool_format(scope, "%s%s%s%s", row(' ', "old", "new"), before, at, after));
}

TEST(text_is_shown_as_it_is) {
    const char *head = row(' ', "f:9:1", "f:9:1"), *last = row(' ', " 1: 9", " 1: 9");
    assert_table(LESS "#a\n", OTHER "#b", head, row('>', " 1: 9", " 2: 9"), row(' ', "#a", "#b"));
    assert_table(LESS, "g:9:1\n", "", row('>', "f:9:1", "g:9:1"), row(' ', " 1: 9", "(the end)"));
    assert_table(LESS, LESS "\n", last, row('>', "(the end)", ""), "");
    assert_table(LESS "\n", LESS, last, row('>', "", "(the end)"), "");
    assert_table(LESS "#a\n", "f:9:1\n x\n#b\n", head, row('>', " 1: 9", " x"), "");
    explain(file_from(LESS), file_from("f:9:1\n 1: 9"), 0);
    assert_string_equal(verdict.listings, "");
}

/* From column 36 on, the difference is moved to the middle of its cell. */
TEST(a_long_line_is_shown_around_its_difference) {
    for (size_t same = 35; same <= 36; same++) {
        char *start = repeated("f", same),
             *shown = same == 35 ? start : pool_format(scope, "...%.23s", start);
        assert_table(
            pool_format(scope, "%sa:0:0\n", start), pool_format(scope, "%sb:0:0\n", start), "",
            row('>', pool_format(scope, "%sa:0:0", shown), pool_format(scope, "%sb:0:0", shown)),
            "");
    }
    char *name = repeated("f", 60);
    assert_table(pool_format(scope, "%sa%s:0:0\n", name, name),
                 pool_format(scope, "%s:0:0\n", name), "",
                 row('>', pool_format(scope, "...%.23sa%.16s...", name, name),
                     pool_format(scope, "...%.23s:0:0", name)),
                 "");
}

TEST(a_listing_is_shown_without_its_margin_and_comments) {
    assert_table("ext103|" WHOLE, "ext103 line=2|" WHOLE,
                 row(' ', "record_count uleb 1", "record_count uleb 1"),
                 row('>', "line uleb 1", "line uleb 2"),
                 row(' ', "discriminator uleb 0", "discriminator uleb 0"));
    explain(file_from("raw103|a\"#\\:0:0\n"), file_from("raw103|b#:0:0\n"), 0);
    assert_has(verdict.listings,
               row('>', "name string \"a\\\\\"#\\\\\\\\\"", "name string \"b#\""));
    explain(file_from(WHOLE), file_from("raw103|" WHOLE), 0);
    assert_has(verdict.listings, " | magic uleb 0x5350524f463432ff\n");
}

TEST(outputs_of_up_to_one_mib_are_shown) {
    char *large = repeated("################", (1 << 20) / 16 + 1);
    memcpy(large, LESS, sizeof LESS - 1);
    for (size_t extra = 0; extra < 2; extra++) {
        struct input file = {.data = large, .size = (1 << 20) + extra};
        explain(file, file_from(OTHER), 0);
        assert_int_equal(!*verdict.listings, extra);
        explain(file_from(OTHER), file, 0);
        assert_int_equal(!*verdict.listings, extra);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_unknown_version_of_the_same_family_is_relabelled),
        cmocka_unit_test(a_version_may_take_more_bytes_than_the_old_one),
        cmocka_unit_test(the_cause_names_the_format_or_a_rule_or_a_field),
        cmocka_unit_test(the_detail_has_the_offset_and_every_rule),
        cmocka_unit_test(text_is_shown_as_it_is),
        cmocka_unit_test(a_long_line_is_shown_around_its_difference),
        cmocka_unit_test(a_listing_is_shown_without_its_margin_and_comments),
        cmocka_unit_test(outputs_of_up_to_one_mib_are_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
