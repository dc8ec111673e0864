/* Tries all 2^32 discriminators against the bit layouts in SPEC.md. It takes minutes, so no gate
 * runs it: build the target all_discriminators. */
#include <inttypes.h>
#include <sprof42.h>
#include <stdio.h>

static uint32_t bits(uint32_t value, unsigned high, unsigned low) {
    return value << (31 - high) >> (31 - high + low);
}

/* Decoding gives the stored fields, and encoding gives the value back just if they are in range. */
static bool probe_holds(uint32_t value, unsigned release, uint64_t *encodable) {
    struct sprof42_probe p;
    bool is_probe = bits(value, 2, 0) == 7 && value != 7;
    if (sprof42_probe_decode(value, release, &p) != is_probe)
        return false;
    if (!is_probe)
        return true;
    bool has_base = release >= 19 && bits(value, 28, 28);
    if (p.index != bits(value, has_base ? 15 : 18, 3) || p.factor != bits(value, 25, 19) ||
        p.type != bits(value, release >= 19 ? 27 : 28, 26) || p.attributes != bits(value, 31, 29) ||
        p.has_base != has_base || p.base != (has_base ? bits(value, 18, 16) : 0))
        return false;
    uint32_t back = 0, halved = value;
    bool in_range = p.index > 0 && p.type <= 2 && p.factor <= 100;
    *encodable += in_range;
    return !sprof42_probe_encode(&p, release, &back) == in_range &&
           back == (in_range ? value : 0) &&
           sprof42_probe_base(&p, release) == (has_base ? p.base : p.index) &&
           !sprof42_probe_set_factor(&halved, 0.5F) && bits(halved, 25, 19) == 50 &&
           ((halved ^ value) & ~(0x7fU << 19)) == 0;
}

/* Whatever is decoded can be encoded, in a form that is no probe and decodes alike. */
static bool ordinary_holds(uint32_t value, uint64_t *canonical) {
    struct sprof42_ordinary fields = sprof42_ordinary_decode(value);
    const uint32_t found[] = {fields.base, fields.duplication, fields.copy};
    uint32_t rest = value, back;
    for (int i = 0; i < 3; i++) {
        unsigned width = rest & 1 ? 1 : rest & 0x40 ? 14 : 7;
        uint32_t high = width == 14 ? bits(rest, 13, 7) : 0;
        if (found[i] != (width == 1 ? 0 : high << 5 | bits(rest, 5, 1)))
            return false;
        rest >>= width;
    }
    if (sprof42_ordinary_encode(fields, &back))
        return false;
    *canonical += back == value;
    struct sprof42_ordinary again = sprof42_ordinary_decode(back);
    return (back & 7) != 7 && again.base == fields.base &&
           again.duplication == fields.duplication && again.copy == fields.copy;
}

static bool passes_hold(uint32_t value) {
    return sprof42_fs_field(value, SPROF42_FS_BASE) == bits(value, 7, 0) &&
           sprof42_fs_field(value, SPROF42_FS_PASS1) == bits(value, 13, 8) &&
           sprof42_fs_field(value, SPROF42_FS_PASS2) == bits(value, 19, 14) &&
           sprof42_fs_field(value, SPROF42_FS_PASS3) == bits(value, 25, 20) &&
           sprof42_fs_field(value, SPROF42_FS_LAST) == bits(value, 31, 26);
}

int main(void) {
    uint64_t old_probes = 0, new_probes = 0, ordinary = 0;
    uint32_t value = 0;
    do {
        if (!probe_holds(value, 18, &old_probes) || !probe_holds(value, 19, &new_probes) ||
            !ordinary_holds(value, &ordinary) || !passes_hold(value)) {
            printf("discriminator %" PRIu32 " is handled wrongly\n", value);
            return 1;
        }
    } while (++value != 0);
    printf("all 2^32 values hold: %" PRIu64 " probes up to LLVM 18, %" PRIu64 " from 19, %" PRIu64
           " ordinary values in their shortest form\n",
           old_probes, new_probes, ordinary);
    return 0;
}
