#include "support/samples/weights.h"

double own_samples(const struct sprof42_view *view, const struct sprof42_instance *body) {
    double sum = 0;
    for (uint32_t r = 0; r < body->record_count; r++)
        sum += (double)view->records[body->first_record + r].count;
    return sum;
}

size_t instance_limit(const struct sprof42_view *view) {
    size_t limit = 0;
    for (size_t f = 0; f < view->function_count; f++) {
        size_t top = view->functions[f].instance, end = top + view->instances[top].extent;
        limit = end > limit ? end : limit;
    }
    return limit;
}

void weights_add_up(struct weights *weights, const struct sprof42_view *view, uint32_t top) {
    for (uint32_t i = top + view->instances[top].extent; i-- > top;)
        FOR_EACH_INLINEE (inlinee, &view->instances[i])
            weights->of[i] += weights->of[inlinee - view->instances];
    weights->total += weights->of[top];
}

struct weights weights_of(struct pool *pool, const struct sprof42_view *view) {
    struct weights weights = {.of = pool_allocate(pool, instance_limit(view), sizeof *weights.of)};
    for (size_t f = 0; f < view->function_count; f++) {
        FOR_EACH_BODY (body, &view->instances[view->functions[f].instance])
            weights.of[body - view->instances] = own_samples(view, body);
        weights_add_up(&weights, view, view->functions[f].instance);
    }
    return weights;
}

struct heat {
    double heat;
    size_t function;
};

static int heat_order(const void *first, const void *second) {
    const struct heat *a = first, *b = second;
    return a->heat != b->heat ? ORDER(b->heat, a->heat) : ORDER(a->function, b->function);
}

size_t *hottest_first(const struct sprof42_view *view, struct weights weights) {
    struct heat *heats = LASTING(struct heat, view->function_count);
    for (size_t f = 0; f < view->function_count; f++) {
        uint32_t top = view->functions[f].instance;
        double total = (double)view->instances[top].total;
        heats[f] = (struct heat){total > weights.of[top] ? total : weights.of[top], f};
    }
    qsort(heats, view->function_count, sizeof *heats, heat_order);
    size_t *order = LASTING(size_t, view->function_count);
    for (size_t i = 0; i < view->function_count; i++)
        order[i] = heats[i].function;
    return order;
}

double percentage(double part, double whole) {
    return whole > 0 ? 100 * part / whole : 0;
}
