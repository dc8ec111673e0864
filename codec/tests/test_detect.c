/* What a file is taken for, and the table of formats. */
#include "transcript.h"

#define TEXT NULL
#define UNKNOWN "the file starts with"
#define ADDRESSES "this is a list of unsymbolised address counts"
#define INSTRUMENTED "this is an instrumentation profile"
#define PROPELLER "this is a Propeller profile"

/* `kind` starts the one message about a file that is not text. */
static void expect_kind(const char *row, struct blob file, const char *kind) {
    struct sprof42_info info;
    seen_count = 0;
    check(file, &info);
    expect_number(row, info.format, kind ? SPROF42_FORMAT_UNKNOWN : SPROF42_TEXT);
    if (!kind)
        return;
    expect_findings(row, "FILE-FORMAT@0x0");
    require(strncmp(seen[0].message, kind, strlen(kind)) == 0, "%s: %s", row, seen[0].message);
}

/* Only a header outranks the brace that JSON starts with. */
static void a_header_ends_in_two_numbers(void **state) {
    (void)state;
    static const char *const headers[] = {"':1:2'", "'f:12:34' 0a 00", "':1:2' 20 09 0d 20 0a 'x'"};
    static const char *const others[] = {"''",      "':1'",      "'1:2'",     "'::2'",
                                         "':1:'",   "':1: 2'",   "': 1:2'",   "':1;2'",
                                         "':1:2x'", "00 ':1:2'", "0a 'f:1:2'"};
    char hex[64];
    EACH (i, headers) {
        snprintf(hex, sizeof hex, "'{' %s", headers[i]);
        expect_kind(hex, blob_hex(hex), TEXT);
    }
    EACH (i, others) {
        snprintf(hex, sizeof hex, "'{' %s", others[i]);
        expect_kind(hex, blob_hex(hex), "this is JSON");
    }
}

static void a_file_is_text_if_it_seems_meant_so(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"':1'", TEXT},
        {"'a:  12 b'", TEXT},
        {"'x' 0a 'a:1' 00", TEXT},
        {"20 0a 09 0d 0a '  #a'", TEXT},
        {"efbbbf ' #a' 0a", TEXT},
        {"'a:'", UNKNOWN},
        {"'a:b1'", UNKNOWN},
        {"'a 1:'", UNKNOWN},
        {"'a:' 0a '1'", UNKNOWN},
        {"'x' 0a '#a:1'", UNKNOWN},
        {"'abcd' 00 ':1'", UNKNOWN},
        {"'abcd' 00 0a 'a:1'", UNKNOWN},
        {"09 '#a'", UNKNOWN},
        {"efbbbf 'x'", UNKNOWN},
        {"'1' 0d0a '10->2f:7' 0d0a", ADDRESSES},
        {"'12' 0a", ADDRESSES},
        {"0a '1-2:7'", TEXT},
        {"'1 2:7' 0a", TEXT},
        {"'1' 0a '1-2:7g'", TEXT},
        {"':a' 0a ':b' 0a 'f' 0a '0xA' 0a '1'", INSTRUMENTED},
        {"'f' 0a 'a' 0a '1'", UNKNOWN},
        {"'f' 0a '1g' 0a '1'", UNKNOWN},
        {"'f' 0a '1' 0a '1a'", UNKNOWN},
        {"'ffff' 0a '1' 00 0a '1'", UNKNOWN},
        {"':a' 0a", UNKNOWN},
        {"'!!0'", PROPELLER},
        {"'v1' 0a 'm a'", PROPELLER},
        {"'v12' 0a 'f a'", UNKNOWN},
        {"'v2' 0a 'f a'", UNKNOWN},
        {"'!a0'", UNKNOWN},
        {"'a!0'", UNKNOWN},
    };
    EACH (i, rows)
        expect_kind(rows[i][0], blob_hex(rows[i][0]), rows[i][1]);
}

static void only_the_first_20_lines_are_looked_at(void **state) {
    (void)state;
    static const char *const rows[][3] = {{"x", "a:1", TEXT}, {"!f", "!!0", PROPELLER}};
    EACH (i, rows) {
        for (int before = 19; before <= 20; before++) {
            struct blob file = {0};
            for (int line = 0; line < before; line++)
                blob_print(&file, "%s\n# a comment does not count\n", rows[i][0]);
            blob_print(&file, "%s\n", rows[i][1]);
            expect_kind(rows[i][1], file, before < 20 ? rows[i][2] : UNKNOWN);
        }
    }
}

