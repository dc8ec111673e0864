/* The reports for people give each cause once, so that they fit on a screen. */
#include "compat/gate.h"

#include "compat/change.h"
#include "compat/sizes.h"
#include "runner/report/details.h"
#include "runner/report/report.h"
#include "support/describe.h"
#include "support/escape.h"

#include <stdlib.h>
#include <string.h>

enum {
    SCREEN_LINES = 40,
    MOST_REASONS = 3,     /* for skipping that get a line of their own */
    INPUT_LINES = 4,      /* of an example that are shown */
    MOST_ANNOTATIONS = 8, /* for causes: GitHub shows ten errors, and two are for the rest */
};

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* ---- A group of causes ---- */

static void print_heading(FILE *stream, const struct cause_group *group) {
    fprintf(stream, "%s on %zu input%s: ", group->standing == STANDING_FAILED ? "FAIL" : "NEWER",
            group->count, plural(group->count));
    FOR_ASPECTS(group->aspects) {
        fprintf(stream, "%s%s", aspect == gravest_of(group->aspects) ? "" : "; ",
                group->verdict.faults[aspect].cause);
    }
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

/* The heading and the example. */
static char *group_text(const struct cause_group *group) {
    const struct trial *trial = group->example;
    struct text_buffer text;
    FILE *stream = text_open(&text);
    print_heading(stream, group);
    fprintf(stream, "  example: %s", trial->id);
    if (group->onset)
        fprintf(stream, "; the fault begins at %u %s", group->onset,
                ((const struct size_kind *)trial->recipe)->unit);
    else if (group->shrunk_size && group->shrunk_size < trial->result.input_size)
        fprintf(stream, ", shrunk from %zu to %zu bytes", trial->result.input_size,
                group->shrunk_size);
    trial_baseline(stream, trial);
    fputc('\n', stream);
    print_lines(stream, "    | ", group->input, group->onset ? 0 : INPUT_LINES);
    FOR_ASPECTS(group->aspects) {
        const struct fault *fault = &group->verdict.faults[aspect];
        fprintf(stream, "  %s: ", outcome_names[fault->outcome]);
        escape_string(stream, ESCAPE_TERMINAL, fault->detail);
        fputc('\n', stream);
        if (fault->effect)
            fprintf(stream, "  effect: %s\n", fault->effect);
    }
    if (group->aspects >> ASPECT_BYTES & 1)
        print_lines(stream, "  ", group->verdict.listings, SIZE_MAX);
    return scoped_text(&text);
}

static size_t groups_to_show(const struct gate *gate) {
    return gate->approval_state == APPROVAL_FOUND ? 0 : gate->groups.count;
}

/* Every group gets its heading before any gets its example. */
static void print_groups(FILE *stream, const struct gate *gate, size_t lines) {
    size_t count = groups_to_show(gate), most = lines / 2;
    size_t shown = count <= most ? count : most - 1;
    size_t spare = lines - (shown < count ? shown + 1 : shown);
    for (const struct cause_group *group = gate->groups.list; group < gate->groups.list + shown;
         group++) {
        char *text = group_text(group);
        size_t more = count_lines(text) - 1;
        if (more <= spare) {
            fputs(text, stream);
            spare -= more;
        } else {
            print_heading(stream, group);
        }
    }
    if (shown < count)
        fprintf(stream, "and %zu more causes, which --report json lists\n", count - shown);
}

/* ---- The levels ---- */

struct tally {
    size_t held, broken, obscured;
    size_t others; /* inputs that judged some other level */
};

static struct tally tally_of(const struct run *run, unsigned aspect) {
    struct tally tally = {0};
    FOR_SELECTED(run) {
        const struct compat_verdict *verdict = trial->verdict;
        if (verdict->broken >> aspect & 1)
            tally.broken++;
        else if (verdict->obscured >> aspect & 1)
            tally.obscured++;
        else if (verdict->held >> aspect & 1)
            tally.held++;
        else if ((verdict->held | verdict->broken) & ALL_LEVELS)
            tally.others++;
    }
    return tally;
}

static void print_level(FILE *stream, const struct run *run, enum aspect level) {
    const struct gate *gate = run->context;
    struct tally tally = tally_of(run, level);
    bool asked = !gate->levels || gate->levels >> level & 1;
    if (!asked && !tally.broken)
        return;
    size_t all = tally.held + tally.broken + tally.obscured + tally.others;
    fprintf(stream, "%s: ", aspect_name(level));
    if (tally.broken)
        fprintf(stream, "broken on %zu of %zu input%s", tally.broken, all, plural(all));
    else if (tally.obscured)
        fprintf(stream, "could not be judged on %zu of %zu input%s", tally.obscured, all,
                plural(all));
    else if (tally.held)
        fprintf(stream, "holds on %zu of %zu input%s", tally.held, all, plural(all));
    else
        fputs("could not be judged", stream);

    if (!asked)
        fputs("; losing what the old side keeps fails at every level", stream);
    else if (!tally.broken && tally.obscured && level == ASPECT_NEW_READS_OLD &&
             !gate->new_decoder.list)
        fputs("; only --new-decode can show what the new side reads", stream);
    else if (level == ASPECT_OLD_READS_NEW && !gate->old.list && !gate->old_decoder.list)
        fputs(": a record cannot read anything", stream);
    else if (tally.others)
        fprintf(stream, "; on %zu the old side cannot read its own output", tally.others);
    fputc('\n', stream);
}

static void print_malformed(FILE *stream, const struct run *run) {
    size_t count = 0, worse = 0;
    FOR_SELECTED(run) {
        bool is_fed = is_malformed_vector(trial) && trial->standing != STANDING_SKIPPED;
        count += is_fed;
        worse += is_fed && outcome_fails(trial->result.outcome);
    }
    if (count)
        fprintf(stream, "malformed inputs: the new side is worse than the old on %zu of %zu\n",
                worse, count);
}

static void print_damaged(FILE *stream, const struct run *run) {
    size_t wanted = 0, tried = 0, shared = 0;
    bool worse = false;
    FOR_SELECTED(run) {
        const struct compat_verdict *verdict = trial->verdict;
        wanted += trial->source == SOURCE_DAMAGED;
        tried += verdict->damaged;
        shared += verdict->shared_deaths;
        worse |= verdict->damaged && verdict->broken >> ASPECT_INPUT & 1;
    }
    if (tried)
        fprintf(stream, "damaged outputs: %zu were read, and the new side is %sworse than the old",
                tried, worse ? "" : "no ");
    else if (wanted)
        fputs("damaged outputs: could not be judged, since a side cannot read its own output",
              stream);
    if (shared)
        fprintf(stream, "; it crashes or hangs on %zu, as the old side does", shared);
    fputs(wanted ? "\n" : "", stream);
}

static void print_formats(FILE *stream, const struct run *run) {
    uint32_t formats = 0;
    FOR_SELECTED(run) {
        if (trial->standing == STANDING_SKIPPED || trial->source == SOURCE_FILE ||
            is_malformed_vector(trial))
            continue;
        formats |= trial->source == SOURCE_CASE
                       ? trial->formats
                       : 1U << (trial->format ? trial->format : run->settings->feed);
    }
    const char *before = "formats of the valid inputs: ";
    for (enum sprof42_format format = SPROF42_TEXT; sprof42_format_facts(format); format++) {
        if (formats >> format & 1) {
            fprintf(stream, "%s%s", before, sprof42_format_facts(format)->name);
            before = ", ";
        }
    }
    fputs(formats ? "\n" : "", stream);
}

/* What a pass does not vouch for. */
static void print_caveats(FILE *stream, const struct run *run) {
    size_t lossy = 0, unchecked = tally_of(run, ASPECT_CONFORMANCE).obscured;
    FOR_SELECTED(run) {
        lossy += trial->verdict->old_is_lossy;
    }
    if (unchecked)
        fprintf(stream,
                "conformance: could not be judged on %zu input%s, whose new format is unknown\n",
                unchecked, plural(unchecked));
    if (lossy)
        fprintf(stream,
                "the old side itself changes %zu input%s; a fault that both share is no failure\n",
                lossy, plural(lossy));
}

/* ---- Skipped inputs ---- */

struct reason {
    const struct trial *example;
    size_t count, files;
};

/* The reason is the start of the message, up to what it says about this one input. */
static size_t reason_size(const struct trial *trial) {
    static const char features[] = "--features lacks";
    const char *message = trial->result.message;
    return strncmp(message, features, strlen(features)) ? strcspn(message, ":") : strlen(features);
}

static bool have_one_reason(const struct trial *a, const struct trial *b) {
    return reason_size(a) == reason_size(b) &&
           !memcmp(a->result.message, b->result.message, reason_size(a));
}

/* The user's own files matter most. */
static int compare_reasons(const void *left, const void *right) {
    const struct reason *a = left, *b = right;
    if (a->files != b->files)
        return a->files > b->files ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->example->id, b->example->id);
}

