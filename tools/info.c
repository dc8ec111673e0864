#include "commands.h"
#include "describe.h"
#include "support/exit.h"
#include "support/findings.h"
#include "support/load.h"
#include "support/options.h"

#include <inttypes.h>

static const char help[] =
    "usage: sprof42 info FILE [--json]\n"
    "Print a profile's format, features, counts and sections, and the releases that read it.\n"
    "\n"
    "  --json                 print one JSON object\n"
    "\n" LIMIT_HELP "\nExample:\n"
    "  sprof42 info app.afdo\n";

enum {
    PROFILES = 32,
    ANY_SECTION = 0
};

static const char *section_name(uint64_t type) {
    static const char *const names[] = {"unknown", "summary",  "names",   "symbols",
                                        "offsets", "metadata", "contexts"};
    return type == PROFILES ? "profiles" : names[type < ARRAY_SIZE(names) ? type : 0];
}

static void print_flags(const struct sprof42_section *section, bool json) {
    static const struct {
        uint64_t type;
        unsigned bit;
        const char *name;
    } flags[] = {
        {ANY_SECTION, 0, "compressed"},
        {ANY_SECTION, 1, "flat"},
        {1, 32, "partial"},
        {1, 33, "contexts"},
        {1, 34, "fs"},
        {1, 36, "preinlined"},
        {1, 37, "vtables"},
        {2, 32, "md5"},
        {2, 33, "fixed-length"},
        {2, 34, "uniq"},
        {4, 32, "ordered"},
        {5, 32, "probes"},
        {5, 33, "attributes"},
    };
    const char *separator = json ? "" : "  ";
    for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
        if ((flags[i].type == ANY_SECTION || flags[i].type == section->type) &&
            section->flags >> flags[i].bit & 1) {
            printf(json ? "%s\"%s\"" : "%s%s", separator, flags[i].name);
            separator = ", ";
        }
    }
}

static void print_counts(const struct sprof42_info *info, bool json) {
    const struct {
        const char *name;
        uint64_t value;
    } counts[] = {
        {"functions", info->functions}, {"inlinees", info->inlinees}, {"depth", info->depth},
        {"records", info->records},     {"targets", info->targets},   {"names", info->names},
        {"symbols", info->symbols},
    };
    for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
        printf(json ? ",\n \"%s\": %" PRIu64 : "%-11s%" PRIu64 "\n", counts[i].name,
               counts[i].value);
    printf(json ? ",\n \"%s\": \"%" PRIu64 "\"" : "%-11s%" PRIu64 "\n", "samples", info->samples);
}

static bool print_readers(const struct sprof42_info *info, bool json) {
    const char *separator = "";
    const struct sprof42_consumer *consumer;
    for (size_t i = 0; (consumer = sprof42_consumer_at(i)); i++) {
        if (sprof42_consumer_reads(consumer, info)) {
            printf(json ? "%s\"%s\"" : "%s%s", separator, consumer->name);
            separator = ", ";
        }
    }
    return *separator;
}

static void print_text(const char *path, const struct sprof42_info *info,
                       const struct sprof42_view *view) {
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
    print_features(stdout, info->features, false);
    putchar('\n');
    print_counts(info, false);
    fputs("readers    ", stdout);
    puts(print_readers(info, false) ? "" : "none");
    if (view->section_count)
        puts("\nsection  type  name          offset        size  flags");
    for (size_t i = 0; i < view->section_count; i++) {
        const struct sprof42_section *section = &view->sections[i];
        printf("%7zu  %4" PRIu64 "  %-8s  %10" PRIu64 "  %10" PRIu64, i, section->type,
               section_name(section->type), section->offset, section->size);
        print_flags(section, false);
        putchar('\n');
    }
}

static void print_json(const char *path, const struct sprof42_info *info,
                       const struct sprof42_view *view) {
    json_string(stdout, "{\"path\": ", path);
    fputs(",\n ", stdout);
    print_json_format(stdout, info);
    json_string(stdout, ",\n \"verdict\": ", verdict_name(info->verdict));
    if (view) {
        fputs(",\n \"features\": [", stdout);
        print_features(stdout, info->features, true);
        putchar(']');
        print_counts(info, true);
        fputs(",\n \"readers\": [", stdout);
        print_readers(info, true);
        fputs("],\n \"sections\": [", stdout);
        for (size_t i = 0; i < view->section_count; i++) {
            const struct sprof42_section *section = &view->sections[i];
            printf("%s\n  {\"type\": %" PRIu64 ", \"name\": \"%s\", \"offset\": %" PRIu64
                   ", \"size\": %" PRIu64 ", \"flags\": [",
                   i ? "," : "", section->type, section_name(section->type), section->offset,
                   section->size);
            print_flags(section, true);
            fputs("]}", stdout);
        }
        putchar(']');
    }
    puts("}");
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
    if (profile)
        view = sprof42_profile_view(profile);
    (json ? print_json : print_text)(path, &info, profile ? &view : NULL);
    sprof42_profile_free(profile);
    return status;
}
