/* All that is said about an extensible file with one fault: the rule, the place and the words. */
#include "ext_file.h"
#include "transcript.h"

#define LAYOUT(count)                                                                              \
    "SECTION-LAYOUT@0xa the " count " sections are not laid out as LLVM 22 does it\n"
#define LATER ", which comes after LLVM 23 and is not supported\n"
#define F_AND_G                                                                                    \
    {'s', 0, SUMMARY_OF("02")}, {                                                                  \
        'n', 0, "02 'f' 00 'g' 00"                                                                 \
    }
#define TWO_BODIES                                                                                 \
    { 'b', 0, BODY_OF("00") BODY_OF("01") }
#define TWO_OFFSETS                                                                                \
    { 'o', 0, "02  00 00  01 05" }
/* 11 bytes: the function with that name inlines f at line 1. */
#define INLINING(key) "00" key "00 00 01  01 00 00 00 00 00 "
/* The context [f], with the flags that a context brings. */
#define CONTEXT_F                                                                                  \
    {'s', HIGH(2), NULL}, {'c', 0, "01  01 00 00 00"}, {'o', HIGH(1), NULL}, {                     \
        'm', HIGH(2), "00 00"                                                                      \
    }
/* 13 bytes, which inflate to the symbol a. */
#define STREAM "7801 01 0200 fdff 'a' 00 00c400"

struct row {
    const char *said;
    struct ext_file file;
};

static void expect_rows(const struct row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "row %zu", i);
        ext_check(&rows[i].file);
        expect_said(name, rows[i].said);
    }
}

static void types_and_flags_that_are_unknown_are_named(void **state) {
    (void)state;
    static const struct row rows[] = {
        {"", {.table = NULL}},
        {"SECTION-TYPE@9.type section type 9 is unknown, expected 1 to 6 or 32\n",
         {.with = {{'9', 0, "00"}}, .table = "ncobym98", .bytes = "ncbyom98"}},
        {"SECTION-TYPE@7.type section type 7 is that of the offset table of composite profiles "
         "(-extbinary-composite-prof)" LATER,
         {.with = {{'7', 0, "00"}}, .table = "sncb7ym", .bytes = "sncby7m"}},
        {"SECTION-FLAG@n.flags flag bit 35 marks an indexed table of MD5 names "
         "(-md5-indexed-tables)" LATER,
         {.with = {{'n', HIGH(9), NULL}}}},
        {"SECTION-FLAG@n.flags flag bit 36 is not defined for the name table section\n",
         {.with = {{'n', HIGH(16), NULL}}}},
        {"SECTION-FLAG@s.flags flag bit 35 is not defined for the summary section\n",
         {.with = {{'s', HIGH(8), NULL}, {'b', 0, "ff"}}}},
        /* What depends on a part that cannot be read goes unjudged, and nothing else. */
        {"SECTION-FLAG@b.flags flag bit 2 is not defined for the function profile section\n",
         {.with = {{'b', 4, NULL}}}},
        {"SECTION-FLAG@o.flags flag bit 2 is not defined for the offset table section\n",
         {.with = {{'o', 4, NULL}}}},
        {"SECTION-FLAG@c.flags flag bit 2 is not defined for the context table section\n",
         {.with = {CONTEXT_F, {'c', 4, NULL}}}},
        {"SECTION-FLAG@c.flags flag bit 2 is not defined for the context table section\n"
         "OFFSETS-WRONG@o+2 the offset table puts f at 1, but it is at 0\n",
         {.with = {{'c', 4, NULL}, {'o', 0, "01 00 01"}}}},
        {"SECTION-TYPE@9.type section type 9 is unknown, expected 1 to 6 or 32\n",
         {.with = {{'9', 0, "00"}, {'o', 0, "01 00 01"}},
          .table = "snbcoym9",
          .bytes = "sncbyom9"}},
        {"SECTION-REPEATED@N.type a second name table section, expected one\n",
         {.with = {{'N', 0, "00"}}, .table = "bsncoymN", .bytes = "sncbyomN"}},
        {"SUMMARY-MISSING the file has no summary section, without which the compiler crashes\n",
         {.with = {{'s', 0, ""}}}},
    };
    expect_rows(rows, COUNT(rows));
}

