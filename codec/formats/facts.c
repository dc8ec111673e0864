#include "core/base.h"

enum {
    RAW_FEATURES = SPROF42_TOTALS | SPROF42_WIDE_DISCRIMINATORS,
    TEXT_FEATURES =
        RAW_FEATURES | SPROF42_CONTEXTS | SPROF42_PROBES | SPROF42_ATTRIBUTES | SPROF42_VTABLES,
    EXT_FEATURES = TEXT_FEATURES | SPROF42_SYMBOLS | SPROF42_HASHED | SPROF42_FS | SPROF42_PARTIAL |
                   SPROF42_PREINLINED,
};

static const struct sprof42_format_facts format_facts[] = {
    [SPROF42_FORMAT_UNKNOWN] = {"unknown", "unknown format", 0, false},
    [SPROF42_TEXT] = {"text", "text", TEXT_FEATURES, true},
    [SPROF42_RAW101] = {"raw101", "raw binary 101", RAW_FEATURES, false},
    [SPROF42_RAW102] = {"raw102", "raw binary 102", RAW_FEATURES, true},
    [SPROF42_RAW103] = {"raw103", "raw binary 103", RAW_FEATURES, true},
    [SPROF42_COMPACT] = {"compact", "compact binary 103", RAW_FEATURES | SPROF42_HASHED, false},
    [SPROF42_EXT103] = {"ext103", "extensible binary 103", EXT_FEATURES, true},
    [SPROF42_GCOV704] = {"gcov704", "GCC AutoFDO *704", 0, false},
    [SPROF42_GCOV1] = {"gcov1", "GCC AutoFDO 1", 0, false},
    [SPROF42_GCOV2] = {"gcov2", "GCC AutoFDO 2", 0, true},
};

const struct sprof42_format_facts *sprof42_format_facts(enum sprof42_format format) {
    return (size_t)format < ARRAY_SIZE(format_facts) ? &format_facts[format] : NULL;
}

enum sprof42_format sprof42_format_find(const char *name) {
    for (size_t i = 0; i < ARRAY_SIZE(format_facts); i++)
        if (strcmp(format_facts[i].name, name) == 0)
            return (enum sprof42_format)i;
    return SPROF42_FORMAT_UNKNOWN;
}

const char *sprof42_feature_name(uint32_t feature) {
    static const char *const names[] = {"contexts",
                                        "probes",
                                        "attributes",
                                        "vtables",
                                        "symbols",
                                        "hashed",
                                        "fs",
                                        "partial",
                                        "preinlined",
                                        "totals",
                                        "wide-discriminators"};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (feature == 1U << i)
            return names[i];
    return NULL;
}
