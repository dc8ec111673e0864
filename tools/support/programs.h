/* Opening the program that the options --binary, --symbols and --debug-dir name. */
#ifndef SUPPORT_PROGRAMS_H
#define SUPPORT_PROGRAMS_H

#include "program/include/program.h"
#include "support/growable.h"

struct program_sources {
    LIST(const char *) binaries;
    const char *symbols; /* a list of names, in place of binaries */
    const char *debug_dir;
    bool with_addresses;
};

/* Says what went wrong and returns an exit status. */
int program_load(struct program **program, const struct program_sources *sources);

#endif
