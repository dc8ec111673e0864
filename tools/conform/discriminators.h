/* The rows of discriminators.tsv as questions to a subject, which answers each in JSON. */
#ifndef CONFORM_DISCRIMINATORS_H
#define CONFORM_DISCRIMINATORS_H

#include "runner/run/trials.h"

struct discriminators {
    struct discriminator_row *rows;
    LIST(struct trial) questions;
    size_t row_count;
    unsigned release;
};

/* Set `release` first: it asks about the rows of that LLVM release, or with 0 of the newest. */
stored_parser discriminators_parse;
/* Gives the run those questions, from the table of its suite. Returns an exit status. */
int discriminators_load(struct run *run, unsigned release);

#endif
