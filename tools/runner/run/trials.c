#include "runner/run/trials.h"

#include "runner/process/workers.h"
#include "runner/profiles/random.h"
#include "runner/stored/ids.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* ---- The suite ---- */

const char *suite_folder(const struct settings *settings) {
    return settings->suite ? settings->suite : installed_path("vectors");
}

struct input suite_file(const struct run *run, const char *path) {
    char *whole = pool_format(scope, "%s/%s", run->suite, path);
    struct input bytes;
    int error = scoped_read(whole, 0, &bytes);
    if (error)
        worker_abort("cannot read %s: %s", whole, strerror(error));
    return bytes;
}

/* ---- Selection ---- */

enum {
    MATCHES_ONLY = 1,
    MATCHES_IGNORE = 2,
};

static unsigned match(struct run *run, const char *id, const struct vector *vector) {
    unsigned matches = 0;
    for (size_t i = 0; i < run->settings->patterns.count; i++) {
        const struct id_pattern *pattern = &run->settings->patterns.items[i];
        const char *const names[] = {id, vector ? sprof42_format_facts(vector->format)->name : NULL,
                                     vector ? vector_class_names[vector->vector_class] : NULL,
                                     vector ? vector->rule : NULL, NULL};
        if (name_index(names, pattern->text, strlen(pattern->text)) >= 0 ||
            !fnmatch(pattern->text, id, 0) ||
            (vector && !fnmatch(pattern->text, vector->rule, 0))) {
            run->pattern_used[i] = true;
            matches |= pattern->ignore ? MATCHES_IGNORE : MATCHES_ONLY;
        }
    }
    return matches;
}

static bool is_selected(const struct run *run, unsigned matches) {
    for (size_t i = 0; i < run->settings->patterns.count; i++)
        if (!run->settings->patterns.items[i].ignore)
            return matches == MATCHES_ONLY;
    return !matches;
}

static int check_selection(const struct run *run) {
    for (size_t i = 0; i < run->settings->patterns.count; i++)
        if (!run->pattern_used[i])
            return complain(EXIT_TROUBLE,
                            "%s '%s' matches nothing; expected a format, a rule, a class, an id "
                            "or a pattern such as 'text/*'",
                            run->settings->patterns.items[i].ignore ? "--ignore" : "--only",
                            run->settings->patterns.items[i].text);
    return EXIT_DONE;
}

/* ---- Listing the trials ---- */

struct trial *trials_add(struct run *run, struct trial trial) {
    trial.since = trial.vector ? trial.vector->since : 1;
    trial.selected =
        is_selected(run, match(run, trial.id, trial.source == SOURCE_VECTOR ? trial.vector : NULL));
    POOL_ADD(scope, run->listed, trial);
    return &LIST_LAST(run->listed);
}

static bool is_simplest(const struct vector *vector) {
    const char *slash = strchr(vector->id, '/');
    return slash && !strcmp(slash, "/minimal");
}

struct trial *trials_add_vector(struct run *run, const struct vector *vector) {
    return trials_add(
        run, (struct trial){vector->id, SOURCE_VECTOR, vector, .formats = 1U << vector->format,
                            .features = vector->features, .simplest = is_simplest(vector)});
}

/* Groups vectors by meaning. The first of a group names it, and stays first as the suite grows. */
static int compare_meanings(const void *left, const void *right) {
    const struct vector *a = left, *b = right;
    int order = strcmp(a->expected, b->expected);
    if (order)
        return order;
    if (a->since != b->since)
        return a->since < b->since ? -1 : 1;
    if (a->format != b->format)
        return a->format < b->format ? -1 : 1;
    if (a->vector_class != b->vector_class)
        return a->vector_class < b->vector_class ? -1 : 1;
    order = (int)strlen(a->id) - (int)strlen(b->id);
    return order ? order : strcmp(a->id, b->id);
}

static void add_profile(struct run *run, const struct vector *group, size_t count,
                        vector_filter *replaces) {
    uint32_t formats = 0;
    for (size_t i = 0; i < count; i++) {
        formats |= 1U << group[i].format;
        if (replaces && replaces(run, group, &group[i]))
            return;
    }
    const struct vector *first =
        find_by_id(group->id, run->manifest.vectors, run->manifest.count, sizeof *group);
    char *id = pool_format(scope, "profile/%s", first->id);
    struct trial *trial =
        trials_add(run, (struct trial){id, SOURCE_PROFILE, first, .formats = formats});
    unsigned matches = match(run, trial->id, NULL);
    for (size_t i = 0; i < count; i++) {
        matches |= match(run, group[i].id, &group[i]);
        trial->simplest |= is_simplest(&group[i]) && group[i].format == run->settings->feed;
    }
    trial->selected = is_selected(run, matches);
}

void trials_add_profiles(struct run *run, vector_filter *replaces) {
    struct vector *list = pool_allocate(scope, run->manifest.count, sizeof *list);
    size_t count = 0;
    for (size_t i = 0; i < run->manifest.count; i++)
        if (run->manifest.vectors[i].expected)
            list[count++] = run->manifest.vectors[i];
    qsort(list, count, sizeof *list, compare_meanings);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !strcmp(list[end].expected, list[first].expected))
            end++;
        add_profile(run, list + first, end - first, replaces);
    }
    for (uint64_t seed = 1; seed <= run->settings->generated; seed++)
        trials_add(run, (struct trial){pool_format(scope, "generated/%" PRIu64, seed),
                                       SOURCE_GENERATED, .seed = seed});
}

