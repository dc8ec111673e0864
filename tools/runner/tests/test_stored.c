/* Reading and writing baselines, manifests and tables of results. */
#include "runner/stored/manifest.h"
#include "runner/stored/table.h"
#include "runner/tests/unit.h"

/* ---- Baselines ---- */

#define TITLE "# sprof42 baseline 1\n"
#define START TITLE "suite 3\nmode compat\n"
#define NO_SUITE "expected \"suite\" and the suite's version"
#define NO_MODE "expected \"mode\" and a mode, such as reader or compat"
#define NO_DIGEST(word) "4: found \"" word "\", expected a digest, a # or the line's end"

static const char *baseline_again(const char *text) {
    struct baseline baseline;
    struct parse_error error;
    if (!baseline_parse(BYTES(text), &baseline, &error))
        return fault_of(&error);
    struct text_buffer printed;
    baseline_print(text_open(&printed), &baseline);
    return scoped_text(&printed);
}

TEST(a_baseline_is_sorted_and_keeps_its_comments_and_digests) {
    ASSERT_EXAMPLES(
        baseline_again, {START, START},
        {START "b \t unjudged,crash,pass\n a hang,flood\n",
         START "a hang,flood\nb pass,crash,unjudged\n"},
        {START "a bytes 00000000000000ff\nb bytes  f123456789abcde0 \t# why\nc crash #\n",
         START "a bytes 00000000000000ff\nb bytes f123456789abcde0 # why\nc crash #\n"},
        {TITLE "# 1\nsuite 3 # x\n\n  # 22\nmode compat\n#\n # 333\nb crash\na crash\n# 4\n\n# 5",
         START "a crash\n# 1\n# 22\n#\n# 333\nb crash\n# 4\n# 5\n"});
}

TEST(a_fault_in_a_baseline_is_placed) {
    ASSERT_EXAMPLES(
        baseline_again, {TITLE "suite\n", "2: " NO_SUITE}, {TITLE "suit 1\n", "2: " NO_SUITE},
        {TITLE "suite 1 2\n", "2: " NO_SUITE}, {TITLE "suite 0\n", "2: " NO_SUITE},
        {TITLE "suite 1\nmode x\n", "3: " NO_MODE}, {TITLE "suite 1", "2: " NO_MODE},
        {START "a # crash", "4: found only \"a\", expected an id and the kind of failure"},
        {START "a skipped", "4: found \"skipped\", expected a kind of failure, such as crash"},
        {START "a crash,", "4: found \"\", expected a kind of failure, such as crash"},
        {START "a bytes 0123456789abcde", NO_DIGEST("0123456789abcde")},
        {START "a bytes 0123456789abcdeg", NO_DIGEST("0123456789abcdeg")},
        {START "a bytes 0123456789abcdefg", NO_DIGEST("0123456789abcdefg")},
        {START "a bytes 0123456789abcdef x", NO_DIGEST("x")},
        {START "c hang\na hang\nb hang\nc crash", "0: c is listed twice, expected once"});
}

/* ---- Manifests ---- */

#define SUITE                                                                                      \
    "# sprof42 suite 2\nid\tformat\tclass\trule\tplace\tfile\texpected\tfeatures\tsince\torigin\n"
#define ROW(id, format, kind, expected, features, since)                                           \
    id "\t" format "\t" kind "\tR\t-\tfile\t" expected "\t" features "\t" since "\tspec\n"
#define NAMED(id) ROW(id, "text", "valid", "e", "-", "1")
#define NO_ID(id) "3: found \"" id "\", expected an id without spaces, commas or pattern characters"
#define NO_COLUMNS "expected the ten column names, from id to origin"

static const char *vectors_of(const char *text) {
    struct manifest manifest;
    struct parse_error error;
    if (!manifest_parse(BYTES(text), &manifest, &error))
        return fault_of(&error);
    const char *all = "";
    for (const struct vector *v = manifest.vectors; v < manifest.vectors + manifest.count; v++)
        all = pool_format(scope, "%s%s %s %u;", all, v->id, v->expected ? v->expected : "none",
                          v->since);
    return all;
}

