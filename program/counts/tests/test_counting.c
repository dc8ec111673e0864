/* From addresses to the numbers of a profile, by SPEC.md's chapter on counting. */
#include "program/counts/tests/sketch.h"

#define expect(recording, profile) assert_string_equal(produced(recording), profile)

static void built_by_gcc(unsigned major) {
    sketch.program->built_by = (struct compiler){.family = SPROF42_GCC, .major = major};
}

/* ---- Code ---- */

static void a_symbol_holds_its_bytes_past_16_labels(void **state UNUSED) {
    symbol("first_label", 0x80, 0);
    symbol("f", 0x100, 0x40);
    for (uint64_t i = 1; i <= 17; i++)
        symbol("label", 0x120 + i, 0);
    symbol("g", 0x200, 0x10);
    static const uint64_t starts[][2] = {{0x7f, 0},      {0x80, 0},      {0xff, 0},
                                         {0x100, 0x100}, {0x130, 0x100}, {0x131, 0},
                                         {0x20f, 0x200}, {0x210, 0},     {OUTSIDE, 0}};
    EACH (i, starts) {
        const struct symbol *found = symbol_holding(finished(), starts[i][0]);
        assert_int_equal(found ? found->address : 0, starts[i][1]);
    }
}

static void a_block_runs_from_its_probe_to_the_next(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x40);
    block(f, 0x104, 1);
    block(f, 0x104, 2);
    probe(f, 0x108, 3, SPROF42_PROBE_DIRECT_CALL);
    block(f, 0x110, 4);
    block(f, 0x111, 5);
    probe(f, 0x120, 6, SPROF42_PROBE_INDIRECT_CALL);
    block(function("g", 0x140, 0x10), 0x140, 1);
    /* What lies before the first probe joins its block. */
    static const struct pair blocks[] = {
        {0x100, 0x10f}, {0x104, 0x10f}, {0x110, 0x110}, {0x111, 0x13f}, {0x140, 0x14f}};
    for (uint64_t address = 0x100, i = 0; address < 0x150; address++) {
        i += i + 1 < ARRAY_SIZE(blocks) && address == blocks[i + 1].first;
        struct pair found = probe_block_around(finished(), address);
        assert_int_equal(found.first, blocks[i].first);
        assert_int_equal(found.second, blocks[i].second);
    }
}

/* Each piece as "FIRST-LAST:COUNT ". */
static const char *covered(const char *recording, enum reach reach) {
    assert_null(read_anew(recording));
    struct outline outline = {.pool = &sketch.pool, .recording = sketch.recording};
    coverage pieces = coverage_of(&outline, BY_SAMPLES, reach);
    const char *text = "";
    for (size_t i = 0; i < pieces.count; i++)
        text = FORMAT("%s%" PRIx64 "-%" PRIx64 ":%" PRIu64 " ", text, pieces.items[i].low,
                      pieces.items[i].high - 1, pieces.items[i].count);
    return text;
}

static void each_reach_covers_its_bytes(void **state UNUSED) {
    symbol("f", 0x100, 0x40);
    symbol("g", 0x140, 0x40);
    const char *recording =
        lists("100-110:1 110-118:2 111-128:4 130-150:8 138-134:16", "110->140:1 120->100:1");
    assert_string_equal(covered(recording, AS_RECORDED),
                        "100-10f:1 110-110:3 111-118:6 119-128:4 ");
    assert_string_equal(covered(recording, NOT_PAST_CALLS), "100-110:1 111-128:4 ");
    assert_string_equal(covered(recording, PAST_FUNCTIONS),
                        "100-10f:1 110-110:3 111-118:6 119-128:4 130-150:8 ");
    assert_string_equal(covered(lists("100-1000ff:1 100-100100:2 100-1:4", ""), PAST_FUNCTIONS),
                        "100-1000ff:1 ");
    assert_string_equal(covered(timer("105:1 13a:2 160:4 300:8"), OVER_BLOCK),
                        "100-115:1 12a-13f:2 150-170:4 300-300:8 ");
    assert_string_equal(covered(timer("111:1 16e:2"), OVER_BLOCK), "101-121:1 15e-17e:2 ");
}

