#include "support/json.h"

#include "runner/report/details.h"
#include "runner/report/report.h"

#include <stdlib.h>

/* Leaves the member out if there is nothing to say. */
static void put_text(struct json *json, const char *key, trial_describer *say,
                     const struct run *run, const struct trial *trial) {
    char *text = trial_text(say, run, trial);
    if (*text)
        json_text(json, key, text);
    free(text);
}

static void put_trial(struct json *json, const struct run *run, const struct trial *trial) {
    const struct result *result = &trial->result;
    json_line(json);
    json_object(json, NULL);
    json_text(json, "id", trial->id);
    json_text(json, "status", standing_names[trial->standing]);
    json_text(json, "outcome", outcome_names[result->outcome]);
    if (shown_outcome(result) != result->outcome)
        json_text(json, "note", outcome_names[result->tolerated]);
    if (trial->source == SOURCE_VECTOR) {
        json_text(json, "format", sprof42_format_facts(trial->vector->format)->name);
        json_text(json, "class", vector_class_names[trial->vector->vector_class]);
    }
    if (trial_rule(trial))
        json_text(json, "rule", trial_rule(trial));
    put_text(json, "message", trial_describe, run, trial);
    if (needs_attention(trial) || trial->standing == STANDING_KNOWN) {
        put_text(json, "reproduce", trial_reproduce, run, trial);
        put_text(json, "command", trial_direct, run, trial);
    }
    if (result->shrunk_size)
        json_text(json, "shrunk", result->shrunk);
    json_end_object(json);
}

void report_json_members(struct json *json, const struct run *run) {
    json_text(json, "name", settings_name(run->settings));
    json_text(json, "mode", mode_names[run->settings->mode]);
    json_number(json, "suite", run->manifest.version);
    json_bool(json, "passed", run->passed);
    if (run->objection)
        json_text(json, "objection", run->objection);
    json_line(json);
    json_object(json, "totals");
    for (unsigned i = 0; i < STANDING_COUNT; i++)
        json_number(json, standing_names[i], run->totals[i]);
    json_end_object(json);
    json_line(json);
    json_array(json, "unknown_ids");
    size_t index = 0;
    for (const char *id; (id = next_unknown(run, &index));)
        json_text(json, NULL, id);
    json_end_array(json);
    json_line(json);
    json_array(json, "results");
    FOR_SELECTED(run) {
        put_trial(json, run, trial);
    }
    json_line(json);
    json_end_array(json);
}

void report_json(FILE *stream, const struct run *run) {
    struct json json = {.stream = stream};
    json_object(&json, NULL);
    report_json_members(&json, run);
    json_end_object(&json);
}
