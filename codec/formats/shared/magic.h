/* The magic of LLVM's binary formats, which text must avoid too. */
#ifndef SPROF42_MAGIC_H
#define SPROF42_MAGIC_H

#include "core/base.h"

/* "SPROF42" and a format byte, as one number. */
#define MAGIC(format_byte) (UINT64_C(0x5350524f46343200) | (format_byte))
enum {
    RAW_BYTE = 0xff,
    COMPACT_BYTE = 0x02,
    EXT_BYTE = 0x04
};

/* The magic's number if the bytes start with it, padded or not; otherwise 0. Unlike a cursor it
 * looks at nine bytes only, so that a magic with a faulty end is still known as one. */
static inline uint64_t llvm_magic_of(const void *bytes, size_t size) {
    const uint8_t *data = bytes;
    uint64_t value = 0;
    for (size_t i = 0; i < 9 && i < size && (i == 0 || data[i - 1] >= 0x80); i++)
        value |= (uint64_t)(data[i] & 0x7f) << 7 * i;
    return value >> 8 == MAGIC(0) >> 8 ? value : 0;
}

#endif
