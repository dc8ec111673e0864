/* What every file of the codec shares. */
#ifndef SPROF42_BASE_H
#define SPROF42_BASE_H

#include "sprof42.h"

#include <inttypes.h>
#include <string.h>

/* The library is built as one translation unit, so that even its archive defines public names
 * only. Its files also compile one by one. */
#ifdef SPROF42_UNITY
#define INTERNAL static
#else
#define INTERNAL extern
#endif

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
/* For the few small functions that run once for every field of a file. Without optimisation
 * they stay functions, so that a debugger and gcov see one copy of each. */
#ifdef __OPTIMIZE__
#define HOT static inline __attribute__((always_inline))
#else
#define HOT static inline
#endif
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define NONE SPROF42_NONE

/* Sums and products of counts saturate, and set *saturated when they do. */
static inline uint64_t count_add(uint64_t a, uint64_t b, bool *saturated) {
    if (a + b >= a)
        return a + b;
    *saturated = true;
    return UINT64_MAX;
}

static inline uint64_t count_multiply(uint64_t a, uint64_t b, bool *saturated) {
    uint64_t product;
    if (!__builtin_mul_overflow(a, b, &product))
        return product;
    *saturated = true;
    return UINT64_MAX;
}

static inline int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline uint64_t load_u64le(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* For looking at eight bytes at once. */
#define EACH_BYTE(byte) (UINT64_MAX / 255 * (byte))

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* The prefix is not empty. */
static inline bool has_prefix(const void *bytes, size_t size, const char *prefix) {
    return size > 0 && *(const char *)bytes == *prefix && size >= strlen(prefix) &&
           memcmp(bytes, prefix, strlen(prefix)) == 0;
}

#endif
