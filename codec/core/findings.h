/* Counts what an operation finds, folds repeats, and derives its result. */
#ifndef SPROF42_FINDINGS_H
#define SPROF42_FINDINGS_H

#include "core/escape.h"
#include "core/memory.h"
#include "core/rules.h"

enum {
    CHAIN_CAPACITY = 1024,
    MESSAGE_CAPACITY = 768
};

/* In text, a column and a line. In a binary file, an offset and 0; or an offset within inflated
 * data and the number of its table entry, from 1. */
struct place {
    uint64_t offset;
    uint32_t unit;
};

#define NO_PLACE ((struct place){UINT64_MAX, 0})

struct findings {
    struct sprof42_options options; /* with the defaults filled in */
    struct memory *memory;
    bool in_text;
    unsigned muted; /* bit `1 << class` for classes that are counted but not delivered */
    /* Writes the function and inline chain that `subject` is in, if it is not NULL. */
    void (*describe)(const void *subject, char out[CHAIN_CAPACITY]);
    const void *subject;
    uint64_t counts[RULE_COUNT];
    struct held_finding *held[RULE_COUNT]; /* the first of those that fold */
};

INTERNAL struct sprof42_options options_resolve(const struct sprof42_options *given);
/* The same without callbacks, for a trial run. */
INTERNAL struct sprof42_options options_quiet(const struct sprof42_options *resolved);
INTERNAL void findings_init(struct findings *f, const struct sprof42_options *resolved,
                            struct memory *m);
INTERNAL void report(struct findings *f, enum rule rule, struct place place, const char *format,
                     ...) PRINTF_LIKE(4);
/* Takes back all occurrences of a ONCE rule, when the whole file shows that it does not apply. */
INTERNAL void findings_retract(struct findings *f, enum rule rule);
/* Delivers what was folded, and frees it. */
INTERNAL void findings_close(struct findings *f);
/* The result, if what the tolerance allows is let through. */
INTERNAL enum sprof42_status findings_status(const struct findings *f,
                                             enum sprof42_tolerance tolerance);
/* "line 3" or "offset 0x1f", to point at a second place in a message. */
INTERNAL struct shown show_place(const struct findings *f, struct place place);

#endif
