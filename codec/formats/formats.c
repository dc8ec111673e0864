#include "formats/formats.h"

#include "formats/ext/ext.h"
#include "formats/gcc/gcc.h"
#include "formats/raw/raw.h"
#include "formats/shared/losses.h"
#include "formats/shared/magic.h"
#include "formats/text/text.h"

enum {
    RAW_FEATURES = SPROF42_TOTALS | SPROF42_WIDE_DISCRIMINATORS,
    TEXT_FEATURES =
        RAW_FEATURES | SPROF42_CONTEXTS | SPROF42_PROBES | SPROF42_ATTRIBUTES | SPROF42_VTABLES,
    EXT_FEATURES = TEXT_FEATURES | SPROF42_SYMBOLS | SPROF42_HASHED | SPROF42_FS | SPROF42_PARTIAL |
                   SPROF42_PREINLINED,
    GCOV3_FEATURES = SPROF42_FILES | SPROF42_TIMESTAMPS,
};

static const struct family text_family = {
    .id = SPROF42_FAMILY_TEXT,
    .title = "text",
    .read = text_read,
    .judge_losses = text_judge_losses,
    .plan = text_plan,
    .write = text_write,
};

static const struct family raw_family = {
    .id = SPROF42_FAMILY_RAW,
    .title = "raw binary",
    .magic = MAGIC(RAW_BYTE),
    .version_offset = 9,
    .read = raw_read,
    .judge_losses = judge_plain_losses,
    .plan = raw_plan,
    .write = raw_write,
};

static const struct family compact_family = {
    .id = SPROF42_FAMILY_COMPACT,
    .title = "compact binary",
    .magic = MAGIC(COMPACT_BYTE),
    .version_offset = 9,
    .read = compact_read,
};

static const struct family ext_family = {
    .id = SPROF42_FAMILY_EXT,
    .title = "extensible binary",
    .magic = MAGIC(EXT_BYTE),
    .version_offset = 9,
    .encode_flags = SPROF42_ENCODE_MD5 | SPROF42_ENCODE_COMPRESS | SPROF42_ENCODE_FS |
                    SPROF42_ENCODE_PARTIAL | SPROF42_ENCODE_SPLIT,
    .read = ext_read,
    .judge_losses = ext_judge_losses,
    .plan = ext_plan,
    .write = ext_write,
};

static const struct family gcc_family = {
    .id = SPROF42_FAMILY_GCC,
    .title = "GCC AutoFDO",
    .magic = GCOV_MAGIC,
    .version_offset = 4,
    .sorted_by_name = true,
    .empty_name_first = true,
    .read = gcc_read,
    .judge_losses = judge_plain_losses,
    .plan = gcc_plan,
    .write = gcc_write,
};

/* The first writable format here that a release reads is the one that is chosen or suggested for
 * it. Nothing else depends on this order, nor on that of enum sprof42_format. */
