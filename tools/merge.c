#include "commands.h"
#include "drift/builds.h"
#include "support/exit.h"
#include "support/lists.h"
#include "support/load.h"
#include "support/progress.h"
#include "writing.h"

#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: sprof42 merge FILE... (--to FORMAT | --for RELEASE) [-o OUT] [OPTION]...\n"
    "Add up profiles in any formats: each FILE, then the weighted and listed ones as given.\n"
    "A saturated count or a checksum conflict is a loss. Inputs from unlike builds get a warning.\n"
    "\n"
    "  --weighted-input W,FILE  multiply the counts of FILE by W\n"
    "  --input-files LIST     take inputs from LIST: FILE or W,FILE on each line\n" WRITING_HELP
    "\nExample:\n"
    "  sprof42 merge monday.afdo --weighted-input 3,friday.afdo --to ext103 -o week.afdo\n";

struct sources {
    struct source {
        char *path;
        uint64_t weight;
        struct sprof42_profile *profile; /* from when it is read until it is added */
    } * items;
    size_t count, capacity;
    size_t first_file; /* the files were added last, and are merged first, as LLVM does */
};

static struct source *in_turn(const struct sources *sources, size_t turn) {
    return &sources->items[(sources->first_file + turn) % sources->count];
}

static void add_source(void *context, struct weighted_path input) {
    struct sources *sources = context;
    if (sources->count == sources->capacity) {
        sources->capacity = 2 * sources->capacity + 16;
        sources->items =
            must_have(reallocarray(sources->items, sources->capacity, sizeof *sources->items));
    }
    sources->items[sources->count++] =
        (struct source){must_have(strndup(input.path, input.size)), input.weight, NULL};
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

/* About how many bytes the profile holds, and at least 1. */
static uint64_t size_of(const struct sprof42_profile *profile) {
    struct sprof42_view view = sprof42_profile_view(profile);
    uint64_t size = 1;
    for (uint32_t i = 0; i < view.name_count; i++)
        size += sizeof(struct sprof42_name) + sprof42_profile_name(profile, i).size;
    for (size_t i = 0; i < view.symbol_count; i++)
        size += sizeof(struct sprof42_name) + sprof42_profile_symbol(profile, i).size;
    for (size_t f = 0; f < view.function_count; f++) {
        size_t frames;
        sprof42_profile_frames(profile, view.functions[f].context, &frames);
        size += frames * sizeof(struct sprof42_frame);
        const struct sprof42_instance *top = &view.instances[view.functions[f].instance];
        for (const struct sprof42_instance *body = top; body < top + top->extent; body++) {
            size += sizeof *body;
            for (uint32_t r = 0; r < body->record_count + body->vtable_count; r++)
                size += sizeof *view.records +
                        view.records[body->first_record + r].target_count * sizeof *view.targets;
        }
    }
    return size;
}

/* Adds the `count` inputs from turn `first` on, and frees them. */
static int add_batch(struct sprof42_profile *sum, const struct sources *sources, size_t first,
                     size_t count, const struct sprof42_options *options) {
    struct sprof42_addend *addends = must_allocate(count, sizeof *addends);
    struct narrator *narrators = must_allocate(count, sizeof *narrators);
    struct sprof42_options narrated = *options;
    for (size_t i = 0; i < count; i++) {
        const struct source *source = in_turn(sources, first + i);
        narrated = narrate(options, source->path, &narrators[i]);
        addends[i] = (struct sprof42_addend){source->profile, source->weight, &narrators[i], false};
    }
    enum sprof42_status status = sprof42_merge_many(sum, addends, count, &narrated);
    for (size_t i = 0; i < count; i++) {
        struct source *source = in_turn(sources, first + i);
        if (status == SPROF42_REFUSED ? addends[i].refused : status != SPROF42_OK && i == 0)
            complain(EXIT_FAILED, "%s was not merged: %s", source->path,
                     sprof42_status_text(status));
        sprof42_profile_free(source->profile);
        source->profile = NULL;
    }
    free(narrators);
    free(addends);
    return exit_of(status);
}

/* Adding can cost as much as the sum is large, so small inputs wait until together they are a
 * fixed share of it. That keeps the time linear, and what waits small. */
static int merge_all(const struct sources *sources, const struct writing *writing) {
    enum {
        SHARE = 16
    };
    struct sprof42_profile *sum;
    if (sprof42_builder_finish(sprof42_builder_new(&writing->options), &sum) != SPROF42_OK)
        return complain(EXIT_NO_VERDICT, "out of memory");
    int status = EXIT_DONE;
    struct builds builds = {.by_md5 = writing->flags & SPROF42_ENCODE_MD5};
    uint64_t summed = 0, waiting = 0;
    for (size_t added = 0, read = 1; read <= sources->count && !status; read++) {
        struct source *source = in_turn(sources, read - 1);
        progress_part(read, sources->count);
        struct sprof42_info info;
        status = profile_load(source->path, &writing->options, &info, &source->profile);
        if (status)
            break;
        if (sources->count > 1)
            builds_add(&builds, source->path, source->profile, &info);
        waiting += size_of(source->profile);
        if (SHARE * waiting < summed && read < sources->count)
            continue;
        status = add_batch(sum, sources, added, read - added, &writing->options);
        added = read;
        waiting = 0;
        summed = status ? 0 : size_of(sum);
    }
    progress_part(0, 0);
    builds_end(&builds);
    if (!status)
        status = writing_run(writing, &sum, "the merged profile");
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
    /* Static, so that what they hold stays reachable when a usage error exits. */
    static struct writing writing;
    static struct sources sources;
    writing = writing_default();
    int status = EXIT_DONE;
    for (int option; (option = option_next(argc, argv, WRITING_LETTERS, table, help)) != -1;) {
        if (option == 'w')
            add_weighted(&sources, optarg);
        else if (option == 'i')
            status = exit_worst(status, add_listed(&sources, optarg));
        else
            writing_option(&writing, option);
    }
    writing_settle(&writing);
    sources.first_file = sources.count;
    for (int i = optind; i < argc; i++)
        add_source(&sources, (struct weighted_path){1, argv[i], strlen(argv[i])});

    if (!status && !sources.count)
        status = complain(EXIT_TROUBLE, "expected at least one input; see `sprof42 merge --help`");
    narration_hold();
    if (!status)
        status = merge_all(&sources, &writing);
    narration_settle(status == EXIT_DONE);
    for (size_t i = 0; i < sources.count; i++) {
        free(sources.items[i].path);
        sprof42_profile_free(sources.items[i].profile);
    }
    free(sources.items);
    writing_free(&writing);
    return status;
}
