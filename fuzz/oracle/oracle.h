/* What the harnesses assert about the codec. Everything goes through the public header. */
#ifndef FUZZ_ORACLE_H
#define FUZZ_ORACLE_H

#include "sprof42.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define BIT(n) (1U << (n))

/* The entry point of every harness, for libFuzzer, AFL++ and the plain driver alike. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* ---- Failing ---- */

/* The campaign tells findings apart by the function and the text of the condition. */
#define REQUIRE(condition) ((condition) ? (void)0 : oracle_fail(__func__, #condition))
_Noreturn void oracle_fail(const char *function, const char *condition);
/* Names the step under way, for the failure message. */
void oracle_step(const char *step);

uint64_t oracle_mix(uint64_t hash, uint64_t value);
uint64_t oracle_hash(uint64_t hash, const void *bytes, size_t size);
uint64_t oracle_little_endian(const uint8_t *bytes, size_t width);
uint64_t oracle_add(uint64_t a, uint64_t b); /* saturating */

/* Whether to make trial `index` of `count`. Fuzzing makes one for each input, chosen by its hash,
 * which keeps executions short. With SPROF42_FUZZ_ALL set, as in any replay, all are made. */
bool oracle_chosen(uint64_t input_hash, size_t index, size_t count);

/* ---- Watching a call ---- */

/* Limits so low that a short input can exceed them. */
enum {
    ORACLE_SHORT_INPUT = 4096, /* the longest that a campaign makes by default */
    ORACLE_MAX_INPUT = 1 << 16,
    ORACLE_MAX_DEPTH = 24,
    ORACLE_MAX_NAME = 300,
};

struct heap {
    uint64_t live, peak;
    uint64_t requests, failing; /* request number `failing`, from 1, is denied */
};

/* The allocator behind every call. */
extern struct heap oracle_heap;

/* Options with small limits and a fixed hash seed, and what their callbacks saw. */
struct watch {
    struct sprof42_options options;
    uint32_t classes; /* BIT(class) of each finding */
    bool unrepairable, padded, saturated, checksum_conflict;
    bool adapted;      /* the encoder changed the profile to suit a consumer */
    bool excused;      /* it has a suspicious spelling, which --strict passes and convert undoes */
    uint64_t findings; /* a digest of them all */
    uint64_t rules;    /* a digest of their rules alone */
    uint64_t last_offset;
    void *extra; /* for a callback that the caller adds */
};

void watch_start(struct watch *watch, enum sprof42_tolerance tolerance);
/* The same for an input of that size. A long one gets limits that a production profile fits. */
void watch_reading(struct watch *watch, enum sprof42_tolerance tolerance, size_t size);
/* Lifts the limits, for reading what the codec wrote. */
void watch_unlimited(struct watch *watch);
bool oracle_printable(const char *text);

/* ---- Meaning ---- */

/* What becomes of two facts with one key. */
enum combination {
    COMBINE_ADD,
    COMBINE_FIRST,
    COMBINE_LEAST,
};

struct fact {
    uint64_t key, value;
    enum combination combination;
    size_t serial;
};

/* A profile as a sorted set of facts, made without the codec's normalizer or diff. */
struct meaning {
    struct fact *facts;
    size_t count, capacity, stated;
    uint32_t kept;
    bool saturated;
};

/* Adds `weight` times the profile, as a format that holds only the `kept` features would. */
void meaning_add(struct meaning *meaning, const struct sprof42_profile *profile, uint64_t weight);
struct meaning meaning_of(const struct sprof42_profile *profile, uint32_t kept);
/* Frees both. */
bool meaning_same(struct meaning a, struct meaning b);
/* Whether it was decoded from a file with as many sections as the split layout has. */
bool oracle_is_split(const struct sprof42_profile *profile);
void require_canonical_order(const struct sprof42_profile *profile, bool gcov);

/* ---- Formats ---- */

/* One format stands for each family: SPROF42_TEXT, _RAW103, _COMPACT, _EXT103 and _GCOV2. */

/* The family that a file's first bytes announce; SPROF42_TEXT if they announce none. */
enum sprof42_format oracle_family(const uint8_t *data, size_t size);
enum sprof42_format oracle_family_of(enum sprof42_format format);
const struct sprof42_consumer *oracle_consumer(uint64_t choice);

/* ---- Spelling ---- */

struct likeness {
    const char *difference; /* the first field that differs, or NULL */
    bool loose;             /* some order that is not free may have been overlooked too */
};

/* Compares two conforming files of one format, leaving aside the choices that section 10 of SPEC.md
 * calls free. */
struct likeness spelling_compare(const struct sprof42_info *info, const uint8_t *a, size_t a_size,
                                 const uint8_t *b, size_t b_size);

/* ---- Reading ---- */

struct reading {
    const uint8_t *data;
    size_t size;
    struct sprof42_info info;
    struct watch watch;
    uint64_t inflated; /* bytes */
    bool decodes;
};

/* Checks a file, and asserts that its verdict, findings, fields and memory are consistent. */
void oracle_check(struct reading *reading, const uint8_t *data, size_t size);
/* Decodes a checked file, and asserts that this agrees with the check. NULL if it is refused. */
struct sprof42_profile *oracle_decode(const struct reading *reading,
                                      enum sprof42_tolerance tolerance);

/* ---- Writing ---- */

struct target {
    const char *name;
    enum sprof42_format format;
    uint32_t flags;
};

/* Asserts that the profile is written canonically with the same meaning, or is refused with a
 * reason. `trusted` are the features whose values repeats leave beyond doubt. */
enum sprof42_status oracle_convert(struct sprof42_profile *profile, struct target target,
                                   struct watch *watch, uint32_t trusted);
void oracle_conversions(const struct reading *reading);

/* ---- Whole files ---- */

/* Asserts everything that holds for a file: its check, its decoding and its conversions. */
void oracle_file(const uint8_t *data, size_t size);
/* A reader's harness: oracle_file() on that family, passing over the files of the others. */
int oracle_reader(enum sprof42_format family, const uint8_t *data, size_t size);

#endif
