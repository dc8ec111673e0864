/* The reports for people give each cause once, so that they fit on a screen. */
#include "runner/compat/reports.h"

#include "runner/compat/gate.h"
#include "runner/compat/summary.h"
#include "runner/conform/reports.h"
#include "runner/report/details.h"
#include "support/escape.h"

#include <stdlib.h>
#include <string.h>

enum {
    SCREEN_LINES = 40,
    INPUT_LINES = 4,      /* of an example that are shown */
    MOST_ANNOTATIONS = 8, /* for causes: GitHub shows ten errors, and two are for the rest */
};

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* For free(). */
static char *text_of(report_printer *print, const struct run *run) {
    struct text_buffer text;
    print(text_open(&text), run);
    return text_close(&text);
}

/* ---- A group of causes ---- */

static void print_causes(FILE *stream, const struct group *group) {
    const char *before = "";
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        if (group->aspects >> aspect & 1) {
            fprintf(stream, "%s%s", before, group->verdict.faults[aspect].cause);
            before = "; ";
        }
    }
}

static void print_heading(FILE *stream, const struct group *group) {
    fprintf(stream, "%s on %zu input%s: ", group->standing == STANDING_FAILED ? "FAIL" : "NEWER",
            group->count, group->count == 1 ? "" : "s");
    print_causes(stream, group);
    fputc('\n', stream);
}

/* Writes at most `most` lines, each after `margin`. */
static void print_lines(FILE *stream, const char *margin, const char *text, size_t most) {
    for (size_t number = 1; *text && number <= most; number++) {
        size_t size = strcspn(text, "\n");
        const char *next = text + size + (text[size] == '\n');
        fputs(margin, stream);
        escape_bytes(stream, ESCAPE_TERMINAL, text, size);
        fputs(number == most && *next ? " ...\n" : "\n", stream);
        text = next;
    }
}

/* The heading and the example, for free(). */
static char *group_text(const struct group *group) {
    const struct trial *trial = group->example;
    struct text_buffer text;
    FILE *stream = text_open(&text);
    print_heading(stream, group);
    fprintf(stream, "  example: %s", trial->id);
    if (group->shrunk_size && group->shrunk_size < trial->result.input_size)
        fprintf(stream, ", shrunk from %zu to %zu bytes", trial->result.input_size,
                group->shrunk_size);
    if (trial->known && trial->known->outcomes >> trial->result.outcome & 1) {
        fputs("; the baseline accepts a different output", stream);
    } else if (trial->known) {
        fputs("; the baseline expects ", stream);
        outcomes_print(stream, trial->known->outcomes);
    }
    fputc('\n', stream);
    print_lines(stream, "    | ", group->input, INPUT_LINES);
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        const struct fault *fault = &group->verdict.faults[aspect];
        if (!(group->aspects >> aspect & 1))
            continue;
        fprintf(stream, "  %s: ", outcome_names[fault->outcome]);
        escape_string(stream, ESCAPE_TERMINAL, fault->detail);
        fputc('\n', stream);
    }
    if (group->aspects >> ASPECT_BYTES & 1)
        print_lines(stream, "  ", group->verdict.listings, SIZE_MAX);
    return text_close(&text);
}

static size_t groups_to_show(const struct gate *gate) {
    return gate->approval_state == APPROVAL_FOUND ? 0 : gate->groups.count;
}

/* Every group gets its heading before any gets its example. */
static void print_groups(FILE *stream, const struct gate *gate, size_t lines) {
    size_t count = groups_to_show(gate), most = lines / 2;
    size_t shown = count <= most ? count : most - 1;
    size_t spare = lines - (shown < count ? shown + 1 : shown);
    for (const struct group *group = gate->groups.list; group < gate->groups.list + shown;
         group++) {
        char *text = group_text(group);
        size_t more = count_lines(text) - 1;
        if (more <= spare) {
            fputs(text, stream);
            spare -= more;
        } else {
            print_heading(stream, group);
        }
        free(text);
    }
    if (shown < count)
        fprintf(stream, "and %zu more causes, which --report json lists\n", count - shown);
}

/* ---- What follows the causes ---- */

