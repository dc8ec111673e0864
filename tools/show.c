#include "commands.h"
#include "describe.h"
#include "support/exit.h"
#include "support/findings.h"
#include "support/load.h"
#include "support/options.h"
#include "support/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: sprof42 show FILE [--function NAME] [--top N] [--json]\n"
    "Print the samples, hottest function first, as `llvm-profdata show` does.\n"
    "\n"
    "  --function NAME        only this top-level function, or context such as 'main:3 @ foo'\n"
    "  --top N                only the N hottest, as a table unless with --json\n"
    "  --json                 print one JSON object\n"
    "\n" LIMIT_HELP "\nExample:\n"
    "  sprof42 show app.afdo --top 10\n";

struct show {
    struct printer printer;
    struct json *json;
    struct sprof42_view view;
    struct sprof42_function *chosen;
    size_t chosen_count;
    uint32_t *open; /* by depth, the instances around the one being printed */
};

/* Visits a function and its inlinees in order, without recursion. */
static void walk(const struct show *show, const struct sprof42_function *function,
                 void (*enter)(const struct show *, const struct sprof42_function *, uint32_t),
                 void (*leave)(const struct show *, uint32_t)) {
    const struct sprof42_instance *instances = show->view.instances;
    uint32_t end = function->instance + instances[function->instance].extent;
    for (uint32_t i = function->instance; i < end; i++) {
        show->open[instances[i].depth] = i;
        enter(show, function, i);
        uint32_t next_depth = i + 1 < end ? instances[i + 1].depth : 0;
        for (uint32_t depth = instances[i].depth + 1; depth-- > next_depth;)
            leave(show, show->open[depth]);
    }
}

/* The next inlinee of the same caller, or NULL. */
static const struct sprof42_instance *next_sibling(const struct show *show, uint32_t index) {
    const struct sprof42_instance *instances = show->view.instances;
    if (!instances[index].depth)
        return NULL;
    uint32_t caller = show->open[instances[index].depth - 1];
    uint32_t next = index + instances[index].extent;
    return next < caller + instances[caller].extent ? &instances[next] : NULL;
}

/* ---- LLVM's layout ---- */

static void indent(const struct sprof42_instance *instance, int more) {
    printf("%*s", 4 * (int)instance->depth + more, "");
}

static int compare_locations(const void *key, const void *element) {
    const struct sprof42_location *a = key;
    const struct sprof42_location *b = element; /* a record starts with its location */
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->discriminator > b->discriminator) - (a->discriminator < b->discriminator);
}

static void text_targets(const struct show *show, const struct sprof42_record *record) {
    for (uint32_t i = 0; i < record->target_count; i++) {
        const struct sprof42_target *target = &show->view.targets[record->first_target + i];
        putchar(' ');
        print_name(&show->printer, target->name);
        printf(":%" PRIu64, target->count);
    }
}

static void text_vtables(const struct show *show, const struct sprof42_instance *instance,
                         const struct sprof42_location *location) {
    if (!instance->vtable_count)
        return;
    const struct sprof42_record *site =
        bsearch(location, &show->view.records[instance->first_record + instance->record_count],
                instance->vtable_count, sizeof *site, compare_locations);
    if (!site)
        return;
    indent(instance, 2); /* LLVM indents even when it then has nothing to print */
    if (!site->target_count)
        return;
    print_location(stdout, *location);
    fputs(": vtables:", stdout);
    text_targets(show, site);
    puts(" ");
}

static void text_records(const struct show *show, const struct sprof42_instance *instance) {
    indent(instance, 0);
    if (!instance->record_count) {
        puts("No samples collected in the function's body");
        return;
    }
    puts("Samples collected in the function's body {");
    for (uint32_t i = 0; i < instance->record_count; i++) {
        const struct sprof42_record *record = &show->view.records[instance->first_record + i];
        indent(instance, 2);
        print_location(stdout, record->location);
        printf(": %" PRIu64 "%s", record->count, record->target_count ? ", calls:" : "");
        text_targets(show, record);
        putchar('\n');
        text_vtables(show, instance, &record->location);
    }
    indent(instance, 0);
    puts("}");
}

static void text_enter(const struct show *show, const struct sprof42_function *function,
                       uint32_t index) {
    const struct sprof42_instance *instance = &show->view.instances[index];
    if (instance->depth) {
        indent(instance, -2);
        print_location(stdout, instance->location);
        fputs(": inlined callee: ", stdout);
        print_name(&show->printer, instance->name);
    } else {
        fputs("Function: ", stdout);
        print_key(&show->printer, &show->view, function);
    }
    fputs(": ", stdout);
    if (instance->checksum)
        printf("CFG checksum %" PRIu64 "\n", instance->checksum);
    printf("%" PRIu64 ", %" PRIu64 ", %" PRIu32 " sampled lines\n", instance->total,
           instance->depth ? 0 : function->head, instance->record_count);
    text_records(show, instance);
    indent(instance, 0);
    puts(instance->extent > 1 ? "Samples collected in inlined callsites {"
                              : "No inlined callsites in this function");
}

