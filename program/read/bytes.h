/* A cursor over a section of a program. After its first failure it gives zeros. */
#ifndef READ_BYTES_H
#define READ_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    const uint8_t *at, *end;
    bool big_endian, failed;
};

struct bytes bytes_of(const void *data, size_t size, bool big_endian);
bool bytes_left(const struct bytes *bytes);

/* Of up to 8 bytes. */
uint64_t take_fixed(struct bytes *bytes, size_t size);
uint64_t take_uleb(struct bytes *bytes);
/* In two's complement. */
uint64_t take_sleb(struct bytes *bytes);
/* Up to its NUL; "" after a failure. */
const char *take_string(struct bytes *bytes);
/* A cursor over the next `size` bytes, which fails if this one does. */
struct bytes take_part(struct bytes *bytes, uint64_t size);

#endif
