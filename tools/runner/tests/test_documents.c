/* Walking JSON, and the notes that are read in that way. */
#include "runner/stored/notes.h"
#include "runner/tests/unit.h"

#include <inttypes.h>

#define BOM "\xef\xbb\xbf"
#define NO_OBJECT "expected a JSON object in UTF-8"

static const char *spelling(const char *text) {
    struct json_node root;
    struct parse_error error;
    return document_parse(BYTES(text), &root, &error) ? node_spelling(&root) : fault_of(&error);
}

TEST(a_document_is_one_object_and_a_fault_has_its_line) {
    ASSERT_EXAMPLES(spelling, {BOM " \t\r\n{\"a/b\": [1, 2]}\r\n", "{\"a/b\":[1,2]}"},
                    {"", "1: " NO_OBJECT}, {BOM, "1: " NO_OBJECT}, {"\n\n", "3: " NO_OBJECT},
                    {"\n[\n]", "2: " NO_OBJECT},
                    {"\n\n\n{\n\"a\": 1\n", "6: not JSON: unexpected end of data"},
                    {"\n\n{}\n{\n}\n", "4: not JSON: unexpected character"},
                    {"{\"a\": 1,}", "1: not JSON: unexpected character"},
                    {"{\"a\": \"\xff\"}", "1: not JSON: invalid utf-8 string"});
}

TEST(nothing_beyond_the_size_counts_and_a_nul_is_no_space) {
    assert_false(document_is_json(" {", 1) || document_is_json("  {", 1));
    assert_false(document_is_json("\0{", 2));
    struct json_node root;
    struct parse_error error;
    assert_false(document_parse("{}\0x", 4, &root, &error));
}

/* Reads the members of a[1], in a document that has these there. */
static const char *members(const char *text) {
    static const char *const keys[] = {"number", "count", "text", "choice", NULL};
    struct json_node root;
    struct parse_error error;
    const char *whole = pool_format(scope, "{\"a\": [0, %s]}", text);
    assert_true(document_parse(BYTES(whole), &root, &error));
    struct json_node list = node_member(&root, "a"), item = node_element(&list, 1);
    node_allow(&item, keys);
    uint32_t number = member_number(&item, "number", 2, 4);
    uint64_t count = member_count(&item, "count");
    const char *string = member_text(&item, "text");
    unsigned choice = member_choice(&item, "choice", keys, "a key");
    return pool_format(scope, "%" PRIu32 " %" PRIu64 " %s %u%s%s", number, count, string, choice,
                       node_ok(&root) ? "" : " ", error.message);
}

#define ITEM(number, count, text, choice)                                                          \
    "{\"number\": " number ", \"count\": " count ", \"text\": " text ", \"choice\": " choice "}"
#define NUMBER(number) ITEM(number, "\"7\"", "\"t\"", "\"text\"")
#define COUNT(count) ITEM("3", count, "\"t\"", "\"text\"")
#define NO_NUMBER(found) "0 0  0 a[1].number: found " found ", expected a number from 2 to 4"
#define NO_COUNT(found)                                                                            \
    "3 0  0 a[1].count: found " found ", expected a decimal number below 2^64 in quotes"

TEST(the_first_fault_is_named_by_its_path_and_all_after_it_reads_as_zero) {
    ASSERT_EXAMPLES(
        members, {NUMBER("2"), "2 7 t 2"}, {NUMBER("4"), "4 7 t 2"}, {NUMBER("1"), NO_NUMBER("1")},
        {NUMBER("5"), NO_NUMBER("5")}, {NUMBER("\"3\""), NO_NUMBER("\"3\"")},
        {NUMBER("null"), NO_NUMBER("nothing")},
        {COUNT("\"18446744073709551615\""), "3 18446744073709551615 t 2"},
        {COUNT("\"18446744073709551616\""), NO_COUNT("\"18446744073709551616\"")},
        {COUNT("\"\""), NO_COUNT("\"\"")}, {COUNT("\"+1\""), NO_COUNT("\"+1\"")},
        {COUNT("7"), NO_COUNT("7")},
        {ITEM("3", "\"7\"", "1", "1"), "3 7  0 a[1].text: found 1, expected a string"},
        {ITEM("3", "\"7\"", "\"a\\u0000\"", "1"),
         "3 7  0 a[1].text: found \"a\\u0000\", expected a string without NUL"},
        {ITEM("3", "\"7\"", "\"t\"", "\"number\""), "3 7 t 0"},
        {ITEM("3", "\"7\"", "\"t\"", "\"x\""), "3 7 t 0 a[1].choice: found \"x\", expected a key"},
        {"{\"number\": 3, \"other\": 1}",
         "0 0  0 a[1].other: found 1, expected no member of that name"},
        {"[]", "0 0  0 a[1]: found [], expected an object"});
}

TEST(a_fault_of_the_root_has_no_path) {
    struct json_node root;
    struct parse_error error;
    assert_true(document_parse(BYTES("{}"), &root, &error));
    assert_int_equal(node_length(&root), 0);
    assert_string_equal(error.message, "found {}, expected an array");
}

#define FAILURE(mode, outcome, erratum, releases)                                                  \
    "{\"mode\": \"" mode "\", \"outcome\": \"" outcome "\", \"erratum\": \"" erratum               \
    "\", \"releases\": [" releases "]}"

static const char noted[] =
    "{\"schema\": 1, \"runs\": {\"x\": {\"formats\": [\"text\", \"gcov2\"]}}, \"failures\": "
    "{\"a\": [" FAILURE("reader", "crash", "old", "\"7\", \"8\"") "," FAILURE(
        "reader", "hang", "slow",
        "\"9\"") "," FAILURE("reader", "crash", "new",
                             "\"10\"") "," FAILURE("writer", "crash", "written", "\"8\"") "]}}";

TEST(notes_give_the_newest_failure_that_fits) {
    static const struct {
        struct failure failure;
        const char *erratum;
    } rows[] = {
        {{"a", MODE_READER, OUTCOME_CRASH, "8"}, "old"},
        {{"a", MODE_READER, OUTCOME_CRASH, NULL}, "new"},
        {{"a", MODE_READER, 0, "9"}, "slow"},
        {{"a", MODE_WRITER, 0, NULL}, "written"},
        {{"a", MODE_READER, OUTCOME_CRASH, "9"}, ""},
        {{"a", MODE_READER, 0, ""}, ""},
        {{"a", MODE_CHECKER, 0, NULL}, ""},
        {{"b", MODE_READER, 0, NULL}, ""},
    };
    struct notes notes;
    struct parse_error error;
    assert_false(notes_parse(BYTES("{\"schema\": 2}"), &notes, &error));
    assert_true(notes_parse(BYTES(noted), &notes, &error));
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct erratum erratum = {.id = ""};
        assert_int_equal(notes_find(&notes, rows[i].failure, &erratum), *rows[i].erratum != '\0');
        assert_string_equal(erratum.id, rows[i].erratum);
    }
    assert_int_equal(notes_formats(&notes, "x"), 1 << SPROF42_TEXT | 1 << SPROF42_GCOV2);
    assert_int_equal(notes_formats(&notes, "y"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_document_is_one_object_and_a_fault_has_its_line),
        cmocka_unit_test(nothing_beyond_the_size_counts_and_a_nul_is_no_space),
        cmocka_unit_test(the_first_fault_is_named_by_its_path_and_all_after_it_reads_as_zero),
        cmocka_unit_test(a_fault_of_the_root_has_no_path),
        cmocka_unit_test(notes_give_the_newest_failure_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
