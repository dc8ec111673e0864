/* The GCC format's versions 1 and 3: their bytes, and the files and timestamps of version 3. */
#include "fixture.h"

#define ZERO64 "00000000 00000000 "
#define ONE64 "01000000 00000000 "
#define FIVE64 "05000000 00000000 "
#define UNKNOWN "ffffffff "

/* The pieces of a file of version 3 with the profile "f:5:1\n 1: 5\n". */
#define HEADER "'adcg' 03000000 00000000 "
#define SUMMARY "000000a8" FIVE64 FIVE64 ONE64 ONE64 ONE64 ONE64 "3f420f00" FIVE64 ONE64
#define STRINGS "000000aa 05000000 " /* at 0x54 */
#define PATH(letter) "04000000 '" letter ".c' 00 "
#define EMPTY_NAME "01000000 00 "
#define F_NAME "02000000 'f' 00 "
#define F_IN_A STRINGS "01000000" PATH("a") "02000000" EMPTY_NAME UNKNOWN F_NAME "00000000 "
#define FUNCTIONS "000000ac 0a000000 01000000" ONE64
#define STAMP "07000000 00000000 "
#define BODY "01000000 01000000 00000000 00000100 00000000" FIVE64
#define MODULES "000000ae 01000000 00000000 "
#define REST FUNCTIONS STAMP BODY MODULES

/* What every file here has, since its summary has one cutoff and it ends after the modules. */
static bool is_shortening(const struct sighting *sighting) {
    return strstr(sighting->message, "expected the working set") ||
           strstr(sighting->label, "SUMMARY-OLD");
}

static void forget_shortenings(void) {
    size_t kept = 0;
    for (size_t i = 0; i < seen_count; i++)
        if (!is_shortening(&seen[i]))
            seen[kept++] = seen[i];
    seen_count = kept;
}

static void version_3_is_judged(void **state) {
    (void)state;
    static const struct {
        const char *name, *hex;
        enum sprof42_status status;
        const char *findings;
    } cases[] = {
        {"sound", HEADER SUMMARY F_IN_A REST, SPROF42_OK, ""},
        {"no modules", HEADER SUMMARY F_IN_A FUNCTIONS STAMP BODY, SPROF42_MALFORMED,
         "FILE-TRUNCATED@0xb7"},
        {"a file past the table",
         HEADER SUMMARY STRINGS "00000000 02000000" EMPTY_NAME UNKNOWN F_NAME "00000000" REST,
         SPROF42_MALFORMED, "NAME-INDEX@0x73"},
        {"a path without its NUL", HEADER SUMMARY STRINGS "01000000 03000000 'a.c' 00000000",
         SPROF42_MALFORMED, "GCOV-STRING@0x60"},
        {"paths out of order, one unused",
         HEADER SUMMARY STRINGS "02000000" PATH("b") PATH("a") "02000000" EMPTY_NAME UNKNOWN F_NAME
                                                               "01000000" REST,
         SPROF42_OK, "GCOV-LAYOUT@0x68 GCOV-LAYOUT@0x60"},
        {"a file on the unused name 0",
         HEADER SUMMARY STRINGS "01000000" PATH("a") "02000000" EMPTY_NAME
                                                     "00000000" F_NAME UNKNOWN REST,
         SPROF42_OK, "GCOV-LAYOUT@0x6c"},
        {"a name with two files",
         HEADER SUMMARY "000000aa 07000000 01000000" PATH("a") "03000000" EMPTY_NAME UNKNOWN F_NAME
                                                               "00000000" F_NAME UNKNOWN REST,
         SPROF42_INVALID, "GCOV-LAYOUT@0x7f DUP-FILE@0x85"},
        {"a wrong greatest count, by which GCC scales",
         HEADER "000000a8" FIVE64 ONE64 ONE64 ONE64 ONE64 ONE64 "3f420f00" FIVE64 ONE64 F_IN_A REST,
         SPROF42_INVALID, "SUMMARY-MISMATCH@0x18"},
        {"more cutoffs than bytes",
         HEADER "000000a8" ZERO64 ZERO64 ZERO64 ZERO64 ZERO64 UNKNOWN UNKNOWN, SPROF42_MALFORMED,
         "FILE-TRUNCATED@0x38"},
    };
    EACH (i, cases) {
        struct blob file = blob_hex(cases[i].hex);
        expect_status(cases[i].name, check(blob_copy(file), NULL), cases[i].status);
        forget_shortenings();
        expect_findings(cases[i].name, cases[i].findings);
        if (cases[i].status == SPROF42_OK) {
            struct sprof42_profile *p = decode(blob_copy(file));
            expect_bytes(cases[i].name, encoded(p, SPROF42_GCOV3, SPROF42_ENCODE_PRESERVE),
                         blob_copy(file));
            expect_profile(cases[i].name, p, "f:5:1\n 1: 5\n");
        }
        free(file.data);
    }
}

