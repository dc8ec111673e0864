#include "compat/gate.h"
#include "runner/compiler/cases.h"
#include "support/commands.h"

static const char help[] =
    "usage: sprof42 compat (--old CMD | --against DIR) --new CMD [FILE...] [OPTION...]\n"
    "       sprof42 compat --new CMD --record DIR [FILE...] [OPTION...]\n"
    "       sprof42 compat --old-compiler CMD --new-compiler CMD [OPTION...]\n"
    "\n"
    "Gives the same profiles to two builds of a tool and fails if the change is incompatible. The\n"
    "inputs are the suite's, generated ones and each FILE as it is. A CMD has {in} and {out}.\n"
    "\n"
    "  --old CMD            the build before the change\n"
    "  --against DIR        or its outputs, recorded earlier\n"
    "  --new CMD            the build after the change\n"
    "  --old-decode CMD     writes what the old build reads in {in}, best as text\n"
    "  --new-decode CMD     the same for the new build; a new version of a format needs it\n"
    "  --old-compiler CMD   compare two builds of clang or GCC in place of two converters: the\n"
    "  --new-compiler CMD   new one must apply every count that the old one does\n"
    "  --level LIST         what must hold: bytes, meaning, old-reads-new, new-reads-old (all)\n"
    "  --approvals FILE     changes that are intended, one on each line\n"
    "  --approve            add this run's change to that file\n"
    "  --record DIR         save the outputs of --new there\n"
    "  --shrink N           for how many causes an example is made small (5)\n" SETTINGS_HELP "\n"
    "Example:\n"
    "  sprof42 compat --old 'llvm-profdata-14 merge --sample --binary {in} -o {out}' \\\n"
    "                 --new 'llvm-profdata-22 merge --sample --binary {in} -o {out}'\n";

static uint32_t option_levels(const char *list) {
    static const char *const names[] = {"bytes", "old-reads-new", "new-reads-old", "meaning", NULL};
    static const enum aspect aspects[] = {ASPECT_BYTES, ASPECT_OLD_READS_NEW, ASPECT_NEW_READS_OLD,
                                          ASPECT_MEANING};
    uint32_t levels = 0;
    for (char item[OPTION_ITEM_SIZE]; option_item(&list, item);)
        levels |= 1U << aspects[option_choice("--level", item, names)];
    return levels;
}

static void take_option(struct settings *settings, struct gate *gate, int option) {
    if (option == 'O')
        option_subject("--old", optarg, true, &gate->old);
    else if (option == 'n')
        option_subject("--new", optarg, true, &settings->subject);
    else if (option == 'D')
        option_subject("--old-decode", optarg, true, &gate->old_decoder);
    else if (option == 'd')
        option_subject("--new-decode", optarg, true, &gate->new_decoder);
    else if (option == 'K')
        option_compiler("--old-compiler", optarg, &gate->old);
    else if (option == 'k')
        option_compiler("--new-compiler", optarg, &settings->subject);
    else if (option == 'c')
        gate->record = optarg;
    else if (option == 'p')
        gate->approvals = optarg;
    else if (option == 'P')
        gate->approve = true;
    else if (option == 'a')
        gate->against = optarg;
    else if (option == 'l')
        gate->levels |= option_levels(optarg);
    else
        gate->shrink = (unsigned)option_number("--shrink", optarg, 0, 1000);
    gate->compilers += option == 'K' || option == 'k';
}

static void check_options(const struct settings *settings, const struct gate *gate) {
    bool compares = gate->levels || gate->old_decoder.list || gate->approvals || !gate->record;
    if (gate->compilers == 1)
        usage_error("expected both --old-compiler and --new-compiler");
    if (gate->compilers && (gate->old_decoder.list || gate->new_decoder.list || gate->record ||
                            gate->levels || settings->file_count))
        usage_error(
            "compilers bring their own cases, so they take no decoder, --record, --level or FILE");
    if (!settings->subject.list)
        usage_error("expected --new");
    if (gate->old.list && gate->against)
        usage_error("expected --old or --against, not both");
    if (!gate->old.list && !gate->against && compares)
        usage_error("expected --old or --against");
    if (gate->against && !gate->old_decoder.list && gate->levels >> ASPECT_OLD_READS_NEW & 1)
        usage_error("--level old-reads-new needs --old or --old-decode: recorded outputs cannot "
                    "read anything");
    if (gate->approve && !gate->approvals)
        usage_error("--approve needs --approvals FILE");
    if (gate->approvals && settings->baseline_path)
        usage_error("expected --approvals or --baseline, not both");
}

int command_compat(int argc, char **argv) {
    static const struct option table[] = {
        {"old", required_argument, NULL, 'O'},
        {"new", required_argument, NULL, 'n'},
        {"old-decode", required_argument, NULL, 'D'},
        {"new-decode", required_argument, NULL, 'd'},
        {"old-compiler", required_argument, NULL, 'K'},
        {"new-compiler", required_argument, NULL, 'k'},
        {"approvals", required_argument, NULL, 'p'},
        {"approve", no_argument, NULL, 'P'},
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
        /* Trying one input again must neither record nor approve that input alone. */
        if (option != 'c' && option != 'p' && option != 'P')
            settings_remember_option(&settings, table, option);
        take_option(&settings, &gate, option);
    }
    settings.files = argv + optind;
    settings.file_count = (size_t)(argc - optind);
    check_options(&settings, &gate);
    if (gate.compilers)
        gate.levels = 1U << ASPECT_NEW_READS_OLD;
    if (!gate.old.list && !gate.against) { /* only then does running it again need this */
        settings_remember(&settings, "--record");
        settings_remember(&settings, gate.record);
    }
    scope_begin(); /* its end notices if one of the user's files changed during the run */
    int status = gate_run(&settings, &gate);
    scope_end();
    return status;
}
