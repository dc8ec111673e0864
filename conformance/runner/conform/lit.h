/* The vectors as tests of llvm-profdata for LLVM's test runner, lit. */
#ifndef RUNNER_CONFORM_LIT_H
#define RUNNER_CONFORM_LIT_H

#include "runner/run/settings.h"

/* Writes the selected vectors into a new or empty folder. Returns an exit status. */
int lit_export(const struct settings *settings, const char *folder);

#endif
