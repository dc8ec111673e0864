/* Names and globs from the command line. */
#ifndef SAMPLES_PATTERN_H
#define SAMPLES_PATTERN_H

#include <sprof42.h>

#define WILDCARDS "*?[\\"

/* A name or glob as typed. It stands for its MD5, and if it is a decimal number for that hash too.
 */
struct pattern {
    const char *text;
    uint64_t md5, number;
    bool is_number, has_wildcards;
};

struct pattern pattern_of(const char *text);
bool pattern_is(const struct pattern *pattern, uint64_t md5);
/* The whole name must match, as a shell's glob or letter for letter. A hash can match only a
 * pattern without wildcards. */
bool pattern_matches(const struct pattern *pattern, struct sprof42_name name);

#endif
