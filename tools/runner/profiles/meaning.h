/* What a file means, and whether two mean the same. */
#ifndef RUNNER_PROFILES_MEANING_H
#define RUNNER_PROFILES_MEANING_H

#include "runner/process/scope.h"

enum {
    REMARK_SIZE = 400,
    MAX_BROKEN_RULES = 16,
};

struct remark {
    const struct sprof42_rule *rule; /* NULL if there is none */
    char text[REMARK_SIZE];
};

struct file_meaning {
    struct sprof42_profile *profile; /* NULL if the file cannot be decoded */
    struct sprof42_info info;
    struct remark error,
        form; /* the first finding against conformance, and against canonical form */
    struct remark broken[MAX_BROKEN_RULES]; /* the first such finding of each rule */
    size_t broken_count;
};

/* Decodes whatever has a meaning, conforming or not. An empty file stands for an empty profile,
 * which text has no other way to write; its verdict stays SPROF42_MALFORMED. */
struct file_meaning meaning_read(struct input bytes);
/* What was found against that rule, or NULL if the file keeps it. */
const char *meaning_breaks(const struct file_meaning *meaning, const struct sprof42_rule *rule);
/* The features that a format cannot hold. */
uint32_t beyond_format(enum sprof42_format format);
/* For a worker: calls `each` for every difference but those in `ignore`, and counts them. */
uint64_t meaning_compare(const struct sprof42_profile *a, const struct sprof42_profile *b,
                         uint32_t ignore, void (*each)(void *, const struct sprof42_difference *),
                         void *context);
/* Whether they are equal but for `ignore`. If not, `text` describes the first difference. */
bool meaning_equal(const struct sprof42_profile *expected, const struct sprof42_profile *found,
                   uint32_t ignore, char text[REMARK_SIZE]);
/* Names the item that differs: "main: target foo at 2.1". */
void difference_name(const struct sprof42_difference *difference, char text[REMARK_SIZE]);
/* `data` is NULL if the tolerance does not allow them. */
struct input meaning_write(struct sprof42_profile *profile, enum sprof42_format format,
                           uint32_t flags, enum sprof42_tolerance tolerance);
/* Whether a file in that format could hold the profile, within the tolerance. */
bool format_holds(enum sprof42_format format, struct sprof42_profile *profile,
                  enum sprof42_tolerance tolerance);
/* The same profile with every list in another order. Each call gives the same. */
struct input file_shuffled(struct input file, enum sprof42_format format);
/* The offset of the first byte that differs, or SIZE_MAX. */
size_t first_difference(struct input a, struct input b);

#endif
