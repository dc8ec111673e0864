/* What comparing the two sides on one input came to. */
#ifndef COMPAT_VERDICT_H
#define COMPAT_VERDICT_H

#include "runner/process/outcome.h"
#include "runner/process/scope.h"

/* The ways in which an input can fail, the gravest first. Four of them are the levels. */
enum aspect {
    ASPECT_INPUT,       /* the sides differ in whether they take the input */
    ASPECT_CONFORMANCE, /* the new output breaks a rule that the old one keeps */
    ASPECT_MEANING,
    ASPECT_UNJUDGED, /* a file that had to be compared cannot be read */
    ASPECT_NEW_READS_OLD,
    ASPECT_OLD_READS_NEW,
    ASPECT_BYTES,
    ASPECT_COUNT,
};

/* Sets of aspects have the bit `1 << aspect` for each. */
enum {
    READING_LEVELS = 1 << ASPECT_NEW_READS_OLD | 1 << ASPECT_OLD_READS_NEW,
    ALL_LEVELS = 1 << ASPECT_MEANING | READING_LEVELS | 1 << ASPECT_BYTES,
};

/* Declares `aspect`, and gives it each of a set, the gravest first. */
#define FOR_ASPECTS(set)                                                                           \
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)                                  \
        if ((set) >> aspect & 1)

enum {
    CAUSE_SIZE = 256,
    DETAIL_SIZE = 512,
    LISTINGS_SIZE = 640,
};

struct fault {
    enum run_outcome outcome;
    /* The same for all inputs that fail alike, so it holds nothing that comes from a profile. */
    char cause[CAUSE_SIZE];
    char detail[DETAIL_SIZE];
    const char *effect; /* what a compiler then does differently, or NULL */
};

struct compat_verdict {
    uint32_t held, broken;             /* an aspect in neither set was not judged */
    uint32_t obscured;                 /* not judged, because sprof42 cannot read or trust a file */
    struct fault faults[ASPECT_COUNT]; /* of the broken aspects */
    char listings[LISTINGS_SIZE];      /* both outputs side by side, where they first differ */
    uint64_t fingerprint;              /* of what went wrong; an approval pins it */
    bool old_is_lossy;                 /* the old side does not keep the input's meaning either */
    size_t damaged, shared_deaths; /* damaged outputs that were read, and that kill both readers */
    /* The verdict without the checks that came after release 1.1, for the files that it stored. */
    uint32_t earlier_broken;
    uint64_t earlier_fingerprint;
};

/* "meaning", "bytes" and so on. */
const char *aspect_name(enum aspect aspect);
void verdict_break(struct compat_verdict *verdict, enum aspect aspect, const char *detail,
                   const char *cause, ...) PRINTF_LIKE(4, 5);
void verdict_break_input(struct compat_verdict *verdict, enum run_outcome outcome,
                         const char *cause, const char *detail);
/* Makes the digest a part of the fingerprint. */
void verdict_pin(struct compat_verdict *verdict, uint64_t digest);
/* The gravest aspect of a set that is not empty. */
enum aspect gravest_of(uint32_t aspects);

/* XXH64 digests. Records, baselines and approvals store them, so they never change. */
uint64_t digest_of(struct input bytes); /* 0 if `data` is NULL */
uint64_t digest_of_text(const char *text);
uint64_t digest_chain(uint64_t first, uint64_t second);

#endif
