/* Programs that are put together by hand, so that every address and every right count is known. */
#ifndef COUNTS_TESTS_SKETCH_H
#define COUNTS_TESTS_SKETCH_H

#include "program/counts/counting.h"

#include <stdarg.h>
#include <string.h>

#include <cmocka.h>
#include <inttypes.h>

#define TEST(name) cmocka_unit_test_setup_teardown(name, sketch_start, sketch_end)
#define EACH(row, rows) for (size_t row = 0; (row) < ARRAY_SIZE(rows); (row)++)
#define UNUSED __attribute__((unused))

/* At first the program is /srv/app, which clang 22 built. Its code starts at 0x100, also in the
 * file, and recordings have its own addresses. */
extern struct sketch {
    struct program *program;
    struct pool pool;
    enum address_base base;
    struct recording_source source;
    struct recording *recording; /* the latest */
    enum sprof42_format format;  /* to produce, or unknown */
    struct account account;      /* of the latest profile */
    enum sprof42_status status;  /* of the latest call */
    bool is_finished;
} sketch;

int sketch_start(void **state);
int sketch_end(void **state);
/* It lasts until the end of the test. */
#define FORMAT(...) pool_format(&sketch.pool, __VA_ARGS__)

/* ---- Building, which ends with the first recording or judgement ---- */

struct function *entry_named(const char *name);
uint32_t index_named(const char *name);
void symbol(const char *name, uint64_t address, uint64_t size);
void alias(const char *name, const char *of);
/* These give a copy. A `described` function has no symbol, and a `function` has one. */
uint32_t described(const char *name, uint64_t entry);
uint32_t function(const char *name, uint64_t address, uint64_t size);
uint32_t inlinee(uint32_t caller, uint32_t line, const char *name);
/* A function of 16 bytes, with 4 for each of the lines 1 to 4. */
uint32_t four_lines(const char *name, uint64_t address);
/* The span may be changed until the next is added. */
struct code_span *row(uint32_t copy, uint64_t low, uint64_t high, uint32_t line);
/* Its function gets the checksum 7. */
void probe(uint32_t copy, uint64_t address, uint32_t id, enum sprof42_probe_type type);
void block(uint32_t copy, uint64_t address, uint32_t id);

/* ---- Asking ---- */

const struct program *finished(void);
/* Reads a file named "rec" into the latest recording. Gives the error, or NULL. */
const char *read_more(const char *text);
/* The same for a new recording. */
const char *read_anew(const char *text);
/* llvm-profgen's lists, from items with a space between them. */
const char *lists(const char *ranges, const char *branches);
/* AutoFDO's list of a timer's samples. */
const char *timer(const char *addresses);
/* The profile of a recording, as text. */
const char *produced(const char *recording);
/* A line "RULE: message" for each finding. `recording` may be NULL. */
const char *findings(const char *profile, const char *recording);
/* The rules alone, with a space between them, and without SAMPLES-SHARE. */
const char *rules(const char *profile, const char *recording);

#endif
