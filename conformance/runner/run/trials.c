#include "runner/run/trials.h"

#include "runner/process/pool.h"
#include "runner/profiles/random.h"
#include "runner/profiles/rebuild.h"

#include "runner/stored/ids.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* ---- The suite ---- */

char *installed_path(const char *name) {
    char *program = realpath("/proc/self/exe", NULL);
    char *path = must_format("%s/" DATA_FROM_PROGRAM "/%s", program ? dirname(program) : ".", name);
    free(program);
    char *plain = realpath(path, NULL);
    if (!plain)
        return path;
    free(path);
    return plain;
}

char *suite_folder(const struct settings *settings) {
    return settings->suite ? must_format("%s", settings->suite) : installed_path("vectors");
}

static int load_manifest(struct run *run) {
    run->suite = suite_folder(run->settings);
    char *path = must_format("%s/manifest.tsv", run->suite);
    struct input bytes;
    struct parse_error error;
    int status = input_read(path, 0, &bytes);
    if (status)
        status = complain(EXIT_TROUBLE, "cannot read %s: %s; name the vectors' folder with --suite",
                          path, strerror(status));
    else if (!manifest_parse(bytes.data, bytes.size, &run->manifest, &error))
        status = parse_complain(path, &error);
    input_close(&bytes);
    free(path);
    return status;
}

struct input suite_file(const struct run *run, const char *path) {
    char *whole = must_format("%s/%s", run->suite, path);
    struct input bytes;
    int error = input_read(whole, 0, &bytes);
    if (error)
        pool_abort("cannot read %s: %s", whole, strerror(error));
    free(whole);
    return bytes;
}

/* ---- Selection ---- */

enum {
    MATCHES_ONLY = 1,
    MATCHES_IGNORE = 2,
};

static unsigned match(struct run *run, const char *id, const struct vector *vector) {
    unsigned matches = 0;
    for (size_t i = 0; i < run->settings->pattern_count; i++) {
        const struct pattern *pattern = &run->settings->patterns[i];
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
    for (size_t i = 0; i < run->settings->pattern_count; i++)
        if (!run->settings->patterns[i].ignore)
            return matches == MATCHES_ONLY;
    return !matches;
}

static int check_selection(const struct run *run) {
    for (size_t i = 0; i < run->settings->pattern_count; i++)
        if (!run->pattern_used[i])
            return complain(EXIT_TROUBLE,
                            "%s '%s' matches nothing; expected a format, a rule, a class, an id "
                            "or a pattern such as 'text/*'",
                            run->settings->patterns[i].ignore ? "--ignore" : "--only",
                            run->settings->patterns[i].text);
    return EXIT_DONE;
}

/* ---- Listing the trials ---- */

static struct trial *add_trial(struct run *run, enum source source, char *id) {
    run->ids[run->count] = id;
    struct trial *trial = &run->trials[run->count++];
    trial->id = id;
    trial->source = source;
    trial->since = 1;
    trial->selected = is_selected(run, match(run, id, NULL));
    return trial;
}

static bool is_simplest(const struct vector *vector) {
    const char *slash = strchr(vector->id, '/');
    return slash && !strcmp(slash, "/minimal");
}

static void add_vector(struct run *run, const struct vector *vector) {
    struct trial *trial = add_trial(run, SOURCE_VECTOR, must_format("%s", vector->id));
    trial->vector = vector;
    trial->since = vector->since;
    if (run->settings->mode == MODE_COMPAT && !vector->expected &&
        trial->since < WIDER_COMPAT_SUITE)
        trial->since = WIDER_COMPAT_SUITE;
    trial->formats = 1U << vector->format;
    trial->simplest = is_simplest(vector);
    trial->selected = is_selected(run, match(run, vector->id, vector));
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

/* Whether `compat` feeds the profile as this vector already. One that a later suite added does not
 * take the profile's place, because baselines and records may name the profile. */
static bool is_fed_as(const struct run *run, const struct vector *first,
                      const struct vector *vector) {
    return vector->format == run->settings->feed &&
           (vector->since < WIDER_COMPAT_SUITE || vector->since == first->since);
}

static void add_profile(struct run *run, const struct vector *group, size_t count) {
    uint32_t formats = 0;
    for (size_t i = 0; i < count; i++) {
        formats |= 1U << group[i].format;
        if (run->settings->mode == MODE_COMPAT && is_fed_as(run, group, &group[i]))
            return;
    }
    struct trial *trial = add_trial(run, SOURCE_PROFILE, must_format("profile/%s", group->id));
    trial->vector =
        find_by_id(group->id, run->manifest.vectors, run->manifest.count, sizeof *group);
    trial->formats = formats;
    trial->since = group->since;
    unsigned matches = match(run, trial->id, NULL);
    for (size_t i = 0; i < count; i++) {
        matches |= match(run, group[i].id, &group[i]);
        trial->simplest |= is_simplest(&group[i]) && group[i].format == run->settings->feed;
    }
    trial->selected = is_selected(run, matches);
}

static void add_profiles(struct run *run) {
    struct vector *list = must_allocate(run->manifest.count, sizeof *list);
    size_t count = 0;
    for (size_t i = 0; i < run->manifest.count; i++)
        if (run->manifest.vectors[i].expected)
            list[count++] = run->manifest.vectors[i];
    qsort(list, count, sizeof *list, compare_meanings);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !strcmp(list[end].expected, list[first].expected))
            end++;
        add_profile(run, list + first, end - first);
    }
    free(list);
    for (uint64_t seed = 1; seed <= run->settings->generated; seed++)
        add_trial(run, SOURCE_GENERATED, must_format("generated/%" PRIu64, seed))->seed = seed;
}

