/* Extensible files that are put together section by section. Their bytes lie in table order, which
 * is not LLVM's, so each that can be decoded gets SECTION-LAYOUT. */
#include "fixture.h"

/* 85 bytes, for one function without records. */
#define SUMMARY                                                                                    \
    "00 00 00 00 01 10  904e 0000  a08d06 0000  c09a0c 0000  e0a712 0000  80b518 0000 "            \
    "a0c21e 0000  c0cf24 0000  e0dc2a 0000  80ea30 0000  a0f736 0000  f0fd39 0000 "                \
    "b0b63c 0000  d8fc3c 0000  dc833d 0000  b6843d 0000  bf843d 0000"
#define ONE_NAME "01 'f' 00"
#define ONE_HASH "01 fad58de7366495db" /* of main */
#define ONE_OFFSET "01 00 00"
#define BODY "00 00 00 00 00 "

/* A function with the inlinee f at lines 1, 2 and 3. The metadata starts at 0x165. */
static struct blob with_metadata(const char *hex) {
    return blob_sections((struct piece[]){
        {1, 0, SUMMARY},
        {2, 0, ONE_NAME},
        {6, 0, "00"},
        {4, 0, ONE_OFFSET},
        {32, 0, "00 00 00 00 03  01 00 00 00 00 00  02 00 00 00 00 00  03 00 00 00 00 00"},
        {3, 0, ""},
        {5, HIGH(1), hex},
        {0}});
}

static void a_second_metadata_entry_points_at_the_first(void **state) {
    (void)state;
    (void)check(blob_sections((struct piece[]){{1, 0, SUMMARY},
                                               {2, 0, ONE_NAME},
                                               {6, 0, "00"},
                                               {4, 0, ONE_OFFSET},
                                               {32, 0, BODY},
                                               {3, 0, ""},
                                               {5, HIGH(1), "00 09 00  00 09 00"},
                                               {0}}),
                NULL);
    /* 18 bytes of inlinees fewer than with_metadata() has. */
    size_t found = 0;
    while (found < seen_count && strcmp(seen[found].label, "DUP-METADATA@0x156") != 0)
        found++;
    require(found < seen_count, "no DUP-METADATA at 0x156");
    expect_mention("first", seen[found].message, "the one at offset 0x153");
}

static void metadata_finds_its_inlinees(void **state) {
    (void)state;
    static const struct {
        const char *name, *hex, *findings;
        uint64_t checksums[4]; /* of the function, and of each inlinee */
    } cases[] = {
        {"in reverse",
         "00 09 03  03 00 00 07 00  02 00 00 06 00  01 00 00 05 00",
         "SECTION-LAYOUT@0xa",
         {9, 5, 6, 7}},
        {"two left out",
         "00 09 01  02 00 00 06 00",
         "SECTION-LAYOUT@0xa META-MISSING@0x153*2",
         {9, 0, 6, 0}},
        {"the last of two holds",
         "00 09 04  01 00 00 04 00  01 00 00 05 00  02 00 00 06 00  03 00 00 07 00",
         "SECTION-LAYOUT@0xa DUP-METADATA@0x16d",
         {9, 5, 6, 7}},
        {"an orphan hides its children",
         "00 09 04  01 01 00 04 01  01 00 00 08 00  01 00 00 05 00  02 00 00 06 00  03 00 00 07 00",
         "SECTION-LAYOUT@0xa META-ORPHAN@0x168",
         {9, 5, 6, 7}},
    };
    EACH (i, cases) {
        check(with_metadata(cases[i].hex), NULL);
        expect_findings(cases[i].name, cases[i].findings);
        struct sprof42_profile *p = decode(with_metadata(cases[i].hex));
        struct sprof42_view view = sprof42_profile_view(p);
        EACH (body, cases[i].checksums)
            expect_number(cases[i].name, view.instances[view.functions[0].instance + body].checksum,
                          cases[i].checksums[body]);
        sprof42_profile_free(p);
    }
}

