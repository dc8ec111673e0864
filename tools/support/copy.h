/* The one profile copier. A copy may lack features or items, and may have other names or another
 * order. */
#ifndef SUPPORT_COPY_H
#define SUPPORT_COPY_H

#include <sprof42.h>

enum copy_item {
    COPY_FUNCTION,
    COPY_INLINEE,
    COPY_RECORD, /* vtable sites too */
    COPY_TARGET,
    COPY_SYMBOL,
};

/* Call targets, as one more bit beside those of enum sprof42_feature. */
#define DROP_TARGETS (UINT32_C(1) << 31)

struct copier;

/* All zeros gives a plain copy. Each callback receives `context`. */
struct copy_plan {
    uint32_t drop; /* the features to leave out */
    void *context;
    /* Whether to copy the item that has this index in the view, with all that it holds. */
    bool (*keeps)(void *context, enum copy_item item, size_t index);
    /* May change the order in which a list of such indices is copied. Symbols keep theirs. */
    void (*reorder)(void *context, uint32_t *indices, size_t count);
    /* The new spelling of a name or symbol, for free(), or NULL if it stays. */
    char *(*rename)(void *context, struct sprof42_name name);
    /* Gives the builder other functions in place of those of the profile. */
    void (*make_functions)(void *context, const struct copier *copier);
};

struct copier {
    struct copy_plan plan;
    const struct sprof42_profile *from;
    struct sprof42_view view;
    struct sprof42_builder *builder;
    char **renamed; /* by name; NULL if no name can change */
};

/* On failure *out is NULL. `options` may be NULL. */
enum sprof42_status profile_copy(const struct sprof42_profile *from, struct copy_plan plan,
                                 const struct sprof42_options *options,
                                 struct sprof42_profile **out);
/* Replaces *profile by its normalized copy, and tells each loss as being about `subject`. Returns
 * an exit status. After a failure *profile may only be freed. */
int profile_change(struct sprof42_profile **profile, struct copy_plan plan, const char *subject,
                   const struct sprof42_options *options);

/* For make_functions(): adds the records and vtable sites of `body` to the builder's open body. */
void copy_records(const struct copier *copier, const struct sprof42_instance *body);

#endif
