/* How long a subject is waited for. This file takes the place of workers.c, so nothing is run. */
#include "runner/process/subject.h"
#include "runner/process/workers.h"
#include "runner/tests/unit.h"

#include <unistd.h>

static char *folder;

void *shared_allocate(size_t count, size_t size) {
    return pool_allocate(scope, count, size);
}

void worker_abort(const char *format, ...) {
    fail_msg("%s", format);
    abort();
}

const char *worker_fresh_folder(void) {
    return folder;
}

pid_t worker_fork(void) {
    return 1;
}

bool worker_wait(pid_t child, uint64_t milliseconds, int *wait_status) {
    (void)child;
    check_expected(milliseconds);
    *wait_status = 0;
    return false;
}

TEST(the_default_is_5_seconds_and_5_more_for_each_mib) {
    static const struct {
        size_t size;
        unsigned asked, seconds;
    } rows[] = {
        {0, 0, 5}, {(1 << 20) - 1, 0, 5}, {1 << 20, 0, 10}, {2 << 20, 0, 15}, {1 << 20, 2000, 2}};
    folder = pool_format(scope, "%s/sprof42-test-XXXXXX", P_tmpdir);
    assert_non_null(mkdtemp(folder));
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct input in = {.data = pool_allocate(scope, rows[i].size + 1, 1), .size = rows[i].size};
        expect_value(worker_wait, milliseconds, 1000 * rows[i].seconds);
        struct attempt attempt =
            subject_run(&(struct words){0}, &(struct limits){.milliseconds = rows[i].asked}, in);
        assert_string_equal(attempt.account, pool_format(scope, "still ran after %u s (--timeout)",
                                                         rows[i].seconds));
    }
    assert_int_equal(unlink(pool_format(scope, "%s/in.prof", folder)), 0);
    assert_int_equal(rmdir(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_5_seconds_and_5_more_for_each_mib)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
