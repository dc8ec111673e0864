/* The rows of discriminators.tsv as questions to a subject, which answers each in JSON. */
#ifndef RUNNER_CONFORM_DISCRIMINATORS_H
#define RUNNER_CONFORM_DISCRIMINATORS_H

#include "support/lines.h"

struct discriminator_row;
struct question;

struct discriminators {
    char *text;
    struct discriminator_row *rows;
    struct question *questions;
    size_t row_count, question_count;
    unsigned release;
};

/* Asks about the rows that hold for an LLVM release, or with 0 for the newest in the table. Free
 * the result even after a failure. */
bool discriminators_parse(const char *bytes, size_t size, unsigned release,
                          struct discriminators *table, struct parse_error *error);
void discriminators_free(struct discriminators *table);

#endif
