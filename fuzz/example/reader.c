/* Somebody else's reader, for trying out the installed mutator: it walks the sections of an
 * extensible file, inflates them, and notes where each name of the name table starts.
 *
 * It has a planted bug. Below a checksum, two sizes and a count that must all agree, it trusts
 * that a name table has at most 100 names. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint64_t fixed(const uint8_t *at) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static uint64_t uleb(const uint8_t **at, const uint8_t *end) {
    uint64_t value = 0;
    for (unsigned shift = 0; *at < end && shift < 64; shift += 7) {
        value |= (uint64_t)(**at & 0x7f) << shift;
        if (*(*at)++ < 0x80)
            break;
    }
    return value;
}

static void read_names(const uint8_t *at, const uint8_t *end) {
    const uint8_t *volatile names[100];
    uint64_t count = uleb(&at, end), found = 0;
    for (const uint8_t *byte = at; byte < end; byte++)
        found += *byte == 0;
    if (found != count)
        return;
    for (uint64_t i = 0; i < count; i++) {
        names[i] = at; /* the planted bug */
        at += strlen((const char *)names[i]) + 1;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint8_t plain[1 << 16];
    if (size < 18 || memcmp(data, "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53\x67", 10) != 0 ||
        fixed(data + 10) > (size - 18) / 32)
        return 0;
    for (const uint8_t *entry = data + 18; entry < data + 18 + 32 * fixed(data + 10); entry += 32) {
        uint64_t offset = fixed(entry + 16), length = fixed(entry + 24);
        if (offset > size || length > size - offset)
            return 0;
        if (fixed(entry) != 2 || fixed(entry + 8) != 1) /* compressed real names */
            continue;
        const uint8_t *at = data + offset, *end = at + length;
        uint64_t plain_size = uleb(&at, end);
        uint64_t packed_size = uleb(&at, end);
        uLongf inflated = sizeof plain;
        if (packed_size == (uint64_t)(end - at) &&
            uncompress(plain, &inflated, at, packed_size) == Z_OK && inflated == plain_size)
            read_names(plain, plain + inflated);
    }
    return 0;
}
