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
        {"llvm-3.7", SPROF42_UNSUPPORTED}, {"llvm-99", SPROF42_UNSUPPORTED},
        {"gcc-9", SPROF42_UNSUPPORTED},    {"gcc-99", SPROF42_UNSUPPORTED},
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

static void each_release_has_a_format_that_it_reads(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"llvm-3.8", "raw102"}, {"llvm-9", "raw103"}, {"llvm-10", "ext103"}, {"llvm-23", "ext103"},
        {"gcc-11", "gcov1"},    {"gcc-12", "gcov2"},  {"gcc-15", "gcov2"},   {"gcc-16", "gcov3"},
    };
    EACH (i, cases)
        expect_number(cases[i][0], sprof42_consumer_format(consumer(cases[i][0])),
                      sprof42_format_find(cases[i][1]));
    struct sprof42_consumer made_up = {"gcc-99", SPROF42_GCC, 99, 0};
    expect_number("never run", sprof42_consumer_format(&made_up), SPROF42_FORMAT_UNKNOWN);
}

/* tests/peers shows that the real releases misread these profiles, and read the mended ones. */
static void what_gcc_misreads_fails_and_is_mended(void **state) {
    (void)state;
    static const char clones[] = "f:5:1\n 1: 5 g.isra.0:3 f.part.0:2\nf.part.0:2:2\n 1: 2\n";
    static const char lowered[] = "f:12:1\n 1: 1\n 4: 8 g:8\n 4.1: 3 h:2 g:1\n";
    static const struct {
        const char *name, *release, *text, *mended; /* NULL if it is read as it is */
    } cases[] = {
        {"a clone", "gcc-15", clones, "f:7:3\n 1: 7 g.isra.0:3 f:2\n"},
        {"a clone in 16", "gcc-16", clones, NULL},
        {"two clones", "gcc-10", "f.a:1:0\n 1: 1\nf.b:1:0\n 2: 1\n", "f:2:0\n 1: 1\n 2: 1\n"},
        {"an inlinee", "gcc-13", "f:1:0\n 1: 0 g.1:1\n 2: g:1\n  1: 1\n",
         "f:1:0\n 1: 0 g:1\n 2: g:1\n  1: 1\n"},
        {"a lone clone", "gcc-12", "f.part.0:1:0\n 1: 1\n", NULL},
        {"call targets alone", "gcc-12", "f:1:0\n 1: 1 g:1 g.1:1\n", NULL},
        {"nothing before the dot", "gcc-12", ".a:0:0\n.b:0:0\n", NULL},
        {"a lowered line", "gcc-12", lowered, "f:9:1\n 1: 1\n 4: 8 g:9 h:2\n"},
        {"a lowered line whose greatest is in the middle", "gcc-12",
         "f:21:1\n 1: 1\n 4: 2\n 4.1: 8\n 4.2: 3\n 5: 7\n", "f:16:1\n 1: 1\n 4: 8\n 5: 7\n"},
        {"a lowered line in 13", "gcc-13", lowered, NULL},
        {"a line that ends on its greatest", "gcc-11", "f:19:1\n 4: 8\n 4.1: 3\n 4.2: 8\n", NULL},
        {"a line that adding up lowers", "gcc-11", "f.1:8:0\n 4: 8\nf:3:0\n 4.1: 3\n",
         "f:8:0\n 4: 8\n"},
    };
    EACH (i, cases) {
        struct sprof42_profile *p = parse(cases[i].text);
        const struct sprof42_consumer *gcc = consumer(cases[i].release);
        enum sprof42_format format = sprof42_consumer_format(gcc);
        struct sprof42_info info;
        struct blob file;
        fixture_reset();
        expect_status(cases[i].name, check(encoded(p, format, 0), &info), SPROF42_OK);
        expect_number(cases[i].name, sprof42_consumer_reads(gcc, &info), !cases[i].mended);
        options.consumer = gcc;
        expect_status(cases[i].name, encode(p, format, 0, &file), SPROF42_OK);
        expect_text(cases[i].name, seen_count ? seen[0].label : "",
                    cases[i].mended ? "PORT-ADAPTED" : "");
        expect_profile(cases[i].name, decode(file),
                       cases[i].mended ? cases[i].mended : cases[i].text);
        expect_profile("the profile itself is unchanged", p, cases[i].text);
    }
}

static void preserving_mends_nothing(void **state) {
    (void)state;
    struct sprof42_profile *p = parse("f:11:1\n 4: 8\n 4.1: 3\n");
    struct blob file;
    options.consumer = consumer("gcc-12");
    expect_status("preserve", encode(p, SPROF42_GCOV2, SPROF42_ENCODE_PRESERVE, &file),
                  SPROF42_REFUSED);
    expect_findings("preserve", "PORT-FEATURE");
    expect_mention("advice", seen[0].message, "gcov2 would do, without --preserve");
    sprof42_profile_free(p);
}

