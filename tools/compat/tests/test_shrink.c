/* Shrinking an example, with a rule on its text in place of the two sides. */
#include "parts.h"

#include "compat/sizes.h"

static bool (*fails)(const char *text);
static size_t tries;

void judge_by_rule(const struct run *, struct input, struct compat_verdict *)
    STANDS_IN_FOR(change_try);
void judge_by_rule(const struct run *of, struct input in, struct compat_verdict *verdict) {
    (void)of;
    struct file_meaning meaning = meaning_read(in);
    if (meaning.profile && meaning.info.format != SPROF42_TEXT)
        in = meaning_write(meaning.profile, SPROF42_TEXT, 0, SPROF42_LOSSY);
    tries++;
    char *text = pool_text(scope, in.data ? in.data : "", in.size);
    verdict_break(verdict, ASPECT_MEANING, text, fails(text) ? "the cause" : "another cause");
}

int run_here(size_t, unsigned, void (*)(void *, size_t), void *, const char *)
    STANDS_IN_FOR(workers_run);
int run_here(size_t count, unsigned workers, void (*job)(void *, size_t), void *context,
             const char *label) {
    (void)workers, (void)label;
    for (size_t i = 0; i < count; i++)
        job(context, i);
    return 0;
}

static struct trial *start_with(const char *recipe, bool (*rule)(const char *)) {
    start_run();
    gate.shrink = 1;
    fails = rule;
    tries = 0;
    struct trial *trial = add_failure("a", 1, ASPECT_MEANING, "the cause");
    trial->source = SOURCE_FILE;
    trial->file = file_from(recipe);
    return trial;
}

static const struct cause_group *shrunk(void) {
    groups_collect(&run, false, &gate.groups);
    assert_int_equal(shrink_examples(&run), 0);
    return gate.groups.list;
}

static bool has_j_x_and_y(const char *text) {
    return strstr(text, " j:") && strstr(text, " x:") && strstr(text, " y:");
}

#define BODY " 1: 1 a:3 b:2\n 2: i:1\n  1: 1\n"
#define LARGE                                                                                      \
    "f:9:0\n" BODY "g:8:0\n" BODY                                                                  \
    " 3: j:2\n  1: 1\n  2: 1 c:5 x:4 d:3 e:2 y:1\n  3: 0\n 4: k:0\nh:7:0\n" BODY
#define SMALL "g:8:0\n 3: j:2\n  2: 1 x:4 y:1\n"

TEST(only_the_items_that_the_fault_needs_stay) {
    static const char *const rows[][2] = {{LARGE, SMALL},
                                          {"raw103|" LARGE, "raw103|" SMALL},
                                          {"ext103 symbol|" LARGE, "ext103|" SMALL}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        const struct trial *trial = start_with(rows[i][0], has_j_x_and_y);
        const struct cause_group *group = shrunk();
        assert_string_equal(group->input, SMALL);
        assert_string_equal(group->verdict.faults[ASPECT_MEANING].detail, SMALL);
        assert_string_equal(trial->result.shrunk, SMALL);
        assert_int_equal(trial->result.shrunk_size, file_from(rows[i][1]).size);
    }
}

static bool has_comment(const char *text) {
    return strstr(text, "# this");
}

TEST(a_fault_of_spelling_is_shrunk_by_lines_and_stays_well_formed) {
    start_with("f:9:1\n 1: 9\n# not this\n# this\n 2: 0\n", has_comment);
    assert_has(shrunk()->input, "# this\n");
    assert_null(strstr(gate.groups.list->input, "not"));
    assert_null(strstr(gate.groups.list->input, "\n "));
    assert_int_equal(meaning_read(file_from(gate.groups.list->input)).info.verdict, SPROF42_OK);
    start_with("f:9:1\n# this\n 1: x\n# not this\n", has_comment);
    assert_has(shrunk()->input, "# this\n");
    assert_null(strstr(gate.groups.list->input, "not"));
}

static bool never(const char *text) {
    return !text;
}

