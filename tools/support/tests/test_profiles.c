/* Measuring, contrasting and copying profiles. */
#include "unit.h"

#include "support/bodies.h"
#include "support/copy.h"
#include "support/samples/census.h"
#include "support/samples/pattern.h"
#include "support/samples/thresholds.h"

/* A function with one record. */
#define F(name, count) name ":" #count ":0\n 1: " #count "\n"
#define RENAMED(share, stem, earlier, later)                                                       \
    share "% of the counts of B are in renamed functions: " stem " has " earlier                   \
          " in A, and " later " in B"
#define MD5_OF_MAIN UINT64_C(15822663052811949562)

static void free_profile(void *held) {
    sprof42_profile_free(*(void **)held);
}

/* It lasts as long as command_pool. */
static struct sprof42_profile *profile_of(const char *text) {
    struct sprof42_profile **held = pool_holder(&command_pool, sizeof(void *), free_profile);
    assert_int_equal(sprof42_decode(text, strlen(text), NULL, NULL, held), SPROF42_OK);
    return *held;
}

static struct survey *survey_of(const struct census *census, const char *text) {
    struct survey *survey = LASTING(struct survey, 1);
    *survey = (struct survey){.profile = profile_of(text),
                              .format = SPROF42_TEXT,
                              .keying = census->keying,
                              .pool = &command_pool};
    survey_take(survey);
    return survey;
}

static struct census_contrast compare(struct census *census, const char *text) {
    return census_compare(census, survey_of(census, text), "A", "B");
}

static void assert_sentence(const char *found, const char *expected) {
    assert_string_equal(found ? found : "none", expected ? expected : "none");
}

/* ---- Measuring ---- */

TEST(a_survey_adds_up_by_name_and_by_function) {
    const struct survey *survey =
        survey_of(&(struct census){0}, "f:99:0\n 1: 1 g:2 h:3\n 1.255: 4\n 1.256: 8 g:10\n 2.256: "
                                       "0\n 3: g:50\n  1.999: 16 f:20\n  2: f:32\n   1.256: 32\n"
                                       "g:64:0\n 1: 64 f:7\n");
    static const struct name_usage expected[] = {{45, 2, 4, 2}, {80, 2, 2, 1}, {0, 0, 0, 0}};
    assert_int_equal(survey->view.name_count, 3);
    for (uint32_t i = 0; i < 3; i++)
        assert_memory_equal(&survey->usages[i],
                            &expected[*sprof42_profile_name(survey->profile, i).text - 'f'],
                            sizeof *expected);
    assert_memory_equal(survey->target_sums, ((double[]){35, 7}), 2 * sizeof(double));
    assert_int_equal(instance_limit(&survey->view), 4);
    struct weights both[] = {survey->weights, weights_of(&command_pool, &survey->view)};
    for (int i = 0; i < 2; i++) {
        assert_memory_equal(both[i].of, ((double[]){61, 48, 32, 64}), 4 * sizeof(double));
        assert_true(both[i].total == 125);
    }
    assert_true(percentage(0, 0) == 0);
}

TEST(a_name_has_the_key_of_its_hash_only_on_request) {
    struct sprof42_name real = sprof42_name_of("main"), hash = {.md5 = MD5_OF_MAIN};
    struct keying plain = {7, false}, by_md5 = {7, true};
    assert_int_equal(key_of_name(by_md5, real), key_of_name(by_md5, hash));
    assert_int_equal(key_of_name(plain, hash), key_of_name(by_md5, hash));
    assert_int_not_equal(key_of_name(plain, real), key_of_name(plain, hash));
}

TEST(both_thresholds_include_their_own_count) {
    struct thresholds known = {true, 10, 5}, unknown = {0};
    assert_sentence(thresholds_judge(known, 10), "hot");
    assert_sentence(thresholds_judge(known, 9), "warm");
    assert_sentence(thresholds_judge(known, 6), "warm");
    assert_sentence(thresholds_judge(known, 5), "cold");
    assert_null(thresholds_judge(unknown, 5));
}

