#include "commands.h"
#include "listing/listing.h"
#include "support/exit.h"
#include "support/files.h"
#include "support/options.h"

static const char help[] =
    "usage: sprof42 dump FILE [-o OUT]\n"
    "List every byte of a file with its field and value. Findings appear as comments, and what\n"
    "cannot be decoded as plain bytes; a broken file is exit 0 too. sprof42-asm turns the listing\n"
    "back into the same bytes, and after an edit computes the sizes and offsets again.\n"
    "\n"
    "  -o, --output OUT       write the listing there, not to standard output\n"
    "\n" LIMIT_HELP "\nExample:\n"
    "  sprof42 dump app.afdo -o app.lst\n";

static const struct option table[] = {
    {"output", required_argument, NULL, 'o'},
    LIMIT_OPTIONS,
    OPTIONS_END,
};

static int dump(const struct input *input, const char *path,
                const struct sprof42_options *options) {
    struct output output;
    int status = output_open(path, false, &output);
    if (status != EXIT_DONE)
        return status;
    if (listing_write(output.stream, input->data, input->size, options))
        return output_commit(&output);
    output_discard(&output);
    return complain(EXIT_NO_VERDICT, "%s", sprof42_status_text(SPROF42_NO_MEMORY));
}

int command_dump(int argc, char **argv) {
    struct sprof42_options options = options_default();
    const char *path = NULL;
    for (int option; (option = option_next(argc, argv, "o:", table, help)) != -1;) {
        if (!option_limit(option, &options))
            path = optarg;
    }
    struct input input;
    int status = input_open(*option_operands(argc, argv, 1, "one FILE"), options.max_input, &input);
    if (status == EXIT_DONE)
        status = dump(&input, path, &options);
    input_close(&input);
    return status;
}
