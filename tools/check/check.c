#include "check/inspection.h"
#include "support/commands.h"
#include "support/exit.h"
#include "support/files.h"
#include "support/options.h"
#include "support/programs.h"
#include "support/progress.h"
#include "support/recordings.h"
#include "support/remap.h"

#include <errno.h>
#include <inttypes.h>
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
    "  --binary PROGRAM       fail if the compiler that built it would lose a part of the profile\n"
    "                         that matters, and say why; repeat it for several files\n"
    "  --debug-dir DIR        look here too for separate debug files\n"
    "  --symbols FILE         compare only names, from a list or the output of nm\n"
    "  --remap FILE           first rename functions, by an old and a new name on each line\n"
    "  --by-function          give the usable share and the cause for each function\n"
    "  --min-match PERCENT    fail if less of the totals is in functions that exist\n"
    "  --min-usable PERCENT   fail if the compiler can use less of the record counts, in place of\n"
    "                         the default gate; 0 only reports\n"
    "  --samples RECORDING    fail if the counts are not those of this recording; may be "
    "repeated\n" ADDRESSES_HELP "\n" LIMIT_HELP "\nExample:\n"
    "  sprof42 check app.afdo --binary app\n";

struct check {
    struct sprof42_options options; /* their context is `file` */
    struct selection selection;
    struct demands demands;
    enum report_form form;
    struct program_sources sources;
    struct remap remap;
    bool by_function;

    struct program *program;
    struct recordings samples;
    struct report report;
    struct inspection file;
};

static bool has_program(const struct check *check) {
    return check->demands.has_binary || check->demands.has_symbols;
}

/* ---- One file ---- */

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct inspection *file = context;
    enum severity at_most = SEVERITY_ERROR;
    const char *rule = file->outcome.compared ? finding->rule->id : "";
    /* Where locations were compared, the causes say more about names that are never looked up. */
    if ((strcmp(rule, "PORT-LOOKUP") == 0 && !share_is_unknown(file->outcome.fit.usable)) ||
        (strcmp(rule, "TOTAL-ZERO") == 0 &&
         fit_percent(file->content.zero_total, file->content.counts) < (double)NEGLIGIBLE_PERCENT))
        at_most = SEVERITY_NOTE;
    if (finding->rule->rule_class == SPROF42_CLASS_PORTABILITY && !file->demands->consumer &&
        only_reports(file->demands))
        at_most = SEVERITY_WARNING;
    inspection_add(file, finding, at_most, NULL);
}

static void on_progress(void *context, uint64_t done, uint64_t total) {
    struct inspection *file = context;
    input_release(&file->opened->input, done);
    progress_show(file->outcome.path, done, total);
}

/* Without findings. NULL if it cannot be decoded, which sprof42_check() then explains. */
static struct sprof42_profile *decode_quietly(struct check *check, struct sprof42_info *info) {
    struct sprof42_options options = check->options;
    struct sprof42_profile *profile;
    const struct input *input = &check->file.opened->input;
    options.on_finding = NULL;
    if (sprof42_decode(input->data, input->size, &options, info, &profile) == SPROF42_NO_MEMORY)
        check->file.outcome.trouble = "out of memory";
    return profile;
}

static void compare(struct check *check, struct sprof42_profile *profile) {
    struct outcome *outcome = &check->file.outcome;
    struct fit_request request = {.program = check->program,
                                  .profile = profile,
                                  .format = outcome->info.format,
                                  .consumer = check->demands.consumer,
                                  .by_function = check->by_function,
                                  .min_usable = usable_floor(&check->demands)};
    outcome->compared = fit_judge(&request, &outcome->fit) == SPROF42_OK;
    if (outcome->compared)
        check->file.content = content_of(profile, outcome->fit.consumer);
    else
        outcome->trouble = "out of memory";
}

/* Calls are judged on the whole profile, which a check of the format alone does not keep. */
static bool fails_on_calls(const struct check *check) {
    static const char *const rules[] = {"CALLS-ABOVE-RECORD", "CALLS-ABOVE-ENTRIES"};
    enum severity severity;
    for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
        if (selection_grade(&check->selection, sprof42_rule_find(rules[i]), SEVERITY_ERROR,
                            &severity) &&
            severity == SEVERITY_ERROR)
            return true;
    return false;
}

