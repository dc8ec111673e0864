/* The reports of a run. */
#include "session.h"
#include "support/escape.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

/* Declares `trial`. */
#define FOR_SELECTED(session)                                                                      \
    for (const struct trial *trial = (session)->trials;                                            \
         trial < (session)->trials + (session)->count; trial++)                                    \
        if (trial->selected)

#define UNKNOWN_ID "the baseline lists it, but no input has this id"

static const char *const standing_names[STANDING_COUNT] = {"passed", "failed", "known", "newer",
                                                           "skipped"};

typedef void describer(FILE *stream, const struct session *session, const struct trial *trial);

/* ---- What there is to say about one trial ---- */

static enum outcome shown_outcome(const struct result *result) {
    return result->outcome == OUTCOME_PASS && result->tolerated ? result->tolerated
                                                                : result->outcome;
}

static void describe(FILE *stream, const struct session *session, const struct trial *trial) {
    const struct result *result = &trial->result;
    fputs(outcome_names[shown_outcome(result)], stream);
    if (*result->message)
        fprintf(stream, ": %s", result->message);
    if (session->mode == MODE_READER && trial_rule(trial))
        fprintf(stream, " [%s]", trial_rule(trial));
    if (trial->standing != STANDING_FAILED || !trial->known)
        return;
    if (trial->known->outcomes >> result->outcome & 1) {
        fputs("; the baseline accepts a different output", stream);
    } else {
        fputs("; the baseline expects ", stream);
        outcomes_print(stream, trial->known->outcomes);
    }
}

static void reproduce(FILE *stream, const struct session *session, const struct trial *trial) {
    fprintf(stream, "%s --only ", session->again);
    shell_quote(stream, trial->id);
    if (trial->path) {
        fputs(" -- ", stream);
        shell_quote(stream, trial->path);
    }
}

/* The subject's own command line, where its input outlives the run. */
static void direct(FILE *stream, const struct session *session, const struct trial *trial) {
    char *in = NULL;
    if (trial->result.kept)
        in = kept_path(session, trial, trial->result.shrunk_size ? "shrunk" : "in");
    else if (trial->source == SOURCE_VECTOR)
        in = must_format("%s/%s", session->suite, trial->vector->file);
    else if (trial->path)
        in = must_format("%s", trial->path);
    if (in)
        words_print(stream, &session->subject, in, "sprof42-out.prof");
    free(in);
}

/* For free(). */
static char *text_of(describer *say, const struct session *session, const struct trial *trial) {
    char *text;
    size_t size;
    FILE *stream = must_have(open_memstream(&text, &size));
    say(stream, session, trial);
    fclose(stream);
    return must_have(text);
}

static void put(FILE *stream, enum escape_style style, describer *say,
                const struct session *session, const struct trial *trial) {
    char *text = text_of(say, session, trial);
    escape_string(stream, style, text);
    free(text);
}

static void details(FILE *stream, const struct session *session, const struct trial *trial) {
    fputs("  reproduce: ", stream);
    reproduce(stream, session, trial);
    char *command = text_of(direct, session, trial);
    fprintf(stream, "%s%s\n", *command ? "\n  or directly: " : "", command);
    free(command);
    if (!trial->result.shrunk_size)
        return;
    fprintf(stream, "  shrunk from %zu to %zu bytes:\n", trial->result.input_size,
            trial->result.shrunk_size);
    for (const char *line = trial->result.shrunk; *line; line += *line == '\n') {
        int size = (int)strcspn(line, "\n");
        fprintf(stream, "  | %.*s\n", size, line);
        line += size;
    }
}

static bool needs_attention(const struct trial *trial) {
    return trial->standing == STANDING_FAILED || trial->standing == STANDING_NEWER;
}

/* The next entry of the baseline from *index on that names no trial, or NULL. */
static const char *next_unknown(const struct session *session, size_t *index) {
    while (session->unknown_ids && *index < session->baseline.count)
        if (is_unknown_id(session, &session->baseline.entries[(*index)++]))
            return session->baseline.entries[*index - 1].id;
    return NULL;
}

/* ---- Text ---- */

static void print_rules(FILE *stream, const struct session *session) {
    const char *before = "rules of the failures:";
    const struct sprof42_rule *rule;
    for (size_t i = 0; session->mode != MODE_COMPAT && (rule = sprof42_rule_at(i)); i++) {
        size_t count = 0;
        FOR_SELECTED(session) {
            count += trial->standing == STANDING_FAILED && outcome_fails(trial->result.outcome) &&
                     trial_rule(trial) && !strcmp(trial_rule(trial), rule->id);
        }
        if (count) {
            fprintf(stream, "%s %s (%zu)", before, rule->id, count);
            before = ",";
        }
    }
    fputs(*before == ',' ? "\n" : "", stream);
}

