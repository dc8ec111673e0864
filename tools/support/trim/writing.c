#include "support/trim/writing.h"

#include "support/describe.h"
#include "support/findings.h"
#include "support/load.h"
#include "support/progress.h"
#include "support/text.h"

#include <string.h>
#include <unistd.h>

struct writing writing_default(void) {
    struct writing writing = {.options = options_default()};
    writing.options.tolerance = SPROF42_REPAIR;
    return writing;
}

void writing_option(struct writing *writing, int option) {
    if (option == 't')
        writing->format = option_writable_format("--to", optarg);
    else if (option == 'o')
        writing->path = optarg;
    else if (option == 'f')
        writing->consumer = option_consumer(optarg);
    else if (option == 'l')
        writing->options.tolerance = SPROF42_LOSSY;
    else if ((option == 's' && writing->symbol_list) || (option == 'r' && writing->remap.path))
        usage_error("%s may be given only once", option == 's' ? "--symbol-list" : "--remap");
    else if (option == 'r')
        writing->remap.path = optarg;
    else if (option == 's')
        writing->symbol_list = optarg;
    else if (option == 'k')
        POOL_ADD(&command_pool, writing->trim.wanted, pattern_of(optarg));
    else if (option == 'n')
        POOL_ADD(&command_pool, writing->trim.unwanted, pattern_of(optarg));
    else if (option == 'T')
        writing->trim.keep_top = option_number("--keep-top", optarg, 1, UINT64_MAX);
    else if (option == 'F')
        writing->trim.flatten = true;
    else if (option == 'd')
        writing->trim.drop |= option_feature_bits("--drop", optarg, "targets");
    else if (!option_limit(option, &writing->options))
        writing->flags |= (uint32_t)(option - OPTION_ENCODE_FLAG);
}

void writing_settle(struct writing *writing) {
    if (writing->format == SPROF42_FORMAT_UNKNOWN && !writing->consumer)
        usage_error("expected --to FORMAT or --for RELEASE");
    if (writing->format == SPROF42_FORMAT_UNKNOWN)
        writing->format = sprof42_consumer_format(writing->consumer);
    if (sprof42_format_family_of(writing->format) != SPROF42_FAMILY_EXT &&
        (writing->symbol_list || writing->flags & ~(uint32_t)SPROF42_ENCODE_PRESERVE))
        usage_error(
            "--md5, --compress, --fs, --partial, --symbol-list and --split need --to ext103 "
            "or ext104, but the output is %s",
            sprof42_format_facts(writing->format)->name);
    if (writing->flags & SPROF42_ENCODE_PRESERVE &&
        (trim_is_asked(&writing->trim) || writing->remap.path))
        usage_error("--preserve keeps the file as it was read, and so does not go with trimming or "
                    "--remap");
    int status = writing->remap.path ? remap_load(&writing->remap) : EXIT_DONE;
    if (status)
        exit(status);
}

int writing_load(struct writing *writing, struct opened *opened, bool merged,
                 struct sprof42_info *info, struct sprof42_profile **profile) {
    const char *path = opened->path;
    int status = profile_take(opened, &writing->options, LOAD_TO_WRITE, info, profile);
    file_unprotect(path); /* the output may replace a profile that it is made from */
    bool lacks_summary = info->format == SPROF42_RAW101 || info->format == SPROF42_RAW102;
    bool keeps_names =
        writing->flags == SPROF42_ENCODE_PRESERVE && writing->format == info->format && !merged;
    if (!status && lacks_summary && !keeps_names &&
        info->names < sprof42_profile_view(*profile).name_count)
        status =
            narrate_loss(&writing->options, path, "LOSS-CUT",
                         "it lists names that nothing uses, so it may have been cut between two "
                         "functions, and the output would not show that");
    if (status || !writing->remap.path)
        return status;
    /* An extensible file has one kind of name, so the new names become hashes too. */
    if (info->features & ~writing->trim.drop & SPROF42_HASHED &&
        sprof42_format_family_of(writing->format) == SPROF42_FAMILY_EXT)
        writing->flags |= SPROF42_ENCODE_MD5;
    return remap_apply(&writing->remap, profile, path, &writing->options);
}

/* ---- Outputs that every reader misreads ---- */

struct encoded {
    void *bytes;
    size_t size;
};

static const struct sprof42_consumer *last_reader(enum sprof42_format format) {
    const struct sprof42_consumer *consumer, *last = NULL;
    for (size_t i = 0; (consumer = sprof42_consumer_at(i)); i++)
        if (sprof42_consumer_reads(consumer, &(struct sprof42_info){.format = format}))
            last = consumer;
    return last;
}

static void note_misreading(void *stream, const struct sprof42_finding *finding) {
    if (finding->rule->rule_class == SPROF42_CLASS_PORTABILITY)
        fprintf(stream, "; %s", finding->message);
}

static void tell_mending(void *narrator, const struct sprof42_finding *finding) {
    if (strcmp(finding->rule->id, "PORT-ADAPTED") == 0)
        finding_print(stderr, ESCAPE_TERMINAL, ((struct narrator *)narrator)->path,
                      SEVERITY_WARNING, finding);
}

