#include "commands.h"
#include "runner/conform/judge.h"
#include "runner/conform/reports.h"
#include "runner/conform/table.h"

#include <stdlib.h>

static const char help[] =
    "usage: sprof42 conform --reader 'CMD {in} [{out}]' [OPTION...]\n"
    "       sprof42 conform --writer 'CMD {in} {out}' [OPTION...]\n"
    "       sprof42 conform --matrix RESULTS... [--report html|tsv] [-o FILE]\n"
    "\n"
    "Runs the conformance suite against a command, without a shell. Exit 0 accepts, a signal is a\n"
    "crash and anything else rejects. {out} may be in any format that sprof42 reads.\n"
    "\n"
    "  --reader CMD         must accept what conforms and reject what is malformed; with {out},\n"
    "                       what it writes there must have the vector's meaning\n"
    "  --writer CMD         must write a conforming file with the meaning of {in}\n"
    "  --strict             a writer also fails if its bytes vary or are not canonical\n"
    "  --formats LIST       skip the vectors of other formats (whichever it proves to read)\n"
    "  --unsupported-exit N the exit status by which the command declines an input\n"
    "  --matrix             join the results of earlier runs, each made with --report "
    "tsv\n" SETTINGS_HELP "\n"
    "Example:\n"
    "  sprof42 conform --reader 'llvm-profdata-22 merge --sample --text {in} -o {out}'\n";

static int load_table(const char *path, struct table *table, struct table *joined) {
    struct input bytes;
    struct parse_error error;
    int status = input_open(path, 0, &bytes);
    if (!status && !table_parse(bytes.data, bytes.size, table, &error))
        status = parse_complain(path, &error);
    if (!status && !table_join(joined, table))
        status = complain(EXIT_TROUBLE, "%s: a matrix has at most %d runs", path, TABLE_MAX_RUNS);
    input_close(&bytes);
    return status;
}

static int write_matrix(const struct settings *settings, char **paths, size_t count) {
    if (!count || settings->subject.list)
        usage_error("--matrix takes files of results, and neither --reader nor --writer");
    if (settings->report && settings->report < REPORT_TSV)
        usage_error("--matrix writes html or tsv");
    struct table joined = {0}, *tables = must_allocate(count, sizeof *tables);
    int status = EXIT_DONE;
    for (size_t i = 0; !status && i < count; i++)
        status = load_table(paths[i], &tables[i], &joined);
    struct output output;
    if (!status)
        status = output_open(settings->report_path, false, &output);
    if (!status) {
        (settings->report == REPORT_TSV ? table_print : table_print_html)(output.stream, &joined);
        status = output_commit(&output);
    }
    for (size_t i = 0; i < count; i++)
        table_free(&tables[i]);
    free(tables);
    table_free(&joined);
    return status;
}

static int run_suite(const struct settings *settings, int argc, char **argv) {
    option_operands(argc, argv, 0, "the whole command as one quoted word");
    if (!settings->subject.list)
        usage_error("expected --reader or --writer");
    struct run run = {.settings = settings};
    int status = run_judge(&run, settings->mode == MODE_READER ? judge_reader : judge_writer);
    if (!status) {
        status = run_conclude(&run);
        status = exit_worst(status, conform_report(&run));
    }
    run_free(&run);
    return status;
}

int command_conform(int argc, char **argv) {
    static const struct option table[] = {
        {"reader", required_argument, NULL, 'r'},
        {"writer", required_argument, NULL, 'w'},
        {"strict", no_argument, NULL, 's'},
        {"formats", required_argument, NULL, 'T'},
        {"unsupported-exit", required_argument, NULL, 'U'},
        {"matrix", no_argument, NULL, 'x'},
        SETTINGS_OPTIONS,
    };
    struct settings settings;
    settings_start(&settings, "conform");
    bool matrix = false;
    for (int option; (option = settings_option(&settings, argc, argv, table, help)) != -1;) {
        settings_remember_option(&settings, table, option);
        if (option == 's') {
            settings.strict = true;
        } else if (option == 'T') {
            settings.formats |= option_formats("--formats", optarg);
        } else if (option == 'U') {
            settings.limits.unsupported_exit =
                (int)option_number("--unsupported-exit", optarg, 1, 255);
        } else if (option == 'x') {
            matrix = true;
        } else if (settings.subject.list) {
            usage_error("expected one --reader or one --writer");
        } else {
            settings.mode = option == 'r' ? MODE_READER : MODE_WRITER;
            option_subject(option == 'r' ? "--reader" : "--writer", optarg, option == 'w',
                           &settings.subject);
        }
    }
    int status = matrix ? write_matrix(&settings, argv + optind, (size_t)(argc - optind))
                        : run_suite(&settings, argc, argv);
    settings_free(&settings);
    return status;
}
