/* Parts of a profile as text, for the subcommands that print them. */
#ifndef TOOLS_DESCRIBE_H
#define TOOLS_DESCRIBE_H

#include "support/escape.h"
#include "support/exit.h"
#include "support/json.h"

/* Words of our own, such as the names of features, in command_pool. */
typedef LIST(const char *) word_list;

struct printer {
    FILE *stream;
    const struct sprof42_profile *profile;
    enum escape_style style;
    const struct sprof42_name *names; /* by index, in place of the profile's own; may be NULL */
    size_t longest;                   /* a longer name loses its middle; 0 for no limit */
};

/* A hashed name is its MD5 in decimal. */
void print_name(const struct printer *printer, uint32_t name);
/* The function's name, or its context: "main:3.1 @ foo". */
void print_key(const struct printer *printer, const struct sprof42_view *view,
               const struct sprof42_function *function);
/* "3", or "3.1" with a discriminator. */
void print_location(FILE *stream, struct sprof42_location location);
/* Separated by commas. */
void print_words(FILE *stream, word_list words);
void json_words(struct json *json, const char *key, word_list words);
word_list feature_names(uint32_t features);
void print_features(FILE *stream, uint32_t features);
/* The JSON members "format" and "version". */
void json_format(struct json *json, const struct sprof42_info *info);
/* The JSON members "line" and "discriminator". */
void json_location(struct json *json, struct sprof42_location location);
/* "s" unless there is one. */
const char *plural(uint64_t count);

#endif
