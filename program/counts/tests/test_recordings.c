/* From the text of a recording to the program's addresses. */
#include "program/counts/tests/sketch.h"

struct example {
    const char *text, *expected;
};

/* The error, or the tallies as "RANGE-END:COUNT ADDRESS:COUNT/PERIODS FROM->TO:COUNT", and then how
 * many ranges and addresses lay elsewhere. */
static const char *tallied(const char *text) {
    const char *said = read_anew(text), *joints[TALLY_KINDS] = {"-", NULL, "->"};
    if (said)
        return said;
    said = "";
    uint64_t elsewhere = sketch.recording->seen[RANGES] + sketch.recording->seen[ADDRESSES];
    for (int kind = 0; kind < TALLY_KINDS; kind++) {
        for (size_t i = 0; i < sketch.recording->tallies[kind].count; i++) {
            struct tallied item = sketch.recording->tallies[kind].items[i];
            uint64_t count = item.weight.by[BY_SAMPLES], periods = item.weight.by[BY_PERIODS];
            said = FORMAT("%s %" PRIx64 "%s:%" PRIu64 "%s", said, item.pair.first,
                          joints[kind] ? FORMAT("%s%" PRIx64, joints[kind], item.pair.second) : "",
                          count, periods == count ? "" : FORMAT("/%" PRIu64, periods));
            elsewhere -= kind == BRANCHES ? 0 : count;
        }
    }
    said = elsewhere ? FORMAT("%s elsewhere:%" PRIu64, said, elsewhere) : said;
    return said + (*said == ' ');
}

/* An expected text that starts with "rec" is the start of an error. */
static void expect(const char *text, const char *expected) {
    const char *found = tallied(text);
    size_t size = strlen(expected) + (strncmp(expected, "rec", 3) != 0);
    if (strncmp(found, expected, size) != 0)
        fail_msg("%.400s\ngives '%s', not '%s'", text, found, expected);
}

#define EXPECT_ALL(before, examples)                                                               \
    EACH (i, examples)                                                                             \
    expect(FORMAT("%s%s", before, (examples)[i].text), (examples)[i].expected)

#define MAP(pid, range, file, path)                                                                \
    "PERF_RECORD_MMAP2 " pid "/" pid ": [" range " " file "]: r-xp " path "\n"
#define APP(pid, range) MAP(pid, range, "fe:00 1 0", "/srv/app")
/* 5110 is 110 in process 7, and 210 in process 8 or if the sample names no process. */
#define TWO_PROCESSES APP("7", "0x5000(0x1000) @ 0") APP("8", "0x5000(0x1000) @ 0x100")
#define BRANCH_PAIR "0x5130/0x5140/P 0x5100/0x5110/P\n"

/* ---- perf script ---- */

static void fields_get_their_meaning_from_their_place(void **state UNUSED) {
    static const struct example examples[] = {
        {" 5110", "210:1"},
        {" 7 5aAf", "aaf:1"},
        {" 7\t5110 \t", "110:1"},
        {" 7\r5110\r\n \t\r\n#\n", "110:1"},
        {" 7 1000 5110", "110:1/1000"},
        {" 7/9 1000 5110\n 7 30 5110", "110:2/1030"},
        {" -1 1000 5110", "210:1/1000"},
        {" 99 5110", "210:1"},
        {" [003] 5110", "210:1"},
        {" 1.5: 5110", "210:1"},
        {" 7 1.5: 5110", "110:1"},
        {" 7 0.5: 1000 5110", "110:1/1000"},
        {" 7 9.5: 1000 5110", "110:1/1000"},
        {" 7 1.5: 8 1000 5110", "110:1/1000"},
        {" 7 cycles: 5110", "110:1"},
        {" 7 1000 mem.loads: 5110 5120", "110:1/1000"},
        {" 7 1000 9p:read: 5110", "110:1/1000"},
        {"app 8 7 [003] 1.5: 1000 cycles:u: 5110 f (/srv/app)", "110:1/1000"},
        {"app 1 2 3 7 1.5: 5110", "110:1"},
        {"app 8 x 7 cycles: 5110", "110:1"},
        {" 7 5110 add (/srv/app1)", "110:1"},
        {" 7 5110 2nd x1", "110:1"},
        {" 7 0x5110", "110:1"},
        {"3\n 7 1000 5110\n 7 5120", "110:3/3000 120:1"},
        {" 7 5110\n3\n 7 5120", "110:1 120:3"},
        {"0\n 7 5110", ""},
        {"app 7 5110", "rec:3: found 'app 7 5110', expected a list of ranges, or"},
        {" f", "rec:3: found ' f', expected a list"},
        {" 7 cycles: x", "rec:3: found 'x', expected a hexadecimal address"},
        {" 7 cycles:\n\n 7 5110", "rec:3: the sample has no address"},
    };
    EXPECT_ALL(TWO_PROCESSES, examples);
    expect("3\n 110", "110:3");
    expect("3\n -1 110", "110:3");
}

