/* The cursor over a section. */
#include "program/base/list.h"
#include "program/read/bytes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#define BYTES(text) bytes_of(text, sizeof(text) - 1, false)

static void fixed_numbers_have_either_order_and_up_to_8_bytes(void **state) {
    (void)state;
    static const char data[] = "\1\2\3\4\5\6\7\x88\x99";
    for (size_t size = 1; size <= 8; size++) {
        struct bytes little = bytes_of(data, size, false), big = bytes_of(data, size, true);
        assert_true(bytes_left(&little));
        assert_int_equal(take_fixed(&little, size),
                         0x8807060504030201 & UINT64_MAX >> (64 - 8 * size));
        assert_int_equal(take_fixed(&big, size), 0x0102030405060788 >> (64 - 8 * size));
        assert_false(bytes_left(&little) || little.failed);
        struct bytes cut = bytes_of(data, size - 1, false);
        assert_int_equal(take_fixed(&cut, size), 0);
        assert_true(cut.failed);
    }
    struct bytes wide = BYTES(data);
    assert_int_equal(take_fixed(&wide, 9), 0);
    assert_true(wide.failed);
}

static void leb_numbers_have_up_to_10_bytes(void **state) {
    (void)state;
    static const struct {
        const char *bytes;
        uint64_t plain;
        int64_t with_sign;
    } rows[] = {
        {"\x02", 2, 2},
        {"\x3f", 63, 63},
        {"\x40", 64, -64},
        {"\x7f", 127, -1},
        {"\x81\x01", 129, 129},
        {"\xff\x7e", 16255, -129},
        {"\x80\x80\x80\x80\x80\x80\x80\x80\x40", UINT64_C(1) << 62, INT64_MIN / 2},
        {"\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f", UINT64_C(1) << 63, INT64_MIN},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        size_t size = strlen(rows[i].bytes);
        struct bytes a = bytes_of(rows[i].bytes, size, false), b = a;
        assert_int_equal(take_uleb(&a), rows[i].plain);
        assert_int_equal(take_sleb(&b), rows[i].with_sign);
        assert_false(a.failed || b.failed || bytes_left(&a));
        struct bytes cut = bytes_of(rows[i].bytes, size - 1, false);
        assert_int_equal(take_uleb(&cut), 0);
        assert_true(cut.failed);
    }
    struct bytes longer = BYTES("\x81\x80\x80\x80\x80\x80\x80\x80\x80\x80\x00");
    assert_int_equal(take_uleb(&longer), 0);
    assert_true(longer.failed);
}

static void strings_and_parts_end_within_the_section(void **state) {
    (void)state;
    struct bytes bytes = BYTES("ab\0\0cd\0ef");
    assert_string_equal(take_string(&bytes), "ab");
    assert_string_equal(take_string(&bytes), "");
    struct bytes part = take_part(&bytes, 3), rest = bytes;
    assert_string_equal(take_string(&part), "cd");
    assert_false(part.failed || bytes_left(&part));
    assert_false(take_part(&rest, 2).failed);
    assert_string_equal(take_string(&bytes), "");
    assert_true(bytes.failed);
    struct bytes none = bytes_of(NULL, 5, false);
    assert_false(bytes_left(&none));
}

static void a_failure_sticks(void **state) {
    (void)state;
    struct bytes bytes = BYTES("ab\0");
    assert_true(take_part(&bytes, 4).failed);
    assert_false(bytes_left(&bytes));
    assert_true(take_part(&bytes, 1).failed);
    assert_int_equal(take_fixed(&bytes, 1), 0);
    assert_int_equal(take_uleb(&bytes), 0);
    assert_string_equal(take_string(&bytes), "");
    assert_true(bytes.failed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_numbers_have_either_order_and_up_to_8_bytes),
        cmocka_unit_test(leb_numbers_have_up_to_10_bytes),
        cmocka_unit_test(strings_and_parts_end_within_the_section),
        cmocka_unit_test(a_failure_sticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
