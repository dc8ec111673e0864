/* The inside of compressed sections. The input is an extensible file whose sections are taken as
 * plain payloads. It is laid out twice, plain and compressed, and the two must read alike. So even
 * a mutator that knows nothing of zlib gets past the checksum. */
#include "oracle/oracle.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    COUNT_AT = 10,
    TABLE_AT = 18,
    ENTRY = 32,
    MAX_SECTIONS = 12,
    MAX_PAYLOAD = 4096,
    FRAMING = 32, /* at most: two sizes, zlib's header and trailer, and a stored block's header */
};

static uint8_t *put(uint8_t *at, uint64_t value, size_t width) {
    for (; width; width--, value >>= 8)
        *at++ = (uint8_t)value;
    return at;
}

static uint8_t *put_uleb(uint8_t *at, size_t value) {
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    return put(at, value, 1);
}

/* One stored block: deflating would cost more than the rest of the execution. */
static uint8_t *put_compressed(uint8_t *at, const uint8_t *payload, size_t size) {
    at = put_uleb(put_uleb(at, size), size + 11);
    at = put(put(put(at, 0x010178, 3), size, 2), ~size, 2);
    memcpy(at, payload, size);
    return put(at + size, __builtin_bswap32((uint32_t)adler32(1, payload, (uInt)size)), 4);
}

/* Sections go back to back in table order, each cut to what the input holds of it. The result has
 * a block of exactly its size, so that reading past it is caught. */
static uint8_t *lay_out(const uint8_t *data, size_t size, size_t count, bool compress,
                        size_t *out_size) {
    static uint8_t file[TABLE_AT + MAX_SECTIONS * (ENTRY + FRAMING + MAX_PAYLOAD)];
    uint8_t *end = file + TABLE_AT + count * ENTRY;
    memcpy(file, data, (size_t)(end - file));
    for (uint8_t *entry = file + TABLE_AT; count; count--, entry += ENTRY) {
        uint64_t offset = oracle_little_endian(entry + 16, 8);
        uint64_t length = oracle_little_endian(entry + 24, 8);
        offset = offset < size ? offset : size;
        length = length < size - offset ? length : size - offset;
        length = length < MAX_PAYLOAD ? length : MAX_PAYLOAD;
        uint8_t *start = end;
        if (compress && length)
            end = put_compressed(start, data + offset, length);
        else
            end = (uint8_t *)memcpy(start, data + offset, length) + length;
        entry[8] = (uint8_t)((entry[8] & ~1) | compress);
        put(put(entry + 16, (uint64_t)(start - file), 8), (uint64_t)(end - start), 8);
    }
    *out_size = (size_t)(end - file);
    uint8_t *copy = malloc(*out_size);
    REQUIRE(copy);
    return memcpy(copy, file, *out_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < TABLE_AT || oracle_family(data, size) != SPROF42_EXT103)
        return 0;
    if (data[COUNT_AT - 1] != 103 && data[COUNT_AT - 1] != 104)
        return 0;
    uint64_t count = oracle_little_endian(data + COUNT_AT, 8);
    if (count > MAX_SECTIONS || TABLE_AT + count * ENTRY > size)
        return 0;

    uint8_t *files[2];
    struct reading readings[2];
    struct meaning meanings[2] = {{0}, {0}};
    for (int compress = 0; compress < 2; compress++) {
        size_t file_size;
        files[compress] = lay_out(data, size, count, compress, &file_size);
        oracle_check(&readings[compress], files[compress], file_size);
        struct sprof42_profile *profile = oracle_decode(&readings[compress], SPROF42_LOSSY);
        if (profile)
            meanings[compress] = meaning_of(profile, UINT32_MAX);
        sprof42_profile_free(profile);
        free(files[compress]);
    }
    oracle_step("plain against compressed");
    bool same = meaning_same(meanings[0], meanings[1]);
    /* The framing can make a short input long, and so give it other limits. */
    if ((readings[0].size <= ORACLE_SHORT_INPUT) == (readings[1].size <= ORACLE_SHORT_INPUT)) {
        REQUIRE(readings[0].info.verdict == readings[1].info.verdict);
        REQUIRE(readings[0].watch.rules == readings[1].watch.rules);
        REQUIRE(same);
    }
    REQUIRE(oracle_heap.live == 0);
    return 0;
}
