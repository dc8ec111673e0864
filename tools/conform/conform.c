#include "conform/discriminators.h"
#include "conform/judge.h"
#include "conform/producer.h"
#include "conform/tasks.h"
#include "runner/compiler/cases.h"
#include "support/commands.h"

#include <stdlib.h>

static const char help[] =
    "usage: sprof42 conform --reader 'CMD {in} [{out}]' [OPTION...]\n"
    "       sprof42 conform --writer 'CMD {in} {out}' [OPTION...]\n"
    "       sprof42 conform --checker 'CMD {in}' [OPTION...]\n"
    "       sprof42 conform --discriminators 'CMD {in} {out}' [--for llvm-N] [OPTION...]\n"
    "       sprof42 conform --producer 'CMD {binary} {samples} {out}' [OPTION...]\n"
    "       sprof42 conform --compiler CLANG-OR-GCC [OPTION...]\n"
    "       sprof42 conform --matrix RESULTS... [--report html|tsv] [-o FILE]\n"
    "       sprof42 conform --export lit DIR [OPTION...]\n"
    "\n"
    "Runs the conformance suite against a command, without a shell. Exit 0 accepts, a signal is a\n"
    "crash and anything else rejects. {out} may be in any format that sprof42 reads.\n"
    "\n"
    "  --reader CMD         must accept what conforms and reject what is malformed; with {out},\n"
    "                       must write the vector's meaning there, as a profile or as JSON\n"
    "  --writer CMD         must write a conforming file with the meaning of {in}\n"
    "  --checker CMD        must exit 0 if the file conforms, 1 if not, 3 if it is unsupported\n"
    "  --discriminators CMD must answer a JSON question on packing or unpacking a discriminator\n"
    "  --producer CMD       must turn the recording of each small program into its counts\n"
    "  --compiler CMD       must apply each count of small profiles, in every format that it "
    "reads\n"
    "  --for llvm-N         the release whose discriminators those are (the newest)\n"
    "  --strict             a writer also fails if its bytes vary or are not canonical, and a\n"
    "                       checker if it does not print the rule that the file breaks\n"
    "  --formats LIST       skip the vectors of other formats (whichever it proves to read)\n"
    "  --unsupported-exit N the exit status by which the command declines an input\n"
    "  --matrix             join the json or tsv reports of earlier runs into one page\n"
    "  --export lit         write the vectors to DIR as tests for LLVM's lit\n" SETTINGS_HELP "\n"
    "Example:\n"
    "  sprof42 conform --reader 'llvm-profdata-22 merge --sample --text {in} -o {out}'\n";

#define TASKS                                                                                      \
    "--reader, --writer, --checker, --discriminators, --producer, --compiler, --matrix or "        \
    "--export"

enum task {
    TASK_NONE,
    TASK_TEST,
    TASK_MATRIX,
    TASK_EXPORT,
};

struct request {
    enum task task;
    struct settings settings;
    const struct sprof42_consumer *release;
};

static int write_matrix(const struct settings *settings, int argc, char **argv) {
    if (optind == argc)
        usage_error("--matrix takes files of results, made with --report json or tsv");
    if (settings->report && settings->report < REPORT_TSV)
        usage_error("--matrix writes html or tsv");
    return matrix_write(settings, argv + optind, (size_t)(argc - optind));
}

static int export_suite(const struct settings *settings, int argc, char **argv) {
    const char *folder = *option_operands(argc, argv, 1, "the folder to write");
    if (settings->baseline_path || settings->report || settings->report_path || settings->strict)
        usage_error(
            "--export runs no command, so it takes no --baseline, --report, -o or --strict");
    return lit_export(settings, folder);
}

static void judge_subject(const struct run *run, struct trial *trial) {
    static attempt_judge *const judges[MODE_COUNT] = {
        [MODE_READER] = judge_reader,     [MODE_WRITER] = judge_writer,
        [MODE_CHECKER] = judge_checker,   [MODE_DISCRIMINATORS] = judge_discriminators,
        [MODE_PRODUCER] = judge_producer,
    };
    struct input in = trial_input(run, trial);
    if (!in.data || (run->settings->mode == MODE_PRODUCER && !producer_takes(run, trial)))
        return;
    struct words subject = trial_subject(run, trial);
    struct attempt attempt = subject_run(&subject, &run->settings->limits, in);
    judges[run->settings->mode](run, trial, &attempt);
    trial_keep(run, trial, "printed", attempt.printed);
    trial_keep(run, trial, "in", in);
    trial_keep(run, trial, "out", attempt.output);
}

