/* Finds by how many lines each function's locations have moved. */
#include "program/fit/judge.h"

enum {
    FURTHEST = 1000, /* lines; few edits are longer, and the search grows with this */
    SAMPLED = 32,    /* candidates are compared on this many misses, and as many hits */
    /* A shift may leave so many of a function's misses, which the optimiser can account for. */
    PERCENT_LEFT_BY_A_SHIFT = 25,
    /* Some shift makes any one line fit. */
    LINES_THAT_CONVINCE = 2,
    /* An edit shifts few functions as a whole, and a producer's mistake nearly all. */
    FUNCTIONS_OF_A_HABIT = 3,
    PERCENT_OF_A_HABIT = 20,
};

struct observation {
    struct place place;
    bool fits;
};

typedef LIST(struct observation) observations;

struct search {
    struct pool *pool;
    const struct reading *reading;
    observations seen, sample;
    size_t compact_at;
};

/* ---- The distinct places of each function ---- */

static int compare_observations(const void *left, const void *right) {
    const struct place *a = &((const struct observation *)left)->place;
    const struct place *b = &((const struct observation *)right)->place;
    if (a->function != b->function)
        return ORDER(a->function, b->function);
    if (a->location.line != b->location.line)
        return ORDER(signed_offset(a->location.line), signed_offset(b->location.line));
    if (a->location.discriminator != b->location.discriminator)
        return ORDER(a->location.discriminator, b->location.discriminator);
    return ORDER((uintptr_t)a->callee, (uintptr_t)b->callee);
}

static void drop_repeats(observations *seen) {
    LIST_SORT(*seen, compare_observations);
    size_t kept = 0;
    for (size_t i = 0; i < seen->count; i++)
        if (!kept || compare_observations(&seen->items[kept - 1], &seen->items[i]) != 0)
            seen->items[kept++] = seen->items[i];
    seen->count = kept;
}

static void observe(void *context, struct place place, enum verdict verdict) {
    struct search *search = context;
    /* Neither line 0 nor a callee that is nowhere says anything about a shift. */
    bool absent =
        place.callee && is_miss(verdict) && !reading_inlinee(search->reading, place.callee);
    if (standing_of(verdict) == LEFT_OUT || absent ||
        signed_offset(place.location.line) < -FURTHEST)
        return;
    if (search->seen.count >= search->compact_at) {
        drop_repeats(&search->seen);
        search->compact_at = 2 * search->seen.count + FURTHEST;
    }
    POOL_ADD(search->pool, search->seen, (struct observation){place, !is_miss(verdict)});
}

/* ---- One function ---- */

struct candidate {
    struct shift shift;
    size_t misses;
};

static bool fits_shifted(const struct search *search, struct place place, int32_t by) {
    place.location.line = (place.location.line + (uint32_t)by) & LINE_MASK;
    return standing_of(place_find(search->reading, place).verdict) < LEFT_OUT;
}

/* The best line from which to shift. INT32_MIN stands for the whole function, and wins a tie. */
static struct candidate try_shift(const struct search *search, const struct observation *places,
                                  size_t count, int32_t by) {
    size_t misses = 0;
    for (size_t i = 0; i < count; i++)
        misses += !places[i].fits;
    struct candidate best = {.misses = misses};
    for (size_t i = count; i--;) {
        misses -= !places[i].fits;
        misses += !fits_shifted(search, places[i].place, by);
        uint32_t line = places[i].place.location.line;
        if ((!i || places[i - 1].place.location.line != line) && misses <= best.misses)
            best = (struct candidate){{i ? signed_offset(line) : INT32_MIN, by}, misses};
    }
    return best;
}

static void take_sample(struct search *search, const struct observation *places, size_t count,
                        size_t misses) {
    size_t passed[2] = {0}, stride[2] = {misses / SAMPLED + 1, (count - misses) / SAMPLED + 1};
    search->sample.count = 0;
    for (size_t i = 0; i < count; i++)
        if (passed[places[i].fits]++ % stride[places[i].fits] == 0)
            POOL_ADD(search->pool, search->sample, places[i]);
}

