#include "runner/conform/expectation.h"

#include "runner/conform/document.h"
#include "support/options.h"

#include <stdlib.h>
#include <string.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LOCATION_KEYS "line", "discriminator"
#define BODY_KEYS "name", "total", "records", "vtable_sites", "checksum", "attributes"

const char *const verdict_names[] = {"conforms", "nonconforming", "unsupported", NULL};

enum verdict verdict_of(enum vector_class vector_class) {
    if (vector_class == VECTOR_UNSUPPORTED)
        return VERDICT_UNSUPPORTED;
    return vector_class >= VECTOR_INVALID ? VERDICT_NONCONFORMING : VERDICT_CONFORMS;
}

struct reading {
    struct sprof42_builder *builder;
    struct sprof42_profile *profile; /* once the builder is finished */
    char *name;                      /* the bytes of the last name that was spelled in hex */
    uint32_t depth;                  /* of the open inlinee */
};

typedef void item_reader(struct reading *reading, const struct node *item);

enum presence {
    OPTIONAL,
    REQUIRED,
};

static void read_list(struct reading *reading, const struct node *owner, const char *key,
                      enum presence presence, item_reader *read_item) {
    struct node list = node_member(owner, key);
    size_t count = list.value || presence == REQUIRED ? node_length(&list) : 0;
    for (size_t i = 0; i < count && node_ok(owner); i++) {
        struct node item = node_element(&list, i);
        read_item(reading, &item);
    }
}

static uint64_t count_in(const struct node *owner, const char *key) {
    struct node member = node_member(owner, key);
    return node_count(&member);
}

static struct sprof42_location location_in(const struct node *owner) {
    struct node line = node_member(owner, "line");
    struct node discriminator = node_member(owner, "discriminator");
    struct sprof42_location location = {.line = node_number(&line, 0, UINT16_MAX)};
    location.discriminator = node_number(&discriminator, 0, UINT32_MAX);
    return location;
}

