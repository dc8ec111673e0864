/* What a program needs in order to make a changed copy of a profile, or to explain one. */
#include "fixture.h"

static struct sprof42_profile *flagged_example(void) {
    struct sprof42_profile *p = parse(EXAMPLE);
    expect_status("symbol", sprof42_profile_add_symbol(p, NAME("cold")), SPROF42_OK);
    expect_status("symbol", sprof42_profile_add_symbol(p, NAME("colder")), SPROF42_OK);
    return through(p, SPROF42_EXT103, SPROF42_ENCODE_FS | SPROF42_ENCODE_PARTIAL);
}

static void flags_and_symbols_are_inherited_unless_dropped(void **state) {
    (void)state;
    static const uint32_t all = SPROF42_FS | SPROF42_PARTIAL | SPROF42_SYMBOLS;
    const uint32_t drops[] = {0, SPROF42_FS, SPROF42_SYMBOLS, all};
    EACH (row, drops) {
        struct sprof42_profile *from = flagged_example();
        struct sprof42_builder *b = sprof42_builder_new(&options);
        sprof42_builder_features(b, SPROF42_PREINLINED);
        sprof42_builder_inherit(b, from, drops[row]);
        sprof42_profile_free(from);
        struct sprof42_profile *copy = finish(b);
        expect_number("features", sprof42_profile_view(copy).features,
                      SPROF42_PREINLINED | (all & ~drops[row]));
        expect_number("symbols", sprof42_profile_view(copy).symbol_count,
                      drops[row] & SPROF42_SYMBOLS ? 0 : 2);
        sprof42_profile_free(copy);
    }
}

static void an_inherited_target_has_the_name_of_that_index(void **state) {
    (void)state;
    struct sprof42_profile *from = parse("f:1:0\n 1: 1 g:1\n");
    struct sprof42_view view = sprof42_profile_view(from);
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_function(b, NAME("other"), 2, 0);
    sprof42_builder_inherit(b, from, 0);
    sprof42_builder_record(b, AT(3, 0), 2);
    sprof42_builder_inherited_target(b, view.targets[0].name, 7);
    sprof42_profile_free(from);
    expect_profile("copy", finish(b), "other:2:0\n 3: 2 g:7\n");
}

static void a_target_that_was_not_inherited_is_misuse(void **state) {
    (void)state;
    const struct { uint32_t drop, name; } rows[] = {{0, 4}, {SPROF42_HASHED, 0}};
    EACH (row, rows) {
        struct sprof42_profile *from = through(parse(EXAMPLE), SPROF42_EXT103, SPROF42_ENCODE_MD5);
        struct sprof42_builder *b = sprof42_builder_new(&options);
        sprof42_builder_inherit(b, from, rows[row].drop);
        sprof42_profile_free(from);
        sprof42_builder_function(b, NAME("f"), 1, 0);
        sprof42_builder_record(b, AT(1, 0), 1);
        sprof42_builder_inherited_target(b, rows[row].name, 1);
        expect_status("finish", sprof42_builder_finish(b, &from), SPROF42_MISUSE);
    }
}

static void a_failed_builder_inherits_nothing(void **state) {
    (void)state;
    struct sprof42_profile *from = parse(EXAMPLE), *copy;
    struct sprof42_builder *b = sprof42_builder_new(NULL);
    sprof42_builder_function(b, NAME("f"), 1, 0);
    sprof42_builder_record(b, AT(65536, 0), 1);
    sprof42_builder_inherit(b, from, 0);
    sprof42_builder_inherited_target(b, 0, 1);
    expect_status("finish", sprof42_builder_finish(b, &copy), SPROF42_MISUSE);
    sprof42_profile_free(from);
}

