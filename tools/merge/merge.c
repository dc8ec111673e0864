#include "support/commands.h"
#include "support/describe.h"
#include "support/lists.h"
#include "support/load.h"
#include "support/progress.h"
#include "support/samples/census.h"
#include "support/trim/writing.h"

#include <inttypes.h>
#include <string.h>

static const char help[] =
    "usage: sprof42 merge FILE... (--to FORMAT | --for RELEASE) [-o OUT] [OPTION]...\n"
    "Add up profiles in any formats: each FILE, then the weighted and listed ones as given.\n"
    "A saturated count, a checksum conflict and inputs from unlike builds are losses.\n"
    "\n"
    "  --weighted-input W,FILE  multiply the counts of FILE by W\n"
    "  --input-files LIST     take inputs from LIST: FILE or W,FILE on each line\n" WRITING_HELP
    "\nExample:\n"
    "  sprof42 merge monday.afdo --weighted-input 3,friday.afdo --to ext103 -o week.afdo\n";

struct source {
    const char *path;
    uint64_t weight;
    struct sprof42_profile *profile; /* from when it is read until it is added */
    uint64_t samples;
};

typedef LIST(struct source) source_list;

static void add_source(void *context, struct weighted_path input) {
    source_list *sources = context;
    struct source source = {pool_text(&command_pool, input.path, input.size), input.weight, NULL,
                            0};
    POOL_ADD(&command_pool, *sources, source);
}

static void add_weighted(source_list *sources, const char *text) {
    struct weighted_path input;
    const char *fault = weighted_path_parse(text, strlen(text), &input);
    if (fault || input.path == text)
        usage_error("--weighted-input '%s': %s", text,
                    fault ? fault : "expected a whole number, a comma and a file");
    add_source(sources, input);
}

static int add_listed(source_list *sources, const char *path) {
    struct input list;
    struct parse_error error;
    int status = input_open(path, 0, &list);
    if (!status && !input_list_parse(list.data, list.size, add_source, sources, &error))
        status = parse_complain(path, &error);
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
        FOR_EACH_BODY (body, &view.instances[view.functions[f].instance]) {
            size += sizeof *body;
            for (uint32_t r = 0; r < body->record_count + body->vtable_count; r++)
                size += sizeof *view.records +
                        view.records[body->first_record + r].target_count * sizeof *view.targets;
        }
    }
    return size;
}

/* ---- Inputs that do not belong together ---- */

static int tell_unlike(const struct sprof42_options *options, const char *path, const char *cause) {
    if (!cause)
        return EXIT_DONE;
    return narrate_loss(options, path, "LOSS-BUILD",
                        pool_format(&command_pool, "it seems to be from another build: %s", cause));
}

/* Compares the input of that number with the earlier ones. Returns an exit status. */
static int judge_build(struct census *census, const struct source *sources, size_t number,
                       const struct sprof42_info *info, const struct sprof42_options *options) {
    if (info->features & SPROF42_HASHED && !census->keying.by_md5)
        census_key_by_md5(census);
    struct survey survey = {.profile = sources[number].profile,
                            .format = info->format,
                            .keying = census->keying,
                            .pool = pool_within(&command_pool)};
    survey_take(&survey);
    struct census_contrast contrast = {0};
    if (number)
        contrast = census_compare(
            census, &survey, number == 1 ? sources[0].path : "the earlier inputs", "this input");
    census_add(census, &survey);
    pool_release(survey.pool);
    int status = tell_unlike(options, sources[number].path, contrast.renamed);
    return exit_worst(status, tell_unlike(options, sources[number].path, contrast.discriminators));
}

static int by_samples(const void *first, const void *second) {
    const struct source *a = first, *b = second;
    return a->samples != b->samples ? ORDER(a->samples, b->samples) : strcmp(a->path, b->path);
}

/* Inputs are often of very different sizes, and only the extremes are worth a word. */
static void warn_of_small_inputs(source_list sources) {
    enum {
        FAR_FEWER = 100 /* times */
    };
    LIST_SORT(sources, by_samples);
    uint64_t median = sources.items[sources.count / 2].samples;
    size_t small = 0;
    while (median >= FAR_FEWER && sources.items[small].samples <= median / FAR_FEWER)
        small++;
    char others[64] = "";
    if (small > 1)
        snprintf(others, sizeof others, " (and %zu more input%s like it)", small - 1,
                 plural(small - 1));
    if (small)
        complain(EXIT_DONE,
                 "warning: %s has far fewer counts in all than most inputs: %" PRIu64
                 " against %" PRIu64 "%s",
                 sources.items[0].path, sources.items[0].samples, median, others);
}

