/* The plain driver: runs a harness once on each file, and on each file below each folder. It needs
 * no engine, so it works with gcc, gcov and valgrind. */
#include "oracle/oracle.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *volatile current = "";
static size_t replayed;

static void name_the_input(int number) {
    (void)number;
    static const char label[] = "  input: ";
    size_t length = 0;
    while (current[length])
        length++;
    if (write(2, label, sizeof label - 1) < 0 || write(2, current, length) < 0 ||
        write(2, "\n", 1) < 0)
        _exit(1);
}

static int replay(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)walk;
    if (type == FTW_D)
        return 0;
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return 1;
    }
    size_t size = (size_t)status->st_size;
    uint8_t *data = malloc(size + !size); /* exact, so that reading past it is caught */
    bool whole = data && fread(data, 1, size, file) == size;
    fclose(file);
    if (whole) {
        current = path;
        LLVMFuzzerTestOneInput(data, size);
        current = "";
        replayed++;
    } else {
        fprintf(stderr, "%s: cannot be read\n", path);
    }
    free(data);
    return !whole;
}

int main(int argc, char **argv) {
    setenv("SPROF42_FUZZ_ALL", "1", 1);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = name_the_input}, NULL);
    for (int i = 1; i < argc; i++) {
        int result = nftw(argv[i], replay, 16, 0);
        if (result < 0)
            perror(argv[i]);
        if (result)
            return 2;
    }
    if (!replayed) {
        fprintf(stderr, "no input was found\nusage: %s FILE-OR-FOLDER...\n", argv[0]);
        return 2;
    }
    printf("replayed %zu inputs\n", replayed);
    return 0;
}
