/* The parsers of lists and of other small text files. */
#include "unit.h"

#include "support/lines.h"
#include "support/lists.h"

#include <inttypes.h>

#define BOM "\xef\xbb\xbf"
#define AT "00001000 "
#define NO_FUNCTION "0: it lists no function"

/* `expected` has each item followed by a bar, or is how the line and message of the error begin. */
struct row {
    const char *bytes;
    size_t size;
    const char *expected;
};

typedef bool parser(const char *bytes, size_t size, FILE *items, struct parse_error *error);

/* The bytes after the end vary, and must make no difference. */
static void assert_rows(parser *parse, const struct row *rows, size_t count) {
    for (const struct row *row = rows; row < rows + count; row++) {
        for (const char *after = " 0,x\xbf"; *after; after++) {
            char *bytes = memset(LASTING(char, row->size + 4), *after, row->size + 3);
            memcpy(bytes, row->bytes, row->size);
            struct text_buffer items;
            struct parse_error error = {0};
            bool parsed = parse(bytes, row->size, text_open(&items), &error);
            char *found = text_keep(&items);
            if (!parsed)
                found = FORMAT("%.*s", *row->expected ? (int)strlen(row->expected) : 80,
                               FORMAT("%zu: %s", error.place, error.message));
            if (strcmp(found, row->expected) != 0)
                fail_msg("'%s' gave '%s', expected '%s'", row->bytes, found, row->expected);
        }
    }
}

#define ASSERT_ROWS(parse, ...)                                                                    \
    static const struct row rows[] = {__VA_ARGS__};                                                \
    assert_rows(parse, rows, ARRAY_SIZE(rows))

/* ---- Symbols ---- */

static void print_symbol(void *items, struct sprof42_name name) {
    fprintf(items, "%.*s|", (int)name.size, name.text);
}

static bool symbols(const char *bytes, size_t size, FILE *items, struct parse_error *error) {
    return symbol_list_parse(bytes, size, print_symbol, items, error);
}

TEST(a_plain_list_has_a_name_on_each_line) {
    ASSERT_ROWS(
        symbols, {BYTES("f\n\n \t\r\n# no\n  g \t\r\nh"), "f|g|h|"},
        {BYTES(BOM "f\n" BOM "\n" BOM "# no\nlong"), "f|long|"},
        {BYTES("f\n\xef\xbb"), "f|\xef\xbb|"},
        {BYTES("-[A b:]\nlabel:\nf@V1\n.text\n_main"), "-[A b:]|label:|f@V1|.text|_main|"},
        {BYTES(""), NO_FUNCTION}, {BYTES("# no\n\n"), NO_FUNCTION},
        {BYTES("f\n\ng\0"), "3: found a NUL byte"}, {BYTES("f\n\0g"), "2: found a NUL byte"},
        {BYTES("f\ng\rh\n"), "2: found a carriage return"},
        {BYTES("\nSymbols from a.o:\n"), "2: found the System V or Darwin form"},
        {BYTES(AT "(__TEXT,__text) external _f\n"), "1: found the System V or Darwin form"});
}

TEST(the_usual_form_of_nm_gives_the_defined_functions) {
    ASSERT_ROWS(
        symbols,
        {BYTES(AT "T f\n" AT "t g\n" AT "W h\n" AT "i k\n" AT "D data\n  U u\n  w w\n  v v"),
         "f|g|h|k|"},
        {BYTES(AT AT "T sized\n-------- T bitcode\nffffffffC0DE0000 t k\t[module]"),
         "sized|bitcode|k|"},
        {BYTES("\na.o:\n" AT "T f\n" AT "t .text.hot\nplain"), "f|plain|"},
        {BYTES("a.o:" AT "T f\nlib.a:b.o: " AT "T g\na.o:     U h"), "f|g|"},
        {BYTES("1:2:3:4:5:6:7:8:" AT "T m"), "m|"},
        {BYTES("1:2:3:4:5:6:7:8:9:" AT "T m"), "1:2:3:4:5:6:7:8:9:" AT "T m|"},
        {BYTES("0001000 T main\nT main\n" AT "Tmain\n" AT "T"),
         "0001000 T main|T main|" AT "Tmain|" AT "T|"},
        {BYTES("00001000T main\n00001000"), "00001000T main|00001000|"},
        {BYTES("  U puts\n" AT "D data"), NO_FUNCTION});
}

