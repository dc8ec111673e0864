#include "runner/run/settings.h"

#include "runner/stored/manifest.h"
#include "support/parallel.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void settings_remember(struct settings *settings, const char *word) {
    settings->again = pool_format(scope, "%s %s", settings->again, shell_quoted(word));
}

void settings_start(struct settings *settings, const char *command) {
    *settings = (struct settings){
        .feed = SPROF42_TEXT,
        .features = FEATURES_ALL,
        .jobs = jobs_allowed(),
        .generated = 40,
        .again = shell_quoted(program_invocation_name),
    };
    settings_remember(settings, command);
}

static void add_patterns(struct settings *settings, const char *list, bool ignore) {
    do {
        size_t size = strcspn(list, ",");
        POOL_ADD(scope, settings->patterns,
                 (struct id_pattern){pool_text(scope, list, size), ignore});
        list += size;
    } while (*list++);
}

static uint64_t option_milliseconds(const char *text) {
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds >= 0.001 && seconds <= 1e6))
        usage_error("--timeout: found '%s', expected seconds from 0.001 to 1000000", text);
    return (uint64_t)(seconds * 1000);
}

/* False for an option of the command's own. */
static bool take_option(struct settings *settings, int option) {
    static const char *const reports[] = {"text", "json", "junit", "github", "tsv", "html", NULL};
    switch (option) {
    case SETTING_FEED:
        settings->feed = option_writable_format("--feed", optarg);
        return true;
    case SETTING_FEATURES:
        settings->features = option_features(optarg);
        return true;
    case SETTING_GENERATED:
        settings->generated = (unsigned)option_number("--generated", optarg, 0, 100000);
        return true;
    case SETTING_SUITE:
        settings->suite = optarg;
        return true;
    case SETTING_TIMEOUT:
        settings->limits.milliseconds = option_milliseconds(optarg);
        return true;
    case SETTING_MAX_MEMORY:
        settings->limits.memory =
            strcmp(optarg, "none") ? option_size("--max-memory", optarg, INT64_MAX) : UNLIMITED;
        return true;
    case SETTING_MAX_OUTPUT:
        settings->limits.output = option_size("--max-output", optarg, DEFAULT_MAX_INPUT);
        return true;
    case 'j':
        settings->jobs = (unsigned)option_number("--jobs", optarg, 1, 1024);
        return true;
    case SETTING_ONLY:
    case SETTING_IGNORE:
        add_patterns(settings, optarg, option == SETTING_IGNORE);
        return true;
    case SETTING_BASELINE:
        settings->baseline_path = optarg;
        return true;
    case SETTING_UPDATE_BASELINE:
        settings->update_baseline = true;
        return true;
    case SETTING_REPORT:
        settings->report = (enum report_form)option_choice("--report", optarg, reports);
        return true;
    case 'o':
        settings->report_path = strcmp(optarg, "-") ? optarg : NULL;
        return true;
    case SETTING_NAME:
        settings->name = *optarg ? optarg : NULL;
        return true;
    case SETTING_KEEP:
        settings->keep = optarg;
        return true;
    default:
        return false;
    }
}

void settings_remember_option(struct settings *settings, const struct option *table, int option) {
    while (table->val != option)
        table++;
    settings_remember(settings, pool_format(scope, "--%s", table->name));
    if (table->has_arg)
        settings_remember(settings, optarg);
}

int settings_option(struct settings *settings, int argc, char **argv, const struct option *table,
                    const char *help) {
    for (int option; (option = option_next(argc, argv, "o:j:", table, help)) != -1;) {
        if (!take_option(settings, option))
            return option;
        if (option >= SETTING_FEED && option < SETTING_ONLY)
            settings_remember_option(settings, table, option);
    }
    if (settings->update_baseline && !settings->baseline_path)
        usage_error("--update-baseline needs --baseline FILE");
    return -1;
}

const char *settings_name(const struct settings *settings) {
    if (settings->name)
        return settings->name;
    const char *program = settings->subject.list[0], *slash = strrchr(program, '/');
    return slash ? slash + 1 : program;
}
