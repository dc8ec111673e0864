#include "runtime/restart.h"
#include "mutator/mutator.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

enum {
    IDLE_RUNS = 5,          /* libFuzzer looks at its clock and its corpus after this many */
    TICK = 10000,           /* microseconds of CPU time */
    REPORT_EVERY = 256,     /* executions */
    MEMORY_LIMIT = 2 << 20, /* KiB; libFuzzer's own watch is a thread, which a copy lacks */
    FAILURE_COST = 200,     /* executions that take as long as a report and a fork */
    INPUT_KINDS = 1024,     /* by their hashes */
    KINDS = SPROF42_CHANGE_KINDS + INPUT_KINDS,
    TIMED_OUT = 70, /* libFuzzer's exit status */
    GAVE_UP = 71,
};

struct kind {
    unsigned long made, failed;
    unsigned long last; /* the execution in which it was last made */
    unsigned long credit;
};

/* What all copies share. */
static volatile struct {
    unsigned long executions;
    struct kind kinds[KINDS];
} * all;
static bool is_copy;
static time_t impatient_until;

static long peak_memory(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) ? 0 : usage.ru_maxrss;
}

static void tick(int number) {
    (void)number;
    static unsigned long at_last_tick;
    bool slow = all->executions == at_last_tick;
    at_last_tick = all->executions;
    if (slow && time(NULL) < impatient_until)
        _exit(GAVE_UP);
    /* Memory that many inputs have leaked is not the fault of the last one. */
    if (!slow && peak_memory() > MEMORY_LIMIT / 2)
        _exit(GAVE_UP);
    if (peak_memory() > MEMORY_LIMIT)
        abort();
}

/* Returns at once in the copy, and in the original when the copy has ended. */
static void run_copy(long impatience) {
    struct itimerval timeout;
    getitimer(ITIMER_REAL, &timeout);
    pid_t copy = fork();
    is_copy = copy == 0;
    if (is_copy) {
        setitimer(ITIMER_REAL, &timeout, NULL);
        sigaction(SIGPROF, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
        setitimer(ITIMER_PROF, &(struct itimerval){{0, TICK}, {0, TICK}}, NULL);
        return;
    }
    int status = 0;
    while (copy > 0 && waitpid(copy, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status == 0) /* the time is up, or no copy could be made */
        _exit(copy < 0);
    for (unsigned kind = 0; kind < KINDS; kind++)
        all->kinds[kind].failed += all->kinds[kind].last == all->executions;
    if (WIFEXITED(status) && WEXITSTATUS(status) == TIMED_OUT)
        impatient_until = time(NULL) + impatience;
}

bool sprof42_stands_by(unsigned *seed) {
    static const char *setting;
    static bool started;
    static unsigned runs;
    if (!started && (setting = getenv("SPROF42_FUZZ_RESTART")) != NULL)
        all = mmap(NULL, sizeof *all, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    started = true;
    if (!setting || all == MAP_FAILED)
        return false;
    if (!is_copy && runs++ % (IDLE_RUNS + 1) == 0)
        run_copy(strtol(setting, NULL, 10));
    if (is_copy && ++all->executions % REPORT_EVERY == 0)
        fprintf(stderr, "#%lu in all copies\n", all->executions);
    *seed += runs * 0x9e3779b9U;
    return !is_copy;
}

bool sprof42_affords(unsigned kind) {
    if (!is_copy)
        return true;
    volatile struct kind *own = &all->kinds[kind];
    /* Each request earns one execution, and each change costs what its kind has cost on average. */
    if (++own->credit * (own->made + 1) < own->made + FAILURE_COST * own->failed)
        return false;
    own->credit = 0;
    own->made++;
    own->last = all->executions;
    return true;
}

size_t sprof42_afford_input(uint8_t *data, size_t size) {
    static uint8_t last[SPROF42_MUTATOR_MAX_SIZE];
    static size_t last_size;
    if (!is_copy || size > sizeof last)
        return size;
    unsigned hash = (unsigned)crc32(0, data, (uInt)size);
    if (sprof42_affords(SPROF42_CHANGE_KINDS + hash % INPUT_KINDS) || !last_size)
        memcpy(last, data, last_size = size);
    else
        memcpy(data, last, last_size);
    return last_size;
}
