/* The public builder: checks a producer's arguments, and feeds the builder that readers use. */
#include "model/compaction.h"
#include "model/name_match.h"
#include "model/validate.h"

struct sprof42_builder {
    struct findings findings;
    struct builder builder;
    struct validator validator;
    struct compactor compactor;
    struct sprof42_info info;
    VECTOR(struct sprof42_frame) frames;
    id_list inherited; /* our names, by their index in the profile that was inherited from */
    enum sprof42_status status;
    bool takes_targets; /* the last item was a record, a vtable site or one of their targets */
};

struct sprof42_builder *sprof42_builder_new(const struct sprof42_options *options) {
    struct sprof42_options resolved = options_resolve(options);
    struct sprof42_profile *p = profile_new(&resolved);
    struct sprof42_builder *b = p ? memory_resize(&p->memory, NULL, 0, sizeof *b) : NULL;
    if (!b) {
        sprof42_profile_free(p);
        return NULL;
    }
    *b = (struct sprof42_builder){.validator = {.builder = &b->builder, .info = &b->info},
                                  .compactor = {.builder = &b->builder}};
    findings_init(&b->findings, &resolved, &p->memory);
    /* Repeats and disorder are allowed here, and encoding removes them. */
    b->findings.muted = 1U << SPROF42_CLASS_INVALID | 1U << SPROF42_CLASS_NONCANONICAL;
    builder_init(&b->builder, p, &b->findings);
    return b;
}

static bool public_ok(const struct sprof42_builder *b) {
    return b && !b->status && !b->builder.profile->memory.failed;
}

static bool public_require(struct sprof42_builder *b, bool holds, enum sprof42_status otherwise) {
    if (!holds)
        b->status = otherwise;
    return holds;
}

/* `call` is the public function, and `fault` what is wrong unless the demand `holds`. */
static bool public_demand(struct sprof42_builder *b, bool holds, const char *call,
                          const char *fault) {
    if (!holds)
        report(&b->findings, RULE_BUILDER_CALL, NO_PLACE, "%s() was called %s", call, fault);
    return public_require(b, holds, SPROF42_MISUSE);
}

static bool public_in_body(struct sprof42_builder *b, const char *call) {
    return public_ok(b) &&
           public_demand(b, b->builder.open.path.count > 0, call,
                         "with no function open, expected sprof42_builder_function() first");
}

static bool public_takes_target(struct sprof42_builder *b, const char *call) {
    return public_ok(b) &&
           public_demand(
               b, b->takes_targets, call,
               "out of order, expected it just after a record, a vtable site or a target");
}

/* False if that ran out of memory. */
static bool public_make_room(struct sprof42_builder *b, bool before_target) {
    compactor_make_room(&b->compactor, before_target);
    return public_ok(b);
}

static bool public_location(struct sprof42_builder *b, struct sprof42_location location) {
    if (location.line > MAX_LINE)
        report(&b->findings, RULE_LINE_RANGE, NO_PLACE,
               "line %" PRIu32 " is above the limit of 65535", location.line);
    return public_require(b, location.line <= MAX_LINE, SPROF42_MISUSE);
}

static bool public_name(struct sprof42_builder *b, const char *call, struct sprof42_name name,
                        uint32_t *id) {
    struct sprof42_profile *p = b->builder.profile;
    size_t known = p->names.entries.count, hashed = p->names.hashed,
           size = name.text ? name.size : 0;
    if (!public_require(b, builder_name_fits(&b->builder, size, NO_PLACE), SPROF42_LIMIT) ||
        !public_demand(b, name.text || name.md5, call,
                       "with a hash of 0, expected a name or its MD5") ||
        !public_demand(b, !name.text || !memchr(name.text, 0, size), call,
                       "with a NUL in a name, expected none"))
        return false;
    *id = name_intern(p, name);
    if (*id == known || p->names.hashed < hashed) /* it is new, or has replaced its hash */
        validate_name(&b->validator, *id, NO_PLACE);
    return *id != NONE;
}

