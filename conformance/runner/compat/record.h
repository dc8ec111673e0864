/* A folder of recorded outputs, which stands in for the old side of `compat`.
 *
 * Its file `record` gives the version of this layout, of the suite, the format that was fed and,
 * if the command had a decoder, the word `decoded`.
 * An input has NAME-HASH.out and, if the command could read that back, NAME-HASH.reread; or else
 * an empty NAME-HASH.refused. HASH is the XXH64 of the input, so a changed input finds nothing. */
#ifndef RUNNER_COMPAT_RECORD_H
#define RUNNER_COMPAT_RECORD_H

#include "support/files.h"
#include "support/lines.h"

struct record {
    unsigned suite;
    enum sprof42_format feed;
    bool decoded; /* a decoder wrote the .reread files */
};

/* What a command made of one input. `data` is NULL where it failed. */
struct recording {
    struct input output, reread;
};

bool record_parse(const char *bytes, size_t size, struct record *record, struct parse_error *error);
/* These three return an exit status. */
int record_open(const char *folder, struct record *record);
int record_create(const char *folder);
int record_close(const char *folder, struct record record);

/* For workers. Loading returns false if that input was not recorded. */
bool recording_load(const char *folder, const char *id, struct input in, struct recording *out);
void recording_save(const char *folder, const char *id, struct input in, struct recording made);

#endif
