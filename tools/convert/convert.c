#include "support/commands.h"
#include "support/exit.h"
#include "support/load.h"
#include "support/trim/writing.h"

static const char help[] =
    "usage: sprof42 convert FILE (--to FORMAT | --for RELEASE) [-o OUT] [OPTION]...\n"
    "Write a profile in canonical form. What can be repaired is, with a warning. A conversion\n"
    "that would lose something is refused, naming each loss.\n"
    "\n" WRITING_HELP "\nExample:\n"
    "  sprof42 convert app.prof --to ext103 --compress -o app.afdo\n";

int command_convert(int argc, char **argv) {
    static const struct option table[] = {WRITING_OPTIONS, OPTIONS_END};
    struct writing writing = writing_default();
    for (int option; (option = option_next(argc, argv, WRITING_LETTERS, table, help)) != -1;)
        writing_option(&writing, option);
    const char *path = *option_operands(argc, argv, 1, "one FILE");
    writing_settle(&writing);

    struct sprof42_profile *profile;
    struct sprof42_info info;
    narration_hold();
    struct series *series = series_open(&path, 1, &writing.options, EARLY_NOTHING);
    int status = writing_load(&writing, series_next(series), false, &info, &profile);
    series_close(series);
    if (!status)
        status = writing_run(&writing, &profile, path);
    narration_settle(status == EXIT_DONE);
    sprof42_profile_free(profile);
    return status;
}