static void branches_belong_to_the_sample_before_a_call_chain(void **state UNUSED) {
    symbol("g", 0x140, 0x10);
    described("h", 0x240);
    static const struct example examples[] = {
        {" 7 1000 5000 " BRANCH_PAIR, "110-130:1/1000 130->140:1/1000"},
        {" 7\n\t10\n\t20\n " BRANCH_PAIR, "110-130:1 130->140:1"},
        {" 7 1000 cycles:\n\t10\n " BRANCH_PAIR, "110-130:1/1000 130->140:1/1000"},
        {"3\n\t10\n " BRANCH_PAIR, "210-230:3 230->240:3"},
        {"3\n" BRANCH_PAIR, "210-230:3 230->240:3"},
        {" 7\n\t10\n " BRANCH_PAIR " " BRANCH_PAIR, "110-130:1 210-230:1 130->140:1 230->240:1"},
        {" 7 5120\n " BRANCH_PAIR, "210-230:1 120:1 230->240:1"},
        {" 0x1/0x1/P\n 7\n\t10\n 5000 " BRANCH_PAIR, "210-230:1 230->240:1 elsewhere:1"},
        {" 0x1/0x1/P\n 7\n\t10\n cycles: " BRANCH_PAIR, "210-230:1 230->240:1 elsewhere:1"},
        {" 0x1/0x1/P\n 7 5120\n\t10\n", "elsewhere:1"},
        {" 7\n\t10\n [003]\n", "rec:3: the sample has a call chain"},
        {" 0x1/0x1/P /0x1/P", "rec:3: found '/0x1/P', expected a branch"},
        {" 0x1//P", "rec:3: found '0x1//P', expected a branch"},
        {" 0x1/0x1", "rec:3: found '0x1/0x1', expected a branch"},
    };
    EXPECT_ALL(TWO_PROCESSES, examples);
}

/* ---- Mappings ---- */

static void a_mapping_holds_from_its_first_byte_to_its_last(void **state UNUSED) {
    static const struct example examples[] = {
        {" 7 4fff\n 7 5000\n 7 50ff\n 7 5100\n", "200:1 2ff:1 elsewhere:2"},
        {MAP("7", "0x4000(0x1001) @ 0", "0", "/lib") " 7 5000\n 7 5001\n", "201:1 elsewhere:1"},
        {MAP("7", "0x50ff(0x1000) @ 0", "0", "/lib") " 7 50fe\n 7 50ff\n", "2fe:1 elsewhere:1"},
        {MAP("8", "0x5000(0x1000) @ 0", "0", "/lib") " 7 5000\n 5001\n", "200:1 201:1"},
        {"PERF_RECORD_FORK(7:9):(7:7)\nPERF_RECORD_FORK(8:8):(7:7)\n" APP(
             "7", "0x5000(0x100) @ 0x300") " 8 5000\n 9 5001\n",
         "200:1 301:1"},
    };
    EXPECT_ALL(APP("7", "0x5000(0x100) @ 0x200"), examples);
}

static void a_process_keeps_its_latest_256_mappings(void **state UNUSED) {
    const char *text = APP("7", "0x5000(0x100) @ 0x200");
    for (int i = 1; i < 256; i++)
        text = FORMAT("%s" APP("7", "0x6000(0x100) @ 0x200"), text);
    expect(FORMAT("%s 7 5000\n" APP("7", "0x6000(0x100) @ 0") " 7 5001\n", text),
           "200:1 elsewhere:1");
}

