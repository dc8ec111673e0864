/* All that is said about a text: the rule, the line, the column and the words. */
#include "transcript.h"

#include <ctype.h>

#define F "f:99:0\n"
#define SYNTAX(place, found, expected)                                                             \
    "TEXT-SYNTAX@" place " found \"" found "\", expected " expected "\n"
#define NO_MORE(place, expected) "TEXT-SYNTAX@" place " found nothing more, expected " expected "\n"
#define A_HEADER "a header name:total:head, or # before a title or comment"
#define A_HEAD "name:total:head: the header lacks its head count"
#define A_COUNT "a decimal count after one space, or an inlinee, name:total"
#define A_TARGET "a call target, name:count"
#define A_LABEL "!CFGChecksum:, !Attributes: or, at depth 1, !Flat"
#define MISTYPED(name)                                                                             \
    "NAME-ODD@2:7 \"" name "\" is read as one name, but seems to hold a mistyped count: expected " \
    "name:digits and then a space\n"
#define TRAILING(place, what)                                                                      \
    "TEXT-TRAILING-SPACE@" place " the line has a trailing " what ", expected it to end there\n"
#define FILLER(place, what)                                                                        \
    "TEXT-COMMENT@" place " a " what ", which canonical text does not have\n"
#define PREAMBLE(what)                                                                             \
    "TEXT-PREAMBLE@1:1 a " what " before the first header is indented, expected it in column 1\n"
#define AFTER_METADATA(place)                                                                      \
    "TEXT-AFTER-METADATA@" place " a body line follows metadata, expected the metadata last\n"
#define ONE_SPACE(place) "TEXT-SPELLING@" place " the value is not set off by exactly one space\n"
#define WHOLE(place)                                                                               \
    "TEXT-FINAL-NEWLINE@" place " the last line has no final newline: its last number is whole, "  \
    "but later lines may have been cut off\n"
#define CUT(place, why)                                                                            \
    "TEXT-CUT@" place " the last line has no final newline, and " why                              \
    ", so the file may be cut short: compare it with what the producer wrote, and add the "        \
    "newline if it is whole\n"
#define NO_SUM "the counts of its body do not add up to the total"
#define NO_SIGN "nothing shows that its last number is whole"
#define TEN "xxxxxxxxxx"

static void expect_rows(const char *const (*rows)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        check_twice(blob_text(rows[i][0]));
        expect_said(rows[i][0], rows[i][1]);
    }
}

static void a_header_is_split_at_its_last_two_colons(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {F "g\n", SYNTAX("2:1", "g", A_HEADER)},
        {F "g:\n", SYNTAX("2:1", "g:", A_HEADER)},
        {F "g: 3\n", SYNTAX("2:1", "g: 3", A_HEADER)},
        {F "1: \n", SYNTAX("2:1", "1:", A_HEADER)},
        {F "1:x\n", SYNTAX("2:1", "1:x", A_HEADER)},
        {F "1: 3\n",
         SYNTAX("2:1", "1: 3", "a header name:total:head, or a body line indented by a space")},
        {F "1: 3:4:5\n", ""},
        {F "n::1\n", SYNTAX("2:1", "n::1", A_HEAD)},
        {F "n: 2:1\n", SYNTAX("2:1", "n: 2:1", A_HEAD)},
        {F "n:Z:1\n", SYNTAX("2:1", "n:Z:1", A_HEAD)},
        {F "n:_:1\n", SYNTAX("2:1", "n:_:1", A_HEAD)},
        {F "n:-2:1\n", SYNTAX("2:3", "-2:1", "a decimal total")},
        {F "n:2,0:1\n", SYNTAX("2:4", ",0:1", "a colon and the head count")},
        {F "n:2:\n", NO_MORE("2:5", "a decimal head count")},
        {F "n:2:1;\n", SYNTAX("2:6", ";", "the end of the line")},
        {F "n:2:1; \n", SYNTAX("2:6", ";", "the end of the line")},
        {F TEN TEN TEN TEN "y\n", SYNTAX("2:1", TEN TEN TEN TEN, A_HEADER)},
        {" 1: 2\n 2: 3\n" F, SYNTAX("1:1", " 1: 2", "a header, name:total:head, in column 1")},
        {"at 12:30:59\n", "TEXT-TITLE@1:1 the first line reads as a function without a body, but "
                          "looks like a title\n"},
        {"at 12:30:59\ng:1:0\n", "TEXT-TITLE@1:1 the first line reads as a function without a "
                                 "body, but looks like a title\n"},
        {"at 12:30:59\n 1: 1\n", ""},
        {F "at 12:30:59\n", ""},
        {"[f:1 @ g]:1:0\n", ""},
        {"[f:1 @ ]:1:0\n",
         "CONTEXT-SYNTAX@1:8 found nothing more, expected the name of a function\n"},
        {"[:1 @ g]:1:0\n", "CONTEXT-SYNTAX@1:2 found \":1\", expected a frame, caller:line\n"},
        {"[]:1:0\n", "CONTEXT-SYNTAX@1:2 found nothing more, expected the name of a function\n"},
        {"[a b:1:0\n", "CONTEXT-SYNTAX@1:1 found \"[a b\", expected a context in brackets\n"},
        {"[a b:1 @ f @ g]:1:0\n",
         "CONTEXT-LOCATION@1:10 the caller f has no location, expected caller:line\n"},
        {"[f:1 @ g:0.2]:1:0\n",
         "CONTEXT-LEAF@1:10 the last frame is at location 0.2, expected none\n"},
        {"[f:0 @ g:0]:1:0\n",
         "TEXT-SPELLING@1:9 the last frame has location 0, expected it left out\n"},
        {"[a @b:1 @ c @]:1:0\n", ""},
    };
    expect_rows(rows, COUNT(rows));
}

