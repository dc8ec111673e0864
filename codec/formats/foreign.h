/* Files that are often taken for sample profiles. */
#ifndef SPROF42_FOREIGN_H
#define SPROF42_FOREIGN_H

#include "core/base.h"

/* What the file is, to follow "this is"; or NULL. */
INTERNAL const char *foreign_kind(const uint8_t *data, size_t size);

#endif
