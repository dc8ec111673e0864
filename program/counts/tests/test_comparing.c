/* A profile against a recording: each limit of SPEC.md 16.3 from both sides, and each figure. */
#include "program/counts/tests/sketch.h"

#define expect(profile, recording, expected)                                                       \
    assert_string_equal(rules(profile, recording), expected)
#define says(profile, recording, expected)                                                         \
    assert_string_equal(holding(findings(profile, recording), expected), expected)

static const char *holding(const char *text, const char *part) {
    return strstr(text, part) ? part : text;
}

/* The records of a function that four_lines() made. */
#define LINES(one, two, three, four) " 1: " #one "\n 2: " #two "\n 3: " #three "\n 4: " #four "\n"
#define ALL(count) LINES(count, count, count, count)
#define F "f:1:0\n"
#define G "g:1:0\n"
#define H "h:1:0\n"

static void three_functions(void) {
    four_lines("f", 0x100);
    four_lines("g", 0x200);
    four_lines("h", 0x300);
}

/* ---- Records ---- */

static void one_percent_of_the_record_counts_may_be_wrong(void **state UNUSED) {
    three_functions();
    const char *recording = lists("100-10f:2500", "");
    assert_string_equal(
        findings(F LINES(2500, 2500, 2500, 2400), recording),
        "SAMPLES-SHARE: 99.00% of the record counts in the profile's functions agree with the "
        "recording's 2500 ranges in the program, at a scale of 1; heads and call targets were "
        "compared too\n");
    assert_string_equal(
        findings(F LINES(5000, 5000, 5000, 4798), recording),
        "SAMPLES-LOST: 1.01% of the record counts that the recording gives are missing; worst: f:4 "
        "(4798, expected 5000)\nSAMPLES-SHARE: 98.99% of the record counts in the profile's "
        "functions agree with the recording's 2500 ranges in the program, at a scale of 2; heads "
        "and call targets were not compared, as the scale is in doubt\n");
    expect(F LINES(2500, 2500, 2500, 2601), recording, "");
    says(F LINES(2500, 2500, 2500, 2602), recording,
         "SAMPLES-UNEXPLAINED: 1.01% of the record counts differ from the recording's, at any "
         "scale; worst: f:4 (2602, expected 2500)\n");
    assert_int_equal(sketch.status, SPROF42_OK);
}

static void the_three_worst_records_are_named_in_order(void **state UNUSED) {
    three_functions();
    says(F LINES(1800, 1400, 1400, 1600) G ALL(2000), lists("100-10f:1000 200-20f:1000", ""),
         "SAMPLES-LOST: 11.25% of the record counts that the recording gives are missing; worst: "
         "f:2 (1400, expected 2000), f:3 (1400, expected 2000), f:4 (1600, expected 2000)\n");
}

static void the_scale_is_the_weighted_median_of_what_both_have(void **state UNUSED) {
    three_functions();
    const char *recording = lists("100-103:10000 104-10f:100", "");
    says(F LINES(30000, 200, 200, 200), recording, "at a scale of 3;");
    says(F LINES(30000, 400, 400, 400), recording, "at a scale of 3;");
    says(F LINES(0, 200, 200, 200), recording, "at a scale of 2;");
    says(F LINES(200, 300, 400, 500) " 5: 9000\n", lists("100-10f:100", ""), "at a scale of 4;");
    says(F LINES(200, 300, 400, 0), lists("100-10f:100", ""), "at a scale of 3;");
}

static void samples_are_lost_if_nine_tenths_of_the_difference_is_missing(void **state UNUSED) {
    three_functions();
    const char *recording = lists("100-10f:1000", "");
    expect(F LINES(1000, 1000, 100, 1100), recording, "SAMPLES-UNEXPLAINED");
    expect(F LINES(1000, 1000, 99, 1100), recording, "SAMPLES-LOST");
}

