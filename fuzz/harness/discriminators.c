/* Discriminators. The input is eight little-endian 32-bit words, filled up with zeros: a value, a
 * release, and fields to encode. */
#include "oracle/oracle.h"

#include <string.h>

static bool same_probe(const struct sprof42_probe *a, const struct sprof42_probe *b) {
    return a->index == b->index && a->type == b->type && a->attributes == b->attributes &&
           a->factor == b->factor && a->has_base == b->has_base &&
           (!a->has_base || a->base == b->base);
}

static void try_value(uint32_t value, unsigned release) {
    struct sprof42_probe probe;
    uint32_t again;
    bool is_probe = sprof42_probe_decode(value, release, &probe);
    REQUIRE(!is_probe || (value & 7) == 7);
    if (is_probe && !sprof42_probe_encode(&probe, release, &again))
        REQUIRE(again == value);
    if (is_probe)
        REQUIRE(sprof42_probe_base(&probe, release) <= UINT16_MAX);

    static const unsigned shifts[] = {0, 8, 14, 20, 26};
    uint32_t joined = 0;
    for (enum sprof42_fs_pass pass = SPROF42_FS_BASE; pass <= SPROF42_FS_LAST; pass++) {
        joined |= sprof42_fs_field(value, pass) << shifts[pass];
        REQUIRE(joined == (value & sprof42_fs_mask(pass)));
    }
    REQUIRE(joined == value);
}

/* Nothing is cut to fit: what encodes, decodes to the same fields. */
static void try_probe(struct sprof42_probe probe, unsigned release) {
    uint32_t value;
    struct sprof42_probe decoded;
    const char *refusal = sprof42_probe_encode(&probe, release, &value);
    REQUIRE(refusal
                ? oracle_printable(refusal)
                : sprof42_probe_decode(value, release, &decoded) && same_probe(&probe, &decoded));
}

static void try_ordinary(struct sprof42_ordinary fields) {
    uint32_t value;
    if (sprof42_ordinary_encode(fields, &value)) {
        REQUIRE(fields.base > 31 || fields.duplication > 31 || fields.copy > 31);
        return;
    }
    struct sprof42_ordinary decoded = sprof42_ordinary_decode(value);
    REQUIRE(memcmp(&decoded, &fields, sizeof fields) == 0 && (value & 7) != 7);
}

static void try_share(uint32_t value, float share) {
    const uint32_t factor_bits = 0x7fU << 19;
    bool in_range = share >= 0 && share <= 1;
    uint32_t changed = value;
    uint64_t operand;
    if (sprof42_probe_set_factor(&changed, share))
        REQUIRE(changed == value);
    else
        REQUIRE(in_range && !((changed ^ value) & ~factor_bits) &&
                (changed & factor_bits) >> 19 <= 100);
    REQUIRE((sprof42_probe_block_factor(share, &operand) == NULL) == in_range);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t words[8] = {0};
    for (size_t i = 0; i < size && i < sizeof words; i++)
        words[i / 4] |= (uint32_t)data[i] << 8 * (i % 4);
    unsigned release = words[1] % 32;
    float share;
    memcpy(&share, &words[7], sizeof share);

    try_value(words[0], release);
    try_probe(
        (struct sprof42_probe){words[2], words[3], words[4], words[5], words[1] & 32, words[6]},
        release);
    try_ordinary(sprof42_ordinary_decode(words[0]));
    try_ordinary((struct sprof42_ordinary){words[2], words[3], words[4]});
    try_share(words[0], share);
    return 0;
}
