#include "formats/dialects.h"

#include <stdio.h>

#define LLVM(major)                                                                                \
    { "llvm-" #major, SPROF42_LLVM, major, 0 }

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
    {"gcc-12", SPROF42_GCC, 12, 0},
};

/* Which releases read a file with a trait as the specification does. LLVM's are in tenths, so that
 * 38 is 3.8 and 220 is 22. A trait that is not listed troubles none. */
static const struct fact {
    unsigned trait;
    unsigned first_llvm, last_llvm;
    bool gcc;
    const char *what;
} facts[] = {
    {SPROF42_TEXT, 38, 220, false, "the text format"},
    {SPROF42_RAW101, 0, 0, false, "raw binary 101"},
    {SPROF42_RAW102, 38, 38, false, "raw binary 102"},
    {SPROF42_RAW103, 39, 220, false, "raw binary 103"},
    {SPROF42_COMPACT, 70, 160, false, "compact binary"},
    {SPROF42_EXT103, 100, 220, false, "extensible binary"},
    {SPROF42_GCOV704, 38, 220, false, "GCC AutoFDO *704"},
    {SPROF42_GCOV1, 0, 0, false, "GCC AutoFDO 1"},
    {SPROF42_GCOV2, 0, 0, true, "GCC AutoFDO 2"},

    {TRAIT_SHARED_CALL_SITE, 50, 220, true, "several inlinees at one location"},
    {TRAIT_PROBES, 120, 220, false, "probe checksums"},
    {TRAIT_ATTRIBUTES, 130, 220, false, "attributes"},
    {TRAIT_INLINEE_METADATA, 140, 220, false, "metadata on inlinees, or indented as if it were"},
    {TRAIT_INLINEE_ONLY_CHECKSUMS, 0, 0, false, "checksums on inlinees alone"},
    {TRAIT_VTABLES, 220, 220, false, "vtable counts, which in text it takes for inlinees"},
    {TRAIT_FS, 130, 220, false, "the flow-sensitive flag"},
    {TRAIT_PARTIAL, 110, 220, false, "the partial flag"},
    {TRAIT_PREINLINED, 130, 220, false, "a pre-inlined profile"},
    {TRAIT_PLAIN_ATTRIBUTES, 140, 220, false, "attributes or pre-inlining without contexts"},
    {TRAIT_BRACKET_NAME, 140, 220, true, "a function whose name starts with a bracket"},
    {TRAIT_EMPTY_NAME, 38, 220, false, "an empty name"},

    {TRAIT_TEXT_SPACES_LINE, 170, 220, false, "a line of only spaces"},
    {TRAIT_TEXT_ODD_TARGET, 70, 220, false, "a call target with a space or colon in its name"},
    {TRAIT_TEXT_CONTEXTS, 120, 220, false, "contexts"},
    {TRAIT_TEXT_LEAF_LOCATION, 140, 220, false, "a location on the last frame of a context"},
    {TRAIT_TEXT_CHECKSUM_LINE, 120, 220, false, "a !CFGChecksum line"},
    {TRAIT_TEXT_ATTRIBUTES_LINE, 130, 220, false, "an !Attributes line"},
    {TRAIT_TEXT_DEEP_CHECKSUMS, 0, 0, false, "top-level checksums that are all indented too far"},
    {TRAIT_TEXT_FLAT_LINE, 200, 220, false, "a !Flat line"},
    {TRAIT_TEXT_ATTRIBUTES_FIRST, 130, 130, false, "attributes before another metadata line"},

    {TRAIT_COMPACT_WITHOUT_TABLE, 70, 70, false, "compact binary without an offset table"},
    {TRAIT_COMPACT_WITH_TABLE, 100, 160, false, "compact binary with an offset table"},

    {TRAIT_EXT_COMPRESSED, 110, 220, false, "compressed sections"},
    {TRAIT_EXT_MD5, 110, 220, false, "MD5 names"},
    {TRAIT_EXT_FIXED_MD5, 120, 220, false, "fixed-length MD5 names"},
    {TRAIT_EXT_CONTEXT_TABLE, 140, 220, false, "a context table section, even without contexts"},
    {TRAIT_EXT_CONTEXT_STRINGS, 130, 130, false, "contexts stored as strings"},
    {TRAIT_EXT_UNFLAGGED_CONTEXT_STRINGS, 120, 120, false, "context strings without the flag"},
    {TRAIT_EXT_METADATA, 120, 220, false, "a metadata section"},
    {TRAIT_EXT_NESTED_METADATA, 140, 220, false, "metadata with nested lists"},
    {TRAIT_EXT_PLAIN_METADATA, 120, 130, false, "metadata without nested lists"},
    {TRAIT_EXT_ATTRIBUTES_FLAG, 130, 220, false, "metadata with attributes"},
    {TRAIT_EXT_UNIQ_UNFLAGGED, 100, 120, false, "names with .__uniq. but no uniq flag"},
    {TRAIT_EXT_PREINLINED_UNFLAGGED, 130, 130, false, "attribute 2 without the pre-inlined flag"},
    {TRAIT_EXT_VTABLES_FLAG, 220, 220, false, "bodies that end with vtable counts"},

    {TRAIT_GCOV_TARGETS, 50, 220, true, "call targets in the GCC format"},
    {TRAIT_GCOV_STAMP, 0, 0, true, "a stamp whose first byte is not 0"},
};