static void sections_must_fill_the_file(void **state) {
    (void)state;
    static const struct row rows[] = {
        {"FILE-SPARE-BYTES@9+0 2 bytes belong to no section, expected the next section\n",
         {.with = {{'9', 0, "0000"}}, .bytes = "snc9byom"}},
        {"FILE-SPARE-BYTES@9+0 1 bytes belong to no section, expected the next section\n",
         {.with = {{'9', 0, "00"}}, .bytes = "9sncbyom"}},
        {"FILE-SPARE-BYTES@9+0 3 bytes belong to no section, expected the end of the file\n",
         {.with = {{'9', 0, "000000"}}, .bytes = "sncbyo9m"}},
        {"SECTION-BOUNDS@o.offset the offset table section has 4 bytes at 336, and so ends past "
         "the "
         "file, which ends at 339\n",
         {.misstated = {'o', 0, 1}}},
        {"SECTION-BOUNDS@o.offset the offset table section has 3 bytes at 340, and so ends past "
         "the "
         "file, which ends at 339\n",
         {.misstated = {'o', 4, 0}}},
        {"SECTION-BOUNDS@n.offset the name table section has 3 bytes at 326, and so overlaps the "
         "bytes that end at 327\n",
         {.misstated = {'n', -1, 0}}},
        {"SECTION-BOUNDS@s.offset the summary section has 85 bytes at 241, and so overlaps the "
         "bytes "
         "that end at 242\n",
         {.misstated = {'s', -1, 0}}},
        {LAYOUT("7"), {.misstated = {'y', -100, 0}}},
        {LAYOUT("7"), {.misstated = {'m', 100, 0}}},
        {"SECTION-SPARE-BYTES@n+3 2 bytes follow the content of the name table section, expected "
         "its end\n",
         {.with = {{'n', 0, "01 'f' 00 0000"}, {'b', 0, "ff"}}}},
        {"SECTION-SPARE-BYTES@s/85 1 bytes follow the content of the summary section, expected its "
         "end\n",
         {.with = {{'s', 1, SUMMARY_OF("01") "00"}}}},
        {"FILE-TRUNCATED@n+1 the section is truncated: it ends inside the field name\n",
         {.with = {{'n', 0, "01 'f'"}}}},
    };
    expect_rows(rows, COUNT(rows));
}

static void only_the_layouts_of_llvm_22_are_canonical(void **state) {
    (void)state;
    static const struct row rows[] = {
        {LAYOUT("7"), {.table = "sncobmy"}},
        {LAYOUT("7"), {.bytes = "sncoybm"}},
        {LAYOUT("7"), {.with = {{'c', 0, ""}}}},
        {LAYOUT("6"), {OF_LLVM_13}},
        {LAYOUT("8"), {.table = "sncobym9", .bytes = "sncbyom9"}},
        {LAYOUT("7"), {.with = {{'m', 0, "00 00"}}}},
        {LAYOUT("7") "SECTION-FLAGS-OLD@m.flags the metadata section has the checksum flag, "
                     "expected it clear\n",
         {.with = {{'m', HIGH(1), ""}}}},
        {"PROFILE-EMPTY the profile has no functions, expected at least one\n",
         {.with = {{'s', 0, SUMMARY_OF("00")},
                   {'n', 0, "00"},
                   {'o', 0, "00"},
                   {'b', 0, ""},
                   {'m', HIGH(1), ""}}}},
        {"",
         {.with = {F_AND_G,
                   {'b', 0, INLINING("01")},
                   {'o', 0, "01 01 00"},
                   {'B', 2, BODY_OF("00")},
                   {'O', 2, "01 00 00"}},
          SPLIT}},
        {LAYOUT("8"),
         {.with = {F_AND_G,
                   {'b', 0, INLINING("01")},
                   {'o', 0, "01 01 00"},
                   {'B', 2, BODY_OF("00")},
                   {'O', 0, "01 00 00"}},
          SPLIT}},
        /* The first function has no inlinees, and so belongs in the flat section. */
        {LAYOUT("8"),
         {.with = {F_AND_G,
                   {'b', 0, BODY_OF("00") INLINING("01")},
                   TWO_OFFSETS,
                   {'B', 2, ""},
                   {'O', 2, "00"}},
          SPLIT}},
        {"SECTION-FLAG-CONFLICT@B.flags a section with the flat flag holds a function with "
         "inlinees, expected none\n",
         {.with = {F_AND_G,
                   {'b', 0, ""},
                   {'o', 0, "00"},
                   {'B', 2, INLINING("00") BODY_OF("01")},
                   {'O', 2, "02  00 00  01 0b"}},
          SPLIT}},
        {"NAME-INDEX@B+1 name_index is 7, expected less than 2, the size of the name table\n",
         {.with = {F_AND_G,
                   {'b', 0, ""},
                   {'o', 0, "00"},
                   {'B', 2, BODY_OF("07") INLINING("01")},
                   {'O', 2, "02  00 00  01 05"}},
          SPLIT}},
    };
    expect_rows(rows, COUNT(rows));
}

