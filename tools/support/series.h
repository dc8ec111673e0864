/* The input files of a command, one after another. Other threads, if there are any, check or decode
 * those that come next, and keep their findings until it is their turn. */
#ifndef SUPPORT_SERIES_H
#define SUPPORT_SERIES_H

#include "support/exit.h"
#include "support/files.h"

enum early_work {
    EARLY_NOTHING,
    EARLY_CHECK,
    EARLY_DECODE,
};

struct opened {
    const char *path;
    int error;          /* of input_read() */
    struct input input; /* for the taker to close */

    /* What was done early, if `is_done`. */
    bool is_done;
    _Atomic uint64_t bytes_done;
    enum sprof42_status status;
    struct sprof42_info info;
    struct sprof42_profile *profile;
    struct pool pool;
    LIST(struct sprof42_finding) findings;
};

struct series *series_open(const char *const *paths, size_t count,
                           const struct sprof42_options *options, enum early_work work);
/* It lasts until the next call. */
struct opened *series_next(struct series *series);
void series_close(struct series *series);

/* sprof42_decode(), or without `out` sprof42_check(). If the series was opened for that work, the
 * options must be the same but for their callbacks. */
enum sprof42_status opened_decode(struct opened *opened, const struct sprof42_options *options,
                                  struct sprof42_info *info, struct sprof42_profile **out);

#endif
