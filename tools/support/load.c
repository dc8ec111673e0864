#include "support/load.h"

#include "support/exit.h"
#include "support/findings.h"
#include "support/lists.h"
#include "support/progress.h"
#include "support/text.h"

#include <stdarg.h>

static bool tolerates(enum sprof42_tolerance tolerance, const struct sprof42_rule *rule) {
    if (rule->rule_class == SPROF42_CLASS_INVALID)
        return tolerance == SPROF42_LOSSY || (tolerance == SPROF42_REPAIR && rule->repairable);
    return rule->rule_class == SPROF42_CLASS_LOSS && tolerance == SPROF42_LOSSY && rule->repairable;
}

/* ---- Warnings that wait for the outcome ---- */

typedef LIST(char *) line_list;

/* The warnings as they read if the output is written and if it is not, and the account of it. */
static line_list if_written, if_not_written, account;
static bool holding;

void narration_hold(void) {
    holding = true;
}

static void flush(line_list *lines, bool printed) {
    for (size_t i = 0; i < lines->count && printed; i++)
        fputs(lines->items[i], stderr);
    lines->count = 0;
}

void narration_settle(bool written) {
    progress_clear();
    flush(&if_not_written, !written);
    flush(&if_written, written);
    flush(&account, written);
    holding = false;
}

void narrate_if_written(const char *format, ...) {
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    POOL_ADD(&command_pool, account, pool_format(&command_pool, "sprof42: %s\n", words));
}

static char *warning_of(const char *path, struct sprof42_finding finding, const char *ending) {
    struct text_buffer buffer;
    finding.message = pool_format(&command_pool, "%s%s", finding.message, ending);
    finding_print(text_open(&buffer), ESCAPE_TERMINAL, path, SEVERITY_WARNING, &finding);
    return text_keep(&buffer);
}

static void tell_tolerated(const char *path, const struct sprof42_finding *finding) {
    if (!holding) {
        finding_print(stderr, ESCAPE_TERMINAL, path, SEVERITY_WARNING, finding);
        return;
    }
    bool repaired = finding->rule->rule_class == SPROF42_CLASS_INVALID && finding->rule->repairable;
    const char *ending = repaired ? "; repaired" : "; accepted with --lossy";
    POOL_ADD(&command_pool, if_written, warning_of(path, *finding, ending));
    POOL_ADD(&command_pool, if_not_written, warning_of(path, *finding, ""));
}

/* ---- Narrating ---- */

static void tell_finding(void *context, const struct sprof42_finding *finding) {
    struct narrator *narrator = context;
    const struct sprof42_rule *rule = finding->rule;
    enum severity severity = severity_of(rule->rule_class);
    /* Notes about a file are for `check`. Those of no format are about the work being done. */
    if (severity == SEVERITY_NOTE && rule->formats)
        return;
    if (narrator->only_looking && (severity == SEVERITY_WARNING || severity == SEVERITY_NOTE))
        return;
    if (narrator->input && input_changed(narrator->input))
        return;
    if (tolerates(narrator->tolerance, rule)) {
        tell_tolerated(narrator->path, finding);
        return;
    }
    bool fatal = severity <= SEVERITY_UNSUPPORTED;
    if (fatal)
        narration_settle(false);
    finding_print(stderr, ESCAPE_TERMINAL, narrator->path, severity, finding);
    if (fatal && narrator->fixed != rule) {
        finding_print_fix(stderr, ESCAPE_TERMINAL, rule);
        narrator->fixed = rule;
    }
}

static void tell_progress(void *context, uint64_t done, uint64_t total) {
    struct narrator *narrator = context;
    if (narrator->input)
        input_release(narrator->input, done);
    progress_show(narrator->activity, done, total);
}

struct sprof42_options narrate(const struct sprof42_options *options, const char *path,
                               struct narrator *narrator) {
    *narrator = (struct narrator){.path = path, .activity = path, .tolerance = options->tolerance};
    struct sprof42_options narrated = *options;
    narrated.context = narrator;
    narrated.on_finding = tell_finding;
    narrated.on_progress = tell_progress;
    return narrated;
}

int narrate_loss(const struct sprof42_options *options, const char *path, const char *rule_id,
                 const char *message) {
    struct narrator narrator = {.path = path, .tolerance = options->tolerance};
    struct sprof42_finding finding = {
        .rule = sprof42_rule_find(rule_id), .message = message, .function = "", .count = 1};
    tell_finding(&narrator, &finding);
    return tolerates(options->tolerance, finding.rule) ? EXIT_DONE : EXIT_FAILED;
}

/* ---- Loading ---- */

int profile_take(struct opened *opened, const struct sprof42_options *options,
                 enum load_purpose purpose, struct sprof42_info *info,
                 struct sprof42_profile **out) {
    const char *path = opened->path;
    *out = NULL;
    *info = (struct sprof42_info){.verdict = SPROF42_LIMIT};
    if (opened->error)
        return input_complain(path, options->max_input, opened->error);
    struct narrator narrator;
    struct sprof42_options narrated = narrate(options, path, &narrator);
    narrator.only_looking = purpose == LOAD_TO_LOOK;
    narrator.input = &opened->input;
    enum sprof42_status status = opened_decode(opened, &narrated, info, out);
    if (input_changed(&opened->input))
        exit(input_complain(path, 0, INPUT_CHANGED));
    input_close(&opened->input);
    progress_clear();
    if (status == SPROF42_INVALID && options->tolerance == SPROF42_REPAIR)
        return complain(EXIT_FAILED,
                        "%s does not conform and cannot be repaired without loss; "
                        "--lossy takes it as it is",
                        path);
    if (!status && info->verdict && narrator.only_looking)
        complain(EXIT_DONE, "warning: %s does not conform; see `sprof42 check`", path);
    return complain_of(status, path);
}

int profiles_look_at(const char *const *paths, size_t count, const struct sprof42_options *options,
                     struct sprof42_info *infos, struct sprof42_profile **out) {
    struct sprof42_options lossy = *options;
    lossy.tolerance = SPROF42_LOSSY;
    struct series *series = series_open(paths, count, &lossy, EARLY_DECODE);
    int status = EXIT_DONE;
    for (size_t i = 0; i < count; i++)
        status = exit_worst(
            status, profile_take(series_next(series), &lossy, LOAD_TO_LOOK, &infos[i], &out[i]));
    series_close(series);
    return status;
}

int profile_normalize(struct sprof42_profile *profile, const char *subject,
                      const struct sprof42_options *options) {
    struct narrator narrator;
    struct sprof42_options narrated = narrate(options, subject, &narrator);
    narrator.only_looking = true;
    enum sprof42_status status = sprof42_normalize(profile, &narrated);
    progress_clear();
    return complain_of(status, subject);
}

/* ---- Symbols ---- */

int symbol_list_load(const char *path, void (*on_symbol)(void *context, struct sprof42_name name),
                     void *context) {
    struct input input;
    struct parse_error error;
    int status = input_open(path, 0, &input);
    if (!status && !symbol_list_parse(input.data, input.size, on_symbol, context, &error))
        status = parse_complain(path, &error);
    input_close(&input);
    return status;
}
