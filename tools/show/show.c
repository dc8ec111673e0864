#include "show/show.h"

#include "program/base/table.h"
#include "support/commands.h"
#include "support/load.h"
#include "support/options.h"
#include "support/programs.h"

static const char help[] =
    "usage: sprof42 show FILE [--function NAME | --find GLOB] [OPTION]...\n"
    "Print the functions, the largest total first, as `llvm-profdata show` does.\n"
    "\n"
    "  --function NAME        only this top-level function, or context such as 'main:3 @ foo'\n"
    "  --find GLOB            where these functions have counts, inlined too, who calls them,\n"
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

/* ---- Real names for the MD5 hashes of a profile ---- */

struct naming {
    struct sprof42_name *names; /* by index: the profile's name, or the real one for its hash */
    size_t unnamed;             /* how many are still hashes */
    struct key_table hashes;
    LIST(uint32_t) indices; /* by number in `hashes` */
};

static struct naming naming_of(const struct sprof42_profile *profile) {
    size_t count = sprof42_profile_view(profile).name_count;
    struct naming naming = {.names = LASTING(struct sprof42_name, count)};
    for (uint32_t i = 0; i < count; i++) {
        naming.names[i] = sprof42_profile_name(profile, i);
        if (!naming.names[i].text && key_table_add(&command_pool, &naming.hashes,
                                                   naming.names[i].md5) == naming.indices.count)
            POOL_ADD(&command_pool, naming.indices, i);
    }
    naming.unnamed = naming.indices.count;
    return naming;
}

/* Names the hash of this name, if the profile has it. */
static void naming_offer(void *context, struct sprof42_name name) {
    struct naming *naming = context;
    uint32_t number =
        naming->unnamed ? key_table_find(&naming->hashes, sprof42_name_md5(name)) : SPROF42_NONE;
    if (number >= naming->indices.count || naming->names[naming->indices.items[number]].text)
        return;
    name.text = pool_text(&command_pool, name.text, name.size);
    naming->names[naming->indices.items[number]] = name;
    naming->unnamed--;
}

/* ---- The command ---- */

static int print_functions(const struct request *request, struct printer printer,
                           const struct sprof42_info *info) {
    struct sprof42_view view = sprof42_profile_view(printer.profile);
    size_t count = view.function_count;
    size_t *chosen = request->top ? hottest_first(&view, weights_of(&command_pool, &view))
                                  : LASTING(size_t, count);
    for (size_t i = 0; i < count && !request->top; i++)
        chosen[i] = i;
    if (request->function)
        count = choose_functions(printer.profile, request->function, chosen);
    if (request->top && request->top < count)
        count = (size_t)request->top;
    enum show_form form = request->top ? SHOW_TABLE : SHOW_TEXT;
    if (request->function && !count)
        return complain(EXIT_FAILED,
                        "%s has no top-level function '%s'; names are linkage names, "
                        "--top lists them, and --find also finds inlined ones",
                        request->path, request->function);
    show_bodies(request->json ? SHOW_JSON : form, printer, info, chosen, count);
    return EXIT_DONE;
}

static int print_found(const struct request *request, struct printer printer, struct naming *naming,
                       struct thresholds thresholds) {
    struct finder find = {.printer = printer,
                          .pattern = pattern_of(request->glob),
                          .thresholds = thresholds,
                          .top = request->top ? request->top : DEFAULT_FIND_TOP};
    size_t symbols = sprof42_profile_view(printer.profile).symbol_count;
    for (size_t i = 0; i < symbols; i++)
        naming_offer(naming, sprof42_profile_symbol(printer.profile, i));
    if (!find.pattern.has_wildcards && !find.pattern.is_number)
        naming_offer(naming, sprof42_name_of(request->glob));
    if (find.pattern.has_wildcards && naming->unnamed)
        complain(EXIT_DONE,
                 "warning: wildcards cannot match the %zu name%s known only by MD5; "
                 "--binary or --symbols can name them",
                 naming->unnamed, plural(naming->unnamed));
    find_names(&find);
    (request->json ? find_print_json : find_print_text)(&find);
    if (find.found.count)
        return EXIT_DONE;
    return complain(EXIT_FAILED,
                    "no function, inlinee, call target or listed symbol of %s matches '%s'; "
                    "names are linkage names, and the glob must match the whole name",
                    request->path, request->glob);
}

static int take_names(const struct request *request, struct naming *naming) {
    const char *binary = request->binary;
    struct program_sources sources = {.binaries = {&binary, binary ? 1 : 0, 1},
                                      .symbols = request->symbols};
    struct program *program = NULL;
    int status = program_load(&program, &sources);
    if (!status)
        program_each_name(program, naming_offer, naming);
    program_close(program);
    return status;
}

static int show_profile(const struct request *request, struct sprof42_profile *profile,
                        const struct sprof42_info *info, struct sprof42_options options) {
    struct thresholds thresholds = request->glob ? thresholds_of(profile) : (struct thresholds){0};
    options.tolerance = SPROF42_LOSSY;
    int status = profile_normalize(profile, request->path, &options);
    if (status)
        return status;
    struct naming naming = naming_of(profile);
    struct printer printer = {.stream = stdout,
                              .profile = profile,
                              .style = request->json ? ESCAPE_JSON : ESCAPE_TERMINAL,
                              .names = naming.names};
    if (request->binary || request->symbols)
        status = take_names(request, &naming);
    if (!status)
        status = request->glob ? print_found(request, printer, &naming, thresholds)
                               : print_functions(request, printer, info);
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
    int status = profiles_look_at(&request.path, 1, &options, &info, &profile);
    if (!status)
        status = show_profile(&request, profile, &info, options);
    sprof42_profile_free(profile);
    return status;
}