/* ---- Adding up ---- */

/* Adds the profiles of `count` inputs, and frees them. */
static int add_batch(struct sprof42_profile *sum, struct source *sources, size_t count,
                     const struct sprof42_options *options) {
    struct sprof42_addend *addends = LASTING(struct sprof42_addend, count);
    struct narrator *narrators = LASTING(struct narrator, count);
    struct sprof42_options narrated = *options;
    for (size_t i = 0; i < count; i++) {
        narrated = narrate(options, sources[i].path, &narrators[i]);
        addends[i] =
            (struct sprof42_addend){sources[i].profile, sources[i].weight, &narrators[i], false};
    }
    enum sprof42_status status = sprof42_merge_many(sum, addends, count, &narrated);
    for (size_t i = 0; i < count; i++) {
        if (status == SPROF42_REFUSED ? addends[i].refused : status != SPROF42_OK && i == 0)
            complain(EXIT_FAILED, "%s was not merged: %s", sources[i].path,
                     sprof42_status_text(status));
        sprof42_profile_free(sources[i].profile);
        sources[i].profile = NULL;
    }
    return exit_of(status);
}

/* Adding can cost as much as the sum is large, so small inputs wait until together they are a
 * fixed share of it. That keeps the time linear, and what waits small. */
static int add_all(struct sprof42_profile *sum, source_list sources, struct writing *writing) {
    enum {
        SHARE = 16
    };
    int status = EXIT_DONE;
    struct census census = {.keying.seed = writing->options.hash_seed, .is_of_shards = true};
    const char **paths = LASTING(const char *, sources.count);
    for (size_t i = 0; i < sources.count; i++)
        paths[i] = sources.items[i].path;
    struct series *series = series_open(paths, sources.count, &writing->options, EARLY_DECODE);
    uint64_t summed = 0, waiting = 0;
    for (size_t added = 0, read = 1; read <= sources.count && !status; read++) {
        struct source *source = &sources.items[read - 1];
        progress_part(read, sources.count);
        struct sprof42_info info;
        status = writing_load(writing, series_next(series), true, &info, &source->profile);
        if (!status && sources.count > 1)
            status = judge_build(&census, sources.items, read - 1, &info, &writing->options);
        if (status)
            break;
        source->samples = info.samples;
        bool is_last = read == sources.count;
        if (!is_last) {
            waiting += size_of(source->profile);
            if (SHARE * waiting < summed)
                continue;
        }
        status = add_batch(sum, sources.items + added, read - added, &writing->options);
        added = read;
        waiting = 0;
        summed = status || is_last ? 0 : size_of(sum);
    }
    series_close(series);
    progress_part(0, 0);
    for (size_t i = 0; i < sources.count; i++)
        sprof42_profile_free(sources.items[i].profile);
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
    source_list sources = {0}, weighted = {0};
    int status = EXIT_DONE;
    for (int option; (option = option_next(argc, argv, WRITING_LETTERS, table, help)) != -1;) {
        if (option == 'w')
            add_weighted(&weighted, optarg);
        else if (option == 'i')
            status = exit_worst(status, add_listed(&weighted, optarg));
        else
            writing_option(&writing, option);
    }
    writing_settle(&writing);
    for (int i = optind; i < argc; i++) /* the plain files come first, as in LLVM */
        add_source(&sources, (struct weighted_path){1, argv[i], strlen(argv[i])});
    for (size_t i = 0; i < weighted.count; i++)
        POOL_ADD(&command_pool, sources, weighted.items[i]);
    if (status)
        return status;
    if (!sources.count)
        return complain(EXIT_TROUBLE, "expected at least one input; see `sprof42 merge --help`");

    struct sprof42_profile *sum;
    if (sprof42_builder_finish(sprof42_builder_new(&writing.options), &sum) != SPROF42_OK)
        return complain(EXIT_NO_VERDICT, "out of memory");
    narration_hold();
    status = add_all(sum, sources, &writing);
    if (!status) {
        warn_of_small_inputs(sources);
        status = writing_run(&writing, &sum, "the merged profile");
    }
    narration_settle(status == EXIT_DONE);
    sprof42_profile_free(sum);
    return status;
}
