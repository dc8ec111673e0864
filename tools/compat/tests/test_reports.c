/* The lines and figures of the reports, for runs that no program made. */
#include "parts.h"

#include "compat/sizes.h"
#include "runner/report/report.h"

static char *written;

int keep_report(const struct run *, report_printer *, report_printer *, report_printer *)
    STANDS_IN_FOR(reports_write);
int keep_report(const struct run *of, report_printer *text, report_printer *github,
                report_printer *json) {
    report_printer *printers[] = {
        [REPORT_TEXT] = text, [REPORT_GITHUB] = github, [REPORT_JSON] = json};
    written = report_text_of(printers[settings.report], of);
    return 0;
}

/* With a line feed in front, so that every line lies between two. */
static char *report(enum report_form form) {
    if (!gate.groups.list)
        groups_collect(&run, false, &gate.groups);
    settings.report = form;
    compat_report(&run);
    return pool_format(scope, "\n%s", written);
}

static void assert_lines(const char *lines) {
    assert_has(report(REPORT_TEXT), pool_format(scope, "\n%s\n", lines));
}

static void assert_lacks(const char *part) {
    assert_null(strstr(report(REPORT_TEXT), part));
}

/* `part` has no white space, and ' for ". */
static void assert_json_has(const char *part) {
    char *text = report(REPORT_JSON), *end = text;
    for (const char *at = text; *at; at++)
        if (*at != ' ' && *at != '\n')
            *end++ = (char)(*at == '"' ? '\'' : *at);
    *end = '\0';
    assert_has(text, part);
}

/* ---- Causes ---- */

/* Two inputs of 50 bytes break `meaning` and `bytes`, and one holds every level. */
static struct cause_group *start_with_a_group(void) {
    start_run();
    for (int i = 0; i < 2; i++) {
        struct compat_verdict *verdict =
            add_failure(i ? "b" : "a", 50, ASPECT_MEANING, "M")->verdict;
        verdict_break(verdict, ASPECT_BYTES, "where", "B");
        verdict->faults[ASPECT_MEANING].effect = "slower";
        verdict->held = READING_LEVELS;
        append(verdict->listings, LISTINGS_SIZE, "old | new\n1 | 2\n");
    }
    add_trial("c", STANDING_PASSED)->verdict->held = ALL_LEVELS;
    groups_collect(&run, false, &gate.groups);
    return gate.groups.list;
}

TEST(a_whole_report) {
    struct cause_group *group = start_with_a_group();
    append(group->input, SHRUNK_SIZE, "one\ntwo\n");
    group->shrunk_size = 8;
    gate.approval = pool_format(scope, "LINE");
    assert_string_equal(
        report(REPORT_TEXT),
        "\nFAIL on 2 inputs: M; B\n"
        "  example: a, shrunk from 50 to 8 bytes\n"
        "    | one\n"
        "    | two\n"
        "  meaning: how\n"
        "  effect: slower\n"
        "  bytes: where\n"
        "  old | new\n"
        "  1 | 2\n"
        "reproduce: again --only a\n"
        "meaning: broken on 2 of 3 inputs\n"
        "new-reads-old: holds on 3 of 3 inputs\n"
        "old-reads-new: holds on 3 of 3 inputs\n"
        "bytes: broken on 2 of 3 inputs\n"
        "formats of the valid inputs: text\n"
        "if this change is intended, add this line to the file that --approvals names:\n"
        "  LINE\n"
        "new: fails (suite 4): 1 passed, 2 failed (2 meaning)\n");
    assert_json_has(
        "'approval':'LINE','causes':[{'outcome':'meaning','cause':'M','inputs':2,"
        "'example':'a','detail':'how','effect':'slower','shrunk':'one\\u000atwo\\u000a'},"
        "{'outcome':'bytes','cause':'B','inputs':2,'example':'a','detail':'where',"
        "'shrunk':'one\\u000atwo\\u000a'}]}");
    group->aspects = MEANING;
    assert_lines("  effect: slower\nreproduce: again --only a");
    group->standing = STANDING_NEWER;
    assert_lines("NEWER on 2 inputs: M");
    gate.approvals = "approved.txt";
    gate.approval_state = APPROVAL_FOUND;
    assert_lines("this change is approved in approved.txt:\n  LINE");
    assert_lacks("example");
    assert_lacks("reproduce");
}