TEST(each_column_of_a_manifest_is_checked) {
    ASSERT_EXAMPLES(
        vectors_of, {SUITE NAMED("~") NAMED("!"), "! e 1;~ e 1;"},
        {SUITE ROW("a", "unknown", "invalid", "e", "fs", "2"), "a e 2;"},
        {SUITE ROW("a", "text", "malformed", "-", "-", "1"), "a none 1;"},
        {SUITE NAMED("a b"), NO_ID("a b")}, {SUITE NAMED("a\x7f"), NO_ID("a\x7f")},
        {SUITE NAMED("a*"), NO_ID("a*")},
        {SUITE ROW("a", "x", "valid", "e", "-", "1"), "3: found \"x\", expected a format"},
        {SUITE ROW("a", "text", "x", "e", "-", "1"), "3: found \"x\", expected a class"},
        {SUITE ROW("a", "text", "invalid", "-", "-", "1"),
         "3: found \"-\", expected an expected file"},
        {SUITE ROW("a", "text", "valid", "e", "x", "1"),
         "3: found \"x\", expected a list of features"},
        {SUITE ROW("a", "text", "valid", "e", "-", "0"),
         "3: found \"0\", expected a version up to the suite's"},
        {SUITE ROW("a", "text", "valid", "e", "-", "3"),
         "3: found \"3\", expected a version up to the suite's"},
        {SUITE "a\tb", "3: found 2 fields, expected 10 with tabs between"},
        {SUITE NAMED("a") NAMED("a"), "0: the id a occurs twice"},
        {"# sprof42 suite 1", "1: " NO_COLUMNS}, {"# sprof42 suite 1\nid", "2: " NO_COLUMNS},
        {"x", "1: found \"x\", expected \"# sprof42 suite\" and a number"});
}

TEST(each_feature_that_can_be_claimed_has_a_bit_of_its_own) {
    static const char *const names[] = {
        "contexts", "probes",     "attributes", "vtables",    "symbols",     "hashed", "fs",
        "partial",  "preinlined", "files",      "timestamps", "compression", "split"};
    uint32_t all = 0, features;
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        assert_true(features_from(names[i], &features));
        assert_string_equal(feature_name(features), names[i]);
        all += features;
    }
    assert_int_equal(all, FEATURES_ALL);
    assert_null(feature_name(SPROF42_TOTALS));
    assert_int_equal(option_features("fs,split,fs"), SPROF42_FS | FEATURE_SPLIT);
    assert_int_equal(option_features("") | option_features("none") | option_features("-"), 0);
    assert_false(features_from("fs,", &features) || features_from("x,fs", &features) ||
                 features_from("totals", &features));
}

/* ---- Tables ---- */

#define COLUMNS "# sprof42 results 1\nid\tclass\trule"
#define ONE_RUN COLUMNS "\tx\n"
#define VECTOR "text/a\tvalid\t-\t"
#define NO_RUN "expected the columns id, class, rule and a run"

static const char *mode_of(const char *text) {
    static struct run_table table;
    struct parse_error error;
    return table_parse(BYTES(text), &table, &error) ? mode_names[table.runs[0].mode]
                                                    : fault_of(&error);
}

TEST(the_inputs_that_a_run_had_tell_its_mode) {
    ASSERT_EXAMPLES(
        mode_of, {ONE_RUN, "reader"}, {ONE_RUN VECTOR "miscounted\ndecode/a\t-\t-\t-", "reader"},
        {ONE_RUN VECTOR "-\ngenerated/1\t-\t-\tpass", "writer"},
        {ONE_RUN VECTOR "pass\ngenerated/1\t-\t-\tpass", "compat"},
        {ONE_RUN VECTOR "meaning", "compat"}, {ONE_RUN "decode/a\t-\t-\tpass", "discriminators"},
        {ONE_RUN "encode/a\t-\t-\tpass", "discriminators"},
        {ONE_RUN "text/few-functions\t-\t-\tpass", "compiler"},
        {ONE_RUN "from-timer/gcc/a\t-\t-\tpass", "producer"},
        {COLUMNS "\tmy own checker\n", "checker"}, {COLUMNS "\tchecker\n", "reader"},
        {COLUMNS "\tx checkers\n", "reader"}, {COLUMNS "\t checker\n", "reader"});
}