/* ---- Lines ---- */

static void two_functions(void) {
    uint32_t f = function("f", 0x100, 0x40);
    row(f, 0x100, 0x110, 1);
    row(f, 0x110, 0x120, 2);
    row(inlinee(f, 3, "i"), 0x120, 0x128, 1);
    row(f, 0x128, 0x130, 2);
    struct code_span *unrolled = row(f, 0x130, 0x140, 4);
    unrolled->location.discriminator = 1;
    unrolled->factor = 3;
    row(function("g", 0x140, 0x10), 0x140, 0x150, 1);
}

#define F(total, head, one, two, four, bytes, inner)                                               \
    "f:" #total ":" #head "\n 1: " #one "\n 2: " #two "\n 4.1: " #four "\n 3: i:" #bytes           \
    "\n  1: " #inner "\n"

static void a_line_has_its_greatest_count_and_a_total_goes_by_bytes(void **state UNUSED) {
    two_functions();
    expect(lists("100-13f:10", ""), F(640, 0, 10, 10, 30, 80, 10));
    expect(lists("100-10f:10", ""), F(160, 0, 10, 0, 0, 0, 0));
    expect(lists("110-11f:10", ""), F(160, 0, 0, 10, 0, 0, 0));
    /* No piece counts as less than 4 bytes. */
    expect(lists("10f-110:10", ""), F(80, 0, 10, 10, 0, 0, 0));
    /* 4 * 11 + 14 * 10, 8 * 10 + 8 * 15, 8 * 5 and 8 * 5. */
    expect(lists("100-11f:10 118-12f:5 100-101:1", ""), F(464, 0, 11, 15, 0, 40, 5));
    expect(lists("140-14f:1", ""), "g:16:0\n 1: 1\n");
    expect(lists("140-14f:9223372036854775808", ""),
           "g:18446744073709551615:0\n 1: 9223372036854775808\n");
    expect(lists("100-13f:9223372036854775808", ""), "");
    assert_int_not_equal(sketch.status, SPROF42_OK);
}

static void calls_add_up_and_raise_their_record_except_in_an_inlinee(void **state UNUSED) {
    two_functions();
    symbol("undescribed", 0x160, 0x10);
    expect(lists("100-12f:2", "110->140:3 12f->140:4 11f->100:1 120->140:9 1->140:100 130->144:5 "
                              "130->160:5 150->140:1000"),
           "f:96:1\n 1: 2\n 2: 8 g:7 f:1\n 4.1: 0\n 3: i:16\n  1: 2 g:9\ng:0:1116\n");
}

static void gcc_gets_sums_and_heads_of_at_least_the_first_block(void **state UNUSED) {
    two_functions();
    built_by_gcc(13);
    expect(lists("100-13f:10", "1->100:4"), F(60, 10, 10, 10, 30, 10, 10));
    expect(lists("100-13f:10", "1->100:14"), F(60, 14, 10, 10, 30, 10, 10));
    expect(lists("101-13f:10", ""), F(60, 1, 10, 10, 30, 10, 10));
}

static void a_timer_gives_the_count_of_the_entry_as_the_head(void **state UNUSED) {
    uint32_t f = described("f", 0x108);
    row(f, 0x100, 0x108, 2);
    row(f, 0x108, 0x110, 1);
    row(f, 0x110, 0x118, 3);
    /* Without a symbol, a sample counts for its own byte. */
    expect(timer("107:2 108:5 109:7"), "f:56:5\n 1: 7\n 2: 2\n 3: 0\n");
}

static void discriminators_are_merged_for_a_release_that_reads_others(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x10), i = inlinee(f, 2, "i");
    sketch.program->copies.items[i].call.discriminator = 3;
    row(f, 0x100, 0x104, 1);
    row(f, 0x104, 0x108, 1)->location.discriminator = 1;
    row(i, 0x108, 0x110, 1);
    const char *recording = lists("100-10f:2 104-107:1", "");
    const char *merged = "f:5:2\n 1: 3\n 2: i:2\n  1: 2\n";
    built_by_gcc(13);
    expect(recording, "f:7:2\n 1: 2\n 1.1: 3\n 2.3: i:2\n  1: 2\n");
    sketch.format = SPROF42_GCOV3;
    expect(recording, merged);
    sketch.format = SPROF42_FORMAT_UNKNOWN;
    built_by_gcc(12);
    expect(recording, merged);
}

