#include "change.h"
#include "commands.h"
#include "record.h"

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
    "(5)\n" SESSION_HELP "\n"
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

static void check_sides(const struct session *session) {
    if (!session->subject.list)
        usage_error("expected --new");
    if (session->old.list && session->against)
        usage_error("expected --old or --against, not both");
    if (!session->old.list && !session->against && (!session->record || session->levels))
        usage_error("expected --old or --against");
    if (session->against && session->levels >> OUTCOME_OLD_READS_NEW & 1)
        usage_error("--level old-reads-new needs --old: recorded outputs cannot read anything");
}

static int open_records(struct session *session) {
    if (session->against) {
        struct record record;
        int status = record_open(session->against, &record);
        if (status)
            return status;
        if (record.feed != session->feed)
            return complain(EXIT_TROUBLE, "%s was recorded with --feed %s, not %s",
                            session->against, sprof42_format_facts(record.feed)->name,
                            sprof42_format_facts(session->feed)->name);
        session->recorded_suite = record.suite;
    }
    return session->record ? record_create(session->record) : EXIT_DONE;
}

static int run_gate(struct session *session) {
    int status = open_records(session);
    if (!status)
        status = session_run(session, judge_change);
    if (!status && session->record && !session->objection)
        status = record_close(session->record,
                              (struct record){session->manifest.version, session->feed});
    if (!status && session->old.list)
        status = shrink_failures(session);
    return status ? status : session_finish(session);
}

int command_compat(int argc, char **argv) {
    static const struct option table[] = {
        {"old", required_argument, NULL, 'O'},
        {"new", required_argument, NULL, 'n'},
        {"against", required_argument, NULL, 'a'},
        {"record", required_argument, NULL, 'c'},
        {"level", required_argument, NULL, 'l'},
        {"shrink", required_argument, NULL, 's'},
        SESSION_OPTIONS,
    };
    struct session session;
    session_start(&session, "compat");
    session.mode = MODE_COMPAT;
    for (int option; (option = session_option(&session, argc, argv, table, help)) != -1;) {
        if (option == 'O')
            option_subject("--old", optarg, true, &session.old);
        else if (option == 'n')
            option_subject("--new", optarg, true, &session.subject);
        else if (option == 'a')
            session.against = optarg;
        else if (option == 'c')
            session.record = optarg;
        else if (option == 'l')
            session.levels |= option_levels(optarg);
        else
            session.shrink = (unsigned)option_number("--shrink", optarg, 0, 1000);
    }
    check_sides(&session);
    if (!session.old.list && !session.against) { /* only then does running it again need this */
        session_remember(&session, "--record");
        session_remember(&session, session.record);
    }
    session.files = argv + optind;
    session.file_count = (size_t)(argc - optind);
    int status = run_gate(&session);
    session_free(&session);
    return status;
}
