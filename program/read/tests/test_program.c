/* What a program keeps and answers, apart from any file. */
#include "program/read/reading.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

/* ---- The linker sends allocations through these ---- */

void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *block, size_t size) __asm__("__wrap_realloc");

static size_t until_failure; /* 1 fails the next allocation, and 0 none */

static bool fails(void) {
    return until_failure && !--until_failure;
}

void *failing_calloc(size_t count, size_t size) {
    return fails() ? NULL : real_calloc(count, size);
}

void *failing_realloc(void *block, size_t size) {
    return fails() ? NULL : real_realloc(block, size);
}

/* ---- Tests ---- */

static void append_name(void *text, struct sprof42_name name) {
    strncat(strncat(text, name.text, name.size), " ", 2);
}

static void a_list_of_names_opens_unless_an_allocation_fails(void **state) {
    (void)state;
    const struct sprof42_name names[] = {sprof42_name_of("a::b(int)"),
                                         sprof42_name_of("_ZL1fi.__uniq.7.cold")};
    struct program_inputs inputs = {.names = names, .name_count = ARRAY_SIZE(names)};
    struct program *program = NULL;
    for (size_t n = 1; !program; n++) {
        struct program_error error;
        until_failure = n;
        enum sprof42_status status = program_open(&inputs, &program, &error);
        assert_int_equal(status, until_failure ? SPROF42_OK : SPROF42_NO_MEMORY);
        assert_int_equal(program != NULL, status == SPROF42_OK);
        if (status)
            assert_string_equal(error.message, "out of memory");
    }
    until_failure = 0;
    char text[100] = "";
    program_entry(program, (struct sprof42_name){.md5 = 1});
    program_each_name(program, append_name, text);
    assert_string_equal(text, "a::b(int) _ZL1fi.__uniq.7.cold _ZL1fi _ZL1fi.__uniq.7 f ");
    assert_true(program->demangled_names);
    assert_string_equal(program->incomplete,
                        "a list of symbols has no locations, which need --binary");
    program_close(program);
}

static void the_first_reason_stays_unless_a_later_one_is_damage(void **state) {
    (void)state;
    struct program program = {0};
    program_lacks(&program, false, "a");
    program_lacks(&program, false, "b");
    assert_string_equal(program.incomplete, "a");
    assert_false(program.unreadable);
    program_lacks(&program, true, "c");
    program_lacks(&program, true, "d");
    program_lacks(&program, false, "e");
    assert_string_equal(program.incomplete, "c");
    assert_true(program.unreadable);
}

static void a_checksum_suits_from_a_chain_of_blocks_to_two_edges_for_each(void **state) {
    (void)state;
    const struct function function = {.block_probes = 5, .call_probes = 3};
    for (uint64_t calls = 2; calls <= 4; calls++)
        for (uint64_t edges = 0; edges < 12; edges++)
            assert_int_equal(function_suits_checksum(&function, calls << 48 | 4 * edges << 32 | 77),
                             calls == 3 && edges >= 4 && edges <= 8);
}

