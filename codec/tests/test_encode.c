/* The writers' bytes, what each format loses or refuses, and preserving. */
#include "fixture.h"

#define EXAMPLE_SUMMARY                                                                            \
    "73 46 0f 04 02 10  904e 46 01  a08d06 46 01  c09a0c 46 01  e0a712 46 01  80b518 46 01 "       \
    "a0c21e 46 01  c0cf24 46 01  e0dc2a 14 02  80ea30 0f 03  a0f736 0f 03  f0fd39 0a 04 "          \
    "b0b63c 0a 04  d8fc3c 0a 04  dc833d 0a 04  b6843d 0a 04  bf843d 0a 04 "
#define EXAMPLE_TAIL                                                                               \
    "04 'bar' 00 'baz' 00 'foo' 00 'main' 00 "                                                     \
    "01 03 64 02  01 00 0a 00  02 01 14 02 00 0f 01 05  01  03 00 02 46 01 01 00 46 00 00 "        \
    "0f 00 0f 01 00 00 0f 00 00"

static void the_example_has_its_specified_bytes(void **state) {
    (void)state;
    struct sprof42_profile *p = parse(EXAMPLE);
    expect_bytes("102", encoded(p, SPROF42_RAW102, 0), blob_hex(RAW_MAGIC "66" EXAMPLE_TAIL));
    expect_bytes("103", encoded(p, SPROF42_RAW103, 0),
                 blob_hex(RAW_MAGIC "67" EXAMPLE_SUMMARY EXAMPLE_TAIL));
    void *data;
    size_t size;
    expect_status("into one block", sprof42_encode(p, SPROF42_TEXT, 0, NULL, &data, &size),
                  SPROF42_OK);
    expect_bytes("into one block", (struct blob){data, size}, blob_text(EXAMPLE));

    static const struct sprof42_section table[] = {
        {1, 0, 242, 85},  {2, 0, 327, 18}, {6, 0, 345, 1}, {4, 0, 382, 5},
        {32, 0, 346, 36}, {3, 0, 382, 0},  {5, 0, 387, 0}};
    p = through(p, SPROF42_EXT103, 0);
    assert_int_equal(sprof42_profile_view(p).section_count, COUNT(table));
    assert_memory_equal(sprof42_profile_view(p).sections, table, sizeof table);
    sprof42_profile_free(p);
}

static void section_flags_follow_content_and_options(void **state) {
    (void)state;
    static const struct {
        const char *name, *text;
        uint32_t flags;
        uint64_t expected[8]; /* in table order: 1 2 6 4 32 3 5, or 1 2 4 32 4 32 3 5 if split */
    } cases[] = {
        {"partial", EXAMPLE, SPROF42_ENCODE_PARTIAL, {HIGH(1)}},
        {"FS", EXAMPLE, SPROF42_ENCODE_FS, {HIGH(4)}},
        {"MD5", EXAMPLE, SPROF42_ENCODE_MD5, {0, HIGH(3)}},
        {"compressed", EXAMPLE, SPROF42_ENCODE_COMPRESS, {1, 1, 1, 1, 1, 1, 1}},
        {"split", EXAMPLE, SPROF42_ENCODE_SPLIT, {0, 0, 0, 0, 2, 2}},
        {"unique linkage", "a.b.__uniq.1:1:0\n", 0, {0, HIGH(4)}},
        {"that, hashed", "a.__uniq.1:1:0\n", SPROF42_ENCODE_MD5, {0, HIGH(7)}},
        {"nearly that", "a.__uniq:1:0\nb.:1:0\n", 0, {0}},
        {"contexts", "[f]:1:0\n", 0, {HIGH(2), 0, 0, HIGH(1), 0, 0, HIGH(2)}},
        {"probes", "f:1:0\n !CFGChecksum: 1\n", 0, {[6] = HIGH(1)}},
        {"attributes", "f:1:0\n !Attributes: 1\n", 0, {[6] = HIGH(2)}},
        {"pre-inlined", "f:1:0\n 1: g:1\n  !Attributes: 2\n", 0, {HIGH(16), [6] = HIGH(2)}},
        {"vtables", "f:1:0\n 1: vtables a:1 \n", 0, {HIGH(32)}},
    };
    EACH (i, cases) {
        struct sprof42_profile *p = through(parse(cases[i].text), SPROF42_EXT103, cases[i].flags);
        struct sprof42_view view = sprof42_profile_view(p);
        expect_number(cases[i].name, view.section_count,
                      cases[i].flags == SPROF42_ENCODE_SPLIT ? 8 : 7);
        for (size_t s = 0; s < view.section_count; s++)
            expect_number(cases[i].name, view.sections[s].flags, cases[i].expected[s]);
        sprof42_profile_free(p);
    }
}

