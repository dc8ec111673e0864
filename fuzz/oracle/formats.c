/* What the oracle knows about formats and consumers. */
#include "oracle/oracle.h"

#include <string.h>

enum sprof42_format oracle_family(const uint8_t *data, size_t size) {
    static const struct {
        const char *magic;
        size_t size;
        enum sprof42_format family;
    } magics[] = {
        {"\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53", 9, SPROF42_RAW103},
        {"\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53", 9, SPROF42_COMPACT},
        {"\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53", 9, SPROF42_EXT103},
        {"adcg*704", 8, SPROF42_GCOV2},
        {"adcg\1\0\0\0", 8, SPROF42_GCOV2},
        {"adcg\2\0\0\0", 8, SPROF42_GCOV2},
        {"adcg\3\0\0\0", 8, SPROF42_GCOV2},
    };
    /* A GCC file has a NUL by the first byte of its first tag. Without one, this is a name. */
    if (size > 0 && data[0] == 'a' && !memchr(data, 0, size < 13 ? size : 13))
        return SPROF42_TEXT;
    for (size_t i = 0; i < COUNT_OF(magics); i++) {
        size_t length = magics[i].size;
        if (size >= length && memcmp(data, magics[i].magic, length) == 0)
            return magics[i].family;
    }
    return SPROF42_TEXT;
}

enum sprof42_format oracle_family_of(enum sprof42_format format) {
    static const enum sprof42_format stand_ins[] = {SPROF42_FORMAT_UNKNOWN, SPROF42_TEXT,
                                                    SPROF42_RAW103,         SPROF42_COMPACT,
                                                    SPROF42_EXT103,         SPROF42_GCOV2};
    return stand_ins[sprof42_format_family_of(format)];
}

const struct sprof42_consumer *oracle_consumer(uint64_t choice) {
    size_t count = 1;
    while (sprof42_consumer_at(count))
        count++;
    return sprof42_consumer_at(choice % count);
}
