/* The search of `show --find`. */
#include "program/base/table.h"
#include "show/show.h"

/* Returns, by name, the index in `finder->found` or SPROF42_NONE. */
static uint32_t *match_names(struct finder *finder) {
    const struct sprof42_view *view = &finder->view;
    struct key_table matched = {0};
    uint32_t *numbers = LASTING(uint32_t, view->name_count + view->symbol_count);
    for (size_t i = 0; i < view->name_count + view->symbol_count; i++) {
        bool is_symbol = i >= view->name_count;
        struct sprof42_name name =
            is_symbol ? sprof42_profile_symbol(finder->printer.profile, i - view->name_count)
                      : finder->printer.names[i];
        bool is_filler = name.text && !name.size; /* the first name of a GCC file */
        numbers[i] = SPROF42_NONE;
        if (is_filler || !pattern_matches(&finder->pattern, name))
            continue;
        numbers[i] = key_table_add(&command_pool, &matched, sprof42_name_md5(name));
        if (numbers[i] == finder->found.count)
            POOL_ADD(&command_pool, finder->found,
                     (struct found_name){.name = name, .serial = numbers[i]});
        finder->found.items[numbers[i]].listed |= is_symbol;
        finder->found.items[numbers[i]].named |= !is_symbol;
    }
    return numbers;
}

/* By instance: the largest count in it and its inlinees. Also fills in `finder->callers`. */
static uint64_t *survey_bodies(struct finder *finder) {
    const struct sprof42_view *view = &finder->view;
    uint64_t *largest = LASTING(uint64_t, instance_limit(view));
    finder->callers = LASTING(uint32_t, instance_limit(view));
    for (size_t f = 0; f < view->function_count; f++) {
        uint32_t top = view->functions[f].instance;
        for (uint32_t i = top + view->instances[top].extent; i-- > top;) {
            const struct sprof42_instance *body = &view->instances[i];
            for (uint32_t r = body->first_record; r < body->first_record + body->record_count; r++)
                if (view->records[r].count > largest[i])
                    largest[i] = view->records[r].count;
            FOR_EACH_INLINEE (inlinee, body) {
                finder->callers[inlinee - view->instances] = i;
                if (largest[inlinee - view->instances] > largest[i])
                    largest[i] = largest[inlinee - view->instances];
            }
        }
    }
    return largest;
}

static void note_body(struct finder *finder, struct found_name *found, struct occurrence place,
                      uint64_t largest_count) {
    place.samples = finder->weights.of[place.instance];
    POOL_ADD(&command_pool, found->bodies, place);
    if (largest_count > found->largest_count)
        found->largest_count = largest_count;
    if (place.serial >= found->counted_until) {
        found->samples += place.samples;
        found->counted_until = place.serial + finder->view.instances[place.instance].extent;
    }
}

static void note_calls(struct finder *finder, const uint32_t *numbers, struct occurrence place) {
    const struct sprof42_view *view = &finder->view;
    const struct sprof42_instance *body = &view->instances[place.instance];
    for (uint32_t r = 0; r < body->record_count; r++) {
        const struct sprof42_record *record = &view->records[body->first_record + r];
        for (uint32_t t = 0; t < record->target_count; t++) {
            const struct sprof42_target *target = &view->targets[record->first_target + t];
            place.location = record->location;
            place.count = target->count;
            if (numbers[target->name] != SPROF42_NONE)
                POOL_ADD(&command_pool, finder->found.items[numbers[target->name]].calls, place);
        }
    }
}

static int place_order(const void *first, const void *second) {
    const struct occurrence *a = first, *b = second;
    if (a->samples != b->samples)
        return ORDER(b->samples, a->samples);
    if (a->count != b->count)
        return ORDER(b->count, a->count);
    return a->serial != b->serial ? ORDER(a->serial, b->serial)
                                  : location_order(a->location, b->location);
}

static int found_order(const void *first, const void *second) {
    const struct found_name *a = first, *b = second;
    return a->samples != b->samples ? ORDER(b->samples, a->samples) : ORDER(a->serial, b->serial);
}

void find_names(struct finder *finder) {
    finder->view = sprof42_profile_view(finder->printer.profile);
    const struct sprof42_view *view = &finder->view;
    finder->weights = weights_of(&command_pool, view);
    uint32_t *numbers = match_names(finder);
    uint64_t *largest = survey_bodies(finder);
    size_t serial = 0;
    for (size_t f = 0; f < view->function_count && finder->found.count; f++) {
        FOR_EACH_BODY (body, &view->instances[view->functions[f].instance]) {
            struct occurrence place = {.function = &view->functions[f],
                                       .instance = (uint32_t)(body - view->instances),
                                       .serial = serial++};
            if (numbers[body->name] != SPROF42_NONE)
                note_body(finder, &finder->found.items[numbers[body->name]], place,
                          largest[place.instance]);
            note_calls(finder, numbers, place);
        }
    }
    for (size_t i = 0; i < finder->found.count; i++) {
        LIST_SORT(finder->found.items[i].bodies, place_order);
        LIST_SORT(finder->found.items[i].calls, place_order);
    }
    LIST_SORT(finder->found, found_order);
}