static struct sprof42_profile *source(const char *text, uint32_t flags) {
    return flags ? through(parse(text), SPROF42_EXT103, flags) : parse(text);
}

/* Frees the profile, and gives the file. A refusal must write nothing. */
static struct blob expect_encoding(const char *row, struct sprof42_profile *p,
                                   enum sprof42_format format, uint32_t flags,
                                   enum sprof42_status status, const char *findings) {
    struct blob file;
    expect_status(row, encode(p, format, flags, &file), status);
    expect_findings(row, findings);
    expect_number(row, file.size > 0, status == SPROF42_OK);
    sprof42_profile_free(p);
    return file;
}

static void a_loss_is_refused_unless_accepted(void **state) {
    (void)state;
    static const struct {
        const char *mention, *text;
        uint32_t made_with;
        enum sprof42_format format;
        const char *kept;
    } cases[] = {
        {"contexts", "[a:1 @ f]:2:1\n 1: 2\n[b:1 @ f]:3:1\n 1: 3\n", 0, SPROF42_RAW103,
         "f:5:2\n 1: 5\n"},
        {"checksums", "f:1:0\n !CFGChecksum: 5\n", 0, SPROF42_RAW102, "f:1:0\n"},
        {"attributes", "f:1:0\n !Attributes: 1\n", 0, SPROF42_RAW103, "f:1:0\n"},
        {"vtable", "f:1:0\n 1: vtables a:1 \n", 0, SPROF42_RAW102, "f:1:0\n"},
        {"MD5", "main:1:0\n", SPROF42_ENCODE_MD5, SPROF42_TEXT, MAIN_DECIMAL ":1:0\n"},
        {"MD5", "main:0:0\n", SPROF42_ENCODE_MD5, SPROF42_GCOV2, MAIN_DECIMAL ":0:0\n"},
        {"FS", "f:1:0\n", SPROF42_ENCODE_FS, SPROF42_TEXT, "f:1:0\n"},
        {"partial", "f:1:0\n", SPROF42_ENCODE_PARTIAL, SPROF42_RAW103, "f:1:0\n"},
        {"totals", "f:9:4\n 1: 1\n 2: g:9\n  1: 2\n", 0, SPROF42_GCOV2,
         "f:3:4\n 1: 1\n 2: g:2\n  1: 2\n"},
        {"discriminators", "f:7:0\n 1.1: 1\n 1.65535: 2\n 1.65793: 4\n", 0, SPROF42_GCOV2,
         "f:7:0\n 1.1: 5\n 1.65535: 2\n"},
        {"within contexts", "[f]:1:0\n 1: g:1\n  !Attributes: 1\n", 0, SPROF42_EXT103,
         "[f]:1:0\n 1: g:1\n"},
    };
    EACH (i, cases) {
        const char *row = cases[i].mention;
        options.tolerance = SPROF42_REPAIR;
        expect_encoding(row, source(cases[i].text, cases[i].made_with), cases[i].format, 0,
                        SPROF42_REFUSED, "LOSS-FEATURE");
        expect_mention("loss", seen[0].message, row);
        options.tolerance = SPROF42_LOSSY;
        struct blob file = expect_encoding(row, source(cases[i].text, cases[i].made_with),
                                           cases[i].format, 0, SPROF42_OK, "LOSS-FEATURE");
        expect_profile(row, decode(file), cases[i].kept);
    }
}

static struct sprof42_profile *flagged(uint32_t features) {
    struct sprof42_builder *b = sprof42_builder_new(NULL);
    sprof42_builder_features(b, features);
    sprof42_builder_function(b, NAME("f"), 1, 0);
    return finish(b);
}

static struct sprof42_profile *named(struct sprof42_name first, struct sprof42_name second) {
    struct sprof42_builder *b = sprof42_builder_new(NULL);
    sprof42_builder_function(b, first, 1, 0);
    sprof42_builder_function(b, second, 1, 0);
    return finish(b);
}

