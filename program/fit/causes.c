/* Names the causes of the misses. Each mistake is tried on the whole profile, on top of those
 * already accepted, and is accepted if the profile then fits clearly better. */
#include "program/fit/judge.h"

/* All are percentages. */
enum {
    /* Of all record counts. A later build loses less than these with a right profile. */
    WORTH_A_CAUSE = 1,
    WORTH_NO_CAUSE = 5,
    /* Of the misses, so that a failed demand is never left without a cause. */
    EXPLAINS_A_FAILURE = 10,
    /* Of what a mistake gains. Chance makes a few wrong records fit, and these it loses. */
    MOST_LOST = 25,
    /* Of the misses. A producer's habit spoils the whole profile, so it cannot explain just a few.
     */
    LEAST_FOR_A_HABIT = 25,
    /* A later, more general mistake also explains some of what a particular one does. */
    CLEARLY_BETTER = 125,
};

struct state {
    uint8_t verdict; /* under the accepted reading */
    bool is_missed;  /* as the compiler reads the profile, and no cause has been named for it */
    uint8_t fate; /* the standing that the compiler gives it, since it may apply a miss elsewhere */
    bool is_applied; /* and not yet found to be misplaced */
    uint32_t blamed;
};

struct inquiry {
    const struct judge *judge;
    fit_sum all, misses;
    bool in_full;
    struct trial trial;         /* its reading is the accepted one */
    LIST(struct state) records; /* by number */
    fit_sum open;               /* the misses that a mistake could still explain */
    fit_sum gained, lost;       /* by the mistake on trial */

    cause_list *causes;
    uint32_t cause_of_verdict[VERDICT_COUNT]; /* the index + 1 */
    uint32_t *cause_of_name;
    uint64_t *hottest_of_name; /* of the records that are lost */
};

static bool is_worth(const struct inquiry *inquiry, fit_sum sum, unsigned percent) {
    bool explains_failure = inquiry->in_full && 100 * sum >= EXPLAINS_A_FAILURE * inquiry->misses;
    return sum && (explains_failure || 100 * sum >= percent * inquiry->all);
}

static void walk_with(struct inquiry *inquiry, const struct reading *reading,
                      void (*on_record)(void *, const struct judged_record *)) {
    walk_profile(reading, &(struct visitor){.context = inquiry, .on_record = on_record});
}

/* ---- Examples ---- */

/* The program's name for a body, if the profile has another. Or the name that hides it. */
static struct sprof42_name other_name(const struct judge *judge, const struct body *body) {
    const struct function *meant = body->function;
    if (body->name->hider)
        return body->name->hider->name;
    if (with_flag(meant, NAME_WITHOUT_UNIQ) && !(meant->flags & NAME_STEM))
        meant = program_function(judge->program, meant->example);
    return sprof42_name_of(meant && meant->name && !body->name->top ? meant->name : "");
}

/* The place on the record's path that `blamed` names. */
static struct fit_example example_of(const struct reading *reading,
                                     const struct judged_record *judged, uint32_t blamed) {
    const struct body *body = &judged->path[blamed ? blamed - 1 : 0];
    struct fit_example example = {.count = judged->record->count,
                                  .function = body->name->name,
                                  .has_location = blamed > 0,
                                  .has_callee = blamed > 0 && blamed <= judged->depth};
    const struct body *last = body + example.has_callee;
    int32_t offset = 0;
    if (example.has_location) {
        example.callee = last->name->name;
        example.location = example.has_callee ? last->call : judged->record->location;
        offset = signed_offset(example.has_callee ? last->call_line : judged->line);
        example.moved = reading->shifts ? offset - signed_offset(example.location.line) : 0;
    }
    example.other = other_name(reading->judge, last);
    example.is_hidden = last->name->hider;
    if (body->function && body->function->definitions.count) {
        const struct definition *definition = body->function->definitions.items;
        example.file = definition->file;
        example.line = (int64_t)definition->start + (reading->probes ? 0 : offset);
    }
    return example;
}

/* Keeps the hottest, and no two of one function. */
static void offer(struct fit_example items[FIT_EXAMPLES], struct fit_example offered) {
    size_t at = 0;
    while (at + 1 < FIT_EXAMPLES && (items[at].function.text != offered.function.text ||
                                     items[at].function.md5 != offered.function.md5))
        at++;
    if (offered.count <= items[at].count)
        return;
    for (; at && items[at - 1].count < offered.count; at--)
        items[at] = items[at - 1];
    items[at] = offered;
}