static void text_leave(const struct show *show, uint32_t index) {
    const struct sprof42_instance *instance = &show->view.instances[index];
    if (instance->extent > 1) {
        indent(instance, 0);
        puts("}");
    }
    const struct sprof42_instance *next = next_sibling(show, index);
    if (instance->depth && (!next || compare_locations(&next->location, &instance->location) != 0))
        text_vtables(show, &show->view.instances[show->open[instance->depth - 1]],
                     &instance->location);
}

static void show_text(const struct show *show) {
    bool with_progress = progress_suits(stdout);
    for (size_t i = 0; i < show->chosen_count && !ferror(stdout); i++) {
        if (with_progress)
            progress_show("printing", i, show->chosen_count);
        walk(show, &show->chosen[i], text_enter, text_leave);
    }
}

/* ---- JSON ---- */

static void json_name(const struct show *show, uint32_t name) {
    json_begin_text(show->json, "name");
    print_name(&show->printer, name);
    json_end_text(show->json);
}

static void json_records(const struct show *show, const char *key, uint32_t first, uint32_t count,
                         bool with_counts) {
    struct json *json = show->json;
    json_array(json, key);
    for (uint32_t i = 0; i < count; i++) {
        const struct sprof42_record *record = &show->view.records[first + i];
        json_object(json, NULL);
        json_location(json, record->location);
        if (with_counts)
            json_count(json, "count", record->count);
        json_array(json, "targets");
        for (uint32_t j = 0; j < record->target_count; j++) {
            const struct sprof42_target *target = &show->view.targets[record->first_target + j];
            json_object(json, NULL);
            json_name(show, target->name);
            json_count(json, "count", target->count);
            json_end_object(json);
        }
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void json_enter(const struct show *show, const struct sprof42_function *function,
                       uint32_t index) {
    const struct sprof42_instance *instance = &show->view.instances[index];
    struct json *json = show->json;
    json_object(json, NULL);
    if (instance->depth)
        json_location(json, instance->location);
    json_name(show, instance->name);
    if (!instance->depth && function->context != SPROF42_NONE) {
        json_begin_text(json, "context");
        print_key(&show->printer, &show->view, function);
        json_end_text(json);
    }
    json_count(json, "total", instance->total);
    if (!instance->depth)
        json_count(json, "head", function->head);
    if (instance->checksum)
        json_count(json, "checksum", instance->checksum);
    if (instance->attributes)
        json_number(json, "attributes", instance->attributes);
    json_records(show, "records", instance->first_record, instance->record_count, true);
    if (instance->vtable_count)
        json_records(show, "vtables", instance->first_record + instance->record_count,
                     instance->vtable_count, false);
    json_array(json, "inlinees");
}

static void json_leave(const struct show *show, uint32_t index) {
    (void)index;
    json_end_array(show->json);
    json_end_object(show->json);
}

static void show_json(const struct show *show, const struct sprof42_info *info) {
    struct json *json = show->json;
    json_object(json, NULL);
    json_format(json, info);
    json_text(json, "verdict", verdict_name(info->verdict));
    json_features(json, "features", show->view.features);
    json_array(json, "functions");
    for (size_t i = 0; i < show->chosen_count && !ferror(stdout); i++) {
        json_line(json);
        walk(show, &show->chosen[i], json_enter, json_leave);
    }
    json_line(json);
    json_end_array(json);
    json_end_object(json);
}

/* ---- The hottest functions ---- */

static void show_table(const struct show *show) {
    const struct sprof42_view *view = &show->view;
    double sum = 0;
    uint64_t widest = 10000; /* as wide as the headings */
    for (size_t i = 0; i < view->function_count; i++) {
        uint64_t total = view->instances[view->functions[i].instance].total;
        sum += (double)total;
        widest = total > widest ? total : widest;
        widest = view->functions[i].head > widest ? view->functions[i].head : widest;
    }
    int width = snprintf(NULL, 0, "%" PRIu64, widest);
    printf("%*s   share  %*s  function\n", width, "total", width, "head");
    for (size_t i = 0; i < show->chosen_count; i++) {
        const struct sprof42_function *function = &show->chosen[i];
        uint64_t total = view->instances[function->instance].total;
        printf("%*" PRIu64 "  %5.1f%%  %*" PRIu64 "  ", width, total,
               total ? 100 * (double)total / sum : 0, width, function->head);
        print_key(&show->printer, view, function);
        putchar('\n');
    }
}

/* ---- Choosing functions ---- */

/* A hashed name answers to the real name, and any name to its hash in decimal. */
static bool name_is(const struct show *show, uint32_t index, const char *text, size_t size) {
    struct sprof42_name name = sprof42_profile_name(show->printer.profile, index);
    if (name.text && name.size == size && memcmp(name.text, text, size) == 0)
        return true;
    if (size && strspn(text, "0123456789") == size &&
        strtoull(text, NULL, 10) == sprof42_name_md5(name))
        return true;
    return !name.text && name.md5 == sprof42_name_md5((struct sprof42_name){text, size, 0});
}

/* Whether `text` is the context as print_key() spells it, in brackets or not. */
static bool context_is(const struct show *show, uint32_t context, const char *text) {
    size_t count, size = strlen(text);
    const struct sprof42_frame *frames =
        sprof42_profile_frames(show->printer.profile, context, &count);
    const char *end = text + size;
    if (size >= 2 && text[0] == '[' && end[-1] == ']')
        text++, end--;
    for (size_t i = 0; i + 1 < count; i++) {
        const char *colon = strchr(text, ':');
        if (!colon || !name_is(show, frames[i].name, text, (size_t)(colon - text)))
            return false;
        char *rest;
        unsigned long line = strtoul(colon + 1, &rest, 10);
        unsigned long discriminator = *rest == '.' ? strtoul(rest + 1, &rest, 10) : 0;
        if (line != frames[i].location.line || discriminator != frames[i].location.discriminator ||
            strncmp(rest, " @ ", 3) != 0)
            return false;
        text = rest + 3;
    }
    return name_is(show, frames[count - 1].name, text, (size_t)(end - text));
}

static int choose(struct show *show, const char *path, const char *wanted, uint64_t top) {
    const struct sprof42_view *view = &show->view;
    for (size_t i = 0; i < view->function_count && (!top || show->chosen_count < top); i++) {
        const struct sprof42_function *function = &view->functions[i];
        if (!wanted ||
            name_is(show, view->instances[function->instance].name, wanted, strlen(wanted)) ||
            (function->context != SPROF42_NONE && context_is(show, function->context, wanted)))
            show->chosen[show->chosen_count++] = *function;
    }
    if (wanted && !show->chosen_count)
        return complain(EXIT_FAILED,
                        "%s has no top-level function '%s'; names are linkage names, "
                        "and --top lists them",
                        path, wanted);
    return EXIT_DONE;
}

static int show_profile(const char *path, const struct sprof42_profile *profile,
                        const struct sprof42_info *info, const char *wanted, uint64_t top,
                        bool json) {
    struct show show = {
        .printer = {.stream = stdout,
                    .profile = profile,
                    .style = json ? ESCAPE_JSON : ESCAPE_TERMINAL},
        .json = &(struct json){.stream = stdout},
        .view = sprof42_profile_view(profile),
        .open = must_allocate((size_t)info->depth + 1, sizeof *show.open),
    };
    show.chosen = must_allocate(show.view.function_count, sizeof *show.chosen);
    int status = choose(&show, path, wanted, top);
    if (!status && json)
        show_json(&show, info);
    else if (!status)
        (top ? show_table : show_text)(&show);
    free(show.chosen);
    free(show.open);
    return status;
}

int command_show(int argc, char **argv) {
    static const struct option table[] = {
        {"function", required_argument, NULL, 'f'},
        {"top", required_argument, NULL, 't'},
        {"json", no_argument, NULL, 'j'},
        LIMIT_OPTIONS,
        OPTIONS_END,
    };
    struct sprof42_options options = options_default();
    const char *wanted = NULL;
    uint64_t top = 0;
    bool json = false;
    for (int option; (option = option_next(argc, argv, "", table, help)) != -1;) {
        if (option == 'f')
            wanted = optarg;
        else if (option == 't')
            top = option_number("--top", optarg, 1, UINT64_MAX);
        else if (!option_limit(option, &options))
            json = true;
    }
    const char *path = *option_operands(argc, argv, 1, "one FILE");

    struct sprof42_info info;
    struct sprof42_profile *profile;
    int exit_status = profile_load_any(path, &options, &info, &profile);
    if (exit_status)
        return exit_status;
    struct narrator narrator;
    options.tolerance = SPROF42_LOSSY;
    options = narrate(&options, path, &narrator);
    narrator.only_looking = true;
    enum sprof42_status status = sprof42_normalize(profile, &options);
    progress_clear();
    exit_status = status == SPROF42_OK
                      ? show_profile(path, profile, &info, wanted, top, json)
                      : complain(exit_of(status), "%s: %s", path, sprof42_status_text(status));
    sprof42_profile_free(profile);
    return exit_status;
}
