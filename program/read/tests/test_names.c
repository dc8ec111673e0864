/* The parts of a function's name. */
#include "program/base/list.h"
#include "program/read/names.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

/* A name need not end in a NUL, so each test runs with each of these after its names. */
static const char *const tails[] = {"",  "E", "1a", "_",    "a_", "s_",
                                    ")", "(", "<",  "N1aE", ".",  "/"};
static const char *tail;
static struct pool pool;

static struct sprof42_name name(const char *text) {
    return (struct sprof42_name){.text = pool_format(&pool, "%s%s", text, tail),
                                 .size = strlen(text)};
}

struct part {
    const char *whole, *part;
};

static void expect_parts(struct sprof42_name (*cut)(struct sprof42_name), const struct part *row) {
    for (; row->whole; row++) {
        struct sprof42_name found = cut(name(row->whole));
        assert_string_equal(pool_text(&pool, found.text, found.size), row->part);
    }
}

#define EXPECT_PARTS(cut, ...) expect_parts(cut, (const struct part[]){__VA_ARGS__, {NULL, NULL}})

static void suffixes_and_folders_are_cut(void **state) {
    (void)state;
    EXPECT_PARTS(name_stem, {"foo", "foo"}, {"foo.isra.0", "foo"}, {".L1", ""});
    EXPECT_PARTS(name_through_uniq, {"foo", "foo"}, {"foo.cold", "foo"},
                 {"foo.__uniq.1", "foo.__uniq.1"}, {"foo.a.__uniq.12.llvm.2", "foo.a.__uniq.12"});
    EXPECT_PARTS(path_base, {"a.c", "a.c"}, {"/usr/src/a.c", "a.c"}, {"src/", ""});
}

static void a_mangled_name_has_an_identifier(void **state) {
    (void)state;
    assert_true(name_is_mangled(name("_Z1")));
    assert_false(name_is_mangled(name("_Z")) || name_is_mangled(name("_R1f")));
    EXPECT_PARTS(name_identifier, {"_Z3fooi", "foo"}, {"_Z3foo", "foo"}, {"_ZL3fooi", "foo"},
                 {"_Z3foo3Bar", "foo"}, {"_ZN2ns3fooEi", "foo"}, {"_ZNK1A3getEv", "get"},
                 {"_ZN2nsL3fooE", "foo"}, {"_Z12abcdefghijklv", "abcdefghijkl"});
    EXPECT_PARTS(name_identifier, {"ab3foo", ""}, {"_Z4foo", ""}, {"_Z1", ""}, {"_Z0v", ""},
                 {"_ZN", ""}, {"_ZN1A1f", ""}, {"_ZN1AplEi", ""}, {"_ZN1AIiE1fEv", ""},
                 {"_Z18446744073709551617f", ""});
}

static void a_demangled_name_has_a_last_word(void **state) {
    (void)state;
    EXPECT_PARTS(name_unqualified, {"foo", "foo"}, {"int ns::foo<char>(int) const", "foo"},
                 {"foo<a<b>, c>", "foo"}, {"foo(a (*)(b), c) const volatile", "foo"},
                 {"(anonymous namespace)::foo(int)", "foo"}, {"(a) foo", "foo"},
                 {"a(int)::B::foo()", "foo"}, {"foo[abi:cxx11](int)", "foo"}, {"a[1] foo", "foo"},
                 {"a{b} foo{c}", "foo"}, {"a<b(c)> foo", "foo"}, {"a>foo", "foo"},
                 {"A::~A()", "~A"}, {"A::a_b$1", "a_b$1"}, {"<a>", "<a>"},
                 {"operators", "operators"});
    EXPECT_PARTS(name_unqualified, {"operator< <int>(int)", "operator<"},
                 {"f()::{lambda(int)#1}::operator()(int) const", "operator()"},
                 {"operator()", "operator()"}, {"A::operator+=", "operator+="},
                 {"A::operator[](int)", "operator[]"}, {"operator new(long)", "operator"},
                 {"operator(", "operator"}, {"operator", "operator"});
}

