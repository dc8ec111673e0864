/* The verdict on a validator: its exit status, and the rules that it names. */
#include "conform/expectation.h"
#include "conform/judge.h"

#include <ctype.h>
#include <string.h>

enum {
    /* A vector has one fault, which may show as a few errors. More than this is guessing. */
    MOST_ERRORS = 3,
};

static bool continues_id(char byte) {
    return isalnum((unsigned char)byte) || byte == '-' || byte == '_';
}

/* As a whole word: SECTION-FLAG is also the start of SECTION-FLAG-CONFLICT. */
static bool names_rule(struct input printed, const char *id) {
    size_t size = strlen(id);
    const char *end = printed.data + printed.size;
    for (const char *at = printed.data; (at = memmem(at, (size_t)(end - at), id, size)); at++) {
        /* The letter that ends a terminal's colour code starts no word. */
        bool starts = at == printed.data || islower((unsigned char)at[-1]) || !continues_id(at[-1]);
        if (starts && (at + size == end || !continues_id(at[size])))
            return true;
    }
    return false;
}

static bool denies_conformance(const struct sprof42_rule *rule) {
    return rule->rule_class == SPROF42_CLASS_MALFORMED ||
           rule->rule_class == SPROF42_CLASS_INVALID ||
           rule->rule_class == SPROF42_CLASS_UNSUPPORTED;
}

/* Describes what is wrong with the rules that were named, or leaves `text` empty. */
static void review_rules(const struct vector *vector, struct input printed,
                         char text[REMARK_SIZE]) {
    bool valid = vector->vector_class == VECTOR_VALID;
    bool conforms = verdict_of(vector->vector_class) == VERDICT_CONFORMS;
    size_t errors = 0;
    const struct sprof42_rule *rule;
    for (size_t i = 0; (rule = sprof42_rule_at(i)); i++) {
        if (!rule->formats || !names_rule(printed, rule->id))
            continue;
        errors += denies_conformance(rule);
        if (valid || (conforms && denies_conformance(rule))) {
            snprintf(text, REMARK_SIZE, "it names %s, which the file does not break", rule->id);
            return;
        }
    }
    if (!valid && !names_rule(printed, vector->rule))
        snprintf(text, REMARK_SIZE, "it does not name the rule");
    else if (errors > MOST_ERRORS)
        snprintf(text, REMARK_SIZE, "it names %zu errors in a file with one fault", errors);
}

static void judge_exit(const struct run *run, struct trial *trial, const struct attempt *attempt) {
    const int statuses[] = {[VERDICT_CONFORMS] = EXIT_DONE,
                            [VERDICT_NONCONFORMING] = EXIT_FAILED,
                            [VERDICT_UNSUPPORTED] = run->settings->limits.unsupported_exit};
    enum file_verdict verdict = verdict_of(trial->vector->vector_class);
    if (attempt->exit_status != statuses[verdict]) {
        result_set(&trial->result, OUTCOME_WRONG_VERDICT, "expected exit %d (%s), found %s",
                   statuses[verdict], verdict_names[verdict], attempt->account);
        trial->selected |= trial->simplest; /* as for a reader that refuses everything */
        return;
    }
    trial->result.outcome = OUTCOME_PASS;
    char text[REMARK_SIZE] = "";
    review_rules(trial->vector,
                 attempt->printed.data ? attempt->printed : (struct input){.data = ""}, text);
    if (*text)
        add_blemish(run, &trial->result, OUTCOME_WRONG_RULE, text);
}

void judge_checker(const struct run *run, struct trial *trial, const struct attempt *attempt) {
    if (trial->simplest)
        review_first_attempt(&run->settings->subject, attempt);
    bool lacks_format =
        trial->simplest && attempt->outcome == OUTCOME_UNSUPPORTED && !run->settings->formats;
    if (attempt->exit_status < 0 || lacks_format)
        judge_ending(run, trial, attempt);
    else
        judge_exit(run, trial, attempt);
}
