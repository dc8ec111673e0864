/* A table of results as one page, with no script and nothing to fetch. */
#ifndef RUNNER_REPORT_HTML_H
#define RUNNER_REPORT_HTML_H

#include "runner/stored/manifest.h"
#include "runner/stored/notes.h"

/* What the page links failures to. It may be all zeros. */
struct references {
    const char *suite; /* the folder of the manifest */
    struct manifest manifest;
    struct notes llvm; /* for runs without notes of their own */
};

/* Returns an exit status. Without a suite the page only lacks its vectors. */
int references_load(const char *suite, bool required, struct references *references);
void html_print(FILE *stream, const struct run_table *table, const struct references *references);

#endif
