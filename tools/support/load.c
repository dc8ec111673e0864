#include "support/load.h"

#include "support/exit.h"
#include "support/findings.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/progress.h"

#include <stdlib.h>

static bool tolerates(enum sprof42_tolerance tolerance, const struct sprof42_rule *rule) {
    if (rule->rule_class == SPROF42_CLASS_INVALID)
        return tolerance == SPROF42_LOSSY || (tolerance == SPROF42_REPAIR && rule->repairable);
    return rule->rule_class == SPROF42_CLASS_LOSS && tolerance == SPROF42_LOSSY && rule->repairable;
}

/* ---- Warnings that wait for the outcome ---- */

enum outcome {
    NOT_WRITTEN,
    WRITTEN,
    OUTCOME_COUNT
};

/* The waiting lines, as they are to be printed after each outcome. */
static struct {
    FILE *stream;
    char *text;
    size_t size;
} waiting[OUTCOME_COUNT];

void narration_hold(void) {
    for (int i = 0; i < OUTCOME_COUNT; i++)
        waiting[i].stream = must_have(open_memstream(&waiting[i].text, &waiting[i].size));
}

void narration_settle(bool written) {
    for (int i = 0; i < OUTCOME_COUNT && waiting[i].stream; i++) {
        bool failed = ferror(waiting[i].stream);
        failed |= fclose(waiting[i].stream) != 0;
        waiting[i].stream = NULL;
        progress_clear();
        if (i == (written ? WRITTEN : NOT_WRITTEN))
            fwrite(must_have(failed ? NULL : waiting[i].text), 1, waiting[i].size, stderr);
        free(waiting[i].text);
    }
}

