#include "diff/drift.h"

/* An inlinee or a call target, with the key of its name. */
struct call {
    uint64_t key;
    const struct sprof42_instance *body;
    double share; /* of a call target */
};

typedef LIST(struct call) call_list;

struct comparison {
    const struct survey *surveys;
    const struct sprof42_instance **partners; /* by instance of A: the body of B in its place */
    call_list calls[2];
    double common_targets; /* in the function under way */
};

static int call_order(const void *first, const void *second) {
    const struct call *a = first, *b = second;
    return ORDER(a->key, b->key);
}

/* The inlinees of a body that are still to be paired. */
struct siblings {
    const struct sprof42_instance *next, *end;
};

static bool next_is_at(struct siblings siblings, struct sprof42_location location) {
    return siblings.next < siblings.end && location_order(siblings.next->location, location) == 0;
}

/* Takes the inlinees at one location. They are in the order of their names, which depends on
 * whether those are hashed, so the list is sorted by key. */
static void take_calls(const struct survey *survey, struct siblings *siblings,
                       struct sprof42_location location, call_list *calls) {
    for (calls->count = 0; next_is_at(*siblings, location);
         siblings->next += siblings->next->extent)
        POOL_ADD(survey->pool, *calls,
                 (struct call){survey->keys[siblings->next->name], siblings->next, 0});
    LIST_SORT(*calls, call_order);
}

static void pair_at_location(struct comparison *c, struct siblings sides[2]) {
    struct sprof42_location location = sides[0].next->location;
    for (int side = 0; side < 2; side++)
        take_calls(&c->surveys[side], &sides[side], location, &c->calls[side]);
    for (size_t i = 0, j = 0; i < c->calls[0].count && j < c->calls[1].count;) {
        const struct call *a = &c->calls[0].items[i], *b = &c->calls[1].items[j];
        if (a->key == b->key)
            c->partners[a->body - c->surveys[0].view.instances] = b->body;
        i += a->key <= b->key;
        j += a->key >= b->key;
    }
}

static void pair_inlinees(struct comparison *c, const struct sprof42_instance *a_caller,
                          const struct sprof42_instance *b_caller) {
    struct siblings sides[2] = {{a_caller + 1, a_caller + a_caller->extent},
                                {b_caller + 1, b_caller + b_caller->extent}};
    while (sides[0].next < sides[0].end && sides[1].next < sides[1].end) {
        const struct sprof42_instance *a = sides[0].next, *b = sides[1].next;
        int order = location_order(a->location, b->location);
        if (order == 0 && c->surveys[0].keys[a->name] != c->surveys[1].keys[b->name]) {
            pair_at_location(c, sides);
            continue;
        }
        if (order == 0)
            c->partners[a - c->surveys[0].view.instances] = b;
        sides[0].next += order <= 0 ? a->extent : 0;
        sides[1].next += order >= 0 ? b->extent : 0;
    }
}

static double smaller(double a, double b) {
    return a < b ? a : b;
}

static double share_of(const struct survey *survey, double count) {
    return percentage(count, survey->weights.total);
}

static void pair_targets(struct comparison *c, const struct sprof42_record *const records[2]) {
    for (int side = 0; side < 2; side++) {
        const struct survey *survey = &c->surveys[side];
        const struct sprof42_target *targets = &survey->view.targets[records[side]->first_target];
        c->calls[side].count = 0;
        for (uint32_t t = 0; t < records[side]->target_count; t++)
            POOL_ADD(survey->pool, c->calls[side],
                     (struct call){survey->keys[targets[t].name], NULL,
                                   share_of(survey, (double)targets[t].count)});
        if (c->calls[side].count > 1)
            LIST_SORT(c->calls[side], call_order);
    }
    for (size_t i = 0, j = 0; i < c->calls[0].count && j < c->calls[1].count;) {
        const struct call *a = &c->calls[0].items[i], *b = &c->calls[1].items[j];
        c->common_targets += a->key == b->key ? smaller(a->share, b->share) : 0;
        i += a->key <= b->key;
        j += a->key >= b->key;
    }
}

/* Over the records that both bodies have, the sum of the smaller count, each side scaled. */
static double common_part(struct comparison *c, const struct sprof42_instance *a,
                          const struct sprof42_instance *b, const double scales[2]) {
    double sum = 0;
    for (uint32_t i = 0, j = 0; i < a->record_count && j < b->record_count;) {
        const struct sprof42_record *x = &c->surveys[0].view.records[a->first_record + i];
        const struct sprof42_record *y = &c->surveys[1].view.records[b->first_record + j];
        int order = location_order(x->location, y->location);
        if (order == 0)
            sum += smaller((double)x->count * scales[0], (double)y->count * scales[1]);
        if (order == 0 && x->target_count && y->target_count)
            pair_targets(c, (const struct sprof42_record *[]){x, y});
        i += order <= 0;
        j += order >= 0;
    }
    return sum;
}