static void public_close(struct sprof42_builder *b) {
    b->takes_targets = false;
    if (b->builder.open.path.count == 0)
        return;
    builder_close(&b->builder);
    if (public_ok(b))
        validate_function(&b->validator);
    builder_keep(&b->builder);
    compactor_kept(&b->compactor);
}

void sprof42_builder_caller(struct sprof42_builder *b, struct sprof42_name name,
                            struct sprof42_location location) {
    struct sprof42_frame frame = {.location = location};
    if (public_ok(b) && public_location(b, location) && public_name(b, __func__, name, &frame.name))
        (void)PUSH(&b->builder.profile->memory, b->frames, frame);
}

void sprof42_builder_function(struct sprof42_builder *b, struct sprof42_name name, uint64_t total,
                              uint64_t head) {
    if (!public_ok(b))
        return;
    struct sprof42_profile *p = b->builder.profile;
    struct sprof42_frame leaf = {0};
    uint32_t context = NONE;
    public_close(b);
    if (!public_name(b, __func__, name, &leaf.name))
        return;
    if ((b->frames.count > 0 || p->declared & SPROF42_CONTEXTS) &&
        PUSH(&p->memory, b->frames, leaf) &&
        public_require(b, builder_frames_fit(&b->builder, b->frames.count, NO_PLACE),
                       SPROF42_LIMIT))
        context = context_intern(p, b->frames.at, b->frames.count);
    b->frames.count = 0;
    builder_begin(&b->builder, context, head);
    builder_enter(&b->builder, leaf.location, leaf.name, total, NO_PLACE);
    compactor_entered(&b->compactor);
}

void sprof42_builder_enter(struct sprof42_builder *b, struct sprof42_location location,
                           struct sprof42_name name, uint64_t total) {
    uint32_t id;
    if (!public_in_body(b, __func__) || !public_location(b, location) ||
        !public_name(b, __func__, name, &id) || !public_make_room(b, false))
        return;
    public_require(b, builder_enter(&b->builder, location, id, total, NO_PLACE), SPROF42_LIMIT);
    compactor_entered(&b->compactor);
    b->takes_targets = false;
}

void sprof42_builder_leave(struct sprof42_builder *b) {
    if (!public_ok(b) ||
        !public_demand(b, b->builder.open.path.count > 1, __func__,
                       "with no inlinee open, expected sprof42_builder_enter() first"))
        return;
    builder_leave(&b->builder);
    compactor_left(&b->compactor);
    b->takes_targets = false;
}

static void public_record(struct sprof42_builder *b, const char *call,
                          struct sprof42_location location, uint64_t count, enum record_list list) {
    if (!public_in_body(b, call) || !public_location(b, location) || !public_make_room(b, false))
        return;
    builder_record(&b->builder, location, count, list, NO_PLACE);
    b->takes_targets = true;
}

void sprof42_builder_record(struct sprof42_builder *b, struct sprof42_location location,
                            uint64_t count) {
    public_record(b, __func__, location, count, BODY_RECORDS);
}

void sprof42_builder_vtable_site(struct sprof42_builder *b, struct sprof42_location location) {
    public_record(b, __func__, location, 0, VTABLE_SITES);
}

void sprof42_builder_target(struct sprof42_builder *b, struct sprof42_name name, uint64_t count) {
    uint32_t id;
    if (public_takes_target(b, __func__) && public_name(b, __func__, name, &id) &&
        public_make_room(b, true))
        builder_target(&b->builder, id, count, NO_PLACE);
}

void sprof42_builder_metadata(struct sprof42_builder *b, uint64_t checksum, uint32_t attributes) {
    if (!public_in_body(b, __func__))
        return;
    builder_instance(&b->builder)->checksum = checksum;
    builder_instance(&b->builder)->attributes = attributes;
}

