/* Reading and replacing files while system calls fail, or while the files change. */
#include "unit.h"

#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define OLD "the old content"
#define NEW "new"

enum {
    LARGE = 200000 /* such a file is mapped */
};

/* ---- Calls that fail on request ---- */

struct fault {
    const char *call;
    int error;
    int after; /* so many calls succeed first */
};

static struct fault faults[3];
static void (*before_read)(void);

static bool fails(const char *call) {
    if (before_read && strcmp(call, "read") == 0)
        before_read();
    for (struct fault *fault = faults; fault < faults + ARRAY_SIZE(faults); fault++) {
        if (fault->call && strcmp(fault->call, call) == 0 && fault->after-- == 0) {
            errno = fault->error;
            return true;
        }
    }
    return false;
}

#define WRAP(type, name, parameters, result)                                                       \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type fake_##name parameters __asm__("__wrap_" #name);                                          \
    type fake_##name parameters {                                                                  \
        return result;                                                                             \
    }
#define FAILING(type, failure, name, parameters, ...)                                              \
    WRAP(type, name, parameters, fails(#name) ? (failure) : real_##name(__VA_ARGS__))

/* clang-format off */
FAILING(int, -1, access, (const char *path, int mode), path, mode)
FAILING(int, -1, fallocate64, (int fd, int mode, off_t at, off_t size), fd, mode, at, size)
FAILING(int, -1, fchown, (int fd, uid_t user, gid_t group), fd, user, group)
FAILING(int, -1, fcntl64, (int fd, int command, void *argument), fd, command, argument)
FAILING(FILE *, NULL, fdopen, (int fd, const char *mode), fd, mode)
FAILING(int, -1, fflush, (FILE *stream), stream)
FAILING(int, -1, fstat64, (int fd, struct stat *file), fd, file)
FAILING(int, -1, fsync, (int fd), fd)
FAILING(int, -1, ftruncate64, (int fd, off_t size), fd, size)
FAILING(size_t, 0, fwrite, (const void *at, size_t each, size_t n, FILE *to), at, each, n, to)
FAILING(int, -1, mkostemp64, (char *name, int flags), name, flags)
FAILING(void *, MAP_FAILED, mmap64, (void *at, size_t size, int use, int flags, int fd, off_t from),
        at, size, use, flags, fd, from)
FAILING(int, -1, open64, (const char *path, int flags, mode_t mode), path, flags, mode)
FAILING(ssize_t, -1, read, (int fd, void *into, size_t size), fd, into, size)
FAILING(void *, NULL, realloc, (void *block, size_t size), block, size)
FAILING(int, -1, rename, (const char *from, const char *to), from, to)
FAILING(ssize_t, errno ? -1 : 0, sendfile64, (int to, int in, off_t *at, size_t n), to, in, at, n)
/* These close even when they fail. */
WRAP(int, close, (int fd), real_close(fd) || fails("close") ? -1 : 0)
WRAP(int, fclose, (FILE *stream), real_fclose(stream) || fails("fclose") ? -1 : 0)
/* clang-format on */

/* ---- The scratch folder ---- */

static const char *folder, *path;

static uint64_t open_descriptors(void) {
    uint64_t bits = 0;
    for (int fd = 0; fd < 64; fd++)
        bits |= (uint64_t)(fcntl(fd, F_GETFD) >= 0) << fd;
    return bits;
}

static char *content_of(const char *name) {
    char *text = LASTING(char, 100);
    FILE *stream = must_have(fopen(name, "r"));
    text[fread(text, 1, 99, stream)] = '\0';
    fclose(stream);
    return text;
}

/* The name of the temporary file, or NULL. */
static char *temporary_file(void) {
    glob_t found;
    if (glob(FORMAT("%s/.sprof42-*", folder), 0, NULL, &found))
        return NULL;
    char *name = FORMAT("%s", found.gl_pathv[0]);
    globfree(&found);
    return name;
}

static int make_folder(void **state) {
    (void)state;
    folder = scratch_folder();
    path = FORMAT("%s/file", folder);
    close(STDIN_FILENO); /* so that 0 is among the descriptors that are given out */
    return setenv("TMPDIR", folder, 1);
}

static int remove_folder(void **state) {
    (void)state;
    return unlink(path) || rmdir(folder);
}

static int exit_status_of(void (*work)(void)) {
    int status;
    fflush(NULL);
    pid_t child = fork();
    if (!child) {
        errors_begin();
        work();
        _exit(99);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

/* ---- Output ---- */

static void start_anew(void) {
    put_file(path, OLD);
    file_unprotect(path);
}

static int write_new(void) {
    struct output output;
    errno = EDOM; /* which no message may name */
    int status = output_open(path, false, &output);
    if (status)
        return status;
    if (output_write(&output, "n", 1))
        output_write(&output, "ew", 2);
    return output_commit(&output);
}

#define MOUNTED                                                                                    \
    { "rename", EBUSY, 0 }

TEST(after_any_failure_the_old_or_the_new_content_is_whole) {
    static const struct {
        struct fault faults[3];
        int error;
        enum {
            RENAMED,
            COPIED,
            DAMAGED
        } outcome; /* after an error only the last matters */
    } rows[] = {
        {{{0}}, 0, RENAMED},
        {{{"fchown", EPERM, 0}}, 0, RENAMED},
        {{{"access", EACCES, 0}}, EACCES, RENAMED},
        {{{"mkostemp64", ENOSPC, 0}}, ENOSPC, RENAMED},
        {{{"mkostemp64", EACCES, 0}}, 0, COPIED},
        {{{"mkostemp64", EROFS, 0}}, 0, COPIED},
        {{{"mkostemp64", EROFS, 0}, {"mkostemp64", EMFILE, 0}}, EMFILE, COPIED},
        {{{"fdopen", ENOMEM, 0}}, ENOMEM, RENAMED},
        {{{"fwrite", ENOSPC, 1}}, ENOSPC, RENAMED},
        {{{"fwrite", 0, 0}}, EIO, RENAMED},
        {{{"fwrite", ENOSPC, 0}, {"fsync", EIO, 0}, {"fclose", EIO, 0}}, ENOSPC, RENAMED},
        {{{"fflush", EFBIG, 1}}, EFBIG, RENAMED},
        {{{"fsync", EDQUOT, 0}}, EDQUOT, RENAMED},
        {{{"fclose", EDQUOT, 0}}, EDQUOT, RENAMED},
        {{{"rename", EXDEV, 0}}, EXDEV, RENAMED},
        {{{"rename", EPERM, 0}}, 0, COPIED},
        {{MOUNTED}, 0, COPIED},
        {{MOUNTED, {"open64", EMFILE, 0}}, EMFILE, COPIED},
        {{MOUNTED, {"open64", EACCES, 1}}, EACCES, COPIED},
        {{MOUNTED, {"fstat64", ENOMEM, 0}}, ENOMEM, COPIED},
        {{MOUNTED, {"fallocate64", ENOSPC, 0}}, ENOSPC, COPIED},
        {{MOUNTED, {"fallocate64", EOPNOTSUPP, 0}}, 0, COPIED},
        {{MOUNTED, {"sendfile64", ENOSPC, 0}, {"close", EIO, 0}}, ENOSPC, DAMAGED},
        {{MOUNTED, {"sendfile64", 0, 0}}, EIO, DAMAGED},
        {{MOUNTED, {"ftruncate64", EPERM, 0}}, EPERM, DAMAGED},
        {{MOUNTED, {"fsync", EDQUOT, 1}}, EDQUOT, DAMAGED},
        {{MOUNTED, {"close", EDQUOT, 0}}, EDQUOT, DAMAGED},
    };
    uint64_t descriptors = open_descriptors();
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct stat before, after;
        start_anew();
        assert_int_equal(stat(path, &before), 0);
        errors_begin();
        memcpy(faults, rows[i].faults, sizeof faults);
        int status = write_new(), error = rows[i].error;
        memset(faults, 0, sizeof faults);
        const char *said = errors_end(), *kept = temporary_file();
        const char *expected =
            error ? FORMAT("sprof42: cannot write %s: %s\n", path, strerror(error)) : "";
        if (kept) {
            expected = FORMAT("sprof42: %s is incomplete; the whole output is kept in %s\n%s", path,
                              kept, expected);
            assert_string_equal(content_of(kept), NEW);
            unlink(kept);
        } else {
            assert_string_equal(content_of(path), error ? OLD : NEW);
        }
        assert_string_equal(said, expected);
        assert_int_equal(kept != NULL, rows[i].outcome == DAMAGED);
        assert_int_equal(status, error ? EXIT_TROUBLE : EXIT_DONE);
        assert_int_equal(stat(path, &after), 0);
        assert_int_equal(after.st_ino != before.st_ino, !error && rows[i].outcome == RENAMED);
        assert_int_equal(open_descriptors(), descriptors);
    }
}

TEST(a_read_only_folder_needs_no_tmpdir) {
    start_anew();
    unsetenv("TMPDIR");
    faults[0] = (struct fault){"mkostemp64", EROFS, 0};
    int status = write_new();
    setenv("TMPDIR", folder, 1);
    assert_int_equal(status, EXIT_DONE);
    assert_string_equal(content_of(path), NEW);
}

TEST(an_error_that_only_the_stream_knows_keeps_the_old_file) {
    struct output output;
    start_anew();
    assert_int_equal(output_open(path, false, &output), EXIT_DONE);
    assert_int_equal(fgetc(output.stream), EOF);
    errors_begin();
    output_commit(&output);
    assert_string_equal(errors_end(),
                        FORMAT("sprof42: cannot write %s: %s\n", path, strerror(EIO)));
    assert_string_equal(content_of(path), OLD);
}

TEST(a_descriptor_is_written_where_it_stands) {
    start_anew();
    assert_int_equal(open(path, O_WRONLY | O_APPEND), 0);
    static const struct {
        const char *name;
        int status;
    } rows[] = {{"/dev/fd/0", 0},  {"/proc/self/fd/0", 0},     {"/dev/fd/", 2},
                {"/dev/fd/0x", 2}, {"/dev/fd/-4294967296", 2}, {"/dev/fd/4294967296", 2}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct output output;
        errors_begin();
        int status = output_open(rows[i].name, false, &output);
        errors_end();
        assert_int_equal(status, rows[i].status);
        if (!status) {
            output_write(&output, "+", 1);
            assert_int_equal(output_commit(&output), EXIT_DONE);
        }
    }
    close(0);
    assert_string_equal(content_of(path), OLD "++");
}

static void exit_while_writing(void) {
    static struct output output;
    signal(SIGHUP, SIG_IGN);
    output_open(path, false, &output);
    raise(SIGHUP);
    raise(SIGCHLD);
    raise(SIGWINCH);
    exit(temporary_file() ? 7 : 8);
}

TEST(the_temporary_file_outlives_harmless_signals_but_not_the_process) {
    start_anew();
    assert_int_equal(exit_status_of(exit_while_writing), 7);
    assert_null(temporary_file());
}

/* ---- Input ---- */

static char *put_letters(size_t size) {
    char *text = LASTING(char, size + 1);
    for (size_t i = 0; i < size; i++)
        text[i] = (char)('a' + i % 23);
    put_file(path, text);
    return text;
}

TEST(a_file_is_read_whole_or_not_at_all) {
    static const struct {
        size_t size, limit;
        struct fault faults[3];
        int error;
    } rows[] = {
        {0, 0, {{0}}, 0},
        {9, 9, {{0}}, 0},
        {9, 8, {{"read", EIO, 0}}, EFBIG},
        {9, 0, {{"read", EINTR, 0}}, 0},
        {9, 0, {{"read", EIO, 1}}, EIO},
        {9, 0, {{"open64", EACCES, 0}}, EACCES},
        {9, 0, {{"fstat64", EIO, 0}}, EIO},
        {9, 0, {{"fstat64", EIO, 1}}, INPUT_CHANGED},
        {9, 0, {{"realloc", ENOMEM, 0}}, ENOMEM},
        {9, 0, {{"realloc", ENOMEM, 1}}, 0},
        {LARGE, LARGE, {{"read", EIO, 0}}, 0},
        {LARGE, LARGE, {{"mmap64", ENODEV, 0}}, 0},
        {LARGE, 0, {{"fcntl64", EMFILE, 0}}, 0},
    };
    uint64_t descriptors = open_descriptors();
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        const char *text = put_letters(rows[i].size);
        struct input input;
        file_protect(path); /* or that would make the first allocation */
        memcpy(faults, rows[i].faults, sizeof faults);
        errno = EINTR;
        int error = input_read(path, rows[i].limit, &input);
        memset(faults, 0, sizeof faults);
        assert_int_equal(error, rows[i].error);
        assert_int_equal(input.size, error ? 0 : rows[i].size);
        assert_int_equal(input.data == NULL, error != 0);
        assert_memory_equal(input.data, text, input.size);
        assert_false(input_changed(&input));
        input_close(&input);
        assert_int_equal(open_descriptors(), descriptors);
    }
}

TEST(each_error_has_its_words_and_its_exit) {
    errors_begin();
    int statuses[] = {input_complain("p", 0, 0), input_complain("p", 0, ENOMEM),
                      input_complain("p", 0, ENOENT), input_complain("p", 0, EALREADY),
                      input_complain("p", 0, EFBIG)};
    assert_string_equal(errors_end(),
                        "sprof42: cannot read p: out of memory\n"
                        "sprof42: cannot read p: No such file or directory\n"
                        "sprof42: cannot read p: standard input can be read only once\n"
                        "sprof42: p is larger than the limit of 4294967296 bytes that --max-input "
                        "sets [LIMIT-INPUT]\n");
    assert_memory_equal(statuses, ((int[]){0, 3, 2, 2, 3}), sizeof statuses);
}

static void set_file(off_t size, time_t seconds, long nanoseconds) {
    struct timespec times[] = {{seconds, nanoseconds}, {seconds, nanoseconds}};
    assert_int_equal(truncate(path, size) || utimensat(AT_FDCWD, path, times, 0), 0);
}

static void touch(void) {
    set_file(9, 2000, 0);
}

TEST(a_change_of_size_or_time_is_noticed) {
    struct input input;
    put_letters(9);
    before_read = touch;
    int error = input_read(path, 0, &input);
    before_read = NULL;
    assert_int_equal(error, INPUT_CHANGED);
    for (int change = 0; change < 4; change++) {
        set_file(LARGE, 1000, 0);
        assert_int_equal(input_read(path, 0, &input), 0);
        set_file(LARGE + (change == 1), 1000 + (change == 2), change == 3 ? 500000000 : 0);
        assert_int_equal(input_changed(&input), change != 0);
        input_close(&input);
    }
}

TEST(what_was_cut_off_reads_as_zeros_and_counts_as_a_change) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = 40 * page;
    const char *text = put_letters(size);
    struct input inputs[3];
    set_file((off_t)size, 1000, 0);
    for (int i = 0; i < 3; i++)
        assert_int_equal(input_read(path, 0, &inputs[i]), 0);
    set_file(2 * (off_t)page, 1000, 0);
    assert_int_equal(inputs[1].data[2 * page + 5], 0);
    assert_int_equal(inputs[1].data[size - 1], 0);
    set_file((off_t)size, 1000, 0);
    for (int i = 0; i < 3; i++) {
        assert_memory_equal(inputs[i].data, text, 2 * page);
        assert_int_equal(input_changed(&inputs[i]), i == 1);
    }
    for (int i = 0; i < 3; i++)
        input_close(&inputs[i]);
}

static void close_after_a_change(void) {
    static struct input input;
    set_file(LARGE, 1000, 0);
    input_read(path, 0, &input);
    set_file(LARGE, 2000, 0);
    input_close(&input);
}

TEST(a_change_that_nobody_asked_about_ends_the_command) {
    assert_int_equal(exit_status_of(close_after_a_change), EXIT_TROUBLE);
}

TEST(whole_pages_are_released_and_stay_readable) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = 40 * page + 1;
    const char *text = put_letters(size);
    const size_t done[] = {page - 1, 3 * page + 1, page, 2 * size}, pages[] = {0, 3, 3, 40};
    for (int mapped = 0; mapped < 2; mapped++) {
        struct input input;
        faults[0] = (struct fault){mapped ? NULL : "mmap64", ENODEV, 0};
        assert_int_equal(input_read(path, 0, &input), 0);
        for (size_t i = 0; i < ARRAY_SIZE(done); i++) {
            input_release(&input, done[i]);
            assert_int_equal(input.released, mapped ? pages[i] * page : 0);
        }
        assert_memory_equal(input.data, text, size);
        input_close(&input);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_any_failure_the_old_or_the_new_content_is_whole),
        cmocka_unit_test(a_read_only_folder_needs_no_tmpdir),
        cmocka_unit_test(an_error_that_only_the_stream_knows_keeps_the_old_file),
        cmocka_unit_test(a_descriptor_is_written_where_it_stands),
        cmocka_unit_test(the_temporary_file_outlives_harmless_signals_but_not_the_process),
        cmocka_unit_test(a_file_is_read_whole_or_not_at_all),
        cmocka_unit_test(each_error_has_its_words_and_its_exit),
        cmocka_unit_test(a_change_of_size_or_time_is_noticed),
        cmocka_unit_test(what_was_cut_off_reads_as_zeros_and_counts_as_a_change),
        cmocka_unit_test(a_change_that_nobody_asked_about_ends_the_command),
        cmocka_unit_test(whole_pages_are_released_and_stay_readable),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
