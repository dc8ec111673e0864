/* Threads, and the files that they work on ahead of their turn. */
#include "unit.h"

#include "support/options.h"
#include "support/parallel.h"
#include "support/series.h"

#include <semaphore.h>

enum {
    FILES = 14,
    ABSENT = 5
};

static sem_t started, may_end;

static void hold_a_job(void *unused) {
    (void)unused;
    sem_post(&started);
    sem_wait(&may_end);
}

TEST(no_more_threads_run_than_are_allowed) {
    sem_init(&started, 0, 0);
    sem_init(&may_end, 0, 0);
    for (unsigned jobs = 1; jobs <= 3; jobs++) {
        void *threads[2];
        jobs_allow(jobs);
        assert_int_equal(jobs_allowed(), jobs);
        for (unsigned i = 1; i < jobs; i++) {
            threads[i - 1] = thread_start(NULL, hold_a_job, NULL);
            assert_non_null(threads[i - 1]);
            sem_wait(&started);
        }
        assert_null(thread_start(NULL, hold_a_job, NULL));
        for (unsigned i = 1; i < jobs; i++)
            sem_post(&may_end);
        for (unsigned i = 1; i < jobs; i++)
            thread_finish(NULL, threads[i - 1]);
    }
}

static void count_repeats(void *count, const struct sprof42_finding *finding) {
    *(size_t *)count += strcmp(finding->rule->id, "DUP-RECORD") == 0;
}

/* File number n has n + 1 samples, and one repeated record. */
static void assert_file(struct opened *opened, struct sprof42_options options, size_t n,
                        bool decoded) {
    size_t repeats = 0;
    struct sprof42_info info;
    struct sprof42_profile *profile = NULL;
    options.context = &repeats;
    options.on_finding = count_repeats;
    assert_int_equal(opened_decode(opened, &options, &info, decoded ? &profile : NULL),
                     decoded ? SPROF42_OK : SPROF42_INVALID);
    assert_int_equal(info.samples, n + 1);
    assert_int_equal(repeats, 1);
    assert_int_equal(profile != NULL, decoded);
    sprof42_profile_free(profile);
}

TEST(files_come_in_order_and_few_are_open_ahead) {
    static const struct {
        unsigned jobs;
        enum early_work work;
        size_t count, window;
    } rows[] = {{1, EARLY_CHECK, FILES, 1},   {1, EARLY_DECODE, FILES, 1},
                {3, EARLY_NOTHING, FILES, 1}, {2, EARLY_CHECK, FILES, 8},
                {3, EARLY_CHECK, FILES, 12},  {3, EARLY_DECODE, FILES, 3},
                {3, EARLY_DECODE, 2, 2},      {3, EARLY_DECODE, 1, 1}};
    const char *folder = scratch_folder(), *paths[FILES];
    for (size_t n = 0; n < FILES; n++) {
        paths[n] = FORMAT("%s/%zu", folder, n);
        if (n != ABSENT)
            put_file(paths[n], FORMAT("f:99:0\n 1: %zu\n 1: 1\n", n));
    }
    struct sprof42_options options = options_default();
    options.tolerance = SPROF42_LOSSY;
    for (size_t r = 0; r < ARRAY_SIZE(rows); r++) {
        for (size_t n = 0; n < FILES; n++)
            file_unprotect(paths[n]);
        jobs_allow(rows[r].jobs);
        struct series *series = series_open(paths, rows[r].count, &options, rows[r].work);
        for (size_t n = 0; n < rows[r].count; n++) {
            struct opened *opened = series_next(series);
            assert_string_equal(opened->path, paths[n]);
            assert_int_equal(opened->is_done, rows[r].window > 1);
            assert_int_equal(opened->error != 0, n == ABSENT);
            for (size_t read = 0; read < FILES; read++) /* reading a file protects it */
                assert_int_equal(file_is_protected(paths[read]), read != ABSENT &&
                                                                     read < rows[r].count &&
                                                                     read < n + rows[r].window);
            if (n != ABSENT)
                assert_file(opened, options, n, rows[r].work != EARLY_CHECK);
        }
        series_close(series);
    }
    for (size_t n = 0; n < FILES; n++)
        unlink(paths[n]);
    rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_more_threads_run_than_are_allowed),
        cmocka_unit_test(files_come_in_order_and_few_are_open_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
