/* What, in a conforming file, troubles some release that reads its format. */
#include "ext_file.h"
#include "transcript.h"

#define PROBES "probe checksums|"
#define ATTRIBUTES "attributes|"
#define WITHOUT_CONTEXTS "attributes or pre-inlining without contexts|"
#define PREINLINED "a pre-inlined profile|"
#define ON_INLINEES "metadata on inlinees, or indented as if it were|"
#define CHECKSUM_LINE "a !CFGChecksum line|"
#define ATTRIBUTES_LINE "an !Attributes line|"
#define ALL_DEEP "top-level checksums that are all indented too far|"
#define ODD_TARGET "a call target with a space or colon in its name|"
#define TABLE "a context table section, even without contexts|"
#define METADATA "a metadata section|"
#define NESTED METADATA "metadata with nested lists|"
#define NOT_NESTED METADATA "metadata without nested lists|"
#define ATTRIBUTES_FLAG "metadata with attributes|"
#define HIDDEN_NAME                                                                                \
    "names that are the same up to the first dot: the last in the table hides the others|"
#define HIDDEN_FILE "paths with the same base name: the last in the table hides the others|"
#define LOWERED "a line whose last record is not its greatest: that record replaces the others|"

/* All releases together must name just these traits, each of which ends with a bar. */
static void expect_traits(const char *row, struct blob file, const char *traits) {
    char expected[1024], unnamed[1024];
    snprintf(expected, sizeof expected, "|%s", traits);
    memcpy(unnamed, expected, sizeof unnamed);
    for (size_t c = 0; (options.consumer = sprof42_consumer_at(c)); c++) {
        struct sprof42_info info;
        bool troubled = false;
        seen_count = 0;
        expect_status(row, check(blob_copy(file), &info), SPROF42_OK);
        for (size_t i = 0; i < seen_count; i++) {
            troubled |= seen[i].finding.rule->rule_class == SPROF42_CLASS_PORTABILITY;
            if (strcmp(seen[i].label, "PORT-FEATURE") != 0)
                continue;
            char trait[256];
            const char *start = strstr(seen[i].message, "read ") + strlen("read ");
            int size = snprintf(trait, sizeof trait, "|%.*s|",
                                (int)(strrchr(start, '(') - 1 - start), start);
            const char *found = strstr(expected, trait);
            require(found, "%s: %s", row, seen[i].message);
            memset(unnamed + (found - expected), '|', (size_t)size);
        }
        expect_number(row, sprof42_consumer_reads(options.consumer, &info), !troubled);
    }
    expect_text(row, unnamed + strspn(unnamed, "|"), "");
    free(file.data);
}

static void the_traits_of_text(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"f:9:0\n\n # a\n 1: 1 g:1\n 2: h i::j:1\n", ""},
        {"f:9:0\n  \n\n", "a line of only spaces|"},
        {"f:9:0\n 1: 1 g h:2 i:1\n", ODD_TARGET},
        {"f:9:0\n 1: 1 g::h:1\n", ODD_TARGET},
        {"f:9:0\n 1: g:1\n 1: h:1\n", "several inlinees at one location|"},
        {"f:9:0\n 1: vtables a:1 \n", "vtable counts, which in text it takes for inlinees|"},
        {"[f:1 @ g]:1:0\n", "contexts|"},
        {"[g:0]:1:0\n", "contexts|a location on the last frame of a context|"},
        {"f:9:0\n !Flat\n", "a !Flat line|"},
        {"f:9:0\n !CFGChecksum: 0\n", CHECKSUM_LINE},
        {"f:9:0\n !CFGChecksum: 1\n", CHECKSUM_LINE PROBES},
        {"f:9:0\n !Attributes: 0\n", ATTRIBUTES_LINE},
        {"f:9:0\n !Attributes: 1\n", ATTRIBUTES_LINE ATTRIBUTES WITHOUT_CONTEXTS},
        {"[f]:9:0\n !Attributes: 2\n", "contexts|" ATTRIBUTES_LINE ATTRIBUTES PREINLINED},
        {"[f]:9:0\n !Attributes: 1\n !CFGChecksum: 0\n",
         "contexts|" ATTRIBUTES_LINE ATTRIBUTES CHECKSUM_LINE
         "attributes before another metadata line|"},
        {"f:9:0\n 1: g:1\n  !CFGChecksum: 0\n", CHECKSUM_LINE ON_INLINEES},
        {"f:9:0\n 1: g:1\n  !CFGChecksum: 1\n",
         CHECKSUM_LINE ON_INLINEES "checksums on inlinees alone|"},
        {"f:9:0\n !CFGChecksum: 1\ng:9:0\n  !CFGChecksum: 1\n", CHECKSUM_LINE PROBES ON_INLINEES},
        {"f:9:0\n !CFGChecksum: 0\ng:9:0\n  !CFGChecksum: 1\n",
         CHECKSUM_LINE PROBES ON_INLINEES ALL_DEEP},
        {"f:9:0\n  !CFGChecksum: 1\n !Attributes: 1\n",
         CHECKSUM_LINE PROBES ON_INLINEES ALL_DEEP ATTRIBUTES_LINE ATTRIBUTES WITHOUT_CONTEXTS},
    };
    EACH (i, rows)
        expect_traits(rows[i][0], blob_text(rows[i][0]), rows[i][1]);
}

