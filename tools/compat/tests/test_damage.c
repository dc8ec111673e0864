/* Where outputs are damaged, and when the new reader takes that worse than the old one. */
#include "parts.h"

#include "compat/damage.h"

/* A reader has a letter for each place: there it accepts the damage, crashes or hangs, or, at a
 * digit, crashes only that many times. Anywhere else it refuses. */
static struct reader {
    char *habits;
    size_t runs;
    unsigned visits[256];
} readers[2];

struct attempt react(const struct words *, const struct limits *, struct input)
    STANDS_IN_FOR(subject_run);
struct attempt react(const struct words *words, const struct limits *limits, struct input in) {
    (void)limits;
    struct reader *reader = &readers[words == &settings.subject];
    size_t place = 0;
    while (place < in.size && in.data[place] != '\xff' && in.data[place])
        place++;
    reader->runs++;
    unsigned visit = ++reader->visits[place];
    int habit = place < strlen(reader->habits) ? reader->habits[place] : '.';
    bool crashes = habit == 'c' || (habit >= '0' + (int)visit && habit <= '9');
    return (struct attempt){crashes        ? OUTCOME_CRASH
                            : habit == 'a' ? OUTCOME_PASS
                            : habit == 'h' ? OUTCOME_HANG
                                           : OUTCOME_REJECTED,
                            .account = "ended"};
}

enum {
    CUT,
    CUT_METADATA,
    CORRUPT
};

static struct compat_change change_of(const char *old, const char *new) {
    struct compat_reading read = reading_from(WHOLE, false);
    return (struct compat_change){.old = {.output = reading_from(old, false), .own = read},
                                  .new = {.output = reading_from(new, false), .own = read}};
}

static const struct compat_verdict *judge(int kind, struct compat_change change, const char *old,
                                          const char *new) {
    struct trial *trial = add_trial("a", STANDING_PASSED);
    trial->recipe = &damage_kinds[kind];
    readers[0] = (struct reader){.habits = pool_format(scope, "%s", old)};
    readers[1] = (struct reader){.habits = pool_format(scope, "%s", new)};
    damage_judge(&run, trial, &change, &gate.old, &settings.subject, trial->verdict);
    assert_int_equal(trial->result.outcome, trial->verdict->faults[ASPECT_INPUT].outcome);
    return trial->verdict;
}

TEST(every_place_is_tried_or_an_even_spread_with_the_last_eight) {
    static const struct {
        int kind;
        size_t size, most;
    } rows[] = {{CUT, 20, 128},
                {CUT, 128, 128},
                {CUT, 248, 128},
                {CUT_METADATA, 56, 24},
                {CORRUPT, 176, 64}};
    start_run();
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        size_t size = rows[i].size, most = rows[i].most,
               step = size > most ? (size - 8) / (most - 8) : 1;
        char *file = repeated("\1", size);
        assert_int_equal(judge(rows[i].kind, change_of(file, file), "", "")->damaged,
                         size < most ? size : most);
        for (size_t place = 0; place < 256; place++)
            assert_int_equal(readers[1].visits[place],
                             place < size && (place % step == 0 || place + 8 >= size));
        assert_int_equal(readers[0].runs, 0);
    }
}

#define NEW_FILE "\1\1\1\1\1\1\1\1"
#define LONGER NEW_FILE "\1\1"

