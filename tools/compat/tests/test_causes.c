/* How failures are grouped, which input is the example, and the line that approves them. */
#include "parts.h"

/* "CAUSES:COUNT:EXAMPLE " for each group. */
static char *groups_found(bool prefer_files) {
    groups_collect(&run, prefer_files, &gate.groups);
    char *text = pool_allocate(scope, 1000, 1);
    for (size_t i = 0; i < gate.groups.count; i++) {
        const struct cause_group *group = &gate.groups.list[i];
        FOR_ASPECTS(group->aspects) {
            append(text, 1000, "%s", group->verdict.faults[aspect].cause);
        }
        append(text, 1000, ":%zu:%s ", group->count, group->example->id);
    }
    return text;
}

TEST(causes_on_exactly_the_same_inputs_form_one_group) {
    start_run();
    const char *ids[] = {"a", "b", "c"};
    for (size_t i = 0; i < 3; i++) {
        struct trial *trial = add_failure(ids[i], 30 - i, ASPECT_BYTES, "B");
        verdict_break(trial->verdict, ASPECT_MEANING, "", i < 2 ? "M" : "N");
        if (i < 2)
            verdict_break(trial->verdict, ASPECT_OLD_READS_NEW, "", "O");
    }
    add_failure("known", 1, ASPECT_BYTES, "B")->standing = STANDING_KNOWN;
    add_failure("d", 40, ASPECT_INPUT, "B");
    assert_string_equal(groups_found(false), "B:1:d N:1:c MO:2:b B:3:c ");
    assert_true(group_covers(&gate.groups.list[2], run.trials[1].verdict));
    assert_false(group_covers(&gate.groups.list[2], run.trials[3].verdict));
}

TEST(failures_come_first_then_the_gravest_then_the_smallest) {
    static const struct {
        const char *id, *cause;
        size_t size;
        enum aspect aspect;
        enum standing standing;
    } sorted[] = {{"a", "Z", 9, ASPECT_INPUT, STANDING_FAILED},
                  {"b", "Y", 5, ASPECT_MEANING, STANDING_FAILED},
                  {"c", "V", 6, ASPECT_MEANING, STANDING_FAILED},
                  {"d", "W", 6, ASPECT_MEANING, STANDING_FAILED},
                  {"e", "Z", 1, ASPECT_INPUT, STANDING_NEWER}};
    for (size_t step = 1; step < 5; step++) {
        start_run();
        for (size_t i = 0, at = 0; i < 5; i++, at = (at + step) % 5)
            add_failure(sorted[at].id, sorted[at].size, sorted[at].aspect, sorted[at].cause)
                ->standing = sorted[at].standing;
        assert_string_equal(groups_found(false), "Z:1:a Y:1:b V:1:c W:1:d Z:1:e ");
    }
}

struct candidate {
    enum source source;
    size_t size, kind;
};

TEST(the_example_is_a_users_file_or_shows_a_size_or_is_the_smallest) {
    static const char kinds[2];
    enum {
        LARGE = SHRUNK_SIZE + 1
    };
    static const struct {
        bool prefer_files;
        struct candidate better, worse;
    } rows[] = {
        {true, {SOURCE_FILE, 20, 0}, {SOURCE_VECTOR, 10, 0}},
        {true, {SOURCE_FILE, 10, 0}, {SOURCE_FILE, 20, 0}},
        {true, {SOURCE_VECTOR, 10, 0}, {SOURCE_GENERATED, 20, 0}},
        {false, {SOURCE_VECTOR, 10, 0}, {SOURCE_FILE, 20, 0}},
        {false, {SOURCE_SIZED, 9000, 0}, {SOURCE_GENERATED, LARGE, 0}},
        {false, {SOURCE_GENERATED, LARGE - 1, 0}, {SOURCE_SIZED, 9000, 0}},
        {false, {SOURCE_SIZED, 9000, 0}, {SOURCE_SIZED, LARGE, 1}},
        {false, {SOURCE_SIZED, LARGE - 1, 1}, {SOURCE_SIZED, 9000, 0}},
        {false, {SOURCE_SIZED, LARGE, 1}, {SOURCE_SIZED, 9000, 1}},
        {false, {SOURCE_DAMAGED, LARGE, 1}, {SOURCE_DAMAGED, 9000, 0}},
    };
    for (size_t i = 0; i < 2 * ARRAY_SIZE(rows); i++) {
        start_run();
        for (size_t turn = 0; turn < 2; turn++) {
            bool better = turn == i % 2;
            struct candidate input = better ? rows[i / 2].better : rows[i / 2].worse;
            struct trial *trial = add_failure(better ? "yes" : "no", input.size, ASPECT_BYTES, "B");
            trial->source = input.source;
            trial->recipe = &kinds[input.kind];
        }
        assert_string_equal(groups_found(rows[i / 2].prefer_files), "B:2:yes ");
    }
    start_run();
    add_failure("first", 5, ASPECT_BYTES, "B");
    add_failure("second", 5, ASPECT_BYTES, "B");
    assert_string_equal(groups_found(false), "B:2:first ");
}

static char *approval(void) {
    groups_collect(&run, false, &gate.groups);
    return approval_of(&run, &gate.groups);
}

TEST(an_approval_names_eight_causes_and_adds_up_the_fingerprints) {
    const char *lines[] = {[1] = "1 [0000000000000010]",
                           [2] = "1; 2 [0000000000000020]",
                           [8] = "1; 2; 3; 4; 5; 6; 7; 8 [0000000000000080]",
                           [9] = "1; 2; 3; 4; 5; 6; 7; 8; and 1 more [0000000000000090]"};
    start_run();
    add_trial("fine", STANDING_PASSED)->verdict->fingerprint = 7;
    assert_null(approval());
    for (size_t count = 1; count < ARRAY_SIZE(lines); count++) {
        char *cause = pool_format(scope, "%zu", count);
        add_failure(cause, count, ASPECT_BYTES, cause)->verdict->fingerprint = 0x10;
        if (lines[count])
            assert_string_equal(approval(), lines[count]);
    }
}

TEST(what_is_unjudged_or_unrecorded_has_no_approval) {
    start_run();
    add_failure("a", 1, ASPECT_UNJUDGED, "U");
    assert_null(approval());
    start_run();
    add_failure("a", 1, ASPECT_INPUT, "I")->result.outcome = OUTCOME_UNRECORDED;
    assert_null(approval());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(causes_on_exactly_the_same_inputs_form_one_group),
        cmocka_unit_test(failures_come_first_then_the_gravest_then_the_smallest),
        cmocka_unit_test(the_example_is_a_users_file_or_shows_a_size_or_is_the_smallest),
        cmocka_unit_test(an_approval_names_eight_causes_and_adds_up_the_fingerprints),
        cmocka_unit_test(what_is_unjudged_or_unrecorded_has_no_approval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