static void losses_that_text_cannot_show_are_found(void **state) {
    (void)state;
    struct sprof42_profile *symbols = parse(EXAMPLE);
    assert_int_equal(sprof42_profile_add_symbol(symbols, NAME("s")), SPROF42_OK);
    const struct {
        const char *mention;
        struct sprof42_profile *profile;
        enum sprof42_format format;
    } cases[] = {
        {"symbol list", symbols, SPROF42_TEXT},
        {"checksums are all 0", flagged(SPROF42_PROBES), SPROF42_TEXT},
        {"pre-inlined", flagged(SPROF42_PREINLINED), SPROF42_TEXT},
        {"all would be hashed", named(NAME("f"), HASH(1)), SPROF42_EXT103},
        {"head counts",
         decode(blob_hex(RAW_MAGIC "65 01 'f' 00  00 01 00 00 01  01 00 00 01 05 00 00")),
         SPROF42_RAW102},
    };
    EACH (i, cases) {
        expect_encoding(cases[i].mention, cases[i].profile, cases[i].format, 0, SPROF42_REFUSED,
                        "LOSS-FEATURE");
        expect_mention("loss", seen[0].message, cases[i].mention);
    }
    options.max_repeats = 1;
    expect_encoding("no loss is folded away",
                    parse("[f]:1:0\n 1: vtables a:1 \n !CFGChecksum: 1\n !Attributes: 1\n"),
                    SPROF42_RAW102, 0, SPROF42_REFUSED,
                    "LOSS-FEATURE LOSS-FEATURE LOSS-FEATURE LOSS-FEATURE");
}

static void hints_are_dropped_with_a_note(void **state) {
    (void)state;
    static const struct {
        const char *name, *text;
        uint32_t made_with, flags;
        const char *findings;
    } cases[] = {
        {"!Flat", "f:1:0\n !Flat\n", 0, 0, "LOSS-DETAIL"},
        {"the split layout", EXAMPLE, SPROF42_ENCODE_SPLIT, 0, "LOSS-DETAIL"},
        {"split again", EXAMPLE, SPROF42_ENCODE_SPLIT, SPROF42_ENCODE_SPLIT, ""},
    };
    EACH (i, cases)
        free(expect_encoding(cases[i].name, source(cases[i].text, cases[i].made_with),
                             SPROF42_EXT103, cases[i].flags, SPROF42_OK, cases[i].findings)
                 .data);
}

/* With A and with E, a published pair of texts that have one MD5. */
#define COLLIDING(letter)                                                                          \
    "TEXTCOLLBYfGiJUETHQ4h" letter "cKSMd5zYpgqf1YRDhkmxHkhPWptrkoyz28wnI9V0aHeAuaKnak"

static void what_could_not_be_read_back_is_always_refused(void **state) {
    (void)state;
    const struct {
        const char *name;
        struct sprof42_profile *profile;
        enum sprof42_format format;
        uint32_t flags;
        const char *findings;
    } cases[] = {
        {"empty text", finish(sprof42_builder_new(NULL)), SPROF42_TEXT, 0, "LOSS-UNWRITABLE"},
        {"split contexts", parse("[f]:1:0\n"), SPROF42_EXT103, SPROF42_ENCODE_SPLIT,
         "LOSS-UNWRITABLE"},
        {"two names with one hash", named(NAME(COLLIDING("A")), NAME(COLLIDING("E"))),
         SPROF42_EXT103, SPROF42_ENCODE_MD5, "LOSS-UNWRITABLE"},
        {"two names with one spelling", named(NAME("42"), HASH(42)), SPROF42_RAW103, 0,
         "LOSS-FEATURE LOSS-UNWRITABLE"},
        {"a hashed inlinee in text", source("f:1:0\n 1: g:1\n", SPROF42_ENCODE_MD5), SPROF42_TEXT,
         0, "LOSS-FEATURE LOSS-UNWRITABLE"},
    };
    options.tolerance = SPROF42_LOSSY;
    EACH (i, cases)
        expect_encoding(cases[i].name, cases[i].profile, cases[i].format, cases[i].flags,
                        SPROF42_REFUSED, cases[i].findings);
}

static void a_format_or_flag_that_cannot_be_written_is_misuse(void **state) {
    (void)state;
    static const struct {
        const char *name;
        enum sprof42_format format;
        uint32_t flags;
    } cases[] = {
        {"unknown", SPROF42_FORMAT_UNKNOWN, 0},
        {"read only", SPROF42_COMPACT, SPROF42_ENCODE_PRESERVE},
        {"past the last", SPROF42_RAW104 + 1, 0},
        {"MD5 in raw", SPROF42_RAW103, SPROF42_ENCODE_MD5},
        {"an unknown flag", SPROF42_EXT103, 2 * SPROF42_ENCODE_SPLIT},
    };
    EACH (i, cases)
        expect_encoding(cases[i].name, parse(EXAMPLE), cases[i].format, cases[i].flags,
                        SPROF42_MISUSE, "");
}