void sprof42_builder_file(struct sprof42_builder *b, struct sprof42_name name,
                          struct sprof42_name path) {
    uint32_t id;
    if (!public_ok(b) ||
        !public_demand(b, path.text && !memchr(path.text, 0, path.size), __func__,
                       "with a hash or a NUL in the path, expected plain text") ||
        !public_require(b, builder_name_fits(&b->builder, path.size, NO_PLACE), SPROF42_LIMIT) ||
        !public_name(b, __func__, name, &id))
        return;
    struct sprof42_profile *p = b->builder.profile;
    sources_set_file(&p->memory, &p->sources, id,
                     table_intern(&p->memory, &p->sources.paths, path));
}

void sprof42_builder_timestamp(struct sprof42_builder *b, uint64_t timestamp) {
    if (!public_in_body(b, __func__))
        return;
    struct sprof42_profile *p = b->builder.profile;
    uint32_t name = p->store.instances.at[b->builder.function.instance].name;
    sources_add_timestamp(&p->memory, &p->sources, name, timestamp);
}

static void public_forget_unused_files(struct sprof42_profile *p) {
    byte_list used = {0};
    mark_used_names(p, &p->store, true, &used);
    sources_keep_files(&p->memory, &p->sources, &used);
    RELEASE(&p->memory, used);
}

void sprof42_builder_features(struct sprof42_builder *b, uint32_t features) {
    if (b)
        b->builder.profile->declared |= features & (SPROF42_CONTEXTS | SPROF42_PROBES | SPROF42_FS |
                                                    SPROF42_PARTIAL | SPROF42_PREINLINED);
}

void sprof42_builder_inherit(struct sprof42_builder *b, const struct sprof42_profile *from,
                             uint32_t drop) {
    if (!public_ok(b))
        return;
    struct sprof42_profile *p = b->builder.profile;
    p->declared |= from->declared & ~(drop & PUBLIC_FEATURES);
    /* A changed copy is about as large as its source, and is added up more cheaply at the end. */
    b->compactor.leeway = 2 * store_size(&from->store);
    for (uint32_t i = 0; i < from->symbols.entries.count && !(drop & SPROF42_SYMBOLS); i++)
        table_intern(&p->memory, &p->symbols, table_get(&from->symbols, i));
    b->inherited.count = 0;
    for (uint32_t i = 0; i < from->names.entries.count && public_ok(b); i++) {
        uint32_t id = NONE;
        if (!(drop & SPROF42_HASHED && name_is_hashed(from, i)))
            public_name(b, __func__, table_get(&from->names, i), &id);
        (void)PUSH(&p->memory, b->inherited, id);
    }
}

void sprof42_builder_inherited_target(struct sprof42_builder *b, uint32_t name, uint64_t count) {
    if (public_takes_target(b, __func__) &&
        public_demand(b, name < b->inherited.count && b->inherited.at[name] != NONE, __func__,
                      "with a name that was not inherited") &&
        public_make_room(b, true))
        builder_target(&b->builder, b->inherited.at[name], count, NO_PLACE);
}

enum sprof42_status sprof42_builder_finish(struct sprof42_builder *b,
                                           struct sprof42_profile **out) {
    *out = NULL;
    if (!b)
        return SPROF42_NO_MEMORY;
    struct sprof42_profile *p = b->builder.profile;
    if (public_ok(b) &&
        public_demand(
            b, b->frames.count == 0, __func__,
            "after sprof42_builder_caller(), expected sprof42_builder_function() between them")) {
        public_close(b);
        builder_finish(&b->builder);
        if (p->sources.known_files)
            public_forget_unused_files(p);
    }
    /* An empty builder is how a merge starts, so that is no finding. */
    validate_profile(&b->validator, b->status || b->info.functions == 0);
    findings_close(&b->findings);
    enum sprof42_status status = p->memory.failed ? SPROF42_NO_MEMORY : b->status;
    validator_free(&b->validator);
    builder_free(&b->builder);
    RELEASE(&p->memory, b->frames);
    RELEASE(&p->memory, b->compactor.open);
    RELEASE(&p->memory, b->inherited);
    memory_free(&p->memory, b, sizeof *b);
    if (status)
        sprof42_profile_free(p);
    else
        *out = p;
    return status;
}