TEST(an_example_has_at_most_four_lines) {
    static const char *const rows[][2] = {
        {"1", "    | 1"},
        {"1\n2\n3\n4\n", "    | 1\n    | 2\n    | 3\n    | 4"},
        {"1\n2\n3\n4\n5\n", "    | 1\n    | 2\n    | 3\n    | 4 ..."},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct cause_group *group = start_with_a_group();
        append(group->input, SHRUNK_SIZE, "%s", rows[i][0]);
        group->shrunk_size = i ? 50 : 0; /* neither is any smaller */
        assert_lines(pool_format(scope, "  example: a\n%s\n  meaning: how", rows[i][1]));
    }
}

TEST(an_onset_takes_the_place_of_the_example) {
    struct cause_group *group = start_with_a_group();
    append(group->input, SHRUNK_SIZE, "one\n");
    group->example->recipe = &size_kinds[SIZE_OF_FUNCTIONS];
    group->onset = 128;
    assert_lines("  example: a; the fault begins at 128 functions\n  meaning: how");
    assert_json_has("'effect':'slower','onset':128}");
}

static void start_with_causes(size_t count) {
    start_run();
    gate.levels = BYTES;
    for (size_t i = 1; i <= count; i++)
        add_failure("a", i, ASPECT_BYTES, pool_format(scope, "C%zu", i));
}

/* The ending takes 4 of the 40 lines, and headings up to half of the rest. An example takes 2. */
TEST(headings_come_before_examples_on_a_screen_of_40_lines) {
    static const struct {
        size_t causes, headings, examples, lines;
    } rows[] = {
        {11, 11, 11, 37}, {12, 12, 12, 40}, {13, 13, 11, 39}, {18, 18, 9, 40}, {19, 17, 9, 40}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        start_with_causes(rows[i].causes);
        char *text = report(REPORT_TEXT);
        assert_int_equal(occurrences(text, "\nFAIL on 1 input: C"), rows[i].headings);
        assert_int_equal(occurrences(text, "\n  example: "), rows[i].examples);
        assert_int_equal(occurrences(text + 1, "\n"), rows[i].lines);
    }
    assert_lines("FAIL on 1 input: C17\nand 2 more causes, which --report json lists");
}

TEST(github_gets_eight_causes_and_then_the_other_headings) {
    for (size_t count = 7; count <= 10; count++) {
        start_with_causes(count);
        char *text = report(REPORT_GITHUB);
        assert_int_equal(occurrences(text, "\n::error title=C"), count == 7 ? 7 : 8);
        assert_int_equal(occurrences(text, "\n::"), count == 10 ? 10 : count + 1);
    }
    assert_has(written, "\n::error title=more causes::FAIL on 1 input: C9%0AFAIL on 1 input: C10\n"
                        "::error title=sprof42 compat::reproduce: ");
    start_with_causes(2);
    run.trials[2].standing = STANDING_NEWER;
    run.passed = true;
    assert_has(report(REPORT_GITHUB),
               "\n::notice title=C1::FAIL on 1 input: C1%0A  example: a%0A  bytes: how\n"
               "::warning title=C2::NEWER on 1 input: C2%0A");
}

/* ---- Levels ---- */

/* One input for each letter: the level is held, broken or obscured, another is held (-) or broken
 * (!), or the input only breaks what is no level (i). */
static void start_with_level(uint32_t level, const char *letters) {
    start_run();
    for (; *letters; letters++) {
        struct compat_verdict *verdict = add_trial("a", STANDING_PASSED)->verdict;
        verdict->held = *letters == 'h' ? level : *letters == '-' ? BYTES : 0;
        verdict->broken = *letters == 'b'   ? level
                          : *letters == '!' ? BYTES
                          : *letters == 'i' ? INPUT
                                            : 0;
        verdict->obscured = *letters == 'o' ? level : 0;
    }
}