static void wide_text_is_known_by_its_mark_or_two_characters(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"fffe 'f' 00", "16"},
        {"feff 00 'f'", "16"},
        {"'f' 00 'g' 00", "16"},
        {"00 'f' 00 'g'", "16"},
        {"'f' 00 'g' 00 0101", "16"},
        {"fffe0000", "32"},
        {"0000feff", "32"},
        {"'f' 000000 'g' 000000", "32"},
        {"000000 'f' 000000 'g' 01", "32"},
        {"'f' 00 'g'", NULL},
        {"fffe00", NULL},
        {"fffe 'fg' 00", NULL},
        {"'f' 00 01 00", NULL},
        {"01 00 'g' 00", NULL},
        {"'f' 00 'gh'", NULL},
        {"'f' 000000 'g' 0000", NULL},
        {"'f' 000000 'g' 000001", NULL},
        {"000000 'f' 00000001", NULL},
    };
    EACH (i, rows) {
        char said[96];
        expect_kind(rows[i][0], blob_hex(rows[i][0]), rows[i][1] ? TEXT : UNKNOWN);
        if (!rows[i][1])
            continue;
        snprintf(said, sizeof said,
                 "TEXT-ENCODING@1:1 the file is UTF-%s, expected UTF-8 or ASCII\n", rows[i][1]);
        expect_said(rows[i][0], said);
    }
}

static void a_start_that_is_not_supported_is_named(void **state) {
    (void)state;
#define GCC_VERSION(number)                                                                        \
    "FILE-VERSION@0x4 GCC AutoFDO version " number " is not supported, expected *704, 1, 2 or 3\n"
    static const char *const rows[][2] = {
        {RAW_MAGIC "69", "FILE-VERSION@0x9 raw binary version 105 is not supported, expected 101, "
                         "102, 103 or 104\n"},
        {EXT_MAGIC "6a",
         "FILE-VERSION@0x9 extensible binary version 106 is not supported, expected 103 or 104\n"},
        {COMPACT_MAGIC "00",
         "FILE-VERSION@0x9 compact binary version 0 is not supported, expected 103\n"},
        {"83 e4 d0 b1 f4 c9 94 a8 53 67",
         "FILE-VERSION@0x0 format byte 0x03 is not supported, expected 0xff, 0x02 or 0x04\n"},
        {RAW_MAGIC, "FILE-TRUNCATED@0x9 the file is truncated: it ends before the field version\n"},
        {"ff e5 d0 b1 f4 c9 94 a8 d3 02 66", "NUM-OVERFLOW@0x0 magic has 0x02 as its tenth byte, "
                                             "expected 0 or 1: it does not fit 64 bits\n"},
        {"82", "FILE-TRUNCATED@0x0 the file is truncated: it ends inside the field magic\n"},
        {"84 e4 d0 b1 f4 c9 94 a8",
         "FILE-TRUNCATED@0x0 the file is truncated: it ends inside the field magic\n"},
        {"'adcg' 02000000",
         "FILE-TRUNCATED@0x8 the file is truncated: it ends before the field stamp\n"},
        {"'adcg' 00003100", GCC_VERSION("3211264")},
        {"'adcg' 31000031", GCC_VERSION("822083633")},
        {"'adcg' 00313100", "FILE-FORMAT@0x0 this is GCC coverage or instrumentation data (.gcda), "
                            "not a sample profile\n"},
        {"'gcda*22B'",
         "FILE-VERSION@0x0 big-endian GCC data is not supported, expected little-endian\n"},
        {"'abcdefghijklmnopqrstuvwxy'",
         "FILE-FORMAT@0x0 the file starts with \"abcdefghijklmnopqrstuvwx\", expected the magic of "
         "a sample profile or a header name:total:head\n"},
    };
    EACH (i, rows) {
        check_twice(blob_hex(rows[i][0]));
        expect_said(rows[i][0], rows[i][1]);
    }
    /* The number ends at the first byte without the top bit. */
    for (size_t at = 0; at < 8; at++) {
        struct blob file = blob_hex(RAW_MAGIC "66 00");
        file.data[at] ^= 0x80;
        expect_kind("a number that ends early", file, UNKNOWN);
    }
}