static void other_layouts_under_the_number_3_are_named(void **state) {
    (void)state;
    static const struct {
        const char *hex, *mention;
    } cases[] = {
        {HEADER F_IN_A FUNCTIONS BODY MODULES, "paths, but no summary and no timestamps"},
        {HEADER SUMMARY F_IN_A FUNCTIONS BODY MODULES, "paths and a summary, but no timestamps"},
        {HEADER STRINGS "02000000" EMPTY_NAME F_NAME FUNCTIONS BODY, "layout of GCC AutoFDO 2"},
        {HEADER STRINGS "02000000 01000000 00000000 01000000 'f' 000000" FUNCTIONS BODY,
         "padded strings"},
        {"'adcg' 02000000 00000000" SUMMARY F_IN_A REST, "layout of GCC AutoFDO 3"},
    };
    EACH (i, cases) {
        seen_count = 0;
        expect_status(cases[i].mention, check(blob_hex(cases[i].hex), NULL), SPROF42_MALFORMED);
        expect_text(cases[i].mention, seen[seen_count - 1].label, "FILE-MISLABELLED@0x4");
        expect_mention("the cause", seen[seen_count - 1].message, cases[i].mention);
    }
}

static void version_1_pads_each_name_with_one_to_four_nuls(void **state) {
    (void)state;
    struct sprof42_profile *p = parse("a:0:0\nbc:0:0\ndef:0:0\nghij:0:0\n");
    struct blob file = encoded(p, SPROF42_GCOV1, 0);
    struct blob start = blob_hex("'adcg' 01000000 00000000 000000aa 0c000000 05000000"
                                 "01000000 00000000 01000000 'a' 000000 01000000 'bc' 0000"
                                 "01000000 'def' 00 02000000 'ghij' 00000000 000000ac");
    file.size = start.size;
    expect_bytes("the names", file, start);
    sprof42_profile_free(p);
}

/* The function f, which calls g. A NULL path is an unknown file. */
static struct sprof42_profile *f_calls_g(const char *f_path, const char *g_path,
                                         uint64_t timestamp) {
    struct sprof42_builder *b = sprof42_builder_new(&options);
    if (g_path)
        sprof42_builder_file(b, NAME("g"), NAME(g_path));
    sprof42_builder_function(b, NAME("f"), 5, 1);
    sprof42_builder_record(b, AT(1, 0), 5);
    sprof42_builder_file(b, NAME("unused"), NAME("unused.c"));
    sprof42_builder_target(b, NAME("g"), 5);
    sprof42_builder_timestamp(b, timestamp);
    if (f_path)
        sprof42_builder_file(b, NAME("f"), NAME(f_path));
    return finish(b);
}

/* "f=a.c@7 g=?": the first function and its first call target. Frees the profile. */
static void expect_sources(const char *row, struct sprof42_profile *p, const char *expected) {
    struct sprof42_view view = sprof42_profile_view(p);
    const struct sprof42_instance *f = &view.instances[view.functions[0].instance];
    uint32_t g = view.targets[view.records[f->first_record].first_target].name;
    struct sprof42_name paths[] = {sprof42_profile_file(p, f->name), sprof42_profile_file(p, g)};
    EACH (i, paths)
        paths[i] = paths[i].text ? paths[i] : NAME("?");
    char found[128];
    snprintf(found, sizeof found, "f=%.*s@%" PRIu64 " g=%.*s", (int)paths[0].size, paths[0].text,
             sprof42_profile_timestamp(p, 0), (int)paths[1].size, paths[1].text);
    expect_text(row, found, expected);
    sprof42_profile_free(p);
}