static void flags_follow_from_the_content(void **state) {
    (void)state;
    static const struct row rows[] = {
        {"SECTION-FLAGS-OLD@n.flags the name table section lacks the fixed-length flag, expected "
         "it set\n",
         {.with = {{'n', HIGH(1), "01 05"}}}},
        {"SECTION-FLAG-CONFLICT@n.flags the name table has the fixed-length flag, expected the MD5 "
         "flag with it\n",
         {.with = {{'n', HIGH(2), "01 0500000000000000"}}}},
        {"", {.with = {{'n', HIGH(7), "01 0500000000000000"}}}},
        {"SECTION-FLAGS-OLD@n.flags the name table section has the uniq flag, expected it clear\n",
         {.with = {{'n', HIGH(4), NULL}}}},
        {"SECTION-FLAGS-OLD@n.flags the name table section lacks the uniq flag, expected it set\n",
         {.with = {F_AND_G, {'n', 0, "02 'f' 00 'g.__uniq.1' 00"}, TWO_BODIES, TWO_OFFSETS}}},
        {"SECTION-FLAGS-OLD@s.flags the summary section lacks the pre-inlined flag, expected it "
         "set\n",
         {.with = {{'m', HIGH(2), "00 02 00"}}}},
        {"SECTION-FLAGS-OLD@m.flags the metadata section lacks the attribute flag, expected it "
         "set\n",
         {.with = {{'s', HIGH(16), NULL}}}},
        {"SECTION-FLAGS-OLD@m.flags the metadata section has the attribute flag, expected it "
         "clear\n",
         {.with = {{'m', HIGH(2), "00 00 00"}}}},
        {"", {.with = {{'m', HIGH(2), "00 01 00"}}}},
        {"SECTION-FLAGS-OLD@o.flags the offset table section has the ordered flag, expected it "
         "clear\n",
         {.with = {{'o', HIGH(1), NULL}}}},
        {"SECTION-FLAGS-OLD@o.flags the offset table section lacks the ordered flag, expected it "
         "set\n",
         {.with = {CONTEXT_F, {'o', 0, NULL}}}},
        {"SECTION-FLAGS-OLD@s.flags the summary section has the flat flag, expected it clear\n"
         "SECTION-FLAGS-OLD@c.flags the context table section has the flat flag, expected it "
         "clear\n",
         {.with = {{'s', 2, NULL}, {'c', 2, NULL}}}},
    };
    expect_rows(rows, COUNT(rows));
}

