/* Which inputs a run has, and their bytes. */
#include "pool.h"
#include "random.h"
#include "session.h"

#include "ids.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* ---- The suite ---- */

static char *installed_suite(void) {
    char *program = realpath("/proc/self/exe", NULL);
    char *suite = must_format("%s/" SUITE_FROM_PROGRAM, program ? dirname(program) : ".");
    free(program);
    char *plain = realpath(suite, NULL);
    if (!plain)
        return suite;
    free(suite);
    return plain;
}

static int load_manifest(struct session *session) {
    if (!session->suite)
        session->suite = installed_suite();
    char *path = must_format("%s/manifest.tsv", session->suite);
    struct input bytes;
    struct parse_error error;
    int status = input_read(path, 0, &bytes);
    if (status)
        status = complain(EXIT_TROUBLE, "cannot read %s: %s; name the vectors' folder with --suite",
                          path, strerror(status));
    else if (!manifest_parse(bytes.data, bytes.size, &session->manifest, &error))
        status = parse_complain(path, &error);
    input_close(&bytes);
    free(path);
    return status;
}

struct input suite_file(const struct session *session, const char *path) {
    char *whole = must_format("%s/%s", session->suite, path);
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

static unsigned match(struct session *session, const char *id, const struct vector *vector) {
    unsigned matches = 0;
    for (size_t i = 0; i < session->pattern_count; i++) {
        struct pattern *pattern = &session->patterns[i];
        const char *const names[] = {id, vector ? sprof42_format_facts(vector->format)->name : NULL,
                                     vector ? vector_class_names[vector->vector_class] : NULL,
                                     vector ? vector->rule : NULL, NULL};
        if (name_index(names, pattern->text, strlen(pattern->text)) >= 0 ||
            !fnmatch(pattern->text, id, 0) ||
            (vector && !fnmatch(pattern->text, vector->rule, 0))) {
            pattern->used = true;
            matches |= pattern->ignore ? MATCHES_IGNORE : MATCHES_ONLY;
        }
    }
    return matches;
}

static bool is_selected(const struct session *session, unsigned matches) {
    for (size_t i = 0; i < session->pattern_count; i++)
        if (!session->patterns[i].ignore)
            return matches == MATCHES_ONLY;
    return !matches;
}

static int check_selection(const struct session *session) {
    for (size_t i = 0; i < session->pattern_count; i++)
        if (!session->patterns[i].used)
            return complain(EXIT_TROUBLE,
                            "%s '%s' matches nothing; expected a format, a rule, a class, an id "
                            "or a pattern such as 'text/*'",
                            session->patterns[i].ignore ? "--ignore" : "--only",
                            session->patterns[i].text);
    return EXIT_DONE;
}

/* ---- Listing the trials ---- */

static struct trial *add_trial(struct session *session, enum source source, char *id) {
    session->ids[session->count] = id;
    struct trial *trial = &session->trials[session->count++];
    trial->id = id;
    trial->source = source;
    trial->selected = is_selected(session, match(session, id, NULL));
    return trial;
}

static bool is_simplest(const struct vector *vector) {
    const char *slash = strchr(vector->id, '/');
    return slash && !strcmp(slash, "/minimal");
}

static void add_vector(struct session *session, const struct vector *vector) {
    struct trial *trial = add_trial(session, SOURCE_VECTOR, must_format("%s", vector->id));
    trial->vector = vector;
    trial->formats = 1U << vector->format;
    trial->simplest = is_simplest(vector);
    trial->selected = is_selected(session, match(session, vector->id, vector));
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

static void add_profile(struct session *session, const struct vector *group, size_t count) {
    uint32_t formats = 0;
    for (size_t i = 0; i < count; i++)
        formats |= 1U << group[i].format;
    if (session->mode == MODE_COMPAT && formats >> session->feed & 1)
        return; /* it is fed as a vector already */
    struct trial *trial = add_trial(session, SOURCE_PROFILE, must_format("profile/%s", group->id));
    trial->vector =
        find_by_id(group->id, session->manifest.vectors, session->manifest.count, sizeof *group);
    trial->formats = formats;
    unsigned matches = match(session, trial->id, NULL);
    for (size_t i = 0; i < count; i++) {
        matches |= match(session, group[i].id, &group[i]);
        trial->simplest |= is_simplest(&group[i]) && group[i].format == session->feed;
    }
    trial->selected = is_selected(session, matches);
}

static void add_profiles(struct session *session) {
    struct vector *list = must_allocate(session->manifest.count, sizeof *list);
    size_t count = 0;
    for (size_t i = 0; i < session->manifest.count; i++)
        if (session->manifest.vectors[i].expected)
            list[count++] = session->manifest.vectors[i];
    qsort(list, count, sizeof *list, compare_meanings);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !strcmp(list[end].expected, list[first].expected))
            end++;
        add_profile(session, list + first, end - first);
    }
    free(list);
    for (uint64_t seed = 1; seed <= session->generated; seed++)
        add_trial(session, SOURCE_GENERATED, must_format("generated/%" PRIu64, seed))->seed = seed;
}

