#include "conform/judge.h"

#include "conform/expectation.h"
#include "runner/compiler/cases.h"
#include "runner/process/workers.h"
#include "runner/stored/document.h"

#include <string.h>

/* A subject that fails on a simplest input is seldom worth the time of all the others. */
void judge_ending(const struct run *run, struct trial *trial, const struct attempt *attempt) {
    struct result *result = &trial->result;
    result_set(result, attempt->outcome, "%s", attempt->account);
    if (!trial->simplest)
        return;
    review_first_attempt(&run->settings->subject, attempt);
    if (attempt->outcome == OUTCOME_CRASH && run->settings->limits.memory != UNLIMITED)
        result_set(result, OUTCOME_CRASH, "%s; a sanitizer build needs --max-memory none",
                   attempt->account);
    bool refused = attempt->outcome == OUTCOME_REJECTED || attempt->outcome == OUTCOME_UNSUPPORTED;
    bool optional = mode_takes_vectors(run->settings->mode) && !run->settings->formats;
    if (refused) {
        result->outcome = optional ? OUTCOME_NOT_IMPLEMENTED : OUTCOME_REJECTED;
        /* Report this even if it is not selected: refusing everything passes malformed vectors. */
        trial->selected |= mode_takes_vectors(run->settings->mode);
    }
    result->fatal = attempt->outcome == OUTCOME_HANG || attempt->outcome == OUTCOME_FLOOD ||
                    (refused && (optional || run->settings->mode == MODE_WRITER));
}

bool has_output(const struct attempt *attempt, struct result *result) {
    if (!attempt->output.data)
        result_set(result, OUTCOME_BAD_OUTPUT, "wrote no {out}, and %s", attempt->account);
    return attempt->output.data;
}

void judge_bad_json(struct result *result, const struct parse_error *error) {
    if (error->place)
        result_set(result, OUTCOME_BAD_OUTPUT, "{out}:%zu: %s", error->place, error->message);
    else
        result_set(result, OUTCOME_BAD_OUTPUT, "{out}: %s", error->message);
}

void add_blemish(const struct run *run, struct result *result, enum run_outcome outcome,
                 const char *text) {
    if (!*result->message)
        *(run->settings->strict ? &result->outcome : &result->tolerated) = outcome;
    append(result->message, sizeof result->message, "%s%s", *result->message ? "; " : "", text);
}

/* ---- Comparing profiles ---- */

/* A subject may refuse what its output format cannot hold. */
static void excuse_refusal(const struct run *run, struct input in, struct result *result,
                           enum sprof42_tolerance tolerance) {
    if (result->outcome != OUTCOME_REJECTED || !run->written)
        return;
    struct file_meaning given = meaning_read(in);
    if (given.profile && !format_holds(run->written, given.profile, tolerance))
        result_set(result, OUTCOME_UNSUPPORTED, "refused, and %s cannot hold it",
                   sprof42_format_facts(run->written)->name);
}

/* Decodes {out}. Returns false, with the outcome set, if it holds no profile. */
static bool read_output(const struct attempt *attempt, struct result *result,
                        struct file_meaning *found) {
    *found = (struct file_meaning){0};
    if (!has_output(attempt, result))
        return false;
    *found = meaning_read(attempt->output);
    if (!found->profile) {
        result_set(result, OUTCOME_BAD_OUTPUT, "{out} cannot be read: %s", found->error.text);
        return false;
    }
    result->written = attempt->output.size ? found->info.format : SPROF42_FORMAT_UNKNOWN;
    return true;
}

/* Some losses are of no whole feature: ext103 holds checksums, but none on a context's inlinees.
 * So `found` is compared with what remains of the profile in its format. */
static bool equals_remainder(struct sprof42_profile *expected, const struct file_meaning *found,
                             char text[REMARK_SIZE]) {
    enum sprof42_format format = found->info.format;
    if (!sprof42_format_facts(format)->writable || format_holds(format, expected, SPROF42_EXACT))
        return false;
    struct input bytes = meaning_write(expected, format, 0, SPROF42_LOSSY);
    struct sprof42_profile *kept = bytes.data ? meaning_read(bytes).profile : NULL;
    return kept && meaning_equal(kept, found->profile, beyond_format(format), text);
}

