/* Bytes to a profile: SPEC.md sections 3 and 4. Each production of the grammar has one function.
 * The first fault sticks. After it every read gives 0 and every loop ends. */
#include "raw102.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    const uint8_t *data;
    size_t size, position;
    struct raw102_profile *profile;
    struct raw102_result result;
};

static bool ok(const struct reader *r) {
    return r->result.status == RAW102_OK;
}

static void refuse(struct reader *r, enum raw102_status status, const char *rule, size_t offset,
                   const char *format, ...) {
    if (!ok(r))
        return;
    r->result = (struct raw102_result){.status = status, .rule = rule, .offset = offset};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->result.message, sizeof r->result.message, format, arguments);
    va_end(arguments);
}

/* Returns the list of `count` items with room for one more, or as it was if memory runs out. Lists
 * grow as they are read, so a count that the file merely claims takes no memory. */
static void *grow(struct reader *r, void *items, size_t count, size_t item_size) {
    bool full = (count & (count - 1)) == 0; /* the room is always 0 or a power of two */
    void *grown = full ? realloc(items, (count ? 2 * count : 1) * item_size) : items;
    if (!grown)
        refuse(r, RAW102_NO_VERDICT, NULL, r->position, "out of memory");
    return grown ? grown : items;
}

/* ---- Section 3: notation and detection ---- */