static void a_body_line_is_split_as_its_start_says(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {F " -3: 1\n", "LINE-RANGE@2:2 line offset -3 is negative: offsets are stored modulo "
                       "65536, so write 65533\n"},
        {F " -65537: 1\n", "LINE-RANGE@2:2 line offset -65537 is negative: offsets are stored "
                           "modulo 65536, so write 65535\n"},
        {F " -\n", SYNTAX("2:2", "-", "a decimal line offset")},
        {F " +3: 1\n", SYNTAX("2:2", "+3: 1", "a decimal line offset")},
        {F " 65536: 1\n",
         "LINE-RANGE@2:2 65536 is above the limit of 65535 for a decimal line offset\n"},
        {F " 1.4294967296: 1\n",
         "NUM-RANGE@2:4 4294967296 is above the limit of 4294967295 for a decimal discriminator\n"},
        /* The digit that overflows is followed by one that does not. */
        {F " 1: 184467440737095516160\n",
         "NUM-OVERFLOW@2:5 184467440737095516160 does not fit 64 bits, expected a decimal count\n"},
        {F " 1: 20000000000000000000\n",
         "NUM-OVERFLOW@2:5 20000000000000000000 does not fit 64 bits, expected a decimal count\n"},
        {F " 1.: 1\n", SYNTAX("2:4", ": 1", "a decimal discriminator")},
        {F " 1.0: 1\n",
         "TEXT-SPELLING@2:3 a discriminator of 0 is written, expected it left out\n"},
        {F " 0: 00\n", "TEXT-SPELLING@2:5 a number has leading zeros, expected none\n"},
        {F " 1: 2   g:1\n", "TEXT-SPELLING@2:7 several spaces separate two items, expected one\n"},
        {F " 1: 2 g\n", SYNTAX("2:7", "g", A_TARGET)},
        {F " 1: 2 g:\n", SYNTAX("2:7", "g:", A_TARGET)},
        {F " 1: 2 :1\n", SYNTAX("2:7", ":1", A_TARGET)},
        {F " 1: 2 # g:1\n",
         SYNTAX("2:7", "# g:1", A_TARGET " (a comment needs a line of its own)")},
        {F " 1: 2 g: h:1\n", ""},
        {F " 1: 2 g:1:2\n", ""},
        {F " 1: 2 g:x1:2\n", ""},
        {F " 1: 2 g:1,0 h:2\n", MISTYPED("g:1,0 h")},
        {F " 1: 2 g:1,0:h:2\n", MISTYPED("g:1,0:h")},
        {F " 1: 2 g: -+1 h:2\n", MISTYPED("g: -+1 h")},
        {F " 1: g\n", SYNTAX("2:5", "g", A_COUNT)},
        {F " 1:   3 g:1\n", SYNTAX("2:5", "  3 g:1", A_COUNT)},
        {F " 1:  -3:1\n", SYNTAX("2:5", " -3:1", A_COUNT)},
        {F " 1: --3:1\n 2: a3:1\n", ""},
        {F " 1: g:1;\n", SYNTAX("2:8", ";", "the end of the line")},
        {F " 1: g:\n", NO_MORE("2:7", "a decimal total")},
        {F " 1: vtables \n 2: vtables # a:1\n", ""},
        {F " 1: vtables\n", SYNTAX("2:5", "vtables", A_COUNT)},
        {F " 1: vtables\t\n", SYNTAX("2:5", "vtables", A_COUNT)},
        {F " 1: vtables a\n", SYNTAX("2:13", "a", "vtable:count")},
        {F " 1: vtables :1  \n", SYNTAX("2:13", ":1", "vtable:count")},
        {F " 1: vtables a::b:1\n", SYNTAX("2:15", ":b:1", "a decimal count")},
        {F " 1: vtables a:1  \n",
         "TEXT-SPELLING@2:17 several spaces end a vtable line, expected one\n"},
        {F " 1: g:1\n 1: h:1\n 2: 1\n",
         "ORDER-RECORDS@4:2 the record at 2 follows an inlinee, expected it first\n"},
        {F " 1: g:1\n 1: vtables \n 2: 1\n",
         "ORDER-RECORDS@4:2 the record at 2 follows an inlinee, expected it first\n"},
    };
    expect_rows(rows, COUNT(rows));
}