static void a_profile_that_lost_most_samples_is_taken_as_unscaled(void **state UNUSED) {
    three_functions();
    const char *recording = lists("100-10f:1000", "");
    says(F LINES(500, 500, 500, 1000), recording, "SAMPLES-LOST: 37.50%");
    expect(F LINES(50, 50, 50, 251), recording, "SAMPLES-LOST");
    says(F LINES(50, 50, 50, 250), recording, "SAMPLES-UNEXPLAINED: 50.00%");
    recording = lists("100-10f:2475", "");
    expect(F LINES(1000, 1000, 1000, 2575), recording, "SAMPLES-LOST");
    expect(F LINES(1000, 1000, 1000, 2576), recording, "SAMPLES-UNEXPLAINED");
}

static void counts_under_names_that_the_program_lacks_are_wrong(void **state UNUSED) {
    three_functions();
    says(F ALL(2000) " 5: x:1\n  1: 300\n  2: g:1\n   1: 500\nx:1:0\n 1: 700\n 2: 500\n",
         lists("100-10f:1000", ""),
         "SAMPLES-UNEXPLAINED: 20.00% of the record counts differ from the recording's, at any "
         "scale\n");
}

static void a_record_may_be_raised_to_its_targets(void **state UNUSED) {
    three_functions();
    const char *recording = lists("100-10f:1000", "104->200:2000 104->300:1000");
    expect(F LINES(2000, 2000, 2000, 2000), recording, "");
    expect(F LINES(2000, 6000, 2000, 2000), recording, "");
    says(F LINES(2000, 8000, 2000, 2000), recording, "SAMPLES-UNEXPLAINED: 14.29%");
    expect(F " 1: 2000\n 2: 8000 g:6000 h:2000\n 3: 2000\n 4: 2000\n", recording,
           "SAMPLES-TARGETS");
    says(F " 1: 2000\n 2: 10000 g:6000 h:2000\n 3: 2000\n 4: 2000\n", recording,
         "SAMPLES-UNEXPLAINED: 12.50%");
}

static void raised_records_do_not_move_the_scale_even_if_they_are_most(void **state UNUSED) {
    three_functions();
    const char *recording = lists("100-103:1000 104-107:2000", "104->200:3000");
    says(F " 1: 1000\n 2: 3000 g:3000\n", recording, "SAMPLES-SHARE: 100.00%");
    says(F " 1: 2000\n 2: 6000 g:6000\n", recording, "at a scale of 2;");
    says(F " 1: 2000\n 2: 4000 g:6000\n", recording, "at a scale of 2;");
}

static void line_0_and_initializers_need_no_counts(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x10);
    row(f, 0x100, 0x104, 1);
    row(f, 0x104, 0x108, 65526)->source_line = 0;
    row(inlinee(f, 2, "__tls_init"), 0x108, 0x110, 1);
    row(function("g", 0x200, 0x10), 0x200, 0x210, 65526)->source_line = 0;
    four_lines("__cxx_global_var_init", 0x300);
    says(F " 1: 1000\n", lists("100-10f:1000 200-20f:1000 300-30f:1000", "104->100:500"),
         "SAMPLES-SHARE: 100.00%");
    expect(F " 1: 1000\n", lists("100-10f:1000 200-20f:1000 300-30f:1000", "104->100:500"), "");
}

static void functions_may_be_lost_if_small_or_with_one_percent_of_the_samples(void **state UNUSED) {
    three_functions();
    expect(F ALL(9900), lists("100-10f:9900 200-203:60 204-207:40 400-404:5000", ""), "");
    says(F ALL(9899), lists("100-10f:9899 200-203:60 204-207:41 400-404:5000", ""),
         "SAMPLES-LOST-FUNCTIONS: 1.01% of the samples are in functions for which the profile has "
         "no counts; worst: g\n");
    expect(F ALL(100), lists("100-10f:100 200-20f:10", ""), "");
    expect(F ALL(100) G ALL(0), lists("100-10f:100 200-20f:11", ""), "SAMPLES-LOST-FUNCTIONS");
    expect(F ALL(0), lists("200-20f:10", ""), "SAMPLES-LOST-FUNCTIONS");
    says(F ALL(3), lists("100-10f:3000000 200-20f:999980 300-30f:20", ""), "worst: g\n");
    says(F ALL(3), lists("100-10f:3000000 200-20f:999979 300-30f:21", ""), "worst: g, h\n");
}

