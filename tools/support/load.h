/* From a path to a profile or a list of symbols. */
#ifndef SUPPORT_LOAD_H
#define SUPPORT_LOAD_H

#include "support/files.h"

#include <sprof42.h>

/* The context of the callbacks that narrate() installs. */
struct narrator {
    const char *path;
    const char *activity; /* the label of the progress line; at first the path */
    struct input input;   /* while it is being decoded */
    enum sprof42_tolerance tolerance;
    bool only_looking;                /* warnings and notes are left to `check` */
    const struct sprof42_rule *fixed; /* the last rule whose fix was printed */
};

/* `options` with callbacks that show progress and print findings about `path` on standard error:
 * an error for what the tolerance refuses, a warning for what it lets through, and no notes on
 * form. `narrator` must outlive the result. */
struct sprof42_options narrate(const struct sprof42_options *options, const char *path,
                               struct narrator *narrator);

/* For a command that writes a profile. From now on the warnings about what the tolerance lets
 * through wait, because they may say "repaired" or "accepted" only if the output is written. */
void narration_hold(void);
/* Prints the warnings that wait, and ends the waiting. An error among the findings does so too. */
void narration_settle(bool written);

/* Reads and decodes a file within the tolerance of `options`, narrating. Returns an exit status,
 * and with EXIT_DONE a profile. `info` may be NULL. */
int profile_load(const char *path, const struct sprof42_options *options, struct sprof42_info *info,
                 struct sprof42_profile **out);
/* The same for a file that is only looked at: whatever can be decoded is taken, with a warning if
 * it does not conform. */
int profile_load_any(const char *path, const struct sprof42_options *options,
                     struct sprof42_info *info, struct sprof42_profile **out);

/* sprof42_normalize() that tells its losses, as being about `subject`. Returns an exit status. */
int profile_normalize(struct sprof42_profile *profile, const char *subject,
                      const struct sprof42_options *options);

/* profile_load_any() and profile_normalize() on two files, in two threads. Free both results,
 * whatever the exit status. */
int profile_load_pair(char *const paths[2], const struct sprof42_options *options,
                      struct sprof42_info infos[2], struct sprof42_profile *out[2]);

/* Reads a file for symbol_list_parse(). Says what went wrong and returns an exit status. */
int symbol_list_load(const char *path, void (*on_symbol)(void *context, struct sprof42_name name),
                     void *context);

#endif
