/* One input given to both sides: which commands run, and the result. */
#include "parts.h"

#include "compat/change.h"

static char calls[32], complaint[400];

/* A command is a letter for the list of calls, and then what it does. */
struct attempt act(const struct words *, const struct limits *, struct input)
    STANDS_IN_FOR(subject_run);
struct attempt act(const struct words *words, const struct limits *limits, struct input in) {
    (void)limits;
    const char *deed = words->list[0] + 1;
    append(calls, sizeof calls, "%c", *words->list[0]);
    if (!strcmp(deed, "once")) /* it cannot read what it writes */
        deed = *in.data == '#' ? "refuse" : RESPELT;
    if (!strcmp(deed, "refuse"))
        return (struct attempt){OUTCOME_REJECTED, .exit_status = 1, .account = "exit 1"};
    if (!strcmp(deed, "crash"))
        return (struct attempt){OUTCOME_CRASH, .exit_status = -1, .account = "died"};
    return (struct attempt){OUTCOME_PASS, .account = "exit 0",
                            .output = strcmp(deed, "copy") ? file_from(*deed ? deed : NULL) : in};
}

static jmp_buf escape;

_Noreturn void leave(const char *, ...) STANDS_IN_FOR(worker_abort) PRINTF_LIKE(1, 2);
void leave(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    longjmp(escape, 1);
}

static struct words command(char letter, const char *deed) {
    return command_named(deed ? pool_format(scope, "%c%s", letter, deed) : NULL);
}

struct sides {
    const char *old, *new, *old_decoder, *new_decoder;
};

/* The converters are o and n, and the decoders O and N. The input "malformed" is such a vector. */
static struct trial *start_with(struct sides sides, uint32_t levels, const char *input) {
    static const struct vector malformed = {.file = "text/tab-after-colon.prof",
                                            .format = SPROF42_TEXT,
                                            .vector_class = VECTOR_MALFORMED};
    start_run();
    settings.subject = command('n', sides.new);
    gate = (struct gate){command('o', sides.old), command('O', sides.old_decoder),
                         command('N', sides.new_decoder), .levels = levels};
    *calls = *complaint = '\0';
    struct trial *trial = add_trial("a", STANDING_PASSED);
    trial->source = strcmp(input, "malformed") ? SOURCE_FILE : SOURCE_VECTOR;
    trial->vector = &malformed;
    trial->file = file_from(input);
    return trial;
}

static const struct result *judged(struct trial *trial) {
    if (!setjmp(escape))
        judge_change(&run, trial);
    return &trial->result;
}