static void a_stream_must_have_its_stated_sizes(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"=02 0d" STREAM "62", ""},
        {"=02 0e" STREAM "62",
         "ZLIB-SIZE@y+1 packed_size is 14, but the section has 13 bytes left\n"},
        {"=02 0e" STREAM "62 00",
         "ZLIB-SIZE@y+1 packed_size is 14, but the stream ends 1 bytes earlier\n"},
        {"=00 0d" STREAM "62", "ZLIB-SIZE@y+0 plain_size is 0, expected 1 or more, and no more "
                               "than 13 bytes can inflate to\n"},
        {"=e868 0d" STREAM "62", /* 1032 * 13 */
         "ZLIB-SIZE@y+0 plain_size is 13416, expected 1 or more, and no more than 13 bytes can "
         "inflate to\n"},
        {"=e768 0d" STREAM "62",
         "ZLIB-SIZE@y+0 plain_size is 13415, but the stream inflates to 2 bytes\n"},
        {"=01 0d" STREAM "62",
         "ZLIB-SIZE@y+0 plain_size is 1, but the stream inflates to at least 2 bytes\n"},
        {"=01 0e 7801 01 0300 fcff 'ab' 00 01ea00c4",
         "ZLIB-SIZE@y+0 plain_size is 1, but the stream inflates to at least 2 bytes\n"},
        {"=02 0c" STREAM,
         "ZLIB-STREAM@y+2 the zlib stream is cut short after 2 of 2 plain bytes\n"},
        {"=03 0d" STREAM "63",
         "ZLIB-STREAM@y+2 the zlib stream is damaged after 2 of 3 plain bytes\n"},
        {"=02 80",
         "FILE-TRUNCATED@y+1 the section is truncated: it ends inside the field packed_size\n"},
        {"'a' 00 'b'",
         "FILE-TRUNCATED@y/2 the section is truncated: it ends inside the field symbol\n"},
        {"'a' 00 'b' 00 'a' 00", "DUP-NAME@y/4 the symbol a is listed again, expected it once\n"},
        {"'b' 00 'a' 00", "ORDER-NAMES@y/2 the name a follows b, expected it first\n"},
    };
    EACH (i, rows) {
        ext_check(&(struct ext_file){.with = {{'y', 1, rows[i][0]}}});
        expect_said(rows[i][0], rows[i][1]);
    }
}

static void an_offset_table_lists_each_function_of_its_section_once(void **state) {
    (void)state;
    static const struct row rows[] = {
        {"OFFSETS-WRONG@o+4 the offset table puts g at 4, but it is at 5\n",
         {.with = {F_AND_G, TWO_BODIES, {'o', 0, "02  00 00  01 04"}}}},
        {"OFFSETS-WRONG@o+5 the offset table lists g twice, expected it once\n",
         {.with = {F_AND_G, TWO_BODIES, {'o', 0, "03  00 00  01 05  01 05"}}}},
        {"ORDER-OFFSETS@o+3 the offset table is not in the order of the bodies\n",
         {.with = {F_AND_G, TWO_BODIES, {'o', 0, "02  01 05  00 00"}}}},
        {"OFFSETS-MISSING@b+5 the offset table lacks g, so the compiler will not find it\n",
         {.with = {F_AND_G, TWO_BODIES}, .bytes = "sncobym"}},
        {"OFFSETS-MISSING@b+0 these functions have no offset table, so the compiler will find none "
         "of them\n",
         {.with = {{'o', 0, ""}}}},
        {"OFFSETS-MISSING@B+0 these functions have no offset table, so the compiler will find none "
         "of them\n",
         {.with = {F_AND_G, {'B', 0, BODY_OF("01")}}, .table = "sncobB", .bytes = "sncobB"}},
        {"OFFSETS-WRONG@O+1 the offset table lists f, which has no body in its section\n" LAYOUT(
             "6"),
         {.with = {{'O', 0, "01 00 00"}}, .table = "sncobO", .bytes = "sncobO"}},
        {LAYOUT("7"),
         {.with = {{'B', 0, ""}, {'O', 0, ""}}, .table = "sncobOB", .bytes = "sncobOB"}},
        {"NAME-INDEX@o+1 name_index is 2, expected less than 2, the size of the name table\n",
         {.with = {F_AND_G, TWO_BODIES, {'o', 0, "02  02 00  01 05"}}}},
        {"FILE-TRUNCATED@o+4 the section is truncated: it ends inside the field function_offset\n",
         {.with = {F_AND_G, TWO_BODIES, {'o', 0, "02  00 00  01 85"}}}},
        /* In the split layout, each table lists the other's function or its own twice. */
        {"OFFSETS-WRONG@o+3 the offset table lists f, which has no body in its section\n"
         "OFFSETS-WRONG@O+1 the offset table lists g, which has no body in its section\n"
         "OFFSETS-WRONG@O+5 the offset table lists f twice, expected it once\n",
         {.with = {F_AND_G,
                   {'b', 0, INLINING("01")},
                   {'o', 0, "02  01 00  00 00"},
                   {'B', 2, BODY_OF("00")},
                   {'O', 2, "03  01 00  00 00  00 00"}},
          SPLIT}},
        {"OFFSETS-MISSING@B+0 the offset table lacks f, so the compiler will not find it\n",
         {.with = {F_AND_G,
                   {'b', 0, INLINING("01")},
                   {'o', 0, "01 01 00"},
                   {'B', 2, BODY_OF("00")},
                   {'O', 2, "00"}},
          SPLIT}},
        /* A context goes by its last frame. */
        {"OFFSETS-WRONG@o+2 the offset table puts g at 3, but it is at 0\n",
         {.with = {CONTEXT_F,
                   {'n', 0, "02 'f' 00 'g' 00"},
                   {'c', 0, "01  02 00 01 00 01 00 00"},
                   {'o', HIGH(1), "01 00 03"}}}},
    };
    expect_rows(rows, COUNT(rows));
}