static void tell_tolerated(const char *path, const struct sprof42_finding *finding) {
    if (!waiting[WRITTEN].stream) {
        finding_print(stderr, ESCAPE_TERMINAL, path, SEVERITY_WARNING, finding);
        return;
    }
    const struct sprof42_rule *rule = finding->rule;
    bool repaired = rule->rule_class == SPROF42_CLASS_INVALID && rule->repairable;
    char message[4096];
    snprintf(message, sizeof message, "%s; %s", finding->message,
             repaired ? "repaired" : "accepted with --lossy");
    struct sprof42_finding told = *finding;
    told.message = message;
    finding_print(waiting[WRITTEN].stream, ESCAPE_TERMINAL, path, SEVERITY_WARNING, &told);
    finding_print(waiting[NOT_WRITTEN].stream, ESCAPE_TERMINAL, path, SEVERITY_WARNING, finding);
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
    if (input_changed(&narrator->input))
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
    input_release(&narrator->input, done);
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

/* Decodes the narrator's input, and closes it. */
static int decode(const struct sprof42_options *narrated, struct sprof42_info *info,
                  struct sprof42_profile **out) {
    struct narrator *narrator = narrated->context;
    struct input *input = &narrator->input;
    const char *path = narrator->path;
    enum sprof42_status status = sprof42_decode(input->data, input->size, narrated, info, out);
    bool changed = input_changed(input);
    input_close(input);
    progress_clear();
    if (changed) {
        sprof42_profile_free(*out);
        *out = NULL;
        return complain(EXIT_TROUBLE, "cannot read %s: %s", path, input_error_text(INPUT_CHANGED));
    }
    if (status == SPROF42_OK)
        return EXIT_DONE;
    if (status == SPROF42_INVALID && narrated->tolerance == SPROF42_REPAIR)
        return complain(EXIT_FAILED,
                        "%s does not conform and cannot be repaired without loss; "
                        "--lossy takes it as it is",
                        path);
    return complain(exit_of(status), "%s: %s", path, sprof42_status_text(status));
}

static int open_input(const struct sprof42_options *narrated, struct sprof42_info *info,
                      struct sprof42_profile **out) {
    struct narrator *narrator = narrated->context;
    *out = NULL;
    *info = (struct sprof42_info){.verdict = SPROF42_LIMIT};
    return input_open(narrator->path, narrated->max_input, &narrator->input);
}

int profile_load(const char *path, const struct sprof42_options *options, struct sprof42_info *info,
                 struct sprof42_profile **out) {
    struct narrator narrator;
    struct sprof42_info unwanted;
    struct sprof42_options narrated = narrate(options, path, &narrator);
    if (!info)
        info = &unwanted;
    int status = open_input(&narrated, info, out);
    return status ? status : decode(&narrated, info, out);
}

static struct sprof42_options narrate_looking(const struct sprof42_options *options,
                                              const char *path, struct narrator *narrator) {
    struct sprof42_options lossy = *options;
    lossy.tolerance = SPROF42_LOSSY;
    lossy = narrate(&lossy, path, narrator);
    narrator->only_looking = true;
    return lossy;
}

static int decode_any(const struct sprof42_options *narrated, struct sprof42_info *info,
                      struct sprof42_profile **out) {
    int status = decode(narrated, info, out);
    if (status == EXIT_DONE && info->verdict != SPROF42_OK)
        complain(EXIT_DONE, "warning: %s does not conform; see `sprof42 check`",
                 ((struct narrator *)narrated->context)->path);
    return status;
}

int profile_load_any(const char *path, const struct sprof42_options *options,
                     struct sprof42_info *info, struct sprof42_profile **out) {
    struct narrator narrator;
    struct sprof42_info unwanted;
    struct sprof42_options lossy = narrate_looking(options, path, &narrator);
    if (!info)
        info = &unwanted;
    int status = open_input(&lossy, info, out);
    return status ? status : decode_any(&lossy, info, out);
}

int profile_normalize(struct sprof42_profile *profile, const char *subject,
                      const struct sprof42_options *options) {
    struct narrator narrator;
    struct sprof42_options narrated = narrate(options, subject, &narrator);
    narrator.only_looking = true;
    enum sprof42_status status = sprof42_normalize(profile, &narrated);
    progress_clear();
    if (status == SPROF42_OK)
        return EXIT_DONE;
    return complain(exit_of(status), "%s: %s", subject, sprof42_status_text(status));
}

/* ---- Two profiles at once ---- */

struct loading {
    struct narrator narrator;
    struct sprof42_options options;
    struct sprof42_info *info;
    struct sprof42_profile **out;
    bool shows_progress;
};

/* Gives a profile only if there is nothing to tell about it. */
static void *load_in_silence(void *context) {
    const struct loading *loading = context;
    const struct input *input = &loading->narrator.input;
    struct sprof42_options silent = loading->options;
    silent.tolerance = SPROF42_EXACT;
    silent.on_finding = NULL;
    if (!loading->shows_progress)
        silent.on_progress = NULL;
    if (sprof42_decode(input->data, input->size, &silent, loading->info, loading->out) ||
        sprof42_normalize(*loading->out, &silent)) {
        sprof42_profile_free(*loading->out);
        *loading->out = NULL;
    }
    return NULL;
}

/* Reads the file again, aloud, unless that went well. */
static int finish_loading(struct loading *loading) {
    if (*loading->out && !input_changed(&loading->narrator.input))
        return EXIT_DONE;
    sprof42_profile_free(*loading->out);
    int status = decode_any(&loading->options, loading->info, loading->out);
    return status ? status
                  : profile_normalize(*loading->out, loading->narrator.path, &loading->options);
}

int profile_load_pair(char *const paths[2], const struct sprof42_options *options,
                      struct sprof42_info infos[2], struct sprof42_profile *out[2]) {
    struct loading sides[2];
    int status = EXIT_DONE;
    for (int i = 0; i < 2; i++) {
        sides[i] = (struct loading){.info = &infos[i], .out = &out[i], .shows_progress = i == 0};
        sides[i].options = narrate_looking(options, paths[i], &sides[i].narrator);
        status = exit_worst(status, open_input(&sides[i].options, &infos[i], &out[i]));
    }
    if (!status) {
        run_together((struct task){load_in_silence, &sides[0]},
                     (struct task){load_in_silence, &sides[1]});
        for (int i = 0; i < 2; i++)
            status = exit_worst(status, finish_loading(&sides[i]));
    }
    for (int i = 0; i < 2; i++)
        input_close(&sides[i].narrator.input);
    return status;
}

/* ---- Symbols ---- */

int symbol_list_load(const char *path, void (*on_symbol)(void *context, struct sprof42_name name),
                     void *context) {
    struct input input;
    struct parse_error error;
    int status = input_open(path, 0, &input);
    if (!status && !symbol_list_parse(input.data, input.size, on_symbol, context, &error))
        status = complain(EXIT_TROUBLE, "%s:%zu: %s", path, error.place, error.message);
    input_close(&input);
    return status;
}