/* All 5 lines are left out, then runs of 3, of 2 and of 1. */
TEST(ever_shorter_runs_are_tried_up_to_250_times) {
    start_with(pool_format(scope, "f:0:0\n%s", repeated(" x\n", 4)), never);
    shrunk();
    assert_int_equal(tries, 1 + 2 + 3 + 5);
    start_with(pool_format(scope, "f:0:0\n%s", repeated(" x\n", 200)), never);
    assert_int_equal(shrunk()->shrunk_size, 606);
    assert_int_equal(tries, 250);
}

static size_t onset;

static bool has_many_records(const char *text) {
    return occurrences(text, "\n ") >= onset;
}

TEST(a_fault_that_begins_above_size_4_has_its_onset) {
    for (onset = 1; onset <= 20; onset++) {
        struct trial *trial = start_with(NULL, has_many_records);
        *trial = (struct trial){"a",
                                SOURCE_SIZED,
                                .seed = 20,
                                .recipe = &size_kinds[2],
                                .format = SPROF42_TEXT,
                                .selected = true,
                                .verdict = trial->verdict,
                                .standing = STANDING_FAILED};
        const struct cause_group *group = shrunk();
        assert_int_equal(group->onset, onset > 4 ? onset : 0);
        assert_int_equal(occurrences(group->input, "\n "), onset);
        assert_int_equal(group->shrunk_size, strlen(group->input));
        if (onset > 4)
            assert_in_range(tries, 1 + 4, 1 + 5); /* size 1, and then by halves */
    }
}

TEST(some_examples_are_shown_as_they_are) {
    for (int reason = 0; reason < 5; reason++) {
        struct trial *trial = start_with("raw103|" LARGE, has_j_x_and_y);
        gate.shrink = reason != 0;
        gate.old = command_named(reason == 1 ? NULL : "old");
        trial->standing = reason == 2 ? STANDING_NEWER : STANDING_FAILED;
        trial->result.fatal = reason == 3;
        trial->result.outcome = reason == 4 ? OUTCOME_ACCEPTED : OUTCOME_MEANING;
        assert_string_equal(shrunk()->input, LARGE);
        assert_int_equal(tries, 0);
        assert_string_equal(trial->result.shrunk, "");
    }
    start_with(FOREIGN, never);
    assert_string_equal(shrunk()->input, "");
}

TEST(a_long_example_ends_in_dots) {
    enum {
        ROOM = SHRUNK_SIZE - 4
    };
    for (size_t size = ROOM; size <= ROOM + 1; size++) {
        char *text = pool_format(scope, LESS "%s", repeated("#", size - strlen(LESS)));
        start_with(text, never);
        gate.shrink = 0;
        assert_string_equal(shrunk()->input,
                            pool_format(scope, "%.*s%s", ROOM, text, size > ROOM ? "..." : ""));
    }
}

TEST(an_input_carries_the_result_of_its_first_group) {
    struct trial *first = start_with(LARGE, has_j_x_and_y);
    verdict_break(first->verdict, ASPECT_BYTES, "", "B");
    add_failure("b", 2, ASPECT_BYTES, "B");
    struct trial *last = add_failure("c", 3, ASPECT_BYTES, "C");
    last->file = file_from(LESS);
    gate.shrink = 3;
    shrunk();
    assert_string_equal(first->result.shrunk, SMALL);
    assert_string_equal(last->result.shrunk, LESS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_items_that_the_fault_needs_stay),
        cmocka_unit_test(a_fault_of_spelling_is_shrunk_by_lines_and_stays_well_formed),
        cmocka_unit_test(ever_shorter_runs_are_tried_up_to_250_times),
        cmocka_unit_test(a_fault_that_begins_above_size_4_has_its_onset),
        cmocka_unit_test(some_examples_are_shown_as_they_are),
        cmocka_unit_test(a_long_example_ends_in_dots),
        cmocka_unit_test(an_input_carries_the_result_of_its_first_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
