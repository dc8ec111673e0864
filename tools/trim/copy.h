/* The steps that the functions of rebuild.h share. */
#ifndef TRIM_COPY_H
#define TRIM_COPY_H

#include "support/load.h"
#include "trim/rebuild.h"

/* It must not move between copy_begin() and copy_finish(). */
struct copy {
    const struct sprof42_profile *from;
    struct sprof42_view view;
    uint32_t drop;
    struct sprof42_builder *builder;
    struct sprof42_options options;
    struct narrator narrator;
};

void copy_begin(struct copy *copy, struct rebuild how, const struct sprof42_profile *from,
                uint32_t drop);
/* Adds the records and vtable sites of `body` to the builder's open body. */
void copy_records(const struct copy *copy, const struct sprof42_instance *body);
int copy_finish(struct copy *copy, struct sprof42_profile **profile);

#endif
