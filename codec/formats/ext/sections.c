#include "formats/ext/sections.h"

static const struct {
    const char *name;  /* in reports */
    const char *title; /* in messages */
} section_types[SECTION_TYPE_END] = {
    [SPROF42_SECTION_SUMMARY] = {"summary", "summary"},
    [SPROF42_SECTION_NAMES] = {"names", "name table"},
    [SPROF42_SECTION_SYMBOLS] = {"symbols", "symbol list"},
    [SPROF42_SECTION_OFFSETS] = {"offsets", "offset table"},
    [SPROF42_SECTION_METADATA] = {"metadata", "metadata"},
    [SPROF42_SECTION_CONTEXTS] = {"contexts", "context table"},
    [SPROF42_SECTION_BODIES] = {"profiles", "function profile"},
};

enum {
    EVERY_SECTION = 0
};

static const struct section_flag {
    uint64_t type, flag;
    const char *name;
} known_flags[] = {
    {EVERY_SECTION, FLAG_COMPRESSED, "compressed"},
    {EVERY_SECTION, FLAG_FLAT, "flat"},
    {SPROF42_SECTION_SUMMARY, SUMMARY_FLAG_PARTIAL, "partial"},
    {SPROF42_SECTION_SUMMARY, SUMMARY_FLAG_CONTEXTS, "contexts"},
    {SPROF42_SECTION_SUMMARY, SUMMARY_FLAG_FS, "fs"},
    {SPROF42_SECTION_SUMMARY, SUMMARY_FLAG_PREINLINED, "preinlined"},
    {SPROF42_SECTION_SUMMARY, SUMMARY_FLAG_VTABLES, "vtables"},
    {SPROF42_SECTION_NAMES, NAMES_FLAG_MD5, "md5"},
    {SPROF42_SECTION_NAMES, NAMES_FLAG_FIXED, "fixed-length"},
    {SPROF42_SECTION_NAMES, NAMES_FLAG_UNIQ, "uniq"},
    {SPROF42_SECTION_OFFSETS, OFFSETS_FLAG_ORDERED, "ordered"},
    {SPROF42_SECTION_METADATA, METADATA_FLAG_CHECKSUMS, "probes"},
    {SPROF42_SECTION_METADATA, METADATA_FLAG_ATTRIBUTES, "attributes"},
};

/* What LLVM's sources define after release 23. No release has been seen to read or write any of it,
 * so it is named but not judged. A flag of 0 stands for the type itself. */
static const struct section_flag announced[] = {
    {SPROF42_SECTION_NAMES, TYPE_FLAG(3), "an indexed table of MD5 names (-md5-indexed-tables)"},
    {SPROF42_SECTION_OFFSETS, TYPE_FLAG(1), "an indexed offset table (-md5-indexed-tables)"},
    {SPROF42_SECTION_SYMBOLS, TYPE_FLAG(0), "an indexed list of MD5 symbols (-md5-prof-sym-list)"},
    {7, 0, "the offset table of composite profiles (-extbinary-composite-prof)"},
    {33, 0, "composite function profiles (-extbinary-composite-prof)"},
};

const char *section_announced(uint64_t type, uint64_t unknown_flags) {
    for (size_t i = 0; i < ARRAY_SIZE(announced); i++)
        if (announced[i].type == type && announced[i].flag == unknown_flags)
            return announced[i].name;
    return NULL;
}

const char *sprof42_section_name(uint64_t type) {
    return type < SECTION_TYPE_END ? section_types[type].name : NULL;
}

const char *section_title(uint64_t type) {
    return sprof42_section_name(type) ? section_types[type].title : "unknown";
}

static bool flag_applies(const struct section_flag *flag, uint64_t type) {
    return flag->type == EVERY_SECTION || flag->type == type;
}

const char *sprof42_section_flag_name(uint64_t type, uint64_t flag) {
    for (size_t i = 0; i < ARRAY_SIZE(known_flags); i++)
        if (known_flags[i].flag == flag && flag_applies(&known_flags[i], type))
            return known_flags[i].name;
    return NULL;
}

uint64_t section_flags(uint64_t type) {
    uint64_t flags = 0;
    for (size_t i = 0; i < ARRAY_SIZE(known_flags); i++)
        if (flag_applies(&known_flags[i], type))
            flags |= known_flags[i].flag;
    return flags;
}

static const struct dialect_entry entries_of_11[] = {
    {.type = SPROF42_SECTION_SUMMARY, .position = 0},
    {.type = SPROF42_SECTION_NAMES, .position = 1},
    {.type = SPROF42_SECTION_OFFSETS, .position = 4},
    {.type = SPROF42_SECTION_BODIES, .position = 2},
    {.type = SPROF42_SECTION_SYMBOLS, .position = 3},
};

static const struct dialect_entry entries_of_13[] = {
    {.type = SPROF42_SECTION_SUMMARY, .position = 0},
    {.type = SPROF42_SECTION_NAMES, .position = 1},
    {.type = SPROF42_SECTION_OFFSETS, .position = 4},
    {.type = SPROF42_SECTION_BODIES, .position = 2},
    {.type = SPROF42_SECTION_SYMBOLS, .position = 3},
    {.type = SPROF42_SECTION_METADATA, .position = 5},
};

static const struct dialect_entry current_entries[] = {
    {.type = SPROF42_SECTION_SUMMARY, .position = 0},
    {.type = SPROF42_SECTION_NAMES, .position = 1},
    {.type = SPROF42_SECTION_CONTEXTS, .position = 2},
    {.type = SPROF42_SECTION_OFFSETS, .position = 5},
    {.type = SPROF42_SECTION_BODIES, .position = 3},
    {.type = SPROF42_SECTION_SYMBOLS, .position = 4},
    {.type = SPROF42_SECTION_METADATA, .position = 6},
};

static const struct dialect_entry split_entries[] = {
    {.type = SPROF42_SECTION_SUMMARY, .position = 0},
    {.type = SPROF42_SECTION_NAMES, .position = 1},
    {.type = SPROF42_SECTION_OFFSETS, .position = 3},
    {.type = SPROF42_SECTION_BODIES, .position = 2},
    {.type = SPROF42_SECTION_OFFSETS, .position = 5, .flat = true},
    {.type = SPROF42_SECTION_BODIES, .position = 4, .flat = true},
    {.type = SPROF42_SECTION_SYMBOLS, .position = 6},
    {.type = SPROF42_SECTION_METADATA, .position = 7},
};

#define ENTRIES(array) .entries = (array), .count = ARRAY_SIZE(array)

/* Oldest first. */
static const struct ext_dialect ext_dialects[] = {
    {.last_major = 11, ENTRIES(entries_of_11)},
    {.last_major = 13, ENTRIES(entries_of_13), .metadata = true, .fixed_md5 = true},
    {ENTRIES(current_entries), .metadata = true, .nested_metadata = true, .contexts = true,
     .fixed_md5 = true},
};

static const struct ext_dialect split_dialect = {ENTRIES(split_entries), .split = true,
                                                 .metadata = true, .nested_metadata = true,
                                                 .fixed_md5 = true};

const struct ext_dialect *ext_dialect_for(const struct sprof42_consumer *consumer, bool split) {
    if (split)
        return &split_dialect;
    const struct ext_dialect *dialect = ext_dialects;
    while (dialect->last_major && (!consumer || consumer->major > dialect->last_major))
        dialect++;
    return dialect;
}