static void gcc_16_gets_one_path_for_each_base_name(void **state) {
    (void)state;
    static const char *const files[][3] = {
        {"a", "src/util.c", "util.c"}, {"b", "test/util.c", "util.c"}, {"c", "src/c.c", "src/c.c"}};
    struct sprof42_builder *b = sprof42_builder_new(&options);
    EACH (i, files) {
        sprof42_builder_function(b, NAME(files[i][0]), 0, 1);
        sprof42_builder_file(b, NAME(files[i][0]), NAME(files[i][1]));
    }
    struct sprof42_profile *p = finish(b);
    struct sprof42_info info;
    struct blob file;
    expect_status("as it is", check(encoded(p, SPROF42_GCOV3, 0), &info), SPROF42_OK);
    assert_false(sprof42_consumer_reads(consumer("gcc-16"), &info));
    options.consumer = consumer("gcc-16");
    expect_status("mended", encode(p, SPROF42_GCOV3, 0, &file), SPROF42_OK);
    expect_findings("mended", "PORT-ADAPTED PORT-ADAPTED");
    sprof42_profile_free(p);
    p = decode(file);
    struct sprof42_view view = sprof42_profile_view(p);
    EACH (i, files) {
        struct sprof42_name path =
            sprof42_profile_file(p, view.instances[view.functions[i].instance].name);
        struct blob found = {0};
        blob_add(&found, path.text, path.size);
        expect_bytes(files[i][1], found, blob_text(files[i][2]));
    }
    sprof42_profile_free(p);
}

static void no_gcc_reads_a_count_of_61_bits(void **state) {
    (void)state;
    static const char *const texts[] = {"f:0:1152921504606846975\n", "f:0:1152921504606846976\n",
                                        "f:0:0\n 1: 1152921504606846976\n"};
    EACH (i, texts) {
        struct sprof42_profile *p = parse(texts[i]);
        struct sprof42_info info;
        expect_status(texts[i], check(encoded(p, SPROF42_GCOV3, 0), &info), SPROF42_OK);
        expect_number(texts[i], sprof42_consumer_reads(consumer("gcc-16"), &info), i == 0);
        sprof42_profile_free(p);
    }
}

static void names_that_clang_never_looks_up_are_a_warning(void **state) {
    (void)state;
    static const struct {
        const char *release, *text, *mention; /* NULL for no warning */
    } cases[] = {
        {"llvm-22", "f:70:0\nb.x:20:0\na.x:10:0\n",
         "30.0% of the totals are under 2 names that "
         "llvm-22 never looks up, such as b.x"},
        {"llvm-22", "f:70:0\na.x:10:0\nb.x:20:0\n", "such as b.x"},
        {"llvm-22", "f.__uniq.1.part.2:1:0\n", "100.0%"},
        {"llvm-5", "f:99:0\na.x:1:0\n", "1.0% of the totals are under 1 name that"},
        {"llvm-5", "f:100:0\na.x:1:0\n", NULL},
        {"llvm-4", "a.x:1:0\n", NULL},
        {"llvm-22", "a.x:0:0\n", NULL},
        {"llvm-22", "f:1:0\n 1: a.x:1\n", NULL},
        {"llvm-22", "[f:1 @ a.x]:1:0\n", NULL},
        {"llvm-22", "f.__uniq.1:1:0\n", NULL},
        {"llvm-22", "f.__uniq.1.llvm.2:1:0\n", "100.0%"},
        {"llvm-22", "f.omp_outlined:1:0\n", "100.0%"},
        {"llvm-23", "f.omp_outlined:1:0\n", NULL},
    };
    EACH (i, cases) {
        const char *findings = cases[i].mention ? "PORT-LOOKUP" : "";
        struct sprof42_profile *p = parse(cases[i].text);
        struct sprof42_info info;
        struct blob file;
        options.consumer = consumer(cases[i].release);
        expect_status(cases[i].text, encode(p, SPROF42_TEXT, 0, &file), SPROF42_OK);
        expect_findings(cases[i].text, findings);
        expect_status(cases[i].text, check(file, &info), SPROF42_OK);
        expect_findings(cases[i].text, findings);
        assert_true(sprof42_consumer_reads(options.consumer, &info));
        if (cases[i].mention)
            expect_mention(cases[i].text, seen[0].message, cases[i].mention);
        sprof42_profile_free(p);
    }
}

static size_t texts_refused, texts_written;

