#include "commands.h"
#include "describe.h"
#include "samples/thresholds.h"
#include "support/exit.h"
#include "support/findings.h"
#include "support/load.h"
#include "support/options.h"

#include <inttypes.h>

static const char help[] =
    "usage: sprof42 info FILE [--json]\n"
    "Print a profile's format, features, counts and sections, the counts that LLVM takes as hot\n"
    "and as cold, and the releases that read it.\n"
    "\n"
    "  --json                 print one JSON object\n"
    "\n" LIMIT_HELP "\nExample:\n"
    "  sprof42 info app.afdo\n";

struct count {
    const char *name;
    uint64_t value;
};

enum {
    COUNTS = 7,
    FLAG_BITS = 64
};

static struct count count_at(const struct sprof42_info *info, size_t index) {
    const struct count counts[COUNTS] = {
        {"functions", info->functions}, {"inlinees", info->inlinees}, {"depth", info->depth},
        {"records", info->records},     {"targets", info->targets},   {"names", info->names},
        {"symbols", info->symbols},
    };
    return counts[index];
}

static const char *section_name(const struct sprof42_section *section) {
    const char *name = sprof42_section_name(section->type);
    return name ? name : "unknown";
}

/* NULL if that bit is clear, or is no flag of this type of section. */
static const char *flag_name(const struct sprof42_section *section, unsigned bit) {
    return sprof42_section_flag_name(section->type, section->flags & UINT64_C(1) << bit);
}

static void print_readers(const struct sprof42_info *info) {
    const char *separator = "";
    const struct sprof42_consumer *consumer;
    fputs("readers    ", stdout);
    for (size_t i = 0; (consumer = sprof42_consumer_at(i)); i++) {
        if (sprof42_consumer_reads(consumer, info)) {
            printf("%s%s", separator, consumer->name);
            separator = ", ";
        }
    }
    puts(*separator ? "" : "none");
}

static void print_section(size_t index, const struct sprof42_section *section) {
    const char *separator = "  ";
    printf("%7zu  %4" PRIu64 "  %-8s  %10" PRIu64 "  %10" PRIu64, index, section->type,
           section_name(section), section->offset, section->size);
    for (unsigned bit = 0; bit < FLAG_BITS; bit++) {
        if (flag_name(section, bit)) {
            printf("%s%s", separator, flag_name(section, bit));
            separator = ", ";
        }
    }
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
    fputs(info->features ? "features   " : "features   none", stdout);
    print_features(stdout, info->features);
    putchar('\n');
    for (size_t i = 0; i < COUNTS; i++)
        printf("%-11s%" PRIu64 "\n", count_at(info, i).name, count_at(info, i).value);
    printf("samples    %" PRIu64 "\n", info->samples);
    fputs("thresholds ", stdout);
    thresholds_print(stdout, thresholds);
    putchar('\n');
    print_readers(info);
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
    json_array(json, "flags");
    for (unsigned bit = 0; bit < FLAG_BITS; bit++)
        if (flag_name(section, bit))
            json_text(json, NULL, flag_name(section, bit));
    json_end_array(json);
    json_end_object(json);
}

static void json_content(struct json *json, const struct sprof42_info *info,
                         const struct sprof42_view *view, struct thresholds thresholds) {
    json_line(json);
    json_features(json, "features", info->features);
    json_line(json);
    for (size_t i = 0; i < COUNTS; i++)
        json_number(json, count_at(info, i).name, count_at(info, i).value);
    json_count(json, "samples", info->samples);
    thresholds_json(json, thresholds);
    json_line(json);
    json_array(json, "readers");
    const struct sprof42_consumer *consumer;
    for (size_t i = 0; (consumer = sprof42_consumer_at(i)); i++)
        if (sprof42_consumer_reads(consumer, info))
            json_text(json, NULL, consumer->name);
    json_end_array(json);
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
    int status = profile_load_any(path, &options, &info, &profile);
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
