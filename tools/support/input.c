#include "support/files.h"

#include "support/exit.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Smaller files cost less to read than to map, and sanitizers see the end of a heap block. */
enum {
    MAP_FROM = 1 << 16
};

static void on_bus_error(int signal_number) {
    static const char message[] = "sprof42: an input file shrank or failed while it was read\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_TROUBLE);
}

static bool map_file(int fd, size_t size, struct input *input) {
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (data == MAP_FAILED)
        return false;
    signal(SIGBUS, on_bus_error);
    *input = (struct input){.data = data, .size = size, .mapped = true};
    return true;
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

static int read_descriptor(int fd, uint64_t limit, struct input *input) {
    struct stat file;
    if (fstat(fd, &file))
        return errno;
    if (S_ISREG(file.st_mode) && lseek(fd, 0, SEEK_CUR) == 0) {
        uint64_t size = (uint64_t)file.st_size;
        if (size > limit)
            return EFBIG;
        if (size >= MAP_FROM && size == (size_t)size && map_file(fd, (size_t)size, input))
            return 0;
    }
    return read_stream(fd, limit, input);
}

int input_read(const char *path, uint64_t limit, struct input *input) {
    *input = (struct input){0};
    if (!limit)
        limit = DEFAULT_MAX_INPUT;
    if (strcmp(path, "-") == 0) {
        /* A second read would find nothing, and the file would be called empty. */
        static bool taken;
        if (taken)
            return EALREADY;
        taken = true;
        return read_descriptor(STDIN_FILENO, limit, input);
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return errno;
    int error = read_descriptor(fd, limit, input);
    close(fd);
    return error;
}

const char *input_error_text(int error) {
    if (error == ENOMEM)
        return "out of memory";
    return error == EALREADY ? "standard input can be read only once" : strerror(error);
}

int input_open(const char *path, uint64_t limit, struct input *input) {
    int error = input_read(path, limit, input);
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
    if (!input->mapped || end <= input->released)
        return;
    madvise((void *)(input->data + input->released), end - input->released, MADV_DONTNEED);
    input->released = end;
}

void input_close(struct input *input) {
    if (input->mapped)
        munmap((void *)input->data, input->size);
    else
        free((void *)input->data);
    *input = (struct input){0};
}