static const struct row {
    int kind;
    enum run_outcome outcome;
    const char *old_file, *old, *new, *detail;
    size_t shared_deaths;
} rows[] = {
    /* clang-format off */
    /* In one layout the same place counts, and a difference must show five times in a row. */
    {CUT, 0, NEW_FILE, ".ac.c", ".aa.h", "", 1},
    {CUT, OUTCOME_ACCEPTED, NEW_FILE, "a.", ".a", "cut to 1 of 8 bytes: ended", 0},
    {CUT, OUTCOME_CRASH, NEW_FILE, "cca", "ccc", "cut to 2 of 8 bytes: ended", 2},
    {CORRUPT, 0, NEW_FILE, "", "aaaa", "", 0},
    {CORRUPT, OUTCOME_HANG, NEW_FILE, "", "...h", "with byte 3 of 8 changed: ended", 0},
    {CORRUPT, 0, NEW_FILE, "", "5", "", 1},
    {CORRUPT, OUTCOME_CRASH, NEW_FILE, "", "6", "with byte 0 of 8 changed: ended", 0},
    /* In another, one death excuses all, and each accepted cut excuses one, or in text all. */
    {CORRUPT, 0, LONGER, ".........c", "cch", "", 3},
    {CORRUPT, OUTCOME_CRASH, LONGER, "aaaaaaaaaac", ".c", "with byte 1 of 8 changed: ended", 0},
    {CORRUPT, 0, LONGER, "", "1", "", 1},
    {CUT, 0, LONGER, "....a....a", "a.a", "", 0},
    {CUT, OUTCOME_ACCEPTED, LONGER, "....a....aa", "a.aa", "cut to 3 of 8 bytes: ended", 0},
    {CUT, 0, WHOLE, "......a", "a.aa", "", 0},
    {CUT, OUTCOME_ACCEPTED, WHOLE, "", "a.aa", "cut to 0 of 8 bytes: ended", 0},
    /* clang-format on */
};

TEST(the_old_reader_excuses_the_new_one) {
    start_run();
    for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
        const struct compat_verdict *verdict =
            judge(row->kind, change_of(row->old_file, NEW_FILE), row->old, row->new);
        const struct fault *fault = &verdict->faults[ASPECT_INPUT];
        if (fault->outcome != row->outcome || strcmp(fault->detail, row->detail) != 0 ||
            verdict->shared_deaths != row->shared_deaths)
            fail_msg("row %td: %s, %zu shared", row - rows, fault->detail, verdict->shared_deaths);
    }
}

TEST(each_reaction_has_its_cause) {
    start_run();
    struct compat_change change = change_of(NEW_FILE, NEW_FILE);
    assert_string_equal(causes_of(judge(CUT, change, "", "a")),
                        "only the new side accepts its own output when that is cut");
    assert_string_equal(causes_of(judge(CUT, change, "", "c")),
                        "only the new side crashes on its own output when that is cut");
    assert_string_equal(causes_of(judge(CORRUPT, change, "", "h")),
                        "only the new side does not finish on its own output when that is corrupt");
}

TEST(the_old_reader_is_tried_only_until_it_excuses) {
    start_run();
    judge(CUT, change_of(LONGER, NEW_FILE), "..aaaaa", "a");
    assert_int_equal(readers[0].runs, 3);
}

TEST(a_new_version_of_the_same_size_keeps_the_layout) {
    start_run();
    for (int longer = 0; longer < 2; longer++) {
        struct compat_change change = change_of(NEW_FILE, longer ? LONGER : "\2\1\1\1\1\1\1\1");
        assert_false(judge(CUT, change, "a.", ".a")->broken);
        change.relabelled = change.old.output;
        assert_int_equal(!judge(CUT, change, "a.", ".a")->broken, longer);
    }
}

TEST(both_sides_must_read_their_own_output) {
    for (int lack = 0; lack < 3; lack++) {
        start_run();
        struct compat_change change = change_of(NEW_FILE, NEW_FILE);
        if (lack == 2)
            gate.old = command_named(NULL);
        else
            (lack ? &change.old : &change.new)->own = reading_from(NULL, false);
        assert_int_equal(judge(CUT, change, "", "c")->damaged, 0);
    }
}

TEST(each_kind_declares_the_features_of_its_profile) {
    for (const struct damage_kind *kind = damage_kinds; kind->name; kind++)
        assert_int_equal(meaning_read(damage_input(kind, SPROF42_EXT103)).info.features &
                             FEATURES_ALL,
                         kind->features);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_place_is_tried_or_an_even_spread_with_the_last_eight),
        cmocka_unit_test(the_old_reader_excuses_the_new_one),
        cmocka_unit_test(each_reaction_has_its_cause),
        cmocka_unit_test(the_old_reader_is_tried_only_until_it_excuses),
        cmocka_unit_test(a_new_version_of_the_same_size_keeps_the_layout),
        cmocka_unit_test(both_sides_must_read_their_own_output),
        cmocka_unit_test(each_kind_declares_the_features_of_its_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