static struct sprof42_profile *read_expected(struct input source) {
    struct file_meaning expected = meaning_read(source);
    if (!expected.profile)
        worker_abort("the suite has an expected file that cannot be read: %s", expected.error.text);
    return expected.profile;
}

/* Sets `outcome` if the output does not mean what `source` does. */
static void compare_output(struct input source, const struct file_meaning *found,
                           enum run_outcome outcome, struct result *result) {
    struct sprof42_profile *expected = read_expected(source);
    char text[REMARK_SIZE];
    enum sprof42_format format = found->info.format;
    uint32_t beyond = beyond_format(format);
    /* Text shows these only on a function. */
    if (format == SPROF42_TEXT && !sprof42_profile_view(expected).function_count)
        beyond |= SPROF42_CONTEXTS | SPROF42_PROBES | SPROF42_PREINLINED;
    if (!meaning_equal(expected, found->profile, beyond, text) &&
        !equals_remainder(expected, found, text)) {
        if (format_holds(format, expected, SPROF42_LOSSY))
            result_set(result, outcome, "%s", text);
        else
            result_set(result, OUTCOME_BAD_OUTPUT, "%s cannot express this profile: %s",
                       sprof42_format_facts(format)->name, text);
    }
}

/* ---- A reader ---- */

/* A text profile too may start with a brace, as the name of its first function. */
static bool is_expectation(struct input output) {
    return output.data && document_is_json(output.data, output.size) &&
           !meaning_read(output).profile;
}

static void judge_expectation(const struct run *run, struct trial *trial, struct input output) {
    struct result *result = &trial->result;
    const struct vector *vector = trial->vector;
    enum file_verdict verdict = verdict_of(vector->vector_class);
    struct expectation found;
    struct parse_error error;
    if (!expectation_parse(output.data, output.size, &found, &error)) {
        if (vector->vector_class != VECTOR_UNSUPPORTED)
            judge_bad_json(result, &error);
    } else if (!found.profile && verdict == VERDICT_CONFORMS) {
        struct attempt refusal = {.outcome = OUTCOME_REJECTED};
        snprintf(refusal.account, sizeof refusal.account, "{out} has the verdict %s",
                 verdict_names[found.verdict]);
        judge_ending(run, trial, &refusal);
    } else if (found.has_verdict && found.verdict != verdict) {
        result_set(result, OUTCOME_WRONG_VERDICT, "{out} has the verdict %s, expected %s",
                   verdict_names[found.verdict], verdict_names[verdict]);
    } else if (found.profile && vector->vector_class == VECTOR_MALFORMED) {
        result_set(result, OUTCOME_ACCEPTED, "exit 0 and a profile for a malformed file");
    } else if (found.profile && vector->expected) {
        /* JSON can hold every profile, so nothing is left out of the comparison. */
        char text[REMARK_SIZE];
        if (!meaning_equal(read_expected(suite_file(run, vector->expected)), found.profile, 0,
                           text))
            result_set(result, OUTCOME_MISREAD, "%s", text);
    }
}

static void judge_acceptance(const struct run *run, struct trial *trial,
                             const struct attempt *attempt) {
    const struct vector *vector = trial->vector;
    if (is_expectation(attempt->output)) {
        judge_expectation(run, trial, attempt->output);
    } else if (vector->vector_class == VECTOR_MALFORMED) {
        result_set(&trial->result, OUTCOME_ACCEPTED, "exit 0 on a malformed file");
    } else if (vector->expected && run->settings->subject.has_out) {
        struct file_meaning found;
        if (read_output(attempt, &trial->result, &found))
            compare_output(suite_file(run, vector->expected), &found, OUTCOME_MISREAD,
                           &trial->result);
    }
}

void judge_reader(const struct run *run, struct trial *trial, const struct attempt *attempt) {
    enum vector_class vector_class = trial->vector->vector_class;
    trial->result.outcome = OUTCOME_PASS;
    bool may_refuse =
        (attempt->outcome == OUTCOME_REJECTED && vector_class >= VECTOR_INVALID) ||
        (attempt->outcome == OUTCOME_UNSUPPORTED && vector_class == VECTOR_UNSUPPORTED);
    if (attempt->outcome == OUTCOME_PASS) {
        judge_acceptance(run, trial, attempt);
    } else if (!may_refuse) {
        judge_ending(run, trial, attempt);
        excuse_refusal(run, attempt->input, &trial->result, SPROF42_LOSSY);
    }
}

