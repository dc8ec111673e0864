#include "support/json.h"

#include "support/escape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void begin_value(struct json *json, const char *key) {
    if (json->needs_comma)
        fputs(json->needs_line ? "," : ", ", json->stream);
    if (json->needs_line)
        fputc('\n', json->stream);
    if (key) {
        fputc('"', json->stream);
        fputs(key, json->stream);
        fputs("\": ", json->stream);
    }
    json->needs_comma = true;
    json->needs_line = false;
}

static void open_bracket(struct json *json, const char *key, char bracket) {
    begin_value(json, key);
    fputc(bracket, json->stream);
    json->depth++;
    json->needs_comma = false;
}

static void close_bracket(struct json *json, char bracket) {
    if (json->needs_line)
        fputc('\n', json->stream);
    fputc(bracket, json->stream);
    json->depth--;
    json->needs_comma = json->depth > 0;
    json->needs_line = false;
    if (json->depth == 0)
        fputc('\n', json->stream);
}

void json_object(struct json *json, const char *key) {
    open_bracket(json, key, '{');
}

void json_end_object(struct json *json) {
    close_bracket(json, '}');
}

void json_array(struct json *json, const char *key) {
    open_bracket(json, key, '[');
}

void json_end_array(struct json *json) {
    close_bracket(json, ']');
}

void json_line(struct json *json) {
    json->needs_line = true;
}

void json_text(struct json *json, const char *key, const char *text) {
    if (text)
        json_bytes(json, key, text, strlen(text));
    else
        json_null(json, key);
}

void json_bytes(struct json *json, const char *key, const char *bytes, size_t size) {
    json_begin_text(json, key);
    escape_bytes(json->stream, ESCAPE_JSON, bytes, size);
    json_end_text(json);
}

void json_begin_text(struct json *json, const char *key) {
    begin_value(json, key);
    fputc('"', json->stream);
}

void json_end_text(struct json *json) {
    fputc('"', json->stream);
}

void json_number(struct json *json, const char *key, uint64_t value) {
    begin_value(json, key);
    fprintf(json->stream, "%" PRIu64, value);
}

void json_count(struct json *json, const char *key, uint64_t value) {
    begin_value(json, key);
    fprintf(json->stream, "\"%" PRIu64 "\"", value);
}

void json_real(struct json *json, const char *key, double value, int decimals) {
    begin_value(json, key);
    if (isfinite(value))
        fprintf(json->stream, "%.*f", decimals, value);
    else
        fputs("null", json->stream);
}

void json_bool(struct json *json, const char *key, bool value) {
    begin_value(json, key);
    fputs(value ? "true" : "false", json->stream);
}

void json_null(struct json *json, const char *key) {
    begin_value(json, key);
    fputs("null", json->stream);
}