static void a_context_table_ascends_and_is_used(void **state) {
    (void)state;
#define TWO_CONTEXTS(names, table, bodies, offsets)                                                \
    {                                                                                              \
        .with = {                                                                                  \
            {'s', HIGH(2), SUMMARY_OF("02")},                                                      \
            names,                                                                                 \
            {'c', 0, table},                                                                       \
            {'b', 0, bodies},                                                                      \
            {'o', HIGH(1), offsets},                                                               \
            {'m', HIGH(2), "00 00  01 00"}                                                         \
        }                                                                                          \
    }
#define REAL                                                                                       \
    { 'n', 0, "02 'f' 00 'g' 00" }
#define HASHES                                                                                     \
    { 'n', HIGH(3), "02 0100000000000000 0200000000000000" }
#define G_THEN_F "02  01 01 00 00  01 00 00 00"
    static const struct row rows[] = {
        {"", {.with = {CONTEXT_F}}},
        {"DUP-NAME@c+5 a context is listed again as entry 1, expected it once\n",
         {.with = {CONTEXT_F, {'c', 0, "02  01 00 00 00  01 00 00 00"}}}},
        {"NAME-UNUSED@c+5 no function has context 1\n",
         {.with = {CONTEXT_F, {'c', 0, "02  01 00 00 00  02 00 01 00 00 00 00"}}}},
        {"CONTEXT-LEAF@c+6 the last frame is at location 2.3, expected 0\n",
         {.with = {CONTEXT_F, {'c', 0, "01  02 00 01 00 00 02 03"}}}},
        {"CONTEXT-SYNTAX@c+1 a context has no frames, expected one\n",
         {.with = {CONTEXT_F, {'c', 0, "01  00"}}}},
        {"CONTEXT-SYNTAX@c+5 a context has no frames, expected one\n",
         {.with = {CONTEXT_F, {'c', 0, "02  01 00 00 00  00"}}}},
        {"FILE-TRUNCATED@c+1 the section is truncated: frame_count is 2, but the 5 bytes left hold "
         "at most 1\n",
         {.with = {CONTEXT_F, {'c', 0, "01  02 00 00 00 00 00"}}}},
        {"NAME-INDEX@b+1 context_index is 1, expected less than 1, the size of the context table\n",
         {.with = {CONTEXT_F, {'b', 0, BODY_OF("01")}}}},
        {"NAME-INDEX@m+0 context_index is 1, expected less than 1, the size of the context table\n"
         "NAME-INDEX@o+1 context_index is 2, expected less than 1, the size of the context table\n",
         {.with = {CONTEXT_F, {'m', HIGH(2), "01 00"}, {'o', HIGH(1), "01 02 00"}}}},
        {"ORDER-NAMES@c+5 context 1 follows a greater one, expected it first\n",
         TWO_CONTEXTS(REAL, G_THEN_F, BODY_OF("01") BODY_OF("00"), "02  00 05  01 00")},
        {"", TWO_CONTEXTS(HASHES, G_THEN_F, BODY_OF("01") BODY_OF("00"), "02  00 05  01 00")},
        {"ORDER-OFFSETS@o+3 the offset table is not in the order of the context table\n",
         TWO_CONTEXTS(HASHES, G_THEN_F, BODY_OF("01") BODY_OF("00"), "02  01 00  00 05")},
    };
    expect_rows(rows, COUNT(rows));
}

