/* A list of known failures:
 *
 *     # sprof42 baseline 1
 *     suite 1
 *     mode reader
 *     text/some-vector crash,misread # a comment
 *     generated/7 bytes 5f0c2a9e11d3b874
 */
#ifndef RUNNER_STORED_BASELINE_H
#define RUNNER_STORED_BASELINE_H

#include "runner/process/outcome.h"
#include "runner/stored/file.h"

enum mode {
    MODE_READER,
    MODE_WRITER,
    MODE_COMPAT,
    MODE_CHECKER,
    MODE_DISCRIMINATORS,
    MODE_PRODUCER,
    MODE_COMPILER,
    MODE_COUNT,
};

extern const char *const mode_names[];

/* Whether the subject gets every vector as it is, and nothing else. */
static inline bool mode_takes_vectors(enum mode mode) {
    return mode == MODE_READER || mode == MODE_CHECKER;
}

struct known_failure {
    const char *id;
    const char *above, *comment; /* the comment lines before it, and the one after it; or NULL */
    uint32_t outcomes;           /* bit `1 << outcome` for each that is expected */
    uint64_t digest;             /* of the changed output that was accepted; 0 accepts any */
};

struct baseline {
    unsigned suite;
    enum mode mode;
    struct known_failure *entries; /* sorted by id */
    size_t count;
    const char *below; /* the comment lines after the last entry, or NULL */
};

stored_parser baseline_parse;
void baseline_print(FILE *stream, const struct baseline *baseline);
/* Writes the names of a set of outcomes with commas between. */
void outcomes_print(FILE *stream, uint32_t outcomes);

#endif
