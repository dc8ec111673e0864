/* What is known about the runs of a table beyond their outcomes: their commands, and the erratum
 * behind each failure. conformance/matrix/notes.py writes such notes for the releases of LLVM. */
#ifndef RUNNER_STORED_NOTES_H
#define RUNNER_STORED_NOTES_H

#include "runner/stored/document.h"
#include "runner/stored/table.h"

/* Zeroed notes say nothing. Strings from the functions below last as long as the notes. */
struct notes {
    struct json_node root;
};

struct erratum {
    const char *id, *releases, *text;
};

stored_parser notes_parse;
/* Reads the notes on the releases of LLVM. Returns an exit status. */
int notes_load_installed(bool required, struct notes *notes);

/* Fills in what the notes say about the run of that name, and returns whether they know it. */
bool notes_describe(const struct notes *notes, struct table_run *run);
/* The formats that the run of that name was given, as bits `1 << format`. */
uint32_t notes_formats(const struct notes *notes, const char *run);

/* Leave `outcome` 0, or `release` NULL, to find any. */
struct failure {
    const char *input;
    enum mode mode;
    enum run_outcome outcome;
    const char *release;
};

/* Whether the notes have such a failure. If so, `erratum->id` names its cause, or is "". */
bool notes_find(const struct notes *notes, struct failure failure, struct erratum *erratum);
/* Whether a reader's outcome on that vector varies from run to run. */
bool notes_unpredictable(const struct notes *notes, const char *vector);

#endif
