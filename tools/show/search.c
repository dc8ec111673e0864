#include "show/search.h"

#include "samples/keys.h"

static struct found *add_found(struct search *search, struct sprof42_name name) {
    struct found found = {.name = name, .serial = search->found.count};
    LIST_ADD(search->found, found);
    return &LIST_LAST(search->found);
}

/* Returns, by name, the index in `search->found` or SPROF42_NONE. For free(). */
static uint32_t *match_names(struct search *search, const struct sprof42_profile *profile,
                             const struct sprof42_name *names, const struct pattern *pattern) {
    const struct sprof42_view *view = &search->view;
    struct keying keying = keying_new(view->features & SPROF42_HASHED);
    struct key_table matched = {0};
    uint32_t *numbers = must_allocate(view->name_count, sizeof *numbers);
    for (size_t i = 0; i < view->name_count + view->symbol_count; i++) {
        bool is_symbol = i >= view->name_count;
        struct sprof42_name name =
            is_symbol ? sprof42_profile_symbol(profile, i - view->name_count) : names[i];
        bool is_filler = name.text && !name.size; /* the first name of a GCC file */
        uint32_t number = SPROF42_NONE;
        if (!is_filler && pattern_matches(pattern, name)) {
            number = key_table_add(&matched, key_of_name(keying, name));
            struct found *found = number < search->found.count ? &search->found.items[number]
                                                               : add_found(search, name);
            found->listed |= is_symbol;
            found->named |= !is_symbol;
        }
        if (!is_symbol)
            numbers[i] = number;
    }
    key_table_free(&matched);
    return numbers;
}

/* By instance: the largest count in it and its inlinees. Also fills in `search->callers`. */
static uint64_t *survey_bodies(struct search *search) {
    const struct sprof42_view *view = &search->view;
    uint64_t *largest = must_allocate(instance_limit(view), sizeof *largest);
    search->callers = must_allocate(instance_limit(view), sizeof *search->callers);
    for (size_t f = 0; f < view->function_count; f++) {
        uint32_t top = view->functions[f].instance;
        for (uint32_t i = top + view->instances[top].extent; i-- > top;) {
            const struct sprof42_instance *body = &view->instances[i];
            for (uint32_t r = body->first_record; r < body->first_record + body->record_count; r++)
                if (view->records[r].count > largest[i])
                    largest[i] = view->records[r].count;
            FOR_EACH_INLINEE (inlinee, body) {
                search->callers[inlinee - view->instances] = i;
                if (largest[inlinee - view->instances] > largest[i])
                    largest[i] = largest[inlinee - view->instances];
            }
        }
    }
    return largest;
}

static void note_body(struct search *search, struct found *found, struct place place,
                      uint64_t largest_count) {
    place.samples = search->weights.of[place.instance];
    LIST_ADD(found->bodies, place);
    if (largest_count > found->largest_count)
        found->largest_count = largest_count;
    if (place.serial >= found->counted_until) {
        found->samples += place.samples;
        found->counted_until = place.serial + search->view.instances[place.instance].extent;
    }
}

static void note_calls(struct search *search, const uint32_t *numbers, struct place place) {
    const struct sprof42_view *view = &search->view;
    const struct sprof42_instance *body = &view->instances[place.instance];
    for (uint32_t r = 0; r < body->record_count; r++) {
        const struct sprof42_record *record = &view->records[body->first_record + r];
        for (uint32_t t = 0; t < record->target_count; t++) {
            const struct sprof42_target *target = &view->targets[record->first_target + t];
            place.location = record->location;
            place.count = target->count;
            if (numbers[target->name] != SPROF42_NONE)
                LIST_ADD(search->found.items[numbers[target->name]].calls, place);
        }
    }
}

static int place_order(const void *first, const void *second) {
    const struct place *a = first, *b = second;
    if (a->samples != b->samples)
        return ORDER(b->samples, a->samples);
    if (a->count != b->count)
        return ORDER(b->count, a->count);
    return a->serial != b->serial ? ORDER(a->serial, b->serial)
                                  : location_order(a->location, b->location);
}

static int found_order(const void *first, const void *second) {
    const struct found *a = first, *b = second;
    return a->samples != b->samples ? ORDER(b->samples, a->samples) : ORDER(a->serial, b->serial);
}

struct search search_profile(const struct sprof42_profile *profile,
                             const struct sprof42_name *names, const struct pattern *pattern) {
    struct search search = {.view = sprof42_profile_view(profile)};
    const struct sprof42_view *view = &search.view;
    search.weights = weights_of(view);
    uint32_t *numbers = match_names(&search, profile, names, pattern);
    uint64_t *largest = survey_bodies(&search);
    size_t serial = 0;
    for (size_t f = 0; f < view->function_count && search.found.count; f++) {
        FOR_EACH_BODY (body, &view->instances[view->functions[f].instance]) {
            struct place place = {.function = &view->functions[f],
                                  .instance = (uint32_t)(body - view->instances),
                                  .serial = serial++};
            if (numbers[body->name] != SPROF42_NONE)
                note_body(&search, &search.found.items[numbers[body->name]], place,
                          largest[place.instance]);
            note_calls(&search, numbers, place);
        }
    }
    for (size_t i = 0; i < search.found.count; i++) {
        LIST_SORT(search.found.items[i].bodies, place_order);
        LIST_SORT(search.found.items[i].calls, place_order);
    }
    LIST_SORT(search.found, found_order);
    free(largest);
    free(numbers);
    return search;
}

void search_free(struct search *search) {
    for (size_t i = 0; i < search->found.count; i++) {
        free(search->found.items[i].bodies.items);
        free(search->found.items[i].calls.items);
    }
    free(search->found.items);
    free(search->callers);
    free(search->weights.of);
}