static void add_shuffled(struct run *run) {
    for (uint64_t seed = 1; seed <= run->settings->generated; seed++) {
        struct trial *trial =
            add_trial(run, SOURCE_SHUFFLED, must_format("shuffled/%" PRIu64, seed));
        trial->seed = seed;
        trial->since = WIDER_COMPAT_SUITE;
    }
}

static bool is_for_compat(const struct run *run, const struct vector *vector) {
    return vector->expected ? vector->format == run->settings->feed
                            : vector->vector_class == VECTOR_MALFORMED && vector->format;
}

static void add_question(struct run *run, const struct question *question) {
    struct trial *trial = add_trial(run, SOURCE_QUESTION, must_format("%s", question->id));
    trial->question = question;
    trial->file = &question->bytes;
    trial->formats = 1U << SPROF42_FORMAT_UNKNOWN;
    trial->simplest = question->simplest;
}

/* An id is one word of a baseline and one item of a list. */
static char *file_id(const char *path) {
    char *id = must_allocate(3 * strlen(path) + sizeof "file/", 1), *end = stpcpy(id, "file/");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        end +=
            sprintf(end, *at <= ' ' || *at > '~' || strchr("%,\\*?[", *at) ? "%%%02X" : "%c", *at);
    return id;
}

int trials_prepare(struct run *run) {
    int status = load_manifest(run);
    if (status)
        return status;
    const struct manifest *manifest = &run->manifest;
    run->capacity = 2 * manifest->count + 2 * (size_t)run->settings->generated +
                    run->settings->file_count + run->question_count;
    run->trials = shared_allocate(run->capacity, sizeof *run->trials);
    run->pattern_used = must_allocate(run->settings->pattern_count, sizeof *run->pattern_used);
    run->ids = must_allocate(run->capacity, sizeof *run->ids);
    run->contents = must_allocate(run->settings->file_count, sizeof *run->contents);
    for (size_t i = 0; i < manifest->count; i++) {
        const struct vector *vector = &manifest->vectors[i];
        if (mode_takes_vectors(run->settings->mode) ||
            (run->settings->mode == MODE_COMPAT && is_for_compat(run, vector)))
            add_vector(run, vector);
    }
    if (run->settings->mode == MODE_WRITER || run->settings->mode == MODE_COMPAT)
        add_profiles(run);
    if (run->settings->mode == MODE_COMPAT)
        add_shuffled(run);
    for (size_t i = 0; i < run->question_count; i++)
        add_question(run, &run->questions[i]);
    for (size_t i = 0; !status && i < run->settings->file_count; i++) {
        struct trial *trial = add_trial(run, SOURCE_FILE, file_id(run->settings->files[i]));
        trial->path = run->settings->files[i];
        trial->file = &run->contents[i];
        status = input_open(trial->path, 0, &run->contents[i]);
    }
    const char *twice = sort_by_id(run->trials, run->count, sizeof *run->trials);
    if (twice)
        return complain(EXIT_TROUBLE, "%s is given twice", twice);
    return status ? status : check_selection(run);
}

