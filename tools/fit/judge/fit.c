#include "fit/judge/judge.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 4096,
    /* Clang's discriminators are on every loop and on most lines with two calls. */
    ROWS_WITH_SOME_DISCRIMINATOR = 500,
};

double percent_of(sample_sum part, sample_sum whole) {
    uint64_t hundredths = whole ? (uint64_t)(10000 * part / whole) : 0;
    return (double)hundredths / 100;
}

bool share_is_unknown(struct share share) {
    return share.all && share.unknown == share.all;
}

double share_percent(struct share share) {
    return percent_of(share.hits, share.all - share.unknown);
}

enum demand share_reaches(struct share share, double percent) {
    if (percent_of(share.hits, share.all) >= percent)
        return DEMAND_MET;
    return percent_of(share.hits + share.unknown, share.all) < percent ? DEMAND_FAILED
                                                                       : DEMAND_UNDECIDED;
}

const char *shown_name(struct sprof42_name name, char out[SHOWN_NAME_SIZE]) {
    if (name.text)
        return sprof42_escape(name.text, name.size, out, SHOWN_NAME_SIZE);
    snprintf(out, SHOWN_NAME_SIZE, "%" PRIu64, name.md5);
    return out;
}

void say(const struct judge *judge, const char *rule, const struct resolved *about, uint64_t count,
         const char *format, ...) {
    char message[MESSAGE_SIZE], function[SHOWN_NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    struct sprof42_finding finding = {.rule = sprof42_rule_find(rule),
                                      .message = message,
                                      .function = about ? shown_name(about->name, function) : "",
                                      .count = count};
    judge->options->on_finding(judge->options->context, &finding);
}

void say_written(const struct judge *judge, const char *rule, struct text_buffer *message) {
    char *text = text_close(message);
    say(judge, rule, NULL, 1, "%s", text);
    free(text);
}

static bool has_flag(const struct sprof42_section *section, const char *wanted) {
    for (uint64_t flag = 1; flag; flag <<= 1) {
        const char *name = sprof42_section_flag_name(section->type, flag);
        if (section->flags & flag && name && strcmp(name, wanted) == 0)
            return true;
    }
    return false;
}

/* Only the extensible format can tell clang that no name has the suffix. */
static bool lacks_uniq_flag(const struct sprof42_view *view) {
    for (size_t i = 0; i < view->section_count; i++)
        if (view->sections[i].type == SPROF42_SECTION_NAMES && view->sections[i].size)
            return !has_flag(&view->sections[i], "uniq");
    return false;
}

struct fit fit_judge(const struct fit_request *request) {
    const struct program *program = request->program;
    const struct sprof42_consumer *consumer = request->options->consumer;
    struct judge judge = {
        .program = program,
        .profile = request->profile,
        .options = request->options,
        .lookup = consumer ? lookup_of(consumer->family, consumer->major)
                           : lookup_assumed(request->format, program->built_by),
        .view = sprof42_profile_view(request->profile),
        .lacks_discriminators =
            !program->has_discriminators && program->clang_rows >= ROWS_WITH_SOME_DISCRIMINATOR,
    };
    judge.strips_uniq = lacks_uniq_flag(&judge.view);
    resolve_names(&judge);

    struct fit fit = {.looked_up = judge.lookup->title};
    judge_match(&judge, &fit);
    judge_usable(&judge, &fit, request->min_usable);
    free(judge.names);
    return fit;
}
