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

static inline struct place file_place(uint64_t offset) {
    return (struct place){offset, 0};
}

static inline struct place text_place(uint32_t line, uint64_t column) {
    return (struct place){column, line};
}

/* Evidence for a ONCE rule that only the whole file can settle: how often it was seen, and the
 * words for the first time. It is no finding until suspicion_settle() makes it one. */
struct suspicion {
    uint64_t count;
    struct held_finding *first;
};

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
    bool queueing;                         /* findings wait in `queue` until findings_end_queue() */
    VECTOR(struct held_finding) queue;
};

INTERNAL struct sprof42_options options_resolve(const struct sprof42_options *given);
/* The same without callbacks, for a trial run. */
INTERNAL struct sprof42_options options_quiet(const struct sprof42_options *resolved);
INTERNAL void findings_init(struct findings *f, const struct sprof42_options *resolved,
                            struct memory *m);

/* report(f, rule, place, format, ...) counts an occurrence of a rule. The place and the message's
 * arguments are evaluated only if the caller will see them, so a folded repeat costs little. */
#define report(f, rule, ...)                                                                       \
    (findings_count(f, rule) ? findings_word(f, rule, __VA_ARGS__) : (void)0)
INTERNAL bool findings_count(struct findings *f, enum rule rule);
INTERNAL void findings_word(struct findings *f, enum rule rule, struct place place,
                            const char *format, ...) PRINTF_LIKE(4);

/* suspect(f, suspicion, place, format, ...) adds to a suspicion in the same way. */
#define suspect(f, suspicion, ...)                                                                 \
    ((suspicion)->count++ == 0 ? suspicion_word(f, suspicion, __VA_ARGS__) : (void)0)
INTERNAL void suspicion_word(struct findings *f, struct suspicion *s, struct place place,
                             const char *format, ...) PRINTF_LIKE(4);
/* Makes the suspicion a finding of the rule if it is `confirmed`, and otherwise frees it. */
INTERNAL void suspicion_settle(struct findings *f, struct suspicion *s, enum rule rule,
                               bool confirmed);

/* Delivers the findings that wait, or else drops them and all that follow. */
INTERNAL void findings_end_queue(struct findings *f, bool keep);
/* Delivers what was folded, and frees it. */
INTERNAL void findings_close(struct findings *f);
/* The result, if what the tolerance allows is let through. */
INTERNAL enum sprof42_status findings_status(const struct findings *f,
                                             enum sprof42_tolerance tolerance);
/* "line 3" or "offset 0x1f", to point at a second place in a message. */
INTERNAL struct shown show_place(const struct findings *f, struct place place);

#endif