TEST(the_posix_form_of_nm_gives_them_too) {
    ASSERT_ROWS(
        symbols,
        {BYTES("main T 1000 2a\nlocal t 10\nputs U\ndata D 20 4\nweak w\nlast W 0"),
         "main|local|last|"},
        {BYTES("a.o: main T 10\nlib.a[b.o]:next T 10 2\tfile.c:3"), "main|next|"},
        {BYTES("main T\nmain T xyz\nmain T10\nputs U x"), "main T|main T xyz|main T10|puts U x|"},
        {BYTES("main T 1 2 3\nmain\tT 1\nmain \tT"), "main T 1 2 3|main\tT 1|main \tT|"});
}

TEST(a_version_goes_and_a_decoration_stays) {
    ASSERT_ROWS(symbols, {BYTES(AT "T f@@V_1\n" AT "T g@V\n" AT "T h@1x\n" AT "T k@"), "f|g|h|k|"},
                {BYTES(AT "T ?f@@YAXXZ\n" AT "T @g@x\n" AT "T h@@16\n" AT "T k@8"),
                 "?f@@YAXXZ|@g@x|h@@16|k@8|"});
}

#define TWO AT "T _f\n" AT "T _g\n"

TEST(the_underscore_goes_where_the_list_shows_that_it_was_added) {
    ASSERT_ROWS(
        symbols, {BYTES(TWO), "_f|_g|"}, {BYTES(TWO AT "t _h"), "_f|_g|_h|"},
        {BYTES(TWO "U _h"), "f|g|"}, {BYTES("U _main\n" AT "T _f"), "f|"},
        {BYTES("U _mainly\n" AT "T _f"), "_f|"}, {BYTES("U __Z1gv\n" AT "T _f"), "f|"},
        {BYTES("U __RNv\n" AT "T _f"), "f|"}, {BYTES("U __mh_execute_header\n" AT "T _f"), "f|"},
        {BYTES(AT "t ltmp0\n" AT "T _f\n" AT "t local\n" AT "t _"), "f|local|"},
        {BYTES(AT "t ltmp0\n" AT "t _"), NO_FUNCTION}, {BYTES(AT "d ltmp0\n" AT "T _f"), "_f|"},
        {BYTES("U ?x\nU @y\nU dyld_stub_binder\n" AT "T _main"), "main|"},
        {BYTES("U plain\n" AT "t ltmp0\n" AT "T _main"), "ltmp0|_main|"},
        {BYTES("U _start\n" TWO), "_f|_g|"}, {BYTES("U _init\n" TWO), "_f|_g|"},
        {BYTES("U _fini\n" TWO), "_f|_g|"}, {BYTES("U _Z1\n" TWO), "_f|_g|"},
        {BYTES("U _RNv\n" TWO), "_f|_g|"}, {BYTES("U _Zx\nU _x1\n" TWO "U _Z"), "f|g|"},
        {BYTES("U _Z1\nU _init\n" AT "T _main"), "main|"});
}

/* ---- Other lists ---- */

static bool print_pair(void *items, struct sprof42_name old, struct sprof42_name new) {
    fprintf(items, "%.*s>%.*s|", (int)old.size, old.text, (int)new.size, new.text);
    return *new.text != '!';
}

static bool renames(const char *bytes, size_t size, FILE *items, struct parse_error *error) {
    return rename_list_parse(bytes, size, print_pair, items, error);
}

TEST(a_rename_list_has_two_words_on_each_line) {
    ASSERT_ROWS(renames, {BYTES(BOM "\na b\nname\t \tnew\nc\td"), "a>b|name>new|c>d|"},
                {BYTES(""), ""}, {BYTES("a b\nalone"), "2: found one word"},
                {BYTES("a b c"), "1: found more than two words"},
                {BYTES("names b c"), "1: found more than two words"},
                {BYTES("name 1a 1b"), "1: found a line of clang's"},
                {BYTES("encoding 1a 1b"), "1: found a line of clang's"},
                {BYTES("a b\n\na !"), "3: an earlier line"},
                {BYTES("a b\n\0"), "2: found a NUL byte"});
}

static void print_input(void *items, struct weighted_path input) {
    fprintf(items, "%" PRIu64 "*%.*s|", input.weight, (int)input.size, input.path);
}