static void a_name_spells_a_context_only_as_in_releases_12_and_13(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint64_t flags;
        const char *table, *profile, *said;
    } rows[] = {
        {"[f:1 @ g]", HIGH(2), "snob", "[f:1 @ g]", ""},
        {"[f:1 @ g]", 0, "snobm", "[f:1 @ g]", ""},
        {"[f:01.0 @ g:0]", HIGH(2), "snob", "[f:1 @ g]", ""}, /* spelling is a matter of text */
        {"[f @ g]", HIGH(2), "snob", "[f:0 @ g]",
         "CONTEXT-LOCATION@b+0 the caller f has no location, expected caller:line\n"},
        {"[f:1 @ g:2]", 0, "snobm", "[f:1 @ g]",
         "CONTEXT-LEAF@b+0 the last frame is at location 2, expected none\n"},
        {"[f:x]", 0, "snobm", NULL,
         "CONTEXT-SYNTAX@b+0 found \"x\", expected a decimal line offset\n"},
        {"[]", 0, "snobm", NULL,
         "CONTEXT-SYNTAX@b+0 found nothing more, expected the name of a function\n"},
        {"f]", HIGH(2), "snob", NULL,
         "CONTEXT-SYNTAX@b+0 found \"f]\", expected a context in brackets\n"},
        {"[f", HIGH(2), "snob", NULL,
         "CONTEXT-SYNTAX@b+0 found \"[f\", expected a context in brackets\n"},
        {"[f:x]", 0, "snob", NULL, ""},
        {"[f:x]", 0, "sncobm", NULL, ""},
        {"[f:x", 0, "snobm", NULL, ""},
        {"f:x]", 0, "snobm", NULL, ""},
    };
    EACH (i, rows) {
        char hex[64], text[64];
        snprintf(hex, sizeof hex, "01 '%s' 00", rows[i].name);
        struct ext_file file = {.with = {{'s', rows[i].flags, NULL}, {'n', 0, hex}},
                                .table = rows[i].table,
                                .bytes = rows[i].table};
        ext_check(&file);
        forget("SECTION-LAYOUT");
        forget("SECTION-FLAGS-OLD");
        expect_said(rows[i].name, rows[i].said);
        if (!rows[i].profile)
            continue;
        snprintf(text, sizeof text, "%s:0:0\n", rows[i].profile);
        expect_profile(rows[i].name, decode(ext_bytes(&file)), text);
    }
    ext_check(
        &(struct ext_file){.with = {{'s', HIGH(2), NULL}, {'n', HIGH(1), "01 05"}}, OF_LLVM_13});
    expect_said("a hash", "CONTEXT-SYNTAX@b+0 the profile has the context flag and hashed names, "
                          "expected a context table\n");
}