static void each_way_of_counting_is_tried_in_each_unit(void **state UNUSED) {
    three_functions();
    /* The ranges 100-10c, 100-104 past a call at 100, and 10c-200. */
    const char *recording = "100\n 1 8 e: 1 0x10c/0x1/P 0x1/0x100/P\n"
                            "100\n 1 16 e: 1 0x104/0x1/P 0x1/0x100/P\n"
                            "100\n 1 32 e: 1 0x200/0x1/P 0x1/0x10c/P\n"
                            "100\n 1 64 e: 1 0x10c/0x1/P 0x1/0x104/P\n"
                            " 1 1 e: 1 0x100/0x300/P\n";
    static const char *const profiles[] = {
        F LINES(200, 300, 200, 200), F LINES(0, 100, 100, 100), F LINES(200, 300, 200, 300),
        F LINES(2400, 8800, 7200, 7200), F LINES(2400, 8800, 7200, 10400)};
    EACH (i, profiles) {
        says(profiles[i], recording, "SAMPLES-SHARE: 100.00%");
        says(profiles[i], recording, "at a scale of 1;");
    }
    says(F LINES(1000, 1000, 1000, 999), "1000\n 1 1024 e: 1 0x10c/0x1/P 0x1/0x100/P\n",
         "at a scale of 1;");
}

/* ---- Mistakes that explain the difference ---- */

/* The profile, at a scale of 2, lacks the factor of line 4 and the samples of line 2. */
static const char *without_factor(int right, int lost, int unrolled) {
    return findings(FORMAT(F " 1: %d\n 4.1: %d\n", 2 * right, 2 * unrolled),
                    lists(FORMAT("100-103:%d 104-107:%d 108-10b:%d", right, lost, unrolled), ""));
}

static void a_missing_factor_must_explain_most_of_the_difference(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x10);
    row(f, 0x100, 0x104, 1);
    row(f, 0x104, 0x108, 2);
    struct code_span *unrolled = row(f, 0x108, 0x10c, 4);
    unrolled->location.discriminator = 1;
    unrolled->factor = 2;
    static const struct {
        int right, lost, unrolled;
        const char *start;
    } rows[] = {
        {2750, 250, 1000,
         "SAMPLES-FACTOR: 25.00% of the record counts are wrong, as they lack their duplication "
         "factor; worst: f:4.1 (2000, expected 4000), f:2 (0, expected 500)\n"},
        {2749, 251, 1000, "SAMPLES-LOST:"},
        {9818, 20, 81, "SAMPLES-FACTOR: 1.01%"},
        {9820, 20, 80, "SAMPLES-SHARE: 99.00%"},
        {1000000, 50, 1000, "SAMPLES-FACTOR: 0.10%"},
        {1000000, 60, 1000, "SAMPLES-SHARE:"},
        {99998, 0, 1, "SAMPLES-FACTOR:"},
        {99999, 0, 1, "SAMPLES-SHARE:"},
    };
    EACH (i, rows) {
        const char *found = without_factor(rows[i].right, rows[i].lost, rows[i].unrolled);
        assert_string_equal(FORMAT("%.*s", (int)strlen(rows[i].start), found), rows[i].start);
    }
}

static void sums_give_the_scale_only_if_they_agree_within_one_percent(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x20);
    row(f, 0x100, 0x104, 1);
    row(f, 0x104, 0x114, 2);
    row(f, 0x114, 0x118, 3);
    row(f, 0x118, 0x120, 2);
    four_lines("g", 0x200);
    const char *recording = lists("100-11f:1250", "100->200:100");
    says(F " 1: 1250 g:50\n 2: 7500\n 3: 1250\n", recording,
         "SAMPLES-SUMMED: 62.50% of the record counts are wrong, as they are sums over a line's "
         "instructions, not the greatest count; worst: f:2 (7500, expected 1250)\n");
    says(F " 1: 1250 g:50\n 2: 7500\n 3: 1150\n", recording, "at a scale of 1;");
    says(F " 1: 1250 g:50\n 2: 7500\n 3: 1149\n", recording, "at a scale of 0.5;");
}