static void preserving_keeps_the_order(void **state) {
    (void)state;
    static const char unsorted[] = "b:1:0\na:9:0\n 2: 1 y:1 z:2\n 1: 1\n 4: h:1\n 3: g:1\n";
    static const enum sprof42_format formats[] = {SPROF42_TEXT, SPROF42_RAW102, SPROF42_RAW103,
                                                  SPROF42_EXT103};
    struct sprof42_profile *p = parse(unsorted);
    EACH (i, formats) {
        p = through(p, formats[i], SPROF42_ENCODE_PRESERVE);
        expect_bytes(sprof42_format_facts(formats[i])->name,
                     encoded(p, SPROF42_TEXT, SPROF42_ENCODE_PRESERVE), blob_text(unsorted));
    }
    expect_profile("without the flag", p, "a:9:0\n 1: 1\n 2: 1 z:2 y:1\n 3: g:1\n 4: h:1\nb:1:0\n");
    p = parse("b:1:0\na:2:0\na:2:0\n");
    expect_bytes("repeats", encoded(p, SPROF42_TEXT, SPROF42_ENCODE_PRESERVE),
                 blob_text("a:4:0\nb:1:0\n"));
    sprof42_profile_free(p);
}

static void preserving_keeps_the_tables_until_a_change(void **state) {
    (void)state;
    static const char file[] = RAW_MAGIC "66 03 'g' 00 'unused' 00 'f' 00  00 02 01 00 00";
    struct sprof42_profile *p = decode(blob_hex(file)), *more = parse("f:1:0\n");
    expect_bytes("as read", encoded(p, SPROF42_RAW102, SPROF42_ENCODE_PRESERVE), blob_hex(file));
    assert_int_equal(sprof42_merge(p, more, 1, &options), SPROF42_OK);
    expect_bytes("after a merge", encoded(p, SPROF42_RAW102, SPROF42_ENCODE_PRESERVE),
                 blob_hex(RAW102_F "00 00 02 00 00"));
    sprof42_profile_free(p);
    sprof42_profile_free(more);
}

static size_t vectors_compared;

static void preserve_vector(const struct vector *vector) {
    struct sprof42_info info;
    struct sprof42_profile *p;
    fixture_reset();
    if (sprof42_decode(vector->file.data, vector->file.size, &options, &info, &p)) {
        bool conforms = strcmp(vector->verdict, "malformed") != 0 &&
                        strcmp(vector->verdict, "invalid") != 0 &&
                        strcmp(vector->verdict, "unsupported") != 0;
        require(!conforms, "%s conforms, but was not decoded", vector->id);
        return;
    }
    struct sprof42_view view = sprof42_profile_view(p);
    bool promised = info.format != SPROF42_TEXT && sprof42_format_facts(info.format)->writable;
    for (size_t i = 0; i < seen_count; i++)
        promised &= strcmp(seen[i].finding.rule->id, "NUM-PADDED") != 0;
    for (size_t i = 0; i < view.section_count; i++)
        promised &= !(view.sections[i].flags & 1);
    vectors_compared += promised;
    if (promised)
        expect_bytes(vector->id, encoded(p, info.format, SPROF42_ENCODE_PRESERVE),
                     blob_copy(vector->file));
    sprof42_profile_free(p);
}

/* Padding and the bytes of a deflate stream are no part of what is kept. */
static void conforming_binary_vectors_come_back_byte_for_byte(void **state) {
    (void)state;
    each_vector(SIZE_MAX, preserve_vector);
    require(vectors_compared >= 300, "only %zu vectors were compared", vectors_compared);
}

static void a_refused_sum_is_refused_again(void **state) {
    (void)state;
    static const char text[] = "f:" MAX64 ":0\nf:1:0\n";
    struct sprof42_profile *p;
    void *data;
    size_t size;
    options.tolerance = SPROF42_LOSSY;
    expect_status("decode", sprof42_decode(text, strlen(text), &options, NULL, &p), SPROF42_OK);
    expect_status("first", sprof42_encode(p, SPROF42_TEXT, 0, NULL, &data, &size), SPROF42_REFUSED);
    expect_status("second", sprof42_encode(p, SPROF42_RAW103, 0, NULL, &data, &size),
                  SPROF42_REFUSED);
    expect_bytes("accepted", encoded(p, SPROF42_TEXT, 0), blob_text("f:" MAX64 ":0\n"));
    sprof42_profile_free(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_example_has_its_specified_bytes),
        TEST(a_refused_sum_is_refused_again),
        TEST(section_flags_follow_content_and_options),
        TEST(a_loss_is_refused_unless_accepted),
        TEST(losses_that_text_cannot_show_are_found),
        TEST(hints_are_dropped_with_a_note),
        TEST(what_could_not_be_read_back_is_always_refused),
        TEST(a_format_or_flag_that_cannot_be_written_is_misuse),
        TEST(preserving_keeps_the_order),
        TEST(preserving_keeps_the_tables_until_a_change),
        TEST(conforming_binary_vectors_come_back_byte_for_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
