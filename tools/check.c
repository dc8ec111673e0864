#include "check/report.h"
#include "check/selection.h"
#include "commands.h"
#include "describe.h"
#include "support/exit.h"
#include "support/files.h"
#include "support/options.h"
#include "support/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: sprof42 check FILE... [OPTION]...\n"
    "Judge each profile against the specification, and give it a verdict: conforms,\n"
    "nonconforming, unsupported or unreadable. Options change what passes, never the verdict.\n"
    "\n"
    "  --strict               fail a file that is not in canonical form\n"
    "  --format LIST          fail a file in any other format than these: text, raw101, raw102,\n"
    "                         raw103, raw104, compact, ext103, ext104, gcov704, gcov1 to gcov3\n"
    "  --for RELEASE          fail a file that llvm-N or gcc-N would reject or misread\n"
    "  --min-functions N      fail a file with fewer top-level functions\n"
    "  --min-samples N        fail a file whose record counts add up to less\n"
    "  --report FORM          text, json, junit or github\n"
    "\nRules (RULES is a list of ids and classes, as `sprof42 rules` prints them):\n"
    "  --ignore RULES         leave these out\n"
    "  --only RULES           leave out the other rules that a decodable file can break\n"
    "  --error RULES          fail on these too\n"
    "\nAgainst the program:\n"
    "  --binary ELF           report how much of the profile fits it, and why the rest does not;\n"
    "                         repeat it for a program of several files\n"
    "  --debug-dir DIR        look here too for separate debug files\n"
    "  --symbols FILE         compare only names, from a list or the output of nm\n"
    "  --min-match PERCENT    fail if less of the totals is in functions that exist\n"
    "  --min-usable PERCENT   fail if the compiler can use less of the record counts\n"
    "\n" LIMIT_HELP "\nExample:\n"
    "  sprof42 check app.afdo --for llvm-22 --binary app --min-usable 95 --error suspicious\n";

/* The value of --min-match or --min-usable. */
struct floor {
    bool given;
    double percent;
};

struct check {
    struct sprof42_options options;
    struct selection selection;
    enum report_form form;
    uint32_t formats;
    uint64_t min_functions, min_samples;
    struct program_sources sources;
    struct floor min_match, min_usable;

    struct program program;
    struct report report;
    struct input input; /* the current file */
    struct outcome outcome;
    bool partly_unknown; /* it has an unsupported part, reported or not */
    bool undecided;      /* the program shows too little for a demand */
};

static bool has_program(const struct check *check) {
    return check->sources.binaries.count || check->sources.symbols;
}

/* ---- One file ---- */

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct check *check = context;
    enum severity severity;
    if (input_changed(&check->input)) /* what is found from here on is not about the file */
        return;
    check->partly_unknown |= finding->rule->rule_class == SPROF42_CLASS_UNSUPPORTED;
    if (!selection_grade(&check->selection, finding->rule, &severity))
        return;
    check->outcome.counts[severity] += finding->count;
    report_finding(&check->report, check->outcome.path, severity, finding);
}

static void on_progress(void *context, uint64_t done, uint64_t total) {
    struct check *check = context;
    input_release(&check->input, done);
    progress_show(check->outcome.path, done, total);
}

PRINTF_LIKE(3, 4) static void find(struct check *check, const char *rule, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    on_finding(check, &(struct sprof42_finding){.rule = sprof42_rule_find(rule),
                                                .message = message,
                                                .function = "",
                                                .count = 1});
}

static void judge_format(struct check *check) {
    const struct sprof42_info *info = &check->outcome.info;
    bool not_looked_at = !info->format && info->verdict >= SPROF42_LIMIT;
    if (!check->formats || check->formats >> info->format & 1 || not_looked_at)
        return;
    char expected[128] = "";
    const struct sprof42_format_facts *facts;
    for (enum sprof42_format f = SPROF42_TEXT; (facts = sprof42_format_facts(f)); f++) {
        size_t used = strlen(expected);
        if (check->formats >> f & 1)
            snprintf(expected + used, sizeof expected - used, "%s%s", used ? " or " : "",
                     facts->name);
    }
    find(check, "GATE-FORMAT", "the format is %s, expected %s",
         sprof42_format_facts(info->format)->name, expected);
}

