#include "support/commands.h"
#include "support/exit.h"
#include "support/files.h"
#include "support/findings.h"
#include "support/listing/listing.h"
#include "support/options.h"

#include <string.h>

static const char help[] =
    "usage: sprof42 dump FILE [-o OUT]\n"
    "List every byte of a file with its field and value. Findings appear as comments, and what\n"
    "cannot be decoded as plain bytes; a broken file is exit 0 too. sprof42-asm turns the listing\n"
    "back into the same bytes, and after an edit computes the sizes and offsets again.\n"
    "A file past a limit is exit 3, and gets no listing.\n"
    "\n"
    "  -o, --output OUT       write the listing there, not to standard output\n"
    "\n" LIMIT_HELP "\nExample:\n"
    "  sprof42 dump app.afdo -o app.lst\n";

static const struct option table[] = {
    {"output", required_argument, NULL, 'o'},
    LIMIT_OPTIONS,
    OPTIONS_END,
};

struct limit_watch {
    const char *path;
    bool exceeded;
};

static void tell_limit(void *context, const struct sprof42_finding *finding) {
    struct limit_watch *watch = context;
    if (watch->exceeded || strncmp(finding->rule->id, "LIMIT-", strlen("LIMIT-")) != 0)
        return;
    watch->exceeded = true;
    finding_print(stderr, ESCAPE_TERMINAL, watch->path, SEVERITY_UNSUPPORTED, finding);
    finding_print_fix(stderr, ESCAPE_TERMINAL, finding->rule);
}

/* The verdict would not tell, since a fault elsewhere in the file outranks a limit. */
static bool exceeds_limit(const char *path, const struct input *input,
                          struct sprof42_options options) {
    struct limit_watch watch = {path, false};
    options.context = &watch;
    options.on_finding = tell_limit;
    return sprof42_check(input->data, input->size, &options, NULL) != SPROF42_OK && watch.exceeded;
}

static int dump(const char *path, struct input *input, const char *destination,
                const struct sprof42_options *options) {
    if (exceeds_limit(path, input, *options))
        return EXIT_NO_VERDICT;
    struct output output;
    int status = output_open(destination, false, &output);
    if (status != EXIT_DONE)
        return status;
    bool written = listing_write(output.stream, input->data, input->size, options);
    input_close(input); /* this exits if the file has changed */
    if (written)
        return output_commit(&output);
    output_discard(&output);
    return complain(EXIT_NO_VERDICT, "%s", sprof42_status_text(SPROF42_NO_MEMORY));
}

int command_dump(int argc, char **argv) {
    struct sprof42_options options = options_default();
    const char *destination = NULL;
    for (int option; (option = option_next(argc, argv, "o:", table, help)) != -1;) {
        if (!option_limit(option, &options))
            destination = optarg;
    }
    const char *path = *option_operands(argc, argv, 1, "one FILE");
    struct input input;
    int status = input_open(path, options.max_input, &input);
    if (status == EXIT_DONE)
        status = dump(path, &input, destination, &options);
    input_close(&input);
    return status;
}
