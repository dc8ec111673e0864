#include "runner/profiles/random.h"
#include "runner/stored/manifest.h"
#include "support/commands.h"
#include "support/files.h"
#include "support/options.h"

#include <stdlib.h>

static const char help[] =
    "usage: sprof42 generate --seed N --to FORMAT [-o OUT] [--functions N] [--features LIST]\n"
    "\n"
    "Writes a valid, canonical profile. The same options always give the same profile. The seed\n"
    "also chooses among the features that the format can hold, so use many seeds.\n"
    "\n"
    "  --seed N           any number below 2^64\n"
    "  --to FORMAT        text, raw102, raw103, ext103, ext104, gcov1, gcov2 or gcov3\n"
    "  -o, --output OUT   instead of standard output\n"
    "  --functions N      top-level functions, at most 10000000 (from 1 to 24, by the seed)\n"
    "  --features LIST    use no others: none, or some of contexts, probes, attributes, vtables,\n"
    "                     symbols, hashed, fs, partial, preinlined, files, timestamps,\n"
    "                     compression, split (all)\n"
    "\n"
    "Example:\n"
    "  sprof42 generate --seed 7 --to ext103 -o random.afdo\n";

int command_generate(int argc, char **argv) {
    static const struct option table[] = {
        {"seed", required_argument, NULL, 's'},      {"to", required_argument, NULL, 't'},
        {"output", required_argument, NULL, 'o'},    {"features", required_argument, NULL, 'F'},
        {"functions", required_argument, NULL, 'f'}, OPTIONS_END,
    };
    struct recipe recipe = {.features = FEATURES_ALL};
    const char *path = NULL, *seed = NULL;
    for (int option; (option = option_next(argc, argv, "o:", table, help)) != -1;) {
        if (option == 's')
            seed = optarg;
        else if (option == 't')
            recipe.format = option_writable_format("--to", optarg);
        else if (option == 'o')
            path = optarg;
        else if (option == 'F')
            recipe.features = option_features(optarg);
        else
            recipe.functions = (uint32_t)option_number("--functions", optarg, 1, 10000000);
    }
    option_operands(argc, argv, 0, "file");
    if (!seed || !recipe.format)
        usage_error("expected both --seed and --to");
    recipe.seed = option_number("--seed", seed, 0, UINT64_MAX);

    struct output output;
    int status = output_open(path, recipe.format != SPROF42_TEXT, &output);
    if (status)
        return status;
    void *data;
    size_t size;
    enum sprof42_status made = random_profile(recipe, &data, &size);
    if (made) {
        output_discard(&output);
        return complain(exit_of(made), "no profile: %s", sprof42_status_text(made));
    }
    output_write(&output, data, size);
    free(data);
    return output_commit(&output);
}