static void judge_counts(struct check *check, const struct sprof42_profile *profile) {
    struct outcome *outcome = &check->file.outcome;
    struct sprof42_options options = check->options;
    options.consumer = check->demands.consumer;
    enum sprof42_status status = counts_judge(&(struct count_request){
        profile, outcome->info.format, check->program, check->samples.sum, &options});
    check->file.undecided |= status != SPROF42_OK;
    if (status == SPROF42_NO_MEMORY)
        outcome->trouble = "out of memory";
}

/* The comparison comes first, since it finds the compiler that the file must be readable by.
 * Returns the profile that the outcome points into, or NULL. */
static struct sprof42_profile *judge(struct check *check) {
    struct inspection *file = &check->file;
    struct outcome *outcome = &file->outcome;
    struct sprof42_profile *profile =
        has_program(check) ? decode_quietly(check, &outcome->info) : NULL;
    if (profile && check->remap.path &&
        remap_apply(&check->remap, &profile, outcome->path, &check->options))
        outcome->trouble = "its functions could not be renamed";
    else if (profile)
        compare(check, profile);

    struct sprof42_options options = check->options;
    bool is_built = outcome->compared && outcome->fit.choice == FIT_BUILDER;
    options.consumer = is_built ? outcome->fit.consumer : check->demands.consumer;
    enum sprof42_status status = opened_decode(file->opened, &options, &outcome->info, NULL);
    if (status == SPROF42_NO_MEMORY)
        outcome->trouble = "out of memory";
    outcome->decoded = (status == SPROF42_OK || status == SPROF42_INVALID) &&
                       !file->partly_unknown && !outcome->trouble;
    outcome->compared &= outcome->decoded;
    gate_format(file);
    if (!outcome->decoded)
        return profile;
    if (!has_program(check) && (file->has_unfound || fails_on_calls(check)))
        profile = decode_quietly(check, NULL);
    if (profile && file->has_unfound && !outcome->compared)
        file->content = content_of(profile, options.consumer);
    if (profile && (outcome->compared || fails_on_calls(check)))
        judge_counts(check, profile);
    if (outcome->compared) {
        tell_content(file);
        tell_fit(file, options.max_repeats);
    }
    gate_content(file);
    return profile;
}

static int exit_status_of(const struct check *check) {
    const struct outcome *outcome = &check->file.outcome;
    const struct demands *demands = &check->demands;
    if (outcome->counts[SEVERITY_ERROR] || outcome->info.verdict == SPROF42_MALFORMED)
        return EXIT_FAILED;
    if (outcome->counts[SEVERITY_UNSUPPORTED] || outcome->trouble || check->file.undecided)
        return EXIT_NO_VERDICT;
    /* Ignoring an unsupported part cannot pass a demand that was then never tried. */
    bool has_demands = demands->formats || demands->min_functions || demands->min_samples ||
                       demands->consumer || has_program(check);
    return has_demands && !outcome->decoded ? EXIT_NO_VERDICT : EXIT_DONE;
}

static int check_file(struct check *check, struct opened *opened) {
    const char *path = opened->path;
    struct inspection *file = &check->file;
    struct outcome *outcome = &file->outcome;
    struct sprof42_profile *profile = NULL;
    *file = (struct inspection){&check->demands, &check->selection, &check->report, opened,
                                .outcome = {.path = path, .info.verdict = SPROF42_LIMIT}};
    report_file(&check->report, path);

    uint64_t limit = check->options.max_input ? check->options.max_input : DEFAULT_MAX_INPUT;
    int error = opened->error;
    if (error == EFBIG)
        add_remark(file, (struct remark){.rule = "LIMIT-INPUT"},
                   "the input is larger than the limit of %" PRIu64 " bytes", limit);
    else if (error)
        outcome->trouble = input_error_text(error);
    else
        profile = judge(check);
    if (!error && input_changed(&opened->input)) {
        error = INPUT_CHANGED;
        outcome->trouble = input_error_text(error);
        outcome->decoded = outcome->compared = false;
    }
    input_close(&opened->input);

    bool unreadable = error && error != EFBIG && error != ENOMEM;
    outcome->verdict = unreadable ? "unreadable" : verdict_name(outcome->info.verdict);
    outcome->exit_status = unreadable ? EXIT_TROUBLE : exit_status_of(check);
    report_verdict(&check->report, outcome);
    fit_release(&outcome->fit);
    sprof42_profile_free(profile);
    return outcome->exit_status;
}

/* ---- The command line ---- */

