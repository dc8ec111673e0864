#include "runner/stored/document.h"

#include <errno.h>
#include <inttypes.h>
#include <json-c/json.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The offset of the first byte after a byte-order mark and white space. */
static size_t content_start(const char *bytes, size_t size) {
    size_t at = size >= 3 && !memcmp(bytes, BYTE_ORDER_MARK, 3) ? 3 : 0;
    while (at < size && bytes[at] && strchr(" \t\r\n", bytes[at]))
        at++;
    return at;
}

bool document_is_json(const char *bytes, size_t size) {
    size_t at = content_start(bytes, size);
    return at < size && bytes[at] == '{';
}

static size_t line_of(const char *bytes, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += bytes[i] == '\n';
    return line;
}

static void release_value(void *value) {
    json_object_put(value);
}

bool document_parse(const char *bytes, size_t size, struct json_node *root,
                    struct parse_error *error) {
    *root = (struct json_node){.error = error};
    *error = (struct parse_error){0};
    if (size > INT_MAX)
        return parse_fail(error, 0, "found %zu bytes, expected less than 2 GiB of JSON", size);
    size_t start = content_start(bytes, size);
    if (!document_is_json(bytes, size))
        return parse_fail(error, line_of(bytes, start), "expected a JSON object in UTF-8");
    struct json_tokener *tokener = must_have(json_tokener_new());
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    root->value =
        scoped(json_tokener_parse_ex(tokener, bytes + start, (int)(size - start)), release_value);
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    size_t end = start + json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (fault == json_tokener_continue)
        fault = json_tokener_error_parse_eof;
    else if (!fault && end < size)
        fault = json_tokener_error_parse_unexpected;
    return !fault || parse_fail(error, line_of(bytes, end < size ? end : size), "not JSON: %s",
                                json_tokener_error_desc(fault));
}

bool node_ok(const struct json_node *node) {
    return !node->error || !*node->error->message;
}

const char *node_spelling(const struct json_node *node) {
    int flags = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *text = node->value ? json_object_to_json_string_ext(node->value, flags) : NULL;
    return text ? text : "nothing";
}

void node_fail(const struct json_node *node, const char *expected) {
    if (!node->error || !node_ok(node))
        return;
    char path[100] = "", rest[sizeof path];
    for (const struct json_node *step = node; step->parent; step = step->parent) {
        memcpy(rest, path, sizeof rest);
        if (step->key)
            snprintf(path, sizeof path, ".%.20s%.75s", step->key, rest);
        else
            snprintf(path, sizeof path, "[%zu]%.75s", step->index, rest);
    }
    parse_fail(node->error, 0, "%s%sfound %.40s, expected %s", path + !!*path, *path ? ": " : "",
               node_spelling(node), expected);
}

static bool require(const struct json_node *node, enum json_type type, const char *expected) {
    if (!json_object_is_type(node->value, type))
        node_fail(node, expected);
    return node_ok(node) && json_object_is_type(node->value, type);
}

struct json_node node_member(const struct json_node *node, const char *key) {
    struct json_node member = {.error = node->error, .parent = node, .key = key};
    if (require(node, json_type_object, "an object"))
        member.value = json_object_object_get(node->value, key);
    return member;
}

struct json_node node_element(const struct json_node *node, size_t index) {
    struct json_node element = {.error = node->error, .parent = node, .index = index};
    if (require(node, json_type_array, "an array"))
        element.value = json_object_array_get_idx(node->value, index);
    return element;
}

void node_allow(const struct json_node *node, const char *const *keys) {
    if (!require(node, json_type_object, "an object"))
        return;
    struct json_object_iterator at = json_object_iter_begin(node->value);
    struct json_object_iterator end = json_object_iter_end(node->value);
    for (; !json_object_iter_equal(&at, &end); json_object_iter_next(&at)) {
        const char *key = json_object_iter_peek_name(&at);
        if (name_index(keys, key, strlen(key)) < 0) {
            struct json_node member = node_member(node, key);
            node_fail(&member, "no member of that name");
        }
    }
}

size_t node_length(const struct json_node *node) {
    return require(node, json_type_array, "an array") ? json_object_array_length(node->value) : 0;
}

bool node_is_text(const struct json_node *node) {
    return json_object_is_type(node->value, json_type_string);
}

const char *node_text(const struct json_node *node) {
    if (!require(node, json_type_string, "a string"))
        return "";
    const char *text = json_object_get_string(node->value);
    if (strlen(text) == (size_t)json_object_get_string_len(node->value))
        return text;
    node_fail(node, "a string without NUL");
    return "";
}

const char *member_text(const struct json_node *node, const char *key) {
    struct json_node member = node_member(node, key);
    return node_text(&member);
}

uint32_t member_number(const struct json_node *node, const char *key, uint32_t min, uint32_t max) {
    struct json_node member = node_member(node, key);
    bool integer = json_object_is_type(member.value, json_type_int);
    int64_t value = integer ? json_object_get_int64(member.value) : -1;
    if (value >= min && value <= max && node_ok(node))
        return (uint32_t)value;
    node_fail(&member, pool_format(scope, "a number from %" PRIu32 " to %" PRIu32, min, max));
    return 0;
}

uint64_t member_count(const struct json_node *node, const char *key) {
    struct json_node member = node_member(node, key);
    const char *digits = node_is_text(&member) ? node_text(&member) : "";
    errno = 0;
    uint64_t value = strtoull(digits, NULL, 10);
    if (*digits && !digits[strspn(digits, "0123456789")] && !errno)
        return value;
    node_fail(&member, "a decimal number below 2^64 in quotes");
    return 0;
}

unsigned node_choice(const struct json_node *node, const char *const *names, const char *expected) {
    const char *name = node_is_text(node) ? node_text(node) : "";
    int index = name_index(names, name, strlen(name));
    if (index < 0)
        node_fail(node, expected);
    return index < 0 ? 0 : (unsigned)index;
}

unsigned member_choice(const struct json_node *node, const char *key, const char *const *names,
                       const char *expected) {
    struct json_node member = node_member(node, key);
    return node_choice(&member, names, expected);
}
