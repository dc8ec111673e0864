/* One pass of a reader over a file, with the rules that can only be judged after it. */
#ifndef SPROF42_PASS_H
#define SPROF42_PASS_H

#include "formats/shared/decoder.h"

/* False when out of memory. Then there is nothing to free. */
INTERNAL bool pass_begin(struct decoder *d, const void *data, size_t size,
                         const struct sprof42_options *resolved);
INTERNAL void pass_run(struct decoder *d, const struct format *format);
/* Frees all but the profile. */
INTERNAL void pass_end(struct decoder *d);
/* The verdict of another pass, in silence, as if the file were in that format and form. */
INTERNAL enum sprof42_status pass_try(struct decoder *d, const struct format *format,
                                      enum form form);
/* For a reader that has met two forms under one version: the one in which the file fares better. */
INTERNAL enum form pass_choose_form(struct decoder *d);

#endif