/* What the last reader of a format misreads, all its readers do. For GCC that is a loss, and
 * --lossy has it mended where that can be done. Raw 102 is a standard for more than LLVM 3.8, so
 * there it is a warning, as it is with --preserve. */
static enum sprof42_status judge_output(const struct writing *writing,
                                        struct sprof42_profile *profile,
                                        struct sprof42_options options, struct encoded *file) {
    const char *subject = ((struct narrator *)options.context)->path;
    options.consumer = last_reader(writing->format);
    struct text_buffer text;
    struct sprof42_options judging = options_default();
    judging.consumer = options.consumer;
    judging.context = text_open(&text);
    judging.on_finding = note_misreading;
    fprintf(text.stream, "no compiler reads this %s file rightly",
            sprof42_format_facts(writing->format)->name);
    struct sprof42_info info;
    bool misread = sprof42_check(file->bytes, file->size, &judging, &info) == SPROF42_OK &&
                   !sprof42_consumer_reads(options.consumer, &info);
    char *message = text_keep(&text);
    bool is_loss = misread && options.consumer->family == SPROF42_GCC && !writing->flags;
    if (misread && !is_loss)
        complain(EXIT_DONE, "warning: %s", message);
    bool refused = is_loss && narrate_loss(&options, subject, "LOSS-MISREAD", message);
    struct encoded mended;
    options.on_finding = tell_mending;
    if (is_loss && !refused &&
        !sprof42_encode(profile, writing->format, 0, &options, &mended.bytes, &mended.size)) {
        free(file->bytes);
        *file = mended;
    }
    return refused ? SPROF42_REFUSED : SPROF42_OK;
}

/* ---- Writing ---- */

static enum sprof42_status encode(const struct writing *writing, struct sprof42_profile *profile,
                                  const struct sprof42_options *options, struct output *output) {
    /* LLVM's newest release reads all that we write in its formats. */
    bool is_judged =
        !writing->consumer && (writing->format == SPROF42_RAW102 ||
                               sprof42_format_family_of(writing->format) == SPROF42_FAMILY_GCC);
    if (!is_judged && !isatty(fileno(output->stream)))
        return sprof42_encode_to(profile, writing->format, writing->flags, options, output_write,
                                 output);
    struct encoded file;
    enum sprof42_status status =
        sprof42_encode(profile, writing->format, writing->flags, options, &file.bytes, &file.size);
    progress_clear();
    if (!status && is_judged)
        status = judge_output(writing, profile, *options, &file);
    if (!status && is_judged)
        output_write(output, file.bytes, file.size);
    else if (!status)
        escape_bytes(output->stream, ESCAPE_LINES, file.bytes, file.size);
    free(file.bytes);
    return status;
}

static int write_profile(const struct writing *writing, struct sprof42_profile *profile,
                         const char *subject) {
    struct output output;
    int exit_status = output_open(writing->path, writing->format != SPROF42_TEXT, &output);
    if (exit_status)
        return exit_status;

    struct narrator narrator;
    struct sprof42_options options = narrate(&writing->options, subject, &narrator);
    options.consumer = writing->consumer;
    narrator.activity = "writing";
    if (!progress_suits(output.stream))
        options.on_progress = NULL;
    enum sprof42_status status = encode(writing, profile, &options, &output);
    if (status == SPROF42_OK || output.error)
        return output_commit(&output);
    output_discard(&output);
    return complain(exit_of(status), "%s was not written: %s", output.path,
                    sprof42_status_text(status));
}

/* Makes the changes that the options ask for, and notes what the user should know. */
static int prepare(const struct writing *writing, struct sprof42_profile **profile,
                   const char *subject) {
    remap_conclude(&writing->remap);
    bool trims = trim_is_asked(&writing->trim);
    bool unlists = trims && (writing->symbol_list || sprof42_profile_view(*profile).symbol_count);
    struct key_table ran = unlists ? names_in_use(*profile) : (struct key_table){0};
    int status = trims ? trim_run(&writing->trim, profile, subject, &writing->options) : EXIT_DONE;
    if (!status && writing->symbol_list)
        status = symbols_add(*profile, writing->symbol_list);
    if (!status && unlists)
        status = symbols_unlist(profile, ran, subject, &writing->options);
    if (status || sprof42_format_family_of(writing->format) != SPROF42_FAMILY_EXT)
        return status;
    struct sprof42_view view = sprof42_profile_view(*profile);
    if (writing->flags & SPROF42_ENCODE_MD5 && view.symbol_count)
        narrate_if_written(
            "--md5 leaves the %zu plain name%s of the symbol list in the file; --drop symbols "
            "removes the list",
            view.symbol_count, plural(view.symbol_count));
    if (view.features & SPROF42_WIDE_DISCRIMINATORS && !(view.features & SPROF42_FS) &&
        !(writing->flags & SPROF42_ENCODE_FS))
        narrate_if_written(
            "warning: clang matches no discriminator above 65535 in a file without the "
            "flow-sensitive flag; --fs sets it");
    return EXIT_DONE;
}

int writing_run(const struct writing *writing, struct sprof42_profile **profile,
                const char *subject) {
    int status = prepare(writing, profile, subject);
    if (!status)
        status = write_profile(writing, *profile, subject);
    narration_settle(status == EXIT_DONE); /* nothing was repaired or removed without an output */
    return status;
}
