/* Each worker is a subreaper and runs one subject at a time. So every process that a subject
 * starts ends up as that worker's child, whatever group or session it moved to, and the worker has
 * no other children. Signals stay blocked and are waited for, so that no handler is needed. */
#include "runner/process/workers.h"

#include "support/progress.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define STOP_SIGNAL SIGUSR1

struct board {
    atomic_size_t next, done;
    atomic_bool aborted;
    char reason[1024];
};

static struct board *board;
static sigset_t awaited, original_mask;
static char root[PATH_MAX], folder[PATH_MAX + 16];
static pid_t parent;

void *shared_allocate(size_t count, size_t size) {
    void *block =
        mmap(NULL, count * size + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return must_have(block == MAP_FAILED ? NULL : block);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
    (void)file, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static int unlock_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
    (void)file, (void)walk;
    if (kind == FTW_D || kind == FTW_DNR)
        chmod(path, 0700);
    return 0;
}

/* A subject may have left folders that even their owner must open up before emptying them. */
static void remove_tree(const char *path) {
    for (int round = 0; round < 8; round++) {
        nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
        if (nftw(path, unlock_entry, 16, FTW_PHYS | FTW_MOUNT))
            return;
    }
}

/* The signal that came within that time, or 0. */
static int next_signal(uint64_t milliseconds) {
    struct timespec limit = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
    int number = sigtimedwait(&awaited, NULL, &limit);
    return number > 0 ? number : 0;
}

/* ---- In a worker ---- */

/* A parent that was killed outright cannot clean up, so the last worker does. */
static void leave_nothing(void) {
    remove_tree(folder);
    if (getppid() != parent)
        rmdir(root);
}

void worker_abort(const char *format, ...) {
    if (!atomic_exchange(&board->aborted, true)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(board->reason, sizeof board->reason, format, arguments);
        va_end(arguments);
    }
    _exit(EXIT_TROUBLE);
}

const char *worker_fresh_folder(void) {
    remove_tree(folder);
    if (mkdir(folder, 0700))
        worker_abort("cannot create %s: %s", folder, strerror(errno));
    return folder;
}

pid_t worker_fork(void) {
    pid_t child = fork();
    if (child < 0)
        worker_abort("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        setsid();
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &original_mask, NULL);
    }
    return child;
}

/* Kills the process with that entry in /proc, and its group, if it is our child. */
static bool kill_if_child(const char *name) {
    pid_t pid = (pid_t)strtol(name, NULL, 10);
    siginfo_t unused;
    if (pid <= 0 || waitid(P_PID, (id_t)pid, &unused, WEXITED | WNOHANG | WNOWAIT))
        return false;
    pid_t group = getpgid(pid);
    if (group > 1 && group != getpgrp())
        kill(-group, SIGKILL);
    return kill(pid, SIGKILL) == 0;
}

/* Each round orphans the next generation. A child that may not be killed is left. */
static void kill_descendants(void) {
    for (bool killed = true; killed;) {
        pid_t reaped;
        while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
            continue;
        DIR *processes = reaped == 0 ? opendir("/proc") : NULL;
        if (!processes)
            return;
        killed = false;
        for (const struct dirent *entry; (entry = readdir(processes));)
            killed |= kill_if_child(entry->d_name);
        closedir(processes);
        if (killed)
            wait(NULL);
    }
}

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

bool worker_wait(pid_t child, uint64_t milliseconds, int *wait_status) {
    uint64_t deadline = now_ms() + milliseconds;
    siginfo_t ended = {0};
    bool stop = false;
    /* The child stays a zombie until its group is killed, so that its id cannot be reused. */
    while (!stop && !waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) &&
           !ended.si_pid) {
        uint64_t now = now_ms();
        if (now >= deadline)
            break;
        int number = next_signal(deadline - now);
        stop = number && number != SIGCHLD;
    }
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    waitpid(child, wait_status, 0);
    kill_descendants();
    if (stop) {
        leave_nothing();
        _exit(EXIT_TROUBLE);
    }
    return ended.si_pid != 0;
}

static _Noreturn void work(unsigned worker, size_t count, void (*job)(void *, size_t),
                           void *context) {
    snprintf(folder, sizeof folder, "%s/%u", root, worker);
    sigaddset(&awaited, STOP_SIGNAL);
    prctl(PR_SET_PDEATHSIG, STOP_SIGNAL);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1))
        worker_abort("cannot watch over a subject's children: %s", strerror(errno));
    for (size_t index; getppid() == parent && (index = board->next++) < count; board->done++) {
        scope_begin();
        job(context, index);
        scope_end();
    }
    leave_nothing();
    exit(EXIT_DONE);
}

/* ---- In the parent ---- */

static void block_signals(void) {
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < ARRAY_SIZE(fatal); i++) {
        struct sigaction action;
        sigaction(fatal[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&awaited, fatal[i]);
    }
    sigset_t blocked = awaited;
    sigaddset(&blocked, STOP_SIGNAL);
    sigprocmask(SIG_BLOCK, &blocked, &original_mask);
}

/* Waits for the workers. Returns the fatal signal that came, -1 if a worker failed, or 0. */
static int supervise(pid_t *workers, unsigned started, size_t count, const char *label) {
    int ending = 0;
    for (unsigned left = started; left;) {
        int number = next_signal(100);
        if (number && number != SIGCHLD)
            ending = number;
        for (unsigned i = 0; i < started; i++) {
            int status;
            if (workers[i] && waitpid(workers[i], &status, WNOHANG) == workers[i]) {
                workers[i] = 0;
                left--;
                ending = status && !ending ? -1 : ending;
            }
        }
        for (unsigned i = 0; ending && i < started; i++)
            if (workers[i])
                kill(workers[i], STOP_SIGNAL);
        progress_show(label, board->done, count);
    }
    progress_clear();
    return ending;
}

static int make_root(void) {
    const char *base = getenv("TMPDIR");
    base = base && *base ? base : "/tmp";
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/sprof42-XXXXXX", base);
    if (mkdtemp(pattern) && realpath(pattern, root))
        return EXIT_DONE;
    return complain(EXIT_TROUBLE, "cannot create a folder in %s: %s", base, strerror(errno));
}

static int run_workers(size_t count, unsigned wanted, void (*job)(void *, size_t), void *context,
                       const char *label) {
    pid_t *workers = pool_allocate(scope, wanted, sizeof *workers);
    unsigned started = 0;
    for (pid_t pid; started < wanted && started < count && (pid = fork()) >= 0; started++) {
        if (pid == 0)
            work(started, count, job, context);
        workers[started] = pid;
    }
    int ending = supervise(workers, started, count, label);
    remove_tree(root);
    if (ending > 0) /* it arrives when the mask is restored */
        return raise(ending) ? EXIT_TROUBLE : 128 + ending;
    if (board->aborted)
        return complain(EXIT_TROUBLE, "%s", board->reason);
    if (ending || board->done < count)
        return complain(EXIT_TROUBLE, "a worker process failed after %zu of %zu inputs",
                        (size_t)board->done, count);
    return EXIT_DONE;
}

int workers_run(size_t count, unsigned workers, void (*job)(void *context, size_t index),
                void *context, const char *label) {
    board = shared_allocate(1, sizeof *board);
    parent = getpid();
    fflush(NULL);
    block_signals();
    int status = make_root();
    if (!status)
        status = run_workers(count, workers, job, context, label);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
    return status;
}
