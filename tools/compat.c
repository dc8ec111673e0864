#include "commands.h"
#include "runner/compat/gate.h"

static const char help[] =
    "usage: sprof42 compat (--old CMD | --against DIR) --new CMD [FILE...] [OPTION...]\n"
    "       sprof42 compat --new CMD --record DIR [FILE...] [OPTION...]\n"
    "\n"
    "Gives the same profiles to two builds of a tool and fails if the change is incompatible. The\n"
    "inputs are the suite's, generated ones and each FILE as it is. A CMD has {in} and {out}.\n"
    "\n"
    "  --old CMD            the build before the change\n"
    "  --against DIR        or its outputs, recorded earlier\n"
    "  --new CMD            the build after the change\n"
    "  --record DIR         save the outputs of --new there\n"
    "  --level LIST         what must hold: bytes, meaning, old-reads-new, new-reads-old (all)\n"
    "  --shrink N           how many failures, each of another cause, are made small "
    "(5)\n" SETTINGS_HELP "\n"
    "Example:\n"
    "  sprof42 compat --old 'llvm-profdata-14 merge --sample --binary {in} -o {out}' \\\n"
    "                 --new 'llvm-profdata-22 merge --sample --binary {in} -o {out}'\n";

static uint32_t option_levels(const char *list) {
    static const char *const names[] = {"bytes", "old-reads-new", "new-reads-old", "meaning", NULL};
    uint32_t levels = 0;
    for (char item[OPTION_ITEM_SIZE]; option_item(&list, item);)
        levels |= 1U << (OUTCOME_BYTES - option_choice("--level", item, names));
    return levels;
}

static void check_sides(const struct settings *settings, const struct gate *gate) {
    if (!settings->subject.list)
        usage_error("expected --new");
    if (gate->old.list && gate->against)
        usage_error("expected --old or --against, not both");
    if (!gate->old.list && !gate->against && (!gate->record || gate->levels))
        usage_error("expected --old or --against");
    if (gate->against && gate->levels >> OUTCOME_OLD_READS_NEW & 1)
        usage_error("--level old-reads-new needs --old: recorded outputs cannot read anything");
}

int command_compat(int argc, char **argv) {
    static const struct option table[] = {
        {"old", required_argument, NULL, 'O'},
        {"new", required_argument, NULL, 'n'},
        {"against", required_argument, NULL, 'a'},
        {"record", required_argument, NULL, 'c'},
        {"level", required_argument, NULL, 'l'},
        {"shrink", required_argument, NULL, 's'},
        SETTINGS_OPTIONS,
    };
    struct gate gate = {.shrink = 5};
    struct settings settings;
    settings_start(&settings, "compat");
    settings.mode = MODE_COMPAT;
    for (int option; (option = settings_option(&settings, argc, argv, table, help)) != -1;) {
        if (option != 'c') /* trying one input again must not write a record of it alone */
            settings_remember_option(&settings, table, option);
        if (option == 'O')
            option_subject("--old", optarg, true, &gate.old);
        else if (option == 'n')
            option_subject("--new", optarg, true, &settings.subject);
        else if (option == 'a')
            gate.against = optarg;
        else if (option == 'c')
            gate.record = optarg;
        else if (option == 'l')
            gate.levels |= option_levels(optarg);
        else
            gate.shrink = (unsigned)option_number("--shrink", optarg, 0, 1000);
    }
    check_sides(&settings, &gate);
    if (!gate.old.list && !gate.against) { /* only then does running it again need this */
        settings_remember(&settings, "--record");
        settings_remember(&settings, gate.record);
    }
    settings.files = argv + optind;
    settings.file_count = (size_t)(argc - optind);
    int status = gate_run(&settings, &gate);
    words_free(&gate.old);
    settings_free(&settings);
    return status;
}
