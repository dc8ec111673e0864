#include "support/commands.h"
#include "support/exit.h"
#include "support/memory.h"
#include "support/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"check", command_check, "judge profiles against the specification"},
    {"info", command_info, "format, sections, counts and who can read a profile"},
    {"show", command_show, "print the samples, or the hottest functions"},
    {"dump", command_dump, "every byte of a binary profile, with its field and value"},
    {"convert", command_convert, "write a profile in another format, or repair it"},
    {"merge", command_merge, "add profiles up, with weights"},
    {"diff", command_diff, "compare two profiles by meaning"},
    {"produce", command_produce, "make a profile from a recording"},
    {"locate", command_locate, "where in a profile a sample at an address belongs"},
    {"probe", command_probe, "decode or encode a discriminator"},
    {"rules", command_rules, "list the rules, or explain one"},
    {"conform", command_conform, "run the conformance suite against a reader or writer"},
    {"compat", command_compat, "gate a change to format code"},
    {"generate", command_generate, "write a seeded valid profile"},
};

static void print_help(FILE *stream) {
    fputs("usage: sprof42 COMMAND [OPTION]... [FILE]...\n"
          "Check, inspect and convert LLVM sample profiles (AutoFDO). '-' is standard input or "
          "output.\n"
          "\nCommands (each has --help):\n",
          stream);
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\nOptions:\n"
          "  --help     print this\n"
          "  --version  print the versions of the program and the specification\n"
          "\nExit status:\n"
          "  0  conforms, equal, done\n"
          "  1  does not conform, differs, would lose data, or a gate failed\n"
          "  2  wrong usage, or a file could not be read or written\n"
          "  3  no verdict: unsupported version or feature, limit exceeded, out of memory\n"
          "\nExample:\n"
          "  sprof42 check app.afdo\n",
          stream);
}

static int run(int argc, char **argv) {
    if (argc < 1) {
        print_help(stderr);
        return EXIT_TROUBLE;
    }
    char *help_of_command[] = {argv[1], "--help", NULL};
    if (strcmp(argv[0], "help") == 0 && argc == 2) {
        argv = help_of_command;
    } else if (strcmp(argv[0], "help") == 0 || strcmp(argv[0], "--help") == 0 ||
               strcmp(argv[0], "-h") == 0) {
        print_help(stdout);
        return EXIT_DONE;
    } else if (strcmp(argv[0], "--version") == 0) {
        printf("sprof42 %s (specification %s)\n", sprof42_version(), SPROF42_SPEC_VERSION);
        return EXIT_DONE;
    }
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0) {
            usage_command(commands[i].name);
            /* Its many growing lists would leave holes in a heap of huge pages. */
            if (commands[i].run != command_produce)
                memory_prepare();
            return commands[i].run(argc, argv);
        }
    }
    usage_error("unknown command '%s'", argv[0]);
}

/* Otherwise an output file could take the place of a closed stream, and receive its messages. Each
 * is opened the wrong way round, so that using it still fails. */
static bool occupy_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", fd ? O_RDONLY : O_WRONLY) != fd)
            return false;
    return true;
}

int main(int argc, char **argv) {
    if (!occupy_standard_streams())
        return EXIT_TROUBLE;
    /* Past `ulimit -f`, a write then fails like any other. */
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    int status = run(argc - 1, argv + 1);
    progress_clear();
    errno = EIO;
    if (fflush(stdout) || ferror(stdout))
        return complain(EXIT_TROUBLE, "cannot write standard output: %s", strerror(errno));
    return status;
}