TEST(a_fault_in_a_table_is_placed) {
    ASSERT_EXAMPLES(
        mode_of, {"# sprof42 results 1", "1: " NO_RUN}, {COLUMNS, "2: " NO_RUN},
        {ONE_RUN "a ~\tvalid\t-\tskipped", "reader"},
        {ONE_RUN "a\x7f\t-\t-\tpass", "3: found the id \"a\x7f\", expected printable ASCII"},
        {ONE_RUN "\x1f\t-\t-\tpass", "3: found the id \"\x1f\", expected printable ASCII"},
        {ONE_RUN VECTOR "x", "3: found \"x\", expected an outcome, such as pass"},
        {ONE_RUN VECTOR "-\t-", "3: found 5 fields, expected 4 with tabs between"},
        {ONE_RUN VECTOR "-\n" VECTOR "-", "0: text/a has two rows, expected one"});
}

static struct run_table *table_of(const char *text) {
    struct run_table *table = pool_allocate(scope, 1, sizeof *table);
    struct parse_error error;
    assert_true((*text == '{' ? report_parse : table_parse)(BYTES(text), table, &error));
    return table;
}

TEST(a_table_has_up_to_128_runs) {
    const char *text = COLUMNS;
    for (int i = 0; i < 127; i++)
        text = pool_format(scope, "%s\tx", text);
    assert_string_equal(mode_of(pool_format(scope, "%s\tx", text)), "reader");
    assert_string_equal(mode_of(pool_format(scope, "%s\tx\tx", text)),
                        "2: found more than 128 runs");
    struct run_table *joined = table_of(text);
    assert_true(table_join(joined, table_of(ONE_RUN)));
    assert_false(table_join(joined, table_of(ONE_RUN)));
}

#define REPORT(name, results)                                                                      \
    "{\"name\": \"" name "\", \"mode\": \"checker\", \"suite\": 1, \"results\": [" results "]}"
#define RESULT(id, rest) "{\"id\": \"" id "\", \"outcome\": \"crash\"" rest "}"

TEST(joined_tables_have_each_row_once) {
    static struct run_table joined;
    table_join(&joined,
               table_of(COLUMNS "\tp\tq checker\nc\t-\t-\tpass\thang\nb\tvalid\tR\t-\tflood"));
    table_join(&joined,
               table_of(REPORT("r", RESULT("c", "") "," RESULT("a", ", \"rule\": \"S\""))));
    struct text_buffer text;
    table_print(text_open(&text), &joined);
    assert_string_equal(scoped_text(&text), COLUMNS "\tp\tq checker\tr checker\n"
                                                    "a\t-\t-\t-\t-\tcrash\n"
                                                    "b\tvalid\tR\t-\tflood\t-\n"
                                                    "c\t-\t-\tpass\thang\tcrash\n");
}

static const char *message_of(const char *text) {
    static struct run_table table;
    struct parse_error error;
    if (!report_parse(BYTES(text), &table, &error))
        return fault_of(&error);
    return table.rows->message ? table.rows->message : "none";
}

TEST(a_report_is_checked_and_its_messages_lose_their_outcome) {
    ASSERT_EXAMPLES(
        message_of, {REPORT("x", RESULT("a", ", \"message\": \"crash: b: c\"")), "b: c"},
        {REPORT("x", RESULT("a", ", \"message\": \"crash\"")), "none"},
        {REPORT("", ""), "0: name: found \"\", expected the subject's name"},
        {REPORT("x", RESULT("", "")), "0: results[0].id: found \"\", expected printable ASCII"},
        {REPORT("x", RESULT("a", "") "," RESULT("a", "")), "0: a has two rows, expected one"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_baseline_is_sorted_and_keeps_its_comments_and_digests),
        cmocka_unit_test(a_fault_in_a_baseline_is_placed),
        cmocka_unit_test(each_column_of_a_manifest_is_checked),
        cmocka_unit_test(each_feature_that_can_be_claimed_has_a_bit_of_its_own),
        cmocka_unit_test(the_inputs_that_a_run_had_tell_its_mode),
        cmocka_unit_test(a_fault_in_a_table_is_placed),
        cmocka_unit_test(a_table_has_up_to_128_runs),
        cmocka_unit_test(joined_tables_have_each_row_once),
        cmocka_unit_test(a_report_is_checked_and_its_messages_lose_their_outcome),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
