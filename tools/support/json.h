/* A streaming JSON writer, which places the commas and quotes and escapes every string.
 *
 *     struct json json = {.stream = stdout};
 *     json_object(&json, NULL);
 *     json_text(&json, "path", path);
 *     json_end_object(&json);
 *
 * `key` is a constant that needs no escaping. It is NULL in an array and for the outermost value.
 * Closing the outermost object or array ends the line. Write errors stay in the stream. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json {
    FILE *stream;
    unsigned depth;
    bool needs_comma, needs_line;
};

void json_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_array(struct json *json, const char *key);
void json_end_array(struct json *json);
/* Puts the next member, element or closing bracket on a new line. */
void json_line(struct json *json);

/* A NULL `text` is written as null. */
void json_text(struct json *json, const char *key, const char *text);
void json_bytes(struct json *json, const char *key, const char *bytes, size_t size);
/* For a string made of pieces, which the caller writes to the stream with ESCAPE_JSON. */
void json_begin_text(struct json *json, const char *key);
void json_end_text(struct json *json);

void json_number(struct json *json, const char *key, uint64_t value);
/* A sample count or a hash, as a string of digits: many readers round numbers above 2^53. */
void json_count(struct json *json, const char *key, uint64_t value);
/* With that many decimals. Infinity and NaN, which JSON lacks, are written as null. */
void json_real(struct json *json, const char *key, double value, int decimals);
void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);

#endif
