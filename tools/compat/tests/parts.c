#include "parts.h"

#include <stdlib.h>

/* ---- Files ---- */

struct search {
    const char *name;
    size_t offset;
};

static void note_field(void *context, const struct sprof42_field *field) {
    struct search *search = context;
    if (!search->offset && !strcmp(field->name, search->name))
        search->offset = field->offset;
}

static size_t offset_of(struct input file, const char *field) {
    struct search search = {field, 0};
    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    options.context = &search;
    options.on_field = note_field;
    assert_int_not_equal(sprof42_check(file.data, file.size, &options, NULL), SPROF42_NO_MEMORY);
    assert_true(search.offset);
    return search.offset;
}

/* The table of sections starts at 18, and an entry has four numbers: first the type and flags. */
static void set_flag(unsigned char *data, const char *flag, bool value) {
    for (unsigned char *entry = data + 18; entry < data + 18 + 32 * data[10]; entry += 32) {
        for (unsigned bit = 0; bit < 64; bit++) {
            const char *name = sprof42_section_flag_name(*entry, UINT64_C(1) << bit);
            unsigned char *byte = entry + 8 + bit / 8;
            if (name && !strcmp(name, flag))
                *byte = (unsigned char)(value ? *byte | 1U << bit % 8 : *byte & ~(1U << bit % 8));
        }
    }
}

struct input file_from(const char *recipe) {
    const char *bar = recipe ? strchr(recipe, '|') : NULL;
    if (!bar)
        return (struct input){.data = recipe, .size = recipe ? strlen(recipe) : 0};
    char *words = pool_text(scope, recipe, (size_t)(bar - recipe));
    struct sprof42_profile *profile =
        meaning_read((struct input){.data = bar + 1, .size = strlen(bar + 1)}).profile;
    assert_non_null(profile);
    if (strstr(words, " symbol"))
        assert_int_equal(sprof42_profile_add_symbol(profile, sprof42_name_of("idle")), SPROF42_OK);
    uint32_t flags = (strstr(words, " partial") ? SPROF42_ENCODE_PARTIAL : 0U) |
                     (strstr(words, " fs") ? SPROF42_ENCODE_FS : 0U) |
                     (strstr(words, " md5") ? SPROF42_ENCODE_MD5 : 0U);
    struct input file =
        meaning_write(profile, sprof42_format_find(strsep(&words, " ")), flags, SPROF42_LOSSY);
    assert_non_null(file.data);
    char *data = pool_text(scope, file.data, file.size);
    for (char *word; (word = strsep(&words, " "));) {
        if (strchr(word, '=')) {
            size_t offset = offset_of(file, strsep(&word, "="));
            data[offset] = (char)strtol(word, NULL, 10);
        } else if (strchr(word, '-')) {
            set_flag((unsigned char *)data, strchr(word, '-') + 1, *word == 'w');
        } else if (!strcmp(word, "bump")) {
            data[offset_of(file, "version")] = 120;
        } else if (!strcmp(word, "cut")) {
            file.size--;
        }
    }
    return (struct input){.data = data, .size = file.size};
}

struct compat_reading reading_from(const char *recipe, bool decoded) {
    struct compat_reading reading = reading_of(file_from(recipe));
    if (decoded)
        reading_mark_decoded(&reading);
    return reading;
}

char *repeated(const char *text, size_t times) {
    char *all = pool_allocate(scope, times * strlen(text) + 1, 1);
    for (char *end = all; times; times--)
        end = stpcpy(end, text);
    return all;
}

size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

void assert_has(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("found\n%s\nexpected it to have\n%s", text, part);
}

char *causes_of(const struct compat_verdict *verdict) {
    char *text = pool_allocate(scope, ASPECT_COUNT, CAUSE_SIZE);
    FOR_ASPECTS(verdict->broken) {
        append(text, ASPECT_COUNT * CAUSE_SIZE, "%s%s", *text ? "; " : "",
               verdict->faults[aspect].cause);
    }
    return text;
}

/* ---- A run ---- */

struct settings settings;
struct gate gate;
struct run run;

struct words command_named(const char *name) {
    if (!name)
        return (struct words){0};
    char **list = pool_allocate(scope, 2, sizeof *list);
    list[0] = pool_format(scope, "%s", name);
    return (struct words){.list = list, .count = 1};
}

void start_run(void) {
    static struct trial trials[48];
    static struct compat_verdict stray = {.broken = (1 << ASPECT_COUNT) - 1,
                                          .fingerprint = 1,
                                          .old_is_lossy = true,
                                          .damaged = 1,
                                          .earlier_broken = BYTES,
                                          .earlier_fingerprint = 1};
    for (size_t i = 0; i < ARRAY_SIZE(trials); i++)
        trials[i] = (struct trial){"stray", SOURCE_GENERATED, .selected = i != 0, .verdict = &stray,
                                   .standing = STANDING_FAILED};
    settings = (struct settings){.mode = MODE_COMPAT,
                                 .subject = command_named("new"),
                                 .feed = SPROF42_TEXT,
                                 .features = FEATURES_ALL,
                                 .again = "again"};
    gate = (struct gate){.old = command_named("old")};
    run = (struct run){
        &settings,        &gate,     .suite = "conformance/vectors", .manifest.version = 4,
        .trials = trials, .count = 1};
}

struct trial *add_trial(const char *id, enum standing standing) {
    struct trial *trial = &run.trials[run.count++];
    *trial = (struct trial){id,
                            SOURCE_GENERATED,
                            .since = 1,
                            .selected = true,
                            .verdict = pool_allocate(scope, 1, sizeof *trial->verdict),
                            .standing = standing};
    run.totals[standing]++;
    return trial;
}

struct trial *add_failure(const char *id, size_t input_size, enum aspect aspect,
                          const char *cause) {
    struct trial *trial = add_trial(id, STANDING_FAILED);
    verdict_break(trial->verdict, aspect, "how", "%s", cause);
    trial->result.outcome = trial->verdict->faults[aspect].outcome;
    trial->result.input_size = input_size;
    return trial;
}
