#include "runner/stored/manifest.h"

#include "runner/stored/ids.h"

#include <string.h>

#define HEADER "id\tformat\tclass\trule\tplace\tfile\texpected\tfeatures\tsince\torigin"
enum {
    ID,
    FORMAT,
    CLASS,
    RULE,
    PLACE,
    PATH,
    EXPECTED,
    FEATURES,
    SINCE,
    ORIGIN,
    COLUMNS
};

const char *const vector_class_names[] = {"valid",   "informative", "non-canonical", "suspicious",
                                          "invalid", "malformed",   "unsupported",   NULL};

const char *feature_name(uint32_t feature) {
    if (feature == FEATURE_COMPRESSION)
        return "compression";
    return feature == FEATURE_SPLIT ? "split" : sprof42_feature_name(feature & FEATURES_OF_CONTENT);
}

static uint32_t feature_find(const char *word, size_t size) {
    for (uint32_t bit = 1; bit <= FEATURE_SPLIT; bit <<= 1) {
        const char *const names[] = {feature_name(bit), NULL};
        if (name_index(names, word, size) == 0)
            return bit;
    }
    return 0;
}

bool features_from(const char *list, uint32_t *features) {
    *features = 0;
    if (!strcmp(list, "-") || !strcmp(list, "none"))
        return true;
    for (;; list++) {
        size_t size = strcspn(list, ",");
        uint32_t feature = feature_find(list, size);
        *features |= feature;
        list += size;
        if (!feature || !*list)
            return feature;
    }
}

uint32_t option_features(const char *list) {
    uint32_t features = 0;
    if (*list && !features_from(list, &features))
        usage_error("--features: found \"%s\", expected none or a list of contexts, probes, "
                    "attributes, vtables, symbols, hashed, fs, partial, preinlined, files, "
                    "timestamps, compression and split",
                    list);
    return features;
}

/* An id goes into baselines and file names, and is matched as a pattern. */
static bool is_id(const char *id) {
    for (const char *at = id; *at; at++)
        if (*at <= ' ' || *at > '~' || strchr("#,\\*?[", *at))
            return false;
    return true;
}

static bool read_row(struct lines *lines, char *line, unsigned version, struct vector *vector) {
    char *field[COLUMNS];
    if (!lines_fields(lines, line, field, COLUMNS))
        return false;
    int vector_class = name_index(vector_class_names, field[CLASS], strlen(field[CLASS]));
    *vector = (struct vector){
        .id = field[ID],
        .rule = field[RULE],
        .file = field[PATH],
        .expected = vector_class <= VECTOR_INVALID ? field[EXPECTED] : NULL,
        .format = sprof42_format_find(field[FORMAT]),
        .vector_class = (enum vector_class)vector_class,
        .since = small_number(field[SINCE]),
    };
    const struct {
        bool good;
        int column;
        const char *expected;
    } checks[] = {
        {is_id(field[ID]), ID, "an id without spaces, commas or pattern characters"},
        {vector->format || !strcmp(field[FORMAT], "unknown"), FORMAT, "a format"},
        {vector_class >= 0, CLASS, "a class"},
        {!vector->expected || strcmp(vector->expected, "-") != 0, EXPECTED, "an expected file"},
        {features_from(field[FEATURES], &vector->features), FEATURES, "a list of features"},
        {vector->since && vector->since <= version, SINCE, "a version up to the suite's"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
        if (!checks[i].good)
            return parse_fail(lines->error, lines->number, "found \"%.80s\", expected %s",
                              field[checks[i].column], checks[i].expected);
    return true;
}

bool manifest_parse(const char *bytes, size_t size, void *into, struct parse_error *error) {
    struct manifest *manifest = into;
    struct lines lines;
    *manifest = (struct manifest){0};
    if (!scoped_lines(&lines, bytes, size, error) ||
        !lines_title(&lines, "# sprof42 suite", &manifest->version))
        return false;
    char *line = lines_next(&lines);
    if (!line || strcmp(line, HEADER) != 0)
        return parse_fail(error, lines.number, "expected the ten column names, from id to origin");
    manifest->vectors = pool_allocate(scope, lines.count, sizeof *manifest->vectors);
    while ((line = lines_next(&lines)))
        if (!read_row(&lines, line, manifest->version, &manifest->vectors[manifest->count++]))
            return false;
    const char *twice = sort_by_id(manifest->vectors, manifest->count, sizeof *manifest->vectors);
    return !twice || parse_fail(error, 0, "the id %.100s occurs twice", twice);
}

int manifest_load(const char *suite, bool required, struct manifest *manifest) {
    const char *advice = required ? "; name the vectors' folder with --suite" : NULL;
    return stored_load(pool_format(scope, "%s/manifest.tsv", suite), advice, manifest_parse,
                       manifest);
}