/* An id is one word of a baseline and one item of a list. */
static char *file_id(const char *path) {
    char *id = must_allocate(3 * strlen(path) + sizeof "file/", 1), *end = stpcpy(id, "file/");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        end +=
            sprintf(end, *at <= ' ' || *at > '~' || strchr("%,\\*?[", *at) ? "%%%02X" : "%c", *at);
    return id;
}

int trials_prepare(struct session *session) {
    int status = load_manifest(session);
    if (status)
        return status;
    const struct manifest *manifest = &session->manifest;
    session->capacity = 2 * manifest->count + session->generated + session->file_count;
    session->trials = shared_allocate(session->capacity, sizeof *session->trials);
    session->ids = must_allocate(session->capacity, sizeof *session->ids);
    session->contents = must_allocate(session->file_count, sizeof *session->contents);
    for (size_t i = 0; i < manifest->count; i++) {
        const struct vector *vector = &manifest->vectors[i];
        if (session->mode == MODE_READER ||
            (session->mode == MODE_COMPAT && vector->expected && vector->format == session->feed))
            add_vector(session, vector);
    }
    if (session->mode != MODE_READER)
        add_profiles(session);
    for (size_t i = 0; !status && i < session->file_count; i++) {
        struct trial *trial = add_trial(session, SOURCE_FILE, file_id(session->files[i]));
        trial->path = session->files[i];
        trial->file = &session->contents[i];
        status = input_open(trial->path, 0, &session->contents[i]);
    }
    const char *twice = sort_by_id(session->trials, session->count, sizeof *session->trials);
    if (twice)
        return complain(EXIT_TROUBLE, "%s is given twice", twice);
    return status ? status : check_selection(session);
}

/* ---- One trial ---- */

unsigned trial_since(const struct trial *trial) {
    return trial->vector ? trial->vector->since : 1;
}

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

static bool is_claimed(const struct session *session, struct trial *trial, uint32_t features) {
    uint32_t missing = features & FEATURES_ALL & ~session->features;
    if (missing)
        result_set(&trial->result, OUTCOME_SKIPPED, "--features lacks %s",
                   feature_name(missing & -missing));
    return !missing;
}

static struct input profile_input(const struct session *session, struct trial *trial) {
    struct input stored = suite_file(session, trial->vector->expected), bytes = {0};
    struct meaning meaning;
    meaning_read(stored, &meaning);
    if (!meaning.profile)
        pool_abort("%s/%s: %s", session->suite, trial->vector->expected, meaning.error.text);
    if (is_claimed(session, trial, meaning.info.features)) {
        bytes = meaning_write(meaning.profile, session->feed, 0, SPROF42_EXACT);
        if (!bytes.data)
            result_set(&trial->result, OUTCOME_SKIPPED, "the format of --feed cannot hold it");
    }
    meaning_free(&meaning);
    input_close(&stored);
    return bytes;
}

struct input trial_input(const struct session *session, struct trial *trial) {
    if (trial->source == SOURCE_PROFILE)
        return profile_input(session, trial);
    if (trial->source == SOURCE_VECTOR)
        return is_claimed(session, trial, trial->vector->features)
                   ? suite_file(session, trial->vector->file)
                   : (struct input){0};
    void *data;
    size_t size = trial->file ? trial->file->size : 0;
    struct recipe recipe = {trial->seed, session->feed, session->features, 0};
    if (trial->file)
        data = memcpy(must_allocate(size, 1), trial->file->data, size);
    else if (random_profile(recipe, &data, &size))
        pool_abort("cannot make %s", trial->id);
    return (struct input){.data = data, .size = size};
}

char *kept_path(const struct session *session, const struct trial *trial, const char *name) {
    /* Only the end of a long id fits a file name, so the trial's number tells them apart. */
    size_t size = strlen(trial->id), cut = size > 150 ? size - 150 : 0;
    char *path = trial->source == SOURCE_FILE
                     ? must_format("%s/%zu-%s.%s", session->keep, (size_t)(trial - session->trials),
                                   trial->id + cut, name)
                     : must_format("%s/%s.%s", session->keep, trial->id + cut, name);
    for (char *slash = path + strlen(session->keep) + 1; (slash = strchr(slash, '/'));)
        *slash = '_';
    return path;
}

void trial_keep(const struct session *session, struct trial *trial, const char *name,
                struct input bytes) {
    const struct result *result = &trial->result;
    if (!session->keep || !bytes.data || !(outcome_fails(result->outcome) || result->tolerated) ||
        !(trial->selected || result->fatal))
        return;
    if (mkdir(session->keep, 0777) && errno != EEXIST)
        pool_abort("cannot create %s: %s", session->keep, strerror(errno));
    char *path = kept_path(session, trial, name);
    must_write(path, bytes);
    free(path);
    trial->result.kept = true;
}