/* ---- What each walk does with a record ---- */

static uint32_t add_cause(struct inquiry *inquiry, struct fit_wording wording) {
    return (uint32_t)POOL_ADD(inquiry->judge->pool, *inquiry->causes,
                              (struct fit_cause){.wording = wording});
}

static void charge(struct inquiry *inquiry, uint32_t index, const struct judged_record *judged,
                   struct state *state) {
    struct fit_cause *cause = &inquiry->causes->items[index];
    uint64_t count = judged->record->count;
    size_t name = (size_t)(judged->path[judged->depth].name - inquiry->judge->names);
    cause->counts += count;
    bool is_lost = state->is_missed && state->fate == MISS;
    if (is_lost)
        cause->lost += count;
    else if (state->is_missed && state->fate == UNKNOWN)
        cause->in_doubt += count;
    else if (state->is_missed)
        cause->rescued += count;
    if (count > cause->examples[FIT_EXAMPLES - 1].count)
        offer(cause->examples, example_of(&inquiry->trial.reading, judged, state->blamed));
    if (is_lost && count > inquiry->hottest_of_name[name]) {
        inquiry->hottest_of_name[name] = count;
        inquiry->cause_of_name[name] = index;
    }
    state->is_missed = false;
}

static void note_first(void *context, const struct judged_record *judged) {
    struct inquiry *inquiry = context;
    struct ruling ruling = judged->ruling;
    enum standing fate =
        ruling.outcome == USABLE && ruling.may_be_lost ? UNKNOWN : standing_of(ruling.outcome);
    POOL_ADD(inquiry->judge->pool, inquiry->records,
             (struct state){(uint8_t)ruling.verdict, is_miss(ruling.verdict), (uint8_t)fate,
                            ruling.verdict == USABLE, ruling.blamed});
    inquiry->open += verdict_rows[ruling.verdict].is_open ? judged->record->count : 0;
    uint32_t own = judged->record->location.discriminator;
    uint32_t of_call = judged->path[judged->depth].call.discriminator;
    inquiry->trial.has_inlinees |= judged->depth > 0;
    inquiry->trial.has_discriminators |= own || of_call;
    inquiry->trial.has_discriminator_1 |= own == 1 || of_call == 1;
}

static void weigh(void *context, const struct judged_record *judged) {
    struct inquiry *inquiry = context;
    enum verdict before = inquiry->records.items[judged->number].verdict;
    bool is_placed = verdict_rows[judged->ruling.verdict].is_placed;
    if (is_miss(before) && is_placed)
        inquiry->gained += judged->record->count;
    else if (verdict_rows[before].is_placed && !is_placed)
        inquiry->lost += judged->record->count;
}

static void note_accepted(void *context, const struct judged_record *judged) {
    struct inquiry *inquiry = context;
    struct state *state = &inquiry->records.items[judged->number];
    struct ruling ruling = judged->ruling;
    if (state->is_missed && !is_miss(ruling.verdict))
        charge(inquiry, (uint32_t)inquiry->causes->count - 1, judged, state);
    if (state->is_applied && ruling.is_moved) {
        LIST_LAST(*inquiry->causes).misplaced += judged->record->count;
        state->is_applied = false;
    }
    state->verdict = (uint8_t)ruling.verdict;
    state->blamed = ruling.blamed;
    inquiry->open += verdict_rows[ruling.verdict].is_open ? judged->record->count : 0;
}

/* What no mistake has explained goes to the cause that its verdict is in itself. */
static void note_last(void *context, const struct judged_record *judged) {
    struct inquiry *inquiry = context;
    struct state *state = &inquiry->records.items[judged->number];
    enum verdict verdict = state->verdict == MISS_INLINEE ? MISS_PLACE : state->verdict;
    bool is_unknown = standing_of(verdict) == UNKNOWN;
    if (!verdict_rows[verdict].cause.rule || !(is_unknown || state->is_missed) ||
        !judged->record->count)
        return;
    uint32_t *cause = &inquiry->cause_of_verdict[verdict];
    if (!*cause)
        *cause = add_cause(inquiry, verdict_rows[verdict].cause) + 1;
    charge(inquiry, *cause - 1, judged, state);
}

