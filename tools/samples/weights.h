/* How many samples each body holds. A sample is one unit of a record's count; the stored totals,
 * which producers compute in different ways, play no part. */
#ifndef SAMPLES_WEIGHTS_H
#define SAMPLES_WEIGHTS_H

#include <sprof42.h>

/* The sums are floating-point, so that shares stay right where 64 bits would overflow. */
struct weights {
    double *of; /* by instance: its samples and those of all its inlinees; for free() */
    double total;
};

struct weights weights_of(const struct sprof42_view *view);
/* Finishes the weights of one function, which so far are those of each body alone. */
void weights_add_up(struct weights *weights, const struct sprof42_view *view, uint32_t top);
/* The total alone. */
double samples_in(const struct sprof42_view *view);
/* Of one body, without its inlinees. */
double own_samples(const struct sprof42_view *view, const struct sprof42_instance *body);
/* The size of an array that is indexed by instance. */
size_t instance_limit(const struct sprof42_view *view);
/* 0 if `whole` is. */
double percentage(double part, double whole);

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
