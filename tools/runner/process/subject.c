#include "runner/process/subject.h"

#include "runner/process/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The names are fixed, so nothing from a vector or a profile reaches a subject's command line. */
struct scratch {
    const char *folder;
    char *in, *out, *log;
};

void option_words(const char *name, const char *text, struct words *words) {
    struct parse_error error;
    if (words->list)
        usage_error("%s is given twice", name);
    if (!words_parse(text, strlen(text), words, &error))
        usage_error("%s: %s", name, error.message);
}

void option_subject(const char *name, const char *text, bool needs_out, struct words *words) {
    option_words(name, text, words);
    if (words->has_binary || words->has_samples)
        usage_error("%s: found {binary} or {samples}, which only --producer has", name);
    if (!words->has_in)
        usage_error("%s: the command has no {in}, which stands for the file to read", name);
    if (needs_out && !words->has_out)
        usage_error("%s: the command has no {out}, which stands for the file to write", name);
}

void must_write(const char *path, struct input bytes) {
    FILE *file = fopen(path, "we");
    if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file))
        worker_abort("cannot write %s: %s", path, strerror(errno));
}

static struct limits limits_for(struct limits limits, uint64_t size) {
    if (!limits.milliseconds)
        limits.milliseconds = 5000 * (1 + (size >> 20));
    if (!limits.memory)
        limits.memory = (UINT64_C(2) << 30) + 256 * size;
    if (!limits.output)
        limits.output = (UINT64_C(16) << 20) + 256 * size;
    return limits;
}

static bool lower_limit(unsigned resource, uint64_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit))
        return false;
    if (value < limit.rlim_cur)
        limit.rlim_cur = limit.rlim_max = value;
    return setrlimit(resource, &limit) == 0;
}