static void variants_differ_in_one_digit_after_c_or_d(void **state) {
    (void)state;
    static const struct {
        const char *a, *b;
        bool are_variants;
    } rows[] = {
        {"_ZN1AC1Ev", "_ZN1AC2Ev", true},
        {"_ZN1AD0Ev", "_ZN1AD2Ev", true},
        {"_ZC1", "_ZC2", true},
        {"_ZN1AC1Ev", "_ZN1AC1Ev", false},
        {"_ZN1AC1Ev", "_ZN1AD1Ev", false},
        {"_ZN2A1Ev", "_ZN2A2Ev", false},
        {"_ZN1AC1Ev", "_ZN1ACIEv", false},
        {"_ZN1AC1Ev", "_ZN1AC2Ei", false},
        {"_ZN1AC1Ev", "_ZN1AC2Evv", false},
        {"_aC1", "_aC2", false},
        {"_ZC1", "aZC2", false},
        {"_ZC", "_ZC", false},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        assert_int_equal(name_is_variant_of(name(rows[i].a), name(rows[i].b)),
                         rows[i].are_variants);
        assert_int_equal(name_is_variant_of(name(rows[i].b), name(rows[i].a)),
                         rows[i].are_variants);
    }
    assert_true(name_is_variant(name("_ZN1AC2Ev"), '2'));
    assert_true(name_is_variant(name("_ZN1AC2IiEEv"), '2'));
    assert_true(name_is_variant(name("_ZN1AD2Ev"), '2'));
    assert_false(name_is_variant(name("_ZN1AC1Ev"), '2'));
    assert_false(name_is_variant(name("C2E"), '2'));
}

static void rust_names_share_a_key_if_only_their_hashes_differ(void **state) {
    (void)state;
    static const char *const alike[][2] = {
        {"_ZN1a1f17h0123456789abcdefE", "_ZN1a1f17hfedcba9876543210E"},
        {"_ZN1a1g17h0123456789abcdefE", "_ZN1a1g17h0000000000000000E"},
        {"_ZN1b1f17h0123456789abcdefE", "_ZN1b1f17h0000000000000000E"},
        {"_RNvCs1_1a1f", "_RNvCs0123456789a_1a1f"},
        {"_RNvCs1_1a1g", "_RNvCs_1a1g"},
        {"_RNvCs1_2a1g", "_RNvCs2_2a1g"},
        {"_RNvB_1f", "_RNvB123_1f"},
        {"_RNvB_", "_RNvB1_"},
        {"_RINvCs1_1a1fB2_E", "_RINvCs22_1a1fB3_E"},
    };
    static const char *const others[] = {"",
                                         "_",
                                         "_R",
                                         "abCs1_",
                                         "_ZN1a1fE",
                                         "_ZNCs1_",
                                         "_ZN1a1f17h0123456789abcdefEv",
                                         "_ZN1a1f17g0123456789abcdefE",
                                         "_RNvCs0123456789ab_1a",
                                         "_RNvB1234_1f",
                                         "_RNvCs1",
                                         "_RNvCs1.1a",
                                         "_RNvC1_1a",
                                         "_RNvB",
                                         "_RNvC",
                                         "_RNvB1",
                                         "_R__"};
    for (size_t i = 0; i < ARRAY_SIZE(alike); i++) {
        assert_int_not_equal(name_rust_key(name(alike[i][0])), 0);
        for (size_t j = 0; j < ARRAY_SIZE(alike); j++)
            assert_int_equal(name_rust_key(name(alike[i][0])) == name_rust_key(name(alike[j][1])),
                             i == j);
    }
    for (size_t i = 0; i < ARRAY_SIZE(others); i++)
        assert_int_equal(name_rust_key(name(others[i])), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suffixes_and_folders_are_cut),
        cmocka_unit_test(a_mangled_name_has_an_identifier),
        cmocka_unit_test(a_demangled_name_has_a_last_word),
        cmocka_unit_test(variants_differ_in_one_digit_after_c_or_d),
        cmocka_unit_test(rust_names_share_a_key_if_only_their_hashes_differ),
    };
    int failed = 0;
    for (size_t i = 0; i < ARRAY_SIZE(tails); i++) {
        tail = tails[i];
        failed += cmocka_run_group_tests(tests, NULL, NULL);
        pool_empty(&pool);
    }
    return failed > 0;
}
