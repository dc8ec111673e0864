#include "support/files.h"

#include "support/exit.h"
#include "support/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Smaller files cost less to read than to map, and sanitizers see the end of a heap block. */
enum {
    MAP_FROM = 1 << 16
};

struct mapping {
    char *data, *path;
    size_t page_size;
    int fd;
    struct stat opened;
    atomic_bool faulted;
    bool change_told;
    struct mapping *next;
};

/* The handler below may run in any thread, so the list has a lock that it can take. */
static struct mapping *mappings;
static atomic_flag mappings_in_use = ATOMIC_FLAG_INIT;

static void lock_mappings(void) {
    while (atomic_flag_test_and_set(&mappings_in_use))
        continue;
}

/* A page that the file no longer has becomes zeros, with all after it, and the reader goes on. */
static void on_bus_error(int signal_number, siginfo_t *fault, void *context) {
    bool mended = false;
    (void)context;
    lock_mappings();
    for (struct mapping *m = mappings; m && fault->si_code == BUS_ADRERR; m = m->next) {
        size_t size = (size_t)m->opened.st_size,
               at = (uintptr_t)fault->si_addr - (uintptr_t)m->data;
        if (at >= size)
            continue;
        at -= at % m->page_size;
        m->faulted = true;
        mended = mmap(m->data + at, size - at, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                      -1, 0) != MAP_FAILED;
    }
    atomic_flag_clear(&mappings_in_use);
    if (!mended)
        temporary_die(signal_number);
}

static void mapping_free(struct mapping *m) {
    if (m->data != MAP_FAILED)
        munmap(m->data, (size_t)m->opened.st_size);
    if (m->fd >= 0)
        close(m->fd);
    free(m->path);
    free(m);
}

static bool map_file(int fd, const char *path, const struct stat *file, struct input *input) {
    size_t size = (size_t)file->st_size;
    struct mapping *m = malloc(sizeof *m);
    if (!m)
        return false;
    *m = (struct mapping){.data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0),
                          .path = strdup(path),
                          .page_size = (size_t)sysconf(_SC_PAGESIZE),
                          .fd = fcntl(fd, F_DUPFD_CLOEXEC, 0),
                          .opened = *file,
                          .next = mappings};
    if (m->data == MAP_FAILED || !m->path || m->fd < 0) {
        mapping_free(m);
        return false;
    }
    lock_mappings();
    mappings = m;
    atomic_flag_clear(&mappings_in_use);
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
    *input = (struct input){.data = m->data, .size = size, .mapping = m};
    return true;
}

static bool file_changed(int fd, const struct stat *opened) {
    struct stat now;
    return fstat(fd, &now) || now.st_size != opened->st_size ||
           now.st_mtim.tv_sec != opened->st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != opened->st_mtim.tv_nsec;
}

static int read_stream(int fd, uint64_t limit, struct input *input) {
    char *data = NULL;
    size_t size = 0, capacity = 0;
    for (;;) {
        if (size == capacity) {
            capacity += capacity / 2 + MAP_FROM;
            char *grown = capacity > size ? realloc(data, capacity) : NULL;
            if (!grown) {
                free(data);
                return ENOMEM;
            }
            data = grown;
        }
        ssize_t got = read(fd, data + size, capacity - size);
        if (got == 0)
            break;
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0 || (size += (size_t)got) > limit) {
            int error = got < 0 ? errno : EFBIG;
            free(data);
            return error;
        }
    }
    char *fitted = realloc(data, size ? size : 1);
    *input = (struct input){.data = fitted ? fitted : data, .size = size};
    return 0;
}

static int read_descriptor(int fd, const char *path, uint64_t limit, struct input *input) {
    struct stat file;
    if (fstat(fd, &file))
        return errno;
    if (S_ISREG(file.st_mode) && lseek(fd, 0, SEEK_CUR) == 0) {
        uint64_t size = (uint64_t)file.st_size;
        if (size > limit)
            return EFBIG;
        if (size >= MAP_FROM && size == (size_t)size && map_file(fd, path, &file, input))
            return 0;
    }
    int error = read_stream(fd, limit, input);
    if (error || !S_ISREG(file.st_mode) || !file_changed(fd, &file))
        return error;
    input_close(input);
    return INPUT_CHANGED;
}

int input_read(const char *path, uint64_t limit, struct input *input) {
    *input = (struct input){0};
    if (!limit)
        limit = DEFAULT_MAX_INPUT;
    file_protect(path);
    if (strcmp(path, "-") == 0) {
        /* A second read would find nothing, and the file would be called empty. */
        static bool taken;
        if (taken)
            return EALREADY;
        taken = true;
        return read_descriptor(STDIN_FILENO, path, limit, input);
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return errno;
    int error = read_descriptor(fd, path, limit, input);
    close(fd);
    return error;
}

const char *input_error_text(int error) {
    if (error == ENOMEM)
        return "out of memory";
    if (error == INPUT_CHANGED)
        return "the file shrank or changed while it was read";
    return error == EALREADY ? "standard input can be read only once" : strerror(error);
}

int input_open(const char *path, uint64_t limit, struct input *input) {
    return input_complain(path, limit, input_read(path, limit, input));
}

int input_complain(const char *path, uint64_t limit, int error) {
    if (error == EFBIG)
        return complain(EXIT_NO_VERDICT,
                        "%s is larger than the limit of %" PRIu64
                        " bytes that --max-input sets [LIMIT-INPUT]",
                        path, limit ? limit : DEFAULT_MAX_INPUT);
    if (error)
        return complain(error == ENOMEM ? EXIT_NO_VERDICT : EXIT_TROUBLE, "cannot read %s: %s",
                        path, input_error_text(error));
    return EXIT_DONE;
}

void input_release(struct input *input, uint64_t done) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t end = (done < input->size ? (size_t)done : input->size) / page * page;
    if (!input->mapping || end <= input->released)
        return;
    madvise((void *)(input->data + input->released), end - input->released, MADV_DONTNEED);
    input->released = end;
}

bool input_changed(struct input *input) {
    struct mapping *m = input->mapping;
    if (m && !m->change_told)
        m->change_told = m->faulted || file_changed(m->fd, &m->opened);
    return m && m->change_told;
}

void input_close(struct input *input) {
    struct mapping *m = input->mapping;
    if (m && !m->change_told && input_changed(input))
        exit(
            complain(EXIT_TROUBLE, "cannot read %s: %s", m->path, input_error_text(INPUT_CHANGED)));
    if (m) {
        lock_mappings();
        struct mapping **link = &mappings;
        while (*link != m)
            link = &(*link)->next;
        *link = m->next;
        atomic_flag_clear(&mappings_in_use);
        mapping_free(m);
    } else {
        free((void *)input->data);
    }
    *input = (struct input){0};
}
