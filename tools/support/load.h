/* From a path to a profile or a list of symbols. */
#ifndef SUPPORT_LOAD_H
#define SUPPORT_LOAD_H

#include "support/series.h"

/* The context of the callbacks that narrate() installs. */
struct narrator {
    const char *path;
    const char *activity; /* the label of the progress line; at first the path */
    struct input *input;  /* while it is being decoded, or NULL */
    enum sprof42_tolerance tolerance;
    bool only_looking;                /* warnings and notes are left to `check` */
    const struct sprof42_rule *fixed; /* the last rule whose fix was printed */
};

/* `options` with callbacks that show progress and print findings about `path` on standard error:
 * an error for what the tolerance refuses, a warning for what it lets through, and no notes on
 * form. `narrator` must outlive the result. */
struct sprof42_options narrate(const struct sprof42_options *options, const char *path,
                               struct narrator *narrator);

/* Tells a loss that the command itself has found. Returns EXIT_FAILED unless it is tolerated. */
int narrate_loss(const struct sprof42_options *options, const char *path, const char *rule_id,
                 const char *message);

/* For a command that writes a profile. From now on the warnings about what the tolerance lets
 * through wait, because they may say "repaired" or "accepted" only if the output is written. */
void narration_hold(void);
/* Prints the warnings that wait, and ends the waiting. An error among the findings does so too. */
void narration_settle(bool written);
/* Adds a line of plain words to those that wait. It is printed only if the output is written. */
void narrate_if_written(const char *format, ...) PRINTF_LIKE(1, 2);

enum load_purpose {
    LOAD_TO_WRITE, /* within the tolerance of the options */
    LOAD_TO_LOOK,  /* whatever can be decoded, with a warning if it does not conform */
};

/* Decodes a file, narrating, and closes it. Returns an exit status, and with EXIT_DONE a profile.
 */
int profile_take(struct opened *opened, const struct sprof42_options *options,
                 enum load_purpose purpose, struct sprof42_info *info,
                 struct sprof42_profile **out);
/* Reads and decodes files to look at. Free every result, whatever the exit status. */
int profiles_look_at(const char *const *paths, size_t count, const struct sprof42_options *options,
                     struct sprof42_info *infos, struct sprof42_profile **out);

/* sprof42_normalize() that tells its losses, as being about `subject`. Returns an exit status. */
int profile_normalize(struct sprof42_profile *profile, const char *subject,
                      const struct sprof42_options *options);

/* Reads a file for symbol_list_parse(). Says what went wrong and returns an exit status. */
int symbol_list_load(const char *path, void (*on_symbol)(void *context, struct sprof42_name name),
                     void *context);

#endif