static void files_and_timestamps_survive_version_3(void **state) {
    (void)state;
    static const struct {
        const char *f, *g;
        uint64_t timestamp;
        uint32_t features;
        const char *sources;
    } cases[] = {
        {NULL, NULL, 0, 0, "f=?@0 g=?"},
        {"z.c", "a/b.c", 0, SPROF42_FILES, "f=z.c@0 g=a/b.c"},
        {"", NULL, 0, SPROF42_FILES, "f=@0 g=?"},
        {NULL, NULL, UINT64_MAX, SPROF42_TIMESTAMPS, "f=?@" MAX64 " g=?"},
        {"a.c", "a.c", 7, SPROF42_FILES | SPROF42_TIMESTAMPS, "f=a.c@7 g=a.c"},
    };
    EACH (i, cases) {
        struct sprof42_profile *p = f_calls_g(cases[i].f, cases[i].g, cases[i].timestamp);
        struct sprof42_info info;
        struct blob file;
        expect_number(cases[i].sources, sprof42_profile_view(p).features, cases[i].features);
        expect_status(cases[i].sources, encode(p, SPROF42_GCOV3, 0, &file), SPROF42_OK);
        expect_status(cases[i].sources, check(blob_copy(file), &info), SPROF42_OK);
        expect_findings(cases[i].sources, "");
        expect_number(cases[i].sources, info.features, cases[i].features);
        expect_sources("built", p, cases[i].sources);
        expect_sources("read back", decode(file), cases[i].sources);
    }
}

static void every_other_format_names_them_as_losses(void **state) {
    (void)state;
    struct sprof42_profile *p = f_calls_g("a.c", NULL, 7);
    for (enum sprof42_format format = 0; sprof42_format_facts(format); format++) {
        const char *name = sprof42_format_facts(format)->name;
        struct blob file;
        if (!sprof42_format_facts(format)->writable || format == SPROF42_GCOV3)
            continue;
        expect_status(name, encode(p, format, 0, &file), SPROF42_REFUSED);
        expect_findings(name, "LOSS-FEATURE LOSS-FEATURE");
        expect_mention(name, seen[0].message, "source files");
        expect_mention(name, seen[1].message, "timestamps");
        expect_sources(name, decode(encoded(p, format, 0)), "f=?@0 g=?");
    }
    expect_sources("the profile itself", p, "f=a.c@7 g=?");
}

static void a_merge_keeps_the_first_file_and_the_earliest_time(void **state) {
    (void)state;
    static const struct {
        const char *paths[2];
        uint64_t timestamps[2];
        enum sprof42_status status;
        const char *findings, *sources;
    } cases[] = {
        {{"a.c", "a.c"}, {9, 7}, SPROF42_OK, "", "f=a.c@7 g=g.c"},
        {{NULL, "a.c"}, {0, 7}, SPROF42_OK, "", "f=a.c@7 g=g.c"},
        {{"a.c", NULL}, {7, 0}, SPROF42_OK, "", "f=a.c@7 g=g.c"},
        {{"x/a.c", "y/a.c"}, {7, 9}, SPROF42_OK, "LOSS-DETAIL", "f=x/a.c@7 g=g.c"},
        {{"a.c", "b.c"}, {0, 0}, SPROF42_REFUSED, "LOSS-FILE", "f=a.c@0 g=g.c"},
    };
    EACH (i, cases) {
        for (int lossy = 0; lossy < 2; lossy++) {
            struct sprof42_profile *sum =
                f_calls_g(cases[i].paths[0], NULL, cases[i].timestamps[0]);
            struct sprof42_profile *p = f_calls_g(cases[i].paths[1], "g.c", cases[i].timestamps[1]);
            options.tolerance = lossy ? SPROF42_LOSSY : SPROF42_EXACT;
            enum sprof42_status status = sprof42_merge(sum, p, 3, &options);
            expect_status(cases[i].sources, status, lossy ? SPROF42_OK : cases[i].status);
            expect_findings(cases[i].sources, cases[i].findings);
            sprof42_profile_free(p);
            if (status == SPROF42_OK)
                expect_sources("the sum", through(sum, SPROF42_GCOV3, 0), cases[i].sources);
            else
                sprof42_profile_free(sum);
        }
    }
}

