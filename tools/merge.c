#include "commands.h"
#include "support/exit.h"
#include "support/lists.h"
#include "support/load.h"
#include "support/progress.h"
#include "writing.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: sprof42 merge FILE... --to FORMAT [-o OUT] [OPTION]...\n"
    "Add up profiles in any formats: each FILE, then the weighted and listed ones as given.\n"
    "A saturated count or a checksum conflict is a loss.\n"
    "\n"
    "  --weighted-input W,FILE  multiply the counts of FILE by W\n"
    "  --input-files LIST     take inputs from LIST: FILE or W,FILE on each line\n" WRITING_HELP
    "\nExample:\n"
    "  sprof42 merge monday.afdo --weighted-input 3,friday.afdo --to ext103 -o week.afdo\n";

struct sources {
    struct source {
        char *path;
        uint64_t weight;
    } * items;
    size_t count, capacity;
};

static void add_source(void *context, struct weighted_path input) {
    struct sources *sources = context;
    if (sources->count == sources->capacity) {
        sources->capacity = 2 * sources->capacity + 16;
        sources->items =
            must_have(reallocarray(sources->items, sources->capacity, sizeof *sources->items));
    }
    sources->items[sources->count++] =
        (struct source){must_have(strndup(input.path, input.size)), input.weight};
}

static void add_weighted(struct sources *sources, const char *text) {
    struct weighted_path input;
    const char *fault = weighted_path_parse(text, strlen(text), &input);
    if (fault || input.path == text)
        usage_error("--weighted-input '%s': %s", text,
                    fault ? fault : "expected a whole number, a comma and a file");
    add_source(sources, input);
}

static int add_listed(struct sources *sources, const char *path) {
    struct input list;
    struct parse_error error;
    int status = input_open(path, 0, &list);
    if (!status && !input_list_parse(list.data, list.size, add_source, sources, &error))
        status = complain(EXIT_TROUBLE, "%s:%zu: %s", path, error.place, error.message);
    input_close(&list);
    return status;
}

/* Only one input is in memory at a time. */
static int add_profile(struct sprof42_profile *sum, const struct source *source,
                       const struct sprof42_options *options) {
    struct sprof42_profile *profile;
    int exit_status = profile_load(source->path, options, NULL, &profile);
    if (exit_status)
        return exit_status;
    struct narrator narrator;
    struct sprof42_options narrated = narrate(options, source->path, &narrator);
    enum sprof42_status status = sprof42_merge(sum, profile, source->weight, &narrated);
    sprof42_profile_free(profile);
    if (status == SPROF42_OK)
        return EXIT_DONE;
    return complain(exit_of(status), "%s was not merged: %s", source->path,
                    sprof42_status_text(status));
}

/* The files were added last, from index `first`, and are merged first, as LLVM does. */
static int merge_all(const struct sources *sources, size_t first, const struct writing *writing) {
    struct sprof42_profile *sum;
    if (sprof42_builder_finish(sprof42_builder_new(&writing->options), &sum) != SPROF42_OK)
        return complain(EXIT_NO_VERDICT, "out of memory");
    int status = EXIT_DONE;
    for (size_t i = 0; i < sources->count && !status; i++) {
        progress_part(i + 1, sources->count);
        status = add_profile(sum, &sources->items[(first + i) % sources->count], &writing->options);
    }
    progress_part(0, 0);
    if (!status)
        status = writing_run(writing, sum, "the merged profile");
    sprof42_profile_free(sum);
    return status;
}

int command_merge(int argc, char **argv) {
    static const struct option table[] = {
        {"weighted-input", required_argument, NULL, 'w'},
        {"input-files", required_argument, NULL, 'i'},
        WRITING_OPTIONS,
        OPTIONS_END,
    };
    struct writing writing = writing_default();
    struct sources sources = {0};
    int status = EXIT_DONE;
    for (int option; (option = option_next(argc, argv, WRITING_LETTERS, table, help)) != -1;) {
        if (option == 'w')
            add_weighted(&sources, optarg);
        else if (option == 'i')
            status = exit_worst(status, add_listed(&sources, optarg));
        else
            writing_option(&writing, option);
    }
    writing_validate(&writing);
    size_t first_file = sources.count;
    for (int i = optind; i < argc; i++)
        add_source(&sources, (struct weighted_path){1, argv[i], strlen(argv[i])});

    if (!status && !sources.count)
        status = complain(EXIT_TROUBLE, "expected at least one input; see `sprof42 merge --help`");
    if (!status)
        status = merge_all(&sources, first_file, &writing);
    for (size_t i = 0; i < sources.count; i++)
        free(sources.items[i].path);
    free(sources.items);
    return status;
}
