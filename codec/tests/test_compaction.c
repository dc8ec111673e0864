/* When the builder and a merge tidy up, arrays grow and output drains: often enough to bound
 * memory, and seldom enough to bound time. */
#include "fixture.h"

enum {
    LEAST = 1 << 14 /* the builder adds up no fewer new items */
};

static size_t items_of(const struct sprof42_profile *p) {
    struct sprof42_view view = sprof42_profile_view(p);
    size_t count = 0;
    for (size_t f = 0; f < view.function_count; f++) {
        const struct sprof42_instance *root = &view.instances[view.functions[f].instance];
        for (uint32_t i = 0; i < root->extent; i++)
            count += 1 + root[i].record_count;
    }
    return count;
}

static void add_distinct(struct sprof42_builder *b, uint32_t count) {
    for (uint32_t line = 1; line <= count; line++)
        sprof42_builder_record(b, AT(line, 1), 0);
}

static struct sprof42_profile *function_of(uint32_t items) {
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_function(b, NAME("large"), 0, 0);
    add_distinct(b, items - 1);
    return finish(b);
}

struct schedule {
    const char *name;
    uint32_t inherited;         /* items of the profile that is inherited from */
    uint32_t distinct, inlined; /* records that come first, in the function and in an inlinee */
    bool functions;             /* the function is repeated, rather than one of its records */
    uint32_t repeats;           /* the most that leave `kept` items; one more leaves `summed` */
    size_t kept, summed;
};

static size_t items_after(const struct schedule *s, uint32_t repeats) {
    struct sprof42_builder *b = sprof42_builder_new(&options);
    if (s->inherited) {
        struct sprof42_profile *from = function_of(s->inherited);
        sprof42_builder_inherit(b, from, 0);
        sprof42_profile_free(from);
    }
    /* Two items whose sum would saturate keep the finished functions from being added up. */
    size_t guards = s->functions ? 0 : 2;
    for (size_t i = 0; i < guards; i++)
        sprof42_builder_function(b, NAME("guard"), 0, UINT64_MAX);
    sprof42_builder_function(b, NAME("f"), 0, 0);
    add_distinct(b, s->distinct);
    if (s->inlined) {
        sprof42_builder_enter(b, AT(1, 0), NAME("g"), 0);
        add_distinct(b, s->inlined);
        sprof42_builder_leave(b);
    }
    for (uint32_t i = 0; i < repeats; i++) {
        if (s->functions)
            sprof42_builder_function(b, NAME("f"), 0, 0);
        else
            sprof42_builder_record(b, AT(1, 0), 0);
    }
    struct sprof42_profile *p = finish(b);
    size_t count = items_of(p) - guards;
    sprof42_profile_free(p);
    return count;
}

static void the_builder_adds_up_whenever_its_items_have_doubled(void **state) {
    (void)state;
    static const struct schedule rows[] = {
        {"records", 0, 0, 0, false, LEAST, LEAST + 1, 3},
        {"a small inlinee changes nothing", 0, 0, 1, false, LEAST - 2, LEAST + 1, 5},
        {"a large one must double", 0, 0, 10000, false, 9999, 20001, 10004},
        /* At 2 * LEAST records, 20001 are left. */
        {"a large sum must double", 0, 20000, 0, false, 2 * LEAST + 1, 1 + 2 * 20001, 20003},
        {"a copy may be twice its source", 10000, 0, 0, false, 19997, 19998, 3},
        {"functions", 0, 0, 0, true, LEAST - 2, LEAST - 1, 1},
        {"functions again", 0, 0, 0, true, 2 * LEAST - 2, LEAST, 1},
        {"functions of a copy", 10000, 0, 0, true, 19998, 19999, 1},
    };
    EACH (i, rows) {
        expect_number(rows[i].name, items_after(&rows[i], rows[i].repeats), rows[i].kept);
        expect_number(rows[i].name, items_after(&rows[i], rows[i].repeats + 1), rows[i].summed);
    }
}

/* The sum has 1000 items. A merge brings 12 and leaves 24 unused, and 4 * (12 + 24 * n) is below
 * 1012 + 24 * n up to n = 13. So 14 merges work in place, and the next makes a fresh copy. */
static void a_merge_copies_the_sum_when_a_quarter_of_it_is_unused(void **state) {
    (void)state;
    static const char text[] = "f:0:0\n 1: 0 a:0 b:0\n 2: 0 a:0\n 3: g:0\n  1: 0 a:0\n  2: 0\n"
                               " 4: g:0\n  1: 0\n";
    struct sprof42_profile *sum = parse(text), *small = parse(text), *large = function_of(988);
    expect_status("large", sprof42_merge(sum, large, 1, &options), SPROF42_OK);
    for (int merge = 1; merge <= 45; merge++) {
        expect_status("small", sprof42_merge(sum, small, 1, &options), SPROF42_OK);
        struct sprof42_view view = sprof42_profile_view(sum);
        expect_number("functions", view.function_count, 2);
        expect_number("f is first in a fresh copy", view.functions[0].instance == 0,
                      merge % 15 == 0);
    }
    sprof42_profile_free(sum);
    sprof42_profile_free(small);
    sprof42_profile_free(large);
}

/* A record takes 24 bytes, and its place 16. */
static void arrays_grow_by_half(void **state) {
    (void)state;
    size_t calls = 0;
    for (uint32_t items = 2000; items <= 16000; items += 2000) {
        heap.peak = heap.calls = 0;
        sprof42_profile_free(function_of(items));
        assert_in_range(heap.peak, 40 * items, 60 * items + 16384);
        calls = calls ? calls : heap.calls;
        assert_in_range(heap.calls, calls, calls + 12); /* 1.5^6 is above 8 */
    }
}

struct pieces {
    size_t count, bytes, largest;
};

static bool count_piece(void *sink, const void *bytes, size_t size) {
    struct pieces *p = sink;
    require(bytes && size > 0, "an empty piece");
    *p = (struct pieces){p->count + 1, p->bytes + size, size > p->largest ? size : p->largest};
    return true;
}

static void output_comes_in_pieces_of_some_64_kib(void **state) {
    (void)state;
    struct sprof42_builder *b = sprof42_builder_new(&options);
    for (int i = 0; i < 4000; i++) {
        char name[100];
        snprintf(name, sizeof name, "f%094d", i);
        sprof42_builder_function(b, NAME(name), 0, 0);
    }
    struct sprof42_profile *p = finish(b);
    struct pieces pieces = {0};
    expect_status("encode", sprof42_encode_to(p, SPROF42_TEXT, 0, &options, count_piece, &pieces),
                  SPROF42_OK);
    expect_number("bytes", pieces.bytes, 400000);
    assert_in_range(pieces.largest, 60 << 10, 100 << 10);
    assert_in_range(pieces.count, 4, 7);
    sprof42_profile_free(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_builder_adds_up_whenever_its_items_have_doubled),
        TEST(a_merge_copies_the_sum_when_a_quarter_of_it_is_unused),
        TEST(arrays_grow_by_half),
        TEST(output_comes_in_pieces_of_some_64_kib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