static void the_traits_of_extensible_and_compact_files(void **state) {
    (void)state;
#define INLINING                                                                                   \
    { 'b', 0, "00 00 00 00 01  01 00 00 00 00 00" }
    static const struct {
        const char *traits;
        struct ext_file file;
    } rows[] = {
        {TABLE, {.table = NULL}},
        {"", {.with = {{'y', 1, ""}, {'b', 2, NULL}}, OF_LLVM_13}},
        {"compressed sections|", {.with = {{'n', 1, NULL}}, OF_LLVM_13}},
        {"MD5 names|", {.with = {{'n', HIGH(1), "01 05"}}, OF_LLVM_13}},
        {"MD5 names|fixed-length MD5 names|",
         {.with = {{'n', HIGH(3), "01 0500000000000000"}}, OF_LLVM_13}},
        {"", {.with = {{'n', HIGH(4), "01 'f.__uniq.1' 00"}}, OF_LLVM_13}},
        {"names with .__uniq. but no uniq flag|",
         {.with = {{'n', 0, "01 'f.__uniq.1' 00"}}, OF_LLVM_13}},
        {"the partial flag|", {.with = {{'s', HIGH(1), NULL}}, OF_LLVM_13}},
        {"the flow-sensitive flag|", {.with = {{'s', HIGH(4), NULL}}, OF_LLVM_13}},
        {PREINLINED WITHOUT_CONTEXTS, {.with = {{'s', HIGH(16), NULL}}, OF_LLVM_13}},
        {"bodies that end with vtable counts|",
         {.with = {{'s', HIGH(32), NULL}, {'b', 0, BODY_OF("00") "00"}}, OF_LLVM_13}},
        {PROBES NOT_NESTED, {.with = {{'m', HIGH(1), "00 05"}}, OF_LLVM_13}},
        {PROBES NESTED, {.with = {{'m', HIGH(1), "00 05 00"}}, OF_LLVM_13}},
        {TABLE NESTED ATTRIBUTES_FLAG, {.with = {{'m', HIGH(2), "00 00 00"}}}},
        {TABLE NESTED PROBES ON_INLINEES,
         {.with = {INLINING, {'m', HIGH(1), "00 05 01  01 00 00 06 00"}}}},
        {TABLE NESTED ATTRIBUTES_FLAG ATTRIBUTES WITHOUT_CONTEXTS PREINLINED ON_INLINEES
         "attribute 2 without the pre-inlined flag|",
         {.with = {INLINING, {'m', HIGH(2), "00 00 01  01 00 00 02 00"}}}},
        {"contexts stored as strings|" METADATA ATTRIBUTES_FLAG,
         {.with = {{'s', HIGH(2), NULL}, {'n', 0, "01 '[f]' 00"}, {'m', HIGH(2), "00 00"}},
          OF_LLVM_13}},
        {"context strings without the flag|", {.with = {{'n', 0, "01 '[f]' 00"}}, OF_LLVM_13}},
        {"a function whose name starts with a bracket|",
         {.with = {{'n', 0, "01 '[f' 00"}}, OF_LLVM_13}},
        {"a function whose name starts with a bracket|",
         {.with = {{'n', 0, "01 '[f]' 00"}, {'b', 2, NULL}}, OF_LLVM_13}},
    };
    EACH (i, rows)
        expect_traits(rows[i].traits, ext_bytes(&rows[i].file), rows[i].traits);
    expect_traits("7", blob_read("golden/llvm-7/example.compact"),
                  "compact binary without an offset table|");
    expect_traits("16", blob_read("golden/llvm-16/example.compact"),
                  "compact binary with an offset table|");
}

