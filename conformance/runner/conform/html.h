/* A table of results as one page, with no script and nothing to fetch. */
#ifndef RUNNER_CONFORM_HTML_H
#define RUNNER_CONFORM_HTML_H

#include "runner/conform/notes.h"
#include "runner/stored/manifest.h"

/* What the page links failures to. It may be all zeros. */
struct references {
    const char *suite; /* the folder of the manifest */
    struct manifest manifest;
    struct notes llvm; /* for runs without notes of their own */
};

void html_print(FILE *stream, const struct table *table, const struct references *references);

#endif
