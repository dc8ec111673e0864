/* The names that each release looks up. program/tests compares the table with the compilers. */
#include "fixture.h"

#include <sprof42_lookup.h>

static void expect_name(const char *of, struct sprof42_name found, const char *expected) {
    if (found.size != strlen(expected) || memcmp(found.text, expected, found.size) != 0)
        fail_msg("%s: found %.*s, expected %s", of, (int)found.size, found.text, expected);
}

static void each_release_matches_on_its_own_part_of_a_name(void **state) {
    (void)state;
    static const struct {
        enum sprof42_family family;
        unsigned major;
        const char *name, *matched;
        bool found;
    } cases[] = {
        {SPROF42_LLVM, 4, "pkg.work", "pkg.work", true},
        {SPROF42_LLVM, 5, "pkg.work", "pkg", false},
        {SPROF42_LLVM, 0, "", "", true},
        {SPROF42_LLVM, 22, "f.", "f", false},
        {SPROF42_LLVM, 22, "g.__uniq.7", "g.__uniq.7", true},
        {SPROF42_LLVM, 22, "g.__uniq.7.cold", "g.__uniq.7", false},
        {SPROF42_LLVM, 22, "g.__uniq.7.omp_outlined", "g", false},
        {SPROF42_LLVM, 23, "h.omp_outlined.1", "h.omp_outlined.1", true},
        {SPROF42_LLVM, 23, "h.omp_outlined.llvm.9", "h.omp_outlined", false},
        {SPROF42_LLVM, 19, "c.__uniq.7.__await_suspend_wrapper__init", "c", false},
        {SPROF42_LLVM, 22, "c.__await_suspend_wrapper__init", "c.__await_suspend_wrapper__init",
         true},
        {SPROF42_GCC, 15, "work.llvm.7", "work", true},
        {SPROF42_GCC, 16, "work.constprop.0.isra.0", "work", true},
        {SPROF42_GCC, 16, "work.cold.1", "work", true},
        {SPROF42_GCC, 16, "work._omp_fn.0", "work._omp_fn.0", true},
        {SPROF42_GCC, 16, "work.partial.0", "work.partial.0", true},
        {SPROF42_GCC, 16, "c.Frame.destroy", "c.Frame.destroy", true},
        {SPROF42_GCC, 16, "inner.0", "inner.0", true},
        {SPROF42_GCC, 16, "work.part.0.cold", "work.part.0.cold", false},
        {SPROF42_GCC, 16, "work.isra.", "work.isra.", false},
        {SPROF42_GCC, 16, "work.llvm.7", "work.llvm.7", false},
    };
    EACH (i, cases) {
        const struct sprof42_lookup *row = sprof42_lookup_of(cases[i].family, cases[i].major);
        struct sprof42_name name = sprof42_name_of(cases[i].name);
        expect_name(cases[i].name, sprof42_lookup_name(row, name), cases[i].matched);
        assert_int_equal(sprof42_lookup_finds(row, name), cases[i].found);
    }
}

static void an_inlinee_loses_only_final_suffixes(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"f.__uniq.1.part.2.llvm.3", "f.__uniq.1", "f"},
        {"f.llvm.3.cold", "f.llvm.3.cold", "f.llvm.3.cold"},
        {"pkg.f", "pkg.f", "pkg.f"},
    };
    EACH (i, cases) {
        struct sprof42_name name = sprof42_name_of(cases[i][0]);
        expect_name(cases[i][0], sprof42_lookup_inlinee(name, true), cases[i][1]);
        expect_name(cases[i][0], sprof42_lookup_inlinee(name, false), cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_release_matches_on_its_own_part_of_a_name),
        TEST(an_inlinee_loses_only_final_suffixes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