/* ---- Trials ---- */

struct candidate {
    const struct mistake *mistake;
    struct reading reading;
    fit_sum merit; /* how many more counts fit; 0 if chance could account for that */
};

static bool is_clearly_better(fit_sum merit, const struct candidate *best) {
    return 100 * merit > CLEARLY_BETTER * best->merit;
}

static struct candidate try_mistake(struct inquiry *inquiry, size_t index) {
    const struct mistake *mistake = mistake_at(index);
    struct candidate candidate = {.mistake = mistake};
    struct trial trial = inquiry->trial;
    bool is_evident = mistake->is_evident && mistake->is_evident(&trial);
    if (trial.reading.mistakes >> index & 1 ||
        !(is_evident || is_worth(inquiry, inquiry->open, WORTH_A_CAUSE)))
        return candidate;
    bool applies = !mistake->may_apply || mistake->may_apply(&trial);
    inquiry->trial.shifts = trial.shifts;
    if (!applies)
        return candidate;

    candidate.reading = trial.reading;
    candidate.reading.table = mistake_at(0);
    candidate.reading.mistakes |= 1U << index;
    inquiry->gained = inquiry->lost = 0;
    walk_with(inquiry, &candidate.reading, weigh);
    if (100 * inquiry->lost > MOST_LOST * inquiry->gained)
        return candidate;
    fit_sum merit = inquiry->gained - inquiry->lost;
    bool explains_enough = mistake->is_local || 100 * merit >= LEAST_FOR_A_HABIT * inquiry->open;
    if ((is_evident && !inquiry->lost) ||
        (explains_enough && is_worth(inquiry, merit, WORTH_A_CAUSE)))
        candidate.merit = merit;
    return candidate;
}

/* False if no mistake explains any more. */
static bool accept_best(struct inquiry *inquiry) {
    struct candidate best = {0};
    inquiry->trial.shifts = NULL;
    for (size_t i = 0; mistake_at(i) && is_clearly_better(inquiry->open, &best); i++) {
        struct candidate candidate = try_mistake(inquiry, i);
        if (is_clearly_better(candidate.merit, &best))
            best = candidate;
    }
    if (!best.merit)
        return false;
    inquiry->trial.reading = best.reading;
    inquiry->open = 0;
    add_cause(inquiry, best.mistake->cause);
    walk_with(inquiry, &best.reading, note_accepted);
    struct fit_cause *cause = &LIST_LAST(*inquiry->causes);
    cause->deserves_warning = cause->counts > 0;
    cause->is_about_names = best.mistake->is_alike;
    /* Where within one function the lines begin to move is only a guess. */
    cause->misplaced = best.mistake->is_local ? 0 : cause->misplaced;
    cause->misplaced += best.mistake->spoils_records ? cause->rescued + cause->in_doubt : 0;
    return true;
}

void explain_misses(const struct judge *judge, struct fit_share usable, bool in_full,
                    cause_list *causes, uint32_t *cause_of_name) {
    struct inquiry inquiry = {
        .judge = judge,
        .all = usable.all,
        .misses = usable.all - usable.hits - usable.unknown,
        .trial.reading = compilers_reading(judge),
        .causes = causes,
        .cause_of_name = cause_of_name,
        .hottest_of_name = pool_allocate(judge->pool, judge->view.name_count, sizeof(uint64_t)),
    };
    inquiry.in_full = in_full && inquiry.misses;
    walk_with(&inquiry, &inquiry.trial.reading, note_first);
    while (accept_best(&inquiry))
        continue;
    walk_with(&inquiry, &inquiry.trial.reading, note_last);
    for (enum verdict verdict = USABLE; verdict < VERDICT_COUNT; verdict++) {
        if (!inquiry.cause_of_verdict[verdict])
            continue;
        struct fit_cause *cause = &causes->items[inquiry.cause_of_verdict[verdict] - 1];
        cause->is_about_names = verdict_rows[verdict].is_about_name;
        unsigned least = verdict == MISS_PLACE ? WORTH_NO_CAUSE : WORTH_A_CAUSE;
        cause->deserves_warning = verdict != MISS_FUNCTION && verdict != MISS_STALE &&
                                  is_worth(&inquiry, cause->counts, least);
    }
}