/* ---- Heads and call targets ---- */

static const char *with_head(int head, const char *branches) {
    return rules(
        FORMAT(F " 1: 2000\n 2: 2000 g:1200\n 3: 2000 g:800\n 4: 2000\n"
                 "g:1:%d\n" ALL(10000),
               head),
        lists("100-10f:1000 200-20f:5000", FORMAT("104->200:600 108->200:400%s", branches)));
}

static void a_head_may_be_off_by_five_percent_and_by_1(void **state UNUSED) {
    three_functions();
    /* At a scale of 2, g has 2000 calls and its first block the count 10000. */
    static const int right[] = {1899, 2101, 9499, 10501}, wrong[] = {1898, 2102, 9498, 10502};
    EACH (i, right) {
        assert_string_equal(with_head(right[i], ""), "");
        assert_string_equal(with_head(wrong[i], ""), "SAMPLES-HEADS");
    }
}

static void some_branches_to_an_entry_may_be_calls_or_none(void **state UNUSED) {
    three_functions();
    /* From outside, from the function itself, from one that was dropped, and to a clone. */
    static const char *const doubtful[] = {" 1->200:500", " 20c->200:500", " 300->200:500",
                                           " 10c->400:500"};
    function("g.llvm.1", 0x400, 0x10);
    EACH (i, doubtful) {
        assert_string_equal(with_head(2000, doubtful[i]), "");
        assert_string_equal(with_head(3000, doubtful[i]), "");
        assert_string_equal(with_head(3200, doubtful[i]), "SAMPLES-HEADS");
    }
    assert_string_equal(with_head(2000, " 10c->300:500"), "");
}

static void a_wrong_head_weighs_as_the_samples_of_its_function(void **state UNUSED) {
    three_functions();
    expect(F ALL(9900) "g:1:500\n" ALL(100), lists("100-10f:9900 200-20f:100", "1->200:7"), "");
    says(F ALL(9899) "g:1:500\n" ALL(101), lists("100-10f:9899 200-20f:101", "1->200:7"),
         "SAMPLES-HEADS: 1.01% of the samples are in functions with a wrong head; worst: g (500, "
         "expected 7)\n");
    expect(F ALL(100) "g:1:500\n", lists("100-10f:100 200-20f:10", ""), "");
}

static const char *with_targets(const char *targets) {
    return findings(
        FORMAT(F " 1: i:1\n  2: 20000 %s\ng:1:12000\n" ALL(2) "h:1:8000\n" ALL(2), targets),
        lists("100-10f:10000 200-20f:1 300-30f:1", "100->200:3500 104->200:2500 108->300:4000"));
}

static void one_percent_of_the_counts_of_call_targets_may_be_wrong(void **state UNUSED) {
    row(inlinee(function("f", 0x100, 0x10), 1, "i"), 0x100, 0x110, 2);
    four_lines("g", 0x200);
    four_lines("h", 0x300);
    symbol("g.resume", 0x400, 0x10);
    static const char *const right[] = {"g:11800 h:8000", "g:12202 h:8000",
                                        "g:12000 h:8000 printf:9000 g.resume:9000"};
    EACH (i, right)
        assert_null(strstr(with_targets(right[i]), "SAMPLES-TARGETS"));
    const char *start = "SAMPLES-TARGETS: 1.01% of the counts of call targets are wrong; worst: g "
                        "from i:2 in f (11798, expected 12000)\n";
    assert_string_equal(holding(with_targets("g:11798 h:8000"), start), start);
    assert_non_null(strstr(with_targets("g:12204 h:8000"), "SAMPLES-TARGETS: 1.01%"));
}