static void print_levels(FILE *stream, const struct session *session) {
    for (unsigned level = OUTCOME_BYTES; level >= OUTCOME_MEANING; level--) {
        size_t judged = 0, broken = 0;
        FOR_SELECTED(session) {
            judged += trial->result.judged >> level & 1;
            broken += trial->result.broken >> level & 1;
        }
        if (judged)
            fprintf(stream, "%s: holds on %zu of %zu inputs\n", outcome_names[level],
                    judged - broken, judged);
        else if (!session->levels || session->levels >> level & 1)
            fprintf(stream, "%s: could not be judged\n", outcome_names[level]);
    }
}

static void print_summary(FILE *stream, const struct session *session) {
    size_t outcomes[OUTCOME_COUNT] = {0}, tolerated = 0;
    FOR_SELECTED(session) {
        outcomes[trial->result.outcome] += trial->standing == STANDING_FAILED;
        tolerated += trial->result.outcome == OUTCOME_PASS && trial->result.tolerated;
    }
    print_rules(stream, session);
    if (session->old.list || session->against)
        print_levels(stream, session);
    if (tolerated)
        fprintf(stream, "%zu passed that would fail with --strict\n", tolerated);
    if (session->objection)
        fprintf(stream, "%s\n", session->objection);
    else if (session->baseline_path && !session->passed)
        fputs("if these changes are intended, run this again with --update-baseline\n", stream);
    escape_string(stream, ESCAPE_TERMINAL, session->name);
    fprintf(stream, ": %s (suite %u): %zu passed, %zu failed", session->passed ? "passes" : "fails",
            session->manifest.version, session->totals[STANDING_PASSED],
            session->totals[STANDING_FAILED] + session->unknown_ids);
    const char *before = " (";
    for (unsigned i = OUTCOME_CRASH; i < OUTCOME_COUNT; i++) {
        if (outcomes[i]) {
            fprintf(stream, "%s%zu %s", before, outcomes[i], outcome_names[i]);
            before = ", ";
        }
    }
    fputs(*before == ',' ? ")" : "", stream);
    for (unsigned i = STANDING_KNOWN; i < STANDING_COUNT; i++)
        if (session->totals[i])
            fprintf(stream, ", %zu %s", session->totals[i], standing_names[i]);
    fputc('\n', stream);
}

/* The word that starts a trial's line, or NULL if it gets none. Notes of a kind fold. */
static const char *label_of(const struct trial *trial, size_t notes[OUTCOME_COUNT]) {
    const struct result *result = &trial->result;
    if (needs_attention(trial))
        return trial->standing == STANDING_FAILED ? "FAIL" : "NEWER";
    if (result->outcome == OUTCOME_NOT_IMPLEMENTED ||
        (trial->source == SOURCE_FILE && trial->standing == STANDING_SKIPPED))
        return "SKIP";
    bool noted = result->outcome == OUTCOME_PASS && result->tolerated;
    return noted && notes[result->tolerated]++ < 3 ? "NOTE" : NULL;
}

static void print_text(FILE *stream, const struct session *session) {
    size_t notes[OUTCOME_COUNT] = {0}, index = 0;
    FOR_SELECTED(session) {
        const char *label = label_of(trial, notes);
        if (!label)
            continue;
        fprintf(stream, "%s %s: ", label, trial->id);
        put(stream, ESCAPE_TERMINAL, describe, session, trial);
        fputc('\n', stream);
        if (needs_attention(trial))
            put(stream, ESCAPE_LINES, details, session, trial);
    }
    for (const char *id; (id = next_unknown(session, &index));) {
        fputs("FAIL ", stream);
        escape_string(stream, ESCAPE_TERMINAL, id);
        fputs(": " UNKNOWN_ID "\n", stream);
    }
    print_summary(stream, session);
}

/* ---- For programs ---- */

static void print_github(FILE *stream, const struct session *session) {
    FOR_SELECTED(session) {
        if (!needs_attention(trial))
            continue;
        fprintf(stream, "::%s title=", trial->standing == STANDING_FAILED ? "error" : "warning");
        escape_string(stream, ESCAPE_GITHUB_PROPERTY, trial->id);
        fputs("::", stream);
        put(stream, ESCAPE_GITHUB, describe, session, trial);
        fputs("%0A", stream);
        put(stream, ESCAPE_GITHUB, details, session, trial);
        fputc('\n', stream);
    }
    size_t index = 0;
    for (const char *id; (id = next_unknown(session, &index));) {
        fputs("::error title=", stream);
        escape_string(stream, ESCAPE_GITHUB_PROPERTY, id);
        fputs("::" UNKNOWN_ID "\n", stream);
    }
    print_summary(stream, session);
}

/* Leaves the member out if there is nothing to say. */
static void json_member(FILE *stream, const char *before, describer *say,
                        const struct session *session, const struct trial *trial) {
    char *text = text_of(say, session, trial);
    if (*text)
        json_string(stream, before, text);
    free(text);
}

