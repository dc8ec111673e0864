/* What each release reads, and what is written for it. */
#include "fixture.h"

static const struct sprof42_consumer *consumer(const char *name) {
    const struct sprof42_consumer *found;
    expect_status(name, sprof42_consumer_find(name, &found), SPROF42_OK);
    return found;
}

static void only_measured_releases_are_known(void **state) {
    (void)state;
    static const struct {
        const char *name;
        enum sprof42_status status;
    } cases[] = {
        {"llvm-3.7", SPROF42_UNSUPPORTED}, {"llvm-24", SPROF42_UNSUPPORTED},
        {"gcc-9", SPROF42_UNSUPPORTED},    {"gcc-17", SPROF42_UNSUPPORTED},
        {"llvm-", SPROF42_MISUSE},         {"llvm-22x", SPROF42_MISUSE},
        {"clang-22", SPROF42_MISUSE},      {"", SPROF42_MISUSE},
    };
    EACH (i, cases) {
        const struct sprof42_consumer *found;
        expect_status(cases[i].name, sprof42_consumer_find(cases[i].name, &found), cases[i].status);
        assert_null(found);
    }
    size_t count = 0;
    for (const struct sprof42_consumer *c; (c = sprof42_consumer_at(count)); count++)
        assert_ptr_equal(consumer(c->name), c);
    expect_number("LLVM 3.8, 3.9 and 4 to 23, and GCC 10 to 16", count, 29);
}

static void a_file_is_read_by_a_range_of_releases(void **state) {
    (void)state;
    static const struct {
        const char *name, *text;
        enum sprof42_format format;
        uint32_t flags;
        const char *first, *last, *rule;
    } cases[] = {
        {"text", EXAMPLE, SPROF42_TEXT, 0, "llvm-3.8", "llvm-23", "PORT-FORMAT"},
        {"102", EXAMPLE, SPROF42_RAW102, 0, "llvm-3.8", "llvm-3.8", "PORT-FORMAT"},
        {"103", EXAMPLE, SPROF42_RAW103, 0, "llvm-3.9", "llvm-23", "PORT-FORMAT"},
        {"GCC 1", EXAMPLE, SPROF42_GCOV1, 0, "gcc-10", "gcc-11", "PORT-FORMAT"},
        {"GCC 2", EXAMPLE, SPROF42_GCOV2, 0, "gcc-12", "gcc-15", "PORT-FORMAT"},
        {"GCC 3", EXAMPLE, SPROF42_GCOV3, 0, "gcc-16", "gcc-16", "PORT-FORMAT"},
        {"104", EXAMPLE, SPROF42_EXT104, 0, "llvm-23", "llvm-23", "PORT-FORMAT"},
        {"extensible", EXAMPLE, SPROF42_EXT103, 0, "llvm-14", "llvm-23", "PORT-"},
        {"two inlinees at a location", "f:9:0\n 1: a:1\n 1: b:2\n", SPROF42_TEXT, 0, "llvm-5",
         "llvm-23", "PORT-"},
        {"checksums", "f:1:0\n !CFGChecksum: 5\n", SPROF42_TEXT, 0, "llvm-12", "llvm-23", "PORT-"},
        {"vtables", "f:1:0\n 1: 1\n 1: vtables a:1 \n", SPROF42_TEXT, 0, "llvm-22", "llvm-23",
         "PORT-"},
    };
    EACH (i, cases) {
        struct sprof42_profile *p = parse(cases[i].text);
        for (size_t c = 0; (options.consumer = sprof42_consumer_at(c)); c++) {
            struct sprof42_info info;
            bool reads = options.consumer >= consumer(cases[i].first) &&
                         options.consumer <= consumer(cases[i].last);
            seen_count = 0;
            expect_status(cases[i].name, check(encoded(p, cases[i].format, cases[i].flags), &info),
                          SPROF42_OK);
            require(sprof42_consumer_reads(options.consumer, &info) == reads &&
                        !seen_count == reads,
                    "%s, for %s", cases[i].name, options.consumer->name);
            if (!reads)
                expect_mention(cases[i].name, seen[0].label, cases[i].rule);
        }
        sprof42_profile_free(p);
    }
    struct sprof42_info info;
    expect_status("invalid", check(blob_text("f:1:0\nf:1:0\n"), &info), SPROF42_INVALID);
    assert_false(sprof42_consumer_reads(consumer("llvm-22"), &info));
}

