/* The reference's functions. Expected bytes and numbers come from SPEC.md or are worked by hand. */
#include "raw102.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define HEADER "ff e5 d0 b1 f4 c9 94 a8 53 66 "
#define NAMES_F_G HEADER "02 66 00 67 00 " /* the first function is at 0xf */

/* The example of SPEC.md section 4. */
static const char example[] =
    HEADER "04 64 69 67 69 74 00 70 61 72 73 65 00 70 65 65 6b 00 77 6f 72 64 00 "
           "28 01 fc 11 03 01 00 28 00 03 02 84 07 02 03 ec 04 00 98 02 07 00 00 00 "
           "01 04 00 02 d0 0a 01 01 00 d0 0a 00 00 ec 04 03 d8 09 01 02 00 d8 09 00 00";

/* ---- The linker sends the reference's allocations through here ---- */

static struct {
    long live_blocks, requests, denied_request;
    size_t bytes_asked;
} heap;

void *__real_malloc(size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void *__wrap_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void __wrap_free(void *block);

void *__wrap_realloc(void *block, size_t size) {
    if (++heap.requests == heap.denied_request)
        return NULL;
    heap.live_blocks += block == NULL;
    heap.bytes_asked += size;
    return __real_realloc(block, size);
}

/* The compiler turns realloc(NULL, size) into this. */
void *__wrap_malloc(size_t size) {
    return __wrap_realloc(NULL, size);
}

void __wrap_free(void *block) {
    heap.live_blocks -= block != NULL;
    __real_free(block);
}

/* ---- Files ---- */

struct file {
    uint8_t bytes[RAW102_MAX_NAME + 64];
    size_t size;
};

static struct file input, expected;

static void append(struct file *file, const char *hex) {
    for (char *end; *hex; hex = end + strspn(end, " "))
        file->bytes[file->size++] = (uint8_t)strtoul(hex, &end, 16);
}

static void fill(struct file *file, const char *hex) {
    file->size = 0;
    append(file, hex);
}

/* Reads from a block of exactly the input's size, so that a sanitizer sees any overrun. */
static struct raw102_result read_input(struct raw102_profile *profile) {
    uint8_t *copy = __real_malloc(input.size + (input.size == 0));
    assert_non_null(copy);
    memcpy(copy, input.bytes, input.size);
    struct raw102_result result = raw102_read(copy, input.size, profile);
    __real_free(copy);
    return result;
}

static void expect_result(const char *row, enum raw102_status status, const char *rule,
                          size_t offset) {
    struct raw102_profile profile;
    struct raw102_result result = read_input(&profile);
    const char *found = result.rule ? result.rule : "none";
    if (result.status != status || strcmp(found, rule) != 0 || result.offset != offset)
        fail_msg("%s: status %d, %s at 0x%zx", row, result.status, found, result.offset);
    if (status == RAW102_OK)
        raw102_free(&profile);
    assert_int_equal(heap.live_blocks, 0);
}

static void expect_written(const char *row, struct raw102_profile *profile, const char *hex) {
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    assert_non_null(out);
    raw102_write(profile, out);
    assert_int_equal(fclose(out), 0);
    fill(&expected, hex);
    if (size != expected.size || memcmp(bytes, expected.bytes, size) != 0)
        fail_msg("%s: wrote other bytes", row);
    __real_free(bytes);
}

/* ---- Reading ---- */

static void the_example_has_head_counts_at_top_level(void **state) {
    (void)state;
    struct raw102_profile profile;
    fill(&input, example);
    assert_int_equal(read_input(&profile).status, RAW102_OK);
    assert_int_equal(profile.function_count, 2);
    assert_int_equal(profile.functions[0].head, 40);
    assert_int_equal(profile.functions[1].head, 620);

    const struct raw102_body *parse = &profile.functions[0].body;
    assert_string_equal(parse->name->text, "parse");
    assert_int_equal(parse->total, 2300);
    assert_int_equal(parse->records[1].location.line, 3);
    assert_int_equal(parse->records[1].location.discriminator, 2);
    assert_int_equal(parse->records[1].count, 900);
    assert_string_equal(parse->records[1].targets[0].name->text, "word");
    assert_int_equal(parse->records[1].targets[0].count, 620);
    assert_string_equal(parse->inlinees[0].body.name->text, "peek");
    assert_int_equal(parse->inlinees[0].body.total, 1360);
    raw102_free(&profile);
}

static void faults_have_their_rule_and_offset(void **state) {
    (void)state;
    static const struct {
        const char *name, *hex, *rule;
        size_t offset;
    } rows[] = {
        {"nothing", "", "FILE-EMPTY", 0},
        {"cut magic", "ff e5 d0", "FILE-TRUNCATED", 0},
        {"magic with a wrong bit", "ff e5 d0 b1 f4 c9 94 a8 52 66 00", "FILE-FORMAT", 0},
        {"a colon beside a NUL", "66 3a 00", "FILE-FORMAT", 0},
        {"name without NUL", HEADER "01 66 3a", "FILE-TRUNCATED", 0xb},
        {"more names than bytes", HEADER "03 00 00", "FILE-TRUNCATED", 0xa},
        {"head of 2^64", NAMES_F_G "80 80 80 80 80 80 80 80 80 02", "NUM-OVERFLOW", 0xf},
        {"name 2 of 2", NAMES_F_G "00 02 00 00 00", "NAME-INDEX", 0x10},
        {"the first of two targets", NAMES_F_G "00 00 00 01 01 00 00 02 02 00 00 00 00",
         "NAME-INDEX", 0x17},
        {"line 65536", NAMES_F_G "00 00 00 01 80 80 04 00 00 00 00", "LINE-RANGE", 0x13},
        {"discriminator 2^32", NAMES_F_G "00 00 00 01 00 80 80 80 80 10 00 00 00", "NUM-RANGE",
         0x14},
        {"name twice", HEADER "02 66 00 66 00", "DUP-NAME", 0xd},
        {"function twice", NAMES_F_G "00 00 01 00 00 00 01 02 00 00 00 00 03 00 00", "DUP-FUNCTION",
         0x19},
        {"record twice", NAMES_F_G "00 00 00 03 01 00 00 00 02 00 00 00 01 00 05 00 00",
         "DUP-RECORD", 0x1b},
        {"target twice", NAMES_F_G "00 00 00 01 01 00 00 03 00 03 01 02 00 01 00", "DUP-TARGET",
         0x1b},
        {"inlinee twice", NAMES_F_G "00 00 00 00 02 01 00 01 00 00 00 01 00 01 07 00 00",
         "DUP-INLINEE", 0x1a},
        {"two repeats", HEADER "02 66 00 66 00 00 00 00 00 00 00 00 00 00 00", "DUP-NAME", 0xd},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fill(&input, rows[i].hex);
        expect_result(rows[i].name, RAW102_NONCONFORMING, rows[i].rule, rows[i].offset);
    }
}

static void other_formats_get_no_verdict(void **state) {
    (void)state;
    static const struct {
        const char *name, *hex;
        size_t offset;
    } rows[] = {
        {"version 101", "ff e5 d0 b1 f4 c9 94 a8 53 65 00", 9},
        {"version 103", "ff e5 d0 b1 f4 c9 94 a8 53 67 00", 9},
        {"extensible", "84 e4 d0 b1 f4 c9 94 a8 53 67 00", 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fill(&input, rows[i].hex);
        expect_result(rows[i].name, RAW102_NO_VERDICT, "FILE-VERSION", rows[i].offset);
    }
}

/* Nothing counts the functions, so only a cut between two of them leaves a conforming file. */
static void a_cut_inside_a_field_or_list_is_refused(void **state) {
    (void)state;
    fill(&input, example);
    for (input.size--; input.size > 0; input.size--) {
        struct raw102_profile profile;
        struct raw102_result result = read_input(&profile);
        if (input.size == 0x21 || input.size == 0x46) {
            assert_int_equal(result.status, RAW102_OK);
            raw102_free(&profile);
        } else {
            assert_string_equal(result.rule, "FILE-TRUNCATED");
        }
        assert_int_equal(heap.live_blocks, 0);
    }
}

/* ---- Limits and memory ---- */

static void fill_with_name_of(size_t length) {
    fill(&input, HEADER "01");
    memset(input.bytes + input.size, 'n', length);
    input.size += length;
    append(&input, "00");
}

static void fill_with_depth(int depth, const char *inlinee_count) {
    fill(&input, NAMES_F_G "00 00 00 00");
    for (int i = 0; i < depth; i++) {
        append(&input, inlinee_count);
        append(&input, "01 00 01 00 00");
    }
    append(&input, "00");
}

static void limits_hold_at_their_boundaries(void **state) {
    (void)state;
    fill_with_name_of(1048576);
    expect_result("longest name", RAW102_OK, "none", 0);
    fill_with_name_of(1048577);
    expect_result("longer name", RAW102_NO_VERDICT, "LIMIT-NAME", 0xb);
    fill_with_depth(1000, "01");
    expect_result("deepest inlinee", RAW102_OK, "none", 0);
    fill_with_depth(1001, "01");
    expect_result("deeper inlinee", RAW102_NO_VERDICT, "LIMIT-DEPTH", 0x14 + 6 * 1000);
}

static void claimed_inlinees_take_no_memory(void **state) {
    (void)state;
    fill_with_depth(1001, "80 80 08"); /* 131,072 inlinees at each level */
    memset(input.bytes + input.size, 0, 1000000);
    input.size += 1000000;
    heap.bytes_asked = 0;
    expect_result("claims", RAW102_NO_VERDICT, "LIMIT-DEPTH", 0x16 + 8 * 1000);
    assert_in_range(heap.bytes_asked, 1, input.size);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    fill(&input, example);
    heap.requests = 0;
    expect_result("example", RAW102_OK, "none", 0);
    long requests = heap.requests;
    assert_true(requests > 10);
    for (heap.denied_request = 1; heap.denied_request <= requests; heap.denied_request++) {
        struct raw102_profile profile;
        heap.requests = 0;
        struct raw102_result result = read_input(&profile);
        assert_int_equal(result.status, RAW102_NO_VERDICT);
        assert_null(result.rule);
        assert_int_equal(heap.live_blocks, 0);
    }
    heap.denied_request = 0;
}

/* ---- Writing ---- */

static void the_output_is_canonical(void **state) {
    (void)state;
    static const struct {
        const char *name, *hex, *canonical;
    } rows[] = {
        {"example", example, example},
        {"padded numbers", "ff e5 d0 b1 f4 c9 94 a8 d3 00 e6 00 80 00", HEADER "00"},
        {"names by unsigned byte, without the unused",
         HEADER "03 c3 00 61 00 7a 00 00 00 02 00 00 00 02 01 00 00",
         HEADER "02 7a 00 c3 00 00 01 02 00 00 00 00 01 00 00"},
        {"functions by total", NAMES_F_G "00 00 01 00 00 00 01 02 00 00",
         NAMES_F_G "00 01 02 00 00 00 00 01 00 00"},
        {"tied functions by name", NAMES_F_G "00 01 01 00 00 00 00 01 00 00",
         NAMES_F_G "00 00 01 00 00 00 01 01 00 00"},
        {"targets by count", NAMES_F_G "00 00 00 01 01 00 00 02 00 01 01 02 00",
         NAMES_F_G "00 00 00 01 01 00 00 02 01 02 00 01 00"},
        {"tied targets by name", NAMES_F_G "00 00 00 01 01 00 00 02 01 05 00 05 00",
         NAMES_F_G "00 00 00 01 01 00 00 02 00 05 01 05 00"},
        {"records by line, then discriminator",
         HEADER "01 66 00 00 00 00 03 02 00 00 00 01 09 00 00 01 08 00 00 00",
         HEADER "01 66 00 00 00 00 03 01 08 00 00 01 09 00 00 02 00 00 00 00"},
        {"inlinees by location, then name",
         NAMES_F_G "00 00 00 00 03 02 00 00 00 00 00 01 00 01 00 00 00 01 00 00 00 00 00",
         NAMES_F_G "00 00 00 00 03 01 00 00 00 00 00 01 00 01 00 00 00 02 00 00 00 00 00"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct raw102_profile profile;
        fill(&input, rows[i].hex);
        assert_int_equal(read_input(&profile).status, RAW102_OK);
        expect_written(rows[i].name, &profile, rows[i].canonical);
        raw102_free(&profile);
    }
}

static void a_changed_profile_is_sorted_again(void **state) {
    (void)state;
    struct raw102_profile profile;
    fill(&input, NAMES_F_G "00 00 02 00 00 00 01 01 00 00");
    assert_int_equal(read_input(&profile).status, RAW102_OK);
    profile.functions[1].body.total = 3;
    assert_int_equal(raw102_sort(&profile).status, RAW102_OK);
    expect_written("g is now hotter", &profile, NAMES_F_G "00 01 03 00 00 00 00 02 00 00");
    profile.functions[1].body.name = profile.functions[0].body.name;
    assert_string_equal(raw102_sort(&profile).rule, "DUP-FUNCTION");
    raw102_free(&profile);
}

/* ---- Probes ---- */

static void probes_pack_as_the_specification_shows(void **state) {
    (void)state;
    static const struct {
        struct raw102_probe probe;
        uint32_t number;
    } rows[] = {
        {{.index = 3, .type = 2, .factor = 100}, 186646559},
        {{.index = 7, .type = 1, .factor = 100}, 119537727},
        {{.index = 5, .type = 2, .factor = 100, .has_base = true}, 455082031},
        {{.index = 7, .type = 1, .factor = 50, .has_base = true, .base = 6}, 362151999},
        {{.index = 8191, .type = 2, .factor = 100, .has_base = true, .base = 7}, 455606271},
        {{.index = 1}, 15},
        {{.index = 65535, .attributes = 4}, 2148007935},
        {{.index = 1, .type = 2, .attributes = 7, .factor = 100}, 3944742927},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint32_t number;
        assert_true(raw102_probe_pack(rows[i].probe, &number));
        assert_int_equal(number, rows[i].number);
        struct raw102_probe probe;
        assert_true(raw102_probe_unpack(rows[i].number, &probe));
        assert_int_equal(probe.index, rows[i].probe.index);
        assert_int_equal(probe.type, rows[i].probe.type);
        assert_int_equal(probe.attributes, rows[i].probe.attributes);
        assert_int_equal(probe.factor, rows[i].probe.factor);
        assert_int_equal(probe.has_base, rows[i].probe.has_base);
        assert_int_equal(probe.base, rows[i].probe.base);
    }
}

static void what_is_no_probe_is_refused(void **state) {
    (void)state;
    static const struct raw102_probe out_of_range[] = {
        {.index = 0},
        {.index = 65536},
        {.index = 8192, .has_base = true},
        {.index = 1, .has_base = true, .base = 8},
        {.index = 1, .factor = 101},
        {.index = 1, .type = 3},
        {.index = 1, .attributes = 8},
    };
    uint32_t number;
    for (size_t i = 0; i < COUNT_OF(out_of_range); i++)
        assert_false(raw102_probe_pack(out_of_range[i], &number));
    assert_true(raw102_probe_pack((struct raw102_probe){.index = 1, .base = 8}, &number));
    assert_int_equal(number, 15); /* a base that it does not have is not looked at */
    struct raw102_probe probe;
    assert_false(raw102_probe_unpack(7, &probe));
    assert_false(raw102_probe_unpack(34822, &probe));
}

static void messages_give_what_was_found_and_expected(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"84 e4 d0 b1 f4 c9 94 a8 53", "the format byte is 0x04, and only 0xff is read here"},
        {HEADER "03 00 00", "name_count is 3, but the bytes left hold at most 2"},
        {NAMES_F_G "00 00 00 02 00 00 00 00 00 00 00",
         "record_count is 2, but the bytes left hold at most 1"},
        {HEADER "03 66 00 67 00 66 00", "this repeats the item at 0xb, expected it once"},
        {NAMES_F_G "00 00 00 00 00 00 01 00 00 00 00 01 00 00 00",
         "this repeats the item at 0x14, expected it once"},
        {NAMES_F_G "00 00 00 03 01 00 00 00 02 00 00 00 02 00 05 00 00",
         "this repeats the item at 0x17, expected it once"},
        {NAMES_F_G "00 00 00 01 01 00 00 03 00 03 01 02 01 01 00",
         "this repeats the item at 0x19, expected it once"},
        {NAMES_F_G "00 00 00 00 02 01 00 01 00 00 00 01 00 01 07 00 00",
         "this repeats the item at 0x14, expected it once"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct raw102_profile profile;
        fill(&input, rows[i][0]);
        struct raw102_result result = read_input(&profile);
        assert_string_equal(result.message, rows[i][1]);
    }
}

static void long_lists_grow_by_doubling(void **state) {
    (void)state;
    struct raw102_profile profile;
    fill(&input, NAMES_F_G "00 00 00 64");
    for (uint8_t line = 1; line <= 100; line++) {
        input.bytes[input.size++] = line;
        append(&input, "00 00 00");
    }
    append(&input, "00");
    heap.requests = 0;
    assert_int_equal(read_input(&profile).status, RAW102_OK);
    assert_int_equal(profile.functions[0].body.records[99].location.line, 100);
    /* Two names, two sizes of their table, one function, and room for 1, 2, 4 ... 128 records. */
    assert_int_equal(heap.requests, 2 + 2 + 1 + 8);
    raw102_free(&profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_has_head_counts_at_top_level),
        cmocka_unit_test(faults_have_their_rule_and_offset),
        cmocka_unit_test(other_formats_get_no_verdict),
        cmocka_unit_test(a_cut_inside_a_field_or_list_is_refused),
        cmocka_unit_test(limits_hold_at_their_boundaries),
        cmocka_unit_test(claimed_inlinees_take_no_memory),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(the_output_is_canonical),
        cmocka_unit_test(a_changed_profile_is_sorted_again),
        cmocka_unit_test(probes_pack_as_the_specification_shows),
        cmocka_unit_test(what_is_no_probe_is_refused),
        cmocka_unit_test(messages_give_what_was_found_and_expected),
        cmocka_unit_test(long_lists_grow_by_doubling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