/* An id is one word of a baseline and one item of a list. */
static char *file_id(const char *path) {
    char *id = pool_allocate(scope, 3 * strlen(path) + sizeof "file/", 1),
         *end = stpcpy(id, "file/");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        end +=
            sprintf(end, *at <= ' ' || *at > '~' || strchr("%,\\*?[", *at) ? "%%%02X" : "%c", *at);
    return id;
}

int trials_prepare(struct run *run) {
    run->suite = suite_folder(run->settings);
    int status = manifest_load(run->suite, true, &run->manifest);
    if (status)
        return status;
    run->pattern_used =
        pool_allocate(scope, run->settings->patterns.count, sizeof *run->pattern_used);
    for (size_t i = 0; mode_takes_vectors(run->settings->mode) && i < run->manifest.count; i++)
        trials_add_vector(run, &run->manifest.vectors[i]);
    if (run->settings->mode == MODE_WRITER)
        trials_add_profiles(run, NULL);
    if (run->list_inputs)
        status = run->list_inputs(run);
    for (size_t i = 0; i < run->questions.count; i++)
        trials_add(run, run->questions.items[i]);
    for (size_t i = 0; !status && i < run->settings->file_count; i++) {
        const char *path = run->settings->files[i];
        struct input file;
        status = input_open(path, 0, &file);
        trials_add(run, (struct trial){file_id(path), SOURCE_FILE, .path = path,
                                       .file = scoped_bytes(file)});
    }
    run->trials = shared_allocate(run->listed.count, sizeof *run->trials);
    for (; run->count < run->listed.count; run->count++)
        run->trials[run->count] = run->listed.items[run->count];
    const char *twice = sort_by_id(run->trials, run->count, sizeof *run->trials);
    if (twice)
        return complain(EXIT_TROUBLE, "%s is given twice", twice);
    return status ? status : check_selection(run);
}

/* ---- One trial ---- */

struct words trial_subject(const struct run *run, const struct trial *trial) {
    struct words subject = run->settings->subject;
    subject.binary = trial->binary;
    return subject;
}

const char *trial_rule(const struct trial *trial) {
    bool own = trial->source == SOURCE_VECTOR && strcmp(trial->vector->rule, "-") != 0;
    return trial->result.rule ? trial->result.rule : own ? trial->vector->rule : NULL;
}

void result_set(struct result *result, enum run_outcome outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->message, sizeof result->message, format, arguments);
    va_end(arguments);
    result->outcome = outcome;
}

bool trial_is_claimed(const struct run *run, struct trial *trial, uint32_t features) {
    uint32_t missing = features & FEATURES_ALL & ~run->settings->features;
    if (missing)
        result_set(&trial->result, OUTCOME_SKIPPED, "--features lacks %s",
                   feature_name(missing & -missing));
    return !missing;
}

static struct input profile_input(const struct run *run, struct trial *trial) {
    struct input bytes = {0};
    struct file_meaning meaning = meaning_read(suite_file(run, trial->vector->expected));
    if (!meaning.profile)
        worker_abort("%s/%s: %s", run->suite, trial->vector->expected, meaning.error.text);
    if (trial_is_claimed(run, trial, meaning.info.features)) {
        bytes = meaning_write(meaning.profile, run->settings->feed, 0, SPROF42_EXACT);
        if (!bytes.data)
            result_set(&trial->result, OUTCOME_SKIPPED, "the format of --feed cannot hold it");
    }
    return bytes;
}

struct input trial_input(const struct run *run, struct trial *trial) {
    if (trial->source == SOURCE_PROFILE)
        return profile_input(run, trial);
    if (!trial_is_claimed(run, trial, trial->features))
        return (struct input){0};
    if (trial->source == SOURCE_VECTOR)
        return suite_file(run, trial->vector->file);
    if (trial->file.data)
        return trial->file;
    void *data;
    size_t size;
    struct recipe recipe = {trial->seed, trial->format ? trial->format : run->settings->feed,
                            run->settings->features, 0};
    if (random_profile(recipe, &data, &size))
        worker_abort("cannot make %s", trial->id);
    struct input bytes = scoped_bytes((struct input){.data = data, .size = size});
    return trial->source == SOURCE_SHUFFLED ? file_shuffled(bytes, run->settings->feed) : bytes;
}

char *kept_path(const struct run *run, const struct trial *trial, const char *name) {
    /* Only the end of a long id fits a file name, so the trial's number tells them apart. */
    size_t size = strlen(trial->id), cut = size > 150 ? size - 150 : 0;
    char *path = trial->source == SOURCE_FILE
                     ? pool_format(scope, "%s/%zu-%s.%s", run->settings->keep,
                                   (size_t)(trial - run->trials), trial->id + cut, name)
                     : pool_format(scope, "%s/%s.%s", run->settings->keep, trial->id + cut, name);
    for (char *slash = path + strlen(run->settings->keep) + 1; (slash = strchr(slash, '/'));)
        *slash = '_';
    return path;
}

void trial_keep(const struct run *run, struct trial *trial, const char *name, struct input bytes) {
    const struct result *result = &trial->result;
    if (!run->settings->keep || !bytes.data ||
        !(outcome_fails(result->outcome) || result->tolerated) ||
        !(trial->selected || result->fatal))
        return;
    if (mkdir(run->settings->keep, 0777) && errno != EEXIST)
        worker_abort("cannot create %s: %s", run->settings->keep, strerror(errno));
    must_write(kept_path(run, trial, name), bytes);
    trial->result.kept = true;
}