/* ---- Several names for one function ---- */

static void clones_add_their_calls_but_aliases_and_parts_do_not(void **state UNUSED) {
    four_lines("f", 0x100);
    four_lines("_Z1gv", 0x200);
    symbol("f.llvm.1", 0x300, 0x10);
    symbol("alias", 0x100, 0x10);
    alias("alias", "f");
    const char *recording = lists("100-10f:1000 200-20f:1000", "104->200:600 204->100:300");
#define CALLER(name, head, calls)                                                                  \
    name ":1:" #head "\n 1: 1000\n 2: 1000 _Z1gv:" #calls "\n 3: 1000\n 4: 1000\n"
#define CALLEE(name) name ":1:600\n 1: 1000\n 2: 1000 f:300\n 3: 1000\n 4: 1000\n"
    expect(CALLER("f", 300, 600) CALLEE("g"), recording, "");
    expect(CALLER("alias", 300, 600) CALLEE("_Z1gv"), recording, "");
    expect(CALLER("alias", 300, 600) CALLER("f", 300, 600) CALLEE("_Z1gv"), recording, "");
    expect(CALLER("f", 300, 200) CALLER("f.llvm.1", 77, 400) CALLEE("_Z1gv"), recording, "");
}

static void the_parts_of_a_function_add_up_their_probes(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x10);
    block(f, 0x100, 1);
    block(f, 0x104, 2);
    block(function("f.cold", 0x200, 0x10), 0x200, 2);
    const char *recording = lists("100-10f:1000 200-20f:500", "");
    expect(F " 1: 1000\n 2: 1000\n !CFGChecksum: 7\nf.cold:1:0\n 2: 500\n !CFGChecksum: 7\n",
           recording, "");
    says(F " 1: 1000\n 2: 1000\n !CFGChecksum: 7\n", recording,
         "SAMPLES-PROBE-COPIES: 20.00% of the record counts are wrong, as they are the greatest "
         "among a probe's copies, not their sum; worst: f:2 (1000, expected 1500)\n");
}

/* ---- Without branch records ---- */

static void five_percent_of_a_timers_samples_may_lack_a_count(void **state UNUSED) {
    three_functions();
    assert_string_equal(
        findings(F " 1: 950\n", timer("100:950 104:50")),
        "SAMPLES-SHARE: 95.00% of the record counts in the profile's functions agree with the "
        "recording's 1000 samples in the program, at a scale of 1; without branch records, only "
        "lost samples and gross differences can be found\n");
    says(F " 1: 949\n", timer("100:949 104:30 106:21"),
         "SAMPLES-LOST: 5.10% of the samples are at locations for which the profile has no count; "
         "worst: f:2 (0, expected ");
}

static void one_percent_of_the_counts_may_be_in_functions_without_samples(void **state UNUSED) {
    three_functions();
    row(described("twin", 0x100), 0x100, 0x110, 1);
    expect(F ALL(2475) G " 1: 60\nx:1:0\n 1: 40\n", timer("100:2475"), "");
    says(F ALL(2475) G " 1: 62\nx:1:0\n 1: 40\n", timer("100:2475"),
         "SAMPLES-UNEXPLAINED: 1.02% of the record counts are in functions that have no samples; "
         "worst: g:1 (62, expected 0)\n");
    expect(F ALL(2475) " 5: 2475\ntwin:1:0\n 1: 2475\n", timer("100:2475"), "");
}

static void sixty_percent_of_a_timers_counts_may_differ(void **state UNUSED) {
    three_functions();
    expect(F LINES(100, 100, 100, 700), timer("100:100"), "");
    says(F LINES(100, 100, 100, 701), timer("100:100"),
         "SAMPLES-UNEXPLAINED: 60.04% of the record counts differ from the recording's, at any "
         "scale; worst: f:4 (701, expected 100)\n");
}

