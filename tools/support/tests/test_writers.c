/* Escaping, and the writers of JSON, JUnit and findings. */
#include "unit.h"

#include "support/describe.h"
#include "support/findings.h"
#include "support/growable.h"
#include "support/junit.h"

#include <math.h>

static struct text_buffer out;

TEST(each_style_escapes_what_is_special_in_it) {
    static const struct {
        enum escape_style style;
        const char *bytes;
        size_t size;
        const char *expected;
    } rows[] = {
        {ESCAPE_TERMINAL, BYTES("a \"\\%<,:~\n\0\x7f"), "a \"\\%<,:~\\x0a\\x00\\x7f"},
        {ESCAPE_TERMINAL, BYTES("\xc3\xa9\xff\xc3\xa9\xe2\x80\x8b\xc3"),
         "\xc3\xa9\\xff\xc3\xa9\\xe2\\x80\\x8b\\xc3"},
        {ESCAPE_LINES, BYTES("a\nb\r\n"), "a\nb\\x0d\n"},
        {ESCAPE_JSON, BYTES(":a \"\\\x1f\0\x7f~\xff\n"),
         ":a \\\"\\\\\\u001f\\u0000\\u007f~\\\\xff\\u000a"},
        {ESCAPE_XML, BYTES(":&<>\"'\t\n\r\0\1%\\"),
         ":&#38;&#60;&#62;&#34;&#39;&#9;&#10;&#13;\\x00\\x01%\\"},
        {ESCAPE_GITHUB, BYTES(":%\r\n,\0\"\\"), ":%25%0D%0A,\\x00\"\\"},
        {ESCAPE_GITHUB_PROPERTY, BYTES(":%\r\n,\0\"x"), "%3A%25%0D%0A%2C\\x00\"x"},
        /* A colon that could start a line. */
        {ESCAPE_TERMINAL, BYTES("::a :"), "\\x3a:a :"},
        {ESCAPE_TERMINAL, BYTES("  :"), "  \\x3a"},
        {ESCAPE_TERMINAL, BYTES("\x80:"), "\\x80\\x3a"},
        {ESCAPE_TERMINAL, BYTES("a\n:"), "a\\x0a:"},
        {ESCAPE_LINES, BYTES(":a:\n :b:"), "\\x3aa:\n \\x3ab:"},
        /* Markers, and text that only nearly is one. */
        {ESCAPE_TERMINAL, BYTES("a##[b##vso["), "a\\x23#[b\\x23#vso["},
        {ESCAPE_TERMINAL, BYTES("#a[ a#[ ##1[ ##a ["), "#a[ a#[ ##1[ ##a ["},
        {ESCAPE_JSON, BYTES("##["), "\\u0023#["},
        {ESCAPE_XML, BYTES("##["), "&#35;#["},
        {ESCAPE_GITHUB, BYTES("##["), "%23#["},
        {ESCAPE_TERMINAL, "##[", 1, "#"},
        {ESCAPE_TERMINAL, "##[", 2, "##"},
        {ESCAPE_TERMINAL, "##ab[", 3, "##a"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        escape_bytes(text_open(&out), rows[i].style, rows[i].bytes, rows[i].size);
        assert_string_equal(text_keep(&out), rows[i].expected);
        assert_int_equal(out.size, strlen(rows[i].expected));
    }
}

TEST(json_has_its_commas_and_lines) {
    struct json json = {.stream = text_open(&out)};
    json_object(&json, NULL);
    json_array(&json, "list");
    json_line(&json);
    json_number(&json, NULL, 1);
    json_line(&json);
    json_count(&json, NULL, UINT64_MAX);
    json_line(&json);
    json_end_array(&json);
    json_real(&json, "real", 0.126, 2);
    json_real(&json, "huge", INFINITY, 2);
    json_text(&json, "none", NULL);
    json_end_object(&json);
    json_array(&json, NULL);
    json_end_array(&json);
    assert_string_equal(text_keep(&out), "{\"list\": [\n1,\n\"18446744073709551615\"\n], "
                                         "\"real\": 0.13, \"huge\": null, \"none\": null}\n[]\n");
}

TEST(junit_counts_each_status_and_gives_it_its_element) {
    static const struct junit_case cases[] = {
        {"c", "plain", JUNIT_PASSED, "t", "m", NULL},
        {"c", "noted", JUNIT_PASSED, "t", "m", "a<b"},
        {"c", "failed", JUNIT_FAILURE, "t", "m", "d"},
        {"c", "bare", JUNIT_FAILURE, NULL, NULL, NULL},
        {NULL, "broken", JUNIT_ERROR, NULL, "m", NULL},
        {"c", "left", JUNIT_SKIPPED, "t", NULL, NULL},
    };
    struct junit junit;
    junit_begin(&junit);
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
        junit_add(&junit, cases[i]);
    junit_end(&junit, text_open(&out), "s");
    assert_string_equal(
        text_keep(&out),
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuites name=\"s\" tests=\"6\" failures=\"2\" errors=\"1\">\n"
        "  <testsuite name=\"s\" tests=\"6\" failures=\"2\" errors=\"1\" skipped=\"1\">\n"
        "    <testcase classname=\"c\" name=\"plain\"></testcase>\n"
        "    <testcase classname=\"c\" name=\"noted\"><system-out>a&#60;b</system-out></testcase>\n"
        "    <testcase classname=\"c\" name=\"failed\">"
        "<failure type=\"t\" message=\"m\">d</failure></testcase>\n"
        "    <testcase classname=\"c\" name=\"bare\"><failure></failure></testcase>\n"
        "    <testcase name=\"broken\"><error message=\"m\"></error></testcase>\n"
        "    <testcase classname=\"c\" name=\"left\"><skipped type=\"t\"></skipped></testcase>\n"
        "  </testsuite>\n</testsuites>\n");
}

TEST(a_finding_has_its_place_its_function_and_its_repeats) {
    static const struct {
        struct sprof42_finding finding;
        const char *expected;
    } rows[] = {
        {{.place = SPROF42_PLACE_NONE, .function = "", .count = 1}, "p: note: m"},
        {{.place = SPROF42_PLACE_LINE, .line = 3, .column = 2, .function = "f", .count = 1},
         "p:3:2: note: in f: m"},
        {{.place = SPROF42_PLACE_OFFSET, .offset = 26, .function = "", .count = 2},
         "p:0x1a: note: m (and 1 more like it)"},
        {{.place = SPROF42_PLACE_INFLATED, .section = 2, .offset = 16, .function = "", .count = 1},
         "p:section 2+0x10: note: m"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct sprof42_finding finding = rows[i].finding;
        finding.rule = sprof42_rule_find("TEXT-BOM");
        finding.message = "m";
        finding_print(text_open(&out), ESCAPE_TERMINAL, "p", SEVERITY_NOTE, &finding);
        assert_string_equal(text_keep(&out), FORMAT("%s [TEXT-BOM]\n", rows[i].expected));
    }
}

TEST(a_status_has_its_verdict_and_its_exit) {
    static const struct {
        enum sprof42_status status;
        int exit;
        const char *verdict;
    } rows[] = {{SPROF42_OK, 0, "conforms"},           {SPROF42_MALFORMED, 1, "nonconforming"},
                {SPROF42_INVALID, 1, "nonconforming"}, {SPROF42_UNSUPPORTED, 3, "unsupported"},
                {SPROF42_LIMIT, 3, "unsupported"},     {SPROF42_NO_MEMORY, 3, "unsupported"}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        assert_string_equal(verdict_name(rows[i].status), rows[i].verdict);
        assert_int_equal(exit_of(rows[i].status), rows[i].exit);
    }
    static const int ascending[] = {0, 3, 1, 2};
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++)
            assert_int_equal(exit_worst(ascending[a], ascending[b]), ascending[a > b ? a : b]);
}

TEST(what_is_only_present_or_absent_has_no_value) {
    static const enum sprof42_difference_kind kinds[] = {
        SPROF42_DIFFERENT_FEATURE, SPROF42_DIFFERENT_SYMBOL, SPROF42_DIFFERENT_VTABLE_SITE,
        SPROF42_DIFFERENT_FILE};
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        assert_false(difference_has_value(&(struct sprof42_difference){.kind = kinds[i]}));
    assert_true(difference_has_value(&(struct sprof42_difference){.kind = SPROF42_DIFFERENT_HEAD}));
}

TEST(a_name_above_the_longest_loses_its_middle) {
    static const struct sprof42_name names[] = {
        {BYTES("abcdef"), 0}, {BYTES("abcdefg"), 0}, {NULL, 0, 12345678}};
    struct printer printer = {.stream = text_open(&out), .names = names, .longest = 6};
    for (uint32_t i = 0; i < ARRAY_SIZE(names); i++) {
        print_name(&printer, i);
        fputc(' ', printer.stream);
    }
    assert_string_equal(text_keep(&out), "abcdef abc...efg 12345678 ");
}

TEST(a_list_has_room_for_its_items_and_seldom_moves) {
    LIST(size_t) list = {0};
    size_t moves = 0;
    for (size_t i = 0; i < 1000; i++) {
        size_t before = list.capacity;
        LIST_ADD(list, i);
        moves += list.capacity != before;
        assert_in_range(list.capacity, i + 1, 2 * i + 2);
    }
    free(list.items);
    assert_in_range(moves, 1, 10);
}

TEST(an_empty_text_is_no_failure) {
    char *text = must_format("%s", "");
    assert_string_equal(text, "");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_style_escapes_what_is_special_in_it),
        cmocka_unit_test(json_has_its_commas_and_lines),
        cmocka_unit_test(junit_counts_each_status_and_gives_it_its_element),
        cmocka_unit_test(a_finding_has_its_place_its_function_and_its_repeats),
        cmocka_unit_test(a_status_has_its_verdict_and_its_exit),
        cmocka_unit_test(what_is_only_present_or_absent_has_no_value),
        cmocka_unit_test(a_name_above_the_longest_loses_its_middle),
        cmocka_unit_test(a_list_has_room_for_its_items_and_seldom_moves),
        cmocka_unit_test(an_empty_text_is_no_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
