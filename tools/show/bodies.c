/* Prints whole functions. */
#include "show/show.h"

#include "support/findings.h"
#include "support/progress.h"

#include <inttypes.h>

struct show {
    struct printer printer;
    struct json *json;
    struct sprof42_view view;
    const size_t *chosen;
    size_t chosen_count;
    const struct sprof42_instance **open; /* by depth, the bodies around the one being printed */
};

static const struct sprof42_function *chosen_function(const struct show *show, size_t at) {
    return &show->view.functions[show->chosen[at]];
}

/* Visits a function and its inlinees in order, without recursion. */
static void walk(const struct show *show, const struct sprof42_function *function,
                 void (*enter)(const struct show *, const struct sprof42_function *,
                               const struct sprof42_instance *),
                 void (*leave)(const struct show *, const struct sprof42_instance *)) {
    const struct sprof42_instance *top = &show->view.instances[function->instance];
    FOR_EACH_BODY (body, top) {
        show->open[body->depth] = body;
        enter(show, function, body);
        uint32_t next_depth = body + 1 < top + top->extent ? body[1].depth : 0;
        for (uint32_t depth = body->depth + 1; depth-- > next_depth;)
            leave(show, show->open[depth]);
    }
}

/* ---- LLVM's layout ---- */

static void indent(const struct sprof42_instance *instance, int more) {
    printf("%*s", 4 * (int)instance->depth + more, "");
}

static int compare_with_record(const void *key, const void *element) {
    const struct sprof42_record *record = element;
    return location_order(*(const struct sprof42_location *)key, record->location);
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
                instance->vtable_count, sizeof *site, compare_with_record);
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
                       const struct sprof42_instance *instance) {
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

static void text_leave(const struct show *show, const struct sprof42_instance *instance) {
    if (instance->extent > 1) {
        indent(instance, 0);
        puts("}");
    }
    if (!instance->depth)
        return;
    const struct sprof42_instance *caller = show->open[instance->depth - 1];
    const struct sprof42_instance *next = instance + instance->extent;
    if (next == caller + caller->extent || location_order(next->location, instance->location) != 0)
        text_vtables(show, caller, &instance->location);
}

static void show_text(const struct show *show) {
    bool with_progress = progress_suits(stdout);
    for (size_t i = 0; i < show->chosen_count && !ferror(stdout); i++) {
        if (with_progress)
            progress_show("printing", i, show->chosen_count);
        walk(show, chosen_function(show, i), text_enter, text_leave);
    }
}

/* ---- JSON ---- */

static void json_name(const struct show *show, uint32_t name) {
    json_begin_text(show->json, "name");
    print_name(&show->printer, name);
    json_end_text(show->json);
    struct sprof42_name file = sprof42_profile_file(show->printer.profile, name);
    if (file.text)
        json_bytes(show->json, "file", file.text, file.size);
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
                       const struct sprof42_instance *instance) {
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
    uint64_t timestamp =
        sprof42_profile_timestamp(show->printer.profile, (size_t)(function - show->view.functions));
    if (!instance->depth && timestamp)
        json_count(json, "timestamp", timestamp);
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

static void json_leave(const struct show *show, const struct sprof42_instance *instance) {
    (void)instance;
    json_end_array(show->json);
    json_end_object(show->json);
}

static void show_json(const struct show *show, const struct sprof42_info *info) {
    struct json *json = show->json;
    json_object(json, NULL);
    json_format(json, info);
    json_text(json, "verdict", verdict_name(info->verdict));
    json_words(json, "features", feature_names(show->view.features));
    json_array(json, "functions");
    for (size_t i = 0; i < show->chosen_count && !ferror(stdout); i++) {
        json_line(json);
        walk(show, chosen_function(show, i), json_enter, json_leave);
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
        const struct sprof42_function *function = chosen_function(show, i);
        uint64_t total = view->instances[function->instance].total;
        printf("%*" PRIu64 "  %5.1f%%  %*" PRIu64 "  ", width, total,
               total ? 100 * (double)total / sum : 0, width, function->head);
        print_key(&show->printer, view, function);
        putchar('\n');
    }
}

void show_bodies(enum show_form form, struct printer printer, const struct sprof42_info *info,
                 const size_t *chosen, size_t count) {
    struct show show = {
        .printer = printer,
        .json = &(struct json){.stream = stdout},
        .view = sprof42_profile_view(printer.profile),
        .chosen = chosen,
        .chosen_count = count,
        .open = LASTING(const struct sprof42_instance *, (size_t)info->depth + 1),
    };
    if (form == SHOW_JSON)
        show_json(&show, info);
    else if (form == SHOW_TABLE)
        show_table(&show);
    else
        show_text(&show);
}
