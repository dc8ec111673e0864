/* Which releases of LLVM and GCC read what. */
#ifndef SPROF42_RELEASES_H
#define SPROF42_RELEASES_H

#include "core/findings.h"

/* Whether the consumer reads a file with the format and traits of `info`. If `f` is not NULL, it is
 * told why not, with `advice` at the end of each message. */
INTERNAL bool consumer_judge(const struct sprof42_consumer *consumer,
                             const struct sprof42_info *info, struct findings *f,
                             const char *advice);

#endif