static void print_json_trial(FILE *stream, const struct session *session,
                             const struct trial *trial) {
    const struct result *result = &trial->result;
    json_string(stream, "{\"id\": ", trial->id);
    json_string(stream, ", \"status\": ", standing_names[trial->standing]);
    json_string(stream, ", \"outcome\": ", outcome_names[result->outcome]);
    if (shown_outcome(result) != result->outcome)
        json_string(stream, ", \"note\": ", outcome_names[result->tolerated]);
    if (trial->source == SOURCE_VECTOR) {
        json_string(stream, ", \"format\": ", sprof42_format_facts(trial->vector->format)->name);
        json_string(stream, ", \"class\": ", vector_class_names[trial->vector->vector_class]);
    }
    if (trial_rule(trial))
        json_string(stream, ", \"rule\": ", trial_rule(trial));
    json_member(stream, ", \"message\": ", describe, session, trial);
    if (needs_attention(trial) || trial->standing == STANDING_KNOWN) {
        json_member(stream, ", \"reproduce\": ", reproduce, session, trial);
        json_member(stream, ", \"command\": ", direct, session, trial);
    }
    if (result->shrunk_size)
        json_string(stream, ", \"shrunk\": ", result->shrunk);
    fputc('}', stream);
}

static void print_json(FILE *stream, const struct session *session) {
    json_string(stream, "{\"name\": ", session->name);
    fprintf(stream, ", \"mode\": \"%s\", \"suite\": %u, \"passed\": %s", mode_names[session->mode],
            session->manifest.version, session->passed ? "true" : "false");
    if (session->objection)
        json_string(stream, ", \"objection\": ", session->objection);
    for (unsigned i = 0; i < STANDING_COUNT; i++)
        fprintf(stream, "%s\"%s\": %zu", i ? ", " : ",\n \"totals\": {", standing_names[i],
                session->totals[i]);
    fputs("},\n \"unknown_ids\": [", stream);
    size_t index = 0;
    const char *before = "";
    for (const char *id; (id = next_unknown(session, &index)); before = ", ")
        json_string(stream, before, id);
    fputs("],\n \"results\": [", stream);
    before = "\n  ";
    FOR_SELECTED(session) {
        fputs(before, stream);
        print_json_trial(stream, session, trial);
        before = ",\n  ";
    }
    fputs("\n ]}\n", stream);
}

static void open_case(FILE *stream, const struct session *session, const char *name) {
    fprintf(stream, "    <testcase classname=\"sprof42.%s\" name=\"", mode_names[session->mode]);
    escape_string(stream, ESCAPE_XML, name);
    fputs("\">", stream);
}

static void failed_case(FILE *stream, const struct session *session, const char *name,
                        const char *why) {
    open_case(stream, session, name);
    fprintf(stream, "<failure message=\"%s\"/></testcase>\n", why);
}

/* Known and newer failures are skipped there: they neither passed nor fail the run. */
static void print_junit(FILE *stream, const struct session *session) {
    const size_t *totals = session->totals;
    size_t failures = totals[STANDING_FAILED] + session->unknown_ids + !!session->objection;
    size_t skipped = totals[STANDING_KNOWN] + totals[STANDING_NEWER] + totals[STANDING_SKIPPED];
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"", stream);
    escape_string(stream, ESCAPE_XML, session->name);
    fprintf(stream, "\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
            totals[STANDING_PASSED] + failures + skipped, failures, skipped);
    FOR_SELECTED(session) {
        open_case(stream, session, trial->id);
        if (trial->standing != STANDING_PASSED) {
            const char *element = trial->standing == STANDING_FAILED ? "failure" : "skipped";
            fprintf(stream, "<%s message=\"", element);
            put(stream, ESCAPE_XML, describe, session, trial);
            fputs("\">", stream);
            if (needs_attention(trial))
                put(stream, ESCAPE_XML, details, session, trial);
            fprintf(stream, "</%s>", element);
        }
        fputs("</testcase>\n", stream);
    }
    size_t index = 0;
    for (const char *id; (id = next_unknown(session, &index));)
        failed_case(stream, session, id, UNKNOWN_ID);
    if (session->objection)
        failed_case(stream, session, "run", session->objection);
    fputs("  </testsuite>\n</testsuites>\n", stream);
}

static void print_table(FILE *stream, const struct session *session, enum report report) {
    struct table table = {.runs = {session->name},
                          .run_count = 1,
                          .rows = must_allocate(session->count, sizeof *table.rows)};
    FOR_SELECTED(session) {
        bool is_vector = trial->source == SOURCE_VECTOR;
        table.rows[table.count++] = (struct table_row){
            .id = trial->id,
            .vector_class = is_vector ? vector_class_names[trial->vector->vector_class] : "-",
            .rule = is_vector ? trial->vector->rule : "-",
            .outcomes = {(uint8_t)trial->result.outcome},
        };
    }
    (report == REPORT_TSV ? table_print : table_print_html)(stream, &table);
    table_free(&table);
}

void report_print(FILE *stream, const struct session *session, enum report report) {
    static void (*const printers[])(FILE *, const struct session *) = {
        [REPORT_TEXT] = print_text,
        [REPORT_JSON] = print_json,
        [REPORT_JUNIT] = print_junit,
        [REPORT_GITHUB] = print_github,
    };
    if (report < ARRAY_SIZE(printers))
        printers[report](stream, session);
    else
        print_table(stream, session, report);
}
