/* What a reader says about a file, in the JSON of conformance/expectation.schema.json. */
#ifndef CONFORM_EXPECTATION_H
#define CONFORM_EXPECTATION_H

#include "runner/stored/manifest.h"

enum file_verdict {
    VERDICT_CONFORMS,
    VERDICT_NONCONFORMING,
    VERDICT_UNSUPPORTED,
};

/* Ends with NULL. */
extern const char *const verdict_names[];
enum file_verdict verdict_of(enum vector_class vector_class);

struct expectation {
    bool has_verdict;
    enum file_verdict verdict;
    struct sprof42_profile *profile; /* NULL if the reader refuses the file */
};

bool expectation_parse(const char *bytes, size_t size, struct expectation *expectation,
                       struct parse_error *error);

#endif