TEST(a_pattern_is_a_glob_a_name_or_a_hash) {
    static const struct {
        const char *pattern, *name;
        uint64_t md5;
        bool matches;
    } rows[] = {
        {"m?in", "main", 0, true},
        {"m?", "main", 0, false},
        {"mai", "main", 0, false},
        {"a[]", "a[]", 0, true},
        {"main", NULL, MD5_OF_MAIN, true},
        {"m*", NULL, MD5_OF_MAIN, false},
        {"15822663052811949562", "main", 0, true},
        {"12", "12", 0, true},
        {"12", NULL, 12, true},
        {"12", NULL, 13, false},
        {"12x", NULL, 12, false},
        {"", NULL, 0, false},
        {"18446744073709551615", NULL, UINT64_MAX, true},
        {"18446744073709551616", NULL, UINT64_MAX, false},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct pattern pattern = pattern_of(rows[i].pattern);
        struct sprof42_name hash = {.md5 = rows[i].md5};
        if (pattern_matches(&pattern, rows[i].name ? sprof42_name_of(rows[i].name) : hash) !=
            rows[i].matches)
            fail_msg("row %zu, %s", i, rows[i].pattern);
    }
}

TEST(locations_go_by_line_and_sums_saturate) {
    static const struct sprof42_location ascending[] = {
        {0, 0}, {0, UINT32_MAX}, {1, 0}, {1, 1}, {2, 0}};
    for (int a = 0; a < 5; a++)
        for (int b = 0; b < 5; b++)
            assert_int_equal(location_order(ascending[a], ascending[b]), ORDER(a, b));
    assert_int_equal(saturating_add(5, 0), 5);
    assert_int_equal(saturating_add(5, 3), 8);
    assert_int_equal(saturating_add(UINT64_MAX - 1, 3), UINT64_MAX);
}

/* ---- Contrasting ---- */

TEST(a_renaming_is_a_suffix_that_took_the_place_of_another) {
    static const struct {
        const char *earlier, *later, *expected;
        bool shards;
    } rows[] = {
        {F("f", 1), F("f.llvm.1", 1), RENAMED("100.0", "f", "no suffix", ".llvm.1"), false},
        {F("f.llvm.1", 1), F("f", 1), RENAMED("100.0", "f", ".llvm.1", "no suffix"), false},
        {F("g.llvm.3", 3) F("g.llvm.4", 2) F("f.llvm.1", 1), F("f.llvm.22", 1),
         RENAMED("100.0", "f", ".llvm.1", ".llvm.22"), false},
        {F("f", 2) F("f.llvm.1", 1), F("f", 3) F("f.llvm.2", 1),
         RENAMED("25.0", "f", ".llvm.1", ".llvm.2"), false},
        {F("f", 1), F("f", 1) F("f.llvm.1", 1), NULL, false},
        {F("f.llvm.1", 1), F("f.llvm.1", 1) F("f.llvm.2", 1), NULL, false},
        {F("f", 1), F("f.part.0", 1), NULL, false},
        {F("f", 1), F("g.llvm.1", 1), NULL, false},
        /* Call targets are no functions. */
        {"g:1:0\n 1: 1 f:1\n", F("f.llvm.1", 1), NULL, false},
        {F("f", 1), "f.llvm.1:1:0\n 1: 1 f:1\n", RENAMED("100.0", "f", "no suffix", ".llvm.1"),
         false},
        /* It starts at 1%. */
        {F("f", 1), F("g", 99) F("f.llvm.1", 1), RENAMED("1.0", "f", "no suffix", ".llvm.1"),
         false},
        {F("f", 1), F("g", 100) F("f.llvm.1", 1), NULL, false},
        /* The example is the first of the heaviest, and a body within another counts once. */
        {F("f", 1) F("g", 1), F("h", 4) F("f.llvm.1", 3) F("g.llvm.1", 3),
         RENAMED("60.0", "f", "no suffix", ".llvm.1"), false},
        {F("f", 1) F("g", 1),
         "h:10:0\n 1: 3\n 2: f.llvm.1:1\n  1: 1\n 3: g.llvm.1:6\n  1: 2\n  2: f.llvm.1:4\n   1: "
         "4\n",
         RENAMED("70.0", "g", "no suffix", ".llvm.1"), false},
        /* Among shards it must outweigh the suffixes that stayed. */
        {F("f", 1) F("g.llvm.1", 1) F("h.llvm.1", 1),
         F("f.llvm.1", 2) F("g.llvm.1", 1) F("h.llvm.1", 1), NULL, true},
        {F("f", 1) F("g.llvm.1", 1) F("h", 1), F("h", 7) F("f.llvm.1", 2) F("g.llvm.1", 1),
         RENAMED("20.0", "f", "no suffix", ".llvm.1"), true},
        {F("f", 1) F("g.llvm.1", 1), F("g.llvm.1", 3) F("f.llvm.1", 1),
         RENAMED("25.0", "f", "no suffix", ".llvm.1"), false},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct census census = {.is_of_shards = rows[i].shards};
        census_add(&census, survey_of(&census, rows[i].earlier));
        compare(&census, rows[i].earlier); /* which must leave no trace */
        assert_sentence(compare(&census, rows[i].later).renamed, rows[i].expected);
        census_key_by_md5(&census);
        assert_sentence(compare(&census, rows[i].later).renamed, rows[i].expected);
    }
}

