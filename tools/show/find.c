#include "show/find.h"

#include "show/search.h"

#include <inttypes.h>

struct finder {
    const struct find_request *request;
    struct printer printer;
    struct search search;
};

static size_t shown(const struct finder *finder, size_t count) {
    return count < finder->request->top ? count : (size_t)finder->request->top;
}

static double share(const struct finder *finder, double samples) {
    return percentage(samples, finder->search.weights.total);
}

static void print_found_name(const struct finder *finder, const struct found *found) {
    struct printer printer = finder->printer;
    printer.names = &found->name;
    print_name(&printer, 0);
}

/* The chain from the top-level function down to the place's body: "main:3 > foo". */
static void print_chain(const struct finder *finder, const struct place *place) {
    const struct sprof42_instance *instances = finder->search.view.instances;
    uint32_t depth = instances[place->instance].depth;
    uint32_t *chain = must_allocate(depth, sizeof *chain);
    for (uint32_t i = depth, at = place->instance; i-- > 0; at = finder->search.callers[at])
        chain[i] = at;
    print_key(&finder->printer, &finder->search.view, place->function);
    for (uint32_t i = 0; i < depth; i++) {
        putchar(':');
        print_location(stdout, instances[chain[i]].location);
        fputs(" > ", stdout);
        print_name(&finder->printer, instances[chain[i]].name);
    }
    free(chain);
}

static const char *kind_of(const struct finder *finder, const struct place *body) {
    if (finder->search.view.instances[body->instance].depth)
        return "inlined";
    return body->function->context == SPROF42_NONE ? "top-level" : "context";
}

/* ---- Text ---- */

static void text_rest(const struct finder *finder, size_t count, const char *indent,
                      const char *noun) {
    size_t rest = count - shown(finder, count);
    if (rest)
        printf("%sand %zu more %s%s; --top N shows more\n", indent, rest, noun, plural(rest));
}

static void text_heading(const struct finder *finder, const struct found *found) {
    fputs("\nfunction: ", stdout);
    print_found_name(finder, found);
    if (found->samples > 0) {
        const char *heat = thresholds_judge(finder->request->thresholds, found->largest_count);
        printf("\n  %.2f%% of the samples; its largest count, %" PRIu64 ", is %s\n",
               share(finder, found->samples), found->largest_count, heat ? heat : "not judged");
    } else {
        puts("\n  no samples");
    }
    if (!finder->search.view.symbol_count)
        return;
    if (found->listed && !found->named)
        puts("  in the symbol list only, so clang takes it as never run");
    else
        puts(found->listed ? "  in the symbol list" : "  not in the symbol list");
}

static void text_found(const struct finder *finder, const struct found *found) {
    text_heading(finder, found);
    for (size_t i = 0; i < shown(finder, found->bodies.count); i++) {
        const struct place *body = &found->bodies.items[i];
        printf("  %6.2f%%  %-9s  ", share(finder, body->samples), kind_of(finder, body));
        print_chain(finder, body);
        putchar('\n');
    }
    text_rest(finder, found->bodies.count, "  ", "place");
    for (size_t i = 0; i < shown(finder, found->calls.count); i++) {
        const struct place *call = &found->calls.items[i];
        printf("  called %" PRIu64 " time%s from ", call->count, plural(call->count));
        print_chain(finder, call);
        putchar(':');
        print_location(stdout, call->location);
        putchar('\n');
    }
    text_rest(finder, found->calls.count, "  ", "caller");
}

static void find_text(const struct finder *finder) {
    size_t symbols = finder->search.view.symbol_count;
    fputs("thresholds: ", stdout);
    thresholds_print(stdout, finder->request->thresholds);
    if (symbols)
        printf("\nsymbol list: %zu name%s\n", symbols, plural(symbols));
    else
        puts("\nsymbol list: none");
    for (size_t i = 0; i < shown(finder, finder->search.found.count); i++)
        text_found(finder, &finder->search.found.items[i]);
    text_rest(finder, finder->search.found.count, "\n", "function");
}

/* ---- JSON ---- */

static void json_chain(struct json *json, const struct finder *finder, const struct place *place) {
    json_begin_text(json, "chain");
    print_chain(finder, place);
    json_end_text(json);
}

static void json_places(struct json *json, const struct finder *finder, const struct found *found) {
    json_number(json, "body_count", found->bodies.count);
    json_array(json, "bodies");
    for (size_t i = 0; i < shown(finder, found->bodies.count); i++) {
        const struct place *body = &found->bodies.items[i];
        json_object(json, NULL);
        json_text(json, "kind", kind_of(finder, body));
        json_chain(json, finder, body);
        json_real(json, "share", share(finder, body->samples), 3);
        json_count(json, "total", finder->search.view.instances[body->instance].total);
        json_end_object(json);
    }
    json_end_array(json);
    json_number(json, "call_count", found->calls.count);
    json_array(json, "calls");
    for (size_t i = 0; i < shown(finder, found->calls.count); i++) {
        const struct place *call = &found->calls.items[i];
        json_object(json, NULL);
        json_chain(json, finder, call);
        json_location(json, call->location);
        json_count(json, "count", call->count);
        json_end_object(json);
    }
    json_end_array(json);
}

static void find_json(const struct finder *finder) {
    struct json json = {.stream = stdout};
    struct thresholds thresholds = finder->request->thresholds;
    json_object(&json, NULL);
    thresholds_json(&json, thresholds);
    json_number(&json, "symbols", finder->search.view.symbol_count);
    json_number(&json, "matches", finder->search.found.count);
    json_array(&json, "functions");
    for (size_t i = 0; i < shown(finder, finder->search.found.count); i++) {
        const struct found *found = &finder->search.found.items[i];
        json_line(&json);
        json_object(&json, NULL);
        json_begin_text(&json, "name");
        print_found_name(finder, found);
        json_end_text(&json);
        json_real(&json, "share", share(finder, found->samples), 3);
        json_count(&json, "largest_count", found->largest_count);
        json_text(&json, "heat",
                  found->samples > 0 ? thresholds_judge(thresholds, found->largest_count) : NULL);
        json_bool(&json, "in_symbol_list", found->listed);
        json_places(&json, finder, found);
        json_end_object(&json);
    }
    json_line(&json);
    json_end_array(&json);
    json_end_object(&json);
}

int show_find(const struct find_request *request, struct printer printer) {
    struct finder finder = {request, printer,
                            search_profile(printer.profile, printer.names, &request->pattern)};
    (request->json ? find_json : find_text)(&finder);
    int status = EXIT_DONE;
    if (!finder.search.found.count)
        status = complain(EXIT_FAILED,
                          "no function, inlinee, call target or listed symbol of %s matches '%s'; "
                          "names are linkage names, and the glob must match the whole name",
                          request->path, request->pattern.text);
    search_free(&finder.search);
    return status;
}
