/* The files of approvals and of records, and what earlier releases would have stored. */
#include "parts.h"

#include "compat/earlier.h"

#define DIGEST " [0123456789abcdef]"

TEST(an_approval_is_words_and_a_digest_of_16_digits) {
    static const char *const bad[] = {
        "[0123456789abcdef]",   "a [0123456789abcde]",  "a [0123456789abcdef0]",
        "ab[0123456789abcdef]", "a (0123456789abcdef]", "a [0123456789abcdef)",
        "a [0123456789abcdeF]", "a" DIGEST " b",        "a" DIGEST "\rb" DIGEST,
    };
    struct approvals approvals;
    struct parse_error error;
    for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
        assert_false(approvals_parse(bad[i], strlen(bad[i]), &approvals, &error));
    const char *text = "# why\n \t\n\t a" DIGEST " \t# b\nab c" DIGEST "#\n";
    assert_true(approvals_parse(text, strlen(text), &approvals, &error));
    assert_int_equal(approvals.count, 2);
    assert_true(approvals_have(&approvals, "a" DIGEST));
    assert_true(approvals_have(&approvals, "ab c" DIGEST));
    assert_false(approvals_have(&approvals, "ab c [f123456789abcdef]"));
    assert_true(approvals_resemble(&approvals, "ab c [f123456789abcdef]"));
    assert_false(approvals_resemble(&approvals, "ab d" DIGEST));
    assert_false(approvals_resemble(&approvals, "ab" DIGEST));
}

TEST(a_record_says_how_it_was_made) {
#define HEAD "# sprof42 record 1\nsuite 3\n"
    static const char *const bad[] = {"suite 3\nfeed text\n", "# sprof42 record 1\nfeed text\n",
                                      HEAD, HEAD "feed nothing\n", HEAD "food text\n"};
    struct record record;
    struct parse_error error;
    for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
        assert_false(record_parse(bad[i], strlen(bad[i]), &record, &error));
    const char *text = HEAD "feed raw103\ndecoded\nreads text\nreads gcov2\n";
    assert_true(record_parse(text, strlen(text), &record, &error));
    assert_int_equal(record.suite, 3);
    assert_int_equal(record.feed, SPROF42_RAW103);
    assert_true(record.decoded);
    assert_int_equal(record.formats, 1 << SPROF42_TEXT | 1 << SPROF42_GCOV2);
    text = HEAD "feed text\nreads gcov2\n";
    assert_true(record_parse(text, strlen(text), &record, &error));
    assert_false(record.decoded);
}

TEST(each_kind_of_input_has_the_suite_that_first_fed_it) {
    static const struct vector valid = {.expected = "meaning"}, malformed = {0};
    static const struct {
        enum source source;
        const struct vector *vector;
        enum sprof42_format format;
        unsigned since, first;
    } rows[] = {
        {SOURCE_GENERATED, NULL, 0, 1, 1},    {SOURCE_VECTOR, &valid, 0, 1, 1},
        {SOURCE_VECTOR, &valid, 0, 2, 2},     {SOURCE_SHUFFLED, NULL, 0, 1, 3},
        {SOURCE_VECTOR, &malformed, 0, 2, 3}, {SOURCE_VECTOR, &malformed, 0, 5, 5},
        {SOURCE_DAMAGED, NULL, 0, 1, 4},      {SOURCE_VECTOR, &valid, SPROF42_EXT103, 1, 4},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct trial trial = {"a", rows[i].source, rows[i].vector, .format = rows[i].format,
                              .since = rows[i].since};
        assert_int_equal(earlier_since(&trial), rows[i].first);
    }
}

TEST(a_later_vector_replaces_no_profile) {
    start_run();
    const struct vector first = {.format = SPROF42_RAW103, .since = 1},
                        second = {.format = SPROF42_TEXT, .since = 2},
                        third = {.format = SPROF42_TEXT, .since = 3};
    assert_false(earlier_replaces(&run, &first, &first));
    assert_true(earlier_replaces(&run, &first, &second));
    assert_false(earlier_replaces(&run, &first, &third));
    assert_true(earlier_replaces(&run, &third, &third));
}

TEST(a_baseline_keeps_the_names_of_its_release) {
    static const struct {
        unsigned suite;
        uint32_t levels, broken, obscured;
        enum run_outcome outcome;
    } rows[] = {
        {4, ALL_LEVELS, BYTES, 0, OUTCOME_SKIPPED},
        {3, ALL_LEVELS, CONFORMANCE | BYTES, MEANING, OUTCOME_NONCONFORMING},
        {3, ALL_LEVELS, 0, 0, OUTCOME_SKIPPED},
        {2, ALL_LEVELS, CONFORMANCE | OLD_READS | BYTES, NEW_READS, OUTCOME_OLD_READS_NEW},
        {2, ALL_LEVELS, UNJUDGED | BYTES, MEANING, OUTCOME_MEANING},
        {2, OLD_READS | BYTES, UNJUDGED | OLD_READS | BYTES, MEANING, OUTCOME_BYTES},
        {2, OLD_READS, UNJUDGED | OLD_READS, MEANING, OUTCOME_SKIPPED},
        {2, BYTES, MEANING, 0, OUTCOME_SKIPPED},
    };
    start_run();
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct compat_verdict verdict = {.obscured = rows[i].obscured,
                                         .earlier_broken = rows[i].broken};
        FOR_ASPECTS(rows[i].broken | MEANING) {
            verdict_break(&verdict, aspect, "", "cause");
        }
        run.baseline.suite = rows[i].suite;
        assert_int_equal(earlier_outcome(&run, &verdict, rows[i].levels), rows[i].outcome);
    }
}

static void add_seen(const char *cause, unsigned since, uint32_t earlier_broken) {
    struct trial *trial = add_failure("a", 1, ASPECT_BYTES, cause);
    trial->since = since;
    trial->verdict->earlier_broken = earlier_broken;
    trial->verdict->earlier_fingerprint = 0x10;
}

static bool is_approved(const char *stored, const char *today) {
    const char *lines[] = {"before" DIGEST, stored, "after" DIGEST,
                           "past the end [0000000000000040]"};
    groups_collect(&run, false, &gate.groups);
    return earlier_approves(&run, &gate.groups, &(struct approvals){lines, 3}, today);
}

TEST(an_approval_of_1_1_covers_what_that_release_saw_and_no_other_cause) {
    const char *stored = "A; B [0000000000000020]";
    for (int newer_input = 0; newer_input < 2; newer_input++) {
        start_run();
        add_seen("A", 1, BYTES);
        add_seen("B", 3, BYTES);
        add_seen("A", 4, BYTES);
        add_seen("A", 1, 0);
        assert_true(is_approved(stored, "A; B" DIGEST));
        assert_false(is_approved("A; B [0000000000000040]", "A; B" DIGEST));
        assert_false(is_approved(stored, "other words [0000000000000020]"));
        add_seen("C", newer_input ? 4 : 1, newer_input ? BYTES : 0);
        assert_false(is_approved(stored, "A; B; C" DIGEST));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_approval_is_words_and_a_digest_of_16_digits),
        cmocka_unit_test(a_record_says_how_it_was_made),
        cmocka_unit_test(each_kind_of_input_has_the_suite_that_first_fed_it),
        cmocka_unit_test(a_later_vector_replaces_no_profile),
        cmocka_unit_test(a_baseline_keeps_the_names_of_its_release),
        cmocka_unit_test(an_approval_of_1_1_covers_what_that_release_saw_and_no_other_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