/* Returns only on failure. RLIMIT_DATA, unlike RLIMIT_AS, lets a runtime reserve address space. */
static void become_subject(const struct words *words, const struct limits *limits,
                           const struct scratch *scratch) {
    char **argv = pool_allocate(scope, words->count + 1, sizeof *argv);
    for (size_t i = 0; i < words->count; i++)
        argv[i] = words_fill(words, i, scratch->in, scratch->out);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int log = open(scratch->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    signal(SIGXFSZ, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    if (dup2(nothing, STDIN_FILENO) >= 0 && dup2(log, STDOUT_FILENO) >= 0 &&
        dup2(log, STDERR_FILENO) >= 0 && !setenv("TMPDIR", scratch->folder, 1) &&
        lower_limit(RLIMIT_CORE, 0) && lower_limit(RLIMIT_FSIZE, limits->output + 1) &&
        lower_limit(RLIMIT_DATA, limits->memory) && argv[0])
        execvp(argv[0], argv);
}

/* False if it ran out of time. */
static bool start_and_wait(const struct words *words, const struct limits *limits,
                           const struct scratch *scratch, int *status) {
    static int *error; /* one for each worker */
    if (!error)
        error = shared_allocate(1, sizeof *error);
    pid_t child = worker_fork();
    if (child == 0) {
        become_subject(words, limits, scratch);
        *error = errno;
        _exit(EXIT_TROUBLE);
    }
    bool ended = worker_wait(child, limits->milliseconds, status);
    if (*error)
        worker_abort("cannot run %s: %s", words->list[0], strerror(*error));
    return ended;
}

/* -1 for anything but a regular file: reading a pipe that a subject left would never end. */
static off_t regular_size(const char *path) {
    struct stat file;
    return !stat(path, &file) && S_ISREG(file.st_mode) ? file.st_size : -1;
}

/* Appends the first line that the subject printed, less the folder, which differs in each run. */
static void quote_log(const struct scratch *scratch, struct attempt *attempt) {
    char start[1024] = "";
    FILE *log = regular_size(scratch->log) > 0 ? fopen(scratch->log, "re") : NULL;
    if (!log)
        return;
    start[fread(start, 1, sizeof start - 1, log)] = '\0';
    fclose(log);
    /* A sanitizer ends a program with exit status 1, which is no refusal of the input. */
    char *report = strstr(start, "ERROR: AddressSanitizer");
    report = report ? report : strstr(start, "WARNING: MemorySanitizer");
    if (report && attempt->outcome == OUTCOME_REJECTED) {
        attempt->outcome = OUTCOME_CRASH;
        attempt->exit_status = -1;
    }
    char *line = report ? report : start + strspn(start, "\r\n");
    line[strcspn(line, "\r\n")] = '\0';
    size_t size = strlen(scratch->folder);
    for (char *at; (at = strstr(line, scratch->folder)) && at[size];)
        memmove(at, at + size + 1, strlen(at + size));
    if (*line)
        append(attempt->account, sizeof attempt->account, ": %.200s", line);
}

/* The signal that killed the subject, or 0. A shell around it exits with 128 and that signal. */
static int killer_of(const struct limits *limits, int status) {
    if (WIFSIGNALED(status))
        return WTERMSIG(status);
    int number = WEXITSTATUS(status) - 128;
    bool is_fault = number == SIGILL || number == SIGABRT || number == SIGBUS || number == SIGFPE ||
                    number == SIGSEGV;
    return is_fault && WEXITSTATUS(status) != limits->unsupported_exit ? number : 0;
}

static enum run_outcome classify(const struct limits *limits, const struct scratch *scratch,
                                 bool ended, int status, struct attempt *attempt) {
    char *text = attempt->account;
    size_t size = sizeof attempt->account;
    int killer = ended ? killer_of(limits, status) : 0;
    if (killer == SIGXFSZ || regular_size(scratch->log) > (off_t)limits->output ||
        regular_size(scratch->out) > (off_t)limits->output) {
        snprintf(text, size, "wrote more than %" PRIu64 " bytes (--max-output)", limits->output);
        return OUTCOME_FLOOD;
    }
    if (!ended) {
        snprintf(text, size, "still ran after %g s (--timeout)",
                 (double)limits->milliseconds / 1e3);
        return OUTCOME_HANG;
    }
    if (killer) {
        snprintf(text, size, "died of signal %d (%s)", killer, strsignal(killer));
        return OUTCOME_CRASH;
    }
    attempt->exit_status = WEXITSTATUS(status);
    snprintf(text, size, "exit %d", attempt->exit_status);
    if (!attempt->exit_status)
        return OUTCOME_PASS;
    return attempt->exit_status == limits->unsupported_exit ? OUTCOME_UNSUPPORTED
                                                            : OUTCOME_REJECTED;
}

static void collect(const struct words *words, const char *path, uint64_t limit,
                    struct input *bytes) {
    int error = regular_size(path) < 0 ? 0 : scoped_read(path, limit, bytes);
    if (error)
        worker_abort("cannot read the output of %s: %s", words->list[0], strerror(error));
}

struct attempt subject_run(const struct words *words, const struct limits *limits,
                           struct input in) {
    const char *folder = worker_fresh_folder();
    struct scratch scratch = {folder, pool_format(scope, "%s/in.prof", folder),
                              pool_format(scope, "%s/out.prof", folder),
                              pool_format(scope, "%s/log", folder)};
    struct limits actual = limits_for(*limits, in.size);
    must_write(scratch.in, in);
    int status;
    bool ended = start_and_wait(words, &actual, &scratch, &status);
    struct attempt attempt = {.exit_status = -1, .input = in};
    attempt.outcome = classify(&actual, &scratch, ended, status, &attempt);
    if (attempt.outcome != OUTCOME_FLOOD)
        quote_log(&scratch, &attempt);
    if (attempt.outcome == OUTCOME_PASS)
        collect(words, scratch.out, actual.output, &attempt.output);
    if (limits->keep_printed && attempt.exit_status >= 0)
        collect(words, scratch.log, actual.output, &attempt.printed);
    return attempt;
}

enum {
    EXIT_NOT_FOUND = 127 /* what a shell, env and the dynamic loader exit with */
};

void review_first_attempt(const struct words *words, const struct attempt *attempt) {
    if (attempt->exit_status == EXIT_NOT_FOUND && attempt->outcome == OUTCOME_REJECTED)
        worker_abort("%s could not find or load a program: %s", words->list[0], attempt->account);
}