static void a_letter_spoils_the_number_and_any_other_byte_only_follows_it(void **state) {
    (void)state;
    for (int byte = '!'; byte <= 0xff; byte++) {
        char text[32];
        snprintf(text, sizeof text, F " 1: 3%c\n", byte);
        check(blob_text(text), NULL);
        expect_findings(text, isdigit(byte)   ? ""
                              : isalpha(byte) ? "TEXT-SYNTAX@2:5"
                                              : "TEXT-SYNTAX@2:6");
    }
}

static void metadata_comes_last_once_and_in_order(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {F " !CFGChecksum: 1\n !Attributes: 1\n !Flat\n", ""},
        {F " !CFGChecksum: 0\n", ""},
        {F " !Other: 1\n", SYNTAX("2:2", "!Other: 1", A_LABEL)},
        {F "  !Flat\n", SYNTAX("2:3", "!Flat", A_LABEL)},
        {F " !Flat: 1\n", SYNTAX("2:7", ": 1", "the end of the line")},
        {F " !CFGChecksum:\n", NO_MORE("2:15", "a decimal checksum")},
        {F " !Attributes: x\n", SYNTAX("2:15", "x", "decimal attributes")},
        {F " !Attributes: 1 2\n", SYNTAX("2:16", " 2", "the end of the line")},
        {F " !CFGChecksum:1\n", ONE_SPACE("2:15")},
        {F " !CFGChecksum:\t1\n", ONE_SPACE("2:15")},
        {F " !Attributes: \t 1\n", ONE_SPACE("2:14")},
        {F " !Attributes: 0\n",
         "TEXT-SPELLING@2:2 attributes of 0 are written, expected them left out\n"},
        {F " !CFGChecksum: 1\n !Attributes: 1\n !CFGChecksum: 2\n",
         "DUP-METADATA@4:2 a second !CFGChecksum line, expected one\n"},
        {F " !Attributes: 1\n !Attributes: 1\n",
         "DUP-METADATA@3:2 a second !Attributes line, expected one\n"},
        {F " !Flat\n !Flat\n", "ORDER-METADATA@3:2 a second !Flat line, expected one\n"},
        {F " !Flat\n !Attributes: 1\n", "ORDER-METADATA@3:2 !Attributes follows other metadata, "
                                        "expected !CFGChecksum, !Attributes, !Flat\n"},
        {F " !Flat\n 1: 1\n", AFTER_METADATA("3:2")},
        {F " !Flat\n 1: g:1\n 2: g:1\n", AFTER_METADATA("3:2") AFTER_METADATA("4:2")},
        {F " 1: g:1\n  !Attributes: 1\n 2: g:1\n  1: 1\n", ""},
    };
    expect_rows(rows, COUNT(rows));
}

