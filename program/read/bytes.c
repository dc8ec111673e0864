#include "program/read/bytes.h"

#include <string.h>

enum {
    NUMBER_BITS = 64
};

struct bytes bytes_of(const void *data, size_t size, bool big_endian) {
    const uint8_t *start = data ? data : "";
    return (struct bytes){.at = start, .end = start + (data ? size : 0), .big_endian = big_endian};
}

bool bytes_left(const struct bytes *bytes) {
    return !bytes->failed && bytes->at < bytes->end;
}

static uint8_t take_byte(struct bytes *bytes) {
    bytes->failed |= bytes->at == bytes->end;
    return bytes->failed ? 0 : *bytes->at++;
}

uint64_t take_fixed(struct bytes *bytes, size_t size) {
    uint64_t value = 0;
    bytes->failed |= size > sizeof value;
    for (size_t i = 0; i < size && !bytes->failed; i++)
        value |= (uint64_t)take_byte(bytes) << 8 * (bytes->big_endian ? size - 1 - i : i);
    return bytes->failed ? 0 : value;
}

static uint64_t take_leb(struct bytes *bytes, bool is_signed) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < NUMBER_BITS;) {
        uint8_t byte = take_byte(bytes);
        value |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
        if (bytes->failed)
            return 0;
        if (byte & 0x80)
            continue;
        bool negative = is_signed && byte & 0x40 && shift < NUMBER_BITS;
        return negative ? value | UINT64_MAX << shift : value;
    }
    bytes->failed = true;
    return 0;
}

uint64_t take_uleb(struct bytes *bytes) {
    return take_leb(bytes, false);
}

uint64_t take_sleb(struct bytes *bytes) {
    return take_leb(bytes, true);
}

const char *take_string(struct bytes *bytes) {
    const uint8_t *start = bytes->at;
    const uint8_t *nul = bytes->failed ? NULL : memchr(start, 0, (size_t)(bytes->end - start));
    bytes->failed = !nul;
    bytes->at = nul ? nul + 1 : start;
    return nul ? (const char *)start : "";
}

struct bytes take_part(struct bytes *bytes, uint64_t size) {
    bytes->failed |= size > (size_t)(bytes->end - bytes->at);
    struct bytes part = *bytes;
    part.end = bytes->at += bytes->failed ? 0 : size;
    return part;
}
