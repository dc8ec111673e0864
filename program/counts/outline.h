/* The bodies, records and call targets that a recording calls for, still without their counts. */
#ifndef COUNTS_OUTLINE_H
#define COUNTS_OUTLINE_H

#include "program/counts/recording.h"

struct body {
    uint32_t caller;   /* the body that it is inlined into, or SPROF42_NONE */
    uint32_t function; /* of the program */
    struct sprof42_location call;
    uint32_t top;         /* the top-level body that it lies in, or itself */
    uint32_t last_record; /* it leads through `previous` to the others, and to SPROF42_NONE */
    bool is_left_out;     /* it is an initializer, or lies in one */
    uint32_t rounds;      /* of inlining that GCC needs to get here */
};

struct record {
    uint32_t body;
    struct sprof42_location location;
    uint32_t previous, last_target;
    bool has_no_line; /* it stands for code at line 0 */
};

struct target {
    uint32_t record, function, previous;
};

/* A row of the line table, or a probe, in a sampled function. */
struct site_of_record {
    const struct code_span *span;
    uint32_t record;
    uint64_t entry;   /* the address within it at which a top-level function is entered, or 0 */
    uint32_t entered; /* the body of that function */
};

/* A branch to the entry of a function. */
struct call {
    struct weight weight;
    uint32_t callee;  /* a top-level body, or SPROF42_NONE where the branch is repeated */
    uint32_t target;  /* SPROF42_NONE if the branch has no location */
    bool is_doubtful; /* it may be a loop or a repeat, or leads to a clone such as f.part.0 */
};

/* Gives the function under whose name the samples of another go. */
typedef uint32_t function_naming(const struct program *program, uint32_t function);

/* It must not move once it has an item. */
struct outline {
    struct pool *pool;
    const struct recording *recording;
    enum program_places places;
    bool merges_discriminators;
    function_naming *naming;
    /* While there is a judge, an inlinee that GCC may lose is drawn as a top-level function. */
    const struct judge *inlinee_judge;

    LIST(struct body) bodies; /* each after its caller */
    LIST(struct record) records;
    LIST(struct target) targets;
    LIST(struct site_of_record) sites;
    LIST(struct call) calls;

    struct tally body_keys, record_keys, target_keys;
    uint32_t *body_of_copy; /* plus 1, or 0 */
};

struct outline outline_new(struct pool *pool, const struct recording *recording,
                           struct profile_kind kind, function_naming *naming);
/* Adds the items of the recording. */
void outline_draw(struct outline *outline);
/* The rows or the probes. */
const span_list *outline_spans(const struct outline *outline);
/* The row at the address or the first probe of its block, or NULL. */
const struct code_span *span_of_sample(const struct outline *outline, uint64_t address);
struct account account_of(const struct outline *outline);

/* These find an item, and add it if it is new. */
uint32_t outline_body(struct outline *outline, uint32_t caller, struct sprof42_location call,
                      uint32_t function);
uint32_t outline_record(struct outline *outline, uint32_t body, struct sprof42_location location);
uint32_t outline_target(struct outline *outline, uint32_t record, uint32_t function);

/* The compiler reads the profile before it splits off f.cold or a coroutine's f.resume. */
uint32_t original_function(const struct program *program, uint32_t function);
/* Clang gives these one name in every source file, so their counts would be applied to others. */
bool is_initializer(const struct outline *outline, uint32_t function);

#endif
