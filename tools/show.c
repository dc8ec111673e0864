#include "commands.h"
#include "fit/function_names.h"
#include "show/bodies.h"
#include "show/choose.h"
#include "show/find.h"
#include "show/names.h"
#include "support/load.h"
#include "support/options.h"

static const char help[] =
    "usage: sprof42 show FILE [--function NAME | --find GLOB] [OPTION]...\n"
    "Print the samples, hottest function first, as `llvm-profdata show` does.\n"
    "\n"
    "  --function NAME        only this top-level function, or context such as 'main:3 @ foo'\n"
    "  --find GLOB            where these functions have samples, inlined too, who calls them,\n"
    "                         and whether the compiler takes them as hot or cold\n"
    "  --top N                only the N hottest, as a table unless with --json; with --find,\n"
    "                         N functions, and N places and callers of each (10)\n"
    "  --binary ELF           name MD5 hashes after the functions of this program\n"
    "  --symbols FILE         the same from a list of names, or the output of nm\n"
    "  --json                 print one JSON object\n"
    "\n" LIMIT_HELP "\nExamples:\n"
    "  sprof42 show app.afdo --top 10\n"
    "  sprof42 show app.afdo --find '*parse*'\n";

enum {
    DEFAULT_FIND_TOP = 10
};

struct request {
    const char *path, *function, *glob, *binary, *symbols;
    uint64_t top;
    bool json;
};

static int print_functions(const struct request *request, struct printer printer,
                           const struct sprof42_info *info) {
    struct sprof42_view view = sprof42_profile_view(printer.profile);
    size_t *chosen = NULL;
    size_t count = view.function_count;
    if (request->function) {
        chosen = must_allocate(count, sizeof *chosen);
        count = choose_functions(printer.profile, request->function, chosen);
    }
    if (request->top && request->top < count)
        count = (size_t)request->top;
    enum show_form form = request->top ? SHOW_TABLE : SHOW_TEXT;
    int status = EXIT_DONE;
    if (request->function && !count)
        status = complain(EXIT_FAILED,
                          "%s has no top-level function '%s'; names are linkage names, "
                          "--top lists them, and --find also finds inlined ones",
                          request->path, request->function);
    else
        show_bodies(request->json ? SHOW_JSON : form, printer, info, chosen, count);
    free(chosen);
    return status;
}

static int print_found(const struct request *request, struct printer printer, struct naming *naming,
                       struct thresholds thresholds) {
    struct find_request find = {request->path, pattern_of(request->glob), thresholds,
                                request->top ? request->top : DEFAULT_FIND_TOP, request->json};
    size_t symbols = sprof42_profile_view(printer.profile).symbol_count;
    for (size_t i = 0; i < symbols; i++)
        naming_offer(naming, sprof42_profile_symbol(printer.profile, i));
    if (!find.pattern.has_wildcards && !find.pattern.literal.is_number)
        naming_offer(naming, sprof42_name_of(request->glob));
    if (find.pattern.has_wildcards && naming->unnamed)
        complain(EXIT_DONE,
                 "warning: wildcards cannot match the %zu name%s known only by MD5; "
                 "--binary or --symbols can name them",
                 naming->unnamed, plural(naming->unnamed));
    return show_find(&find, printer);
}

static int show_profile(const struct request *request, struct sprof42_profile *profile,
                        const struct sprof42_info *info, struct sprof42_options options) {
    struct thresholds thresholds = request->glob ? thresholds_of(profile) : (struct thresholds){0};
    options.tolerance = SPROF42_LOSSY;
    int status = profile_normalize(profile, request->path, &options);
    if (status)
        return status;
    struct naming naming = naming_new(profile);
    struct printer printer = {.stream = stdout,
                              .profile = profile,
                              .style = request->json ? ESCAPE_JSON : ESCAPE_TERMINAL,
                              .names = naming.names};
    if (request->binary || request->symbols)
        status = function_names_load(request->binary, request->symbols, naming_offer, &naming);
    if (!status)
        status = request->glob ? print_found(request, printer, &naming, thresholds)
                               : print_functions(request, printer, info);
    naming_free(&naming);
    return status;
}

int command_show(int argc, char **argv) {
    static const struct option table[] = {
        {"function", required_argument, NULL, 'f'},
        {"find", required_argument, NULL, 'g'},
        {"top", required_argument, NULL, 't'},
        {"binary", required_argument, NULL, 'b'},
        {"symbols", required_argument, NULL, 's'},
        {"json", no_argument, NULL, 'j'},
        LIMIT_OPTIONS,
        OPTIONS_END,
    };
    struct sprof42_options options = options_default();
    struct request request = {0};
    for (int option; (option = option_next(argc, argv, "", table, help)) != -1;) {
        if ((option == 'b' || option == 's') && (request.binary || request.symbols))
            usage_error("give one --binary or one --symbols");
        if (option == 'g' && request.glob)
            usage_error("--find may be given only once");
        if (option == 'f')
            request.function = optarg;
        else if (option == 'g')
            request.glob = optarg;
        else if (option == 't')
            request.top = option_number("--top", optarg, 1, UINT64_MAX);
        else if (option == 'b')
            request.binary = optarg;
        else if (option == 's')
            request.symbols = optarg;
        else if (!option_limit(option, &options))
            request.json = true;
    }
    request.path = *option_operands(argc, argv, 1, "one FILE");
    if (request.function && request.glob)
        usage_error("give --function or --find, not both");

    struct sprof42_info info;
    struct sprof42_profile *profile;
    int status = profile_load_any(request.path, &options, &info, &profile);
    if (!status)
        status = show_profile(&request, profile, &info, options);
    sprof42_profile_free(profile);
    return status;
}