static void take_option(struct check *check, int option) {
    static const char *const forms[] = {"text", "json", "junit", "github", NULL};
    if ((option == 'b' && check->sources.symbols) || (option == 'y' && has_program(check)))
        usage_error("give one --symbols, or --binary once or more, but not both");
    if (option == 'R' && check->remap.path)
        usage_error("--remap may be given only once");
    if (option == 'c' && check->demands.consumer)
        usage_error("--for may be given only once; `sprof42 info` lists every reader of a file");
    switch (option) {
    case 's':
        check->selection.strict = true;
        break;
    case 'f':
        check->demands.formats |= option_formats("--format", optarg);
        break;
    case 'c':
        check->demands.consumer = option_consumer(optarg);
        break;
    case 'n':
        check->demands.min_functions = option_number("--min-functions", optarg, 0, UINT64_MAX);
        break;
    case 'm':
        check->demands.min_samples = option_number("--min-samples", optarg, 0, UINT64_MAX);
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
        check->demands.has_binary = true;
        break;
    case 'R':
        check->remap.path = optarg;
        break;
    case 'S':
        LIST_ADD(check->samples.paths, optarg);
        check->sources.with_addresses = true;
        break;
    case 'a':
        check->samples.base = option_address_base(optarg);
        break;
    case 'B':
        check->by_function = true;
        break;
    case 'd':
        check->sources.debug_dir = optarg;
        break;
    case 'y':
        check->sources.symbols = optarg;
        check->demands.has_symbols = true;
        break;
    case 'p':
        check->demands.min_match = (struct floor){true, option_percentage("--min-match", optarg)};
        break;
    case 'u':
        check->demands.min_usable = (struct floor){true, option_percentage("--min-usable", optarg)};
        break;
    default:
        option_limit(option, &check->options);
    }
}

static int check_files(struct check *check, char **paths, size_t count) {
    int status = has_program(check) ? program_load(&check->program, &check->sources) : EXIT_DONE;
    if (!status && check->samples.paths.count)
        status = recordings_load(&check->samples, check->program);
    if (!status && check->remap.path)
        status = remap_load(&check->remap);
    if (status)
        return status;
    /* With a program, the release that a file is checked for depends on the comparison. */
    struct sprof42_options early = check->options;
    early.consumer = check->demands.consumer;
    struct series *series = series_open((const char *const *)paths, count, &early,
                                        has_program(check) ? EARLY_NOTHING : EARLY_CHECK);
    report_begin(&check->report, check->form);
    for (size_t i = 0; i < count; i++) {
        progress_part(i + 1, count);
        status = exit_worst(status, check_file(check, series_next(series)));
    }
    series_close(series);
    report_end(&check->report);
    remap_conclude(&check->remap);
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
        {"by-function", no_argument, NULL, 'B'},
        {"remap", required_argument, NULL, 'R'},
        {"samples", required_argument, NULL, 'S'},
        {"addresses", required_argument, NULL, 'a'},
        LIMIT_OPTIONS,
        OPTIONS_END,
    };
    /* Static, so that what it holds stays reachable when a usage error exits. */
    static struct check check;
    check = (struct check){.options = options_default(), .selection = selection_new()};
    check.options.context = &check.file;
    check.options.on_finding = on_finding;
    check.options.on_progress = on_progress;
    check.options.tolerance = SPROF42_LOSSY;
    for (int option; (option = option_next(argc, argv, "", table, help)) != -1;)
        take_option(&check, option);
    if (optind == argc)
        usage_error("expected at least one FILE");
    if (check.demands.min_match.given && !has_program(&check))
        usage_error("--min-match needs --binary or --symbols");
    if (check.demands.min_usable.given && !has_program(&check))
        usage_error("--min-usable needs --binary");
    if (check.remap.path && !has_program(&check))
        usage_error("--remap needs --binary or --symbols");
    if (check.by_function && !check.demands.has_binary)
        usage_error("--by-function needs --binary");
    if (check.sources.debug_dir && !check.sources.binaries.count)
        usage_error("--debug-dir needs --binary");
    if (check.samples.paths.count && check.sources.binaries.count != 1)
        usage_error("--samples needs one --binary");
    if (check.samples.base && !check.samples.paths.count)
        usage_error("--addresses needs --samples");

    int status = check_files(&check, argv + optind, (size_t)(argc - optind));
    recordings_free(&check.samples);
    program_close(check.program);
    free(check.sources.binaries.items);
    selection_free(&check.selection);
    return status;
}