static void a_frame_without_a_start_line_gives_no_location(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x10), outer = inlinee(f, 1, "outer");
    uint32_t unknown = inlinee(f, 2, "unknown");
    sketch.program->copies.items[unknown].lacks_start = true;
    row(inlinee(inlinee(outer, 5, "middle"), 6, "inner"), 0x100, 0x104, 7);
    row(unknown, 0x104, 0x108, 1);
    row(inlinee(unknown, 1, "inner"), 0x108, 0x110, 1);
    expect(lists("100-10f:2 104-107:5", "104->100:3"),
           "f:8:3\n 1: outer:8\n  5: middle:8\n   6: inner:8\n    7: 2\n");
    assert_int_equal(sketch.account.unlocated, 5);
}

static void initializers_are_dropped_with_their_inlinees_and_calls(void **state UNUSED) {
    uint32_t f = function("f__tls_init", 0x100, 0x10);
    row(f, 0x100, 0x108, 1);
    row(inlinee(f, 2, "__tls_init"), 0x108, 0x110, 1);
    uint32_t initializer = function("__cxx_global_var_init.1", 0x200, 0x10);
    row(inlinee(initializer, 1, "i"), 0x200, 0x210, 1);
    expect(lists("100-10f:2 200-20f:1", "104->200:1"), "f__tls_init:16:0\n 1: 2\n");
}

static void parts_count_for_their_function_and_only_gcc_calls_them(void **state UNUSED) {
    row(function("f", 0x100, 0x10), 0x100, 0x110, 1);
    row(function("f.resume", 0x200, 0x10), 0x200, 0x210, 2);
    row(function("f.llvm.5", 0x300, 0x10), 0x300, 0x310, 3);
    const char *recording = lists("200-20f:2", "1->100:10 1->200:20 1->300:40");
    expect(recording, "f:32:50\n 1: 0\n 2: 2\n 3: 0\n");
    built_by_gcc(12);
    expect(recording, "f:2:70\n 1: 0\n 2: 2\n 3: 0\n");
    expect(timer("100:10 200:20 300:40"), "f:70:70\n 1: 10\n 2: 20\n 3: 40\n");
}

static void an_overridden_weak_function_is_never_called(void **state UNUSED) {
    row(described("f", 0x100), 0x100, 0x110, 1);
    row(function("f", 0x200, 0x10), 0x200, 0x210, 1);
    expect(lists("200-20f:2", "108->100:30 1->200:2"), "f:32:2\n 1: 2\n");
}

/* A long row of one function makes the shorter rows within it candidates for later addresses. */
static void folded_functions_each_have_the_rows_that_hold_an_address(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x10), twin = described("twin", 0x100);
    row(f, 0x100, 0x110, 1);
    row(twin, 0x100, 0x108, 1);
    row(twin, 0x108, 0x110, 2);
    row(function("g", 0x200, 0x10), 0x200, 0x210, 1);
    uint32_t unknown = described("unknown", 0x300);
    sketch.program->copies.items[unknown].lacks_start = true;
    row(unknown, 0x300, 0x310, 1);
    row(described("short", 0x300), 0x300, 0x308, 1);
    expect(lists("100-10f:2 308-30f:5", "108->200:2 1->100:9"),
           "f:32:9\n 1: 2 g:2\ntwin:32:0\n 1: 2\n 2: 2 g:2\ng:0:2\n");
    assert_int_equal(sketch.account.unlocated, 5);
    expect(lists("308-30f:5 200-20f:1", "308->200:1"), "g:16:1\n 1: 1\n");
}

/* Three lines make it too large for GCC to inline by itself. */
static uint32_t large(uint32_t caller, uint32_t line, const char *name, uint64_t address) {
    uint32_t copy = inlinee(caller, line, name);
    for (uint32_t i = 0; i < 3; i++)
        row(copy, address + i, address + i + 1, i + 1);
    return copy;
}

