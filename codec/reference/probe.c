/* Point 5: the bit packing of probe discriminators, SPEC.md section 12.2.
 *
 * The compiler packs a call's probe into the call's DWARF discriminator. A producer unpacks it, and
 * stores the probe's index as the line of the record. This is the layout from LLVM 19:
 *
 *   bits    31-29       28   27-26  25-19   18-16  15-3   2-0
 *           attributes  0    type   factor  index         111
 *           attributes  1    type   factor  base   index  111
 *
 * LLVM 12 to 18 pack a probe as the first row does, and never set bit 28. */
#include "raw102.h"

/* Bits `high` down to `low` of a value. */
static uint32_t bits(uint32_t value, unsigned high, unsigned low) {
    uint32_t mask = (UINT32_C(1) << (high - low + 1)) - 1;
    return (value >> low) & mask;
}

bool raw102_probe_unpack(uint32_t discriminator, struct raw102_probe *probe) {
    if (bits(discriminator, 2, 0) != 7 || bits(discriminator, 31, 3) == 0)
        return false;
    probe->has_base = bits(discriminator, 28, 28);
    probe->index = bits(discriminator, probe->has_base ? 15 : 18, 3);
    probe->base = probe->has_base ? bits(discriminator, 18, 16) : 0;
    probe->factor = bits(discriminator, 25, 19);
    probe->type = bits(discriminator, 27, 26);
    probe->attributes = bits(discriminator, 31, 29);
    return true;
}

bool raw102_probe_pack(struct raw102_probe probe, uint32_t *discriminator) {
    uint32_t last_index = probe.has_base ? 8191 : 65535;
    if (probe.index < 1 || probe.index > last_index || probe.factor > 100 || probe.type > 2 ||
        probe.attributes > 7 || (probe.has_base && probe.base > 7))
        return false;
    *discriminator =
        probe.attributes << 29 | probe.type << 26 | probe.factor << 19 | probe.index << 3 | 7;
    if (probe.has_base)
        *discriminator |= UINT32_C(1) << 28 | probe.base << 16;
    return true;
}
