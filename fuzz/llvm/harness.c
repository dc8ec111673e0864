/* The codec against LLVM's own reader, in one process: whatever `check --for` passes for the linked
 * release, that release must read with the same meaning. */
#include "oracle/oracle.h"
#include "reader.h"

#define FLAGS                                                                                      \
    (SPROF42_CONTEXTS | SPROF42_PROBES | SPROF42_FS | SPROF42_PARTIAL | SPROF42_PREINLINED)

/* A release newer than any that the codec knows is held to the promises of the newest. */
static const struct sprof42_consumer *linked_release(void) {
    const struct sprof42_consumer *release = NULL, *consumer;
    for (size_t i = 0; (consumer = sprof42_consumer_at(i)) != NULL; i++)
        if (consumer->family == SPROF42_LLVM && consumer->major <= llvm_major_version())
            release = consumer;
    REQUIRE(release);
    return release;
}

/* Each kind of fact has an assertion of its own, so that the campaign groups disagreements. */
static void require_same(const struct sprof42_profile *ours, const struct sprof42_profile *theirs) {
    uint32_t unlike = sprof42_profile_view(ours).features ^ sprof42_profile_view(theirs).features;
    /* Without functions, the probes flag stands on an empty section, which LLVM skips. */
    if (sprof42_profile_view(ours).function_count == 0)
        unlike &= ~(uint32_t)SPROF42_PROBES;
    REQUIRE(!(unlike & SPROF42_PREINLINED));
    REQUIRE(!(unlike & FLAGS));
#define AGREE_ON(kept) meaning_same(meaning_of(ours, kept), meaning_of(theirs, kept))
    if (AGREE_ON(UINT32_MAX))
        return;
    uint32_t samples = SPROF42_CONTEXTS | SPROF42_HASHED | SPROF42_WIDE_DISCRIMINATORS;
    REQUIRE(AGREE_ON(samples));
    REQUIRE(AGREE_ON(samples | SPROF42_TOTALS));
    REQUIRE(AGREE_ON(samples | SPROF42_PROBES));
    REQUIRE(AGREE_ON(samples | SPROF42_ATTRIBUTES));
    REQUIRE(AGREE_ON(samples | SPROF42_VTABLES));
    REQUIRE(AGREE_ON(samples | SPROF42_SYMBOLS));
    REQUIRE(AGREE_ON(UINT32_MAX));
}

static void compare(const struct sprof42_profile *ours, struct sprof42_profile *read_by_llvm) {
    REQUIRE(read_by_llvm);
    require_same(ours, read_by_llvm);
    sprof42_profile_free(read_by_llvm);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct watch watch;
    struct sprof42_info info;
    struct sprof42_profile *ours;
    watch_reading(&watch, SPROF42_EXACT, size);
    watch.options.on_finding = NULL;
    if (sprof42_decode(data, size, &watch.options, &info, &ours) != SPROF42_OK)
        return 0;
    if (sprof42_consumer_reads(linked_release(), &info)) {
        oracle_step(sprof42_format_facts(info.format)->name);
        compare(ours, llvm_read(data, size, false));
        if (oracle_family_of(info.format) == SPROF42_EXT103) {
            oracle_step("through the offset table");
            compare(ours, llvm_read(data, size, true));
        }
    }
    sprof42_profile_free(ours);
    return 0;
}
