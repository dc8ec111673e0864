/* The report of `show --find`: where a function has counts, and what the compiler makes of them. */
#include "show/show.h"

#include <inttypes.h>

static size_t shown(const struct finder *finder, size_t count) {
    return count < finder->top ? count : (size_t)finder->top;
}

static double share(const struct finder *finder, double samples) {
    return percentage(samples, finder->weights.total);
}

static void print_found_name(const struct finder *finder, const struct found_name *found) {
    struct printer printer = finder->printer;
    printer.names = &found->name;
    print_name(&printer, 0);
}

/* The chain from the top-level function down to the place's body: "main:3 > foo". */
static void print_chain(const struct finder *finder, const struct occurrence *place) {
    const struct sprof42_instance *instances = finder->view.instances;
    uint32_t depth = instances[place->instance].depth;
    uint32_t *chain = LASTING(uint32_t, depth);
    for (uint32_t i = depth, at = place->instance; i-- > 0; at = finder->callers[at])
        chain[i] = at;
    print_key(&finder->printer, &finder->view, place->function);
    for (uint32_t i = 0; i < depth; i++) {
        putchar(':');
        print_location(stdout, instances[chain[i]].location);
        fputs(" > ", stdout);
        print_name(&finder->printer, instances[chain[i]].name);
    }
    pool_release(chain);
}

static const char *kind_of(const struct finder *finder, const struct occurrence *body) {
    if (finder->view.instances[body->instance].depth)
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

static void text_heading(const struct finder *finder, const struct found_name *found) {
    fputs("\nfunction: ", stdout);
    print_found_name(finder, found);
    if (found->samples > 0) {
        const char *heat = thresholds_judge(finder->thresholds, found->largest_count);
        printf("\n  %.2f%% of the counts; its largest count, %" PRIu64 ", is %s\n",
               share(finder, found->samples), found->largest_count, heat ? heat : "not judged");
    } else {
        puts("\n  no counts");
    }
    if (!finder->view.symbol_count)
        return;
    if (found->listed && !found->named)
        puts("  in the symbol list only, so clang takes it as never run");
    else
        puts(found->listed ? "  in the symbol list" : "  not in the symbol list");
}

static void text_found(const struct finder *finder, const struct found_name *found) {
    text_heading(finder, found);
    for (size_t i = 0; i < shown(finder, found->bodies.count); i++) {
        const struct occurrence *body = &found->bodies.items[i];
        printf("  %6.2f%%  %-9s  ", share(finder, body->samples), kind_of(finder, body));
        print_chain(finder, body);
        putchar('\n');
    }
    text_rest(finder, found->bodies.count, "  ", "place");
    for (size_t i = 0; i < shown(finder, found->calls.count); i++) {
        const struct occurrence *call = &found->calls.items[i];
        printf("  called %" PRIu64 " time%s from ", call->count, plural(call->count));
        print_chain(finder, call);
        putchar(':');
        print_location(stdout, call->location);
        putchar('\n');
    }
    text_rest(finder, found->calls.count, "  ", "caller");
}

void find_print_text(const struct finder *finder) {
    size_t symbols = finder->view.symbol_count;
    fputs("thresholds: ", stdout);
    thresholds_print(stdout, finder->thresholds);
    if (symbols)
        printf("\nsymbol list: %zu name%s\n", symbols, plural(symbols));
    else
        puts("\nsymbol list: none");
    for (size_t i = 0; i < shown(finder, finder->found.count); i++)
        text_found(finder, &finder->found.items[i]);
    text_rest(finder, finder->found.count, "\n", "function");
}

/* ---- JSON ---- */

static void json_chain(struct json *json, const struct finder *finder,
                       const struct occurrence *place) {
    json_begin_text(json, "chain");
    print_chain(finder, place);
    json_end_text(json);
}

static void json_places(struct json *json, const struct finder *finder,
                        const struct found_name *found) {
    json_number(json, "body_count", found->bodies.count);
    json_array(json, "bodies");
    for (size_t i = 0; i < shown(finder, found->bodies.count); i++) {
        const struct occurrence *body = &found->bodies.items[i];
        json_object(json, NULL);
        json_text(json, "kind", kind_of(finder, body));
        json_chain(json, finder, body);
        json_real(json, "share", share(finder, body->samples), 3);
        json_count(json, "total", finder->view.instances[body->instance].total);
        json_end_object(json);
    }
    json_end_array(json);
    json_number(json, "call_count", found->calls.count);
    json_array(json, "calls");
    for (size_t i = 0; i < shown(finder, found->calls.count); i++) {
        const struct occurrence *call = &found->calls.items[i];
        json_object(json, NULL);
        json_chain(json, finder, call);
        json_location(json, call->location);
        json_count(json, "count", call->count);
        json_end_object(json);
    }
    json_end_array(json);
}

void find_print_json(const struct finder *finder) {
    struct json json = {.stream = stdout};
    struct thresholds thresholds = finder->thresholds;
    json_object(&json, NULL);
    thresholds_json(&json, thresholds);
    json_number(&json, "symbols", finder->view.symbol_count);
    json_number(&json, "matches", finder->found.count);
    json_array(&json, "functions");
    for (size_t i = 0; i < shown(finder, finder->found.count); i++) {
        const struct found_name *found = &finder->found.items[i];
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