/* One less half the distance between the two distributions of a function's counts. For two that
 * each add up to 1, that is their common part. */
static double likeness(struct comparison *c, const struct sprof42_function *const functions[2]) {
    double scales[2];
    for (int side = 0; side < 2; side++) {
        const struct survey *survey = &c->surveys[side];
        double weight = survey->weights.of[functions[side]->instance];
        scales[side] = weight > 0 ? 1 / weight : 0;
    }
    double common = 0;
    const struct sprof42_instance *instances = c->surveys[0].view.instances;
    c->partners[functions[0]->instance] = &c->surveys[1].view.instances[functions[1]->instance];
    FOR_EACH_BODY (body, &instances[functions[0]->instance]) {
        const struct sprof42_instance *partner = c->partners[body - instances];
        if (!partner)
            continue;
        common += common_part(c, body, partner, scales);
        pair_inlinees(c, body, partner);
    }
    return scales[0] > 0 && scales[1] > 0 ? common : 0.5; /* the distance to no counts is 1 */
}

static uint64_t function_key(const struct survey *survey, const struct sprof42_function *function) {
    uint64_t key = survey->keys[survey->view.instances[function->instance].name];
    size_t count;
    const struct sprof42_frame *frames =
        sprof42_profile_frames(survey->profile, function->context, &count);
    for (size_t i = 0; i + 1 < count; i++) {
        struct sprof42_location location = frames[i].location;
        key = key_extend(key, survey->keys[frames[i].name]);
        key = key_extend(key, location_number(location));
    }
    return key;
}

static void pair_functions(struct drift *drift) {
    const struct survey *surveys = drift->surveys;
    struct key_table table = {0};
    drift->pairings = pool_allocate(surveys->pool,
                                    surveys[0].view.function_count + surveys[1].view.function_count,
                                    sizeof *drift->pairings);
    for (int side = 0; side < 2; side++) {
        const struct survey *survey = &surveys[side];
        for (size_t f = 0; f < survey->view.function_count; f++) {
            const struct sprof42_function *function = &survey->view.functions[f];
            struct pairing *pairing = &drift->pairings[key_table_add(
                survey->pool, &table, function_key(survey, function))];
            pairing->functions[side] = function;
            pairing->shares[side] =
                percentage(survey->weights.of[function->instance], survey->weights.total);
        }
    }
    drift->pairing_count = table.count;
}

static void add_agreement(struct agreement *sum, const struct pairing *pairing,
                          const double sides[2], double common) {
    double larger = sides[0] > sides[1] ? sides[0] : sides[1];
    sum->common += common;
    sum->larger += larger;
    if (larger - common > sum->worst_gap) {
        sum->worst_gap = larger - common;
        sum->worst = pairing;
    }
}

static void compare_calls(struct drift *drift, const struct pairing *pairing,
                          double common_targets) {
    double targets[2] = {0}, heads[2] = {0};
    for (int side = 0; side < 2; side++) {
        const struct survey *survey = &drift->surveys[side];
        const struct sprof42_function *function = pairing->functions[side];
        if (!function)
            continue;
        heads[side] = share_of(survey, (double)function->head);
        targets[side] = share_of(survey, survey->target_sums[function - survey->view.functions]);
    }
    add_agreement(&drift->targets, pairing, targets, common_targets);
    add_agreement(&drift->heads, pairing, heads, smaller(heads[0], heads[1]));
}

void drift_measure(void *context) {
    struct drift *drift = context;
    const struct survey *surveys = drift->surveys;
    pair_functions(drift);
    /* A probe's id and a line's offset can be equal, and still are not the same place. */
    bool comparable = !((surveys[0].view.features ^ surveys[1].view.features) & SPROF42_PROBES) &&
                      surveys[0].weights.total > 0 && surveys[1].weights.total > 0;
    struct comparison c = {.surveys = surveys};
    c.partners = pool_allocate(surveys->pool, instance_limit(&surveys[0].view), sizeof(void *));
    for (struct pairing *p = drift->pairings; p < drift->pairings + drift->pairing_count; p++) {
        c.common_targets = 0;
        if (comparable && p->functions[0] && p->functions[1])
            p->alike = 100 * likeness(&c, p->functions);
        compare_calls(drift, p, c.common_targets);
        double a = p->shares[0], b = p->shares[1], importance = (a + b) / 2;
        double part = p->alike / 100 * (1 - (a > b ? a - b : b - a) / 100) * importance;
        p->cost = part < importance ? importance - part : 0;
        drift->similarity += part;
    }
}