static const struct ext_dialect ext_dialects[] = {
    {11, 5, {1, 2, 4, 32, 3}, {0, 1, 3, 4, 2}, 0, false, false, false, false},
    {13, 6, {1, 2, 4, 32, 3, 5}, {0, 1, 3, 4, 2, 5}, 0, true, false, false, true},
    {0, 7, {1, 2, 6, 4, 32, 3, 5}, {0, 1, 2, 4, 5, 3, 6}, 0, true, true, true, true},
    {0, 8, {1, 2, 4, 32, 4, 32, 3, 5}, {0, 1, 3, 2, 5, 4, 6, 7}, 0x30, true, true, false, true},
};

const struct ext_dialect *ext_dialect_for(const struct sprof42_consumer *consumer, bool split) {
    if (split)
        return &ext_dialects[ARRAY_SIZE(ext_dialects) - 1];
    const struct ext_dialect *dialect = ext_dialects;
    while (dialect->last && (!consumer || consumer->major > dialect->last))
        dialect++;
    return dialect;
}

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

static bool fact_allows(const struct fact *fact, const struct sprof42_consumer *consumer) {
    unsigned release = 10 * consumer->major + consumer->minor;
    if (consumer->family == SPROF42_GCC)
        return fact->gcc;
    return release >= fact->first_llvm && release <= fact->last_llvm;
}

static struct shown fact_readers(const struct fact *fact) {
    const char *first = NULL, *last = NULL;
    struct shown shown = {"no measured release does"};
    for (size_t i = 0; i < ARRAY_SIZE(consumers); i++) {
        if (!fact_allows(fact, &consumers[i]) || (first && consumers[i].family == SPROF42_GCC))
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

bool consumer_judge(const struct sprof42_consumer *consumer, uint64_t traits, struct findings *f,
                    const char *advice) {
    bool reads = true;
    for (const struct fact *fact = facts; fact < facts + ARRAY_SIZE(facts); fact++) {
        if (!(traits & TRAIT(fact->trait)) || fact_allows(fact, consumer))
            continue;
        bool is_format = fact->trait <= SPROF42_GCOV2;
        reads = false;
        if (f)
            report(f, is_format ? RULE_PORT_FORMAT : RULE_PORT_FEATURE, NO_PLACE, "%s %s %s (%s)%s",
                   consumer->name, is_format ? "does not read" : "does not rightly read",
                   fact->what, fact_readers(fact).text, advice);
        if (is_format)
            break;
    }
    return reads;
}

bool sprof42_consumer_reads(const struct sprof42_consumer *consumer,
                            const struct sprof42_info *info) {
    return info->verdict == SPROF42_OK && consumer_judge(consumer, info->traits, NULL, "");
}