/* The ways to fail that only a baseline has. */
static void print_departures(FILE *stream, const struct run *run) {
    const char *example = NULL;
    size_t passing = 0, index = 0;
    FOR_SELECTED(run) {
        if (trial->standing == STANDING_FAILED && trial->result.outcome == OUTCOME_PASS &&
            !passing++)
            example = trial->id;
    }
    if (passing)
        fprintf(stream, "FAIL on %zu: the baseline lists a failure that is gone, such as %s\n",
                passing, example);
    if (run->unknown_ids) {
        fprintf(stream, "FAIL on %zu: " UNKNOWN_ID ", such as ", run->unknown_ids);
        escape_string(stream, ESCAPE_TERMINAL, next_unknown(run, &index));
        fputc('\n', stream);
    }
}

static void print_reproduction(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    if (!groups_to_show(gate))
        return;
    fputs("reproduce: ", stream);
    trial_reproduce(stream, run, gate->groups.list->example);
    fputc('\n', stream);
}

static void print_ending(FILE *stream, const struct run *run) {
    print_departures(stream, run);
    print_reproduction(stream, run);
    summary_levels(stream, run);
    summary_advice(stream, run);
    report_totals(stream, run);
}

static void print_text(FILE *stream, const struct run *run) {
    char *ending = text_of(print_ending, run);
    print_groups(stream, run->context, SCREEN_LINES - count_lines(ending));
    fputs(ending, stream);
    free(ending);
}

/* ---- GitHub ---- */

/* Takes over `text`, and writes nothing if that is empty. */
static void annotate(FILE *stream, const char *level, const char *title, char *text) {
    if (*text) {
        fprintf(stream, "::%s title=", level);
        escape_string(stream, ESCAPE_GITHUB_PROPERTY, title);
        fputs("::", stream);
        escape_bytes(stream, ESCAPE_GITHUB, text, strlen(text) - 1);
        fputc('\n', stream);
    }
    free(text);
}

static void print_remaining_headings(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    for (size_t i = MOST_ANNOTATIONS; i < groups_to_show(gate); i++)
        print_heading(stream, &gate->groups.list[i]);
}

static void print_github(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    const char *level = run->passed ? "notice" : "error";
    for (size_t i = 0; i < groups_to_show(gate) && i < MOST_ANNOTATIONS; i++) {
        const struct group *group = &gate->groups.list[i];
        annotate(stream, group->standing == STANDING_FAILED ? level : "warning",
                 group->verdict.faults[gravest_of(group->aspects)].cause, group_text(group));
    }
    annotate(stream, level, "more causes", text_of(print_remaining_headings, run));
    annotate(stream, level, "sprof42 compat", text_of(print_ending, run));
}

/* ---- JSON ---- */

static void put_levels(struct json *json, const struct run *run) {
    const struct gate *gate = run->context;
    json_object(json, "levels");
    for (enum aspect level = 0; level < ASPECT_COUNT; level++) {
        if (!((gate->levels ? gate->levels : ALL_LEVELS) >> level & 1))
            continue;
        struct tally tally = tally_of(run, level);
        json_object(json, aspect_name(level));
        json_number(json, "held", tally.held);
        json_number(json, "broken", tally.broken);
        json_number(json, "unjudged", tally.obscured + tally.others);
        json_end_object(json);
    }
    json_end_object(json);
}

static void put_group(struct json *json, const struct group *group) {
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        const struct fault *fault = &group->verdict.faults[aspect];
        if (!(group->aspects >> aspect & 1))
            continue;
        json_line(json);
        json_object(json, NULL);
        json_text(json, "outcome", outcome_names[fault->outcome]);
        json_text(json, "cause", fault->cause);
        json_number(json, "inputs", group->count);
        json_text(json, "example", group->example->id);
        json_text(json, "detail", fault->detail);
        if (group->shrunk_size)
            json_text(json, "shrunk", group->input);
        json_end_object(json);
    }
}

static void print_json(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    struct json json = {.stream = stream};
    json_object(&json, NULL);
    report_json_members(&json, run);
    json_line(&json);
    put_levels(&json, run);
    if (gate->approval)
        json_text(&json, "approval", gate->approval);
    json_line(&json);
    json_array(&json, "causes");
    for (size_t i = 0; i < gate->groups.count; i++)
        put_group(&json, &gate->groups.list[i]);
    json_end_array(&json);
    json_end_object(&json);
}

int compat_report(const struct run *run) {
    static report_printer *const printers[] = {
        [REPORT_TEXT] = print_text,     [REPORT_JSON] = print_json, [REPORT_JUNIT] = report_junit,
        [REPORT_GITHUB] = print_github, [REPORT_TSV] = report_tsv,  [REPORT_HTML] = report_html,
    };
    return reports_write(run, printers);
}