/* These releases wrote the golden files, so their bytes are the dialect. */
static void each_release_gets_its_own_dialect(void **state) {
    (void)state;
    static const struct {
        const char *release, *file;
        uint32_t flags;
    } cases[] = {
        {"llvm-10", "golden/llvm-10/example.ext103", 0},
        {"llvm-11", "golden/llvm-11/example.md5.ext103", SPROF42_ENCODE_MD5},
        {"llvm-11", "golden/llvm-11/example.partial.ext103", SPROF42_ENCODE_PARTIAL},
        {"llvm-12", "golden/llvm-12/example.md5.ext103", SPROF42_ENCODE_MD5},
        {"llvm-13", "golden/llvm-13/example.ext103", 0},
        {"llvm-14", "golden/llvm-22/example.ext103", 0},
    };
    EACH (i, cases) {
        struct sprof42_profile *p = decode(blob_read("golden/inputs/example.prof"));
        struct blob file;
        options.consumer = consumer(cases[i].release);
        expect_status(cases[i].file, encode(p, SPROF42_EXT103, cases[i].flags, &file), SPROF42_OK);
        expect_bytes(cases[i].file, file, blob_read(cases[i].file));
        sprof42_profile_free(p);
    }
}

static void a_refusal_says_what_would_do(void **state) {
    (void)state;
    static const char probes[] = "f:1:0\n !CFGChecksum: 5\n";
    static const struct {
        const char *release, *text;
        enum sprof42_format format;
        uint32_t flags;
        const char *rule, *mention;
    } cases[] = {
        {"llvm-3.8", EXAMPLE, SPROF42_RAW103, 0, "PORT-FORMAT", "; raw102 would do"},
        {"llvm-9", EXAMPLE, SPROF42_EXT103, 0, "PORT-FORMAT", "(llvm-10 to llvm-23 do); raw103"},
        {"llvm-22", EXAMPLE, SPROF42_RAW102, 0, "PORT-FORMAT", "(llvm-3.8 does); ext103 would do"},
        {"gcc-12", "f:9:0\n", SPROF42_TEXT, 0, "PORT-FORMAT", "gcov2 would do, with --lossy"},
        {"llvm-10", EXAMPLE, SPROF42_EXT103, SPROF42_ENCODE_MD5, "PORT-FEATURE", "MD5"},
        {"llvm-11", probes, SPROF42_EXT103, 0, "PORT-FEATURE", "raw103 would do, with --lossy"},
        {"llvm-13", "[a:1 @ b]:1:0\n", SPROF42_EXT103, 0, "PORT-FEATURE", "; text would do"},
        {"llvm-3.8", "f:9:0\n 1: a:1\n 1: b:2\n", SPROF42_RAW102, 0, "PORT-FEATURE", "no format"},
        {"llvm-13", "f:1:0\n 1: g:1\n  !CFGChecksum: 6\n !CFGChecksum: 5\n", SPROF42_EXT103, 0,
         "LOSS-FEATURE", "inlinees for that release"},
    };
    EACH (i, cases) {
        struct sprof42_profile *p = parse(cases[i].text);
        struct blob file;
        fixture_reset();
        options.consumer = consumer(cases[i].release);
        expect_status(cases[i].mention, encode(p, cases[i].format, cases[i].flags, &file),
                      SPROF42_REFUSED);
        expect_number(cases[i].mention, file.size, 0);
        expect_text(cases[i].mention, seen[0].label, cases[i].rule);
        expect_mention(cases[i].release, seen[0].message, cases[i].mention);
        expect_profile("the search for advice loses nothing", p, cases[i].text);
    }
}

static void only_a_checksum_at_one_space_tells_llvm_of_probes(void **state) {
    (void)state;
    struct sprof42_info info;
    expect_status("deep", check(blob_text("f:1:1\n  !CFGChecksum: 5\n"), &info), SPROF42_OK);
    assert_false(sprof42_consumer_reads(consumer("llvm-22"), &info));
    expect_status("both",
                  check(blob_text("f:1:1\n  !CFGChecksum: 5\ng:1:1\n !CFGChecksum: 6\n"), &info),
                  SPROF42_OK);
    assert_true(sprof42_consumer_reads(consumer("llvm-22"), &info));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_measured_releases_are_known),
        TEST(a_file_is_read_by_a_range_of_releases),
        TEST(only_a_checksum_at_one_space_tells_llvm_of_probes),
        TEST(each_release_gets_its_own_dialect),
        TEST(a_refusal_says_what_would_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
