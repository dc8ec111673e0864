/* A table of results: a row per input and a column per run. It is stored with tabs between.
 *
 *     # sprof42 results 1
 *     id            class  rule  old    new
 *     text/minimal  valid  -     crash  pass
 */
#ifndef RUNNER_STORED_TABLE_H
#define RUNNER_STORED_TABLE_H

#include "runner/stored/baseline.h"

#define TABLE_MAX_RUNS 128

struct table_row {
    const char *id, *vector_class, *rule; /* the last two are "-" unless it is a vector */
    /* Of a table's only run, or NULL: what went wrong, and the rule that the output breaks. */
    const char *message, *output_rule;
    uint8_t outcomes[TABLE_MAX_RUNS];
};

/* The stored table has only the name. What is not known is NULL or 0. */
struct table_run {
    const char *name;
    enum mode mode;
    const char *subject, *release, *command;
    unsigned suite;
    const struct notes *notes;      /* that describe this run */
    const struct run_table *source; /* that this run was joined from */
};

struct run_table {
    struct table_run runs[TABLE_MAX_RUNS];
    size_t run_count, count;
    struct table_row *rows; /* sorted by id */
};

/* The first reads a stored table, and the second a run's JSON report. */
bool table_parse(const char *bytes, size_t size, struct run_table *table,
                 struct parse_error *error);
bool report_parse(const char *bytes, size_t size, struct run_table *table,
                  struct parse_error *error);
/* Adds the runs of `from`, which must outlive `into`. False if that makes too many. */
bool table_join(struct run_table *into, const struct run_table *from);
void table_print(FILE *stream, const struct run_table *table);
/* The length of the run's name without a last word that only gives its mode, as in "22 reader". */
size_t table_short_name(const struct table_run *run);

#endif
