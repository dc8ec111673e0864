/* Each limit at its boundary, and the memory bound on the densest inputs. */
#include "fixture.h"

static void a_limit_holds_in_every_format(void **state) {
    (void)state;
    static const struct {
        const char *name, *text, *rule; /* each needs a limit of 3 */
        enum sprof42_format last;       /* of the formats below that can hold it */
    } cases[] = {
        {"inlinees", "f:0:0\n 1: f:0\n  1: f:0\n   1: f:0\n", "LIMIT-DEPTH", SPROF42_GCOV2},
        {"nested metadata", "f:0:0\n 1: f:0\n  1: f:0\n   1: f:0\n !Attributes: 1\n", "LIMIT-DEPTH",
         SPROF42_EXT103},
        {"frames", "[f:1 @ f:1 @ f]:0:0\n", "LIMIT-DEPTH", SPROF42_EXT103},
        {"a function's name", "abc:0:0\n", "LIMIT-NAME", SPROF42_GCOV2},
        {"an inlinee's name", "f:0:0\n 1: abc:0\n", "LIMIT-NAME", SPROF42_GCOV2},
        {"a target's name", "f:0:0\n 1: 0 abc:0\n", "LIMIT-NAME", SPROF42_GCOV2},
        {"a frame's name", "[abc:1 @ f]:0:0\n", "LIMIT-NAME", SPROF42_EXT103},
    };
    static const enum sprof42_format formats[] = {SPROF42_TEXT, SPROF42_EXT103, SPROF42_RAW102,
                                                  SPROF42_RAW103, SPROF42_GCOV2};
    EACH (i, cases) {
        struct sprof42_profile *p = parse(cases[i].text);
        for (size_t f = 0; f == 0 || formats[f - 1] != cases[i].last; f++) {
            options.max_depth = options.max_name = 3;
            expect_status(cases[i].name, check(encoded(p, formats[f], 0), NULL), SPROF42_OK);
            expect_findings(cases[i].name, "");
            options.max_depth = options.max_name = 2;
            expect_status(cases[i].name, check(encoded(p, formats[f], 0), NULL), SPROF42_LIMIT);
            require(seen_count > 0, "%s: no finding", cases[i].name);
            for (; seen_count > 0; seen_count--) {
                expect_text(cases[i].name, seen[seen_count - 1].finding.rule->id, cases[i].rule);
                expect_mention(cases[i].name, seen[seen_count - 1].message, "limit of 2");
            }
        }
        sprof42_profile_free(p);
    }
}

static void sizes_are_limited_to_the_byte(void **state) {
    (void)state;
    options.max_input = 6;
    expect_status("at the limit", check(blob_text("f:1:0\n"), NULL), SPROF42_OK);
    expect_status("above it", check(blob_text("f:10:0\n"), NULL), SPROF42_LIMIT);
    expect_findings("input", "LIMIT-INPUT");

    struct sprof42_profile *p = parse(EXAMPLE);
    options.max_input = 0;
    options.max_inflated = 85 + 18 + 1 + 36 + 5; /* its sections */
    expect_status("all sections", check(encoded(p, SPROF42_EXT103, SPROF42_ENCODE_COMPRESS), NULL),
                  SPROF42_OK);
    options.max_inflated--;
    expect_status("one byte less", check(encoded(p, SPROF42_EXT103, SPROF42_ENCODE_COMPRESS), NULL),
                  SPROF42_LIMIT);
    expect_number("findings", seen_count, 1);
    expect_mention("inflated", seen[0].message, "145 bytes, above the limit of 144");

    assert_int_equal(sprof42_profile_add_symbol(p, NAME("symbol")), SPROF42_OK);
    fixture_reset();
    options.max_name = 5;
    expect_status("a symbol", check(encoded(p, SPROF42_EXT103, 0), NULL), SPROF42_LIMIT);
    expect_findings("a symbol", "LIMIT-NAME@0x17e");
    sprof42_profile_free(p);
}

/* A file of `size` bytes whose one section claims to inflate to `plain`. Its stream is damaged, so
 * it is malformed if the limit lets the library look. */
static struct blob claiming(uint64_t plain, size_t size) {
    struct blob file = blob_sections((struct piece[]){{3, 1, ""}, {0}});
    uint64_t section = size - file.size, numbers[] = {plain, section - 10};
    for (unsigned byte = 0; byte < 8; byte++)
        file.data[file.size - 8 + byte] = (uint8_t)(section >> 8 * byte);
    EACH (i, numbers)
        for (unsigned byte = 0; byte < 5; byte++)
            blob_add(&file,
                     &(uint8_t){(uint8_t)((numbers[i] >> 7 * byte & 0x7f) | (byte < 4 ? 0x80 : 0))},
                     1);
    void *zeros = calloc(size - file.size, 1);
    require(zeros, "out of memory");
    blob_add(&file, zeros, size - file.size);
    free(zeros);
    return file;
}