static void metadata_has_one_entry_for_each_body(void **state) {
    (void)state;
    static const struct row rows[] = {
        {"META-MISSING@b+5 the metadata section has no entry for this function\n",
         {.with = {F_AND_G, TWO_BODIES, TWO_OFFSETS, {'m', HIGH(2), "00 01 00"}}}},
        {"META-MISSING@b+0 the metadata section has no entry for this function\n",
         {.with = {F_AND_G, TWO_BODIES, TWO_OFFSETS, {'m', HIGH(2), "01 01 00"}}}},
        {"META-MISSING@b+5 the metadata section has no entry for this inlinee\n",
         {.with = {{'b', 0, INLINING("00")}, {'m', HIGH(2), "00 01 00"}}}},
        {"", {.with = {CONTEXT_F, {'b', 0, INLINING("00")}}}},
        {"META-ORPHAN@m+3 metadata names g, which has no top-level body\nNAME-UNUSED@n+3 nothing "
         "uses the name g\n",
         {.with = {{'n', 0, "02 'f' 00 'g' 00"}, {'m', HIGH(2), "00 01 00  01 01 00"}}}},
        {"META-ORPHAN@m/2 metadata names a context, which has no top-level body\nNAME-UNUSED@c+5 "
         "no function has context 1\n",
         {.with = {CONTEXT_F,
                   {'c', 0, "02  01 00 00 00  02 00 01 00 00 00 00"},
                   {'m', HIGH(2) | 1, "00 00  01 00"}}}},
        {"META-ORPHAN@m+3 metadata names the inlinee f at 4.5 in f, which has no body\n",
         {.with = {{'m', HIGH(2), "00 01 01  04 05 00 01 00"}}}},
        {"META-ORPHAN@m+3 metadata names the inlinee g at 1 in g, which has no body\n",
         {.with = {{'n', 0, "02 'f' 00 'g' 00"},
                   {'b', 0, INLINING("01")},
                   {'o', 0, "01 01 00"},
                   {'m', HIGH(2), "01 01 02  01 00 01 01 00  01 00 00 01 00"}}}},
        /* The inlinee at 2 is the neighbour of that at 1, not its child. */
        {"META-ORPHAN@m+8 metadata names the inlinee f at 2 in f, which has no body\n",
         {.with = {{'b', 0, "00 00 00 00 02  01 00 00 00 00 00  02 00 00 00 00 00"},
                   {'m', HIGH(2), "00 01 02  01 00 00 01 01  02 00 00 01 00  02 00 00 01 00"}}}},
        {"DUP-METADATA@m+8 a second metadata entry for the inlinee f, expected one\n",
         {.with = {{'b', 0, INLINING("00")},
                   {'m', HIGH(2), "00 01 02  01 00 00 01 00  01 00 00 01 00"}}}},
        {"NUM-PADDED@m+1 attributes 1 is padded to 2 bytes, expected its shortest form\n",
         {.with = {{'m', HIGH(2), "00 8100 00"}}}},
        {"NAME-INDEX@m+0 name_index is 1, expected less than 1, the size of the name table\n",
         {.with = {{'m', HIGH(2), "01 01 00"}}}},
        {"FILE-TRUNCATED@m+4 the section is truncated: it ends inside the field attributes\n",
         {.with = {{'m', HIGH(2), "00 01 00  00 81"}}}},
    };
    expect_rows(rows, COUNT(rows));
    options.max_depth = 1;
    ext_check(
        &(struct ext_file){.with = {{'m', HIGH(2), "00 01 01  01 00 00 01 01  01 00 00 01 00"}}});
    expect_said("depth", "LIMIT-DEPTH@m+8 metadata is nested deeper than the limit of 1\n");
}

/* Each body's checksum is its place in preorder, from 1, and each list is in reverse. */
static void nested_entries_find_their_inlinees_in_any_order(void **state) {
    (void)state;
    struct ext_file file = {
        .with = {{'n', 0, "02 'f' 00 'g' 00"},
                 {'b', 0,
                  "00 00 00 00 03  01 00 00 00 00 02  05 00 00 00 00 00  05 00 01 00 00 00 "
                  "01 00 01 00 00 02  02 00 01 00 00 00  03 00 01 00 00 00  02 00 00 00 00 00"},
                 {'m', HIGH(1),
                  "00 01 03  02 00 00 08 00  01 00 01 05 02  03 00 01 07 00  02 00 01 06 00 "
                  "01 00 00 02 02  05 00 01 04 00  05 00 00 03 00"}}};
    ext_check(&file);
    expect_said("findings", "");
    struct sprof42_profile *p = decode(ext_bytes(&file));
    for (uint32_t i = 0; i < 8; i++)
        expect_number("checksum", sprof42_profile_view(p).instances[i].checksum, i + 1);
    expect_bytes("preserved", encoded(p, SPROF42_EXT103, SPROF42_ENCODE_PRESERVE),
                 ext_bytes(&file));
    sprof42_profile_free(p);
}

/* The table in 7.1 of the specification. Of two sections with one type the first is in lower case.
 */
static bool must_follow(char section, char other, bool contexts) {
    static const char *const rules[] = {"c:sn", "o:snc", "O:sncb", "b:snco", "B:sncO", "m:sncbB"};
    EACH (i, rules)
        if (rules[i][0] == section)
            return strchr(rules[i] + 2, other);
    return section == 'n' && other == 's' && contexts;
}