static void blanks_and_line_ends_have_their_place(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"f:1:0 \t\n", TRAILING("1:6", "space")},
        {F " 1: 1\t \n", TRAILING("2:6", "tab")},
        {F " 1: 1  \n", TRAILING("2:6", "space")},
        {F " 1: vtables a:1\t\n", TRAILING("2:16", "tab")},
        {F " 1: 1; \n", SYNTAX("2:6", ";", "a space or the end of the line")},
        {F "\t\n", TRAILING("2:1", "tab") FILLER("2:1", "blank line")},
        {F "  \n", FILLER("2:1", "blank line")},
        {F "  # a\t\n", FILLER("2:3", "comment")},
        {"\n" F, FILLER("1:1", "blank line")},
        {" \n" F, PREAMBLE("blank line")},
        {"  # a\n" F, PREAMBLE("comment")},
        {"", "FILE-EMPTY the file is empty, expected a profile\n"},
        {"#", "FILE-EMPTY the file is empty but for comments and blank lines, expected a "
              "profile\n" FILLER("1:1", "comment")},
        {F "\xef\xbb\xbf\xef\xbb\xbf 1: 1\n",
         "TEXT-BOM@2:1*2 the line starts with a UTF-8 byte-order mark, which LLVM takes for part "
         "of a name\n"},
        {F " 1: 1\r\n", "TEXT-CRLF@2:6 the line ends with CRLF, expected LF\n"},
        {F " 1: 1\r", "TEXT-LINE-END@2:6 found a carriage return (CR) alone, expected lines to end "
                      "with LF or CRLF\n"},
        {F " 1\r\r\n", "TEXT-LINE-END@2:3 found a carriage return (CR) alone, expected lines to "
                       "end with LF or CRLF\n"},
        {F " \t1: 1\n", "TEXT-TAB@2:2 the line is indented with a tab, expected spaces\n"},
        {F "\xc2\xa0"
           "1: 1\n",
         "TEXT-TAB@2:1 the line is indented with a no-break space, expected spaces\n"},
        {F "   1: 1\n    2: 1\n",
         "TEXT-INDENT@2:4 the line is indented by 3 spaces, expected 1: one for each level\n"},
        {F "  1: g:1\n  1: 1\n",
         "TEXT-INDENT@2:3 the line is indented by 2 spaces, expected 1: one for each level\n"
         "TEXT-INDENT@3:3 the line is indented no deeper than the inlinee g, yet is credited to "
         "it, as LLVM does: each space counts as one level\n"},
    };
    expect_rows(rows, COUNT(rows));
    check_twice(blob_hex("'f:1:0' 0a ' x' 00 0a"));
    expect_said("a NUL", "TEXT-ENCODING@2:3 found a NUL byte, expected text\n");
}

static void a_last_count_is_whole_if_its_body_adds_up(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"f:12:0\n 1: 5\n 2: 7", WHOLE("3:6")},
        {"f:13:0\n 1: 5\n 2: 7", CUT("3:6", NO_SUM)},
        {"f:12:0\n 1: 5\n 2: 7 g:1", CUT("3:10", NO_SIGN)},
        {"f:5:0\n 1: 5\n 2: g:0", CUT("3:8", NO_SIGN)},
        {"f:0:0", CUT("1:6", NO_SIGN)},
        {"g:20:0\n 1: 20\nf:12:0\n 1: 5\n 2: g:7\n  1: 3\n  2: 4", WHOLE("7:7")},
        {"f:9:0\n 1: g:3\n  1: h:1\n 2: h:4\n  1: 4\n 3: 2",
         WHOLE("6:6") "ORDER-RECORDS@6:2 the record at 3 follows an inlinee, expected it first\n"},
        {F " 1: vtables a:1 ", WHOLE("2:17")},
        {F " !Flat", WHOLE("2:7")},
        {F "  # 1", WHOLE("2:6") FILLER("2:3", "comment")},
        {F "  ", WHOLE("2:3") FILLER("2:1", "blank line")},
    };
    expect_rows(rows, COUNT(rows));
}

/* The counts are powers of two, so their sum tells which lines were taken. */
static void only_the_lines_below_a_bad_one_are_skipped(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint64_t samples;
    } rows[] = {
        {F " 1: 1\n x\n  1: 2\n 2: 4\n 3: g:8\n  1: 8\n", 1 + 4 + 8},
        {F " 1: g:9\n  x\n   1: 1\n  2: 2\n", 2},
        {F "\t1: 1\n  1: 2\n 2: 4\n", 4},
        {F " 1: g:9\n \t1: 1\n   1: 2\n  2: 4\n", 4},
        {F " 1: 1\nx\n 2: 2\n 3: 4\ng:8:0\n 1: 8\n", 1 + 8},
        {F " 1: 1\n[:1:0\n 2: 2\ng:4:0\n 1: 4\n", 1 + 4},
        {F " 1: 1\nx\ry\n 2: 2\ng:4:0\n 1: 4\n", 1 + 4},
        {" 1: 1\n 2: 2\n" F " 1: 4\n", 4},
        {F " 1: long:9\n  1: 1\n 2: 2 long:1\n", 2},
        {F " 1: 1\nlong:9:0\n 2: 2\n", 1},
    };
    options.max_name = 3;
    EACH (i, rows) {
        struct sprof42_info info;
        seen_count = 0;
        check(blob_text(rows[i].text), &info);
        expect_number(rows[i].text, info.samples, rows[i].samples);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_header_is_split_at_its_last_two_colons),
        TEST(a_body_line_is_split_as_its_start_says),
        TEST(a_letter_spoils_the_number_and_any_other_byte_only_follows_it),
        TEST(metadata_comes_last_once_and_in_order),
        TEST(blanks_and_line_ends_have_their_place),
        TEST(a_last_count_is_whole_if_its_body_adds_up),
        TEST(only_the_lines_below_a_bad_one_are_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
