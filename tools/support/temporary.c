#include "support/temporary.h"

#include "support/exit.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const char *volatile unfinished;

static void remove_unfinished(void) {
    if (unfinished)
        unlink(unfinished);
}

void temporary_die(int signal_number) {
    remove_unfinished();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static bool is_fatal(int signal_number) {
    static const int harmless[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    for (size_t i = 0; i < ARRAY_SIZE(harmless); i++)
        if (signal_number == harmless[i])
            return false;
    return true;
}

/* A signal that is ignored, as under nohup, or that already has a handler is left as it is. */
static void catch_fatal_signals(void) {
    struct sigaction action = {.sa_handler = temporary_die}, earlier;
    sigfillset(&action.sa_mask);
    for (int number = 1; number <= SIGRTMAX; number++)
        if (is_fatal(number) && !sigaction(number, NULL, &earlier) && earlier.sa_handler == SIG_DFL)
            sigaction(number, &action, NULL);
}

int temporary_create(char *name) {
    static bool registered;
    if (!registered)
        registered = atexit(remove_unfinished) == 0;
    catch_fatal_signals();

    /* No signal may come between making the file and noting its name. */
    sigset_t all, earlier;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &earlier);
    int fd = mkostemp(name, O_CLOEXEC);
    if (fd >= 0)
        unfinished = name;
    sigprocmask(SIG_SETMASK, &earlier, NULL);
    return fd;
}

void temporary_forget(void) {
    unfinished = NULL;
}
