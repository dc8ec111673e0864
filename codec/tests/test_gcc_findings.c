/* All that is said about a file in the GCC format with one fault. */
#include "transcript.h"

#define W(byte) byte "000000 " /* a small number in one word */
#define L(byte) byte "00000000000000 "
#define START(version) "'adcg'" W(version) W("00")
#define EMPTY W("01") "00 "
#define NAMED(letter) W("02") "'" letter "' 00 "
#define NAMES(length, count) "000000aa" W(length) W(count)
#define FUNCTION(index) L("00") W(index) W("00") W("00")
#define MODULES "000000ae" W("01") W("00")
/* In version 2 the count of names is at 0x14, the functions start at 0x23 and the modules at 0x43.
 */
#define UP_TO_FUNCTIONS START("02") NAMES("05", "02") EMPTY NAMED("f")
#define ONLY_F "000000ac" W("06") W("01") FUNCTION("01")
#define LAYOUT "GCOV-LAYOUT@"

/* Appends that many zeros. */
static struct blob padded(const char *hex, size_t zeros) {
    static const char zero[1540];
    struct blob file = blob_hex(hex);
    blob_add(&file, zero, zeros);
    return file;
}

/* Each row goes up to the modules, and gets a whole trailer. */
static void expect_rows(const char *const (*rows)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        char hex[2048];
        snprintf(hex, sizeof hex, "%s" MODULES "000000af 80010000", rows[i][0]);
        check_twice(padded(hex, 1536));
        forget("SUMMARY-OLD");
        forget("ORDER-NAMES");
        expect_said(rows[i][0], rows[i][1]);
    }
}

static void words_and_strings_have_their_canonical_form(void **state) {
    (void)state;
#define STRING(size, text, nuls)                                                                   \
    "GCOV-STRING@0x18 a string of " size " bytes is \"" text "\", expected a name and then " nuls  \
    "\n"
    static const char *const rows[][2] = {
        {UP_TO_FUNCTIONS ONLY_F, ""},
        {"'adcg'" W("02") W("07") NAMES("04", "02") EMPTY NAMED("f") "000000ac" W("05") W("01")
             FUNCTION("01"),
         LAYOUT "0x8 stamp is 7, expected 0\n" LAYOUT "0x10 names_length is 4, expected 5\n" LAYOUT
                "0x27 functions_length is 5, expected 6\n"},
        {START("02") NAMES("01", "00") "000000ac" W("01") W("00"),
         LAYOUT "0x14 name_count is 0, expected 1\nPROFILE-EMPTY the profile has no functions, "
                "expected at least one\n"},
        {START("02") NAMES("05", "02") NAMED("e") NAMED("f") ONLY_F,
         LAYOUT "0x18 name 0 is e, expected it empty\nNAME-UNUSED@0x18 nothing uses the name e\n"},
        {START("02") NAMES("05", "02") NAMED("f") EMPTY "000000ac" W("06") W("01") FUNCTION("00"),
         LAYOUT
         "0x18 name 0 is f, expected it empty\nNAME-UNUSED@0x1e nothing uses the name \"\"\n"},
        {START("02") NAMES("07", "03") EMPTY NAMED("f") NAMED("f") ONLY_F,
         LAYOUT "0x23 the name f is listed twice\n"},
        {START("02") "000000ab", "GCOV-TAG@0xc names_tag is 0xab000000, expected 0xaa000000\n"},
        {START("02") "000000a8", "GCOV-TAG@0xc names_tag is 0xa8000000, expected 0xaa000000: this "
                                 "is the layout of version 3 under another label\n"},
        {START("02") NAMES("03", "01") W("02") "'fg'", STRING("2", "fg", "one NUL")},
        {START("02") NAMES("03", "01") W("03") "'f' 0000", STRING("3", "f\\x00\\x00", "one NUL")},
        {START("01") NAMES("03", "01") W("01") "'f' 0000 'g'",
         STRING("4", "f\\x00\\x00g", "one to four NULs")},
        {START("01") NAMES("03", "01") W("02") "'fgh' 00 00000000",
         STRING("8", "fgh\\x00\\x00\\x00\\x00\\x00", "one to four NULs")},
        {UP_TO_FUNCTIONS "000000ac" W("06") W("01") FUNCTION("02"),
         "NAME-INDEX@0x37 name_index is 2, expected less than 2, the size of the name table\n"},
    };
    expect_rows(rows, COUNT(rows));
}