TEST(functions_are_alike_by_the_smaller_share_of_all_earlier_profiles) {
    struct census census = {0};
    census_add(&census, survey_of(&census, F("f", 30) F("g", 20)));
    census_add(&census, survey_of(&census, F("f", 30) F("h", 20)));
    const char *later = F("g", 5) F("k", 4) F("f", 1);
    assert_true(compare(&census, later).same_functions == 10 + 20);
    assert_true(compare(&census, F("f", 1)).same_functions == 60);
    census_key_by_md5(&census);
    assert_true(compare(&census, later).same_functions == 10 + 20);
}

/* Two functions that share `records` records, of which `wide` have a discriminator above 255. */
static char *with_discriminators(int records, int wide) {
    struct text_buffer text;
    FILE *stream = text_open(&text);
    for (int half = 0; half < 2; half++) {
        fprintf(stream, "f%d:9999:0\n 1.256: 0\n", half);
        for (int i = half; i < records; i += 2)
            fprintf(stream, " %d.%d: 1\n", i + 2, i < wide ? 256 : 255);
    }
    return text_keep(&text);
}

TEST(wide_discriminators_on_one_side_tell_if_they_are_no_chance) {
    static const struct {
        int records, wide, other_records, other_wide;
        bool tells;
    } rows[] = {{2, 1, 1, 0, true},      {100, 49, 20, 0, false},    {100, 2, 500, 0, true},
                {100, 2, 499, 0, false}, {1000, 19, 1000, 0, false}, {9, 9, 1000, 1, true},
                {9, 9, 999, 1, false},   {9, 9, 0, 0, false}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        const char *texts[] = {with_discriminators(rows[i].records, rows[i].wide),
                               with_discriminators(rows[i].other_records, rows[i].other_wide)};
        for (int side = 0; side < 2; side++) {
            struct census census = {0};
            census_add(&census, survey_of(&census, texts[side]));
            const char *expected = FORMAT(
                "another kind of discriminator: %.1f%% of the records have one above 255, as "
                "flow-sensitive ones are, in %c, and %s in %c",
                100.0 * rows[i].wide / rows[i].records, "AB"[side],
                rows[i].other_wide ? "0.1%" : "0.0%", "BA"[side]);
            assert_sentence(compare(&census, texts[!side]).discriminators,
                            rows[i].tells ? expected : NULL);
        }
    }
}

/* M is marked as flow-sensitive and u is not. t is text, and e is marked but has no functions. */
static struct survey *survey_of_kind(const struct census *census, char kind) {
    struct survey *survey = survey_of(census, F("f", 1));
    survey->format = kind == 't' ? SPROF42_TEXT : SPROF42_EXT103;
    survey->view.features |= kind == 'M' || kind == 'e' ? SPROF42_FS : 0;
    survey->view.function_count = kind != 'e';
    return survey;
}

TEST(the_flag_tells_if_all_earlier_files_that_can_have_it_differ) {
    static const struct {
        const char *earlier;
        char later;
        const char *sides;
    } rows[] = {{"M", 'u', "AB"},  {"u", 'M', "BA"}, {"Mt", 'u', "AB"}, {"ut", 'M', "BA"},
                {"ue", 'M', "BA"}, {"M", 'M', NULL}, {"u", 'u', NULL},  {"Mu", 'u', NULL},
                {"uM", 'u', NULL}, {"M", 't', NULL}, {"t", 'M', NULL},  {"u", 'e', NULL},
                {"e", 'u', NULL}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct census census = {0};
        for (const char *kind = rows[i].earlier; *kind; kind++)
            census_add(&census, survey_of_kind(&census, *kind));
        const char *sides = rows[i].sides;
        assert_sentence(census_compare(&census, survey_of_kind(&census, rows[i].later), "A", "B")
                            .discriminators,
                        sides ? FORMAT("another kind of discriminator: they are marked as "
                                       "flow-sensitive in %c, and not in %c",
                                       sides[0], sides[1])
                              : NULL);
    }
}

/* ---- Copying ---- */

#define FIRST "f:90:1\n 1: 5 a:3 b:2\n 2: 6\n"
#define INLINEES " 3: g:20\n  1: h:7\n  2: k:8\n 4: m:9\n"
#define SECOND "z:10:2\n 1: 4 c:3 d:1\n"