static void judge_match(struct check *check, const struct fit *fit) {
    enum demand demand = share_reaches(fit->match, check->min_match.percent);
    if (demand == DEMAND_FAILED)
        find(check, "GATE-MATCH", "%.2f%% of the samples match the program, expected at least %g%%",
             share_percent(fit->match), check->min_match.percent);
    else if (demand == DEMAND_UNDECIDED)
        find(check, "MATCH-UNKNOWN", "--min-match cannot be decided: %s",
             check->program.incomplete);
    check->undecided |= demand == DEMAND_UNDECIDED;
}

static void judge_usable(struct check *check, const struct fit *fit) {
    enum demand demand = share_reaches(fit->usable, check->min_usable.percent);
    if (demand == DEMAND_FAILED)
        find(check, "GATE-USABLE", "%.2f%% of the record counts are usable, expected at least %g%%",
             share_percent(fit->usable), check->min_usable.percent);
    else if (demand == DEMAND_UNDECIDED)
        find(check, "MATCH-UNKNOWN",
             "--min-usable cannot be decided, as %.2f%% of the record counts cannot be judged: %s",
             percent_of(fit->usable.unknown, fit->usable.all), fit->unknowable);
    check->undecided |= demand == DEMAND_UNDECIDED;
}

static void judge_content(struct check *check, const struct sprof42_profile *profile) {
    struct outcome *outcome = &check->outcome;
    const struct sprof42_info *info = &outcome->info;
    if (info->functions < check->min_functions)
        find(check, "GATE-FUNCTIONS",
             "the profile has %" PRIu64 " function%s, expected at least %" PRIu64, info->functions,
             plural(info->functions), check->min_functions);
    if (info->samples < check->min_samples)
        find(check, "GATE-SAMPLES",
             "the profile has %" PRIu64 " sample%s, expected at least %" PRIu64, info->samples,
             plural(info->samples), check->min_samples);
    if (!profile)
        return;
    outcome->fit = fit_judge(&(struct fit_request){.program = &check->program,
                                                   .profile = profile,
                                                   .format = info->format,
                                                   .options = &check->options,
                                                   .min_usable = check->min_usable.percent});
    outcome->compared = true;
    judge_match(check, &outcome->fit);
    judge_usable(check, &outcome->fit);
}

static void judge(struct check *check) {
    const struct input *input = &check->input;
    struct outcome *outcome = &check->outcome;
    struct sprof42_profile *profile = NULL;
    enum sprof42_status status =
        has_program(check)
            ? sprof42_decode(input->data, input->size, &check->options, &outcome->info, &profile)
            : sprof42_check(input->data, input->size, &check->options, &outcome->info);
    if (status == SPROF42_NO_MEMORY)
        outcome->trouble = "out of memory";
    outcome->decoded =
        (status == SPROF42_OK || status == SPROF42_INVALID) && !check->partly_unknown;
    judge_format(check);
    if (outcome->decoded)
        judge_content(check, profile);
    sprof42_profile_free(profile);
}

static int exit_status_of(const struct check *check) {
    const struct outcome *outcome = &check->outcome;
    if (outcome->counts[SEVERITY_ERROR] || outcome->info.verdict == SPROF42_MALFORMED)
        return EXIT_FAILED;
    if (outcome->counts[SEVERITY_UNSUPPORTED] || outcome->trouble || check->undecided)
        return EXIT_NO_VERDICT;
    /* Ignoring an unsupported part cannot pass a demand that was then never tried. */
    bool demands = check->formats || check->min_functions || check->min_samples ||
                   check->min_match.given || check->min_usable.given || check->options.consumer;
    return demands && !outcome->decoded ? EXIT_NO_VERDICT : EXIT_DONE;
}

static int check_file(struct check *check, const char *path) {
    struct outcome *outcome = &check->outcome;
    *outcome = (struct outcome){.path = path, .info.verdict = SPROF42_LIMIT};
    check->partly_unknown = check->undecided = false;
    report_file(&check->report, path);

    uint64_t limit = check->options.max_input ? check->options.max_input : DEFAULT_MAX_INPUT;
    int error = input_read(path, limit, &check->input);
    if (error == EFBIG)
        find(check, "LIMIT-INPUT", "the input is larger than the limit of %" PRIu64 " bytes",
             limit);
    else if (error)
        outcome->trouble = input_error_text(error);
    else
        judge(check);
    if (!error && input_changed(&check->input)) {
        error = INPUT_CHANGED;
        outcome->trouble = input_error_text(error);
        outcome->decoded = outcome->compared = false;
    }
    input_close(&check->input);

    bool unreadable = error && error != EFBIG && error != ENOMEM;
    outcome->verdict = unreadable ? "unreadable" : verdict_name(outcome->info.verdict);
    outcome->exit_status = unreadable ? EXIT_TROUBLE : exit_status_of(check);
    report_verdict(&check->report, outcome);
    return outcome->exit_status;
}