static void write_text_for_each_release(const struct vector *vector) {
    struct sprof42_profile *p;
    struct sprof42_info info;
    struct blob text, found;
    fixture_reset();
    options.on_finding = NULL;
    options.tolerance = SPROF42_LOSSY;
    if (sprof42_decode(vector->file.data, vector->file.size, &options, NULL, &p))
        return;
    bool writable = encode(p, SPROF42_TEXT, 0, &text) == SPROF42_OK &&
                    check(blob_copy(text), &info) == SPROF42_OK;
    static const char *const releases[] = {"llvm-3.8", "llvm-6", "llvm-12", "llvm-13", "llvm-22"};
    for (size_t i = 0; writable && i < COUNT(releases); i++) {
        options.consumer = consumer(releases[i]);
        bool reads = sprof42_consumer_reads(options.consumer, &info);
        expect_status(vector->id, encode(p, SPROF42_TEXT, 0, &found),
                      reads ? SPROF42_OK : SPROF42_REFUSED);
        if (reads)
            expect_bytes(vector->id, found, blob_copy(text));
        texts_written += reads;
        texts_refused += !reads;
    }
    free(text.data);
    sprof42_profile_free(p);
}

/* The encoder judges a specimen with short names, and the test judges the text itself. */
static void text_is_written_for_the_releases_that_read_it(void **state) {
    (void)state;
    each_vector(4096, write_text_for_each_release);
    require(texts_written > 1000 && texts_refused > 100, "%zu written, %zu refused", texts_written,
            texts_refused);
}

static bool count_bytes(void *total, const void *bytes, size_t size) {
    (void)bytes;
    *(size_t *)total += size;
    return true;
}

static void judging_text_does_not_hold_it(void **state) {
    (void)state;
    enum {
        USES = 2000,
        NAME_BYTES = 100000
    };
    static char long_name[NAME_BYTES + 1];
    memset(long_name, 'x', NAME_BYTES);
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_caller(b, NAME("main"), AT(1, 0));
    sprof42_builder_function(b, NAME("f"), USES, 0);
    for (uint32_t line = 1; line <= USES; line++) {
        sprof42_builder_record(b, AT(line, 0), 1);
        sprof42_builder_target(b, NAME(long_name), 1);
    }
    struct sprof42_profile *p = finish(b);
    size_t written = 0;
    options.consumer = consumer("llvm-13");
    expect_status("refused",
                  sprof42_encode_to(p, SPROF42_EXT103, 0, &options, count_bytes, &written),
                  SPROF42_REFUSED);
    expect_mention("advice", seen[0].message, "; text would do");
    expect_status("text", sprof42_encode_to(p, SPROF42_TEXT, 0, &options, count_bytes, &written),
                  SPROF42_OK);
    require(written > (size_t)USES * NAME_BYTES && heap.peak < 4 << 20,
            "%zu bytes for a text of %zu", heap.peak, written);
    sprof42_profile_free(p);
}

static void what_is_no_format_has_no_family_and_no_reader(void **state) {
    (void)state;
    struct sprof42_info info = {.verdict = SPROF42_OK, .format = (enum sprof42_format)1000};
    assert_int_equal(sprof42_format_family_of(info.format), SPROF42_FAMILY_NONE);
    assert_false(sprof42_consumer_reads(consumer("llvm-22"), &info));
}

static void hashed_names_are_written_as_text_for_a_release(void **state) {
    (void)state;
    struct sprof42_profile *p =
        through(parse("main:1:0\n 1: 1 main:1\n"), SPROF42_EXT103, SPROF42_ENCODE_MD5);
    struct blob file;
    options.consumer = consumer("llvm-22");
    options.tolerance = SPROF42_LOSSY;
    expect_status("encode", encode(p, SPROF42_TEXT, 0, &file), SPROF42_OK);
    expect_bytes("text", file, blob_text(MAIN_DECIMAL ":1:0\n 1: 1 " MAIN_DECIMAL ":1\n"));
    sprof42_profile_free(p);
}

static void limits_do_not_apply_to_the_output(void **state) {
    (void)state;
    struct sprof42_profile *p = parse("main:2:0\n 1: foo:2\n  1: bar:2\n");
    struct blob file;
    options.consumer = consumer("llvm-22");
    options.max_input = options.max_inflated = options.max_depth = options.max_name = 1;
    expect_status("encode", encode(p, SPROF42_EXT103, SPROF42_ENCODE_COMPRESS, &file), SPROF42_OK);
    expect_findings("encode", "");
    free(file.data);
    sprof42_profile_free(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(text_is_written_for_the_releases_that_read_it),
        TEST(judging_text_does_not_hold_it),
        TEST(limits_do_not_apply_to_the_output),
        TEST(what_is_no_format_has_no_family_and_no_reader),
        TEST(hashed_names_are_written_as_text_for_a_release),
        TEST(only_measured_releases_are_known),
        TEST(a_file_is_read_by_a_range_of_releases),
        TEST(only_a_checksum_at_one_space_tells_llvm_of_probes),
        TEST(each_release_gets_its_own_dialect),
        TEST(a_refusal_says_what_would_do),
        TEST(each_release_has_a_format_that_it_reads),
        TEST(what_gcc_misreads_fails_and_is_mended),
        TEST(preserving_mends_nothing),
        TEST(gcc_16_gets_one_path_for_each_base_name),
        TEST(no_gcc_reads_a_count_of_61_bits),
        TEST(names_that_clang_never_looks_up_are_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