static bool is_better(struct candidate a, struct candidate b) {
    if (a.misses != b.misses)
        return a.misses < b.misses;
    if ((a.shift.from == INT32_MIN) != (b.shift.from == INT32_MIN))
        return a.shift.from == INT32_MIN;
    return abs(a.shift.by) < abs(b.shift.by);
}

/* The candidates are the distances from one of the misses to each line that the function has. */
static void try_from(const struct search *search, struct place miss, struct candidate *best) {
    const site_set *sites = &miss.function->lines;
    for (size_t i = 0; i < sites->count; i++) {
        uint32_t line = sites->items[i].line;
        int32_t by = signed_offset(line) - signed_offset(miss.location.line);
        if ((i && line == sites->items[i - 1].line) || !by || abs(by) > FURTHEST ||
            !fits_shifted(search, miss, by))
            continue;
        struct candidate candidate =
            try_shift(search, search->sample.items, search->sample.count, by);
        if (is_better(candidate, *best))
            *best = candidate;
    }
}

struct verdict_on_shift {
    struct shift shift;
    bool convincing; /* enough lines bear it out that it needs no other function's support */
};

static struct verdict_on_shift find_shift(struct search *search, const struct observation *places,
                                          size_t count) {
    size_t misses = 0, missing_lines = 0;
    const struct observation *first = NULL, *last = NULL;
    for (const struct observation *at = places; at < places + count; at++) {
        if (at->fits)
            continue;
        misses++;
        missing_lines += !last || last->place.location.line != at->place.location.line;
        first = first ? first : at;
        last = at;
    }
    if (!last)
        return (struct verdict_on_shift){0};
    take_sample(search, places, count, misses);
    struct candidate best = {.misses = SIZE_MAX};
    try_from(search, last->place, &best);
    if (first != last)
        try_from(search, first->place, &best);
    if (best.shift.by)
        best = try_shift(search, places, count, best.shift.by);
    if (!best.shift.by || 100 * best.misses > PERCENT_LEFT_BY_A_SHIFT * misses)
        return (struct verdict_on_shift){0};
    /* No edit puts lines above the start. */
    bool is_below = signed_offset(first->place.location.line) >= 0;
    return (struct verdict_on_shift){best.shift, is_below && missing_lines >= LINES_THAT_CONVINCE};
}

/* ---- All functions ---- */

const struct shifts *shifts_find(const struct reading *reading) {
    const struct judge *judge = reading->judge;
    struct search search = {.pool = judge->pool, .reading = reading};
    walk_profile(reading, &(struct visitor){.context = &search, .on_place = observe});
    drop_repeats(&search.seen);

    size_t function_count = judge->program->functions.count, sampled = 0, whole = 0;
    struct shift *starts = pool_allocate(judge->pool, function_count, sizeof *starts);
    struct shift *edits = pool_allocate(judge->pool, function_count, sizeof *edits);
    for (size_t first = 0, end = 0; first < search.seen.count; first = end, sampled++) {
        const struct observation *places = &search.seen.items[first];
        while (end < search.seen.count &&
               search.seen.items[end].place.function == places->place.function)
            end++;
        struct verdict_on_shift found = find_shift(&search, places, end - first);
        size_t index = index_of(judge, places->place.function);
        if (found.convincing)
            edits[index] = found.shift;
        if (found.shift.from == INT32_MIN) {
            starts[index] = found.shift;
            whole++;
        }
    }
    pool_release(search.seen.items);

    struct shifts *shifts = pool_allocate(judge->pool, 1, sizeof *shifts);
    shifts->is_habit = whole >= FUNCTIONS_OF_A_HABIT && 100 * whole >= PERCENT_OF_A_HABIT * sampled;
    shifts->by_function = shifts->is_habit ? starts : edits;
    return shifts;
}