TEST(only_the_commands_that_the_levels_need_are_run) {
    static const struct {
        struct sides sides;
        uint32_t levels;
        const char *input, *calls;
    } rows[] = {
        {{"copy", RESPELT, NULL, NULL}, MEANING | BYTES, WHOLE, "no"},
        {{"copy", "copy", NULL, NULL}, 0, WHOLE, "noon"},
        {{"copy", RESPELT, NULL, NULL}, 0, WHOLE, "noonon"},
        {{"copy", RESPELT, NULL, NULL}, OLD_READS, WHOLE, "noono"},
        {{"copy", RESPELT, NULL, NULL}, NEW_READS, WHOLE, "noonn"},
        {{"copy", FOREIGN, NULL, NULL}, MEANING, WHOLE, "noon"},
        {{FOREIGN, "copy", NULL, NULL}, MEANING, WHOLE, "noon"},
        {{"copy", RESPELT, "copy", "copy"}, MEANING, WHOLE, "noON"},
        {{"copy", RESPELT, "copy", NULL}, MEANING, WHOLE, "noOno"},
        {{"copy", RESPELT, NULL, "copy"}, MEANING, WHOLE, "nooNnN"},
        {{"raw103|" WHOLE, "raw103 bump|" WHOLE, WHOLE, WHOLE}, MEANING, WHOLE, "noON"},
        {{"raw103|" WHOLE, "raw103 bump|" LESS, WHOLE, WHOLE}, MEANING, WHOLE, "noONO"},
        {{"refuse", "copy", NULL, NULL}, 0, WHOLE, "no"},
        {{"copy", "refuse", NULL, NULL}, 0, WHOLE, "no"},
        {{"copy", "copy", NULL, NULL}, 0, "malformed", "no"},
        {{"copy", "refuse", NULL, NULL}, 0, "malformed", "n"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        judged(start_with(rows[i].sides, rows[i].levels, rows[i].input));
        assert_string_equal(calls, rows[i].calls);
    }
    struct trial *simplest =
        start_with((struct sides){.old = "copy", .new = "refuse"}, BYTES, WHOLE);
    simplest->simplest = true; /* each side reads its output, if it has one */
    judged(simplest);
    assert_string_equal(calls, "noo");
}

#define UNREADABLE "f:1:1\n 1: x\n"

TEST(each_pair_of_endings_has_its_result) {
    static const struct {
        const char *old, *new, *input;
        enum run_outcome outcome;
        const char *message; /* how it starts */
    } rows[] = {
        {"copy", "copy", WHOLE, OUTCOME_PASS, ""},
        {"copy", "", WHOLE, OUTCOME_BAD_OUTPUT,
         "only the new side writes no output: exit 0, and no {out}"},
        {"copy", "crash", WHOLE, OUTCOME_CRASH, "only the new side crashes: died"},
        {"refuse", "crash", WHOLE, OUTCOME_CRASH, "only the new side crashes: died"},
        {"crash", "crash", WHOLE, OUTCOME_SKIPPED, "both sides fail on it: died"},
        {"refuse", "refuse", WHOLE, OUTCOME_SKIPPED, "both sides fail on it: exit 1"},
        {"refuse", "copy", WHOLE, OUTCOME_SKIPPED, "only the old side fails on it: exit 1"},
        {"refuse", "copy", FOREIGN, OUTCOME_SKIPPED, "only the old side fails on it: exit 1"},
        {"refuse", "copy", UNREADABLE, OUTCOME_ACCEPTED,
         "only the new side accepts a malformed input: "},
        {"refuse", "refuse", UNREADABLE, OUTCOME_SKIPPED, "both sides fail on it: exit 1"},
        {"refuse", "", "malformed", OUTCOME_ACCEPTED,
         "only the new side accepts a malformed input: "},
        {"copy", "refuse", "malformed", OUTCOME_PASS, ""},
        {"copy", "crash", "malformed", OUTCOME_CRASH, "only the new side crashes: died"},
        {"crash", "crash", "malformed", OUTCOME_PASS, ""},
        {WHOLE, LESS, "malformed", OUTCOME_SKIPPED, "it is malformed, and neither side refuses it"},
        {"once", "once", WHOLE, OUTCOME_SKIPPED, "the old side cannot read its own output: exit 1"},
        {"copy", LESS, WHOLE, OUTCOME_MEANING,
         "the new side changes call targets: f: target g at 1.0: old 4, new absent; "
         "old-reads-new: the old side misreads the new output: f: target g at 1.0: old 4, new "
         "absent"},
        /* A run that only records. */
        {NULL, "copy", WHOLE, OUTCOME_PASS, ""},
        {NULL, "crash", "malformed", OUTCOME_PASS, ""},
        {NULL, "refuse", WHOLE, OUTCOME_SKIPPED, "the command fails on it: exit 1"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        const struct result *result = judged(start_with(
            (struct sides){.old = rows[i].old, .new = rows[i].new}, OLD_READS, rows[i].input));
        if (result->outcome != rows[i].outcome || result->fatal ||
            strncmp(result->message, rows[i].message, strlen(rows[i].message)) != 0)
            fail_msg("row %zu: %s: %s", i, outcome_names[result->outcome], result->message);
    }
}

TEST(a_mistake_in_a_command_shows_on_the_simplest_input) {
    static const struct {
        struct sides sides;
        bool fatal;
        const char *said;
    } rows[] = {
        {{"copy", "copy", "copy", "copy"}, false, ""},
        {{"copy", "refuse", NULL, NULL}, true, "only the new side refuses the input: exit 1"},
        {{NULL, "refuse", "copy", NULL}, true, "the command fails on the simplest input: exit 1"},
        {{"refuse", "copy", NULL, NULL}, false, "--old fails on the simplest text profile: exit 1"},
        {{"copy", "copy", "refuse", NULL},
         false,
         "--old-decode gives no profile for the old output of the simplest text profile: exit 1"},
        {{"once", "once", NULL, NULL}, false, ""},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct trial *trial = start_with(rows[i].sides, MEANING, WHOLE);
        trial->simplest = true;
        assert_int_equal(judged(trial)->fatal, rows[i].fatal);
        assert_string_equal(*complaint ? complaint : trial->result.message, rows[i].said);
    }
}

static uint64_t pinned(const char *new, const char *old_decoder, uint32_t levels) {
    return judged(start_with((struct sides){"copy", new, old_decoder, NULL}, levels, WHOLE))
        ->digest;
}

TEST(a_baseline_pins_the_bytes_or_else_the_meaning_of_a_changed_output) {
    assert_int_equal(pinned(LESS, NULL, BYTES), digest_of_text(LESS));
    assert_int_equal(pinned(FOREIGN, NULL, MEANING), digest_of_text(FOREIGN));
    assert_int_equal(pinned("#\n" LESS, NULL, MEANING), digest_of(file_from("ext103|" LESS)));
    assert_int_equal(pinned("refuse", NULL, BYTES), 0);
    assert_int_equal(pinned(RESPELT, "once", OLD_READS), 0);
}

TEST(malformed_vectors_are_fed_in_the_formats_that_go_in_and_come_out) {
    for (int match = 0; match < 3; match++) {
        struct trial *trial =
            start_with((struct sides){.old = "refuse", .new = "refuse"}, 0, "malformed");
        settings.feed = match == 1 ? SPROF42_TEXT : SPROF42_RAW103;
        run.written = match == 2 ? SPROF42_TEXT : SPROF42_RAW103;
        judged(trial);
        assert_int_equal(trial->selected, match != 0);
    }
}

TEST(a_record_may_lack_only_what_is_newer_or_malformed) {
    for (unsigned since = 2; since <= 4; since++) {
        struct trial *trial =
            start_with((struct sides){.new = "copy"}, 0, since == 2 ? "malformed" : WHOLE);
        gate.against = "tools/runner/tests/stored-1.1/record";
        gate.recorded.suite = 3;
        trial->since = since;
        assert_int_equal(judged(trial)->outcome, since == 3 ? OUTCOME_UNRECORDED : OUTCOME_SKIPPED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_commands_that_the_levels_need_are_run),
        cmocka_unit_test(each_pair_of_endings_has_its_result),
        cmocka_unit_test(a_mistake_in_a_command_shows_on_the_simplest_input),
        cmocka_unit_test(a_baseline_pins_the_bytes_or_else_the_meaning_of_a_changed_output),
        cmocka_unit_test(malformed_vectors_are_fed_in_the_formats_that_go_in_and_come_out),
        cmocka_unit_test(a_record_may_lack_only_what_is_newer_or_malformed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
