/* Cutting a command into words, filling them in, and writing them for a shell. */
#include "runner/process/words.h"
#include "runner/tests/unit.h"

#define NO_SHELL(rest)                                                                             \
    "0: found \"" rest "\", but no shell runs the command; write it as "                           \
    "sh -c 'tool <\"$0\" >\"$1\"' {in} {out}"
#define SLIP(name)                                                                                 \
    "0: found the placeholder {" name "}, expected {in} or {out}, or for a producer {binary} or "  \
    "{samples}"
#define FORTY "abcdefghijabcdefghijabcdefghijabcdefghij"

/* Each word in brackets, and then the first letter of each placeholder that was seen. */
static const char *cut(const char *text) {
    struct words words;
    struct parse_error error;
    if (!words_parse(BYTES(text), &words, &error))
        return fault_of(&error);
    assert_null(words.list[words.count]);
    words.binary = "B";
    const char *all = "";
    for (size_t i = 0; i < words.count; i++)
        all = pool_format(scope, "%s[%s]", all, words_fill(&words, i, "I", "O"));
    return pool_format(scope, "%s%s%s%s%s", all, words.has_in ? "i" : "", words.has_out ? "o" : "",
                       words.has_samples ? "s" : "", words.has_binary ? "b" : "");
}

TEST(quotes_and_backslashes_work_as_in_a_shell) {
    ASSERT_EXAMPLES(
        cut, {"a", "[a]"}, {"a b c d e f g h i j k", "[a][b][c][d][e][f][g][h][i][j][k]"},
        {" \ta\r\n b ", "[a][b]"}, {"'' \"\" a'b c'd", "[][][ab cd]"}, {"'\"' \"'\"", "[\"][']"},
        {"a\\ b \\'\\n", "[a b]['n]"}, {"a\\", "[a\\]"}, {"'\\\\\\$\\' b", "[\\\\\\$\\][b]"},
        {"\"\\\"\\\\\\$\\`\\n\"", "[\"\\$`\\n]"}, {"a \\\n b \\\nc", "[a][b][c]"},
        {"a 'b", "0: found the end of the command, expected a closing '"},
        {"a \"b\\\"", "0: found the end of the command, expected a closing \""},
        {"", "0: the command is empty"}, {" \\\n", "0: the command is empty"});
}

TEST(a_backslash_joins_two_lines_except_in_single_quotes) {
    ASSERT_EXAMPLES(cut, {"a\\\n b", "[a][b]"}, {"a\\\nb", "[ab]"}, {"\"a\\\nb\"", "[ab]"},
                    {"'a\\\nb'", "[a\\\nb]"}, {"\"a\nb\"", "[a\nb]"});
}

TEST(only_a_bare_shell_operator_is_refused) {
    ASSERT_EXAMPLES(cut, {"a | b", NO_SHELL("| b")}, {"a || b", NO_SHELL("|| b")},
                    {"a &", NO_SHELL("&")}, {"a && b", NO_SHELL("&& b")}, {"a <b", NO_SHELL("<b")},
                    {"a >>b", NO_SHELL(">>b")}, {"a 2>&1", NO_SHELL("2>&1")},
                    {"a '|' \\> 2 a>b &x", "[a][|][>][2][a>b][&x]"});
}

TEST(placeholders_are_filled_in_anywhere_and_slips_are_refused) {
    ASSERT_EXAMPLES(cut, {"{in}", "[I]i"}, {"-o={out}.x", "[-o=O.x]o"}, {"{samples}", "[I]s"},
                    {"{binary}", "[B]b"}, {"{{in}{out}{in}}", "[{IOI}]io"},
                    {"{} {1} {a b} {in x${HOME}", "[{}][{1}][{a][b}][{in][x${HOME}]"},
                    {"{x}", SLIP("x")}, {"a {in}={in_file}", SLIP("in_file")},
                    {"a$ {OUT}", SLIP("OUT")}, {"{" FORTY "k}", SLIP(FORTY)});
}

TEST(a_word_is_quoted_only_as_far_as_a_shell_needs) {
    ASSERT_EXAMPLES(shell_quoted, {"aZ09_-+=/.,:@%", "aZ09_-+=/.,:@%"}, {"", "''"},
                    {"a b\\~", "'a b\\~'"}, {"it's", "'it'\\''s'"}, {"\xc3\xa9", "'\xc3\xa9'"},
                    {"\x1f ~\x7f\xff'\\", "$'\\037 ~\\177\\377\\047\\134'"});
}

TEST(a_line_has_its_words_filled_in_and_quoted) {
    struct words words;
    struct parse_error error;
    assert_true(words_parse(BYTES("tool  {in} -o {out}"), &words, &error));
    assert_string_equal(words_line(&words, "a b", "c"), "tool 'a b' -o c");
}

TEST(appending_stops_at_the_end_of_the_array) {
    char text[16] = "abc";
    append(text, 6, "%d", 12345);
    assert_string_equal(text, "abc12");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_and_backslashes_work_as_in_a_shell),
        cmocka_unit_test(a_backslash_joins_two_lines_except_in_single_quotes),
        cmocka_unit_test(only_a_bare_shell_operator_is_refused),
        cmocka_unit_test(placeholders_are_filled_in_anywhere_and_slips_are_refused),
        cmocka_unit_test(a_word_is_quoted_only_as_far_as_a_shell_needs),
        cmocka_unit_test(a_line_has_its_words_filled_in_and_quoted),
        cmocka_unit_test(appending_stops_at_the_end_of_the_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