static int test_subject(const struct request *request) {
    enum mode mode = request->settings.mode;
    struct run run = {.settings = &request->settings};
    int status = EXIT_DONE;
    if (mode == MODE_DISCRIMINATORS)
        status = discriminators_load(&run, request->release ? request->release->major : 0);
    else if (mode == MODE_PRODUCER)
        status = producer_cases_load(&run);
    else if (mode == MODE_COMPILER)
        run.list_inputs = compiler_cases_list;
    if (!status)
        status = run_prepare(&run);
    if (!status)
        status = run_trials(&run, mode == MODE_COMPILER ? judge_compiler : judge_subject);
    if (status)
        return status;
    status = run_conclude(&run);
    return exit_worst(status, conform_report(&run));
}

static void take_task(struct request *request, enum task task) {
    if (request->task && (request->task != task || task != TASK_MATRIX))
        usage_error("expected one task, not several: " TASKS);
    request->task = task;
}

static void take_subject(struct request *request, enum mode mode) {
    struct settings *settings = &request->settings;
    take_task(request, TASK_TEST);
    settings->mode = mode;
    if (mode == MODE_PRODUCER)
        option_producer(optarg, &settings->subject);
    else if (mode == MODE_COMPILER)
        option_compiler("--compiler", optarg, &settings->subject);
    else
        option_subject(pool_format(scope, "--%s", mode_names[mode]), optarg,
                       !mode_takes_vectors(mode), &settings->subject);
    if (mode != MODE_CHECKER)
        return;
    if (settings->subject.has_out)
        usage_error("--checker: the command has {out}, but a checker prints what it finds");
    settings->limits.keep_printed = true;
    if (!settings->limits.unsupported_exit)
        settings->limits.unsupported_exit = EXIT_NO_VERDICT;
}

static void take_option(struct request *request, int option) {
    struct settings *settings = &request->settings;
    switch (option) {
    case 'x':
        take_task(request, TASK_MATRIX);
        break;
    case 'e':
        option_choice("--export", optarg, (const char *const[]){"lit", NULL});
        take_task(request, TASK_EXPORT);
        break;
    case 'f':
        request->release = option_consumer(optarg);
        break;
    case 's':
        settings->strict = true;
        break;
    case 'T':
        settings->formats |= option_formats("--formats", optarg);
        break;
    case 'U':
        settings->limits.unsupported_exit =
            (int)option_number("--unsupported-exit", optarg, 1, 255);
        break;
    default: /* the option that names a subject has its mode as its value */
        take_subject(request, (enum mode)option);
    }
}

static int carry_out(const struct request *request, int argc, char **argv) {
    const struct settings *settings = &request->settings;
    if (request->release &&
        (settings->mode != MODE_DISCRIMINATORS || request->release->family != SPROF42_LLVM))
        usage_error("--for names a release of LLVM, and only for --discriminators");
    if (settings->mode == MODE_CHECKER && settings->limits.unsupported_exit == EXIT_FAILED)
        usage_error("--unsupported-exit: a checker's exit 1 says that a file does not conform");
    if (request->task == TASK_MATRIX)
        return write_matrix(settings, argc, argv);
    if (request->task == TASK_EXPORT)
        return export_suite(settings, argc, argv);
    option_operands(argc, argv, 0, "the whole command as one quoted word");
    if (!request->task)
        usage_error("expected " TASKS);
    return test_subject(request);
}

int command_conform(int argc, char **argv) {
    static const struct option table[] = {
        {"reader", required_argument, NULL, MODE_READER},
        {"writer", required_argument, NULL, MODE_WRITER},
        {"checker", required_argument, NULL, MODE_CHECKER},
        {"discriminators", required_argument, NULL, MODE_DISCRIMINATORS},
        {"producer", required_argument, NULL, MODE_PRODUCER},
        {"compiler", required_argument, NULL, MODE_COMPILER},
        {"matrix", no_argument, NULL, 'x'},
        {"export", required_argument, NULL, 'e'},
        {"for", required_argument, NULL, 'f'},
        {"strict", no_argument, NULL, 's'},
        {"formats", required_argument, NULL, 'T'},
        {"unsupported-exit", required_argument, NULL, 'U'},
        SETTINGS_OPTIONS,
    };
    struct request request = {0};
    settings_start(&request.settings, "conform");
    for (int option;
         (option = settings_option(&request.settings, argc, argv, table, help)) != -1;) {
        settings_remember_option(&request.settings, table, option);
        take_option(&request, option);
    }
    return carry_out(&request, argc, argv);
}