static void an_event_needs_each_of_its_fields(void **state UNUSED) {
    static const char *const events[] = {
        "MMAP2 x/7: [0x5000(0x100) @ 0 0]: r-xp /srv/app",
        "MMAP2 7/7: [(0x100) @ 0 0]: r-xp /srv/app",
        "MMAP2 7/7: [0x5000() @ 0 0]: r-xp /srv/app",
        "MMAP2 7/7: [0x5000(0x100) @ ]: r-xp /srv/app",
        "MMAP2 7/7: [0x5000(0x100) @ 0 0 r-xp /srv/app",
        "FORK(:7):(7:7)",
        "FORK(7:):(7:7)",
        "FORK(7:7):(:7)",
        "COMM exec: app:",
    };
    EACH (i, events)
        expect(FORMAT("PERF_RECORD_%s", events[i]), "rec:1: found '");
}

static void the_program_is_known_by_build_id_or_else_by_name(void **state UNUSED) {
#define AS(file, path) MAP("7", "0x5000(0x1000) @ 0", file, path)
#define ANOTHER(id) "rec: it is a recording of another build: its build id is " id ", and /srv/app "
    static const struct recorded_build builds[] = {{"34", "/old/app"}, {"12ab", "/listed"}};
    static const struct example examples[] = {
        {AS("<12ab>", "/renamed") " 5110", "110:1"},
        {AS("<12ab00>", "/renamed") " 5110", "110:1"},
        {AS("0", "/listed") " 5110", "110:1"},
        {AS("<12ab>", "/old/app") " 5110", "110:1"},
        {AS("0", "app") AS("0", "app") " 5110", "110:1"},
        {AS("<>", "/x/app") " 5110", "110:1"},
        {AS("<34", "/x/app") " 5110", "110:1"},
        {AS("34>", "/x/app") " 5110", "110:1"},
        {AS("<34>", "/x/app") AS("<12ab>", "/y/app") " 5110", "110:1"},
        {AS("<12ab01>", "/x/app"), ANOTHER("12ab01") "has 12ab"},
        {AS("<12ac>", "/x/app"), ANOTHER("12ac")},
        {AS("0", "/old/app"), ANOTHER("34")},
        {AS("<56>", "/lib") AS("<78>", "/x/app") AS("<9a>", "/y/app"), ANOTHER("78")},
        {AS("<56>", "/lib") AS("0", "/myapp"), "rec: no process in it maps"},
    };
    sketch.source.builds = builds;
    sketch.source.build_count = ARRAY_SIZE(builds);
    sketch.program->layout.build_id = "12ab";
    EXPECT_ALL("", examples);
    sketch.program->layout.build_id = NULL;
    expect(AS("<00>", "/x/app"), ANOTHER("00") "has none");
}

static void only_a_movable_program_needs_mappings(void **state UNUSED) {
    expect(" 110", "110:1");
    sketch.base = BASE_INFERRED;
    expect(" 110", "rec: it has no mapping events");
    sketch.program->layout.is_fixed = true;
    expect(" 110", "110:1");
    expect(APP("7", "0x5000(0x1000) @ 0") " 110\n 5120", "120:1 elsewhere:1");
}

/* ---- Lists ---- */