static struct blob gcov1_of(const char *text) {
    struct sprof42_profile *p = parse(text);
    struct blob file = encoded(p, SPROF42_GCOV1, 0);
    sprof42_profile_free(p);
    return file;
}

static void the_traits_of_gcc_files(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"f:0:0\n 1: 2 g:1 g.1:1\n 1.1: 2\n 2: 1\n", ""},
        {"f:0:0\n 2: :0\n", "an empty name|"},
        {"f:0:0\n 1: 1 f.1:1\n", HIDDEN_NAME},
        {"f.1:0:0\n 1: 1 f:1\n", ""},
        {"f:0:0\n 1: g:0\n 2: g.1:0\n", HIDDEN_NAME},
        {"f:0:0\n 1: 2\n 1.1: 1\n 2: g:0\n", LOWERED},
        {"f:0:0\n 2: g:0\n  1: 2\n  1.1: 1\n 3: g:0\ng:0:0\n", LOWERED},
        {"f:0:0\n 1: 2\n 2: g:0\n  1: 1\n", ""},
        {"f:0:0\n 1: 1 g:1152921504606846976\n", ""},
    };
    EACH (i, rows)
        expect_traits(rows[i][0], gcov1_of(rows[i][0]), rows[i][1]);

    /* LLVM reads the same layout under another version. */
    static const struct {
        const char *text, *version_and_stamp, *traits;
    } for_llvm[] = {
        {"f:0:0\n 1: 1\n", "*704\0\1", ""},
        {"f:0:0\n 1: 1\n", "*704\1\0", "a stamp whose first byte is not 0|"},
        {"f:0:0\n 1: 1 g:1\n", "*704\0\0", "call targets in the GCC format|"},
    };
    EACH (i, for_llvm) {
        struct blob file = gcov1_of(for_llvm[i].text);
        memcpy(file.data + 4, for_llvm[i].version_and_stamp, 6);
        expect_traits(for_llvm[i].text, file, for_llvm[i].traits);
    }
    expect_traits(
        "GCC takes index 0 for the empty name",
        blob_hex("'adcg' 02000000 00000000 000000aa 03000000 01000000 02000000 'f' 00 "
                 "000000ac 06000000 01000000 0000000000000000 00000000 00000000 00000000"),
        "an empty name|");
}

/* The functions f and g have no files but these. f inlines i and calls t. */
static void only_a_function_is_hidden_by_a_later_path(void **state) {
    (void)state;
    static const struct {
        const char *first, *last;
        bool hidden;
    } rows[] = {{"f", "g", true}, {"g", "t", true}, {"t", "f", false}, {"i", "f", false}};
    EACH (i, rows) {
        struct sprof42_builder *b = sprof42_builder_new(NULL);
        sprof42_builder_function(b, NAME("g"), 0, 0);
        sprof42_builder_function(b, NAME("f"), 0, 0);
        sprof42_builder_record(b, AT(1, 0), 0);
        sprof42_builder_target(b, NAME("t"), 1);
        sprof42_builder_enter(b, AT(2, 0), NAME("i"), 0);
        sprof42_builder_file(b, NAME(rows[i].first), NAME("a/u.c"));
        sprof42_builder_file(b, NAME(rows[i].last), NAME("b/u.c"));
        struct sprof42_profile *p = finish(b);
        struct blob file;
        expect_traits(rows[i].first, encoded(p, SPROF42_GCOV3, 0),
                      rows[i].hidden ? HIDDEN_FILE : "");
        seen_count = 0;
        options.consumer = consumer("gcc-16");
        expect_status(rows[i].first, encode(p, SPROF42_GCOV3, 0, &file), SPROF42_OK);
#define SHORTENED(path)                                                                            \
    "PORT-ADAPTED the path " path " lost its directory: gcc-16 compares base names, and finds "    \
    "only one of the paths that share one\n"
        expect_said(rows[i].first, rows[i].hidden ? SHORTENED("a/u.c") SHORTENED("b/u.c") : "");
        expect_traits("mended", file, "");
        options.on_finding = NULL;
        options.consumer = consumer("gcc-16");
        expect_status("in silence", encode(p, SPROF42_GCOV3, 0, &file), SPROF42_OK);
        free(file.data);
        fixture_reset();
        sprof42_profile_free(p);
    }
}

