/* How one reading departs from another, and what a compiler then does. */
#include "parts.h"

#include "compat/effects.h"

#define MAIN_HASH "15822663052811949562"
#define EXT "ext103|"
#define UNIQUE "a:10:0\nf.__uniq.1:9:1\n 1: 9\n"
#define CONTEXT "[a:1 @ b]:9:1\n 1: 9\n"
#define PREINLINED LESS " !Attributes: 2\n"

static struct compat_contrast contrast_of(const char *before, const char *after) {
    struct compat_reading old = reading_from(before, false), new = reading_from(after, false);
    struct compat_contrast contrast;
    assert_false(readings_agree(&old, &new, &contrast));
    return contrast;
}

static void assert_effect(const struct compat_contrast *contrast, const char *part) {
    assert_int_equal(!contrast->effect, !part);
    if (part)
        assert_has(contrast->effect, part);
}

TEST(two_differences_are_shown_and_the_first_names_the_cause) {
    static const char *const rows[][5] = {
        {WHOLE, LESS, "call targets", "f: target g at 1.0: old 4, new absent", NULL},
        {LESS, OTHER, "records",
         "f: record at 1.0: old 9, new absent; f: record at 2.0: old absent, new 9", NULL},
        {LESS, "f:9:2\n 2: 9\n", "head counts",
         "f: head: old 1, new 2; f: record at 1.0: old 9, new absent; and 1 more", NULL},
        {LESS " !CFGChecksum: 1\n", LESS " !CFGChecksum: 2\n", "checksums",
         "f: checksum: old 1, new 2", "right checksum"},
        {"ext103 symbol|" LESS, EXT LESS, "symbols", "symbol idle: old present, new absent",
         "for cold"},
        {"ext103 partial|" WHOLE, EXT LESS, "features",
         "feature partial: old present, new absent; f: target g at 1.0: old 4, new absent",
         "as partial"},
        {EXT LESS, "ext103 fs|" LESS, "features", "feature fs: old absent, new present",
         "flow-sensitive"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct compat_contrast contrast = contrast_of(rows[i][0], rows[i][1]);
        assert_string_equal(contrast.items, rows[i][2]);
        assert_string_equal(contrast.text, rows[i][3]);
        assert_effect(&contrast, rows[i][4]);
    }
    struct compat_contrast contrast = contrast_of(CONTEXT, LESS);
    assert_effect(&contrast, "profile of contexts");
}

/* Otherwise an approval of one loss would cover another. */
TEST(the_digest_covers_every_part_of_every_difference) {
    static const char *const others[] = {"f:9:1\n 1: 9 g:5\n",     "f:9:1\n 1: 9 g:6\n",
                                         "f:9:1\n 1: 9 g:4 h:5\n", "f:9:1\n 1: 9 g:4 i:5\n",
                                         "f:9:2\n 1: 9 g:5\n",     "f:9:2\n 1: 9 g:4\n",
                                         WHOLE " 2: 0\n",          WHOLE " 3: 0\n",
                                         WHOLE " 2.2: 0\n",        LESS};
    for (size_t i = 0; i < ARRAY_SIZE(others); i++)
        for (size_t k = 0; k < i; k++)
            assert_int_not_equal(contrast_of(WHOLE, others[i]).digest,
                                 contrast_of(WHOLE, others[k]).digest);
}

TEST(only_what_both_readings_can_show_is_compared) {
    static const struct {
        const char *a, *b;
        bool a_is_decoded, agree;
    } rows[] = {
        {LESS, "ext103 partial|" LESS, true, true},
        {LESS, "ext103 partial|" LESS, false, false},
        {EXT LESS, "ext103 partial|" LESS, true, false},
        {MAIN_HASH ":0:0\n", "ext103 md5|main:0:0\n", false, true},
        {EXT MAIN_HASH ":0:0\n", "ext103 md5|main:0:0\n", false, false},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct compat_reading a = reading_from(rows[i].a, rows[i].a_is_decoded),
                              b = reading_from(rows[i].b, false);
        struct compat_contrast unused;
        assert_int_equal(readings_agree(&a, &b, &unused), rows[i].agree);
        assert_int_equal(readings_agree(&b, &a, &unused), rows[i].agree);
    }
}

TEST(a_reading_mends_if_each_item_is_as_before_or_as_in_the_input) {
    static const struct {
        const char *input, *old, *new;
        bool mends;
    } rows[] = {
        {WHOLE, "f:9:0\n 1: 9\n", LESS, true},
        {WHOLE, "f:9:0\n 1: 9\n", "f:9:2\n 1: 9 g:4\n", false},
        {WHOLE, LESS, "f:9:0\n 1: 9\n", false},
        {WHOLE, WHOLE, LESS, false},
        {"f:9:1\n 1: 9 g:4 h:3\n", LESS, "f:9:2\n 1: 9 g:4\n", false},
        {FOREIGN, LESS, WHOLE, false},
        {WHOLE "h:0:0\n", "h:0:0\n", WHOLE "h:0:0\n", true},
        {WHOLE "h:0:0\n", "h:0:0\n", LESS "h:0:0\n", false},
        {"h:0:0\n", WHOLE "h:0:0\n", LESS "h:0:0\n", false},
        {WHOLE, "ext103 md5|" LESS, "ext103 md5|" WHOLE, true},
        {EXT WHOLE, "ext103 md5|" LESS, "ext103 md5|" WHOLE, true},
        {WHOLE, "ext103 md5|" LESS, "ext103 md5|f:9:1\n 1: 9 h:4\n", false},
        {"ext103 symbol|" WHOLE, "ext103 md5 symbol|" LESS, "ext103 md5|" WHOLE, false},
        {"ext103 symbol|" WHOLE, "ext103 md5|" WHOLE, "ext103 md5 symbol|" WHOLE, true},
        {"main:9:1\n", MAIN_HASH ":9:0\n", MAIN_HASH ":9:1\n", true},
        {"main:9:1\n", "main:9:0\n", MAIN_HASH ":9:1\n", false},
        {"main:9:1\n", MAIN_HASH ":9:0\n", "main:9:0\n", false},
        {EXT "main:9:1\n", "ext103 md5|main:9:1\n", EXT "main:9:1\n", true},
        {"7up:9:1\n", "7up:9:0\n", "7up:9:1\n", true},
        {WHOLE, EXT LESS, "ext103 md5|" WHOLE, false},
        {"ext103 partial|" WHOLE, EXT WHOLE, "ext103 partial|" WHOLE, true},
        {"ext103 md5|main:9:1\n", MAIN_HASH ":9:0\n", MAIN_HASH ":9:1\n", true},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct compat_reading input = reading_from(rows[i].input, false),
                              old = reading_from(rows[i].old, false),
                              new = reading_from(rows[i].new, false);
        if (reading_mends(&old, &new, &input) != rows[i].mends)
            fail_msg("row %zu", i);
    }
}

/* ---- What the counts do not show ---- */

/* The first cutoff becomes 9999, so a compiler that asks for 1% gets the entry for 10%. */
#define ODD_CUTOFF "cutoff=143|"
#define TEN "f:10:1\n 1: 10\n"

static const struct effect_row {
    const char *input, *old, *new;
    const char *text; /* how it starts, or NULL if a compiler treats both alike */
    const char *effect;
    bool mends;
} effect_rows[] = {
    /* clang-format off */
    {UNIQUE, UNIQUE, EXT UNIQUE, NULL, NULL, false},
    {CONTEXT, EXT CONTEXT, CONTEXT, NULL, NULL, false},
    {PREINLINED, PREINLINED, EXT PREINLINED, NULL, NULL, false},
    {LESS, "ext103 md5|" LESS, "raw103|" LESS, NULL, NULL, false},
    {LESS, EXT LESS, "ext103 with-ordered|" LESS, NULL, NULL, false},
    {UNIQUE, UNIQUE, "ext103 no-uniq|" UNIQUE, "flag uniq: old present, new absent", "drops .__uniq.", false},
    {UNIQUE, "ext103 no-uniq|" UNIQUE, UNIQUE, "flag uniq: old absent, new present", "keeps .__uniq.", true},
    {"ext103 no-uniq|" UNIQUE, "ext103 no-uniq|" UNIQUE, UNIQUE, "flag uniq: old absent", "keeps", true},
    {"ext103 with-uniq|" LESS, EXT LESS, "ext103 with-uniq|" LESS, "flag uniq: old absent", "keeps", true},
    {"ext103 md5|" LESS, EXT LESS, "ext103 with-uniq|" LESS, "flag uniq: old absent", "keeps", false},
    {LESS, "ext103 with-uniq|" LESS, EXT LESS, "flag uniq: old present", "drops", true},
    {FOREIGN, "ext103 with-uniq|" LESS, EXT LESS, "flag uniq: old present", "drops", false},
    {PREINLINED, PREINLINED, "ext103 no-preinlined|" PREINLINED, "flag preinlined: old present", "no longer follows", false},
    {CONTEXT, CONTEXT, "ext103 no-ordered|" CONTEXT, "flag ordered: old present", "clang 14", false},
    {CONTEXT, "ext103 no-ordered|" CONTEXT, CONTEXT, "flag ordered: old absent", NULL, true},
    {LESS, EXT LESS, "ext103 function_offset=1|" LESS, "new: ", "other bytes", false},
    {LESS, "ext103 function_offset=1|" LESS, EXT LESS, "old: ", NULL, true},
    {LESS, "ext103 function_offset=1|" LESS, "ext103 function_offset=2|" LESS, NULL, NULL, false},
    {TEN, EXT TEN, "ext103 " ODD_CUTOFF TEN, "the least count within 1% of all counts: old 0, new 10", "hot or cold", false},
    {TEN, "raw103 " ODD_CUTOFF TEN, EXT TEN, "the least count within 1% of all counts: old 10, new 0", "hot or cold", true},
    {TEN, TEN, "raw103 " ODD_CUTOFF TEN, NULL, NULL, false},
    {TEN, "raw103 " ODD_CUTOFF TEN, TEN, NULL, NULL, false},
    /* Of two, a loss is shown before something that was mended, and otherwise the first. */
    {UNIQUE, "ext103 function_offset=1|" UNIQUE, "ext103 no-uniq|" UNIQUE, "flag uniq", "drops", false},
    {UNIQUE, EXT UNIQUE, "ext103 function_offset=1 no-uniq|" UNIQUE, "new: ", "other bytes", false},
    {UNIQUE, "ext103 function_offset=1 no-uniq|" UNIQUE, EXT UNIQUE, "old: ", NULL, true},
    {TEN, "ext103 with-uniq|" TEN, "ext103 " ODD_CUTOFF TEN, "the least count", "hot or cold", false},
    /* clang-format on */
};

TEST(tables_flags_and_summaries_have_their_effects) {
    for (const struct effect_row *row = effect_rows; row < effect_rows + ARRAY_SIZE(effect_rows);
         row++) {
        struct compat_reading input = reading_from(row->input, false),
                              old = reading_from(row->old, false),
                              new = reading_from(row->new, false);
        struct compat_contrast contrast;
        if (effects_differ(&old, &new, &input, &contrast) != !!row->text ||
            contrast.mends != row->mends ||
            (row->text && strncmp(contrast.text, row->text, strlen(row->text)) != 0))
            fail_msg("row %td: \"%s\", mends %d", row - effect_rows, contrast.text, contrast.mends);
        assert_effect(&contrast, row->effect);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_differences_are_shown_and_the_first_names_the_cause),
        cmocka_unit_test(the_digest_covers_every_part_of_every_difference),
        cmocka_unit_test(only_what_both_readings_can_show_is_compared),
        cmocka_unit_test(a_reading_mends_if_each_item_is_as_before_or_as_in_the_input),
        cmocka_unit_test(tables_flags_and_summaries_have_their_effects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