static void inlinees_that_gcc_may_lose_become_functions(void **state UNUSED) {
    built_by_gcc(12);
    uint32_t f = function("f", 0x100, 0x10), g = function("g", 0x200, 0x10);
    entry_named("local")->flags |= NAME_UNMANGLED;
    large(f, 1, "local", 0x100);
    large(f, 2, "local", 0x103);
    large(f, 3, "_ZN1aC4Ev", 0x106);
    large(large(large(g, 1, "first", 0x200), 4, "second", 0x203), 5, "third", 0x206);
    const char *recording = lists("100-108:1 100-100:2 103-105:4 104-104:10 107-107:30", "");
    const char *lifted = "_ZN1aC4Ev:33:1\n 1: 1\n 2: 31\n 3: 1\nlocal:25:8\n 1: 5\n 2: 15\n 3: 5\n"
                         "f:9:3\n 1: 3\n 2: 5\n 3: 1\n";
    expect(recording, lifted);
    expect(lists("200-208:1", ""),
           "g:7:1\n 1: first:7\n  1: 1\n  2: 1\n  3: 1\n  4: second:4\n   1: 1\n   2: 1\n   3: 1\n"
           "   5: 1\nthird:3:1\n 1: 1\n 2: 1\n 3: 1\n");
}

/* ---- Probes ---- */

static void copies_of_a_probe_add_up_and_the_first_gives_the_head(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x20);
    block(f, 0x102, 1);
    block(f, 0x108, 2);
    probe(f, 0x108, 3, SPROF42_PROBE_DIRECT_CALL);
    block(f, 0x110, 2);
    block(inlinee(f, 4, "i"), 0x114, 1);
    block(inlinee(f, 0, "merged"), 0x118, 1);
    block(function("g", 0x200, 0x10), 0x200, 1);
    expect(lists("100-11f:5 110-114:2", "108->200:4 110->200:1 1->100:90"),
           "f:29:5\n 1: 5\n 2: 12\n 3: 5 g:4\n 4: i:7\n  1: 7\n  !CFGChecksum: 7\n"
           " !CFGChecksum: 7\nmerged:5:5\n 1: 5\n !CFGChecksum: 7\n");
    expect(lists("100-101:5", ""), "");
    assert_int_equal(sketch.account.located, 5);
    assert_non_null(strstr(produced(lists("108-109:5", "1->100:90")), "f:10:0\n"));
    assert_non_null(strstr(produced(timer("108:5")), "f:10:1\n"));
}

static void with_probes_a_call_goes_to_the_name_that_has_a_descriptor(void **state UNUSED) {
    symbol("alias", 0x200, 0x10);
    symbol("label", 0x400, 0);
    symbol("in_assembly", 0x300, 0x10);
    symbol("f.cold", 0x500, 0x10);
    uint32_t f = function("f", 0x100, 0x10);
    probe(f, 0x100, 2, SPROF42_PROBE_INDIRECT_CALL);
    row(f, 0x500, 0x510, 1);
    symbol("own", 0x200, 0x10);
    block(described("own", 0), 0x200, 1);
    row(described("alias", 0x200), 0x200, 0x210, 1);
    function("late", 0x600, 0x10);
    expect(lists("100-10f:9", "100->200:3 100->300:2 100->400:7 100->500:7 100->600:1"),
           "f:9:0\n 2: 9 own:3 in_assembly:2 late:1\n !CFGChecksum: 7\n");
}

/* ---- The account, and the kind of profile ---- */

static void each_sample_is_accounted_for(void **state UNUSED) {
    four_lines("f", 0x100);
    produced(lists("100-104:1 10f-10f:2 110-114:4 ff-ff:8 120-124:16 104-100:32 100-110:64", ""));
    const struct account *account = &sketch.account;
    uint64_t found[] = {account->all, account->located, account->unlocated, account->impossible,
                        account->elsewhere};
    assert_memory_equal(found, ((uint64_t[]){127, 3, 20, 96, 8}), sizeof found);
}

static const char *caveat(const char *recording) {
    produced(recording);
    return FORMAT("%.28s", sketch.account.caveat ? sketch.account.caveat : "");
}

