/* Compares a producer's profile with the counts that a case expects. */
#include "conform/producer.h"

#include "support/bodies.h"

#include <inttypes.h>
#include <string.h>

enum {
    PLACE_SIZE = 200,
};

/* A producer that scales its counts may round them. */
#define TOLERANCE 0.01

struct count {
    char what[PLACE_SIZE];
    double expected, found;
};

struct side {
    const struct sprof42_profile *profile;
    struct sprof42_view view;
};

struct comparison {
    struct side expected, found;
    bool by_line;
    LIST(struct count) counts;
    char *fault; /* the first that is not about a count, or empty */
};

static struct count *add_count(struct comparison *c, uint64_t expected) {
    POOL_ADD(scope, c->counts, (struct count){.expected = (double)expected});
    return &LIST_LAST(c->counts);
}

static char *expected_name(const struct comparison *c, uint32_t index) {
    struct sprof42_name name = sprof42_profile_name(c->expected.profile, index);
    return pool_format(scope, "%.*s", (int)name.size, name.text);
}

/* By hash, since a producer may write hashed names. */
static bool same_name(const struct comparison *c, uint32_t expected, uint32_t found) {
    return sprof42_name_md5(sprof42_profile_name(c->expected.profile, expected)) ==
           sprof42_name_md5(sprof42_profile_name(c->found.profile, found));
}

static bool same_location(const struct comparison *c, struct sprof42_location expected,
                          struct sprof42_location found) {
    return expected.line == found.line &&
           (c->by_line || expected.discriminator == found.discriminator);
}

static void spell_place(char place[PLACE_SIZE], const char *body, struct sprof42_location at) {
    snprintf(place, PLACE_SIZE,
             at.discriminator ? "%.150s:%" PRIu32 ".%" PRIu32 : "%.150s:%" PRIu32, body, at.line,
             at.discriminator);
}

/* Adds the targets of a found record to the expected ones, whose counts start at index `first`. */
static void take_targets(struct comparison *c, const struct sprof42_record *expected,
                         const struct sprof42_record *found, size_t first, const char *place) {
    const struct sprof42_target *wanted = &c->expected.view.targets[expected->first_target];
    for (uint32_t i = 0; i < found->target_count; i++) {
        const struct sprof42_target *target = &c->found.view.targets[found->first_target + i];
        uint32_t at = 0;
        while (at < expected->target_count && !same_name(c, wanted[at].name, target->name))
            at++;
        if (at < expected->target_count)
            c->counts.items[first + at].found += (double)target->count;
        else if (target->count && !*c->fault)
            snprintf(c->fault, REMARK_SIZE, "%s has a call target that it never called", place);
    }
}

static void compare_record(struct comparison *c, const struct sprof42_record *expected,
                           const struct sprof42_instance *body, const char *path) {
    char place[PLACE_SIZE];
    spell_place(place, path, expected->location);
    size_t first = c->counts.count;
    for (uint32_t i = 0; i < expected->target_count; i++) {
        const struct sprof42_target *target = &c->expected.view.targets[expected->first_target + i];
        char *name = expected_name(c, target->name);
        snprintf(add_count(c, target->count)->what, PLACE_SIZE, "target %.40s at %.140s", name,
                 place);
    }
    struct count *own = add_count(c, expected->count);
    snprintf(own->what, PLACE_SIZE, "%s", place);
    for (uint32_t i = 0; i < body->record_count; i++) {
        const struct sprof42_record *found = &c->found.view.records[body->first_record + i];
        if (!same_location(c, expected->location, found->location))
            continue;
        if ((double)found->count > own->found)
            own->found = (double)found->count;
        take_targets(c, expected, found, first, place);
    }
}