static void a_small_file_may_not_inflate_far(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t size;
        uint64_t option, limit;
    } cases[] = {
        {"32 MiB for any file", 200000, 0, 32 << 20},
        {"100 times the file", 400000, 0, 40000000},
        {"the option alone, if it is set", 200000, 150000000, 150000000},
    };
    EACH (i, cases) {
        for (uint64_t above = 0; above < 2; above++) {
            fixture_reset();
            options.max_inflated = cases[i].option;
            enum sprof42_status status =
                check(claiming(cases[i].limit + above, cases[i].size), NULL);
            bool limited = false;
            for (size_t n = 0; n < seen_count; n++)
                limited |= strcmp(seen[n].finding.rule->id, "LIMIT-INFLATED") == 0;
            expect_number(cases[i].name, limited, above);
            require(above || status == SPROF42_MALFORMED, "%s: the stream was not read",
                    cases[i].name);
        }
    }
}

static struct blob repeated(const char *start, const char *unit, size_t times, const char *end) {
    struct blob file = blob_hex(start), piece = blob_hex(unit), tail = blob_hex(end);
    size_t size = file.size + times * piece.size;
    uint8_t *data = realloc(file.data, size);
    require(data, "out of memory");
    for (size_t at = file.size; at < size; at += piece.size)
        memcpy(data + at, piece.data, piece.size);
    file = (struct blob){data, size};
    blob_add(&file, tail.data, tail.size);
    free(piece.data);
    free(tail.data);
    return file;
}

static void the_default_limits_are_as_stated(void **state) {
    (void)state;
    for (size_t extra = 0; extra < 2; extra++) {
        enum sprof42_status status = extra ? SPROF42_LIMIT : SPROF42_OK;
        expect_status(
            "depth",
            check(repeated(RAW102_F "00", "00 00 00 01 01 00", 1000 + extra, "00 00 00 00"), NULL),
            status);
        expect_findings("depth", extra ? "LIMIT-DEPTH@0x1782" : "");
        expect_status("name",
                      check(repeated("'f'", "'f'", (1 << 20) - 1 + extra, "':1:0' 0a"), NULL),
                      status);
        expect_findings("name", extra ? "LIMIT-NAME@1:1" : "");
    }
}

/* At this depth, recursion would overflow a stack of 8 MiB. */
static void nothing_recurses_on_depth(void **state) {
    (void)state;
    struct blob file = repeated(RAW102_F "00", "00 00 00 01 01 00", 200000, "00 00 00 00"), out;
    struct sprof42_profile *p, *sum = finish(sprof42_builder_new(&options));
    uint64_t differences;
    options.max_depth = UINT32_MAX;
    expect_status("decode", sprof42_decode(file.data, file.size, &options, NULL, &p), SPROF42_OK);
    expect_status("merge", sprof42_merge(sum, p, 1, &options), SPROF42_OK);
    expect_status("diff", sprof42_diff(sum, p, 0, &options, NULL, &differences), SPROF42_OK);
    expect_number("differences", differences, 0);
    expect_status("encode", encode(sum, SPROF42_RAW102, 0, &out), SPROF42_OK);
    expect_bytes("the same bytes", out, file);
    sprof42_profile_free(p);
    sprof42_profile_free(sum);
}

static void memory_stays_within_the_bound(void **state) {
    (void)state;
    static const struct {
        const char *name, *start, *unit; /* a0 8d 06 is 100000 */
    } cases[] = {
        {"empty names", RAW_MAGIC "66 a08d06", "00"},
        {"functions", RAW102_F, "00 00 00 00 00"},
        {"targets", RAW102_F "00 00 00 01 00 00 00 a08d06", "00 00"},
        {"inlinees", RAW102_F "00 00 00 00 a08d06", "00 00 00 00 00 00"},
        {"cutoffs", RAW_MAGIC "67 00 00 00 00 00 a08d06", "00 00 00"},
        {"headers", "'f:1:1' 0a", "':1:1' 0a"},
        {"targets in text", "'f:1:1' 0a ' 1: 1'", "' a:1'"},
    };
    options.on_finding = NULL;
    options.tolerance = SPROF42_LOSSY;
    EACH (i, cases) {
        struct blob file = repeated(cases[i].start, cases[i].unit, 100000, "");
        struct sprof42_profile *p;
        heap.peak = 0;
        if (sprof42_decode(file.data, file.size, &options, NULL, &p) == SPROF42_OK)
            sprof42_profile_free(p);
        require(heap.peak > file.size && heap.peak <= SPROF42_MEMORY_BOUND(file.size),
                "%s: %zu bytes for an input of %zu", cases[i].name, heap.peak, file.size);
        free(file.data);
    }
}

static void the_limit_on_input_holds_with_no_listener(void **state) {
    (void)state;
    options.on_finding = NULL;
    options.max_input = 5;
    expect_status("6 bytes", check(blob_text("f:0:0\n"), NULL), SPROF42_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_limit_on_input_holds_with_no_listener),
        TEST(a_limit_holds_in_every_format),
        TEST(sizes_are_limited_to_the_byte),
        TEST(the_default_limits_are_as_stated),
        TEST(nothing_recurses_on_depth),
        TEST(memory_stays_within_the_bound),
        TEST(a_small_file_may_not_inflate_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
