#include "compat/sizes.h"

#include "runner/profiles/meaning.h"
#include "runner/profiles/random.h"
#include "runner/stored/manifest.h"

#include <inttypes.h>
#include <string.h>

enum {
    PAST_16_BITS = 66000,
    PAST_14_BITS = 17000, /* where a number takes its third byte; for kinds that are slow to read */
    DEEPEST = 1000,       /* that the library reads by default */
    NAME_SIZE = sizeof "f0123456789abcdef",
};

/* Names and counts are scattered, so that compression cannot make a large profile small. */
static uint64_t scattered(uint64_t index, uint64_t bound) {
    return 1 + random_below(&index, bound - 1);
}

static struct sprof42_name name_at(uint32_t index, char text[NAME_SIZE]) {
    snprintf(text, NAME_SIZE, "f%016" PRIx64, scattered(index, UINT64_MAX));
    return sprof42_name_of(text);
}

/* An even discriminator is never taken for a packed probe. */
static struct sprof42_location location_at(uint32_t index) {
    return (struct sprof42_location){1 + index % UINT16_MAX, index / UINT16_MAX * 2};
}

/* With counts of seven bytes and a location of six, the last of 66,000 plain functions lies past
 * 2 MiB, where an offset takes its fourth byte. Small counts keep the other kinds quick to read. */
static void add_functions(struct sprof42_builder *builder, const struct size_kind *kind,
                          uint32_t size) {
    char name[NAME_SIZE];
    struct sprof42_location location =
        kind->features ? location_at(0) : (struct sprof42_location){UINT16_MAX, 1 << 15};
    for (uint32_t i = 0; i < size; i++) {
        uint64_t count = scattered(i, kind->features ? 4096 : UINT64_C(1) << 47);
        if (kind->features & SPROF42_CONTEXTS)
            sprof42_builder_caller(builder, sprof42_name_of("main"), location_at(i));
        sprof42_builder_function(builder, name_at(i, name), count, count);
        sprof42_builder_record(builder, location, count);
        if (kind->features & SPROF42_PROBES)
            sprof42_builder_metadata(builder, scattered(i, UINT64_MAX), 0);
    }
}

static void add_main(struct sprof42_builder *builder, uint64_t total) {
    sprof42_builder_function(builder, sprof42_name_of("main"), total, 1);
}

static void add_records(struct sprof42_builder *builder, const struct size_kind *kind,
                        uint32_t size) {
    (void)kind;
    add_main(builder, (uint64_t)size * (size + 1) / 2);
    for (uint32_t i = 0; i < size; i++)
        sprof42_builder_record(builder, location_at(i), i + 1);
}

/* The symbols themselves are added to the finished profile. */
static void add_targets(struct sprof42_builder *builder, const struct size_kind *kind,
                        uint32_t size) {
    char name[NAME_SIZE];
    add_main(builder, size);
    sprof42_builder_record(builder, location_at(0), size);
    if (kind->features & SPROF42_VTABLES)
        sprof42_builder_vtable_site(builder, location_at(0));
    for (uint32_t i = 0; i < size && !(kind->features & SPROF42_SYMBOLS); i++)
        sprof42_builder_target(builder, name_at(i, name), i + 1);
}

static void add_inlinees(struct sprof42_builder *builder, const struct size_kind *kind,
                         uint32_t size) {
    char name[NAME_SIZE];
    bool nested = kind->largest == DEEPEST;
    add_main(builder, size);
    for (uint32_t i = 0; i < size; i++) {
        sprof42_builder_enter(builder, location_at(i), name_at(i, name), nested ? size - i : 1);
        sprof42_builder_record(builder, location_at(0), 1);
        if (!nested)
            sprof42_builder_leave(builder);
    }
}

static void add_frames(struct sprof42_builder *builder, const struct size_kind *kind,
                       uint32_t size) {
    char name[NAME_SIZE];
    for (uint32_t i = 1; i < size; i++)
        sprof42_builder_caller(builder, name_at(i, name), location_at(i));
    add_records(builder, kind, 1);
}

static void add_long_name(struct sprof42_builder *builder, const struct size_kind *kind,
                          uint32_t size) {
    char *name = pool_allocate(scope, size + 1, 1);
    for (uint32_t i = 0; i < size; i++)
        name[i] = (char)('a' + scattered(i, 26));
    add_records(builder, kind, 1);
    sprof42_builder_target(builder, sprof42_name_of(name), 1);
}

const struct size_kind size_kinds[] = {
    {"functions", "functions", PAST_16_BITS, 0, add_functions},
    {"inlinees", "inlinees in a body", PAST_16_BITS, 0, add_inlinees},
    {"records", "records in a body", PAST_16_BITS, 0, add_records},
    {"targets", "call targets of a record", PAST_16_BITS, 0, add_targets},
    {"depth", "nested inlinees", DEEPEST, 0, add_inlinees},
    {"name", "bytes in a name", PAST_16_BITS, 0, add_long_name},
    {"contexts", "contexts", PAST_14_BITS, SPROF42_CONTEXTS, add_functions},
    {"frames", "frames in a context", DEEPEST, SPROF42_CONTEXTS, add_frames},
    {"checksums", "functions with checksums", PAST_14_BITS, SPROF42_PROBES, add_functions},
    {"vtables", "vtables at a location", PAST_16_BITS, SPROF42_VTABLES, add_targets},
    {"symbols", "listed symbols", PAST_16_BITS, SPROF42_SYMBOLS, add_targets},
    {"packed", "hashed and compressed functions", PAST_14_BITS,
     SPROF42_HASHED | FEATURE_COMPRESSION, add_functions},
    {0},
};

struct input sized_profile(const struct size_kind *kind, uint32_t size,
                           enum sprof42_format format) {
    struct sprof42_builder *builder = sprof42_builder_new(NULL);
    sprof42_builder_features(builder, kind->features);
    kind->build(builder, kind, size);
    struct sprof42_profile *profile;
    enum sprof42_status status = sprof42_builder_finish(builder, &profile);
    char name[NAME_SIZE];
    for (uint32_t i = 0; !status && kind->features & SPROF42_SYMBOLS && i < size; i++)
        status = sprof42_profile_add_symbol(profile, name_at(i, name));
    uint32_t flags =
        kind->features & SPROF42_HASHED ? SPROF42_ENCODE_MD5 | SPROF42_ENCODE_COMPRESS : 0;
    struct input bytes =
        meaning_write(must_have(status ? NULL : profile), format, flags, SPROF42_EXACT);
    sprof42_profile_free(profile);
    return bytes;
}
