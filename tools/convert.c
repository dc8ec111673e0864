#include "commands.h"
#include "support/exit.h"
#include "support/load.h"
#include "writing.h"

static const char help[] =
    "usage: sprof42 convert FILE (--to FORMAT | --for RELEASE) [-o OUT] [OPTION]...\n"
    "Write a profile in canonical form. What can be repaired is, with a warning. A conversion\n"
    "that would lose something is refused, naming each loss.\n"
    "\n" WRITING_HELP "\nExample:\n"
    "  sprof42 convert app.prof --to ext103 --compress -o app.afdo\n";

int command_convert(int argc, char **argv) {
    static const struct option table[] = {WRITING_OPTIONS, OPTIONS_END};
    /* Static, so that what it holds stays reachable when a usage error exits. */
    static struct writing writing;
    writing = writing_default();
    for (int option; (option = option_next(argc, argv, WRITING_LETTERS, table, help)) != -1;)
        writing_option(&writing, option);
    const char *path = *option_operands(argc, argv, 1, "one FILE");
    writing_settle(&writing);

    struct sprof42_profile *profile;
    narration_hold();
    int status = profile_load(path, &writing.options, NULL, &profile);
    if (!status)
        status = writing_run(&writing, &profile, path);
    narration_settle(status == EXIT_DONE);
    sprof42_profile_free(profile);
    writing_free(&writing);
    return status;
}
