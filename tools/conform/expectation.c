#include "conform/expectation.h"

#include "runner/stored/document.h"
#include "support/options.h"

#include <stdlib.h>
#include <string.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LOCATION_KEYS "line", "discriminator"
#define BODY_KEYS "name", "total", "records", "vtable_sites", "checksum", "attributes"

const char *const verdict_names[] = {"conforms", "nonconforming", "unsupported", NULL};

enum file_verdict verdict_of(enum vector_class vector_class) {
    if (vector_class == VECTOR_UNSUPPORTED)
        return VERDICT_UNSUPPORTED;
    return vector_class >= VECTOR_INVALID ? VERDICT_NONCONFORMING : VERDICT_CONFORMS;
}

struct reading {
    struct sprof42_builder *builder;
    struct sprof42_profile *profile; /* once the builder is finished */
    uint32_t depth;                  /* of the open inlinee */
};

#define REQUIRED true
#define OPTIONAL false

typedef void item_reader(struct reading *reading, const struct json_node *item);

static void read_list(struct reading *reading, const struct json_node *owner, const char *key,
                      bool required, item_reader *read_item) {
    struct json_node list = node_member(owner, key);
    size_t count = list.value || required ? node_length(&list) : 0;
    for (size_t i = 0; i < count && node_ok(owner); i++) {
        struct json_node item = node_element(&list, i);
        read_item(reading, &item);
    }
}

static struct sprof42_location location_in(const struct json_node *owner) {
    struct sprof42_location location = {.line = member_number(owner, "line", 0, UINT16_MAX)};
    location.discriminator = member_number(owner, "discriminator", 0, UINT32_MAX);
    return location;
}

