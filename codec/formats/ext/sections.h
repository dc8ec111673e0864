/* The types and flags of sections, and the layouts in which releases write them. */
#ifndef SPROF42_SECTIONS_H
#define SPROF42_SECTIONS_H

#include "core/base.h"

/* Every known type is below this. */
enum {
    SECTION_TYPE_END = SPROF42_SECTION_BODIES + 1
};

#define FLAG_COMPRESSED UINT64_C(1)
#define FLAG_FLAT UINT64_C(2)
#define TYPE_FLAG(bit) (UINT64_C(1) << (32 + (bit)))
#define SUMMARY_FLAG_PARTIAL TYPE_FLAG(0)
#define SUMMARY_FLAG_CONTEXTS TYPE_FLAG(1)
#define SUMMARY_FLAG_FS TYPE_FLAG(2)
#define SUMMARY_FLAG_PREINLINED TYPE_FLAG(4)
#define SUMMARY_FLAG_VTABLES TYPE_FLAG(5)
#define NAMES_FLAG_MD5 TYPE_FLAG(0)
#define NAMES_FLAG_FIXED TYPE_FLAG(1)
#define NAMES_FLAG_UNIQ TYPE_FLAG(2)
#define OFFSETS_FLAG_ORDERED TYPE_FLAG(0)
#define METADATA_FLAG_CHECKSUMS TYPE_FLAG(0)
#define METADATA_FLAG_ATTRIBUTES TYPE_FLAG(1)

/* An entry of the table is four 8-byte fields, at these offsets. */
enum entry_field {
    ENTRY_TYPE = 0,
    ENTRY_FLAGS = 8,
    ENTRY_OFFSET = 16
};
enum {
    ENTRY_BYTES = 32
};

/* The known types, for a message. */
#define KNOWN_SECTION_TYPES "1 to 6 or 32"

/* "name table", for a message; "unknown" for an unknown type. */
INTERNAL const char *section_title(uint64_t type);
/* All the flags that are defined for a known type. */
INTERNAL uint64_t section_flags(uint64_t type);
/* What a later LLVM means by an unknown type, or by these flags of a known one; otherwise NULL. */
INTERNAL const char *section_announced(uint64_t type, uint64_t unknown_flags);

struct dialect_entry {
    enum sprof42_section_type type;
    unsigned position; /* of its bytes among those of the sections, from 0 */
    bool flat;
};

/* A layout that some release writes. */
struct ext_dialect {
    unsigned last_major;                 /* the last release that needs it; 0 for a current one */
    const struct dialect_entry *entries; /* in table order */
    size_t count;
    bool split; /* functions without inlinees have sections of their own */
    bool metadata, nested_metadata, contexts, fixed_md5;
};

/* The consumer may be NULL, for the current layout. */
INTERNAL const struct ext_dialect *ext_dialect_for(const struct sprof42_consumer *consumer,
                                                   bool split);

#endif
