#include "support/commands.h"
#include "support/describe.h"
#include "support/exit.h"
#include "support/programs.h"
#include "support/recordings.h"
#include "support/trim/writing.h"

#include <inttypes.h>

static const char help[] =
    "usage: sprof42 produce --binary ELF RECORDING... [-o OUT] [OPTION]...\n"
    "Make a profile from recordings of a program, for the compiler that built it. A recording is\n"
    "perf.data, the output of perf script, llvm-profgen's unsymbolized ranges or AutoFDO's text\n"
    "counts. Branch records are used if it has them. Calling contexts are not written.\n"
    "\n"
    "  --binary ELF           the program or shared object that was recorded\n"
    "  --debug-dir DIR        look here too for its separate debug file\n"
    "  -o, --output OUT       replaced only once complete; default: standard output\n"
    "  --for RELEASE          write for llvm-N or gcc-N\n"
    "  --to FORMAT            text, raw102, raw103, ext103, ext104, gcov1, gcov2 or "
    "gcov3\n" ADDRESSES_HELP "\nExample:\n"
    "  sprof42 produce --binary app perf.data -o app.afdo\n";

struct producer {
    const char *binary;
    struct writing writing;
    struct program *program;
    struct recordings recordings;
    struct produced produced;
};

static void tell_account(const struct account *account) {
    char dropped[96] = "";
    if (account->impossible)
        snprintf(dropped, sizeof dropped, ", %" PRIu64 " dropped as impossible without a jump",
                 account->impossible);
    complain(EXIT_DONE,
             "%" PRIu64 " %s%s%s: %" PRIu64 " in the program, %" PRIu64 " elsewhere, %" PRIu64
             " without a location%s",
             account->all, account->has_branch_records ? "range" : "sample", plural(account->all),
             account->has_branch_records ? "" : " without branch records", account->located,
             account->elsewhere, account->unlocated, dropped);
    if (account->left_out)
        complain(EXIT_DONE, "warning: left out %" PRIu64 " sample%s without branch records",
                 account->left_out, plural(account->left_out));
    if (account->caveat)
        complain(EXIT_DONE, "warning: %s", account->caveat);
}

static const char *why_empty(const struct account *account) {
    if (!account->all)
        return account->has_branch_records ? "a range needs two branch records in one sample"
                                           : "the recording has no samples";
    if (account->located)
        return "no range holds a probe";
    if (account->unlocated)
        return "the sampled code has no debug information that gives it a location";
    if (account->impossible)
        return "no range lies within a function; the recording may be of another build";
    return "no sample lies in the program's code";
}

/* Only the extensible format has the flag. Clang can be told of the discriminators instead. */
static void drop_flag_if_unwritable(struct profile_kind *kind) {
    if (!(kind->features & SPROF42_FS & ~sprof42_format_facts(kind->format)->features))
        return;
    kind->features &= ~(uint32_t)SPROF42_FS;
    complain(EXIT_DONE,
             "warning: %s cannot mark the discriminators as flow-sensitive, so clang needs -mllvm "
             "-profile-isfs; ext103 can",
             sprof42_format_facts(kind->format)->name);
}

static int write_profile(struct producer *producer, struct profile_kind kind) {
    struct writing *writing = &producer->writing;
    struct produced *produced = &producer->produced;
    drop_flag_if_unwritable(&kind);
    struct produce_request request = {producer->recordings.sum, kind, &writing->options};
    enum sprof42_status made = profile_produce(&request, produced);
    if (made)
        return complain(exit_of(made), "nothing was written: %s", sprof42_status_text(made));
    tell_account(&produced->account);
    if (!produced->has_counts)
        return complain(EXIT_FAILED, "nothing was written, as the profile would be empty: %s",
                        why_empty(&produced->account));

    writing->format = kind.format;
    writing->consumer = kind.consumer;
    uint64_t functions = sprof42_profile_view(produced->profile).function_count;
    int status = writing_run(writing, &produced->profile, producer->binary);
    if (!status)
        complain(EXIT_DONE, "wrote a %s%s profile of %" PRIu64 " function%s as %s%s%s",
                 kind.features & SPROF42_FS ? "flow-sensitive " : "",
                 kind.features & SPROF42_PROBES ? "probe" : "line", functions, plural(functions),
                 sprof42_format_facts(kind.format)->name, kind.consumer ? " for " : "",
                 kind.consumer ? kind.consumer->name : "");
    return status;
}

static int produce(struct producer *producer) {
    struct profile_kind kind =
        profile_kind_for(producer->program, producer->writing.consumer, producer->writing.format);
    const char *lack = program_lacks_places(
        producer->program, kind.features & SPROF42_PROBES ? PROGRAM_PROBES : PROGRAM_LINES);
    if (lack)
        return complain(EXIT_NO_VERDICT, "%s gives no sample a location: %s", producer->binary,
                        lack);
    int status = recordings_load(&producer->recordings, producer->program);
    return status ? status : write_profile(producer, kind);
}

int command_produce(int argc, char **argv) {
    static const struct option table[] = {
        {"binary", required_argument, NULL, 'b'},
        {"debug-dir", required_argument, NULL, 'd'},
        {"addresses", required_argument, NULL, 'a'},
        {"output", required_argument, NULL, 'o'},
        {"for", required_argument, NULL, 'f'},
        {"to", required_argument, NULL, 't'},
        OPTIONS_END,
    };
    struct producer producer = {.writing = writing_default()};
    struct program_sources sources = {.binaries = {&producer.binary, 1, 1}, .with_addresses = true};

    for (int option; (option = option_next(argc, argv, "o:", table, help)) != -1;) {
        if (option == 'b' && producer.binary)
            usage_error("give one --binary: each program or shared object has its own profile");
        if (option == 'b')
            producer.binary = optarg;
        else if (option == 'd')
            sources.debug_dir = optarg;
        else if (option == 'a')
            producer.recordings.base = option_address_base(optarg);
        else
            writing_option(&producer.writing, option);
    }
    if (!producer.binary)
        usage_error("expected --binary ELF");
    if (optind == argc)
        usage_error("expected at least one RECORDING");

    while (optind < argc)
        LIST_ADD(producer.recordings.paths, argv[optind++]);

    int status = program_load(&producer.program, &sources);
    if (!status)
        status = produce(&producer);
    sprof42_profile_free(producer.produced.profile);
    recordings_free(&producer.recordings);
    program_close(producer.program);
    return status;
}
