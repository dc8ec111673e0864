/* All that is said about the summary and the tables of a raw or compact file. */
#include "ext_file.h"
#include "transcript.h"

#define RAW103 RAW_MAGIC "67"
/* f, with the head count 1 and a record of 7, and an inlinee that has a record of 2. */
#define F "01 'f' 00  01 00 09 01 01 00 07 00 01  02 00 00 02 01 01 00 02 00 00"
/* From 0x10: the cutoffs 500000 and 1000000. */
#define ENTRIES "02  a0c21e 07 01  c0843d 02 02"
#define MISMATCH(place, field, stored, given)                                                      \
    "SUMMARY-MISMATCH@" place " the summary's " field " is " stored ", but the bodies give " given \
    "\n"
#define EXCESS(place, stored, held)                                                                \
    "SUMMARY-EXCESS@" place " the summary has " stored ", but the file holds " held                \
    ": it may be cut short\n"

static void expect_rows(const char *const (*rows)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        check_twice(blob_hex(rows[i][0]));
        expect_said(rows[i][0], rows[i][1]);
    }
}

static void the_first_wrong_number_of_a_summary_is_named(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {RAW103 "09 07 01 02 01" ENTRIES F,
         "SUMMARY-OLD@0xf the summary has 2 cutoffs that are not the 16 canonical ones\n"},
        {RAW103 "07 07 01 01 01 01 c0843d 07 01" F,
         "SUMMARY-OLD@0xa the summary leaves out inlinees, expected the canonical method\n"},
        {RAW103 "08 07 01 02 01" ENTRIES F, MISMATCH("0xa", "summary_total", "8", "9")},
        {RAW103 "09 08 01 02 01" ENTRIES F, MISMATCH("0xb", "max_count", "8", "7")},
        {RAW103 "09 07 02 02 01" ENTRIES F, MISMATCH("0xc", "max_head", "2", "1")},
        {RAW103 "09 07 01 01 01" ENTRIES F, MISMATCH("0xd", "record_total", "1", "2")},
        {RAW103 "09 07 01 02 00" ENTRIES F, MISMATCH("0xe", "function_total", "0", "1")},
        {RAW103 "09 07 01 02 01 02  a0c21e 06 01  c0843d 02 02" F,
         MISMATCH("0x13", "min_count", "6", "7")},
        {RAW103 "09 07 01 02 01 02  a0c21e 07 01  c0843d 02 03" F,
         MISMATCH("0x19", "records_reached", "3", "2")},
        {RAW103 "0a 07 01 02 01" ENTRIES F, EXCESS("0xa", "10 as the sum of the counts", "9")},
        {RAW103 "0a 07 01 03 01" ENTRIES F, EXCESS("0xd", "3 records", "2")},
        {RAW103 "0a 07 01 03 02" ENTRIES F, EXCESS("0xe", "2 functions", "1")},
        {RAW103 "09 07 01 02 01 02  c0843d 02 02  c0843d 02 02" F,
         "SUMMARY-OLD@0xf the summary has 2 cutoffs that are not the 16 canonical ones\n"},
        {RAW103 "09 07 01 02 01 02  c0843d 02 02  a0c21e 07 01" F,
         "SUMMARY-CUTOFFS@0x15 a cutoff is 500000, expected 1000000 to 1000000\n"},
        {RAW103 "09 07 01 02 01 01  c1843d 00 00" F,
         "SUMMARY-CUTOFFS@0x10 a cutoff is 1000001, expected 0 to 1000000\n"},
        {RAW103 "09 07 01 02 01 02  01 00 00  be843d 00 00" F,
         "SUMMARY-CUTOFFS@0x13 the cutoffs end at 999998, expected them to reach 999999\n"},
        {RAW103 "09 06 01 02 01 00" F,
         "SUMMARY-CUTOFFS@0xf the cutoffs end at 0, expected them to reach 999999\n" MISMATCH(
             "0xb", "max_count", "6", "7")},
        {RAW103 "09 07 01 02 01 01  bf843d 02 03" F, MISMATCH("0x14", "records_reached", "3", "2")},
    };
    expect_rows(rows, COUNT(rows));
}

static void a_cutoff_count_is_from_the_stored_summary_of_a_conforming_file(void **state) {
    (void)state;
    static const struct {
        const char *hex;
        uint64_t count;
    } rows[] = {
        {RAW103 "07 07 01 01 01 01 c0843d 07 01" F, 7}, /* it leaves out the inlinee */
        {RAW103 "07 07 00 01 01 01 c0843d 07 01" F, 2}, /* and is wrong */
        {RAW_MAGIC "66" F, 2},
    };
    EACH (i, rows) {
        struct sprof42_profile *p = decode(blob_hex(rows[i].hex));
        uint64_t count;
        expect_status(rows[i].hex, sprof42_profile_cutoff_count(p, 999999, &count), SPROF42_OK);
        expect_number(rows[i].hex, count, rows[i].count);
        expect_status(rows[i].hex, sprof42_profile_cutoff_count(p, 1000001, &count),
                      SPROF42_UNSUPPORTED);
        sprof42_profile_free(p);
    }
}

