#include "formats/releases.h"

#include "formats/formats.h"
#include "formats/shared/traits.h"

#include <stdio.h>

#define LLVM(major)                                                                                \
    { "llvm-" #major, SPROF42_LLVM, major, 0 }
#define GCC(major)                                                                                 \
    { "gcc-" #major, SPROF42_GCC, major, 0 }

/* A release that changes nothing needs only its row here. */
static const struct sprof42_consumer consumers[] = {
    {"llvm-3.8", SPROF42_LLVM, 3, 8},
    {"llvm-3.9", SPROF42_LLVM, 3, 9},
    LLVM(4),
    LLVM(5),
    LLVM(6),
    LLVM(7),
    LLVM(8),
    LLVM(9),
    LLVM(10),
    LLVM(11),
    LLVM(12),
    LLVM(13),
    LLVM(14),
    LLVM(15),
    LLVM(16),
    LLVM(17),
    LLVM(18),
    LLVM(19),
    LLVM(20),
    LLVM(21),
    LLVM(22),
    LLVM(23),
    GCC(10),
    GCC(11),
    GCC(12),
    GCC(13),
    GCC(14),
    GCC(15),
    GCC(16),
};

/* Which releases read a file with a trait as the specification does. Every trait has a row, and
 * findings come in this order. Who reads each format is in that format's row. */
static const struct trait_row {
    enum trait trait;
    struct read_by read_by;
    const char *phrase;
} trait_rows[] = {
    {TRAIT_SHARED_CALL_SITE,
     {.llvm = {50, NEWEST}, .gcc = {100, NEWEST}},
     "several inlinees at one location"},
    {TRAIT_PROBES, {.llvm = {120, NEWEST}}, "probe checksums"},
    {TRAIT_ATTRIBUTES, {.llvm = {130, NEWEST}}, "attributes"},
    {TRAIT_INLINEE_METADATA,
     {.llvm = {140, NEWEST}},
     "metadata on inlinees, or indented as if it were"},
    {TRAIT_INLINEE_ONLY_CHECKSUMS, {.llvm = {0}}, "checksums on inlinees alone"},
    {TRAIT_VTABLES, {.llvm = {220, NEWEST}}, "vtable counts, which in text it takes for inlinees"},
    {TRAIT_FS, {.llvm = {130, NEWEST}}, "the flow-sensitive flag"},
    {TRAIT_PARTIAL, {.llvm = {110, NEWEST}}, "the partial flag"},
    {TRAIT_PREINLINED, {.llvm = {130, NEWEST}}, "a pre-inlined profile"},
    {TRAIT_PLAIN_ATTRIBUTES,
     {.llvm = {140, NEWEST}},
     "attributes or pre-inlining without contexts"},
    {TRAIT_BRACKET_NAME,
     {.llvm = {140, NEWEST}, .gcc = {100, NEWEST}},
     "a function whose name starts with a bracket"},
    {TRAIT_EMPTY_NAME, {.llvm = {38, NEWEST}}, "an empty name"},

    {TRAIT_TEXT_SPACES_LINE, {.llvm = {170, NEWEST}}, "a line of only spaces"},
    {TRAIT_TEXT_ODD_TARGET,
     {.llvm = {70, NEWEST}},
     "a call target with a space or colon in its name"},
    {TRAIT_TEXT_CONTEXTS, {.llvm = {120, NEWEST}}, "contexts"},
    {TRAIT_TEXT_LEAF_LOCATION,
     {.llvm = {140, NEWEST}},
     "a location on the last frame of a context"},
    {TRAIT_TEXT_CHECKSUM_LINE, {.llvm = {120, NEWEST}}, "a !CFGChecksum line"},
    {TRAIT_TEXT_ATTRIBUTES_LINE, {.llvm = {130, NEWEST}}, "an !Attributes line"},
    {TRAIT_TEXT_DEEP_CHECKSUMS, {.llvm = {0}}, "top-level checksums that are all indented too far"},
    {TRAIT_TEXT_FLAT_LINE, {.llvm = {200, NEWEST}}, "a !Flat line"},
    {TRAIT_TEXT_ATTRIBUTES_FIRST, {.llvm = {130, 130}}, "attributes before another metadata line"},

    {TRAIT_COMPACT_WITHOUT_TABLE, {.llvm = {70, 70}}, "compact binary without an offset table"},
    {TRAIT_COMPACT_WITH_TABLE, {.llvm = {100, 160}}, "compact binary with an offset table"},

    {TRAIT_EXT_COMPRESSED, {.llvm = {110, NEWEST}}, "compressed sections"},
    {TRAIT_EXT_MD5, {.llvm = {110, NEWEST}}, "MD5 names"},
    {TRAIT_EXT_FIXED_MD5, {.llvm = {120, NEWEST}}, "fixed-length MD5 names"},
    {TRAIT_EXT_CONTEXT_TABLE,
     {.llvm = {140, NEWEST}},
     "a context table section, even without contexts"},
    {TRAIT_EXT_CONTEXT_STRINGS, {.llvm = {130, 130}}, "contexts stored as strings"},
    {TRAIT_EXT_UNFLAGGED_CONTEXT_STRINGS, {.llvm = {120, 120}}, "context strings without the flag"},
    {TRAIT_EXT_METADATA, {.llvm = {120, NEWEST}}, "a metadata section"},
    {TRAIT_EXT_NESTED_METADATA, {.llvm = {140, NEWEST}}, "metadata with nested lists"},
    {TRAIT_EXT_PLAIN_METADATA, {.llvm = {120, 130}}, "metadata without nested lists"},
    {TRAIT_EXT_ATTRIBUTES_FLAG, {.llvm = {130, NEWEST}}, "metadata with attributes"},
    {TRAIT_EXT_UNIQ_UNFLAGGED, {.llvm = {100, 120}}, "names with .__uniq. but no uniq flag"},
    {TRAIT_EXT_PREINLINED_UNFLAGGED,
     {.llvm = {130, 130}},
     "attribute 2 without the pre-inlined flag"},
    {TRAIT_EXT_VTABLES_FLAG, {.llvm = {220, NEWEST}}, "bodies that end with vtable counts"},

    {TRAIT_GCOV_TARGETS,
     {.llvm = {50, NEWEST}, .gcc = {100, NEWEST}},
     "call targets in the GCC format"},
    {TRAIT_GCOV_STAMP, {.gcc = {100, NEWEST}}, "a stamp whose first byte is not 0"},
    {TRAIT_GCOV_HIDDEN_NAME,
     {.llvm = {38, NEWEST}, .gcc = {160, NEWEST}},
     "names that are the same up to the first dot: the last in the table hides the others"},
    {TRAIT_GCOV_HIDDEN_FILE,
     {.llvm = {0}},
     "paths with the same base name: the last in the table hides the others"},
    {TRAIT_GCOV_LOWERED_LINE,
     {.llvm = {38, NEWEST}, .gcc = {130, NEWEST}},
     "a line whose last record is not its greatest: that record replaces the others"},
    {TRAIT_GCOV_HUGE_COUNT, {.llvm = {38, NEWEST}}, "a count of 2^60 or more, which it caps"},
};

_Static_assert(ARRAY_SIZE(trait_rows) == TRAIT_COUNT,
               "a trait without a row would trouble no release");

const struct sprof42_consumer *sprof42_consumer_at(size_t index) {
    return index < ARRAY_SIZE(consumers) ? &consumers[index] : NULL;
}

enum sprof42_status sprof42_consumer_find(const char *name, const struct sprof42_consumer **out) {
    for (size_t i = 0; i < ARRAY_SIZE(consumers); i++) {
        *out = &consumers[i];
        if (strcmp(name, consumers[i].name) == 0)
            return SPROF42_OK;
    }
    *out = NULL;
    if (!has_prefix(name, strlen(name), "llvm-") && !has_prefix(name, strlen(name), "gcc-"))
        return SPROF42_MISUSE;
    const char *release = strchr(name, '-') + 1;
    bool is_release = is_digit(*release) && !release[strspn(release, "0123456789.")];
    return is_release ? SPROF42_UNSUPPORTED : SPROF42_MISUSE;
}

/* NEWEST stands for measured releases only, not for one that a caller has made up. */
static bool is_measured(const struct sprof42_consumer *consumer) {
    for (size_t i = 0; i < ARRAY_SIZE(consumers); i++)
        if (consumers[i].family == consumer->family && consumers[i].major == consumer->major &&
            consumers[i].minor == consumer->minor)
            return true;
    return false;
}

static bool is_read_by(const struct read_by *read_by, const struct sprof42_consumer *consumer) {
    struct release_span span = consumer->family == SPROF42_GCC ? read_by->gcc : read_by->llvm;
    unsigned release = 10 * consumer->major + consumer->minor;
    return release >= span.first && release <= span.last && is_measured(consumer);
}

/* Names the first and the last reader in that family. */
static struct shown show_readers(enum sprof42_family family, const struct read_by *read_by) {
    const char *first = NULL, *last = NULL;
    struct shown shown = {"no measured release does"};
    for (size_t i = 0; i < ARRAY_SIZE(consumers); i++) {
        if (consumers[i].family != family || !is_read_by(read_by, &consumers[i]))
            continue;
        last = consumers[i].name;
        first = first ? first : last;
    }
    if (first != last)
        snprintf(shown.text, sizeof shown.text, "%s to %s do", first, last);
    else if (first)
        snprintf(shown.text, sizeof shown.text, "%s does", first);
    return shown;
}

bool consumer_judge(const struct sprof42_consumer *consumer, const struct sprof42_info *info,
                    struct findings *f, const char *advice) {
    const struct format *format = format_of(info->format);
    if (!is_read_by(&format->read_by, consumer)) {
        enum sprof42_family family = format->read_by.llvm.last ? SPROF42_LLVM : SPROF42_GCC;
        if (f)
            report(f, RULE_PORT_FORMAT, NO_PLACE, "%s does not read %s (%s)%s", consumer->name,
                   format->phrase ? format->phrase : format->facts.title,
                   show_readers(family, &format->read_by).text, advice);
        return false;
    }
    bool reads = true;
    for (const struct trait_row *row = trait_rows; row < trait_rows + TRAIT_COUNT; row++) {
        if (!(info->traits >> row->trait & 1) || is_read_by(&row->read_by, consumer))
            continue;
        reads = false;
        if (f)
            report(f, RULE_PORT_FEATURE, NO_PLACE, "%s does not rightly read %s (%s)%s",
                   consumer->name, row->phrase, show_readers(consumer->family, &row->read_by).text,
                   advice);
    }
    return reads;
}

uint64_t consumer_misreads(const struct sprof42_consumer *consumer, const struct format *format) {
    uint64_t traits = 0;
    for (const struct trait_row *row = trait_rows; row < trait_rows + TRAIT_COUNT; row++)
        if (!is_read_by(&row->read_by, consumer))
            traits |= UINT64_C(1) << row->trait;
    return is_read_by(&format->read_by, consumer) ? traits : 0;
}

enum sprof42_format sprof42_consumer_format(const struct sprof42_consumer *consumer) {
    const struct format *format;
    for (size_t i = 0; (format = format_at(i)); i++)
        if (format->facts.writable && is_read_by(&format->read_by, consumer))
            return format->id;
    return SPROF42_FORMAT_UNKNOWN;
}

bool sprof42_consumer_reads(const struct sprof42_consumer *consumer,
                            const struct sprof42_info *info) {
    return info->verdict == SPROF42_OK && format_of(info->format) &&
           consumer_judge(consumer, info, NULL, "");
}
