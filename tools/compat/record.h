/* A folder of recorded outputs, which stands in for the old side of `compat`.
 *
 * Its file `record` gives the version of this layout, of the suite, the format that was fed and,
 * if the command had a decoder, the word `decoded`. Each other format that it was given has a line
 * `reads`. An input has NAME-HASH.out and, if the command could read that back, NAME-HASH.reread;
 * or else an empty NAME-HASH.refused. HASH is the XXH64 of the input, so a changed input finds
 * nothing. */
#ifndef COMPAT_RECORD_H
#define COMPAT_RECORD_H

#include "runner/stored/file.h"

struct record {
    unsigned suite;
    enum sprof42_format feed;
    bool decoded;     /* a decoder wrote the .reread files */
    uint32_t formats; /* the others that the command reads, as bits `1 << format` */
};

/* What a command made of one input. `data` is NULL where it failed. */
struct recording {
    struct input output, reread;
};

stored_parser record_parse;
/* These three return an exit status. */
int record_open(const char *folder, struct record *record);
int record_create(const char *folder);
int record_close(const char *folder, struct record record);

/* For workers. Loading returns false if that input was not recorded. */
bool recording_load(const char *folder, const char *id, struct input in, struct recording *out);
void recording_save(const char *folder, const char *id, struct input in, struct recording made);

#endif
