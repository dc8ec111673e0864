/* The meanings of a DWARF discriminator: LLVM's pseudo probe, ordinary and flow-sensitive ones, and
 * GCC's. */
#include "core/base.h"

enum {
    PROBE_MARK = 7,
    INDEX_SHIFT = 3,
    BASE_SHIFT = 16,
    FACTOR_SHIFT = 19,
    TYPE_SHIFT = 26,
    HAS_BASE_SHIFT = 28,
    ATTRIBUTES_SHIFT = 29,
    FULL_FACTOR = 100,
};

/* The first release with each behaviour. */
enum {
    SINCE_PROBES = 12,
    SINCE_INDEX_AS_BASE = 18,
    SINCE_STORED_BASE = 19
};

enum {
    GCC_SINCE_FIELDS = 16,
    GCC_BASE_MASK = 0xff,
    GCC_DUPLICATION_SHIFT = 8,
    GCC_DUPLICATION_MASK = 0x7f,
    GCC_COPY_SHIFT = 15,
    GCC_COPY_MASK = 0x7ff,
};

static bool is_probe(uint32_t value) {
    return (value & PROBE_MARK) == PROBE_MARK && value != PROBE_MARK;
}

bool sprof42_probe_decode(uint32_t value, unsigned release, struct sprof42_probe *out) {
    if (release < SINCE_PROBES || !is_probe(value))
        return false;
    bool stores_base = release >= SINCE_STORED_BASE;
    bool has_base = stores_base && value >> HAS_BASE_SHIFT & 1;
    *out = (struct sprof42_probe){.index = value >> INDEX_SHIFT & (has_base ? 0x1fff : 0xffff),
                                  .type = value >> TYPE_SHIFT & (stores_base ? 3 : 7),
                                  .attributes = value >> ATTRIBUTES_SHIFT,
                                  .factor = value >> FACTOR_SHIFT & 0x7f,
                                  .has_base = has_base,
                                  .base = has_base ? value >> BASE_SHIFT & 7 : 0};
    return true;
}

const char *sprof42_probe_encode(const struct sprof42_probe *probe, unsigned release,
                                 uint32_t *out) {
    if (release < SINCE_PROBES)
        return "pseudo probes need LLVM 12 or later";
    if (probe->index < 1 || probe->index > 0xffff)
        return "the index must be from 1 to 65535";
    if (probe->type > SPROF42_PROBE_DIRECT_CALL)
        return "the type must be 0 (block), 1 (indirect call) or 2 (direct call)";
    if (probe->attributes > 7)
        return "the attributes must be from 0 to 7";
    if (probe->factor > FULL_FACTOR)
        return "the factor must be from 0 to 100";
    if (probe->has_base && release < SINCE_STORED_BASE)
        return "a base needs LLVM 19 or later";
    if (probe->has_base && probe->base > 7)
        return "the base must be from 0 to 7";
    if (probe->has_base && probe->index > 0x1fff)
        return "with a base, the index must be from 1 to 8191";
    *out = PROBE_MARK | probe->index << INDEX_SHIFT | probe->factor << FACTOR_SHIFT |
           probe->type << TYPE_SHIFT | probe->attributes << ATTRIBUTES_SHIFT;
    if (probe->has_base)
        *out |= 1U << HAS_BASE_SHIFT | probe->base << BASE_SHIFT;
    return NULL;
}

uint32_t sprof42_probe_base(const struct sprof42_probe *probe, unsigned release) {
    if (release >= SINCE_STORED_BASE && probe->has_base)
        return probe->base;
    return release >= SINCE_INDEX_AS_BASE ? probe->index : 0;
}

static const char *share_fault(float share) {
    return share >= 0 && share <= 1 ? NULL : "the share must be from 0 to 1";
}

const char *sprof42_probe_set_factor(uint32_t *value, float share) {
    if (!is_probe(*value))
        return "the value is not a probe";
    if (share_fault(share))
        return share_fault(share);
    float factor = (float)FULL_FACTOR * share; /* rounded to single precision, as LLVM's is */
    *value = (*value & ~(0x7fU << FACTOR_SHIFT)) | (uint32_t)factor << FACTOR_SHIFT;
    return NULL;
}

