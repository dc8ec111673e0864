/* Which releases of LLVM and GCC read what. */
#ifndef SPROF42_RELEASES_H
#define SPROF42_RELEASES_H

#include "core/findings.h"
#include "formats/shared/format.h"

/* Whether the consumer reads a file with the format and traits of `info`. If `f` is not NULL, it is
 * told why not, with `advice` at the end of each message. */
INTERNAL bool consumer_judge(const struct sprof42_consumer *consumer,
                             const struct sprof42_info *info, struct findings *f,
                             const char *advice);
/* Bit `1 << trait` for each that the consumer misreads; 0 if it does not read the format at all. */
INTERNAL uint64_t consumer_misreads(const struct sprof42_consumer *consumer,
                                    const struct format *format);

#endif
