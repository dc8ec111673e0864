/* What the parts of `show` share. Each prints on standard output, from a normalized profile. */
#ifndef SHOW_SHOW_H
#define SHOW_SHOW_H

#include "support/describe.h"
#include "support/samples/pattern.h"
#include "support/samples/thresholds.h"
#include "support/samples/weights.h"

/* ---- Whole functions ---- */

/* Of all functions, whose indices are in `chosen`, keeps there those whose name is `wanted`, or
 * whose context is, as print_key() spells it and in brackets or not. Returns how many there are. */
size_t choose_functions(const struct sprof42_profile *profile, const char *wanted, size_t *chosen);

enum show_form {
    SHOW_TEXT, /* as `llvm-profdata show` does */
    SHOW_TABLE,
    SHOW_JSON,
};

/* `chosen` has the indices of `count` functions. */
void show_bodies(enum show_form form, struct printer printer, const struct sprof42_info *info,
                 const size_t *chosen, size_t count);

/* ---- --find ---- */

/* A body of a function, or a call to it. */
struct occurrence {
    const struct sprof42_function *function; /* the top-level one around it */
    uint32_t instance;                       /* the body, or the one that makes the call */
    struct sprof42_location location;        /* of a call */
    uint64_t count;                          /* of a call */
    double samples;                          /* of a body, with its inlinees */
    size_t serial;
};

struct found_name {
    struct sprof42_name name;
    LIST(struct occurrence) bodies, calls; /* the largest first */
    double samples;         /* in its bodies, of which one within another counts once */
    uint64_t largest_count; /* of a record there */
    bool named;             /* in the name table */
    bool listed;            /* in the symbol list */
    size_t serial, counted_until;
};

struct finder {
    /* What was asked for. The printer must have `names`. */
    struct printer printer;
    struct pattern pattern;
    struct thresholds thresholds;
    uint64_t top; /* how many functions are shown, and how many bodies and calls of each */

    struct sprof42_view view;
    struct weights weights;
    LIST(struct found_name) found; /* the one with the greatest share first */
    uint32_t *callers;             /* by instance: the body that it is inlined in */
};

/* Finds every place of the names that match, also of those that only the symbol list has. */
void find_names(struct finder *finder);
void find_print_text(const struct finder *finder);
void find_print_json(const struct finder *finder);

#endif
