#include "support/exit.h"

#include "support/escape.h"
#include "support/progress.h"

#include <stdarg.h>
#include <stdlib.h>

static const char *running_command;

int exit_of(enum sprof42_status status) {
    switch (status) {
    case SPROF42_OK:
        return EXIT_DONE;
    case SPROF42_MALFORMED:
    case SPROF42_INVALID:
    case SPROF42_REFUSED:
        return EXIT_FAILED;
    case SPROF42_UNSUPPORTED:
    case SPROF42_LIMIT:
    case SPROF42_NO_MEMORY:
        return EXIT_NO_VERDICT;
    default:
        return EXIT_TROUBLE;
    }
}

int exit_worst(int a, int b) {
    static const int rank[] = {
        [EXIT_DONE] = 0, [EXIT_NO_VERDICT] = 1, [EXIT_FAILED] = 2, [EXIT_TROUBLE] = 3};
    return rank[a] >= rank[b] ? a : b;
}

PRINTF_LIKE(1, 0) static void say(const char *format, va_list arguments) {
    char message[16384];
    vsnprintf(message, sizeof message, format, arguments);
    progress_clear();
    fflush(stdout); /* keeps the order where both streams go to one log */
    fputs("sprof42: ", stderr);
    escape_string(stderr, ESCAPE_TERMINAL, message);
    fputc('\n', stderr);
}

int complain(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    return status;
}

int complain_of(enum sprof42_status status, const char *subject) {
    return status ? complain(exit_of(status), "%s: %s", subject, sprof42_status_text(status))
                  : EXIT_DONE;
}

void usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    if (running_command)
        fprintf(stderr, "Try `sprof42 %s --help`.\n", running_command);
    else
        fputs("Try `sprof42 --help`.\n", stderr);
    exit(EXIT_TROUBLE);
}

void usage_command(const char *name) {
    running_command = name;
}

_Noreturn static void out_of_memory(void) {
    exit(complain(EXIT_NO_VERDICT, "out of memory"));
}

struct pool command_pool = {.out_of_memory = out_of_memory};

struct pool must_pool(void) {
    return (struct pool){.out_of_memory = out_of_memory};
}

void *must_have(void *block) {
    if (!block)
        out_of_memory();
    return block;
}

void *must_allocate(size_t count, size_t size) {
    return must_have(calloc(count ? count : 1, size));
}
