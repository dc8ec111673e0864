#include "support/commands.h"
#include "support/describe.h"
#include "support/exit.h"
#include "support/findings.h"
#include "support/load.h"
#include "support/options.h"
#include "support/samples/thresholds.h"

#include <inttypes.h>

static const char help[] =
    "usage: sprof42 info FILE [--json]\n"
    "Print a profile's format, features, sizes and sections, the counts that LLVM takes as hot\n"
    "and as cold, and the releases that read it.\n"
    "\n"
    "  --json                 print one JSON object\n"
    "\n" LIMIT_HELP "\nExample:\n"
    "  sprof42 info app.afdo\n";

/* The numbers of items: as lines, or with `json` as its members. */
static void print_sizes(const struct sprof42_info *info, struct json *json) {
    const struct {
        const char *name;
        uint64_t value;
    } sizes[] = {
        {"functions", info->functions}, {"inlinees", info->inlinees}, {"depth", info->depth},
        {"records", info->records},     {"targets", info->targets},   {"names", info->names},
        {"symbols", info->symbols},
    };
    for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
        if (json)
            json_number(json, sizes[i].name, sizes[i].value);
        else
            printf("%-11s%" PRIu64 "\n", sizes[i].name, sizes[i].value);
    }
}

static const char *section_name(const struct sprof42_section *section) {
    const char *name = sprof42_section_name(section->type);
    return name ? name : "unknown";
}

/* Of the bits that are set, and are flags of this type of section. */
static word_list flag_names(const struct sprof42_section *section) {
    word_list names = {0};
    for (uint64_t bit = 1; bit; bit <<= 1) {
        const char *name = sprof42_section_flag_name(section->type, section->flags & bit);
        if (name)
            POOL_ADD(&command_pool, names, name);
    }
    return names;
}

static word_list reader_names(const struct sprof42_info *info) {
    word_list names = {0};
    const struct sprof42_consumer *consumer;
    for (size_t i = 0; (consumer = sprof42_consumer_at(i)); i++)
        if (sprof42_consumer_reads(consumer, info))
            POOL_ADD(&command_pool, names, consumer->name);
    return names;
}

static void print_line(const char *label, word_list words) {
    printf("%-11s", label);
    print_words(stdout, words);
    puts(words.count ? "" : "none");
}

static void print_section(size_t index, const struct sprof42_section *section) {
    word_list flags = flag_names(section);
    printf("%7zu  %4" PRIu64 "  %-8s  %10" PRIu64 "  %10" PRIu64 "%s", index, section->type,
           section_name(section), section->offset, section->size, flags.count ? "  " : "");
    print_words(stdout, flags);
    putchar('\n');
}

static void print_text(const char *path, const struct sprof42_info *info,
                       const struct sprof42_view *view, struct thresholds thresholds) {
    const struct sprof42_format_facts *format = sprof42_format_facts(info->format);
    fputs("file       ", stdout);
    escape_string(stdout, ESCAPE_TERMINAL, path);
    printf("\nformat     %s (%s)\n", format->name, format->title);
    if (info->format == SPROF42_GCOV704)
        puts("version    *704");
    else if (info->version)
        printf("version    %" PRIu64 "\n", info->version);
    printf("verdict    %s\n", verdict_name(info->verdict));
    if (!view)
        return;
    print_line("features", feature_names(info->features));
    print_sizes(info, NULL);
    printf("count sum  %" PRIu64 "\n", info->samples);
    fputs("thresholds ", stdout);
    thresholds_print(stdout, thresholds);
    putchar('\n');
    print_line("readers", reader_names(info));
    if (view->section_count)
        puts("\nsection  type  name          offset        size  flags");
    for (size_t i = 0; i < view->section_count; i++)
        print_section(i, &view->sections[i]);
}

static void json_section(struct json *json, const struct sprof42_section *section) {
    json_object(json, NULL);
    json_number(json, "type", section->type);
    json_text(json, "name", section_name(section));
    json_number(json, "offset", section->offset);
    json_number(json, "size", section->size);
    json_words(json, "flags", flag_names(section));
    json_end_object(json);
}

static void json_content(struct json *json, const struct sprof42_info *info,
                         const struct sprof42_view *view, struct thresholds thresholds) {
    json_line(json);
    json_words(json, "features", feature_names(info->features));
    json_line(json);
    print_sizes(info, json);
    json_count(json, "samples", info->samples);
    thresholds_json(json, thresholds);
    json_line(json);
    json_words(json, "readers", reader_names(info));
    json_line(json);
    json_array(json, "sections");
    for (size_t i = 0; i < view->section_count; i++) {
        json_line(json);
        json_section(json, &view->sections[i]);
    }
    json_end_array(json);
}

static void print_json(const char *path, const struct sprof42_info *info,
                       const struct sprof42_view *view, struct thresholds thresholds) {
    struct json json = {.stream = stdout};
    json_object(&json, NULL);
    json_text(&json, "path", path);
    json_format(&json, info);
    json_text(&json, "verdict", verdict_name(info->verdict));
    if (view)
        json_content(&json, info, view, thresholds);
    json_end_object(&json);
}

int command_info(int argc, char **argv) {
    static const struct option table[] = {
        {"json", no_argument, NULL, 'j'}, LIMIT_OPTIONS, OPTIONS_END};
    struct sprof42_options options = options_default();
    bool json = false;
    for (int option; (option = option_next(argc, argv, "", table, help)) != -1;)
        json |= !option_limit(option, &options);
    const char *path = *option_operands(argc, argv, 1, "one FILE");

    struct sprof42_info info;
    struct sprof42_profile *profile;
    int status = profiles_look_at(&path, 1, &options, &info, &profile);
    if (status == EXIT_TROUBLE)
        return status;
    /* Of a file that cannot be decoded, the format and version are still worth knowing. */
    struct sprof42_view view;
    struct thresholds thresholds = {0};
    if (profile) {
        thresholds = thresholds_of(profile);
        view = sprof42_profile_view(profile);
    }
    (json ? print_json : print_text)(path, &info, profile ? &view : NULL, thresholds);
    sprof42_profile_free(profile);
    return status;
}