static void print_source_difference(void *lines, const struct sprof42_difference *d) {
    blob_print(lines, "%s %s [%s] %d:%" PRIu64 " %d:%" PRIu64 "\n", d->what, d->function, d->name,
               d->present[0], d->value[0], d->present[1], d->value[1]);
}

static void diff_compares_them(void **state) {
    (void)state;
    static const struct {
        uint32_t ignore;
        const char *differences;
    } cases[] = {
        {SPROF42_TIMESTAMPS, "file f [a.c] 1:0 0:0\nfile f [b.c] 0:0 1:0\nfile g [a.c] 0:0 1:0\n"},
        {SPROF42_FILES, "timestamp f [] 1:7 1:9\n"},
        {SPROF42_FILES | SPROF42_TIMESTAMPS, ""},
    };
    struct sprof42_profile *a = f_calls_g("a.c", NULL, 7), *b = f_calls_g("b.c", "a.c", 9);
    uint64_t count;
    EACH (i, cases) {
        struct blob lines = {0};
        options.context = &lines;
        expect_status(
            "diff", sprof42_diff(a, b, cases[i].ignore, &options, print_source_difference, &count),
            SPROF42_OK);
        blob_add(&lines, "", 1);
        expect_text("differences", (const char *)lines.data, cases[i].differences);
        free(lines.data);
    }
    expect_status("counting", sprof42_diff(a, b, 0, NULL, NULL, &count), SPROF42_OK);
    expect_number("three files and a timestamp", count, 4);
    expect_status("itself", sprof42_diff(b, b, 0, NULL, NULL, &count), SPROF42_OK);
    expect_number("itself", count, 0);
    sprof42_profile_free(b);
    b = parse("other:1:0\n");
    expect_status("other names", sprof42_diff(a, b, 0, NULL, NULL, &count), SPROF42_OK);
    expect_number("only the two functions differ", count, 2);
    sprof42_profile_free(a);
    sprof42_profile_free(b);
}

static void a_file_for_a_name_that_cannot_be_is_misuse(void **state) {
    (void)state;
    struct sprof42_profile *p;
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_file(b, HASH(0), NAME("a.c"));
    expect_status("finish", sprof42_builder_finish(b, &p), SPROF42_MISUSE);
    expect_findings("finish", "BUILDER-CALL");
}

static void the_builder_refuses_what_no_file_could_hold(void **state) {
    (void)state;
    static const struct {
        struct sprof42_name path;
        enum sprof42_status status;
    } cases[] = {{{"a\0b", 3, 0}, SPROF42_MISUSE},
                 {{NULL, 0, 1}, SPROF42_MISUSE},
                 {{"a-long-path.c", 13, 0}, SPROF42_LIMIT}};
    struct sprof42_profile *p;
    options.max_name = 12;
    EACH (i, cases) {
        struct sprof42_builder *b = sprof42_builder_new(&options);
        sprof42_builder_file(b, NAME("f"), cases[i].path);
        expect_status("path", sprof42_builder_finish(b, &p), cases[i].status);
    }
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_timestamp(b, 1);
    expect_status("a timestamp without a function", sprof42_builder_finish(b, &p), SPROF42_MISUSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(version_3_is_judged),
        TEST(other_layouts_under_the_number_3_are_named),
        TEST(version_1_pads_each_name_with_one_to_four_nuls),
        TEST(files_and_timestamps_survive_version_3),
        TEST(every_other_format_names_them_as_losses),
        TEST(a_merge_keeps_the_first_file_and_the_earliest_time),
        TEST(diff_compares_them),
        TEST(a_file_for_a_name_that_cannot_be_is_misuse),
        TEST(the_builder_refuses_what_no_file_could_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
