/* The listing of a file: every byte with its field and value, as sprof42-asm reads it back. */
#ifndef LISTING_LISTING_H
#define LISTING_LISTING_H

#include <sprof42.h>

#include <stdio.h>

/* Lists data[0..size), whatever it holds. Takes the limits from `options`, which may be NULL, and
 * calls none of its callbacks. False, with nothing written, if memory ran out. The caller checks
 * `stream` for errors. */
bool listing_write(FILE *stream, const void *data, size_t size,
                   const struct sprof42_options *options);

#endif
