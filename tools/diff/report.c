/* The report of `diff --similarity`, on standard output. */
#include "diff/drift.h"

#include <inttypes.h>

static const char *const change_names[] = {"vanished", "appeared", "moved"};

/* From the side that has real names, if only one has. */
void drift_print_function(const struct drift *drift, const struct pairing *pairing,
                          struct printer printer) {
    int side = !pairing->functions[0] ||
               (pairing->functions[1] && drift->surveys[0].view.features & SPROF42_HASHED);
    printer.profile = drift->surveys[side].profile;
    print_key(&printer, &drift->surveys[side].view, pairing->functions[side]);
}

static size_t shown_count(const struct drift *drift, const struct change_list *list) {
    return list->count < drift->top ? list->count : (size_t)drift->top;
}

/* ---- Text ---- */

static void text_side(const struct drift *drift, int side) {
    const struct sprof42_info *info = &drift->infos[side];
    fputs(side ? "B: " : "A: ", stdout);
    escape_string(stdout, ESCAPE_TERMINAL, drift->paths[side]);
    printf(" (%s, %" PRIu64 " %s%s, counts that add up to %" PRIu64 ")\n",
           sprof42_format_facts(info->format)->name, info->functions,
           info->features & SPROF42_CONTEXTS ? "context" : "function", plural(info->functions),
           info->samples);
}

static void text_changes(const struct drift *drift, enum drift_change change) {
    const struct change_list *list = &drift->changes[change];
    if (!list->count)
        return;
    printf("%6.2f  %s: %zu %s%s\n", list->cost, change_names[change], list->count,
           drift->surveys[0].view.features & SPROF42_CONTEXTS ? "context" : "function",
           plural(list->count));
    for (size_t i = 0; i < shown_count(drift, list); i++) {
        const struct pairing *pairing = &list->pairings[i];
        printf("%6.2f    %6.2f%%  %6.2f%%  ", pairing->cost, pairing->shares[0],
               pairing->shares[1]);
        if (change == CHANGE_MOVED)
            printf("%4.0f%%  ", pairing->alike);
        else
            fputs("    -  ", stdout);
        drift_print_function(
            drift, pairing,
            (struct printer){.stream = stdout, .style = ESCAPE_TERMINAL, .longest = LONGEST_NAME});
        putchar('\n');
    }
}

void drift_print_text(const struct drift *drift) {
    text_side(drift, 0);
    text_side(drift, 1);
    printf("similarity: %.3f%%", drift->similarity);
    if (drift->has_minimum)
        printf(", which %s the minimum of %g%%",
               drift->similarity >= drift->minimum ? "meets" : "is below", drift->minimum);
    puts(drift->flattened ? " (both were flattened, because only one has contexts)" : "");
    if (drift->collapsed)
        puts("failed: the counts of B are a hundredth of those of A, or less");
    for (size_t i = 0; i < drift->causes.count; i++) {
        fputs("cause: ", stdout);
        escape_string(stdout, ESCAPE_TERMINAL, drift->causes.items[i].message);
        putchar('\n');
    }
    const struct change_list *lists = drift->changes;
    if (lists[CHANGE_VANISHED].count || lists[CHANGE_APPEARED].count || lists[CHANGE_MOVED].count)
        puts("\n  cost       in A     in B  alike  function");
    for (enum drift_change change = 0; change < CHANGE_COUNT; change++)
        text_changes(drift, change);
}

/* ---- JSON ---- */

static void json_changes(struct json *json, const struct drift *drift, enum drift_change change) {
    const struct change_list *list = &drift->changes[change];
    json_line(json);
    json_object(json, change_names[change]);
    json_number(json, "count", list->count);
    json_real(json, "cost", list->cost, 3);
    json_array(json, "functions");
    for (size_t i = 0; i < shown_count(drift, list); i++) {
        const struct pairing *pairing = &list->pairings[i];
        json_line(json);
        json_object(json, NULL);
        json_begin_text(json, "function");
        drift_print_function(drift, pairing,
                             (struct printer){.stream = stdout, .style = ESCAPE_JSON});
        json_end_text(json);
        json_real(json, "cost", pairing->cost, 3);
        json_real(json, "a", pairing->shares[0], 3);
        json_real(json, "b", pairing->shares[1], 3);
        if (change == CHANGE_MOVED)
            json_real(json, "alike", pairing->alike, 3);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void drift_print_json(const struct drift *drift) {
    struct json json = {.stream = stdout};
    json_object(&json, NULL);
    json_text(&json, "a", drift->paths[0]);
    json_text(&json, "b", drift->paths[1]);
    json_real(&json, "similarity", drift->similarity, 3);
    json_bool(&json, "passed", drift->passed);
    json_bool(&json, "flattened", drift->flattened);
    json_object(&json, "samples");
    json_count(&json, "a", drift->infos[0].samples);
    json_count(&json, "b", drift->infos[1].samples);
    json_end_object(&json);
    json_array(&json, "causes");
    for (size_t i = 0; i < drift->causes.count; i++) {
        json_line(&json);
        json_object(&json, NULL);
        json_text(&json, "kind", drift->causes.items[i].kind);
        json_text(&json, "message", drift->causes.items[i].message);
        json_end_object(&json);
    }
    json_end_array(&json);
    for (enum drift_change change = 0; change < CHANGE_COUNT; change++)
        json_changes(&json, drift, change);
    json_end_object(&json);
}