static void rustc_comes_with_a_release_of_llvm(void **state) {
    (void)state;
    static const unsigned rows[][2] = {{72, 0},  {73, 17}, {77, 17}, {78, 18}, {81, 18},
                                       {82, 19}, {86, 19}, {87, 20}, {90, 20}, {91, 21},
                                       {94, 21}, {95, 22}, {999, 0}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
        assert_int_equal(lookup_release((struct compiler){.rust_minor = rows[i][0]}), rows[i][1]);
    assert_int_equal(lookup_release((struct compiler){.major = 14}), 14);
}

/* The numbers are those of SPEC.md section 12. */
static void each_compiler_looks_up_its_own_part_of_a_discriminator(void **state) {
    (void)state;
    static const struct {
        struct compiler compiler;
        uint32_t number;
        struct decoded_discriminator decoded;
    } rows[] = {
        {{SPROF42_LLVM, 22, false, 0}, 194, {33, 33, 1, false}},
        {{SPROF42_LLVM, 22, false, 0}, 34822, {3, 3, 8, false}},
        {{SPROF42_LLVM, 22, true, 0}, 0x1234, {0x1234, 0x34, 1, false}},
        {{SPROF42_LLVM, 17, false, 0}, 186646567, {0, 0, 1, true}},
        {{SPROF42_LLVM, 18, false, 0}, 186646567, {4, 4, 1, true}},
        {{SPROF42_LLVM, 0, false, 0}, 362151999, {6, 6, 1, true}},
        {{SPROF42_GCC, 12, false, 0}, 0x305, {0, 0, 1, false}},
        {{SPROF42_GCC, 13, false, 0}, 0x305, {0x305, 0x305, 1, false}},
        {{SPROF42_GCC, 16, false, 0}, 0x305, {5, 5, 3, false}},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct decoded_discriminator found = lookup_discriminator(rows[i].compiler, rows[i].number);
        assert_int_equal(found.written, rows[i].decoded.written);
        assert_int_equal(found.base, rows[i].decoded.base);
        assert_int_equal(found.factor, rows[i].decoded.factor);
        assert_int_equal(found.is_probe, rows[i].decoded.is_probe);
    }
}

/* Site n has the line n / 12, the discriminator n / 4 % 3, and one of two kinds and two callees. */
static void sites_are_sorted_and_kept_once(void **state) {
    (void)state;
    struct pool pool = {0};
    site_set set = {0};
    assert_false(sites_any(sites_on_line(&set, 0)));
    for (uint32_t i = 0; i < 2000; i++) {
        uint32_t n = i / 2 * 37 % 120;
        sites_add(&pool, &set, (struct site){(uint16_t)(n / 12), n / 2 % 2, n / 4 % 3, n % 2});
    }
    assert_in_range(set.capacity, 120, 4 * 120);
    sites_finish(&set);
    assert_int_equal(set.count, 120);
    for (uint32_t n = 0; n < 120; n++) {
        assert_int_equal(2 * set.items[n].kind + set.items[n].callee, n % 4);
        struct site_range at = sites_at(&set, (struct sprof42_location){n / 12, n / 4 % 3});
        assert_ptr_equal(at.first, set.items + n - n % 4);
        assert_ptr_equal(at.end, at.first + 4);
        struct site_range on = sites_on_line(&set, n / 12);
        assert_ptr_equal(on.first, set.items + n - n % 12);
        assert_ptr_equal(on.end, on.first + 12);
    }
    assert_false(sites_any(sites_at(&set, (struct sprof42_location){1, 3})));
    pool_empty(&pool);
}

static void spans_are_found_from_the_first_that_reaches_an_address(void **state) {
    (void)state;
    struct program program = {0};
    static const struct code_span spans[] = {{.low = 10, .high = 12},
                                             {.low = 12, .high = 20},
                                             {.low = 13, .high = 14},
                                             {.low = 22, .high = 23, .location.line = 1},
                                             {.low = 22, .high = 23, .location.line = 2},
                                             {.low = 22, .high = 23, .copy = 1}};
    for (size_t i = ARRAY_SIZE(spans); i--;)
        POOL_ADD(&program.pool, program.line_spans, spans[i]);
    program_finish(&program);
    const struct code_span *sorted = program.line_spans.items;
    for (size_t i = 0; i < ARRAY_SIZE(spans); i++)
        assert_true(sorted[i].low == spans[i].low && sorted[i].copy == spans[i].copy &&
                    sorted[i].location.line == spans[i].location.line);
    static const struct {
        uint64_t low, last;
        size_t first, count;
    } rows[] = {{0, 9, 0, 0},   {0, 10, 0, 1},  {11, 12, 0, 2}, {12, 12, 1, 1},
                {19, 21, 1, 2}, {20, 21, 0, 0}, {20, 22, 3, 3}, {23, 99, 0, 0}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct span_range found = spans_between(&program.line_spans, rows[i].low, rows[i].last);
        assert_ptr_equal(found.first, rows[i].count ? sorted + rows[i].first : NULL);
        assert_ptr_equal(found.end, rows[i].count ? found.first + rows[i].count : NULL);
    }
    pool_empty(&program.pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_of_names_opens_unless_an_allocation_fails),
        cmocka_unit_test(the_first_reason_stays_unless_a_later_one_is_damage),
        cmocka_unit_test(a_checksum_suits_from_a_chain_of_blocks_to_two_edges_for_each),
        cmocka_unit_test(rustc_comes_with_a_release_of_llvm),
        cmocka_unit_test(each_compiler_looks_up_its_own_part_of_a_discriminator),
        cmocka_unit_test(sites_are_sorted_and_kept_once),
        cmocka_unit_test(spans_are_found_from_the_first_that_reaches_an_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
