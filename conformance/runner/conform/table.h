/* A table of results: a row per vector and a column per run, with tabs between.
 *
 *     # sprof42 results 1
 *     id            class  rule  old    new
 *     text/minimal  valid  -     crash  pass
 */
#ifndef RUNNER_CONFORM_TABLE_H
#define RUNNER_CONFORM_TABLE_H

#include "runner/process/outcome.h"
#include "support/lines.h"

#include <stdio.h>

#define TABLE_MAX_RUNS 128

struct table_row {
    const char *id, *vector_class, *rule;
    uint8_t outcomes[TABLE_MAX_RUNS];
};

struct table {
    char *text;
    const char *runs[TABLE_MAX_RUNS];
    size_t run_count, count;
    struct table_row *rows; /* sorted by id */
};

/* Free the result even after a failure. */
bool table_parse(const char *bytes, size_t size, struct table *table, struct parse_error *error);
void table_free(struct table *table);
/* Adds the runs of `from`, which must outlive `into`. False if that makes too many. */
bool table_join(struct table *into, const struct table *from);
void table_print(FILE *stream, const struct table *table);
/* One self-contained page of rules against runs. */
void table_print_html(FILE *stream, const struct table *table);

#endif
