#include "runner/report/details.h"

#include <stdlib.h>
#include <string.h>

const char *const standing_names[STANDING_COUNT] = {"passed", "failed", "known", "newer",
                                                    "skipped"};

enum outcome shown_outcome(const struct result *result) {
    return result->outcome == OUTCOME_PASS && result->tolerated ? result->tolerated
                                                                : result->outcome;
}

void trial_describe(FILE *stream, const struct run *run, const struct trial *trial) {
    const struct result *result = &trial->result;
    fputs(outcome_names[shown_outcome(result)], stream);
    if (*result->message)
        fprintf(stream, ": %s", result->message);
    if (mode_takes_vectors(run->settings->mode) && trial_rule(trial))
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

void trial_reproduce(FILE *stream, const struct run *run, const struct trial *trial) {
    fprintf(stream, "%s --only ", run->settings->again);
    shell_quote(stream, trial->id);
    if (trial->path) {
        fputs(" -- ", stream);
        shell_quote(stream, trial->path);
    }
}

void trial_direct(FILE *stream, const struct run *run, const struct trial *trial) {
    char *in = NULL;
    if (trial->result.kept)
        in = kept_path(run, trial, trial->result.shrunk_size ? "shrunk" : "in");
    else if (trial->source == SOURCE_VECTOR)
        in = must_format("%s/%s", run->suite, trial->vector->file);
    else if (trial->path)
        in = must_format("%s", trial->path);
    if (in)
        words_print(stream, &run->settings->subject, in, "sprof42-out.prof");
    free(in);
}

char *trial_text(trial_describer *say, const struct run *run, const struct trial *trial) {
    struct text_buffer text;
    say(text_open(&text), run, trial);
    return text_close(&text);
}

void trial_details(FILE *stream, const struct run *run, const struct trial *trial) {
    fputs("  reproduce: ", stream);
    trial_reproduce(stream, run, trial);
    char *command = trial_text(trial_direct, run, trial);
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

bool needs_attention(const struct trial *trial) {
    return trial->standing == STANDING_FAILED || trial->standing == STANDING_NEWER;
}

const char *next_unknown(const struct run *run, size_t *index) {
    while (run->unknown_ids && *index < run->baseline.count)
        if (is_unknown_id(run, &run->baseline.entries[(*index)++]))
            return run->baseline.entries[*index - 1].id;
    return NULL;
}