static void expect_order(const char *table, bool contexts) {
    struct ext_file file = {.with = {{'s', contexts ? HIGH(2) : 0, NULL},
                                     {'y', 0, "'a' 00"},
                                     {'m', 0, "00"},
                                     {'B', 0, "00"},
                                     {'O', 0, "00"}},
                            .table = table,
                            .bytes = table};
    seen_count = 0;
    ext_check(&file);
    for (const char *at = table; *at; at++) {
        char label[32];
        bool early = false, reported = false;
        for (const char *later = at + 1; *later; later++)
            early |= must_follow(*at, *later, contexts);
        snprintf(label, sizeof label, "SECTION-ORDER@%c.type", *at);
        for (size_t i = 0; i < seen_count; i++)
            reported |= strcmp(seen[i].label, label) == 0;
        require(reported == early, "%c in %s, with contexts %d", *at, table, contexts);
    }
}

static void a_section_follows_those_that_it_depends_on(void **state) {
    (void)state;
    options.max_repeats = MAX_SIGHTINGS;
    /* Each section of a right table goes to each other place. */
    for (size_t from = 0; from < 9; from++) {
        for (size_t to = 0; to < 9; to++) {
            char table[] = "sncobOBym", moved = table[from];
            memmove(table + from, table + from + 1, 8 - from);
            memmove(table + to + 1, table + to, 8 - to);
            table[to] = moved;
            if (strchr(table, 'O') < strchr(table, 'o') || strchr(table, 'B') < strchr(table, 'b'))
                continue;
            expect_order(table, false);
            expect_order(table, true);
        }
    }
    seen_count = 0;
    ext_check(&(struct ext_file){.table = "obsncym"});
    expect_said("one finding for each", "SECTION-ORDER@o.type the offset table section is listed "
                                        "before the summary section, expected it after\n"
                                        "SECTION-ORDER@b.type the function profile section is "
                                        "listed before the summary section, expected it after\n");
    ext_check(&(struct ext_file){
        .with = {{'m', HIGH(1), "00 01 00"}}, .table = "sncombB", .bytes = "sncombB"});
    expect_said("an empty section hides no earlier one",
                "SECTION-ORDER@m.type the metadata section is listed before the function profile "
                "section, expected it after\n");
}

static void without_functions_the_flag_alone_tells_of_probes(void **state) {
    (void)state;
    for (uint64_t flag = 0; flag < 2; flag++) {
        struct sprof42_info info;
        check(ext_bytes(&(struct ext_file){.with = {{'s', 0, SUMMARY_OF("00")},
                                                    {'n', 0, "00"},
                                                    {'o', 0, "00"},
                                                    {'b', 0, ""},
                                                    {'m', HIGH(flag), ""}}}),
              &info);
        expect_number("features", info.features, flag ? SPROF42_PROBES : 0);
    }
}

static void types_and_flags_have_names(void **state) {
    (void)state;
    static const char *const types[34] = {
        [1] = "summary:compressed flat partial contexts fs preinlined vtables ",
        "names:compressed flat md5 fixed-length uniq ",
        "symbols:compressed flat ",
        "offsets:compressed flat ordered ",
        "metadata:compressed flat probes attributes ",
        "contexts:compressed flat ",
        [32] = "profiles:compressed flat "};
    EACH (type, types) {
        if (!types[type]) {
            assert_null(sprof42_section_name(type));
            continue;
        }
        struct blob names = {0};
        blob_print(&names, "%s:", sprof42_section_name(type));
        for (uint64_t flag = 1; flag; flag <<= 1)
            if (sprof42_section_flag_name(type, flag))
                blob_print(&names, "%s ", sprof42_section_flag_name(type, flag));
        expect_bytes(types[type], names, blob_text(types[type]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(types_and_flags_that_are_unknown_are_named),
        TEST(sections_must_fill_the_file),
        TEST(only_the_layouts_of_llvm_22_are_canonical),
        TEST(flags_follow_from_the_content),
        TEST(a_stream_must_have_its_stated_sizes),
        TEST(an_offset_table_lists_each_function_of_its_section_once),
        TEST(a_context_table_ascends_and_is_used),
        TEST(a_name_spells_a_context_only_as_in_releases_12_and_13),
        TEST(metadata_has_one_entry_for_each_body),
        TEST(nested_entries_find_their_inlinees_in_any_order),
        TEST(a_section_follows_those_that_it_depends_on),
        TEST(without_functions_the_flag_alone_tells_of_probes),
        TEST(types_and_flags_have_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
