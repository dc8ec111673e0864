/* The reference codec against the library: the same verdict, bytes and probe fields from both. */
#include "oracle/oracle.h"
#include "raw102.h"

#include <stdlib.h>
#include <string.h>

enum {
    PROBE_RELEASE = 22,
    PROBE_WORDS = 6
};

/* Whether the library reports the fault that the reference found, at the same offset. */
struct search {
    struct raw102_result fault;
    bool found;
};

static void look_for_fault(void *context, const struct sprof42_finding *finding) {
    struct search *search = context;
    if (search->fault.rule && strcmp(finding->rule->id, search->fault.rule) == 0 &&
        finding->offset == search->fault.offset)
        search->found = true;
}

static void compare_verdicts(const struct search *search, const struct sprof42_info *info) {
    enum raw102_status status = search->fault.status;
    bool faulty = info->verdict == SPROF42_MALFORMED || info->verdict == SPROF42_INVALID;
    if (info->format != SPROF42_RAW102) {
        /* To the reference, text and GCC's format are files with a wrong magic. */
        enum sprof42_format_family family = sprof42_format_family_of(info->format);
        bool other_magic = family == SPROF42_FAMILY_TEXT || family == SPROF42_FAMILY_GCC ||
                           (family == SPROF42_FAMILY_NONE && search->fault.offset == 0);
        REQUIRE(status == RAW102_NO_VERDICT ||
                (status == RAW102_NONCONFORMING && (faulty || other_magic)));
        return;
    }
    REQUIRE((status == RAW102_OK) == (info->verdict == SPROF42_OK));
    REQUIRE(status == RAW102_OK || search->found);
    /* At a limit the reference stops, while the library may have proven a fault before it. */
    REQUIRE(status != RAW102_NONCONFORMING || faulty);
}

static void compare_bytes(struct raw102_profile *ours, struct sprof42_profile *theirs) {
    char *our_bytes;
    size_t our_size;
    FILE *out = open_memstream(&our_bytes, &our_size);
    REQUIRE(out);
    raw102_write(ours, out);
    REQUIRE(fclose(out) == 0);

    void *their_bytes;
    size_t their_size;
    REQUIRE(sprof42_encode(theirs, SPROF42_RAW102, 0, NULL, &their_bytes, &their_size) ==
            SPROF42_OK);
    REQUIRE(our_size == their_size && memcmp(our_bytes, their_bytes, our_size) == 0);
    free(our_bytes);
    free(their_bytes);
}

static void compare_packing(struct raw102_probe ours) {
    struct sprof42_probe theirs = {ours.index,  ours.type,     ours.attributes,
                                   ours.factor, ours.has_base, ours.base};
    uint32_t our_value = 0, their_value = 0;
    bool packs = raw102_probe_pack(ours, &our_value);
    REQUIRE(packs == (sprof42_probe_encode(&theirs, PROBE_RELEASE, &their_value) == NULL));
    REQUIRE(our_value == their_value);
}

static void compare_unpacking(uint32_t discriminator) {
    struct raw102_probe ours;
    struct sprof42_probe theirs;
    bool is_probe = raw102_probe_unpack(discriminator, &ours);
    REQUIRE(is_probe == sprof42_probe_decode(discriminator, PROBE_RELEASE, &theirs));
    if (!is_probe)
        return;
    REQUIRE(ours.index == theirs.index && ours.type == theirs.type &&
            ours.attributes == theirs.attributes && ours.factor == theirs.factor &&
            ours.has_base == theirs.has_base && ours.base == theirs.base);
    compare_packing(ours);
}

/* The last bytes of any input serve as discriminators, and as fields that may be out of range. */
static void compare_probes(const uint8_t *data, size_t size) {
    uint32_t words[PROBE_WORDS] = {0};
    for (size_t i = 0; i < PROBE_WORDS && 4 * (i + 1) <= size; i++) {
        words[i] = (uint32_t)oracle_little_endian(data + size - 4 * (i + 1), 4);
        compare_unpacking(words[i]);
    }
    compare_packing(
        (struct raw102_probe){words[0], words[1], words[2], words[3], words[4] & 1, words[5]});
}

static void compare_discriminators(const struct sprof42_profile *profile) {
    struct sprof42_view view = sprof42_profile_view(profile);
    for (size_t f = 0; f < view.function_count; f++) {
        const struct sprof42_instance *top = &view.instances[view.functions[f].instance];
        for (const struct sprof42_instance *body = top; body < top + top->extent; body++) {
            compare_unpacking(body->location.discriminator);
            for (uint32_t i = 0; i < body->record_count; i++)
                compare_unpacking(view.records[body->first_record + i].location.discriminator);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    compare_probes(data, size);

    struct raw102_profile ours;
    struct search search = {.fault = raw102_read(data, size, &ours)};

    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    options.context = &search;
    options.on_finding = look_for_fault;
    options.max_repeats = UINT64_MAX;
    options.max_inflated = ORACLE_MAX_INPUT;
    options.hash_seed = 1;
    struct sprof42_info info;
    struct sprof42_profile *theirs;
    enum sprof42_status status = sprof42_decode(data, size, &options, &info, &theirs);

    compare_verdicts(&search, &info);
    if (status == SPROF42_OK && search.fault.status == RAW102_OK) {
        compare_discriminators(theirs);
        compare_bytes(&ours, theirs);
    }
    sprof42_profile_free(theirs);
    raw102_free(&ours);
    return 0;
}
