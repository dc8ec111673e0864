/* What a profile's calls contradict without a recording, by SPEC.md 16.4. */
#include "program/counts/tests/sketch.h"

#define expect(profile, expected) assert_string_equal(rules(profile, NULL), expected)
#define says(profile, expected) assert_string_equal(findings(profile, NULL), expected)

static void calls_may_be_ten_times_their_record_and_its_noise(void **state UNUSED) {
    expect("f:1:0\n 1: 5 g:100 h:50\n", "");
    says("f:1:0\n 1: 5 g:100 h:51\n 2: i:1\n  3.1: 0 g:200\n  4: 649 g:649\n",
         "CALLS-ABOVE-RECORD: 35.10% of the calls outnumber their own record many times over; "
         "worst: i:3.1 (count 0, 200 calls), f:1 (count 5, 151 calls)\n");
    expect("f:1:0\n 1: 0 g:200\n 2: 19800 g:19800\n", "");
    expect("f:1:0\n 1: 0 g:201\n 2: 19799 g:19799\n", "CALLS-ABOVE-RECORD");
}

static void the_distance_of_a_prefetch_is_no_call(void **state UNUSED) {
    expect("f:1:0\n 1: 0 __prefetch_:4096 __prefetch_nta_0:4096\n", "");
    expect("f:1:0\n 1: 0 __prefetcher_run:4096\n", "CALLS-ABOVE-RECORD");
    expect("f:1:0\n 1: 0 __prefetch:4096\n", "CALLS-ABOVE-RECORD");
}

static void calls_may_be_ten_times_the_entries_and_their_noise(void **state UNUSED) {
#define CALLS(count) "f:1:0\n 1: 999 g:100\n 2: 999 g:" #count "\n"
#define PROBED " !CFGChecksum: 7\n"
    expect(CALLS(50) "g:1:5\n", "");
    says(CALLS(51) " 3: 999 h:849\ng:1:5\n 1: 900\n",
         "CALLS-ABOVE-ENTRIES: 15.10% of the calls outnumber the entries of their callee many "
         "times over; worst: g (151 calls, 5 entries)\n");
    expect(CALLS(100) " 3: 19800 h:19800\ng:1:5\n", "");
    expect(CALLS(101) " 3: 19799 h:19799\ng:1:5\n", "CALLS-ABOVE-ENTRIES");
    expect(CALLS(51) "g:0:5\n", "");
    expect(CALLS(50) "g:1:2\ng:1:3\n", "");
    expect(CALLS(51) "g:1:2\ng:0:3\n", "CALLS-ABOVE-ENTRIES");
    expect("[f]:1:0\n 1: 999 g:999\n[f:1 @ g]:1:5\n", "");

    /* The greatest record stands in for a head of 0, and for any head with probes. */
    expect(CALLS(50) "g:1:0\n 1: 1\n 2: 5\n 3: 2\n", "");
    expect(CALLS(51) "g:1:0\n 1: 1\n 2: 5\n 3: 2\n", "CALLS-ABOVE-ENTRIES");
    expect(CALLS(50) PROBED "g:1:1\n 1: 5\n" PROBED, "");
}

static void call(const char *caller, uint16_t line, const char *callee) {
    uint32_t index = callee ? index_named(callee) : SPROF42_NONE;
    sites_add(&sketch.program->pool, &entry_named(caller)->lines,
              (struct site){line, SITE_CALL, 0, index});
}

static void a_call_is_misplaced_where_the_line_cannot_lead_to_its_callee(void **state UNUSED) {
    four_lines("f", 0x100);
    four_lines("never_called", 0x200);
    alias("alias", "g");
    call("f", 1, "g");
    call("f", 2, "h");
    call("f", 2, "f");
    call("f", 3, NULL);
    call("f", 5, "alias");
    static const char *const right[] = {
        "1: 9 g",      "3: 9 g", "5: 9 g", "6: 9 g", "1: 9 alias", "4: 9 f", "4: 9 never_called",
        "4: 9 unknown"};
    EACH (i, right)
        expect(FORMAT("f:1:0\n %s:9\n", right[i]), "");
    expect("unknown:1:0\n 4: 9 g:9\n", "");
    expect("f:1:0\n 2: 9 g:9\n", "CALLS-MISPLACED");
    expect("f:1:0\n 1: 90 g:90\n 4: 10 g:6 h:4\n", "");
    says("f:1:0\n 1: 88 g:88\n 4: 12 g:6 h:5 unknown:1\n",
         "CALLS-MISPLACED: 11.00% of the calls are at locations where the program has no such "
         "call; worst: f:4 (count 12, 12 calls)\n");
}

static void a_call_probe_may_lead_anywhere_and_a_block_probe_nowhere(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x10);
    block(f, 0x100, 1);
    probe(f, 0x104, 2, SPROF42_PROBE_DIRECT_CALL);
    symbol("g", 0x200, 0x10);
    uint32_t inlined = index_named("i");
    sites_add(&sketch.program->pool, &entry_named("f")->probes,
              (struct site){3, SITE_INLINED, 0, inlined});
    expect("f:1:0\n 2: 9 g:9\n 3: 9 g:9\n 4: 9 g:9\n" PROBED, "");
    expect("f:1:0\n 1: 9 g:9\n" PROBED, "CALLS-MISPLACED");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(calls_may_be_ten_times_their_record_and_its_noise),
        TEST(the_distance_of_a_prefetch_is_no_call),
        TEST(calls_may_be_ten_times_the_entries_and_their_noise),
        TEST(a_call_is_misplaced_where_the_line_cannot_lead_to_its_callee),
        TEST(a_call_probe_may_lead_anywhere_and_a_block_probe_nowhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
