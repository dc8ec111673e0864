/* The options that `conform` and `compat` share. */
#include "pool.h"
#include "session.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* Options that choose trials or shape the report have no place in a reproducing command. */
#define NOT_REPEATED "jyibuRoNkc"

void session_remember(struct session *session, const char *word) {
    char *longer;
    size_t size;
    FILE *stream = must_have(open_memstream(&longer, &size));
    if (session->again)
        fprintf(stream, "%s ", session->again);
    shell_quote(stream, word);
    fclose(stream);
    free(session->again);
    session->again = must_have(longer);
}

void session_start(struct session *session, const char *command) {
    cpu_set_t usable;
    *session = (struct session){
        .feed = SPROF42_TEXT,
        .features = FEATURES_ALL,
        .jobs = sched_getaffinity(0, sizeof usable, &usable) ? 1 : (unsigned)CPU_COUNT(&usable),
        .generated = 40,
        .shrink = 5,
    };
    session_remember(session, program_invocation_name);
    session_remember(session, command);
}

static void add_patterns(struct session *session, const char *list, bool ignore) {
    do {
        size_t size = strcspn(list, ",");
        session->patterns = must_have(
            reallocarray(session->patterns, session->pattern_count + 1, sizeof *session->patterns));
        session->patterns[session->pattern_count++] =
            (struct pattern){.text = must_have(strndup(list, size)), .ignore = ignore};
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

static bool take_limit(struct session *session, int option) {
    struct limits *limits = &session->limits;
    if (option == 't')
        limits->milliseconds = option_milliseconds(optarg);
    else if (option == 'm' && !strcmp(optarg, "none"))
        limits->memory = UNLIMITED;
    else if (option == 'm')
        limits->memory = option_size("--max-memory", optarg, INT64_MAX);
    else if (option == 'M')
        limits->output = option_size("--max-output", optarg, DEFAULT_MAX_INPUT);
    else if (option == 'j')
        session->jobs = (unsigned)option_number("--jobs", optarg, 1, 1024);
    else
        return false;
    return true;
}

static bool take_option(struct session *session, int option) {
    static const char *const reports[] = {"text", "json", "junit", "github", "tsv", "html", NULL};
    switch (option) {
    case 'f':
        session->feed = option_writable_format("--feed", optarg);
        return true;
    case 'F':
        session->features = option_features(optarg);
        return true;
    case 'g':
        session->generated = (unsigned)option_number("--generated", optarg, 0, 100000);
        return true;
    case 'S':
        free(session->suite);
        session->suite = must_have(strdup(optarg));
        return true;
    case 'y':
    case 'i':
        add_patterns(session, optarg, option == 'i');
        return true;
    case 'b':
        session->baseline_path = optarg;
        return true;
    case 'u':
        session->update_baseline = true;
        return true;
    case 'R':
        session->report = (enum report)option_choice("--report", optarg, reports);
        return true;
    case 'o':
        session->report_path = strcmp(optarg, "-") ? optarg : NULL;
        return true;
    case 'N':
        session->name = *optarg ? optarg : NULL;
        return true;
    case 'k':
        session->keep = optarg;
        return true;
    default:
        return take_limit(session, option);
    }
}

static void remember_option(struct session *session, const struct option *table, int option) {
    while (table->val != option)
        table++;
    char *name = must_format("--%s", table->name);
    session_remember(session, name);
    free(name);
    if (table->has_arg)
        session_remember(session, optarg);
}

int session_option(struct session *session, int argc, char **argv, const struct option *table,
                   const char *help) {
    for (int option; (option = option_next(argc, argv, "o:j:", table, help)) != -1;) {
        if (!strchr(NOT_REPEATED, option))
            remember_option(session, table, option);
        if (!take_option(session, option))
            return option;
    }
    if (session->update_baseline && !session->baseline_path)
        usage_error("--update-baseline needs --baseline FILE");
    return -1;
}

void session_free(struct session *session) {
    for (size_t i = 0; i < session->count; i++)
        free(session->ids[i]);
    free(session->ids);
    for (size_t i = 0; session->contents && i < session->file_count; i++)
        input_close(&session->contents[i]);
    free(session->contents);
    shared_free(session->trials, session->capacity, sizeof *session->trials);
    for (size_t i = 0; i < session->pattern_count; i++)
        free(session->patterns[i].text);
    free(session->patterns);
    free(session->again);
    free(session->suite);
    words_free(&session->subject);
    words_free(&session->old);
    manifest_free(&session->manifest);
    baseline_free(&session->baseline);
}
