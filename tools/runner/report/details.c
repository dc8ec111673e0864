#include "runner/report/details.h"

#include <string.h>

const char *const standing_names[STANDING_COUNT] = {"passed", "failed", "known", "newer",
                                                    "skipped"};

enum run_outcome shown_outcome(const struct result *result) {
    return result->outcome == OUTCOME_PASS && result->tolerated ? result->tolerated
                                                                : result->outcome;
}

void trial_baseline(FILE *stream, const struct trial *trial) {
    if (trial->known && trial->known->outcomes >> trial->result.outcome & 1) {
        fputs("; the baseline accepts a different output", stream);
    } else if (trial->known) {
        fputs("; the baseline expects ", stream);
        outcomes_print(stream, trial->known->outcomes);
    }
}

const char *trial_describe(const struct run *run, const struct trial *trial) {
    struct text_buffer text;
    FILE *stream = text_open(&text);
    const struct result *result = &trial->result;
    fputs(outcome_names[shown_outcome(result)], stream);
    if (*result->message)
        fprintf(stream, ": %s", result->message);
    if (mode_takes_vectors(run->settings->mode) && trial_rule(trial))
        fprintf(stream, " [%s]", trial_rule(trial));
    if (trial->standing == STANDING_FAILED)
        trial_baseline(stream, trial);
    return scoped_text(&text);
}

const char *trial_reproduce(const struct run *run, const struct trial *trial) {
    return pool_format(scope, "%s --only %s%s%s", run->settings->again, shell_quoted(trial->id),
                       trial->path ? " -- " : "", trial->path ? shell_quoted(trial->path) : "");
}

const char *trial_direct(const struct run *run, const struct trial *trial) {
    const char *in = trial->path;
    if (trial->result.kept)
        in = kept_path(run, trial, trial->result.shrunk_size ? "shrunk" : "in");
    else if (trial->source == SOURCE_VECTOR)
        in = pool_format(scope, "%s/%s", run->suite, trial->vector->file);
    struct words subject = trial_subject(run, trial);
    return in ? words_line(&subject, in, "sprof42-out.prof") : "";
}

const char *trial_details(const struct run *run, const struct trial *trial) {
    const char *command = trial_direct(run, trial);
    struct text_buffer text;
    fprintf(text_open(&text), "  reproduce: %s%s%s\n", trial_reproduce(run, trial),
            *command ? "\n  or directly: " : "", command);
    if (trial->result.shrunk_size)
        fprintf(text.stream, "  shrunk from %zu to %zu bytes:\n", trial->result.input_size,
                trial->result.shrunk_size);
    for (const char *line = trial->result.shrunk; *line; line += *line == '\n') {
        int size = (int)strcspn(line, "\n");
        fprintf(text.stream, "  | %.*s\n", size, line);
        line += size;
    }
    return scoped_text(&text);
}

bool needs_attention(const struct trial *trial) {
    return trial->standing == STANDING_FAILED || trial->standing == STANDING_NEWER;
}
