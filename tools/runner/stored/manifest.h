/* The list of vectors, manifest.tsv. */
#ifndef RUNNER_STORED_MANIFEST_H
#define RUNNER_STORED_MANIFEST_H

#include "runner/stored/file.h"

/* From best to worst. Up to VECTOR_SUSPICIOUS a vector conforms; up to VECTOR_INVALID it has a
 * meaning. */
enum vector_class {
    VECTOR_VALID,
    VECTOR_INFORMATIVE,
    VECTOR_NONCANONICAL,
    VECTOR_SUSPICIOUS,
    VECTOR_INVALID,
    VECTOR_MALFORMED,
    VECTOR_UNSUPPORTED,
};

extern const char *const vector_class_names[];

/* What a reader may need beyond the library's features. */
enum {
    FEATURE_COMPRESSION = 1 << 16,
    FEATURE_SPLIT = 1 << 17,
    FEATURES_OF_SOURCES = SPROF42_FILES | SPROF42_TIMESTAMPS,
    /* The library's features that a subject can claim. The rest need no more than a format. */
    FEATURES_OF_CONTENT = (2 * SPROF42_PREINLINED - 1) | FEATURES_OF_SOURCES,
    FEATURES_ALL = FEATURES_OF_CONTENT | FEATURE_COMPRESSION | FEATURE_SPLIT,
};

struct vector {
    const char *id, *rule, *file; /* `rule` may be "-" */
    const char *expected;         /* NULL if it has no meaning */
    enum sprof42_format format;
    enum vector_class vector_class;
    uint32_t features;
    unsigned since;
};

struct manifest {
    unsigned version;
    struct vector *vectors; /* sorted by id */
    size_t count;
};

stored_parser manifest_parse;
/* Reads the manifest of the suite in that folder. Returns an exit status. */
int manifest_load(const char *suite, bool required, struct manifest *manifest);

/* NULL for a bit that is no feature. */
const char *feature_name(uint32_t feature);
/* Reads a comma-separated list, or "none" or "-". Returns false for an unknown name. */
bool features_from(const char *list, uint32_t *features);
/* The value of --features; exits on a bad one. */
uint32_t option_features(const char *list);

#endif
