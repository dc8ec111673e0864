/* The verdict on two compilers, from what each made of a case. */
#include "parts.h"

#include "runner/compiler/cases.h"

static const struct row {
    enum run_outcome old, new;
    const char *old_findings, *new_findings;
    enum run_outcome outcome;
    const char *message;
} rows[] =
    {
        {OUTCOME_PASS, OUTCOME_PASS, "", "", OUTCOME_PASS, ""},
        {OUTCOME_MISREAD, OUTCOME_PASS, "a\n", "", OUTCOME_PASS, ""},
        {OUTCOME_SKIPPED, OUTCOME_PASS, "", "", OUTCOME_SKIPPED, ""},
        {OUTCOME_CRASH, OUTCOME_PASS, "a\nb\n", "", OUTCOME_SKIPPED,
         "the old compiler does not read it: a"},
        {OUTCOME_MISREAD, OUTCOME_MISREAD, "b\na\n", "a\nb\n", OUTCOME_SKIPPED,
         "both compilers fail on it: the compiler errs"},
        {OUTCOME_MISREAD, OUTCOME_MISREAD, "a\n", "a\nb\nc\n", OUTCOME_NEW_READS_OLD,
         "the new compiler errs: b"},
        {OUTCOME_PASS, OUTCOME_UNSUPPORTED, "", "a\n", OUTCOME_NEW_READS_OLD,
         "the new compiler does not read a file that the old one reads: a"},
},
  *row;

void answer_by_row(const struct run *, struct trial *, const struct words *, bool,
                   struct compiler_answer *) STANDS_IN_FOR(compiler_try);
void answer_by_row(const struct run *of, struct trial *trial, const struct words *compiler,
                   bool keep, struct compiler_answer *answer) {
    (void)of, (void)trial, (void)keep;
    bool is_old = compiler == &gate.old;
    *answer = (struct compiler_answer){is_old ? row->old : row->new, "the compiler errs", ""};
    append(answer->findings, sizeof answer->findings, "%s",
           is_old ? row->old_findings : row->new_findings);
}

TEST(the_new_compiler_fails_only_where_the_old_one_is_right) {
    start_run();
    for (row = rows; row < rows + ARRAY_SIZE(rows); row++) {
        struct trial *trial = add_trial("text/minimal", STANDING_PASSED);
        trial->simplest = true;
        judge_compilers(&run, trial);
        assert_string_equal(trial->result.message, row->message);
        assert_int_equal(trial->result.outcome, row->outcome);
        assert_int_equal(trial->result.fatal, row->old == OUTCOME_CRASH);
        assert_int_equal(trial->verdict->held, row->outcome == OUTCOME_PASS ? NEW_READS : 0);
        assert_int_equal(trial->verdict->broken,
                         row->outcome == OUTCOME_NEW_READS_OLD ? NEW_READS : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_new_compiler_fails_only_where_the_old_one_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
