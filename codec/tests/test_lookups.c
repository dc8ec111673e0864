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
        {SPROF42_LLVM, 23, "pkg.work", "pkg", false},
        {SPROF42_LLVM, 23, ".f", "", false},
        {SPROF42_LLVM, 22, "pkg.g.__uniq.7.x", "pkg.g.__uniq.7", false},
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
        {"f.llvm.x", "f.llvm.x", "f.llvm.x"},
        {"f.llvm.", "f.llvm.", "f.llvm."},
        {".llvm.1", ".llvm.1", ".llvm.1"},
        {"f.ll.1", "f.ll.1", "f.ll.1"},
        {"f..1", "f..1", "f..1"},
    };
    EACH (i, cases) {
        struct sprof42_name name = sprof42_name_of(cases[i][0]);
        expect_name(cases[i][0], sprof42_lookup_inlinee(name, true), cases[i][1]);
        expect_name(cases[i][0], sprof42_lookup_inlinee(name, false), cases[i][2]);
    }
}

static void the_origin_ends_before_the_first_late_suffix(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"f.isra.0", "f"},
        {"f.split", "f"},
        {"f.cfi_jt", "f"},
        {"f.x.cold.y", "f.x"},
        {"f..cold", "f."},
        {"f.col", "f.col"},
        {"f.colder", "f.colder"},
        {"f.old", "f.old"},
        {"f.", "f."},
        {".cold", ".cold"},
        {".cold.eh", ".cold"},
        {"f.Frame.destroy.cold", "f.Frame.destroy"},
        {"f.destroy.Frame", "f"},
        {"f.x.y.Frame.resume", "f.x.y.Frame.resume"},
    };
    EACH (i, cases)
        expect_name(cases[i][0], sprof42_lookup_origin(NAME(cases[i][0])), cases[i][1]);
}

static void each_habit_has_its_range_of_releases(void **state) {
    (void)state;
    static const struct {
        uint32_t habit;
        enum sprof42_family family;
        unsigned first, last;
    } habits[] = {
        {SPROF42_SKIPS_TOTAL_ZERO, SPROF42_LLVM, 3, 23},
        {SPROF42_CUTS_SYMBOLS, SPROF42_LLVM, 5, 23},
        {SPROF42_WRAPS_AWAITS, SPROF42_LLVM, 19, 23},
        {SPROF42_STOPS_WHEN_STALE, SPROF42_LLVM, 19, 23},
        {SPROF42_PROBES_KEEP_BASES, SPROF42_LLVM, 19, 23},
        {SPROF42_CUTS_DESCRIPTORS, SPROF42_LLVM, 19, 23},
        {SPROF42_WHOLE_WRAPPERS, SPROF42_LLVM, 22, 23},
        {SPROF42_WHOLE_OPENMP, SPROF42_LLVM, 23, 23},
        {SPROF42_CUTS_PROFILE_NAMES, SPROF42_GCC, 10, 15},
        {SPROF42_SCALES_BY_HEAD, SPROF42_GCC, 12, 12},
        {SPROF42_DROPS_CLONE_SUFFIXES, SPROF42_GCC, 16, 16},
        {SPROF42_CHECKS_FILE_NAMES, SPROF42_GCC, 16, 16},
        {SPROF42_KEEPS_INLINEES, SPROF42_GCC, 16, 16},
    };
    const struct sprof42_consumer *c;
    for (size_t n = 0; (c = sprof42_consumer_at(n)); n++) {
        uint32_t expected = 0;
        EACH (i, habits)
            if (habits[i].family == c->family && habits[i].first <= c->major &&
                c->major <= habits[i].last)
                expected |= habits[i].habit;
        expect_number(c->name, sprof42_lookup_of(c->family, c->major)->habits, expected);
    }
    assert_ptr_equal(sprof42_lookup_of(SPROF42_LLVM, 0), sprof42_lookup_of(SPROF42_LLVM, 23));
    assert_ptr_equal(sprof42_lookup_of(SPROF42_GCC, 0), sprof42_lookup_of(SPROF42_GCC, 16));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_release_matches_on_its_own_part_of_a_name),
        TEST(an_inlinee_loses_only_final_suffixes),
        TEST(the_origin_ends_before_the_first_late_suffix),
        TEST(each_habit_has_its_range_of_releases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
