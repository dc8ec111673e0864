#include "support/progress.h"

#include "support/escape.h"

#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    FIRST_DELAY_MS = 500,
    INTERVAL_MS = 100,
    DEFAULT_COLUMNS = 80,
    OTHER_COLUMNS = 24, /* for the part and the percentage */
};

static const char erase_line[] = "\r\033[K";
static int64_t due_ms; /* 0 before the first call, INT64_MAX without a terminal */
static bool shown;
static char prefix[48];

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void progress_show(const char *label, uint64_t done, uint64_t total) {
    int64_t now = now_ms();
    if (!due_ms)
        due_ms = isatty(STDERR_FILENO) ? now + FIRST_DELAY_MS : INT64_MAX;
    if (now < due_ms || !total)
        return;
    due_ms = now + INTERVAL_MS;

    /* A line that wrapped could not be erased, so a long label keeps only its end. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    size_t columns = window.ws_col > OTHER_COLUMNS ? window.ws_col : DEFAULT_COLUMNS;
    size_t room = columns - OTHER_COLUMNS;
    size_t length = strlen(label);
    fprintf(stderr, "%s%s", erase_line, prefix);
    escape_string(stderr, ESCAPE_TERMINAL, label + (length > room ? length - room : 0));
    if (total == UINT64_MAX)
        fprintf(stderr, ": %" PRIu64 " MiB", done >> 20);
    else
        fprintf(stderr, ": %d%%", (int)(100 * (double)done / (double)total));
    fflush(stderr);
    shown = true;
}

bool progress_suits(FILE *output) {
    struct stat file;
    return fstat(fileno(output), &file) == 0 && S_ISREG(file.st_mode);
}

void progress_part(uint64_t part, uint64_t parts) {
    prefix[0] = '\0';
    if (parts > 1)
        snprintf(prefix, sizeof prefix, "[%" PRIu64 "/%" PRIu64 "] ", part, parts);
}

void progress_clear(void) {
    if (!shown)
        return;
    fputs(erase_line, stderr);
    fflush(stderr);
    shown = false;
}
