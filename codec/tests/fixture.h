/* What the codec's tests share: an allocator that checks its caller, a log of findings, and ways to
 * write inputs. Everything goes through the public header. */
#ifndef SPROF42_TESTS_FIXTURE_H
#define SPROF42_TESTS_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <inttypes.h>
#include <sprof42.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define EACH(row, rows) for (size_t row = 0; (row) < COUNT(rows); (row)++)
#define AT(line, discriminator) ((struct sprof42_location){line, discriminator})
#define NAME(string) sprof42_name_of(string)
#define HIGH(bits) ((uint64_t)(bits) << 32) /* the section flags that depend on the type */
#define HASH(value) ((struct sprof42_name){NULL, 0, value})

#define MAX64 "18446744073709551615"
#define MAIN_MD5 UINT64_C(15822663052811949562)
#define MAIN_DECIMAL "15822663052811949562"
#define RAW_MAGIC "ff e5 d0 b1 f4 c9 94 a8 53 "
#define COMPACT_MAGIC "82 e4 d0 b1 f4 c9 94 a8 53 "
#define EXT_MAGIC "84 e4 d0 b1 f4 c9 94 a8 53 "
#define RAW102_F RAW_MAGIC "66 01 'f' 00 " /* its first function starts at 0xd */
#define EXAMPLE                                                                                    \
    "main:100:1\n 1: 10\n 2.1: 20 bar:15 baz:5\n 3: foo:70\n  1: 70\nbar:15:15\n 0: 15\n"

/* Unlike cmocka's assertions, this tells the analysers that a failure does not return. */
#define require(condition, ...) ((condition) ? (void)0 : fixture_fail(__VA_ARGS__))
_Noreturn void fixture_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- The allocator and the findings of the running test ---- */

struct heap {
    size_t bytes, peak, calls, tasks;
    size_t fail_at;    /* the call that fails, from 1; or 0 */
    bool keep_failing; /* so do all after it */
    bool failed;
};

struct sighting {
    struct sprof42_finding finding; /* without its strings */
    char label[96];                 /* RULE, then "@place" if it has one, then "*count" above 1 */
    char message[1024], function[1024];
};

enum {
    MAX_SIGHTINGS = 64
};

extern struct sprof42_options options; /* allocating from `heap`, logging to `seen` */
extern struct heap heap;
extern struct sighting seen[MAX_SIGHTINGS];
extern size_t seen_count;

/* Puts `options` back to that state, and forgets the findings. */
void fixture_reset(void);
int fixture_setup(void **state);
/* Fails if the library still holds memory. */
int fixture_teardown(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, fixture_setup, fixture_teardown)

/* The labels seen since the last call must be just these, which spaces separate, in any order. */
void expect_findings(const char *row, const char *labels);
/* Of the findings since the last call, those whose label starts with `prefix` must be these, in
 * this order. Each is a line "LABEL in FUNCTION: MESSAGE", or "LABEL: MESSAGE" outside a function.
 */
void expect_messages(const char *row, const char *prefix, const char *lines);
void expect_status(const char *row, enum sprof42_status found, enum sprof42_status expected);
void expect_text(const char *row, const char *found, const char *expected);
void expect_number(const char *row, uint64_t found, uint64_t expected);
void expect_mention(const char *row, const char *text, const char *part);

/* ---- Bytes ---- */

/* Always of its exact size, so that a sanitizer catches a read past the end. Free `data`. */
struct blob {
    uint8_t *data;
    size_t size;
};

void blob_add(struct blob *blob, const void *bytes, size_t size);
void blob_print(struct blob *blob, const char *format, ...) __attribute__((format(printf, 2, 3)));
struct blob blob_copy(struct blob blob);
struct blob blob_text(const char *text);
/* Pairs of hexadecimal digits, and text in single quotes. Spaces mean nothing. */
struct blob blob_hex(const char *hex);
struct blob blob_read(const char *path);
/* Frees both. */
void expect_bytes(const char *row, struct blob found, struct blob expected);

struct piece {
    uint64_t type, flags;
    const char *hex;
};

/* An extensible file whose sections lie in table order. The list ends at a NULL `hex`. */
struct blob blob_sections(const struct piece *pieces);

/* ---- Profiles ---- */

/* These two free the input. The first logs findings; the second is silent and takes any repair. */
enum sprof42_status check(struct blob input, struct sprof42_info *info);
struct sprof42_profile *decode(struct blob input);
struct sprof42_profile *parse(const char *text);
struct sprof42_profile *finish(struct sprof42_builder *builder);
/* With `options`. *out holds whatever reached the sink. */
enum sprof42_status encode(struct sprof42_profile *profile, enum sprof42_format format,
                           uint32_t flags, struct blob *out);
/* Silent, and accepting losses. */
struct blob encoded(struct sprof42_profile *profile, enum sprof42_format format, uint32_t flags);
/* The profile as it is after a trip through that format. Frees the argument. */
struct sprof42_profile *through(struct sprof42_profile *profile, enum sprof42_format format,
                                uint32_t flags);
/* Compares the profile's canonical text, and frees the profile. */
void expect_profile(const char *row, struct sprof42_profile *profile, const char *text);

/* ---- The conformance vectors ---- */

struct vector {
    const char *id, *verdict; /* the manifest's class */
    struct blob file;
};

/* Visits each vector of at most `max_size` bytes, and gives their number. */
size_t each_vector(size_t max_size, void (*visit)(const struct vector *vector));

#endif
