#include "fixture.h"

static void expect_escape(const char *row, const char *bytes, size_t size, size_t capacity,
                          const char *expected) {
    struct blob input = {0};
    char *out = malloc(capacity);
    require(out, "out of memory");
    blob_add(&input, bytes, size);
    assert_ptr_equal(sprof42_escape((const char *)input.data, size, out, capacity), out);
    expect_text(row, out, expected);
    free(out);
    free(input.data);
}

static const struct {
    const char *name, *bytes, *escaped; /* NULL if it stays as it is */
} characters[] = {
    {"ASCII", "a ~<&\"", NULL},
    {"two bytes", "\xc2\xa1\xdf\xbf", NULL},
    {"three bytes", "\xe0\xa0\x80\xe2\x82\xac\xef\xbf\xbd", NULL},
    {"four bytes", "\xf0\x90\x80\x80\xf4\x8f\xbf\xbd", NULL},
    {"terminal control", "\x1b[2J", "\\x1b[2J"},
    {"last control", "\x1f", "\\x1f"},
    {"delete", "\x7f", "\\x7f"},
    {"C1 control", "\xc2\x9b", "\\xc2\\x9b"},
    {"no-break space", "\xc2\xa0", "\\xc2\\xa0"},
    {"soft hyphen", "\xc2\xad", "\\xc2\\xad"},
    {"zero-width space", "\xe2\x80\x8b", "\\xe2\\x80\\x8b"},
    {"line separator", "\xe2\x80\xa8", "\\xe2\\x80\\xa8"},
    {"word joiner", "\xe2\x81\xa0", "\\xe2\\x81\\xa0"},
    {"byte-order mark", "\xef\xbb\xbf", "\\xef\\xbb\\xbf"},
    {"not for XML", "\xef\xbf\xbf", "\\xef\\xbf\\xbf"},
    {"tag", "\xf3\xa0\x80\x81", "\\xf3\\xa0\\x80\\x81"},
    {"surrogate", "\xed\xa0\x80", "\\xed\\xa0\\x80"},
    {"above U+10FFFF", "\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"},
    {"overlong in two", "\xc0\xaf", "\\xc0\\xaf"},
    {"overlong in three", "\xe0\x9f\xbf", "\\xe0\\x9f\\xbf"},
    {"overlong in four", "\xf0\x8f\xbf\xbf", "\\xf0\\x8f\\xbf\\xbf"},
    {"lone continuation", "\x80", "\\x80"},
    {"no such lead", "\xf8\xff", "\\xf8\\xff"},
    {"a lead of five bytes", "\xf8\x90\x80\x80", "\\xf8\\x90\\x80\\x80"},
    {"cut at the end", "\xe2\x82", "\\xe2\\x82"},
    {"cut by a letter", "\xe2z", "\\xe2z"},
};

static void only_printable_characters_pass(void **state) {
    (void)state;
    EACH (i, characters) {
        size_t size = strlen(characters[i].bytes);
        expect_escape(characters[i].name, characters[i].bytes, size, 4 * size + 8,
                      characters[i].escaped ? characters[i].escaped : characters[i].bytes);
    }
    expect_escape("nothing", "", 0, 8, "");
    expect_escape("NUL, LF and backslash", "\0\n\\", 3, 20, "\\x00\\x0a\\\\");
}

static void long_text_is_cut_between_characters(void **state) {
    (void)state;
    static const struct {
        const char *name, *bytes, *escaped;
    } cases[] = {
        {"just fits", "1234567", "1234567"},
        {"one more", "12345678", "1234..."},
        {"an escape stays whole", "1\1\1", "1..."},
        {"an escape just fits", "\1\1", "\\x01..."},
        {"a character stays whole", "123\xe2\x82\xac\xe2\x82\xac", "123..."},
        {"a doubled backslash stays whole", "123\\6789", "123..."},
    };
    EACH (i, cases)
        expect_escape(cases[i].name, cases[i].bytes, strlen(cases[i].bytes), 8, cases[i].escaped);
}

/* Names are scanned a word at a time, so each character is tried at every position in a word. */
static void a_name_is_odd_just_if_it_needs_escapes(void **state) {
    (void)state;
    EACH (i, characters) {
        for (int before = 1; before <= 17; before++) {
            struct blob text = {0};
            blob_print(&text, "%.*s%s_and_the_rest:1:0\n 1: 1\n", before, "abcdefghijklmnopq",
                       characters[i].bytes);
            expect_status(characters[i].name, check(text, NULL), SPROF42_OK);
            expect_findings(characters[i].name, characters[i].escaped ? "NAME-ODD@1:1" : "");
            if (characters[i].escaped)
                expect_mention(characters[i].name, seen[0].message, characters[i].escaped);
        }
    }
}

static void the_printable_prefix_ends_at_the_first_other_byte(void **state) {
    (void)state;
    static const char others[] = {0, 0x1f, 0x7f, '\x80', '\x9f', '\xa0', '\xe1', '\xff'};
    for (size_t size = 0; size <= 25; size++) {
        for (size_t at = 0; at <= size; at++) {
            EACH (i, others) {
                char text[] = " ~a\\ ~bcd ~efg ~hijk ~lmn ~opqrstuvw";
                if (at < size)
                    text[at] = others[i];
                expect_number("prefix", sprof42_printable_prefix(text, size), at);
            }
        }
    }
    for (size_t size = 1; size <= 5; size++)
        expect_number("whole characters only", sprof42_printable_prefix("a\xf0\x90\x80\x80", size),
                      size < 5 ? 1 : 5);
}

/* Every text of four pieces after some letters, in every capacity. */
static void a_cut_keeps_as_many_whole_pieces_as_fit(void **state) {
    (void)state;
    static const char *const pieces[][2] = {
        {" ", " "}, {"\\", "\\\\"}, {"\xe2\x82\xac", "\xe2\x82\xac"}, {"\x7f", "\\x7f"}};
    for (unsigned choice = 0; choice < 256 * 3; choice++) {
        char text[32], whole[32];
        size_t ends[16] = {0}, count = 0, size = 0;
        for (unsigned letters = choice / 256 * 3; count < letters + 4; count++) {
            const char *const *piece = pieces[count < letters ? 0 : choice >> count % 4 * 2 & 3];
            size += (size_t)snprintf(text + size, 4, "%s", piece[0]);
            ends[count + 1] =
                ends[count] + (size_t)snprintf(whole + ends[count], 5, "%s", piece[1]);
        }
        for (size_t capacity = 8; capacity <= ends[count] + 1; capacity++) {
            char cut[40];
            size_t kept = count;
            while (ends[kept] + sizeof "..." > capacity)
                kept--;
            snprintf(cut, sizeof cut, "%.*s...", (int)ends[kept], whole);
            expect_escape(whole, text, size, capacity, ends[count] < capacity ? whole : cut);
        }
    }
    char out[8];
    expect_text("only `size` bytes", sprof42_escape("abc", 2, out, sizeof out), "ab");
    expect_text("within a character", sprof42_escape("a\xc2\xa1", 2, out, sizeof out), "a\\xc2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_printable_characters_pass),
        TEST(long_text_is_cut_between_characters),
        TEST(a_name_is_odd_just_if_it_needs_escapes),
        TEST(the_printable_prefix_ends_at_the_first_other_byte),
        TEST(a_cut_keeps_as_many_whole_pieces_as_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
