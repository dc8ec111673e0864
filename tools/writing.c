#include "writing.h"

#include "support/escape.h"
#include "support/exit.h"
#include "support/lists.h"
#include "support/load.h"
#include "support/progress.h"
#include "support/text.h"

#include <stdlib.h>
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
    else if (option == 's' && writing->symbol_list)
        usage_error("--symbol-list may be given only once");
    else if (option == 's')
        writing->symbol_list = optarg;
    else if (!option_limit(option, &writing->options) && !trim_option(&writing->trim, option))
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
    if (writing->flags & SPROF42_ENCODE_PRESERVE && trim_is_asked(&writing->trim))
        usage_error("--preserve keeps the file as it was read, and so does not go with trimming");
}

struct symbol_adder {
    struct sprof42_profile *profile;
    enum sprof42_status status;
};

static void add_symbol(void *context, struct sprof42_name name) {
    struct symbol_adder *adder = context;
    if (adder->status == SPROF42_OK)
        adder->status = sprof42_profile_add_symbol(adder->profile, name);
}

static int add_symbols(const struct writing *writing, struct sprof42_profile *profile) {
    struct symbol_adder adder = {profile, SPROF42_OK};
    int status = symbol_list_load(writing->symbol_list, add_symbol, &adder);
    if (status || adder.status == SPROF42_OK)
        return status;
    return complain(exit_of(adder.status), "%s: %s", writing->symbol_list,
                    sprof42_status_text(adder.status));
}

static enum sprof42_status encode(const struct writing *writing, struct sprof42_profile *profile,
                                  const struct sprof42_options *options, struct output *output) {
    if (!isatty(fileno(output->stream)))
        return sprof42_encode_to(profile, writing->format, writing->flags, options, output_write,
                                 output);
    void *text;
    size_t size;
    enum sprof42_status status =
        sprof42_encode(profile, writing->format, writing->flags, options, &text, &size);
    progress_clear();
    if (status == SPROF42_OK)
        escape_bytes(output->stream, ESCAPE_LINES, text, size);
    free(text);
    return status;
}

static int write_profile(const struct writing *writing, struct sprof42_profile *profile,
                         const char *subject) {
    struct output output;
    int exit_status = writing->symbol_list ? add_symbols(writing, profile) : EXIT_DONE;
    if (!exit_status)
        exit_status = output_open(writing->path, writing->format != SPROF42_TEXT, &output);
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

int writing_run(const struct writing *writing, struct sprof42_profile **profile,
                const char *subject) {
    struct text_buffer account;
    FILE *stream = text_open(&account);
    int status = EXIT_DONE;
    if (trim_is_asked(&writing->trim))
        status =
            trim_run(&writing->trim, (struct rebuild){&writing->options, subject}, profile, stream);
    if (!status)
        status = write_profile(writing, *profile, subject);

    /* Nothing was repaired or removed unless the output exists. */
    narration_settle(status == EXIT_DONE);
    char *lines = text_close(&account), *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line && !status;
         line = strtok_r(NULL, "\n", &rest))
        complain(EXIT_DONE, "%s", line);
    free(lines);
    return status;
}

void writing_free(struct writing *writing) {
    trim_free(&writing->trim);
}