static void the_account_says_what_the_debug_information_lacks(void **state UNUSED) {
    struct program *program = sketch.program;
    four_lines("f", 0x100);
    program->clang_rows = 499;
    assert_string_equal(caveat(" 100"), "");
    program->clang_rows = 500;
    assert_string_equal(caveat(" 100"), "the program has no discrimin");
    program->has_discriminators = true;
    assert_string_equal(caveat(" 100"), "");
    strcpy(program->incomplete, "a unit is damaged");
    assert_string_equal(caveat(" 100"), "a unit is damaged");
    program->has_descriptors = true;
    assert_string_equal(caveat(" 100"), "sampled code has no probes; ");
}

static void over_a_tenth_of_the_samples_without_probes_gets_a_caveat(void **state UNUSED) {
    uint32_t f = function("f", 0x100, 0x10);
    block(f, 0x100, 1);
    row(f, 0x100, 0x110, 1);
    assert_string_equal(caveat(timer("100:50 200:5")), "");
    assert_string_equal(caveat(timer("100:50 200:6")), "sampled code has no probes; ");
    sketch.format = SPROF42_GCOV2;
    assert_string_equal(caveat(timer("100:50 200:6")), "");
}

static void the_release_is_the_newest_that_is_no_newer_than_the_compiler(void **state UNUSED) {
    static const struct {
        enum sprof42_family family;
        unsigned major;
        enum sprof42_format asked;
        const char *expected;
    } rows[] = {
        {SPROF42_LLVM, 14, SPROF42_FORMAT_UNKNOWN, "llvm-14"},
        {SPROF42_LLVM, 2, SPROF42_FORMAT_UNKNOWN, "llvm-3.8"},
        {SPROF42_LLVM, 14, SPROF42_TEXT, "none"},
        {SPROF42_GCC, 9, SPROF42_FORMAT_UNKNOWN, "gcc-10"},
        {SPROF42_GCC, 13, SPROF42_GCOV2, "gcc-13"},
        {SPROF42_GCC, 16, SPROF42_GCOV2, "gcc-15"},
        {SPROF42_GCC, 0, SPROF42_GCOV2, "gcc-15"},
        {SPROF42_GCC, 12, SPROF42_GCOV3, "gcc-16"},
    };
    sketch.program->has_probes = true;
    EACH (i, rows) {
        sketch.program->built_by = (struct compiler){
            .family = rows[i].family, .major = rows[i].major, .flow_sensitive = true};
        struct profile_kind kind = profile_kind_for(sketch.program, NULL, rows[i].asked);
        assert_string_equal(kind.consumer ? kind.consumer->name : "none", rows[i].expected);
        assert_int_equal(kind.features,
                         rows[i].family == SPROF42_LLVM ? SPROF42_PROBES | SPROF42_FS : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_symbol_holds_its_bytes_past_16_labels),
        TEST(a_block_runs_from_its_probe_to_the_next),
        TEST(each_reach_covers_its_bytes),
        TEST(a_line_has_its_greatest_count_and_a_total_goes_by_bytes),
        TEST(calls_add_up_and_raise_their_record_except_in_an_inlinee),
        TEST(gcc_gets_sums_and_heads_of_at_least_the_first_block),
        TEST(a_timer_gives_the_count_of_the_entry_as_the_head),
        TEST(discriminators_are_merged_for_a_release_that_reads_others),
        TEST(a_frame_without_a_start_line_gives_no_location),
        TEST(initializers_are_dropped_with_their_inlinees_and_calls),
        TEST(parts_count_for_their_function_and_only_gcc_calls_them),
        TEST(an_overridden_weak_function_is_never_called),
        TEST(folded_functions_each_have_the_rows_that_hold_an_address),
        TEST(inlinees_that_gcc_may_lose_become_functions),
        TEST(copies_of_a_probe_add_up_and_the_first_gives_the_head),
        TEST(with_probes_a_call_goes_to_the_name_that_has_a_descriptor),
        TEST(each_sample_is_accounted_for),
        TEST(the_account_says_what_the_debug_information_lacks),
        TEST(over_a_tenth_of_the_samples_without_probes_gets_a_caveat),
        TEST(the_release_is_the_newest_that_is_no_newer_than_the_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