static void a_context_string_is_judged_once(void **state) {
    (void)state;
    static const struct {
        const char *name, *names;
        uint64_t flags;
        const char *finding, *mention;
    } cases[] = {
        {"a hash cannot spell one", ONE_HASH, HIGH(3), "CONTEXT-SYNTAX@0xf3", "hashed names"},
        {"a plain name", ONE_NAME, 0, "CONTEXT-SYNTAX@0xed", "in brackets"},
    };
    EACH (i, cases) {
        struct blob file = blob_sections((struct piece[]){{1, HIGH(2), SUMMARY},
                                                          {2, cases[i].flags, cases[i].names},
                                                          {4, HIGH(1), ONE_OFFSET},
                                                          {32, 0, BODY BODY},
                                                          {0}});
        expect_status(cases[i].name, check(file, NULL), SPROF42_MALFORMED);
        expect_findings(cases[i].name, cases[i].finding);
        expect_mention(cases[i].name, seen[0].message, cases[i].mention);
    }
}

/* With hashed names nothing else says that some name had the suffix. */
static void the_uniq_flag_survives_with_hashed_names(void **state) {
    (void)state;
    struct sprof42_profile *p = decode(blob_sections((struct piece[]){
        {1, 0, SUMMARY}, {2, HIGH(7), ONE_HASH}, {4, 0, ONE_OFFSET}, {32, 0, BODY}, {0}}));
    p = through(p, SPROF42_EXT103, 0);
    expect_number("flags", sprof42_profile_view(p).sections[1].flags, HIGH(7));
    expect_profile("the function", p, MAIN_DECIMAL ":0:0\n");
}

static void an_empty_section_is_as_good_as_none(void **state) {
    (void)state;
    const struct piece pieces[] = {
        {1, 0, SUMMARY}, {2, 0, ONE_NAME},  {6, 0, ""}, {4, 0, ONE_OFFSET},
        {32, 0, BODY},   {1, HIGH(32), ""}, {6, 0, ""}, {0}};
    expect_status("empty", check(blob_sections(pieces), NULL), SPROF42_OK);
    expect_findings("empty", "SECTION-LAYOUT@0xa");
    struct sprof42_profile *p = decode(blob_sections(pieces));
    expect_bytes("preserved", encoded(p, SPROF42_EXT103, SPROF42_ENCODE_PRESERVE),
                 blob_sections(pieces));
    expect_profile("the function", p, "f:0:0\n");
}

static void a_fault_in_inflated_data_is_placed_there(void **state) {
    (void)state;
    /* One stored block with a body whose name index is 1, and its Adler-32. */
    static const char packed[] = "05 10  7801 01 0500 faff  00 01 00 00 00  00090002";
    struct blob file = blob_sections((struct piece[]){
        {1, 0, SUMMARY}, {2, 0, ONE_NAME}, {4, 0, ONE_OFFSET}, {32, 1, packed}, {0}});
    expect_status("inflated", check(file, NULL), SPROF42_MALFORMED);
    expect_findings("inflated", "NAME-INDEX@3+0x1");
}

/* LLVM inflates with zlib, which rejects the second stream of each pair. libdeflate 1.14 takes all
 * four, and so cannot stand in for zlib. */
static void a_stream_is_judged_as_zlib_judges_it(void **state) {
    (void)state;
#define ZEROS "00000000000000000000000000000000000000000000000000000000000000"
    static const struct {
        const char *name, *hex;
        bool sound;
    } cases[] = {
        {"length code 285", "8402 0b 789c4b1c050c003bdb6224", true},
        {"length code 286", "8402 0b 789c4b1c030c003bdb6224", false},
        {"286 codes", "01 34 789cede00104000000001004" ZEROS "04000000 04 00010001", true},
        {"288 codes", "01 34 789cfde00104000000001004" ZEROS "04000000 10 00010001", false},
    };
    EACH (i, cases) {
        fixture_reset();
        (void)check(blob_sections((struct piece[]){{3, 1, cases[i].hex}, {0}}), NULL);
        size_t faults = 0;
        for (size_t n = 0; n < seen_count; n++)
            faults += strncmp(seen[n].label, "ZLIB-", 5) == 0;
        expect_number(cases[i].name, faults, !cases[i].sound);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_stream_is_judged_as_zlib_judges_it),
        TEST(metadata_finds_its_inlinees),
        TEST(a_second_metadata_entry_points_at_the_first),
        TEST(a_context_string_is_judged_once),
        TEST(the_uniq_flag_survives_with_hashed_names),
        TEST(an_empty_section_is_as_good_as_none),
        TEST(a_fault_in_inflated_data_is_placed_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