const char *sprof42_probe_block_factor(float share, uint64_t *out) {
    if (share_fault(share))
        return share_fault(share);
    *out = share < 1 ? (uint64_t)(0x1p64F * share) : UINT64_MAX;
    return NULL;
}

static uint32_t take_component(uint32_t *bits) {
    uint32_t low = *bits >> 1 & 0x1f, high = *bits >> 2 & 0xfe0;
    if (*bits & 1) {
        *bits >>= 1;
        return 0;
    }
    bool wide = *bits & 0x40;
    *bits >>= wide ? 14 : 7;
    return wide ? high | low : low;
}

struct sprof42_ordinary sprof42_ordinary_decode(uint32_t value) {
    struct sprof42_ordinary fields;
    fields.base = take_component(&value);
    fields.duplication = take_component(&value);
    fields.copy = take_component(&value);
    return fields;
}

const char *sprof42_ordinary_encode(struct sprof42_ordinary fields, uint32_t *out) {
    static const char *const faults[] = {"the base must be from 0 to 4095",
                                         "the duplication factor must be from 0 to 4095",
                                         "the copy id must be from 0 to 4095"};
    const uint32_t components[] = {fields.base, fields.duplication, fields.copy};
    uint64_t bits = 0;
    /* From the last component down, so that trailing zeros are left out. */
    for (size_t i = ARRAY_SIZE(components); i-- > 0;) {
        uint32_t value = components[i];
        if (value > 0xfff)
            return faults[i];
        if (value >= 32)
            bits = bits << 14 | (value & 0xfe0) << 2 | 0x40 | (value & 0x1f) << 1;
        else if (value > 0)
            bits = bits << 7 | value << 1;
        else if (bits)
            bits = bits << 1 | 1;
    }
    if (bits > UINT32_MAX)
        return "the base, duplication factor and copy id together must fit 32 bits";
    *out = (uint32_t)bits;
    return NULL;
}

struct sprof42_ordinary sprof42_gcc_discriminator_decode(uint32_t value, unsigned release) {
    if (release < GCC_SINCE_FIELDS)
        return (struct sprof42_ordinary){.base = value};
    return (struct sprof42_ordinary){.base = value & GCC_BASE_MASK,
                                     .duplication =
                                         value >> GCC_DUPLICATION_SHIFT & GCC_DUPLICATION_MASK,
                                     .copy = value >> GCC_COPY_SHIFT & GCC_COPY_MASK};
}

const char *sprof42_gcc_discriminator_encode(struct sprof42_ordinary fields, unsigned release,
                                             uint32_t *out) {
    if (release < GCC_SINCE_FIELDS && (fields.duplication || fields.copy))
        return "a duplication factor or a copy id needs GCC 16 or later";
    if (release >= GCC_SINCE_FIELDS && fields.base > GCC_BASE_MASK)
        return "the base must be from 0 to 255";
    if (fields.duplication > GCC_DUPLICATION_MASK)
        return "the duplication factor must be from 0 to 127";
    if (fields.copy > GCC_COPY_MASK)
        return "the copy id must be from 0 to 2047";
    *out =
        fields.base | fields.duplication << GCC_DUPLICATION_SHIFT | fields.copy << GCC_COPY_SHIFT;
    return NULL;
}

uint32_t sprof42_fs_mask(enum sprof42_fs_pass pass) {
    return (unsigned)pass < SPROF42_FS_LAST ? (0x100U << 6 * pass) - 1 : UINT32_MAX;
}

uint32_t sprof42_fs_field(uint32_t value, enum sprof42_fs_pass pass) {
    if ((unsigned)pass > SPROF42_FS_LAST)
        return 0;
    return (value & sprof42_fs_mask(pass)) >> (pass == SPROF42_FS_BASE ? 0 : 2 + 6 * pass);
}