static size_t list_reasons(const struct run *run, struct reason *reasons) {
    size_t count = 0;
    FOR_SELECTED(run) {
        if (trial->standing != STANDING_SKIPPED)
            continue;
        struct reason *reason = reasons;
        while (reason < reasons + count && !have_one_reason(reason->example, trial))
            reason++;
        count += reason == reasons + count;
        if (!reason->count++ || (trial->source == SOURCE_FILE && !reason->files))
            reason->example = trial;
        reason->files += trial->source == SOURCE_FILE;
    }
    qsort(reasons, count, sizeof *reasons, compare_reasons);
    return count;
}

static void print_skips(FILE *stream, const struct run *run) {
    struct reason *reasons = pool_allocate(scope, run->count, sizeof *reasons);
    size_t count = list_reasons(run, reasons);
    for (size_t i = 0; i < count; i++) {
        const struct trial *example = reasons[i].example;
        /* The rarest reasons share the last line. */
        fprintf(stream, i <= MOST_REASONS ? "skipped %zu" : "; %zu", reasons[i].count);
        if (reasons[i].files)
            fprintf(stream, " (%zu of your files)", reasons[i].files);
        fputs(i < MOST_REASONS ? ", " : ": ", stream);
        const char *message = example->result.message;
        char *text = i < MOST_REASONS
                         ? pool_format(scope, "such as %s: %.140s", example->id, message)
                         : pool_format(scope, "%.*s", (int)strcspn(message, ":"), message);
        escape_string(stream, ESCAPE_TERMINAL, text);
        if (i < MOST_REASONS || i + 1 == count)
            fputc('\n', stream);
    }
}

