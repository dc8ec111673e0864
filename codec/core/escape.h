/* Untrusted bytes as printable text. */
#ifndef SPROF42_ESCAPE_H
#define SPROF42_ESCAPE_H

#include "core/base.h"

/* Returned by value, so that `show_bytes(...).text` can be an argument of a message. */
struct shown {
    char text[160];
};

INTERNAL struct shown show_bytes(const void *bytes, size_t size);

#endif