static void a_timers_head_may_reach_the_sum_of_the_records_and_the_entry(void **state UNUSED) {
    three_functions();
    expect("f:1:1001\n" ALL(200), timer("100:100"), "");
    says("f:1:1002\n" ALL(200), timer("100:100"),
         "SAMPLES-HEADS: 100.00% of the samples are in functions with a wrong head; worst: f "
         "(1002, expected 200)\n");
}

static void dropping_the_samples_between_probes_is_noted(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x10);
    block(f, 0x100, 1);
    block(f, 0x108, 2);
    const char *recording = timer("100:100 104:300 108:100");
    const char *even = F " 1: 100\n 2: 100\n !CFGChecksum: 7\n";
    says(even, recording, "can be found; it seems to drop the samples between probes\n");
    says(F " 1: 400\n 2: 100\n !CFGChecksum: 7\n", recording, "can be found\n");
    says(even, lists("100-10f:100", ""), "compared too\n");
}

/* ---- No verdict ---- */

static void what_cannot_be_decided_says_why(void **state UNUSED) {
#define UNDECIDED "SAMPLES-UNKNOWN: --samples cannot be decided: "
    three_functions();
    says("[g:1 @ f]:1:0\n 1: 1\n", timer("100:1"), UNDECIDED "calling contexts");
    says(F " 1: 1\n !CFGChecksum: 7\n", timer("100:1"),
         UNDECIDED "the program gives no sample a location: it has no .pseudo_probe section");
    says(F ALL(1), timer("400:1"), UNDECIDED "no sample of the recording has a location");
    assert_int_equal(sketch.status, SPROF42_UNSUPPORTED);
}

static void damaged_lines_may_hide_one_percent_of_the_samples(void **state UNUSED) {
    block(four_lines("f", 0x100), 0x100, 1);
    strcpy(sketch.program->incomplete, "a unit is damaged");
    expect(F ALL(1000), timer("100:1000 400:10"), "");
    says(F ALL(1000), timer("100:1000 400:11"), UNDECIDED "a unit is damaged\n");
    expect(F " 1: 1000\n !CFGChecksum: 7\n", timer("100:1000 400:11"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(one_percent_of_the_record_counts_may_be_wrong),
        TEST(the_three_worst_records_are_named_in_order),
        TEST(the_scale_is_the_weighted_median_of_what_both_have),
        TEST(samples_are_lost_if_nine_tenths_of_the_difference_is_missing),
        TEST(a_profile_that_lost_most_samples_is_taken_as_unscaled),
        TEST(counts_under_names_that_the_program_lacks_are_wrong),
        TEST(a_record_may_be_raised_to_its_targets),
        TEST(raised_records_do_not_move_the_scale_even_if_they_are_most),
        TEST(line_0_and_initializers_need_no_counts),
        TEST(functions_may_be_lost_if_small_or_with_one_percent_of_the_samples),
        TEST(each_way_of_counting_is_tried_in_each_unit),
        TEST(a_missing_factor_must_explain_most_of_the_difference),
        TEST(sums_give_the_scale_only_if_they_agree_within_one_percent),
        TEST(a_head_may_be_off_by_five_percent_and_by_1),
        TEST(some_branches_to_an_entry_may_be_calls_or_none),
        TEST(a_wrong_head_weighs_as_the_samples_of_its_function),
        TEST(one_percent_of_the_counts_of_call_targets_may_be_wrong),
        TEST(clones_add_their_calls_but_aliases_and_parts_do_not),
        TEST(the_parts_of_a_function_add_up_their_probes),
        TEST(five_percent_of_a_timers_samples_may_lack_a_count),
        TEST(one_percent_of_the_counts_may_be_in_functions_without_samples),
        TEST(sixty_percent_of_a_timers_counts_may_differ),
        TEST(a_timers_head_may_reach_the_sum_of_the_records_and_the_entry),
        TEST(dropping_the_samples_between_probes_is_noted),
        TEST(what_cannot_be_decided_says_why),
        TEST(damaged_lines_may_hide_one_percent_of_the_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