void trials_free(struct run *run) {
    for (size_t i = 0; i < run->count; i++)
        free(run->ids[i]);
    free(run->ids);
    for (size_t i = 0; run->contents && i < run->settings->file_count; i++)
        input_close(&run->contents[i]);
    free(run->contents);
    shared_free(run->trials, run->capacity, sizeof *run->trials);
    free(run->pattern_used);
    free(run->suite);
    manifest_free(&run->manifest);
}

bool is_unknown_id(const struct run *run, const struct known_failure *entry) {
    return !find_by_id(entry->id, run->trials, run->count, sizeof *run->trials);
}

/* ---- One trial ---- */

const char *trial_rule(const struct trial *trial) {
    bool own = trial->source == SOURCE_VECTOR && strcmp(trial->vector->rule, "-") != 0;
    return trial->result.rule ? trial->result.rule : own ? trial->vector->rule : NULL;
}

void result_set(struct result *result, enum outcome outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->message, sizeof result->message, format, arguments);
    va_end(arguments);
    result->outcome = outcome;
}

static bool is_claimed(const struct run *run, struct trial *trial, uint32_t features) {
    uint32_t missing = features & FEATURES_ALL & ~run->settings->features;
    if (missing)
        result_set(&trial->result, OUTCOME_SKIPPED, "--features lacks %s",
                   feature_name(missing & -missing));
    return !missing;
}

static struct input profile_input(const struct run *run, struct trial *trial) {
    struct input stored = suite_file(run, trial->vector->expected), bytes = {0};
    struct meaning meaning;
    meaning_read(stored, &meaning);
    if (!meaning.profile)
        pool_abort("%s/%s: %s", run->suite, trial->vector->expected, meaning.error.text);
    if (is_claimed(run, trial, meaning.info.features)) {
        bytes = meaning_write(meaning.profile, run->settings->feed, 0, SPROF42_EXACT);
        if (!bytes.data)
            result_set(&trial->result, OUTCOME_SKIPPED, "the format of --feed cannot hold it");
    }
    meaning_free(&meaning);
    input_close(&stored);
    return bytes;
}

struct input trial_input(const struct run *run, struct trial *trial) {
    if (trial->source == SOURCE_PROFILE)
        return profile_input(run, trial);
    if (trial->source == SOURCE_VECTOR)
        return is_claimed(run, trial, trial->vector->features)
                   ? suite_file(run, trial->vector->file)
                   : (struct input){0};
    void *data;
    size_t size = trial->file ? trial->file->size : 0;
    struct recipe recipe = {trial->seed, run->settings->feed, run->settings->features, 0};
    if (trial->file)
        data = memcpy(must_allocate(size, 1), trial->file->data, size);
    else if (random_profile(recipe, &data, &size))
        pool_abort("cannot make %s", trial->id);
    struct input bytes = {.data = data, .size = size};
    if (trial->source != SOURCE_SHUFFLED)
        return bytes;
    struct input shuffled = file_shuffled(bytes, run->settings->feed);
    input_close(&bytes);
    return shuffled;
}

char *kept_path(const struct run *run, const struct trial *trial, const char *name) {
    /* Only the end of a long id fits a file name, so the trial's number tells them apart. */
    size_t size = strlen(trial->id), cut = size > 150 ? size - 150 : 0;
    char *path = trial->source == SOURCE_FILE
                     ? must_format("%s/%zu-%s.%s", run->settings->keep,
                                   (size_t)(trial - run->trials), trial->id + cut, name)
                     : must_format("%s/%s.%s", run->settings->keep, trial->id + cut, name);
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
        pool_abort("cannot create %s: %s", run->settings->keep, strerror(errno));
    char *path = kept_path(run, trial, name);
    must_write(path, bytes);
    free(path);
    trial->result.kept = true;
}
