/* What must hold between a profile and the files written from it. */
#include "oracle/oracle.h"

#include <string.h>

#define NOT_STRICT                                                                                 \
    (BIT(SPROF42_CLASS_MALFORMED) | BIT(SPROF42_CLASS_INVALID) | BIT(SPROF42_CLASS_NONCANONICAL))
#define METADATA (SPROF42_PROBES | SPROF42_ATTRIBUTES)
#define FLAGS                                                                                      \
    (SPROF42_CONTEXTS | SPROF42_PROBES | SPROF42_FS | SPROF42_PARTIAL | SPROF42_PREINLINED)

static const struct target targets[] = {
    {"to text", SPROF42_TEXT, 0},
    {"to raw102", SPROF42_RAW102, 0},
    {"to raw103", SPROF42_RAW103, 0},
    {"to gcov1", SPROF42_GCOV1, 0},
    {"to gcov2", SPROF42_GCOV2, 0},
    {"to gcov3", SPROF42_GCOV3, 0},
    {"to ext104", SPROF42_EXT104, 0},
    {"to ext103", SPROF42_EXT103, 0},
    {"to ext103 --md5", SPROF42_EXT103, SPROF42_ENCODE_MD5},
    {"to ext103 --split", SPROF42_EXT103, SPROF42_ENCODE_SPLIT},
    {"to ext103 --compress --fs --partial", SPROF42_EXT103,
     SPROF42_ENCODE_COMPRESS | SPROF42_ENCODE_FS | SPROF42_ENCODE_PARTIAL},
};

struct output {
    void *data;
    size_t size;
};

static enum sprof42_status encode(struct sprof42_profile *profile, struct target target,
                                  struct watch *watch, struct output *output) {
    enum sprof42_status status = sprof42_encode(profile, target.format, target.flags,
                                                &watch->options, &output->data, &output->size);
    REQUIRE(status == SPROF42_OK || status == SPROF42_REFUSED);
    REQUIRE((status == SPROF42_OK) == (output->data != NULL));
    if (status == SPROF42_REFUSED)
        REQUIRE(watch->classes & (BIT(SPROF42_CLASS_LOSS) | BIT(SPROF42_CLASS_PORTABILITY)));
    return status;
}

static void release(struct output output) {
    struct watch watch;
    watch_start(&watch, SPROF42_EXACT);
    if (output.data)
        watch.options.reallocate(watch.options.allocator, output.data, output.size, 0);
}

static bool holds(struct output output, const void *data, size_t size) {
    return output.size == size && memcmp(output.data, data, size) == 0;
}

static struct sprof42_profile *read_back(struct output output, struct target target,
                                         const struct sprof42_consumer *consumer, bool canonical) {
    struct watch watch;
    struct sprof42_info info;
    struct sprof42_profile *profile;
    watch_start(&watch, SPROF42_EXACT);
    watch_unlimited(&watch);
    REQUIRE(sprof42_decode(output.data, output.size, &watch.options, &info, &profile) ==
            SPROF42_OK);
    REQUIRE(info.format == target.format);
    REQUIRE(!consumer || sprof42_consumer_reads(consumer, &info));
    if (canonical) {
        REQUIRE(!(watch.classes & NOT_STRICT));
        REQUIRE(!watch.excused);
        require_canonical_order(profile, oracle_family_of(target.format) == SPROF42_GCOV2);
    }
    return profile;
}

static struct output rewrite(struct sprof42_profile *profile, struct target target) {
    struct watch watch;
    struct output output;
    watch_start(&watch, SPROF42_EXACT);
    watch_unlimited(&watch);
    REQUIRE(encode(profile, target, &watch, &output) == SPROF42_OK);
    return output;
}

static bool has_real_name(const struct sprof42_profile *profile) {
    for (uint32_t i = 0, count = (uint32_t)sprof42_profile_view(profile).name_count; i < count; i++)
        if (sprof42_profile_name(profile, i).text)
            return true;
    return false;
}

static bool has_top_level_checksum(const struct sprof42_profile *profile) {
    struct sprof42_view view = sprof42_profile_view(profile);
    for (size_t i = 0; i < view.function_count; i++)
        if (view.instances[view.functions[i].instance].checksum)
            return true;
    return false;
}

static void require_fixed_point(struct sprof42_profile *decoded, struct target target,
                                struct output first, bool from_real_names) {
    struct output second = rewrite(decoded, target);
    if (from_real_names && sprof42_profile_view(decoded).features & SPROF42_HASHED) {
        /* The first pass kept the order of the real names, which the second no longer knows. */
        struct sprof42_profile *hashed = read_back(second, target, NULL, true);
        struct output third = rewrite(hashed, target);
        REQUIRE(holds(third, second.data, second.size));
        release(third);
        sprof42_profile_free(hashed);
    } else {
        REQUIRE(holds(second, first.data, first.size));
    }
    release(second);
}

