/* What `conform` writes. Each function returns an exit status. */
#ifndef CONFORM_TASKS_H
#define CONFORM_TASKS_H

#include "runner/run/run.h"

/* The report on a subject. */
int conform_report(const struct run *run);
/* Joins the results of earlier runs. Each path is a report of the kind json or tsv. */
int matrix_write(const struct settings *settings, char **paths, size_t count);
/* Writes the selected vectors into a new or empty folder, as tests for LLVM's test runner, lit. */
int lit_export(const struct settings *settings, const char *folder);

#endif