static bool inputs(const char *bytes, size_t size, FILE *items, struct parse_error *error) {
    return input_list_parse(bytes, size, print_input, items, error);
}

TEST(an_input_may_have_a_weight) {
    ASSERT_ROWS(
        inputs,
        {BYTES("a\n3,b\n120 ,\tc d\n,e\n4x,f\n5 g\n12"), "1*a|3*b|120*c d|1*,e|1*4x,f|1*5 g|1*12|"},
        {BYTES("18446744073709551615,a"), "18446744073709551615*a|"},
        {BYTES("18446744073709551617,a"), "1: the weight does not fit"},
        {BYTES("a\n20000000000000000000,a"), "2: the weight does not fit"},
        {BYTES("00,a"), "1: found weight 0"}, {BYTES("2,"), "1: expected a path"},
        {BYTES("a\rb"), "1: found a carriage return"});
}

/* ---- Files with a title and fields ---- */

static bool table(const char *bytes, size_t size, FILE *items, struct parse_error *error) {
    struct lines lines;
    bool parsed = lines_open(&lines, bytes, size, error) && lines_format(&lines, "# t");
    for (char *line; parsed && (line = lines_next(&lines));) {
        char *fields[3] = {0};
        parsed = lines_fields(&lines, line, fields, 2);
        assert_null(fields[2]);
        if (parsed)
            fprintf(items, "%zu/%zu %s,%s|", lines.number, lines.count, fields[0], fields[1]);
    }
    free(lines.text);
    return parsed;
}

TEST(a_table_has_a_title_and_rows_of_fields) {
    ASSERT_ROWS(table, {BYTES("# t 1\na\tb c \r\n\n \nd\te"), "2/5 a,b c|5/5 d,e|"},
                {BYTES(BOM "\n# t 000001\nx\ty\n"), "3/4 x,y|"},
                {BYTES(""), "1: found the end of the file, expected \"# t\" and a number"},
                {BYTES(BOM), "1: found the end of the file"},
                {BYTES("\xef\xbb"), "1: found \"\xef\xbb\", expected \"# t\" and a number"},
                {BYTES("# u 1"), "1: found \"# u 1\""}, {BYTES("# t-1"), "1: found \"# t-1\""},
                {BYTES("# t 0"), "1: found \"# t 0\""}, {BYTES("# t 1x"), "1: found \"# t 1x\""},
                {BYTES("# t 1000000"), "1: found \"# t 1000000\""},
                {BYTES("\n# t 999999"), "2: found format 999999, expected 1"},
                {BYTES("# t 1\n\na\0"), "3: found a NUL byte"},
                {BYTES("# t 1\na"), "2: found 1 fields, expected 2"},
                {BYTES("# t 1\na\tb\tc"), "2: found 3 fields, expected 2"},
                {BYTES("# t 1\na\t\tc"), "2: field 2 is empty"});
}

TEST(a_word_is_found_whole) {
    static const char *const names[] = {"ab", "a", "b", NULL};
    assert_int_equal(name_index(names, "abc", 2), 0);
    assert_int_equal(name_index(names, "abc", 1), 1);
    assert_int_equal(name_index(names, "b", 1), 2);
    assert_int_equal(name_index(names, "ac", 2), -1);
}

TEST(a_complaint_has_the_line_if_there_is_one) {
    errors_begin();
    parse_complain("list", &(struct parse_error){7, "wrong"});
    parse_complain("list", &(struct parse_error){0, "empty"});
    assert_string_equal(errors_end(), "sprof42: list:7: wrong\nsprof42: list: empty\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_list_has_a_name_on_each_line),
        cmocka_unit_test(the_usual_form_of_nm_gives_the_defined_functions),
        cmocka_unit_test(the_posix_form_of_nm_gives_them_too),
        cmocka_unit_test(a_version_goes_and_a_decoration_stays),
        cmocka_unit_test(the_underscore_goes_where_the_list_shows_that_it_was_added),
        cmocka_unit_test(a_rename_list_has_two_words_on_each_line),
        cmocka_unit_test(an_input_may_have_a_weight),
        cmocka_unit_test(a_table_has_a_title_and_rows_of_fields),
        cmocka_unit_test(a_word_is_found_whole),
        cmocka_unit_test(a_complaint_has_the_line_if_there_is_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