TEST(each_level_has_its_count) {
    static const struct {
        uint32_t level;
        const char *inputs, *line;
    } rows[] = {
        {MEANING, "i", "meaning: could not be judged"},
        {MEANING, "hi", "meaning: holds on 1 of 1 input"},
        {MEANING, "hoo", "meaning: could not be judged on 2 of 3 inputs"},
        {MEANING, "hhbbbo", "meaning: broken on 3 of 6 inputs"},
        {OLD_READS, "h-!",
         "old-reads-new: holds on 1 of 3 inputs; on 2 the old side cannot read its own output"},
        {NEW_READS, "ho",
         "new-reads-old: could not be judged on 1 of 2 inputs; only --new-decode can show what the "
         "new side reads"},
        {NEW_READS, "bo", "new-reads-old: broken on 1 of 2 inputs"},
        {CONFORMANCE, "hoo",
         "conformance: could not be judged on 2 inputs, whose new format is unknown"},
        {UNJUDGED, "b", "a change that could not be judged cannot be approved"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        start_with_level(rows[i].level, rows[i].inputs);
        assert_lines(rows[i].line);
    }
    run.passed = true;
    assert_lacks("cannot be approved");
    start_with_level(NEW_READS, "o");
    gate.new_decoder = command_named("decode");
    assert_lines("new-reads-old: could not be judged on 1 of 1 input");
}

TEST(a_level_that_was_not_asked_for_shows_only_if_it_is_broken) {
    start_with_level(MEANING, "hhbooo-");
    gate.levels = BYTES;
    assert_lines(
        "meaning: broken on 1 of 7 inputs; losing what the old side keeps fails at every level");
    assert_lacks("reads-");
    gate.levels = MEANING;
    assert_json_has("'levels':{'meaning':{'held':2,'broken':1,'unjudged':4}},'causes':[]");
}

TEST(a_record_reads_only_with_a_decoder) {
    start_with_level(MEANING, "h");
    gate.old = command_named(NULL);
    assert_lacks("meaning"); /* a run that only records compares nothing */
    gate.against = "record";
    assert_lines("meaning: holds on 1 of 1 input");
    assert_lines("old-reads-new: could not be judged: a record cannot read anything");
    gate.old_decoder = command_named("decode");
    assert_lacks("a record cannot");
}

/* ---- The other lines ---- */

TEST(formats_and_malformed_inputs) {
    static const struct vector malformed = {.vector_class = VECTOR_MALFORMED};
    start_run();
    add_trial("mine", STANDING_PASSED)->source = SOURCE_FILE;
    add_trial("skipped", STANDING_SKIPPED);
    assert_lacks("malformed");
    for (int i = 0; i < 7; i++) {
        struct trial *trial = add_trial("bad", i ? STANDING_PASSED : STANDING_SKIPPED);
        trial->source = SOURCE_VECTOR;
        trial->vector = &malformed;
        trial->result.outcome = i == 2 || i == 3 ? OUTCOME_ACCEPTED : OUTCOME_PASS;
    }
    assert_lines("bytes: could not be judged\n"
                 "malformed inputs: the new side is worse than the old on 2 of 6");
    add_trial("a", STANDING_PASSED)->format = SPROF42_EXT103;
    add_trial("b", STANDING_PASSED)->result.outcome = OUTCOME_CRASH;
    struct trial *program = add_trial("c", STANDING_PASSED);
    program->source = SOURCE_CASE;
    program->formats = 1 << SPROF42_GCOV2;
    assert_lines("formats of the valid inputs: text, ext103, gcov2\n"
                 "malformed inputs: the new side is worse than the old on 2 of 6");
}

TEST(damaged_outputs_and_shared_losses_are_added_up) {
    start_run();
    struct trial *first = add_trial("a", STANDING_PASSED),
                 *second = add_trial("b", STANDING_PASSED);
    add_failure("c", 1, ASPECT_INPUT, "I");
    assert_lacks("damaged");
    first->source = second->source = SOURCE_DAMAGED;
    assert_lines("damaged outputs: could not be judged, since a side cannot read its own output");
    *first->verdict = (struct compat_verdict){.damaged = 100, .old_is_lossy = true};
    *second->verdict =
        (struct compat_verdict){.damaged = 20, .broken = BYTES, .old_is_lossy = true};
    assert_lines("damaged outputs: 120 were read, and the new side is no worse than the old\n"
                 "the old side itself changes 2 inputs; a fault that both share is no failure");
    first->verdict->broken = INPUT;
    first->verdict->shared_deaths = 3;
    second->verdict->shared_deaths = 4;
    assert_lines("damaged outputs: 120 were read, and the new side is worse than the old; "
                 "it crashes or hangs on 7, as the old side does");
}

static void add_skip(const char *id, const char *message) {
    struct trial *trial = add_trial(id, STANDING_SKIPPED);
    trial->source = *id == 'f' ? SOURCE_FILE : SOURCE_GENERATED;
    result_set(&trial->result, OUTCOME_SKIPPED, "%s", message);
}

TEST(reasons_for_skipping_come_by_files_then_by_count_then_by_id) {
    static const char *const skips[][2] = {
        {"z", "rare: 1"},
        {"a", "--features lacks probes"},
        {"b", "one: 1"},
        {"f1", "one: 2"},
        {"f2", "two: 1"},
        {"f3", "two: 2"},
        {"c", "--features lacks fs"},
        {"d", "--features lacks x"},
        {"e", "one: 3"},
        {"y", "rarer: 1"},
        {"w", "six: 1"},
        {"x", "six: 2"},
    };
    start_run();
    for (size_t i = 0; i < ARRAY_SIZE(skips); i++)
        add_skip(skips[i][0], skips[i][1]);
    add_trial("passed", STANDING_PASSED);
    assert_lines("skipped 2 (2 of your files), such as f2: two: 1\n"
                 "skipped 3 (1 of your files), such as f1: one: 2\n"
                 "skipped 3, such as a: --features lacks probes\n"
                 "skipped 2: six; 1: rarer; 1: rare\n"
                 "new: fails (suite 4): 1 passed, 0 failed, 12 skipped");
}

TEST(departures_from_a_baseline) {
    start_run();
    add_trial("fine", STANDING_PASSED)->result.outcome = OUTCOME_PASS;
    add_failure("broken", 1, ASPECT_BYTES, "B");
    assert_lacks("baseline");
    add_trial("a", STANDING_FAILED)->result.outcome = OUTCOME_PASS;
    add_trial("b", STANDING_FAILED)->result.outcome = OUTCOME_PASS;
    POOL_ADD(scope, run.unknown_ids, "gone");
    assert_lines("FAIL on 2: the baseline lists a failure that is gone, such as a\n"
                 "FAIL on 1: the baseline lists it, but no input has this id, such as gone");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_report),
        cmocka_unit_test(an_example_has_at_most_four_lines),
        cmocka_unit_test(an_onset_takes_the_place_of_the_example),
        cmocka_unit_test(headings_come_before_examples_on_a_screen_of_40_lines),
        cmocka_unit_test(github_gets_eight_causes_and_then_the_other_headings),
        cmocka_unit_test(each_level_has_its_count),
        cmocka_unit_test(a_level_that_was_not_asked_for_shows_only_if_it_is_broken),
        cmocka_unit_test(a_record_reads_only_with_a_decoder),
        cmocka_unit_test(formats_and_malformed_inputs),
        cmocka_unit_test(damaged_outputs_and_shared_losses_are_added_up),
        cmocka_unit_test(reasons_for_skipping_come_by_files_then_by_count_then_by_id),
        cmocka_unit_test(departures_from_a_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
