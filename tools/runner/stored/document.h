/* Reading JSON. json-c parses it, and these functions walk the result with a sticky error that says
 * where a value is wrong. After the first fault they give zeros and empty strings. */
#ifndef RUNNER_STORED_DOCUMENT_H
#define RUNNER_STORED_DOCUMENT_H

#include "runner/process/scope.h"

struct json_object;

struct json_node {
    struct json_object *value; /* NULL if it is absent or null */
    struct parse_error *error; /* without it a fault is not recorded */
    const struct json_node *parent;
    const char *key; /* NULL for element `index` of an array */
    size_t index;
};

/* Whether the bytes start like a JSON object. */
bool document_is_json(const char *bytes, size_t size);
/* Parses one object. */
bool document_parse(const char *bytes, size_t size, struct json_node *root,
                    struct parse_error *error);

/* Whether nothing was wrong so far, in the whole document. */
bool node_ok(const struct json_node *node);
/* Records "PATH: found VALUE, expected EXPECTED", unless a fault is recorded already. */
void node_fail(const struct json_node *node, const char *expected);

/* The result points to `node`. */
struct json_node node_member(const struct json_node *node, const char *key);
struct json_node node_element(const struct json_node *node, size_t index);
/* Requires an object whose members are all among `keys`, which end with NULL. */
void node_allow(const struct json_node *node, const char *const *keys);

/* Each of these requires its type. */
size_t node_length(const struct json_node *node);
const char *node_text(const struct json_node *node); /* a string without NUL */
/* The index of a string among `names`, which end with NULL. */
unsigned node_choice(const struct json_node *node, const char *const *names, const char *expected);
/* The same for a member of `node`. A count is a 64-bit number in a string. */
const char *member_text(const struct json_node *node, const char *key);
uint32_t member_number(const struct json_node *node, const char *key, uint32_t min, uint32_t max);
uint64_t member_count(const struct json_node *node, const char *key);
unsigned member_choice(const struct json_node *node, const char *key, const char *const *names,
                       const char *expected);

bool node_is_text(const struct json_node *node);
/* The value as JSON without spaces, or "nothing". It lasts as long as the document. */
const char *node_spelling(const struct json_node *node);

#endif