/* ---- The command line ---- */

static void take_option(struct check *check, int option) {
    static const char *const forms[] = {"text", "json", "junit", "github", NULL};
    if ((option == 'b' && check->sources.symbols) || (option == 'y' && has_program(check)))
        usage_error("give one --symbols, or --binary once or more, but not both");
    if (option == 'c' && check->options.consumer)
        usage_error("--for may be given only once; `sprof42 info` lists every reader of a file");
    switch (option) {
    case 's':
        check->selection.strict = true;
        break;
    case 'f':
        check->formats |= option_formats("--format", optarg);
        break;
    case 'c':
        check->options.consumer = option_consumer(optarg);
        break;
    case 'n':
        check->min_functions = option_number("--min-functions", optarg, 0, UINT64_MAX);
        break;
    case 'm':
        check->min_samples = option_number("--min-samples", optarg, 0, UINT64_MAX);
        break;
    case 'r':
        check->form = (enum report_form)option_choice("--report", optarg, forms);
        break;
    case CHOICE_IGNORE:
    case CHOICE_ONLY:
    case CHOICE_ERROR:
        selection_add(&check->selection, (enum choice)option, optarg);
        break;
    case 'b':
        LIST_ADD(check->sources.binaries, optarg);
        break;
    case 'd':
        check->sources.debug_dir = optarg;
        break;
    case 'y':
        check->sources.symbols = optarg;
        break;
    case 'p':
        check->min_match = (struct floor){true, option_percentage("--min-match", optarg)};
        break;
    case 'u':
        check->min_usable = (struct floor){true, option_percentage("--min-usable", optarg)};
        break;
    default:
        option_limit(option, &check->options);
    }
}

static int check_files(struct check *check, char **paths, size_t count) {
    int status = program_load(&check->program, &check->sources);
    if (status)
        return status;
    report_begin(&check->report, check->form);
    for (size_t i = 0; i < count; i++) {
        progress_part(i + 1, count);
        status = exit_worst(status, check_file(check, paths[i]));
    }
    report_end(&check->report);
    return status;
}

int command_check(int argc, char **argv) {
    static const struct option table[] = {
        {"strict", no_argument, NULL, 's'},
        {"format", required_argument, NULL, 'f'},
        {"for", required_argument, NULL, 'c'},
        {"min-functions", required_argument, NULL, 'n'},
        {"min-samples", required_argument, NULL, 'm'},
        {"report", required_argument, NULL, 'r'},
        {"ignore", required_argument, NULL, CHOICE_IGNORE},
        {"only", required_argument, NULL, CHOICE_ONLY},
        {"error", required_argument, NULL, CHOICE_ERROR},
        {"binary", required_argument, NULL, 'b'},
        {"symbols", required_argument, NULL, 'y'},
        {"min-match", required_argument, NULL, 'p'},
        {"min-usable", required_argument, NULL, 'u'},
        {"debug-dir", required_argument, NULL, 'd'},
        LIMIT_OPTIONS,
        OPTIONS_END,
    };
    /* Static, so that what it holds stays reachable when a usage error exits. */
    static struct check check;
    check = (struct check){.options = options_default(), .selection = selection_new()};
    check.options.context = &check;
    check.options.on_finding = on_finding;
    check.options.on_progress = on_progress;
    check.options.tolerance = SPROF42_LOSSY;
    for (int option; (option = option_next(argc, argv, "", table, help)) != -1;)
        take_option(&check, option);
    if (optind == argc)
        usage_error("expected at least one FILE");
    if (check.min_match.given && !has_program(&check))
        usage_error("--min-match needs --binary or --symbols");
    if (check.min_usable.given && !has_program(&check))
        usage_error("--min-usable needs --binary");
    if (check.sources.debug_dir && !check.sources.binaries.count)
        usage_error("--debug-dir needs --binary");

    int status = check_files(&check, argv + optind, (size_t)(argc - optind));
    program_free(&check.program);
    free(check.sources.binaries.items);
    selection_free(&check.selection);
    return status;
}