/* Seven bits a byte, lowest first. The top bit says that another byte follows. */
static uint64_t read_uleb(struct reader *r, const char *field) {
    size_t start = r->position;
    uint64_t value = 0;
    for (unsigned shift = 0; ok(r) && r->position < r->size; shift += 7) {
        uint8_t byte = r->data[r->position++];
        if (shift == 63 && byte > 1) {
            refuse(r, RAW102_NONCONFORMING, "NUM-OVERFLOW", start,
                   "%s has 0x%02x as its tenth byte, expected 0 or 1", field, byte);
            return 0;
        }
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    refuse(r, RAW102_NONCONFORMING, "FILE-TRUNCATED", start, "the file ends, expected %s", field);
    return 0;
}

static uint64_t read_at_most(struct reader *r, const char *field, uint64_t most, const char *rule) {
    size_t start = r->position;
    uint64_t value = read_uleb(r, field);
    if (value > most)
        refuse(r, RAW102_NONCONFORMING, rule, start, "%s is %" PRIu64 ", expected at most %" PRIu64,
               field, value, most);
    return ok(r) ? value : 0;
}

/* Each field takes a byte or more, so the bytes left bound the count of a list. */
static size_t read_count(struct reader *r, const char *field, size_t fields_per_item) {
    size_t start = r->position;
    uint64_t count = read_uleb(r, field);
    size_t room = (r->size - r->position) / fields_per_item;
    if (count > room)
        refuse(r, RAW102_NONCONFORMING, "FILE-TRUNCATED", start,
               "%s is %" PRIu64 ", but the bytes left hold at most %zu", field, count, room);
    return ok(r) ? (size_t)count : 0;
}

/* Point 1: the magic. It is a number like any other, so "SPROF42" is not seen in the bytes. Its
 * lowest byte tells raw files from LLVM's other binary formats. */
static void read_magic(struct reader *r) {
    uint64_t magic = read_uleb(r, "magic");
    if (magic >> 8 != RAW102_MAGIC >> 8)
        refuse(r, RAW102_NONCONFORMING, "FILE-FORMAT", 0,
               "the magic is 0x%" PRIx64 ", expected 0x%" PRIx64, magic, RAW102_MAGIC);
    else if (magic != RAW102_MAGIC)
        refuse(r, RAW102_NO_VERDICT, "FILE-VERSION", 0,
               "the format byte is 0x%02" PRIx64 ", and only 0xff is read here", magic & 0xff);
}

/* Point 2: the version. Another version has another layout, so nothing after it can be judged. */
static void read_version(struct reader *r) {
    size_t start = r->position;
    uint64_t version = read_uleb(r, "version");
    if (version != RAW102_VERSION)
        refuse(r, RAW102_NO_VERDICT, "FILE-VERSION", start,
               "the version is %" PRIu64 ", and only 102 is read here", version);
}

/* ---- Section 4: raw binary ---- */

static struct raw102_name *read_name(struct reader *r) {
    const uint8_t *start = r->data + r->position;
    const uint8_t *nul = memchr(start, 0, r->size - r->position);
    size_t length = nul ? (size_t)(nul - start) : 0;
    if (!nul)
        refuse(r, RAW102_NONCONFORMING, "FILE-TRUNCATED", r->position,
               "the file ends, expected the NUL after a name");
    if (length > RAW102_MAX_NAME)
        refuse(r, RAW102_NO_VERDICT, "LIMIT-NAME", r->position,
               "a name has %zu bytes, above the limit of %d", length, RAW102_MAX_NAME);
    struct raw102_name *name = ok(r) ? grow(r, NULL, 0, sizeof *name + length + 1) : NULL;
    if (name) {
        *name = (struct raw102_name){.offset = r->position};
        memcpy(name->text, start, length + 1);
        r->position += length + 1;
    }
    return name;
}

/* names = name_count (name)[name_count] */
static void read_names(struct reader *r) {
    struct raw102_profile *profile = r->profile;
    size_t count = read_count(r, "name_count", 1);
    while (profile->name_count < count && ok(r)) {
        profile->names = grow(r, profile->names, profile->name_count, sizeof(void *));
        if (ok(r))
            profile->names[profile->name_count++] = read_name(r);
    }
}

static struct raw102_name *read_name_index(struct reader *r) {
    size_t start = r->position;
    uint64_t index = read_uleb(r, "name_index");
    if (index >= r->profile->name_count)
        refuse(r, RAW102_NONCONFORMING, "NAME-INDEX", start,
               "name_index is %" PRIu64 ", expected less than %zu", index, r->profile->name_count);
    if (!ok(r))
        return NULL;
    r->profile->names[index]->used = true;
    return r->profile->names[index];
}

static struct raw102_location read_location(struct reader *r) {
    struct raw102_location location;
    location.line = (uint16_t)read_at_most(r, "line", UINT16_MAX, "LINE-RANGE");
    location.discriminator = (uint32_t)read_at_most(r, "discriminator", UINT32_MAX, "NUM-RANGE");
    return location;
}

/* record = line discriminator count target_count (name_index count)[target_count] */
static void read_record(struct reader *r, struct raw102_record *record) {
    *record = (struct raw102_record){.offset = r->position};
    record->location = read_location(r);
    record->count = read_uleb(r, "count");
    size_t count = read_count(r, "target_count", 2);
    while (record->target_count < count && ok(r)) {
        record->targets = grow(r, record->targets, record->target_count, sizeof *record->targets);
        if (!ok(r))
            return;
        struct raw102_target *target = &record->targets[record->target_count++];
        target->offset = r->position;
        target->name = read_name_index(r);
        target->count = read_uleb(r, "count");
    }
}

static void read_inlinee(struct reader *r, struct raw102_inlinee *inlinee, int depth);

/* body = name_index total record_count (record)[record_count]
 *        inlinee_count (inlinee)[inlinee_count] */
static void read_body(struct reader *r, struct raw102_body *body, int depth) {
    *body = (struct raw102_body){.name = read_name_index(r)};
    body->total = read_uleb(r, "total");

    size_t count = read_count(r, "record_count", 4);
    while (body->record_count < count && ok(r)) {
        body->records = grow(r, body->records, body->record_count, sizeof *body->records);
        if (ok(r))
            read_record(r, &body->records[body->record_count++]);
    }
    count = read_count(r, "inlinee_count", 6);
    while (body->inlinee_count < count && ok(r)) {
        body->inlinees = grow(r, body->inlinees, body->inlinee_count, sizeof *body->inlinees);
        if (ok(r))
            read_inlinee(r, &body->inlinees[body->inlinee_count++], depth + 1);
    }
}

/* inlinee = line discriminator body */
static void read_inlinee(struct reader *r, struct raw102_inlinee *inlinee, int depth) {
    inlinee->offset = r->position;
    inlinee->location = read_location(r);
    if (depth > RAW102_MAX_DEPTH)
        refuse(r, RAW102_NO_VERDICT, "LIMIT-DEPTH", inlinee->offset,
               "an inlinee is %d deep, above the limit of %d", depth, RAW102_MAX_DEPTH);
    read_body(r, &inlinee->body, depth);
}

/* function = head body
 * Point 3: head samples only at top level. Version 101 had a head count inside every body. Version
 * 102 moved it in front of the body, where an inlinee has its location instead. */
static void read_function(struct reader *r, struct raw102_function *function) {
    function->offset = r->position;
    function->head = read_uleb(r, "head");
    read_body(r, &function->body, 0);
}

/* Nothing counts the functions: they run to the end of the file. */
static void read_functions(struct reader *r) {
    struct raw102_profile *p = r->profile;
    while (r->position < r->size && ok(r)) {
        p->functions = grow(r, p->functions, p->function_count, sizeof *p->functions);
        if (ok(r))
            read_function(r, &p->functions[p->function_count++]);
    }
}

/* The canonical table has only the names that are in use, so the others go and these move up. */
static void drop_unused_names(struct raw102_profile *profile) {
    size_t kept = 0;
    for (size_t i = 0; i < profile->name_count; i++) {
        struct raw102_name *name = profile->names[i];
        name->index = kept;
        if (name->used)
            profile->names[kept++] = name;
        else
            free(name);
    }
    profile->name_count = kept;
}

/* raw = magic version names (function)* */
struct raw102_result raw102_read(const uint8_t *data, size_t size, struct raw102_profile *profile) {
    struct reader r = {.data = data, .size = size, .profile = profile};
    *profile = (struct raw102_profile){0};
    if (size == 0)
        return (struct raw102_result){RAW102_NONCONFORMING, "FILE-EMPTY", 0, "the file is empty"};
    read_magic(&r);
    read_version(&r);
    read_names(&r);
    read_functions(&r);
    if (ok(&r))
        r.result = raw102_sort(profile);
    if (ok(&r))
        drop_unused_names(profile);
    else
        raw102_free(profile);
    return r.result;
}

static void free_body(struct raw102_body *body) {
    for (size_t i = 0; i < body->record_count; i++)
        free(body->records[i].targets);
    for (size_t i = 0; i < body->inlinee_count; i++)
        free_body(&body->inlinees[i].body);
    free(body->records);
    free(body->inlinees);
}

void raw102_free(struct raw102_profile *profile) {
    for (size_t i = 0; i < profile->name_count; i++)
        free(profile->names[i]);
    for (size_t i = 0; i < profile->function_count; i++)
        free_body(&profile->functions[i].body);
    free(profile->names);
    free(profile->functions);
    *profile = (struct raw102_profile){0};
}
