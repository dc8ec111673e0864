/* Where a trial's files are kept, and the commands that repeat it. */
#include "runner/report/details.h"
#include "runner/tests/unit.h"

static struct settings settings = {.keep = "a/kept", .again = "sprof42 compat"};
static struct trial trials[3];
static const struct run run = {.settings = &settings, .trials = trials, .count = 3};

TEST(a_kept_file_has_the_last_150_bytes_of_its_id_and_a_users_file_its_number) {
    trials[2] = (struct trial){.id = "/text/a", .source = SOURCE_GENERATED};
    assert_string_equal(kept_path(&run, &trials[2], "in"), "a/kept/_text_a.in");
    trials[2].id = pool_format(scope, "file/%0150d", 7);
    assert_string_equal(kept_path(&run, &trials[2], "in"),
                        pool_format(scope, "a/kept/%0150d.in", 7));
    trials[2].source = SOURCE_FILE;
    assert_string_equal(kept_path(&run, &trials[2], "in"),
                        pool_format(scope, "a/kept/2-%0150d.in", 7));
}

TEST(details_name_the_input_that_outlives_the_run) {
    struct parse_error error;
    assert_true(words_parse(BYTES("tool {in} {out}"), &settings.subject, &error));
    trials[0] = (struct trial){.id = "generated/1", .source = SOURCE_GENERATED};
    assert_string_equal(trial_details(&run, trials),
                        "  reproduce: sprof42 compat --only generated/1\n");
    trials[0] = (struct trial){.id = "file/a%20b", .source = SOURCE_FILE, .path = "a b"};
    assert_string_equal(trial_details(&run, trials),
                        "  reproduce: sprof42 compat --only file/a%20b -- 'a b'\n"
                        "  or directly: tool 'a b' sprof42-out.prof\n");
    trials[0].result = (struct result){
        .kept = true, .input_size = 99, .shrunk = "f:1:1\n\n 1: 1", .shrunk_size = 12};
    assert_string_equal(trial_details(&run, trials),
                        "  reproduce: sprof42 compat --only file/a%20b -- 'a b'\n"
                        "  or directly: tool a/kept/0-file_a%20b.shrunk sprof42-out.prof\n"
                        "  shrunk from 99 to 12 bytes:\n  | f:1:1\n  | \n  |  1: 1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kept_file_has_the_last_150_bytes_of_its_id_and_a_users_file_its_number),
        cmocka_unit_test(details_name_the_input_that_outlives_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
