/* The progress line, with a clock and a terminal that the test controls. */
#include "unit.h"

#include "support/progress.h"

#include <sys/ioctl.h>
#include <time.h>

#define ERASE "\r\033[K"

static long now_ms = 7800;
static unsigned short columns;

int fake_clock(clockid_t clock, struct timespec *now) __asm__("__wrap_clock_gettime");
int fake_ioctl(int fd, unsigned long request, struct winsize *window) __asm__("__wrap_ioctl");
int fake_isatty(int fd) __asm__("__wrap_isatty");

int fake_clock(clockid_t clock, struct timespec *now) {
    (void)clock;
    *now = (struct timespec){now_ms / 1000, now_ms % 1000 * 1000000};
    return 0;
}

int fake_ioctl(int fd, unsigned long request, struct winsize *window) {
    (void)fd, (void)request;
    window->ws_col = columns;
    return 0;
}

int fake_isatty(int fd) {
    return fd == STDERR_FILENO;
}

static char *shown_after(long milliseconds, const char *label, uint64_t done, uint64_t total) {
    now_ms += milliseconds;
    errors_begin();
    progress_show(label, done, total);
    return errors_end();
}

/* This must be the first test. */
TEST(it_starts_after_half_a_second_and_changes_ten_times_a_second) {
    assert_string_equal(shown_after(0, "a", 1, 8), "");
    assert_string_equal(shown_after(499, "a", 2, 8), "");
    assert_string_equal(shown_after(1, "a", 3, 8), ERASE "a: 37%");
    assert_string_equal(shown_after(99, "a", 4, 8), "");
    assert_string_equal(shown_after(1, "a", 8, 8), ERASE "a: 100%");
}

TEST(an_unknown_total_shows_bytes_and_an_empty_one_nothing) {
    assert_string_equal(shown_after(100, "a", 3 << 20, UINT64_MAX), ERASE "a: 3 MiB");
    assert_string_equal(shown_after(100, "a", 0, 0), "");
}

TEST(a_long_label_keeps_its_end) {
    static const struct {
        unsigned short columns;
        int kept;
    } rows[] = {{0, 56}, {24, 56}, {25, 1}, {40, 16}, {86, 62}, {200, 62}};
    static const char label[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        columns = rows[i].columns;
        assert_string_equal(shown_after(100, label, 1, 2),
                            FORMAT(ERASE "%s: 50%%", &label[62 - rows[i].kept]));
    }
}

TEST(only_one_of_several_parts_is_numbered) {
    progress_part(1, 2);
    assert_string_equal(shown_after(100, "a", 0, 1), ERASE "[1/2] a: 0%");
    progress_part(1, 1);
    assert_string_equal(shown_after(100, "a", 0, 1), ERASE "a: 0%");
}

TEST(a_message_erases_it_once) {
    shown_after(100, "a", 0, 1);
    errors_begin();
    complain(EXIT_DONE, "one");
    complain(EXIT_DONE, "two");
    assert_string_equal(errors_end(), ERASE "sprof42: one\nsprof42: two\n");
}

TEST(it_suits_only_output_to_a_regular_file) {
    FILE *file = must_have(tmpfile()), *device = must_have(fopen("/dev/null", "w"));
    assert_true(progress_suits(file));
    assert_false(progress_suits(device));
    fclose(file);
    fclose(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_starts_after_half_a_second_and_changes_ten_times_a_second),
        cmocka_unit_test(an_unknown_total_shows_bytes_and_an_empty_one_nothing),
        cmocka_unit_test(a_long_label_keeps_its_end),
        cmocka_unit_test(only_one_of_several_parts_is_numbered),
        cmocka_unit_test(a_message_erases_it_once),
        cmocka_unit_test(it_suits_only_output_to_a_regular_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