/* Up to the count of paths, which is at 0x5c. Each path takes 8 bytes. */
#define VERSION_3(names_length)                                                                    \
    START("03")                                                                                    \
    "000000a8" L("00") L("00") L("00") L("00") L("01") L("01") "3f420f00" L("00")                  \
        L("00") "000000aa" W(names_length)
#define PATH(letter) W("04") "'" letter ".c' 00 "
#define NO_FILE "ffffffff "
#define STAMPED(index) "000000ac" W("06") W("01") L("00") FUNCTION(index)

static void paths_ascend_and_are_used(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {VERSION_3("05") W("01") PATH("a") W("02") EMPTY NO_FILE NAMED("f") W("00") STAMPED("01"),
         ""},
        {VERSION_3("05") W("02") PATH("b") PATH("a") W("02") EMPTY NO_FILE NAMED("f") W("00")
             STAMPED("01"),
         LAYOUT
         "0x68 the path \"a.c\" follows \"b.c\", expected each once, in ascending order\n" LAYOUT
         "0x68 no name refers to path 1, expected it left out\n"},
        {VERSION_3("05") W("02") PATH("a") PATH("a") W("02") EMPTY NO_FILE NAMED("f") W("01")
             STAMPED("01"),
         LAYOUT
         "0x68 the path \"a.c\" follows \"a.c\", expected each once, in ascending order\n" LAYOUT
         "0x60 no name refers to path 0, expected it left out\n"},
        {VERSION_3("05") W("01") PATH("a") W("02") EMPTY W("00") NAMED("f") W("01") STAMPED("01"),
         "NAME-INDEX@0x7b file_index is 1, expected less than 1, the number of paths, or "
         "0xffffffff for an unknown file\n"},
        {VERSION_3("05") W("01") PATH("a") W("02") EMPTY NO_FILE NAMED("f") W("02") STAMPED("01"),
         "NAME-INDEX@0x7b file_index is 2, expected less than 1, the number of paths, or "
         "0xffffffff for an unknown file\n"},
        {VERSION_3("07") W("01") PATH("a") W("03") EMPTY NO_FILE NAMED("f") NO_FILE NAMED("f")
             W("00") STAMPED("01"),
         LAYOUT "0x7f the name f is listed twice\nDUP-FILE@0x85 the name f is listed with an "
                "unknown file and again with a.c, expected one file\n"},
        {VERSION_3("07") W("01") PATH("a") W("03") EMPTY NO_FILE NAMED("f") W("00") NAMED("f")
             W("00") STAMPED("02"),
         LAYOUT "0x7f the name f is listed twice\n"},
        {VERSION_3("05") W("01") PATH("a") W("02") EMPTY W("00") NAMED("f") NO_FILE STAMPED("01"),
         LAYOUT "0x6c the empty name 0 has a file, expected an unknown one\n"},
        {VERSION_3("03") W("01") PATH("a") W("01") EMPTY W("00") STAMPED("00"),
         "NAME-EMPTY@0x6c a name is empty, expected a linkage name\n"},
        {VERSION_3("05") W("01") PATH("a") W("02") NAMED("e") W("00") NAMED("f")
             NO_FILE STAMPED("01"),
         LAYOUT "0x6c name 0 is e, expected it empty\nNAME-UNUSED@0x6c nothing uses the name e\n"},
    };
    expect_rows(rows, COUNT(rows));
}