static void each_entry_of_a_name_table_is_judged_once(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {RAW_MAGIC "66 03 'f' 00 'f' 00 'g' 00" BODY_OF("01") BODY_OF("02"),
         "DUP-NAME@0xd the name f is listed again as entry 1, expected it once\n"},
        {RAW_MAGIC "66 03 'f' 00 'g' 00 'f' 00" BODY_OF("02") BODY_OF("01"),
         "DUP-NAME@0xf the name f is listed again as entry 2, expected it once\n"},
        /* The repeat comes where the names ascend again. */
        {RAW_MAGIC "66 03 'g' 00 'f' 00 'g' 00" BODY_OF("01") BODY_OF("02"),
         "ORDER-NAMES@0xd the name f follows g, expected it first\nDUP-NAME@0xf the name g is "
         "listed again as entry 2, expected it once\n"},
        {RAW_MAGIC "66 02 'g' 00 'f' 00" BODY_OF("00") BODY_OF("01"),
         "ORDER-NAMES@0xd the name f follows g, expected it first\n"
         "ORDER-FUNCTIONS@0x14 this function, with total 0, follows g with total 0, expected it "
         "first\n"},
        {RAW_MAGIC "66 03 00 'f' 00 'g' 01 00" BODY_OF("01"),
         "NAME-UNUSED@0xb nothing uses the name \"\"\nNAME-UNUSED@0xe nothing uses the name "
         "g\\x01\n"},
        {RAW_MAGIC "66 02 'f' 00 'g' 00" BODY_OF("02") BODY_OF("03"),
         "NAME-INDEX@0x10 name_index is 2, expected less than 2, the size of the name table\n"
         "NAME-INDEX@0x15 name_index is 3, expected less than 2, the size of the name table\n"},
        {RAW102_F "00 00 00 01  808004 8080808010 00 00  00",
         "LINE-RANGE@0x11 line is 65536, above the limit of 65535\nNUM-RANGE@0x14 discriminator is "
         "4294967296, above the limit of 4294967295\n"},
    };
    expect_rows(rows, COUNT(rows));
}

/* The first function has the fault twice, and only the second may count. */
static void a_function_with_a_flaw_is_dropped_alone(void **state) {
    (void)state;
    static const char *const flawed[] = {
        "00 00 09 02  01 00 04 01 07 01  02 00 04 01 00 01  00",
        "00 00 09 02  808004 00 04 00  818004 00 04 00  00",
        "00 00 09 00 02  01 00 07 00 00 00  02 00 00 00 00 00",
    };
    EACH (i, flawed) {
        char hex[256];
        struct sprof42_info info;
        snprintf(hex, sizeof hex, RAW102_F "%s  00 00 05 01 01 00 05 00 00", flawed[i]);
        expect_status(hex, check(blob_hex(hex), &info), SPROF42_MALFORMED);
        expect_number(hex, info.functions, 1);
        expect_number(hex, info.samples, 5);
    }
}

static void the_table_of_a_compact_file_ends_it(void **state) {
    (void)state;
/* The position is at 0x61, the function at 0x69, and the table at 0x6e. */
#define COMPACT(position)                                                                          \
    COMPACT_MAGIC "67" SUMMARY_OF("01") "01 05" position "00000000000000" BODY_OF("00")
#define BOUNDS(position)                                                                           \
    "SECTION-BOUNDS@0x61 the offset table is said to be at " position                              \
    ", expected 105 or more and less than the file's size, 113\n"
    static const char *const rows[][2] = {
        {COMPACT("6e") "01 00 69", ""},
        {COMPACT("68") "01 00 69", BOUNDS("104")},
        {COMPACT("71") "01 00 69", BOUNDS("113")},
        {COMPACT("6e") "01 00 69 0000",
         "FILE-SPARE-BYTES@0x71 2 bytes follow the offset table, expected the end of the file\n"},
        {COMPACT_MAGIC "67" SUMMARY_OF("01") "01 05" BODY_OF("00"),
         "SECTION-LAYOUT@0x61 the file has no offset table, as in LLVM 7, expected that of LLVM 8 "
         "to 16\n"},
        {COMPACT_MAGIC "67" SUMMARY_OF("00") "00 6800000000000000 00",
         "PROFILE-EMPTY the profile has no functions, expected at least one\n"},
        {COMPACT_MAGIC "67" SUMMARY_OF("01") "01 00" BODY_OF("00"),
         "NAME-ZERO-HASH@0x60 a hashed name is 0, expected an MD5\n"
         "FILE-TRUNCATED@0x61 the file is truncated: it ends inside the field table_position\n"},
    };
    expect_rows(rows, COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_first_wrong_number_of_a_summary_is_named),
        TEST(a_cutoff_count_is_from_the_stored_summary_of_a_conforming_file),
        TEST(each_entry_of_a_name_table_is_judged_once),
        TEST(a_function_with_a_flaw_is_dropped_alone),
        TEST(the_table_of_a_compact_file_ends_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