static void a_wrong_label_is_told_from_damage(void **state) {
    (void)state;
    static const struct {
        const char *vector;
        uint8_t label;
        const char *message; /* after "the file is labelled ", or NULL */
    } rows[] = {
        {"raw101", 102,
         "raw binary 102, but has the layout of raw binary 101: a head count in every body, after "
         "its total"},
        {"raw103", 102,
         "raw binary 102, but has the layout of raw binary 103: a summary before the names"},
        {"raw102", 101,
         "raw binary 101, but has the layout of raw binary 102: head counts at top level only"},
        {"raw103", 101,
         "raw binary 101, but has the layout of raw binary 103: a summary, and head counts at top "
         "level only"},
        {"raw102", 104, "raw binary 104, but has the layout of raw binary 102: no summary"},
        {"raw101", 103,
         "raw binary 103, but has the layout of raw binary 101: no summary, and a head count in "
         "every body"},
        {"raw103", 104, NULL},
        {"gcov2", 1,
         "GCC AutoFDO 1, but has the layout of GCC AutoFDO 2: strings that are not padded"},
        {"gcov3", 1, NULL},
    };
    EACH (i, rows) {
        char text[256];
        snprintf(text, sizeof text, "conformance/vectors/%s/example.bin", rows[i].vector);
        struct blob file = blob_read(text);
        size_t at = rows[i].label < 100 ? 4 : 9, found = 0;
        file.data[at] = rows[i].label;
        seen_count = 0;
        check_twice(file);
        while (found < seen_count && !strstr(seen[found].label, "FILE-MISLABELLED"))
            found++;
        expect_number(text, found < seen_count, rows[i].message != NULL);
        if (!rows[i].message)
            continue;
        snprintf(text, sizeof text, "the file is labelled %s", rows[i].message);
        expect_text(rows[i].vector, seen[found].message, text);
        expect_number(text, seen[found].finding.offset, at);
    }
}

/* The last table of section 2 of the specification. */
static void each_format_holds_its_features(void **state) {
    (void)state;
    enum {
        PLAIN = SPROF42_TOTALS | SPROF42_WIDE_DISCRIMINATORS,
        SOURCES = SPROF42_FILES | SPROF42_TIMESTAMPS,
        NEARLY_ALL = 2 * SPROF42_TIMESTAMPS - 1 - SOURCES,
    };
    static const struct {
        const char *name;
        enum sprof42_format_family family;
        uint32_t features;
    } rows[] = {
        {"unknown", SPROF42_FAMILY_NONE, 0},
        {"text", SPROF42_FAMILY_TEXT,
         PLAIN | SPROF42_CONTEXTS | SPROF42_PROBES | SPROF42_ATTRIBUTES | SPROF42_VTABLES},
        {"raw101", SPROF42_FAMILY_RAW, PLAIN},
        {"raw102", SPROF42_FAMILY_RAW, PLAIN},
        {"raw103", SPROF42_FAMILY_RAW, PLAIN},
        {"compact", SPROF42_FAMILY_COMPACT, PLAIN | SPROF42_HASHED},
        {"ext103", SPROF42_FAMILY_EXT, NEARLY_ALL},
        {"gcov704", SPROF42_FAMILY_GCC, 0},
        {"gcov1", SPROF42_FAMILY_GCC, 0},
        {"gcov2", SPROF42_FAMILY_GCC, 0},
        {"ext104", SPROF42_FAMILY_EXT, NEARLY_ALL},
        {"gcov3", SPROF42_FAMILY_GCC, SOURCES},
        {"raw104", SPROF42_FAMILY_RAW, PLAIN},
    };
    EACH (i, rows) {
        enum sprof42_format format = sprof42_format_find(rows[i].name);
        expect_number(rows[i].name, format, i);
        expect_text(rows[i].name, sprof42_format_facts(format)->name, rows[i].name);
        expect_number(rows[i].name, sprof42_format_facts(format)->features, rows[i].features);
        expect_number(rows[i].name, sprof42_format_family_of(format), rows[i].family);
    }
    assert_null(sprof42_format_facts((enum sprof42_format)COUNT(rows)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_header_ends_in_two_numbers),
        TEST(a_file_is_text_if_it_seems_meant_so),
        TEST(only_the_first_20_lines_are_looked_at),
        TEST(wide_text_is_known_by_its_mark_or_two_characters),
        TEST(a_start_that_is_not_supported_is_named),
        TEST(a_wrong_label_is_told_from_damage),
        TEST(each_format_holds_its_features),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