static const struct format formats[] = {
    {
        .id = SPROF42_EXT103,
        .facts = {"ext103", "extensible binary 103", EXT_FEATURES, .writable = true},
        .family = &ext_family,
        .version = 103,
        .has_summary = true,
        .read_by = {.llvm = {100, NEWEST}},
        .phrase = "extensible binary",
    },
    {
        .id = SPROF42_EXT104,
        .facts = {"ext104", "extensible binary 104", EXT_FEATURES, .writable = true},
        .family = &ext_family,
        .version = 104,
        .has_summary = true,
        .read_by = {.llvm = {230, NEWEST}},
    },
    {
        .id = SPROF42_RAW103,
        .facts = {"raw103", "raw binary 103", RAW_FEATURES, .writable = true},
        .family = &raw_family,
        .version = 103,
        .has_summary = true,
        .read_by = {.llvm = {39, NEWEST}},
    },
    {
        .id = SPROF42_RAW102,
        .facts = {"raw102", "raw binary 102", RAW_FEATURES, .writable = true},
        .family = &raw_family,
        .version = 102,
        .read_by = {.llvm = {38, 38}},
    },
    {
        .id = SPROF42_TEXT,
        .facts = {"text", "text", TEXT_FEATURES, .writable = true},
        .family = &text_family,
        .read_by = {.llvm = {38, NEWEST}},
        .phrase = "the text format",
    },
    {
        .id = SPROF42_GCOV3,
        .facts = {"gcov3", "GCC AutoFDO 3", GCOV3_FEATURES, .writable = true},
        .family = &gcc_family,
        .version = 3,
        .has_summary = true,
        .needs_modules = true,
        .read_by = {.gcc = {160, NEWEST}},
    },
    {
        .id = SPROF42_GCOV2,
        .facts = {"gcov2", "GCC AutoFDO 2", 0, .writable = true},
        .family = &gcc_family,
        .version = 2,
        .read_by = {.gcc = {120, 150}},
    },
    {
        .id = SPROF42_GCOV1,
        .facts = {"gcov1", "GCC AutoFDO 1", 0, .writable = true},
        .family = &gcc_family,
        .version = 1,
        .padded_strings = true,
        .read_by = {.gcc = {100, 110}},
    },
    {
        .id = SPROF42_GCOV704,
        .facts = {"gcov704", "GCC AutoFDO *704", 0, .writable = false},
        .family = &gcc_family,
        .version = GCOV_VERSION_704,
        .version_name = "*704",
        .padded_strings = true,
        .read_by = {.llvm = {38, NEWEST}},
    },
    {
        .id = SPROF42_COMPACT,
        .facts = {"compact", "compact binary 103", RAW_FEATURES | SPROF42_HASHED,
                  .writable = false},
        .family = &compact_family,
        .version = 103,
        .has_summary = true,
        .read_by = {.llvm = {70, 160}},
        .phrase = "compact binary",
    },
    {
        .id = SPROF42_RAW104,
        .facts = {"raw104", "raw binary 104", RAW_FEATURES, .writable = false},
        .family = &raw_family,
        .version = 104,
        .has_summary = true,
        .read_by = {.llvm = {230, NEWEST}},
    },
    {
        .id = SPROF42_RAW101,
        .facts = {"raw101", "raw binary 101", RAW_FEATURES, .writable = false},
        .family = &raw_family,
        .version = 101,
        .head_in_every_body = true,
    },
};

/* AutoFDO wrote these under the number 3 before that version was settled. */
static const struct format drafts[] = {
    {
        .id = SPROF42_GCOV3,
        .facts = {.title = "AutoFDO from 14 to 22 January 2026", .features = SPROF42_FILES},
        .family = &gcc_family,
        .phrase = "paths, but no summary and no timestamps; use a later AutoFDO",
    },
    {
        .id = SPROF42_GCOV3,
        .facts = {.title = "AutoFDO from 23 January to 12 May 2026", .features = SPROF42_FILES},
        .family = &gcc_family,
        .has_summary = true,
        .phrase = "paths and a summary, but no timestamps; use a later AutoFDO",
    },
};

const struct format *format_draft_at(size_t index) {
    return index < ARRAY_SIZE(drafts) ? &drafts[index] : NULL;
}

const struct format *format_at(size_t index) {
    return index < ARRAY_SIZE(formats) ? &formats[index] : NULL;
}

const struct format *format_of(enum sprof42_format id) {
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
        if (formats[i].id == id)
            return &formats[i];
    return NULL;
}

const struct family *family_with_magic(uint64_t magic) {
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
        if (formats[i].family->magic == magic)
            return formats[i].family;
    return NULL;
}

const struct format *format_with_version(const struct family *family, uint64_t version) {
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
        if (formats[i].family == family && formats[i].version == version)
            return &formats[i];
    return NULL;
}

const struct sprof42_format_facts *sprof42_format_facts(enum sprof42_format format) {
    static const struct sprof42_format_facts unknown = {"unknown", "unknown format", 0, false};
    if (format == SPROF42_FORMAT_UNKNOWN)
        return &unknown;
    return format_of(format) ? &format_of(format)->facts : NULL;
}

enum sprof42_format_family sprof42_format_family_of(enum sprof42_format format) {
    return format_of(format) ? format_of(format)->family->id : SPROF42_FAMILY_NONE;
}

enum sprof42_format sprof42_format_find(const char *name) {
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
        if (strcmp(formats[i].facts.name, name) == 0)
            return formats[i].id;
    return SPROF42_FORMAT_UNKNOWN;
}