static const struct sprof42_instance *find_inlinee(const struct comparison *c,
                                                   const struct sprof42_instance *expected,
                                                   const struct sprof42_instance *caller) {
    FOR_EACH_INLINEE (found, caller)
        if (same_name(c, expected->name, found->name) &&
            same_location(c, expected->location, found->location))
            return found;
    return NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes only as deep as the expected profile. */
static void compare_body(struct comparison *c, const struct sprof42_instance *expected,
                         const struct sprof42_instance *found, const char *path) {
    if (*c->fault)
        return;
    if (!found) {
        snprintf(c->fault, REMARK_SIZE, "%s is missing", path);
        return;
    }
    if (!found->total)
        snprintf(c->fault, REMARK_SIZE, "%s has a total of 0, so clang would skip it", path);
    else if (found->checksum != expected->checksum)
        snprintf(c->fault, REMARK_SIZE, "checksum of %s: found %" PRIu64 ", expected %" PRIu64,
                 path, found->checksum, expected->checksum);
    for (uint32_t i = 0; i < expected->record_count; i++)
        compare_record(c, &c->expected.view.records[expected->first_record + i], found, path);
    FOR_EACH_INLINEE (inlinee, expected) {
        char call[PLACE_SIZE];
        spell_place(call, path, inlinee->location);
        char *name = expected_name(c, inlinee->name),
             *deeper = pool_format(scope, "%s @ %s", call, name);
        compare_body(c, inlinee, find_inlinee(c, inlinee, found), deeper);
    }
}

static void compare_function(struct comparison *c, const struct sprof42_function *expected) {
    const struct sprof42_instance *body = &c->expected.view.instances[expected->instance];
    const struct sprof42_instance *found = NULL;
    uint64_t head = 0;
    for (size_t i = 0; !found && i < c->found.view.function_count; i++) {
        const struct sprof42_function *function = &c->found.view.functions[i];
        if (same_name(c, body->name, c->found.view.instances[function->instance].name)) {
            found = &c->found.view.instances[function->instance];
            head = function->head;
        }
    }
    char *name = expected_name(c, body->name);
    compare_body(c, body, found, name);
    if (expected->head) {
        struct count *count = add_count(c, expected->head);
        snprintf(count->what, PLACE_SIZE, "head of %s", name);
        count->found = (double)head;
    }
}

static bool agrees(const struct count *count, double scale) {
    double wanted = count->expected * scale;
    return count->found >= wanted * (1 - TOLERANCE) && count->found <= wanted * (1 + TOLERANCE);
}

/* The scale with which most counts agree, so that the message names one of the others. */
static double best_scale(const struct comparison *c) {
    double best = 1;
    size_t most = 0;
    for (size_t i = 0; i <= c->counts.count; i++) {
        const struct count *by = i ? &c->counts.items[i - 1] : NULL;
        double scale = by && by->expected > 0 && by->found > 0 ? by->found / by->expected : 1;
        size_t agreeing = 0;
        for (size_t j = 0; j < c->counts.count; j++)
            agreeing += agrees(&c->counts.items[j], scale);
        if (agreeing > most) {
            most = agreeing;
            best = scale;
        }
    }
    return best;
}

bool producer_counts_match(const struct sprof42_profile *expected,
                           const struct sprof42_profile *found, bool by_line,
                           char text[REMARK_SIZE]) {
    struct comparison c = {.expected = {expected, sprof42_profile_view(expected)},
                           .found = {found, sprof42_profile_view(found)},
                           .by_line = by_line,
                           .fault = text};
    *text = '\0';
    for (size_t i = 0; i < c.expected.view.function_count; i++)
        compare_function(&c, &c.expected.view.functions[i]);
    double scale = best_scale(&c);
    for (const struct count *count = c.counts.items;
         !*text && count < c.counts.items + c.counts.count; count++)
        if (!agrees(count, scale))
            snprintf(text, REMARK_SIZE, "%s: found %.0f, expected %.0f%s", count->what,
                     count->found, count->expected * scale,
                     scale == 1 ? "" : " at the scale of its other counts");
    return !*text;
}
