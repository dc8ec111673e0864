/* Every place where the functions that match a pattern appear in a profile. */
#ifndef SHOW_SEARCH_H
#define SHOW_SEARCH_H

#include "samples/pattern.h"
#include "samples/weights.h"
#include "support/growable.h"

/* A body of the function, or a call to it. */
struct place {
    const struct sprof42_function *function; /* the top-level one around it */
    uint32_t instance;                       /* the body, or the one that makes the call */
    struct sprof42_location location;        /* of a call */
    uint64_t count;                          /* of a call */
    double samples;                          /* of a body, with its inlinees */
    size_t serial;
};

typedef LIST(struct place) place_list;

struct found {
    struct sprof42_name name;
    place_list bodies, calls; /* the largest first */
    double samples;           /* in its bodies, of which one within another counts once */
    uint64_t largest_count;   /* of a record there */
    bool named;               /* in the name table */
    bool listed;              /* in the symbol list */
    size_t serial, counted_until;
};

struct search {
    struct sprof42_view view;
    struct weights weights;
    LIST(struct found) found; /* the one with most samples first */
    uint32_t *callers;        /* by instance: the body that it is inlined in */
};

/* `names` stands for the profile's names. Names that only the symbol list has are found too. */
struct search search_profile(const struct sprof42_profile *profile,
                             const struct sprof42_name *names, const struct pattern *pattern);
void search_free(struct search *search);

#endif