static char *text_of_copy(struct copy_plan plan) {
    struct sprof42_profile *copy;
    void *data;
    size_t size;
    assert_int_equal(profile_copy(profile_of(FIRST INLINEES SECOND), plan, NULL, &copy),
                     SPROF42_OK);
    assert_int_equal(
        sprof42_encode(copy, SPROF42_TEXT, SPROF42_ENCODE_PRESERVE, NULL, &data, &size),
        SPROF42_OK);
    char *text = pool_text(&command_pool, data, size);
    free(data);
    sprof42_profile_free(copy);
    return text;
}

static void reverse(void *context, uint32_t *indices, size_t count) {
    (void)context;
    for (size_t i = 0; i < count / 2; i++) {
        uint32_t first = indices[i];
        indices[i] = indices[count - 1 - i];
        indices[count - 1 - i] = first;
    }
}

TEST(every_list_of_a_copy_can_be_reordered) {
    assert_string_equal(text_of_copy((struct copy_plan){0}), FIRST INLINEES SECOND);
    assert_string_equal(text_of_copy((struct copy_plan){.reorder = reverse}),
                        "z:10:2\n 1: 4 d:1 c:3\n"
                        "f:90:1\n 2: 6\n 1: 5 b:2 a:3\n 4: m:9\n 3: g:20\n  2: k:8\n  1: h:7\n");
}

static bool all_but_the_second(void *kind, enum copy_item item, size_t index) {
    return item != *(enum copy_item *)kind || index != 1;
}

TEST(an_item_is_left_out_with_all_that_it_holds) {
    static const char *const expected[] = {
        [COPY_FUNCTION] = FIRST INLINEES,
        [COPY_INLINEE] = FIRST " 4: m:9\n" SECOND,
        [COPY_RECORD] = "f:90:1\n 1: 5 a:3 b:2\n" INLINEES SECOND,
        [COPY_TARGET] = "f:90:1\n 1: 5 a:3\n 2: 6\n" INLINEES SECOND,
    };
    for (enum copy_item item = COPY_FUNCTION; item <= COPY_TARGET; item++)
        assert_string_equal(
            text_of_copy((struct copy_plan){.context = &item, .keeps = all_but_the_second}),
            expected[item]);
}

static void *fail_once(void *countdown, void *block, size_t old_size, size_t new_size) {
    (void)old_size;
    if (new_size)
        return (*(int *)countdown)-- == 0 ? NULL : realloc(block, new_size);
    free(block);
    return NULL;
}

TEST(a_copy_is_whole_or_absent_whichever_allocation_fails) {
    struct sprof42_profile *from = profile_of(FIRST INLINEES SECOND), *copy;
    assert_int_equal(sprof42_profile_add_symbol(from, sprof42_name_of("one")), SPROF42_OK);
    assert_int_equal(sprof42_profile_add_symbol(from, sprof42_name_of("two")), SPROF42_OK);
    for (int failing = 0, countdown = -1; countdown < 0; failing++) {
        struct sprof42_options options = SPROF42_OPTIONS_INIT;
        countdown = failing;
        options.allocator = &countdown;
        options.reallocate = fail_once;
        enum sprof42_status status = profile_copy(from, (struct copy_plan){0}, &options, &copy);
        assert_int_equal(status, copy ? SPROF42_OK : SPROF42_NO_MEMORY);
        if (copy)
            assert_int_equal(sprof42_profile_view(copy).symbol_count, 2);
        sprof42_profile_free(copy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_survey_adds_up_by_name_and_by_function),
        cmocka_unit_test(a_name_has_the_key_of_its_hash_only_on_request),
        cmocka_unit_test(both_thresholds_include_their_own_count),
        cmocka_unit_test(a_pattern_is_a_glob_a_name_or_a_hash),
        cmocka_unit_test(locations_go_by_line_and_sums_saturate),
        cmocka_unit_test(a_renaming_is_a_suffix_that_took_the_place_of_another),
        cmocka_unit_test(functions_are_alike_by_the_smaller_share_of_all_earlier_profiles),
        cmocka_unit_test(wide_discriminators_on_one_side_tell_if_they_are_no_chance),
        cmocka_unit_test(the_flag_tells_if_all_earlier_files_that_can_have_it_differ),
        cmocka_unit_test(every_list_of_a_copy_can_be_reordered),
        cmocka_unit_test(an_item_is_left_out_with_all_that_it_holds),
        cmocka_unit_test(a_copy_is_whole_or_absent_whichever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
