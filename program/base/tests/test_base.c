/* The pool, the list and the hash table. */
#include "program/base/list.h"
#include "program/base/table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

static char closed[16];

static void note_closing(void *block) {
    closed[strlen(closed)] = *(char *)block;
}

static void *hold(struct pool *pool, char letter) {
    char *block = pool_holder(pool, 1, note_closing);
    *block = letter;
    return block;
}

static void blocks_are_closed_once_and_the_latest_first(void **state) {
    (void)state;
    struct pool pool = {0};
    void *a = hold(&pool, 'a');
    hold(&pool, 'b');
    void *c = hold(&pool, 'c'), *d = hold(&pool, 'd');
    hold(pool_within(&pool), 'e');
    void *f = hold(&pool, 'f');
    pool_resize(&pool, d, 1000, 1000);
    pool_release(c);
    pool_release(a);
    pool_release(NULL);
    pool_release(f);
    assert_string_equal(closed, "caf");
    pool_empty(&pool);
    pool_empty(&pool);
    assert_string_equal(closed, "cafedb");
}

static void texts_are_whole_and_end_in_a_nul(void **state) {
    (void)state;
    struct pool pool = {0};
    for (int size = 0; size < 40; size++) {
        const char *text = pool_format(&pool, "%*s", size, "");
        assert_int_equal(strlen(text), size);
        assert_string_equal(pool_text(&pool, text, (size_t)size / 2), text + (size + 1) / 2);
    }
    pool_empty(&pool);
}

static void ask_for_nothing(void *pool) {
    pool_allocate(pool, SIZE_MAX, 0);
    pool_allocate(pool, 0, SIZE_MAX);
}

/* The product is 2^64, and so would wrap around to 0. */
static void ask_for_too_much(void *pool) {
    pool_allocate(pool, SIZE_MAX / 16 + 1, 16);
}

static void fail_within(void *pool) {
    ask_for_too_much(pool_within(pool_within(pool)));
}

static void recover_within(void *pool) {
    struct pool *inner = pool_within(pool);
    assert_false(pool_try(inner, ask_for_too_much, inner));
    assert_false(pool_try(pool, ask_for_too_much, pool));
}

static jmp_buf last_resort;

static void give_up(void) {
    longjmp(last_resort, 1);
}

static void a_failure_ends_the_innermost_try(void **state) {
    (void)state;
    static struct pool pool = {.out_of_memory = give_up};
    assert_true(pool_try(&pool, ask_for_nothing, &pool));
    assert_false(pool_try(&pool, fail_within, &pool));
    assert_true(pool_try(&pool, recover_within, &pool));
    if (!setjmp(last_resort)) {
        fail_within(&pool);
        fail();
    }
    pool_empty(&pool);
}

static void a_search_counts_the_smaller_items(void **state) {
    (void)state;
    struct pool pool = {0};
    LIST(uint64_t) list = {0};
    for (uint64_t count = 0; count < 40; count++) { /* it holds 0, 0, 2, 2, 4, 4 and so on */
        for (uint64_t key = 0; key < 42; key++)
            assert_int_equal(LIST_COUNT_BELOW(list, key),
                             key + key % 2 < count ? key + key % 2 : count);
        assert_int_equal(POOL_ADD(&pool, list, count - count % 2), count);
        assert_in_range(list.capacity, list.count, 2 * list.count);
    }
    pool_empty(&pool);
}

static void keys_are_numbered_in_the_order_of_their_coming(void **state) {
    (void)state;
    for (unsigned shift = 0; shift <= 54; shift += 18) {
        struct pool pool = {0};
        struct key_table table = {0};
        for (uint64_t i = 0; i < 1000; i++) {
            assert_int_equal(key_table_find(&table, i << shift), SPROF42_NONE);
            assert_int_equal(key_table_add(&pool, &table, i << shift), i);
            assert_int_equal(key_table_add(&pool, &table, i / 2 << shift), i / 2);
            assert_int_equal(key_table_find(&table, i / 3 << shift), i / 3);
        }
        assert_int_equal(table.count, 1000);
        assert_in_range(table.capacity, 2000, 4000);
        assert_true(table.multiplier % 2 && table.multiplier > 1);
        pool_empty(&pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_closed_once_and_the_latest_first),
        cmocka_unit_test(texts_are_whole_and_end_in_a_nul),
        cmocka_unit_test(a_failure_ends_the_innermost_try),
        cmocka_unit_test(a_search_counts_the_smaller_items),
        cmocka_unit_test(keys_are_numbered_in_the_order_of_their_coming),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
