#include "runner/compiler/cases.h"

#include "runner/process/workers.h"

#include <stdlib.h>
#include <string.h>

enum {
    NAME,
    FORMATS,
    FEATURES,
    COLUMNS = 7,
    DEFAULT_MILLISECONDS = 60000, /* a failure takes several compilations to find its cause */
};

void option_compiler(const char *name, const char *text, struct words *words) {
    option_words(name, text, words);
    if (words->has_in || words->has_out || words->has_binary || words->has_samples)
        usage_error("%s: found a placeholder, expected only a compiler and its options", name);
}

static bool add_cases(const char *bytes, size_t size, void *run, struct parse_error *error) {
    struct lines lines;
    bool good = scoped_lines(&lines, bytes, size, error) &&
                lines_format(&lines, "# sprof42 compiler cases") && lines_next(&lines);
    for (char *line, *field[COLUMNS]; good && (line = lines_next(&lines));) {
        good = lines_fields(&lines, line, field, COLUMNS);
        while (good && field[FORMATS]) {
            const char *format = strsep(&field[FORMATS], ",");
            struct trial trial = {pool_format(scope, "%s/%s", format, field[NAME]), SOURCE_CASE,
                                  .formats = 1U << sprof42_format_find(format),
                                  .simplest = !strcmp(field[NAME], "minimal")};
            features_from(field[FEATURES], &trial.features);
            trials_add(run, trial);
        }
    }
    return good;
}

int compiler_cases_list(struct run *run) {
    return stored_load(installed_path("compiler-cases/cases.tsv"), "", add_cases, run);
}

static struct attempt run_script(const struct run *run, struct trial *trial,
                                 const struct words *compiler, bool keep) {
    char *library = pool_format(scope, "PYTHONPATH=%s", installed_path("compilers"));
    char *path = installed_path("compiler-cases/try_case.py");
    char *self = scoped(must_have(realpath("/proc/self/exe", NULL)), free);
    const char *kept = keep && run->settings->keep ? kept_path(run, trial, "files") : "";
    const char *first[] = {"env", library, "python3", "-BS", path, self, "{in}", "{out}", kept};
    struct words script = {.count = ARRAY_SIZE(first) + compiler->count};
    script.list =
        memcpy(pool_allocate(scope, script.count + 1, sizeof *script.list), first, sizeof first);
    memcpy(script.list + ARRAY_SIZE(first), compiler->list, compiler->count * sizeof *script.list);
    struct limits limits = run->settings->limits;
    limits.milliseconds = limits.milliseconds ? limits.milliseconds : DEFAULT_MILLISECONDS;
    return subject_run(&script, &limits,
                       (struct input){.data = trial->id, .size = strlen(trial->id)});
}

void compiler_try(const struct run *run, struct trial *trial, const struct words *compiler,
                  bool keep, struct compiler_answer *answer) {
    *answer = (struct compiler_answer){0};
    if (!trial_is_claimed(run, trial, trial->features))
        return;
    struct attempt attempt = run_script(run, trial, compiler, keep);
    if (outcome_is_breakdown(attempt.outcome)) {
        answer->outcome = attempt.outcome;
        snprintf(answer->cause, sizeof answer->cause, "the compiler does not finish");
        snprintf(answer->findings, sizeof answer->findings, "%s\n", attempt.account);
        return;
    }
    if (!attempt.output.data)
        worker_abort("cannot give %s to the compiler: %s", trial->id, attempt.account);
    char *rest = pool_text(scope, attempt.output.data, attempt.output.size);
    const char *outcome = strsep(&rest, "\n");
    answer->outcome = (enum run_outcome)name_index(outcome_names, outcome, strlen(outcome));
    snprintf(answer->cause, sizeof answer->cause, "%s", strsep(&rest, "\n"));
    snprintf(answer->findings, sizeof answer->findings, "%s", rest);
}