static void lists_are_told_apart_by_their_items(void **state UNUSED) {
    symbol("f", 0x100, 0x40);
    static const struct example examples[] = {
        {"1\n \t 110-120:3\n\t1\n\t120->100:2\n", "110-120:3 120->100:2"},
        {"1\n110-120:3\n1\n130:9\n1\n120->100:2\n", "110-120:3 120->100:2"},
        {"1\n110-120:3\n0\n1\n110-120:4\n1\n120->100:2\n", "110-120:7 120->100:2"},
        {"1\n110-120:3\n0\n1\n120->100:2\n1\n110-120:4\n0\n0\n", "110-120:7 120->100:2"},
        {"0\n0\n0\n1\n110-120:4\n0\n0\n", "110-120:4"},
        {"0\n0\n0\n1\n120->100:2\n", "120->100:2"},
        {"0\n0\n", ""},
        {"2\n110-110:3\n120-120:4\n0\n", "110:3 120:4"},
        {"2\n110-110:3\n120-121:4\n0\n", "110-110:3 120-121:4"},
        {"0\n1\n110:3\n1\n110->104:1\n", "110-110:3"},
        {"2\n110-120:0\n10-120:5\n0\n", "elsewhere:5"},
        {"1\n110-120:18446744073709551615\n0", "110-120:18446744073709551615"},
        {"1\n110-120:3\n1\n130:9\n", "rec:4: the file ends before the length of the list of b"},
        {"1\n110-120:3\n0 0\n", "rec:3: found '0 0', expected the length of the next list"},
        {"1\n110-120:3\n2\n", "rec:3: the file ends after 0 of a list's 2 items"},
        {"0\n2\n110:3\n:4\n", "rec:4: found ':4', expected ADDRESS:COUNT"},
        {"0\n2\n1->2:3\n1-2:4\n", "rec:4: found '1-2:4', expected a branch"},
    };
    EXPECT_ALL("", examples);
    static const char *const wrong[] = {"-2:3",   "1-:3",
                                        "1:3",    "1-2",
                                        "1-2:3a", "1-2:18446744073709551616",
                                        "1-g:3",  "1-10000000000000000:3"};
    EACH (i, wrong)
        expect(FORMAT("2\n1-2:3\n%s\n0\n", wrong[i]),
               FORMAT("rec:3: found '%s', expected a range", wrong[i]));
}

static void each_base_is_found_and_each_segment_ends_at_its_size(void **state UNUSED) {
    struct layout *layout = &sketch.program->layout;
    layout->first_loaded = 0x10000;
    layout->segments.items[0] = (struct segment){0x1100, 0x12100, 0x800};
    POOL_ADD(&sketch.program->pool, layout->segments, (struct segment){0x3000, 0x20000, 0x100});
    static const struct example examples[] = {
        {"1\n12100-128ff:1\n0\n", "12100-128ff:1"},
        {"1\n100-8ff:1\n0\n", "12100-128ff:1"},
        {"1\n2100-28ff:1\n0\n0\n", "12100-128ff:1"},
        {"1\n1100-18ff:1\n0\n0\n", "12100-128ff:1"},
        {"1\n3000-30ff:1\n1\n3000:1\n0\n", "20000-200ff:1"},
        {"0\n0\n", ""},
        {"1\n100-8ff:1\n0\n0\n", "rec: its addresses do not fit the code of /srv/app"},
        {"1\n1100-18ff:1\n0\n", "rec: its addresses do not fit"},
        {"1\n120ff-128ff:1\n0\n", "rec: its addresses do not fit"},
        {"1\n12100-12900:1\n0\n", "rec: its addresses do not fit"},
    };
    sketch.base = BASE_INFERRED;
    EXPECT_ALL("", examples);
    assert_int_equal(base_address(finished(), BASE_FILE), 0x11000);
}

/* Items that differ in their first number. */
static const char *repeated(int count, unsigned first, const char *rest) {
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = FORMAT("%s %x%s:1", text, first + (unsigned)i, rest);
    return text;
}