static void dropping_hashes_keeps_real_names(void **state) {
    (void)state;
    struct sprof42_profile *from = parse("f:1:0\n 1: 1 g:1\n");
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_inherit(b, from, SPROF42_HASHED);
    sprof42_builder_function(b, NAME("other"), 2, 0);
    sprof42_builder_record(b, AT(3, 0), 2);
    sprof42_builder_inherited_target(b, sprof42_profile_view(from).targets[0].name, 7);
    sprof42_profile_free(from);
    expect_profile("copy", finish(b), "other:2:0\n 3: 2 g:7\n");
}

static void a_cutoff_takes_the_next_entry_of_the_summary(void **state) {
    (void)state;
    /* The counts 70, 20, 15 and 10 reach 70, 90, 105 and 115 of 115 samples. */
    const struct {
        uint32_t cutoff;
        uint64_t count;
    } rows[] = {{600000, 70}, {600001, 20}, {900000, 15}, {999999, 10}};
    struct sprof42_profile *profiles[] = {parse(EXAMPLE),
                                          through(parse(EXAMPLE), SPROF42_RAW103, 0)};
    EACH (i, profiles) {
        uint64_t count;
        EACH (row, rows) {
            expect_status("known",
                          sprof42_profile_cutoff_count(profiles[i], rows[row].cutoff, &count),
                          SPROF42_OK);
            expect_number("count", count, rows[row].count);
        }
        expect_status("past the last", sprof42_profile_cutoff_count(profiles[i], 1000000, &count),
                      SPROF42_UNSUPPORTED);
        sprof42_profile_free(profiles[i]);
    }
}

static void repeats_of_an_inherited_target_are_added_up_on_the_way(void **state) {
    (void)state;
    struct sprof42_profile *from = parse("g:0:0\n");
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_inherit(b, from, 0);
    sprof42_builder_function(b, NAME("f"), 1, 0);
    sprof42_builder_record(b, AT(1, 0), 1);
    size_t early_peak = 0;
    for (int i = 0; i < 50000; i++) {
        sprof42_builder_inherited_target(b, 0, 1);
        early_peak = i < 17000 ? heap.peak : early_peak;
    }
    assert_in_range(heap.peak, 0, early_peak + early_peak / 4);
    expect_profile("copy", finish(b), "f:1:0\n 1: 1 g:50000\n");
    sprof42_profile_free(from);
}

static void a_builder_that_could_not_be_made_takes_every_call(void **state) {
    (void)state;
    struct sprof42_profile *from = parse(EXAMPLE), *copy;
    sprof42_builder_inherit(NULL, from, 0);
    sprof42_builder_inherited_target(NULL, 0, 1);
    sprof42_builder_file(NULL, NAME("f"), NAME("f.c"));
    sprof42_builder_timestamp(NULL, 1);
    expect_status("finish", sprof42_builder_finish(NULL, &copy), SPROF42_NO_MEMORY);
    sprof42_profile_free(from);
}

static void a_hash_is_inherited_unless_dropped(void **state) {
    (void)state;
    struct sprof42_profile *from = through(parse("main:1:0\n"), SPROF42_EXT103, SPROF42_ENCODE_MD5);
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_inherit(b, from, SPROF42_FS);
    sprof42_builder_function(b, NAME("f"), 1, 0);
    sprof42_builder_record(b, AT(1, 0), 1);
    sprof42_builder_inherited_target(b, 0, 7);
    sprof42_profile_free(from);
    expect_profile("copy", finish(b), "f:1:0\n 1: 1 " MAIN_DECIMAL ":7\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(flags_and_symbols_are_inherited_unless_dropped),
        TEST(an_inherited_target_has_the_name_of_that_index),
        TEST(a_target_that_was_not_inherited_is_misuse),
        TEST(a_failed_builder_inherits_nothing),
        TEST(dropping_hashes_keeps_real_names),
        TEST(a_cutoff_takes_the_next_entry_of_the_summary),
        TEST(repeats_of_an_inherited_target_are_added_up_on_the_way),
        TEST(a_builder_that_could_not_be_made_takes_every_call),
        TEST(a_hash_is_inherited_unless_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
