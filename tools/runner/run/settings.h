/* What the command line asks of a run of `conform` or `compat`. A run never changes it. */
#ifndef RUNNER_RUN_SETTINGS_H
#define RUNNER_RUN_SETTINGS_H

#include "runner/process/subject.h"
#include "runner/stored/baseline.h"
#include "support/options.h"

struct id_pattern {
    char *text;
    bool ignore;
};

enum report_form {
    REPORT_TEXT,
    REPORT_JSON,
    REPORT_JUNIT,
    REPORT_GITHUB,
    REPORT_TSV,
    REPORT_HTML,
};

struct settings {
    enum mode mode;
    struct words subject; /* for `compat`, the new side */
    struct limits limits;
    const char *name, *suite, *baseline_path, *report_path, *keep; /* each may be NULL */
    bool update_baseline, strict;
    enum report_form report;
    enum sprof42_format feed;
    uint32_t formats, features; /* claimed; `formats` is 0 if none was declared */
    unsigned jobs, generated;
    LIST(struct id_pattern) patterns;
    size_t file_count;
    char **files;
    const char *again; /* a shell command that repeats the run, less selection and reporting */
};

/* Above every character, so that a command's own options can use any. */
enum setting {
    /* These decide a trial's outcome, so a command that reproduces it repeats them. */
    SETTING_FEED = 0x100,
    SETTING_FEATURES,
    SETTING_GENERATED,
    SETTING_SUITE,
    SETTING_TIMEOUT,
    SETTING_MAX_MEMORY,
    SETTING_MAX_OUTPUT,
    /* These only choose the trials or shape the report. */
    SETTING_ONLY,
    SETTING_IGNORE,
    SETTING_BASELINE,
    SETTING_UPDATE_BASELINE,
    SETTING_REPORT,
    SETTING_NAME,
    SETTING_KEEP,
};

/* clang-format off */
#define SETTINGS_OPTIONS \
    {"feed", required_argument, NULL, SETTING_FEED}, \
    {"features", required_argument, NULL, SETTING_FEATURES}, \
    {"generated", required_argument, NULL, SETTING_GENERATED}, \
    {"suite", required_argument, NULL, SETTING_SUITE}, \
    {"timeout", required_argument, NULL, SETTING_TIMEOUT}, \
    {"max-memory", required_argument, NULL, SETTING_MAX_MEMORY}, \
    {"max-output", required_argument, NULL, SETTING_MAX_OUTPUT}, \
    {"jobs", required_argument, NULL, 'j'}, \
    {"only", required_argument, NULL, SETTING_ONLY}, \
    {"ignore", required_argument, NULL, SETTING_IGNORE}, \
    {"baseline", required_argument, NULL, SETTING_BASELINE}, \
    {"update-baseline", no_argument, NULL, SETTING_UPDATE_BASELINE}, \
    {"report", required_argument, NULL, SETTING_REPORT}, \
    {"output", required_argument, NULL, 'o'}, \
    {"name", required_argument, NULL, SETTING_NAME}, \
    {"keep", required_argument, NULL, SETTING_KEEP}, \
    OPTIONS_END

#define SETTINGS_HELP \
    "  --feed FORMAT        in which profiles are fed: any that `convert --to` takes (text)\n" \
    "  --features LIST      skip inputs that need others: none, or some of contexts, probes,\n" \
    "                       attributes, vtables, symbols, hashed, fs, partial, preinlined,\n" \
    "                       files, timestamps, compression, split (all)\n" \
    "  --generated N        how many generated profiles are fed (40)\n" \
    "  --only LIST          run only these formats, rules, classes, ids or patterns of ids\n" \
    "  --ignore LIST        leave those out\n" \
    "  --baseline FILE      known failures; any departure from them fails the run\n" \
    "  --update-baseline    write that file from this run\n" \
    "  --report KIND        text, json, junit, github, tsv or html (text)\n" \
    "  -o, --output FILE    write that report to FILE, and the text report to standard output\n" \
    "  --name NAME          of the subject in reports (its program)\n" \
    "  --keep DIR           save the inputs and outputs of failures there\n" \
    "  --suite DIR          the vectors (../share/sprof42/vectors from this program)\n" \
    "Limits of each run of a command (the defaults grow for large inputs):\n" \
    "  -j, --jobs N         runs at a time (one per processor)\n" \
    "  --timeout SECONDS    (5)\n" \
    "  --max-memory SIZE    such as 512M, or none, which sanitizer builds need (2G)\n" \
    "  --max-output SIZE    of any file that it writes, and of what it prints (16M)\n"
/* clang-format on */

void settings_start(struct settings *settings, const char *command);
/* Like option_next(), but takes SETTINGS_OPTIONS itself and returns only the others. */
int settings_option(struct settings *settings, int argc, char **argv, const struct option *table,
                    const char *help);
/* Adds a word to `again`. */
void settings_remember(struct settings *settings, const char *word);
/* Adds the option that settings_option() has just returned, with its value. */
void settings_remember_option(struct settings *settings, const struct option *table, int option);
/* What reports call the subject: --name, or else its program. */
const char *settings_name(const struct settings *settings);

#endif