enum sprof42_status oracle_convert(struct sprof42_profile *profile, struct target target,
                                   struct watch *watch, uint32_t trusted) {
    oracle_step(target.name);
    bool extensible = oracle_family_of(target.format) == SPROF42_EXT103;
    bool lossy = watch->options.tolerance == SPROF42_LOSSY;
    uint32_t kept = trusted & (lossy ? sprof42_format_facts(target.format)->features : UINT32_MAX);
    uint32_t flags = sprof42_profile_view(profile).features |
                     (target.flags & SPROF42_ENCODE_FS ? SPROF42_FS : 0) |
                     (target.flags & SPROF42_ENCODE_PARTIAL ? SPROF42_PARTIAL : 0);
    /* In a context profile, the extensible format has no place for an inlinee's metadata. */
    if (lossy && flags & SPROF42_CONTEXTS && extensible)
        kept &= ~(uint32_t)METADATA;
    /* Only such a checksum makes text probe-based. */
    if (lossy && target.format == SPROF42_TEXT && !has_top_level_checksum(profile))
        kept &= ~(uint32_t)SPROF42_PROBES;
    bool from_real_names = has_real_name(profile);
    struct meaning before = meaning_of(profile, kept);
    struct output output;
    enum sprof42_status status = encode(profile, target, watch, &output);
    if (status != SPROF42_OK) {
        meaning_same(before, (struct meaning){0});
        return status;
    }
    REQUIRE(lossy || !(watch->classes & BIT(SPROF42_CLASS_LOSS)));
    REQUIRE(!before.saturated || watch->saturated || watch->checksum_conflict);

    bool canonical = !watch->options.consumer && !(target.flags & SPROF42_ENCODE_PRESERVE);
    struct sprof42_profile *decoded = read_back(output, target, watch->options.consumer, canonical);
    bool same = meaning_same(before, meaning_of(decoded, kept));
    REQUIRE(same || watch->checksum_conflict || watch->adapted);
    REQUIRE(!watch->adapted ||
            (watch->options.consumer && !(target.flags & SPROF42_ENCODE_PRESERVE)));
    REQUIRE(lossy || !((flags ^ sprof42_profile_view(decoded).features) & FLAGS & trusted));
    if (canonical)
        require_fixed_point(decoded, target, output, from_real_names);
    sprof42_profile_free(decoded);
    release(output);
    return status;
}

static enum sprof42_status try_target(const struct reading *reading, struct target target,
                                      enum sprof42_tolerance tolerance,
                                      const struct sprof42_consumer *consumer) {
    struct watch watch;
    watch_reading(&watch, tolerance, reading->size);
    watch.options.consumer = consumer;
    struct sprof42_profile *profile = oracle_decode(reading, SPROF42_LOSSY);
    /* Which of two repeated bodies gives its metadata is for the vectors to pin down. */
    bool conforms = reading->info.verdict == SPROF42_OK;
    enum sprof42_status status =
        oracle_convert(profile, target, &watch, conforms ? UINT32_MAX : ~(uint32_t)METADATA);
    sprof42_profile_free(profile);
    return status;
}

static void try_preserving(const struct reading *reading) {
    if (reading->info.format == SPROF42_TEXT || reading->inflated || reading->watch.padded)
        return;
    struct target own = {"preserve", reading->info.format, SPROF42_ENCODE_PRESERVE};
    struct sprof42_profile *profile = oracle_decode(reading, SPROF42_EXACT);
    oracle_step(own.name);
    struct output output = rewrite(profile, own);
    REQUIRE(holds(output, reading->data, reading->size));
    release(output);
    sprof42_profile_free(profile);
}

/* A conforming file passes --strict exactly when converting it to its own format gives it back. */
static void try_giving_back(const struct reading *reading) {
    struct target own = {"give back", reading->info.format, 0};
    struct sprof42_profile *profile = oracle_decode(reading, SPROF42_EXACT);
    if (oracle_is_split(profile) && !(reading->info.features & SPROF42_CONTEXTS))
        own.flags = SPROF42_ENCODE_SPLIT;
    oracle_step(own.name);
    struct output output = rewrite(profile, own);
    struct likeness likeness =
        spelling_compare(&reading->info, reading->data, reading->size, output.data, output.size);
    bool passes_strict = !(reading->watch.classes & NOT_STRICT);
    bool given_back = !likeness.difference;
    oracle_step(given_back ? own.name : likeness.difference);
    REQUIRE(!passes_strict || given_back || reading->watch.excused);
    REQUIRE(!given_back || passes_strict || likeness.loose);
    release(output);
    sprof42_profile_free(profile);
}

void oracle_conversions(const struct reading *reading) {
    enum {
        FOR_CONSUMER = COUNT_OF(targets),
        IN_ORDER,
        PRESERVED,
        GIVEN_BACK,
        TRIALS,
    };
    uint64_t hash = oracle_hash(1, reading->data, reading->size);
    bool conforms = reading->info.verdict == SPROF42_OK;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (!oracle_chosen(hash, i, TRIALS) ||
            try_target(reading, targets[i], SPROF42_EXACT, NULL) == SPROF42_OK)
            continue;
        bool must_encode =
            conforms && !targets[i].flags && targets[i].format == reading->info.format;
        REQUIRE(!must_encode);
        try_target(reading, targets[i], SPROF42_LOSSY, NULL);
    }
    struct target any = targets[hash % COUNT_OF(targets)];
    if (oracle_chosen(hash, FOR_CONSUMER, TRIALS))
        try_target(reading, any, SPROF42_EXACT, oracle_consumer(hash >> 8));
    any.flags |= SPROF42_ENCODE_PRESERVE;
    if (oracle_chosen(hash, IN_ORDER, TRIALS))
        try_target(reading, any, SPROF42_EXACT, NULL);

    if (!conforms || !sprof42_format_facts(reading->info.format)->writable)
        return;
    if (oracle_chosen(hash, PRESERVED, TRIALS))
        try_preserving(reading);
    if (oracle_chosen(hash, GIVEN_BACK, TRIALS))
        try_giving_back(reading);
}
