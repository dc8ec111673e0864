/* How releases differ. Readers note a file's traits, and one table says who reads each. */
#ifndef SPROF42_DIALECTS_H
#define SPROF42_DIALECTS_H

#include "core/findings.h"

/* Bit numbers in sprof42_info.traits. The lowest are the values of enum sprof42_format. */
enum trait {
    TRAIT_SHARED_CALL_SITE = 16,
    TRAIT_PROBES,
    TRAIT_ATTRIBUTES,
    TRAIT_INLINEE_METADATA,
    TRAIT_INLINEE_ONLY_CHECKSUMS,
    TRAIT_VTABLES,
    TRAIT_FS,
    TRAIT_PARTIAL,
    TRAIT_PREINLINED,
    TRAIT_EMPTY_NAME,
    TRAIT_BRACKET_NAME,
    TRAIT_PLAIN_ATTRIBUTES,
    TRAIT_TEXT_SPACES_LINE,
    TRAIT_TEXT_ODD_TARGET,
    TRAIT_TEXT_CONTEXTS,
    TRAIT_TEXT_LEAF_LOCATION,
    TRAIT_TEXT_CHECKSUM_LINE,
    TRAIT_TEXT_ATTRIBUTES_LINE,
    TRAIT_TEXT_FLAT_LINE,
    TRAIT_TEXT_ATTRIBUTES_FIRST,
    TRAIT_TEXT_DEEP_CHECKSUMS,
    TRAIT_COMPACT_WITHOUT_TABLE,
    TRAIT_COMPACT_WITH_TABLE,
    TRAIT_EXT_COMPRESSED,
    TRAIT_EXT_MD5,
    TRAIT_EXT_FIXED_MD5,
    TRAIT_EXT_CONTEXT_TABLE,
    TRAIT_EXT_CONTEXT_STRINGS,
    TRAIT_EXT_UNFLAGGED_CONTEXT_STRINGS,
    TRAIT_EXT_METADATA,
    TRAIT_EXT_NESTED_METADATA,
    TRAIT_EXT_PLAIN_METADATA,
    TRAIT_EXT_ATTRIBUTES_FLAG,
    TRAIT_EXT_VTABLES_FLAG,
    TRAIT_EXT_UNIQ_UNFLAGGED,
    TRAIT_EXT_PREINLINED_UNFLAGGED,
    TRAIT_GCOV_TARGETS,
    TRAIT_GCOV_STAMP,
};

#define TRAIT(trait) (UINT64_C(1) << (trait))

/* A layout of the extensible format that some release writes. */
struct ext_dialect {
    unsigned last; /* the last major release that needs it; 0 for a current one */
    size_t count;
    uint8_t types[8];      /* in table order */
    uint8_t byte_order[8]; /* of the entries */
    uint8_t flat;          /* bit `1 << entry` for those with the flat flag */
    bool metadata, nested_metadata, contexts, fixed_md5;
};

INTERNAL const struct ext_dialect *ext_dialect_for(const struct sprof42_consumer *consumer,
                                                   bool split);
/* Whether the consumer reads a file with these traits. If `f` is not NULL, it is told why not, with
 * `advice` at the end of each message. */
INTERNAL bool consumer_judge(const struct sprof42_consumer *consumer, uint64_t traits,
                             struct findings *f, const char *advice);

#endif