static void a_count_needs_the_least_size_of_its_items(void **state) {
    (void)state;
    static const struct {
        const char *start, *field;
        size_t each;
    } rows[] = {
        {START("02") "000000aa" W("00"), "name_count", 4 + 1},
        {UP_TO_FUNCTIONS "000000ac" W("00"), "function_count", 8 + 3 * 4},
        {UP_TO_FUNCTIONS "000000ac" W("00") W("01") L("00") W("01"), "record_count", 2 * 4 + 8},
        {UP_TO_FUNCTIONS "000000ac" W("00") W("01") L("00") W("01") W("00"), "inlinee_count",
         4 + 3 * 4},
        {UP_TO_FUNCTIONS "000000ac" W("00") W("01") L("00") W("01") W("01") W("00") W("00"),
         "target_count", 4 + 2 * 8},
        {VERSION_3("00"), "file_count", 4 + 1},
        {VERSION_3("00") W("00"), "name_count", 4 + 1 + 4},
        {VERSION_3("01") W("00") W("00") "000000ac" W("00"), "function_count", 2 * 8 + 3 * 4},
    };
    EACH (i, rows) {
        char hex[1024], message[128];
        snprintf(hex, sizeof hex, "%s e8030000", rows[i].start);
        struct blob file = padded(hex, 1260);
        snprintf(message, sizeof message,
                 "FILE-TRUNCATED@0x%zx the file is truncated: %s is 1000, but the 1260 bytes left "
                 "hold at most %zu\n",
                 file.size - 1260 - 4, rows[i].field, 1260 / rows[i].each);
        check(file, NULL);
        forget("GCOV-LAYOUT");
        expect_said(rows[i].field, message);
    }
}

static void the_trailer_may_end_early_only_where_it_says(void **state) {
    (void)state;
#define CUT "GCOV-CUT@0x4f the file ends within the working set, expected all 128 entries\n"
#define LENGTH(words) LAYOUT "0x53 working_set_length is " words ", expected 384\n"
    static const struct {
        const char *hex;
        size_t zeros;
        const char *said;
    } rows[] = {
        {"", 0, LAYOUT "0x43 the file ends here, expected the modules and the working set\n"},
        {"00", 0,
         "FILE-TRUNCATED@0x43 the file is truncated: it ends inside the field modules_tag\n"},
        {MODULES, 0, LAYOUT "0x4f the file ends here, expected the working set\n"},
        {"000000ae" W("00") W("00") "000000af 80010000", 1536, ""},
        {"000000ae" W("02") W("00") "000000af 80010000", 1536,
         LAYOUT "0x47 modules_length is 2, expected 1\n"},
        {"000000ae" W("09") W("02"), 8,
         "GCOV-MODULES@0x4b 2 module records are not supported, expected none\n"},
        {MODULES, 7, CUT},
        {MODULES, 8, "GCOV-TAG@0x4f working_set_tag is 0x0, expected 0xaf000000\n"},
        {MODULES "000000af" W("00"), 0, LENGTH("0")},
        {MODULES "000000af" W("02"), 2, LENGTH("2")},
        {MODULES "000000af" W("02"), 4, LENGTH("2") CUT},
        {MODULES "000000af" W("02"), 8, LENGTH("2")},
        {MODULES "000000af 80010000", 384, CUT},
        {MODULES "000000af 80010000", 1535, CUT},
        {MODULES "000000af 80010000", 1538,
         "FILE-SPARE-BYTES@0x657 2 bytes follow the working set, expected the end of the file\n"},
    };
    EACH (i, rows) {
        char hex[512];
        snprintf(hex, sizeof hex, UP_TO_FUNCTIONS ONLY_F "%s", rows[i].hex);
        check_twice(padded(hex, rows[i].zeros));
        expect_said(rows[i].hex, rows[i].said);
    }
}

static void any_number_in_the_working_set_is_a_detail_that_is_lost(void **state) {
    (void)state;
    static const size_t bytes[] = {0x57, 0x57 + 4, 0x656}; /* a count, a least counter, the last */
    EACH (i, bytes) {
        struct blob file = padded(UP_TO_FUNCTIONS ONLY_F MODULES "000000af 80010000", 1536), text;
        file.data[bytes[i]] = 1;
        struct sprof42_profile *p = decode(file);
        expect_status("text", encode(p, SPROF42_TEXT, 0, &text), SPROF42_OK);
        expect_said("text", "LOSS-DETAIL the working set, which neither LLVM nor GCC 10 to 16 "
                            "reads, is not kept\n");
        expect_bytes("text", text, blob_text("f:0:0\n"));
        sprof42_profile_free(p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(words_and_strings_have_their_canonical_form),
        TEST(paths_ascend_and_are_used),
        TEST(a_count_needs_the_least_size_of_its_items),
        TEST(the_trailer_may_end_early_only_where_it_says),
        TEST(any_number_in_the_working_set_is_a_detail_that_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
