/* Parts of a profile as text, for the subcommands that print them. */
#ifndef TOOLS_DESCRIBE_H
#define TOOLS_DESCRIBE_H

#include "support/escape.h"
#include "support/json.h"

#include <sprof42.h>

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
/* The names of the features, separated by commas. */
void print_features(FILE *stream, uint32_t features);
/* The JSON members "format" and "version". */
void json_format(struct json *json, const struct sprof42_info *info);
/* An array of the names of the features. */
void json_features(struct json *json, const char *key, uint32_t features);
/* The JSON members "line" and "discriminator". */
void json_location(struct json *json, struct sprof42_location location);
/* "s" unless there is one. */
const char *plural(uint64_t count);

#endif
