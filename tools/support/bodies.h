/* Walking the bodies of a profile. */
#ifndef SUPPORT_BODIES_H
#define SUPPORT_BODIES_H

#include <sprof42.h>

static inline uint64_t location_number(struct sprof42_location location) {
    return (uint64_t)location.line << 32 | location.discriminator;
}

static inline int location_order(struct sprof42_location a, struct sprof42_location b) {
    uint64_t x = location_number(a), y = location_number(b);
    return (x > y) - (x < y);
}

static inline uint64_t saturating_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

/* The bodies that are inlined directly in `caller`. */
#define FOR_EACH_INLINEE(inlinee, caller)                                                          \
    for (const struct sprof42_instance *(inlinee) = (caller) + 1;                                  \
         (inlinee) < (caller) + (caller)->extent; (inlinee) += (inlinee)->extent)

/* `top` and every body below it, callers first. */
#define FOR_EACH_BODY(body, top)                                                                   \
    for (const struct sprof42_instance *(body) = (top); (body) < (top) + (top)->extent; (body)++)

#endif
