/* What comparing the two sides on one input came to. */
#ifndef RUNNER_COMPAT_VERDICT_H
#define RUNNER_COMPAT_VERDICT_H

#include "runner/process/outcome.h"
#include "support/exit.h"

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

enum {
    CAUSE_SIZE = 256,
    DETAIL_SIZE = 512,
    LISTINGS_SIZE = 640,
};

struct fault {
    enum outcome outcome;
    /* The same for all inputs that fail alike, so it holds nothing that comes from a profile. */
    char cause[CAUSE_SIZE];
    char detail[DETAIL_SIZE];
};

struct verdict {
    uint32_t held, broken;             /* an aspect in neither set was not judged */
    uint32_t obscured;                 /* not judged, because sprof42 cannot read or trust a file */
    struct fault faults[ASPECT_COUNT]; /* of the broken aspects */
    char listings[LISTINGS_SIZE];      /* both outputs side by side, where they first differ */
    uint64_t fingerprint;              /* of what went wrong; an approval pins it */
    bool old_is_lossy;                 /* the old side does not keep the input's meaning either */
};

/* "meaning", "bytes" and so on. */
const char *aspect_name(enum aspect aspect);
/* Marks the aspect as broken, and returns its fault for the caller to add the detail. */
struct fault *verdict_break(struct verdict *verdict, enum aspect aspect, const char *cause, ...)
    PRINTF_LIKE(3, 4);
void verdict_pin(struct verdict *verdict, uint64_t digest);
/* The gravest aspect of a set that is not empty. */
enum aspect gravest_of(uint32_t aspects);
/* Adds to a string in an array of `size` bytes, as far as it fits. */
void append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
