/* The weight of a body is the sum of the counts of its records. The stored totals, which
 * producers compute in different ways, play no part. */
#ifndef SAMPLES_WEIGHTS_H
#define SAMPLES_WEIGHTS_H

#include "support/bodies.h"
#include "support/exit.h"

/* The sums are floating-point, so that shares stay right where 64 bits would overflow. */
struct weights {
    double *of; /* by instance: its counts and those of all its inlinees */
    double total;
};

struct weights weights_of(struct pool *pool, const struct sprof42_view *view);
/* Finishes the weights of one function, which so far are those of each body alone. */
void weights_add_up(struct weights *weights, const struct sprof42_view *view, uint32_t top);
/* The indices of the functions of a normalized profile, in command_pool. They go by their totals,
 * or by their weights where a producer left the total below that. */
size_t *hottest_first(const struct sprof42_view *view, struct weights weights);
/* Of one body, without its inlinees. */
double own_samples(const struct sprof42_view *view, const struct sprof42_instance *body);
/* The size of an array that is indexed by instance. */
size_t instance_limit(const struct sprof42_view *view);
/* 0 if `whole` is. */
double percentage(double part, double whole);

#endif