/* ---- A writer ---- */

/* Runs the writer on a profile that it has written before. False if that fails outright, which
 * includes an output with another meaning. `differs` is where its bytes depart from `first`. */
static bool write_again(const struct run *run, struct trial *trial, struct input in,
                        struct input first, const char *how, size_t *differs) {
    struct result again = {.outcome = OUTCOME_PASS};
    struct attempt attempt = subject_run(&run->settings->subject, &run->settings->limits, in);
    *differs = first_difference(first, attempt.output);
    struct file_meaning found = {0};
    if (attempt.outcome != OUTCOME_PASS)
        result_set(&again, attempt.outcome, "%s", attempt.account);
    else if (*differs != SIZE_MAX && read_output(&attempt, &again, &found))
        compare_output(in, &found, OUTCOME_MISWRITTEN, &again);
    if (again.outcome == OUTCOME_PASS && found.error.rule)
        result_set(&again, OUTCOME_NONCONFORMING, "%s", found.error.text);
    if (again.outcome != OUTCOME_PASS)
        result_set(&trial->result, again.outcome, "%s: %s", how, again.message);
    return again.outcome == OUTCOME_PASS;
}

static void judge_form(const struct run *run, struct trial *trial, struct input in,
                       struct input first, const struct file_meaning *found) {
    struct result *result = &trial->result;
    struct input shuffled = file_shuffled(in, run->settings->feed);
    size_t repeated, reordered;
    if (write_again(run, trial, in, first, "on a second run", &repeated) &&
        write_again(run, trial, shuffled, first, "with the input shuffled", &reordered)) {
        bool varies = repeated != SIZE_MAX;
        char *text = pool_format(scope, "%s gave other bytes from offset 0x%zx",
                                 varies ? "a second run" : "the shuffled input",
                                 varies ? repeated : reordered);
        if (varies || reordered != SIZE_MAX)
            add_blemish(run, result, varies ? OUTCOME_NONDETERMINISTIC : OUTCOME_ORDER_DEPENDENT,
                        text);
        if (found->form.rule) {
            add_blemish(run, result, OUTCOME_NONCANONICAL, found->form.text);
            result->rule = found->form.rule->id;
        }
    }
    trial_keep(run, trial, "shuffled", shuffled);
}

void judge_writer(const struct run *run, struct trial *trial, const struct attempt *attempt) {
    struct result *result = &trial->result;
    struct file_meaning found = {0};
    result->outcome = OUTCOME_PASS;
    if (attempt->outcome != OUTCOME_PASS) {
        judge_ending(run, trial, attempt);
        excuse_refusal(run, attempt->input, result, SPROF42_EXACT);
    } else if (read_output(attempt, result, &found)) {
        if (found.error.rule)
            result_set(result, attempt->output.size ? OUTCOME_NONCONFORMING : OUTCOME_BAD_OUTPUT,
                       "%s", found.error.text);
        else
            compare_output(attempt->input, &found, OUTCOME_MISWRITTEN, result);
    }
    if (found.error.rule)
        result->rule = found.error.rule->id;
    if (result->outcome == OUTCOME_PASS)
        judge_form(run, trial, attempt->input, attempt->output, &found);
}

/* ---- A compiler ---- */

void judge_compiler(const struct run *run, struct trial *trial) {
    struct compiler_answer answer;
    compiler_try(run, trial, &run->settings->subject, true, &answer);
    bool lacks_format = trial->simplest && answer.outcome == OUTCOME_UNSUPPORTED;
    trial->result.fatal = lacks_format || (trial->simplest && answer.outcome == OUTCOME_HANG);
    if (answer.outcome == OUTCOME_PASS)
        trial->result.outcome = OUTCOME_PASS;
    else if (answer.outcome)
        result_set(&trial->result, lacks_format ? OUTCOME_NOT_IMPLEMENTED : answer.outcome,
                   "%s: %.*s", answer.cause, (int)strcspn(answer.findings, "\n"), answer.findings);
}
