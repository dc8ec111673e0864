/* Tells the format from the content, and calls a file that is something else by its name. */
#ifndef SPROF42_DETECT_H
#define SPROF42_DETECT_H

#include "formats/shared/decoder.h"

/* Gives the format, or reports what the file is instead and gives NULL. Sets info.version. */
INTERNAL const struct format *detect(struct decoder *d);

#endif