static void a_refusal_names_the_releases_that_would_do(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"llvm-17", "golden/llvm-16/example.compact",
         "PORT-FORMAT llvm-17 does not read compact binary (llvm-7 to llvm-16 do)\n"},
        {"llvm-22", "golden/sprof42/example.gcov2",
         "PORT-FORMAT llvm-22 does not read GCC AutoFDO 2 (gcc-12 to gcc-15 do)\n"},
        {"gcc-15", "golden/sprof42/example.gcov3",
         "PORT-FORMAT gcc-15 does not read GCC AutoFDO 3 (gcc-16 does)\n"},
        {"gcc-16", "golden/inputs/example.prof",
         "PORT-FORMAT gcc-16 does not read the text format (llvm-3.8 to llvm-23 do)\n"},
        {"llvm-3.8", "conformance/vectors/raw101/minimal.bin",
         "PORT-FORMAT llvm-3.8 does not read raw binary 101 (no measured release does)\n"},
        {"llvm-13", "golden/llvm-22/example.ext103",
         "PORT-FEATURE llvm-13 does not rightly read a context table section, even without "
         "contexts (llvm-14 to llvm-23 do)\n"},
    };
    EACH (i, rows) {
        options.consumer = consumer(rows[i][0]);
        check_twice(blob_read(rows[i][1]));
        expect_said(rows[i][1], rows[i][2]);
    }
}

static void a_release_that_was_never_run_reads_nothing(void **state) {
    (void)state;
    static const struct sprof42_consumer made_up[] = {{"llvm-22.1", SPROF42_LLVM, 22, 1},
                                                      {"llvm-24", SPROF42_LLVM, 24, 0},
                                                      {"gcc-17", SPROF42_GCC, 17, 0}};
    EACH (i, made_up)
        expect_number(made_up[i].name, sprof42_consumer_format(&made_up[i]),
                      SPROF42_FORMAT_UNKNOWN);
}

static void a_share_of_names_is_given_only_for_a_file_that_is_read_whole(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"llvm-22", "a.x:2:0\nb.x:2:0\nf:1:0\nc.x:0:0\n", "PORT-LOOKUP"},
        {"llvm-22", "a.x:2:0\nb\n", "TEXT-SYNTAX@2:1"},
        {"llvm-19", "a.x:2:0\n !Flat\n", "PORT-FEATURE"},
    };
    EACH (i, rows) {
        options.consumer = consumer(rows[i][0]);
        check_twice(blob_text(rows[i][1]));
        expect_findings(rows[i][1], rows[i][2]);
        if (i == 0)
            expect_text(
                "the first of a tie", seen[0].message,
                "80.0% of the totals are under 2 names that llvm-22 never looks up, such as a.x");
    }
    struct sprof42_profile *p = parse("a.x:2:0\n");
    options.consumer = consumer("llvm-22");
    check(encoded(p, SPROF42_EXT103, SPROF42_ENCODE_MD5), NULL);
    expect_findings("hashes are not judged", "");
    sprof42_profile_free(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_traits_of_text),
        TEST(the_traits_of_extensible_and_compact_files),
        TEST(the_traits_of_gcc_files),
        TEST(only_a_function_is_hidden_by_a_later_path),
        TEST(a_refusal_names_the_releases_that_would_do),
        TEST(a_release_that_was_never_run_reads_nothing),
        TEST(a_share_of_names_is_given_only_for_a_file_that_is_read_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