static void a_base_must_fit_clearly_better_than_the_others(void **state UNUSED) {
    /* The numbers 0x1000 to 0x1fff are in the code with either base. */
    sketch.program->layout.segments.items[0] = (struct segment){0x1000, 0x1000, 0x2000};
    symbol("f", 0x1100, 0x100);
    symbol("g", 0x1200, 0x100);
    symbol("h", 0x2108, 0xf8);
    sketch.base = BASE_INFERRED;
    const char *virtual = "1800-1804:1", *code = "2800-2804:1", *none = "rec: its addresses do not",
               *both = "rec: its addresses fit the program in two ways; say where they count from, "
                       "with --addresses virtual or --addresses code";
    const struct {
        const char *expected;
        int only_virtual, only_code, virtual_calls, code_calls, crossing, backwards, leaving;
    } rows[] = {
        {both, .only_virtual = 0},
        {virtual, .only_virtual = 1},
        {both, .only_virtual = 2, .only_code = 1},
        {virtual, .only_virtual = 3, .only_code = 1},
        {code, .only_virtual = 1, .only_code = 3},
        {both, .virtual_calls = 3},
        {virtual, .virtual_calls = 4},
        {both, .virtual_calls = 1, .code_calls = 7},
        {code, .virtual_calls = 1, .code_calls = 8},
        {both, .only_virtual = 1, .only_code = 2, .virtual_calls = 4},
        {virtual, .only_virtual = 5, .crossing = 2},
        {none, .only_virtual = 15, .crossing = 3},
        {virtual, .only_virtual = 16, .crossing = 3},
        {none, .only_virtual = 15, .crossing = 4},
        {virtual, .only_virtual = 7, .backwards = 3, .leaving = 3},
    };
    EACH (i, rows) {
        const char *ranges =
            FORMAT("1800-1804:1%s%s%s%s%s", repeated(rows[i].crossing, 0x1110, "-1210"),
                   repeated(rows[i].backwards, 0x1810, "-1800"),
                   repeated(rows[i].leaving, 0x1810, "-9000"),
                   repeated(rows[i].only_virtual, 0x2800, "-2900"),
                   repeated(rows[i].only_code, 0x800, "-900"));
        const char *branches =
            FORMAT("1->1:1%s%s", repeated(rows[i].virtual_calls, 0x1000, "->1100"),
                   repeated(rows[i].code_calls, 0x1000, "->100"));
        const char *found = tallied(lists(ranges, branches));
        assert_string_equal(FORMAT("%zu: %.*s", i, (int)strlen(rows[i].expected), found),
                            FORMAT("%zu: %s", i, rows[i].expected));
    }
}

/* ---- Files ---- */

static void a_line_may_end_anywhere_in_the_buffer(void **state UNUSED) {
    for (int size = 65526; size <= 65537; size++)
        expect(FORMAT("%*s\n 120\n 130", size, "110"), "110:1 120:1 130:1");
    expect(FORMAT("%65536s", "110"), "110:1");
    expect(FORMAT("%300000s", "110"), "110:1");
    expect(FORMAT(" 120\n%200000s\n x", "110"), "rec:3: found ' x'");
}

static void files_of_two_kinds_are_not_added(void **state UNUSED) {
    assert_null(read_anew(" 110"));
    assert_null(read_more(" 120"));
    assert_non_null(strstr(read_more(" " BRANCH_PAIR), "rec: it has some branch records, unlike"));
    assert_null(read_anew(" " BRANCH_PAIR));
    assert_non_null(strstr(read_more(" 110"), "rec: it has no branch records, unlike"));
}

static void pairs_with_one_key_stay_apart(void **state UNUSED) {
    struct tally tally = {0};
    uint64_t step = ((uintptr_t)&tally | 1) * UINT64_C(0x9e3779b97f4a7c15);
    struct pair pairs[] = {{1, 0}, {0, step}, {0, step + 1}, {1, 1}};
    for (int round = 0; round < 2; round++)
        EACH (i, pairs)
            assert_int_equal(tally_add(&sketch.pool, &tally, pairs[i], (struct weight){0}), i);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(fields_get_their_meaning_from_their_place),
        TEST(branches_belong_to_the_sample_before_a_call_chain),
        TEST(a_mapping_holds_from_its_first_byte_to_its_last),
        TEST(a_process_keeps_its_latest_256_mappings),
        TEST(an_event_needs_each_of_its_fields),
        TEST(the_program_is_known_by_build_id_or_else_by_name),
        TEST(only_a_movable_program_needs_mappings),
        TEST(lists_are_told_apart_by_their_items),
        TEST(each_base_is_found_and_each_segment_ends_at_its_size),
        TEST(a_base_must_fit_clearly_better_than_the_others),
        TEST(a_line_may_end_anywhere_in_the_buffer),
        TEST(files_of_two_kinds_are_not_added),
        TEST(pairs_with_one_key_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
