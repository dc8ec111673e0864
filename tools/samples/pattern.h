/* Names and globs from the command line. */
#ifndef SAMPLES_PATTERN_H
#define SAMPLES_PATTERN_H

#include <sprof42.h>

/* A name as typed. It stands for its MD5, and if it is a decimal number for that hash too. */
struct typed_name {
    uint64_t md5, number;
    bool is_number;
};

struct typed_name typed_name_of(const char *text, size_t size);
bool typed_name_is(struct typed_name typed, uint64_t md5);

struct pattern {
    const char *text;
    struct typed_name literal;
    bool has_wildcards;
};

struct pattern pattern_of(const char *text);
/* The whole name must match, as a shell's glob or letter for letter. A hash can match only a
 * pattern without wildcards. */
bool pattern_matches(const struct pattern *pattern, struct sprof42_name name);

#endif
