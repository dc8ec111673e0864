/* The set of locations that a function has, over all its copies. */
#ifndef READ_SITES_H
#define READ_SITES_H

#include "program/base/list.h"

#include <sprof42.h>

enum site_kind {
    SITE_CODE,    /* instructions, or a block's probe */
    SITE_CALL,    /* a call that was not inlined */
    SITE_INLINED, /* a call that was */
};

struct site {
    uint16_t line; /* an offset, or a probe id */
    uint16_t kind;
    uint32_t discriminator;
    uint32_t callee; /* SPROF42_NONE for code, and for a call whose target is unknown */
};

typedef LIST(struct site) site_set;

struct site_range {
    const struct site *first, *end;
};

/* Memory follows the number of distinct sites. */
void sites_add(struct pool *pool, site_set *set, struct site site);
/* Sorts by location and drops repeats. The two searches need that. */
void sites_finish(site_set *set);
struct site_range sites_at(const site_set *set, struct sprof42_location location);
struct site_range sites_on_line(const site_set *set, uint32_t line);

static inline bool sites_any(struct site_range range) {
    return range.first != range.end;
}

#endif
