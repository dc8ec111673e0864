/* `conform --matrix`, which joins the results of earlier runs. */
#ifndef RUNNER_CONFORM_MATRIX_H
#define RUNNER_CONFORM_MATRIX_H

#include "runner/run/settings.h"

/* Each path is a report of the kind json or tsv. Returns an exit status. */
int matrix_write(const struct settings *settings, char **paths, size_t count);

#endif