/* ---- What follows the causes ---- */

static void print_levels(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    if (gate->old.list || gate->against) {
        FOR_ASPECTS(ALL_LEVELS) {
            print_level(stream, run, aspect);
        }
        print_formats(stream, run);
        print_malformed(stream, run);
        print_damaged(stream, run);
    }
    print_caveats(stream, run);
    print_skips(stream, run);
}

static void print_advice(FILE *stream, const struct run *run) {
    static const char *const introductions[] = {
        [APPROVAL_MISSING] = "if this change is intended, add this line to",
        [APPROVAL_OUTDATED] = "the approval has another digest; if this is intended too, add to",
        [APPROVAL_FOUND] = "this change is approved in",
        [APPROVAL_ADDED] = "added this line to",
    };
    const struct gate *gate = run->context;
    if (gate->approval) {
        fprintf(stream, "%s ", introductions[gate->approval_state]);
        escape_string(stream, ESCAPE_TERMINAL,
                      gate->approvals ? gate->approvals : "the file that --approvals names");
        fprintf(stream, ":\n  %s\n", gate->approval);
    } else if (tally_of(run, ASPECT_UNJUDGED).broken && !run->passed) {
        fputs("a change that could not be judged cannot be approved\n", stream);
    }
}

/* The ways to fail that only a baseline has. */
static void print_departures(FILE *stream, const struct run *run) {
    const char *example = NULL;
    size_t passing = 0;
    FOR_SELECTED(run) {
        if (trial->standing == STANDING_FAILED && trial->result.outcome == OUTCOME_PASS &&
            !passing++)
            example = trial->id;
    }
    if (passing)
        fprintf(stream, "FAIL on %zu: the baseline lists a failure that is gone, such as %s\n",
                passing, example);
    if (run->unknown_ids.count) {
        fprintf(stream, "FAIL on %zu: " UNKNOWN_ID ", such as ", run->unknown_ids.count);
        escape_string(stream, ESCAPE_TERMINAL, run->unknown_ids.items[0]);
        fputc('\n', stream);
    }
}

static void print_ending(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    print_departures(stream, run);
    if (groups_to_show(gate))
        fprintf(stream, "reproduce: %s\n", trial_reproduce(run, gate->groups.list->example));
    print_levels(stream, run);
    print_advice(stream, run);
    report_totals(stream, run);
}

static void print_text(FILE *stream, const struct run *run) {
    char *ending = report_text_of(print_ending, run);
    print_groups(stream, run->context, SCREEN_LINES - count_lines(ending));
    fputs(ending, stream);
}

/* ---- GitHub ---- */

static void print_remaining_headings(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    for (size_t i = MOST_ANNOTATIONS; i < groups_to_show(gate); i++)
        print_heading(stream, &gate->groups.list[i]);
}

static void print_github(FILE *stream, const struct run *run) {
    const struct gate *gate = run->context;
    const char *level = run->passed ? "notice" : "error";
    for (size_t i = 0; i < groups_to_show(gate) && i < MOST_ANNOTATIONS; i++) {
        const struct cause_group *group = &gate->groups.list[i];
        report_annotation(stream, group->standing == STANDING_FAILED ? level : "warning",
                          group->verdict.faults[gravest_of(group->aspects)].cause,
                          group_text(group));
    }
    report_annotation(stream, level, "more causes", report_text_of(print_remaining_headings, run));
    report_annotation(stream, level, "sprof42 compat", report_text_of(print_ending, run));
}

/* ---- JSON ---- */

static void put_levels(struct json *json, const struct run *run) {
    const struct gate *gate = run->context;
    json_object(json, "levels");
    FOR_ASPECTS(gate->levels ? gate->levels : ALL_LEVELS) {
        struct tally tally = tally_of(run, aspect);
        json_object(json, aspect_name(aspect));
        json_number(json, "held", tally.held);
        json_number(json, "broken", tally.broken);
        json_number(json, "unjudged", tally.obscured + tally.others);
        json_end_object(json);
    }
    json_end_object(json);
}

static void put_group(struct json *json, const struct cause_group *group) {
    FOR_ASPECTS(group->aspects) {
        const struct fault *fault = &group->verdict.faults[aspect];
        json_line(json);
        json_object(json, NULL);
        json_text(json, "outcome", outcome_names[fault->outcome]);
        json_text(json, "cause", fault->cause);
        json_number(json, "inputs", group->count);
        json_text(json, "example", group->example->id);
        json_text(json, "detail", fault->detail);
        if (fault->effect)
            json_text(json, "effect", fault->effect);
        if (group->onset)
            json_number(json, "onset", group->onset);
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
    return reports_write(run, print_text, print_github, print_json);
}
