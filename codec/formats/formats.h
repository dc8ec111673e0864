/* The table of formats. */
#ifndef SPROF42_FORMATS_H
#define SPROF42_FORMATS_H

#include "formats/shared/format.h"

/* NULL for SPROF42_FORMAT_UNKNOWN and past the last format. */
INTERNAL const struct format *format_of(enum sprof42_format id);
/* The formats in the order in which they are suggested to users; NULL past the last. */
INTERNAL const struct format *format_at(size_t index);
/* Layouts that carried a format's version before it was settled. Their `phrase` says how they
 * differ. They are only ever tried, to name the cause of a failure. NULL past the last. */
INTERNAL const struct format *format_draft_at(size_t index);
/* NULL if no family has that magic, or if the family has no such version. */
INTERNAL const struct family *family_with_magic(uint64_t magic);
INTERNAL const struct format *format_with_version(const struct family *family, uint64_t version);

#endif