static struct sprof42_name read_hex(struct reading *reading, const struct node *node) {
    const char *digits = node_text(node);
    size_t size = strlen(digits) / 2;
    free(reading->name);
    reading->name = must_allocate(size + 1, 1);
    for (size_t i = 0; i < size; i++)
        reading->name[i] = (char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
    if (digits[2 * size] || digits[strspn(digits, "0123456789abcdef")] ||
        strlen(reading->name) != size)
        node_fail(node, "pairs of lower-case hexadecimal digits, other than 00");
    return sprof42_name_of(reading->name);
}

/* The result lasts until the next name is read. */
static struct sprof42_name read_name(struct reading *reading, const struct node *node) {
    if (node_is_text(node) || !node->value)
        return sprof42_name_of(node_text(node));
    struct node hex = node_member(node, "hex");
    node_allow(node, KEYS(hex.value ? "hex" : "md5"));
    return hex.value ? read_hex(reading, &hex)
                     : (struct sprof42_name){.md5 = count_in(node, "md5")};
}

static struct sprof42_name name_in(struct reading *reading, const struct node *owner) {
    struct node name = node_member(owner, "name");
    return read_name(reading, &name);
}

static void read_target(struct reading *reading, const struct node *target) {
    node_allow(target, KEYS("name", "count"));
    struct sprof42_name name = name_in(reading, target);
    sprof42_builder_target(reading->builder, name, count_in(target, "count"));
}

static void read_record(struct reading *reading, const struct node *record) {
    node_allow(record, KEYS(LOCATION_KEYS, "count", "targets"));
    struct sprof42_location location = location_in(record);
    sprof42_builder_record(reading->builder, location, count_in(record, "count"));
    read_list(reading, record, "targets", REQUIRED, read_target);
}

static void read_site(struct reading *reading, const struct node *site) {
    node_allow(site, KEYS(LOCATION_KEYS, "vtables"));
    sprof42_builder_vtable_site(reading->builder, location_in(site));
    read_list(reading, site, "vtables", REQUIRED, read_target);
}

static void read_body(struct reading *reading, const struct node *body) {
    read_list(reading, body, "records", REQUIRED, read_record);
    read_list(reading, body, "vtable_sites", OPTIONAL, read_site);
    uint64_t checksum = node_member(body, "checksum").value ? count_in(body, "checksum") : 0;
    struct node attributes = node_member(body, "attributes");
    sprof42_builder_metadata(reading->builder, checksum,
                             attributes.value ? node_number(&attributes, 0, UINT32_MAX) : 0);
}

static void read_inlinee(struct reading *reading, const struct node *inlinee) {
    node_allow(inlinee, KEYS("depth", LOCATION_KEYS, BODY_KEYS));
    struct node member = node_member(inlinee, "depth");
    uint32_t depth = node_number(&member, 1, reading->depth + 1);
    if (!depth)
        return;
    for (; reading->depth >= depth; reading->depth--)
        sprof42_builder_leave(reading->builder);
    reading->depth = depth;
    struct sprof42_location location = location_in(inlinee);
    struct sprof42_name name = name_in(reading, inlinee);
    sprof42_builder_enter(reading->builder, location, name, count_in(inlinee, "total"));
    read_body(reading, inlinee);
}

static void read_caller(struct reading *reading, const struct node *caller) {
    node_allow(caller, KEYS("name", LOCATION_KEYS));
    struct sprof42_name name = name_in(reading, caller);
    sprof42_builder_caller(reading->builder, name, location_in(caller));
}

static void read_function(struct reading *reading, const struct node *function) {
    node_allow(function, KEYS("callers", "head", "timestamp", BODY_KEYS, "inlinees"));
    read_list(reading, function, "callers", OPTIONAL, read_caller);
    struct sprof42_name name = name_in(reading, function);
    uint64_t head = count_in(function, "head");
    sprof42_builder_function(reading->builder, name, count_in(function, "total"), head);
    if (node_member(function, "timestamp").value)
        sprof42_builder_timestamp(reading->builder, count_in(function, "timestamp"));
    read_body(reading, function);
    reading->depth = 0;
    read_list(reading, function, "inlinees", REQUIRED, read_inlinee);
}

static void read_flag(struct reading *reading, const struct node *flag) {
    static const char *const names[] = {"contexts", "fs", "partial", "preinlined", "probes", NULL};
    uint32_t feature = 0;
    features_from(names[node_choice(flag, names, "contexts, fs, partial, preinlined or probes")],
                  &feature);
    sprof42_builder_features(reading->builder, feature);
}

static void read_file(struct reading *reading, const struct node *file) {
    node_allow(file, KEYS("name", "path"));
    struct reading second = {0}; /* holds the path while `reading` holds the name */
    struct node path = node_member(file, "path");
    struct sprof42_name name = name_in(reading, file);
    sprof42_builder_file(reading->builder, name, read_name(&second, &path));
    free(second.name);
}

static void read_symbol(struct reading *reading, const struct node *symbol) {
    if (sprof42_profile_add_symbol(reading->profile, read_name(reading, symbol)))
        node_fail(symbol, "a real name");
}

static struct sprof42_profile *read_profile(const struct node *node) {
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
    free(reading.name);
    if (node_ok(node))
        return reading.profile;
    sprof42_profile_free(reading.profile);
    return NULL;
}

static void read_root(const struct node *root, struct expectation *expectation) {
    node_allow(root, KEYS("schema", "id", "file", "format", "features", "class", "verdict", "rules",
                          "place", "profile"));
    struct node schema = node_member(root, "schema");
    if (schema.value)
        node_number(&schema, 1, 1);
    struct node verdict = node_member(root, "verdict");
    expectation->has_verdict = verdict.value;
    if (verdict.value)
        expectation->verdict = (enum verdict)node_choice(&verdict, verdict_names,
                                                         "conforms, nonconforming or unsupported");
    struct node profile = node_member(root, "profile");
    if (profile.value || expectation->verdict == VERDICT_CONFORMS)
        expectation->profile = read_profile(&profile);
}

bool expectation_parse(const char *bytes, size_t size, struct expectation *expectation,
                       struct parse_error *error) {
    *expectation = (struct expectation){0};
    struct node root;
    if (document_parse(bytes, size, &root, error))
        read_root(&root, expectation);
    document_free(&root);
    return node_ok(&root);
}