static struct sprof42_name read_hex(const struct json_node *node) {
    const char *digits = node_text(node);
    size_t size = strlen(digits) / 2;
    char *name = pool_allocate(scope, size + 1, 1);
    for (size_t i = 0; i < size; i++)
        name[i] = (char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
    if (digits[2 * size] || digits[strspn(digits, "0123456789abcdef")] || strlen(name) != size)
        node_fail(node, "pairs of lower-case hexadecimal digits, other than 00");
    return sprof42_name_of(name);
}

static struct sprof42_name read_name(const struct json_node *node) {
    if (node_is_text(node) || !node->value)
        return sprof42_name_of(node_text(node));
    struct json_node hex = node_member(node, "hex");
    node_allow(node, KEYS(hex.value ? "hex" : "md5"));
    return hex.value ? read_hex(&hex) : (struct sprof42_name){.md5 = member_count(node, "md5")};
}

static struct sprof42_name name_in(const struct json_node *owner) {
    struct json_node name = node_member(owner, "name");
    return read_name(&name);
}

static void read_target(struct reading *reading, const struct json_node *target) {
    node_allow(target, KEYS("name", "count"));
    struct sprof42_name name = name_in(target);
    sprof42_builder_target(reading->builder, name, member_count(target, "count"));
}

static void read_record(struct reading *reading, const struct json_node *record) {
    node_allow(record, KEYS(LOCATION_KEYS, "count", "targets"));
    struct sprof42_location location = location_in(record);
    sprof42_builder_record(reading->builder, location, member_count(record, "count"));
    read_list(reading, record, "targets", REQUIRED, read_target);
}

static void read_site(struct reading *reading, const struct json_node *site) {
    node_allow(site, KEYS(LOCATION_KEYS, "vtables"));
    sprof42_builder_vtable_site(reading->builder, location_in(site));
    read_list(reading, site, "vtables", REQUIRED, read_target);
}

static void read_body(struct reading *reading, const struct json_node *body) {
    read_list(reading, body, "records", REQUIRED, read_record);
    read_list(reading, body, "vtable_sites", OPTIONAL, read_site);
    uint64_t checksum = node_member(body, "checksum").value ? member_count(body, "checksum") : 0;
    bool has_attributes = node_member(body, "attributes").value;
    sprof42_builder_metadata(reading->builder, checksum,
                             has_attributes ? member_number(body, "attributes", 0, UINT32_MAX) : 0);
}

static void read_inlinee(struct reading *reading, const struct json_node *inlinee) {
    node_allow(inlinee, KEYS("depth", LOCATION_KEYS, BODY_KEYS));
    uint32_t depth = member_number(inlinee, "depth", 1, reading->depth + 1);
    if (!depth)
        return;
    for (; reading->depth >= depth; reading->depth--)
        sprof42_builder_leave(reading->builder);
    reading->depth = depth;
    struct sprof42_location location = location_in(inlinee);
    struct sprof42_name name = name_in(inlinee);
    sprof42_builder_enter(reading->builder, location, name, member_count(inlinee, "total"));
    read_body(reading, inlinee);
}

static void read_caller(struct reading *reading, const struct json_node *caller) {
    node_allow(caller, KEYS("name", LOCATION_KEYS));
    struct sprof42_name name = name_in(caller);
    sprof42_builder_caller(reading->builder, name, location_in(caller));
}

static void read_function(struct reading *reading, const struct json_node *function) {
    node_allow(function, KEYS("callers", "head", "timestamp", BODY_KEYS, "inlinees"));
    read_list(reading, function, "callers", OPTIONAL, read_caller);
    struct sprof42_name name = name_in(function);
    uint64_t head = member_count(function, "head");
    sprof42_builder_function(reading->builder, name, member_count(function, "total"), head);
    if (node_member(function, "timestamp").value)
        sprof42_builder_timestamp(reading->builder, member_count(function, "timestamp"));
    read_body(reading, function);
    reading->depth = 0;
    read_list(reading, function, "inlinees", REQUIRED, read_inlinee);
}

static void read_flag(struct reading *reading, const struct json_node *flag) {
    static const char *const names[] = {"contexts", "fs", "partial", "preinlined", "probes", NULL};
    uint32_t feature = 0;
    features_from(names[node_choice(flag, names, "contexts, fs, partial, preinlined or probes")],
                  &feature);
    sprof42_builder_features(reading->builder, feature);
}

static void read_file(struct reading *reading, const struct json_node *file) {
    node_allow(file, KEYS("name", "path"));
    struct json_node path = node_member(file, "path");
    struct sprof42_name name = name_in(file);
    sprof42_builder_file(reading->builder, name, read_name(&path));
}

static void read_symbol(struct reading *reading, const struct json_node *symbol) {
    if (sprof42_profile_add_symbol(reading->profile, read_name(symbol)))
        node_fail(symbol, "a real name");
}

static struct sprof42_profile *read_profile(const struct json_node *node) {
    struct sprof42_options options = options_default();
    options.tolerance = SPROF42_LOSSY;
    struct reading reading = {.builder = must_have(sprof42_builder_new(&options))};
    node_allow(node, KEYS("flags", "symbols", "files", "functions"));
    read_list(&reading, node, "flags", OPTIONAL, read_flag);
    read_list(&reading, node, "functions", REQUIRED, read_function);
    read_list(&reading, node, "files", OPTIONAL, read_file);
    enum sprof42_status status = sprof42_builder_finish(reading.builder, &reading.profile);
    if (status && node_ok(node))
        parse_fail(node->error, 0, "profile: cannot be built: %s", sprof42_status_text(status));
    read_list(&reading, node, "symbols", OPTIONAL, read_symbol);
    scoped_profile(reading.profile);
    return node_ok(node) ? reading.profile : NULL;
}

static void read_root(const struct json_node *root, struct expectation *expectation) {
    node_allow(root, KEYS("schema", "id", "file", "format", "features", "class", "verdict", "rules",
                          "place", "profile"));
    if (node_member(root, "schema").value)
        member_number(root, "schema", 1, 1);
    expectation->has_verdict = node_member(root, "verdict").value;
    if (expectation->has_verdict)
        expectation->verdict = (enum file_verdict)member_choice(
            root, "verdict", verdict_names, "conforms, nonconforming or unsupported");
    struct json_node profile = node_member(root, "profile");
    if (profile.value || expectation->verdict == VERDICT_CONFORMS)
        expectation->profile = read_profile(&profile);
}

bool expectation_parse(const char *bytes, size_t size, struct expectation *expectation,
                       struct parse_error *error) {
    *expectation = (struct expectation){0};
    struct json_node root;
    if (document_parse(bytes, size, &root, error))
        read_root(&root, expectation);
    return node_ok(&root);
}
