/* Names the causes of the misses. Each explanation is tried on the whole profile, on top of those
 * already accepted, and is accepted if the profile then fits clearly better. */
#include "fit/judge/examples.h"

enum {
    /* Percentages of all record counts. Less is normal against a later build. */
    WORTH_A_CAUSE = 1,
    WORTH_NO_CAUSE = 5,
};

struct cause {
    const char *rule;
    const char *phrase; /* follows "N% of the record counts" */
};

static const struct cause explained[EXPLANATION_COUNT] = {
    [AS_OTHER_UNIQ] = {"FIT-UNIQ", "are under names that differ from the program's in a .__uniq. "
                                   "suffix"},
    [AS_OTHER_SIGNATURE] = {"FIT-SIGNATURE", "are in functions whose signatures have changed"},
    [AS_SHORT_NAMES] = {"FIT-INLINEE-NAME", "are in inlinees with short or demangled names"},
    [AS_OTHER_KIND] = {"FIT-PROBE-KIND", "fit only if probe ids and line offsets change places: a "
                                         "profile has checksums exactly if it holds probe ids"},
    [AS_PACKED_PROBES] = {"FIT-PROBE-PACKED", "fit only if their discriminators are unpacked as "
                                              "call probes"},
    [AS_FLOW_SENSITIVE] = {"FIT-DISC-FLAG", "fit only if their discriminators are masked as "
                                            "flow-sensitive, and the profile has no such flag"},
    [AS_ENCODED] =
        {"FIT-DISC-ENCODED",
         "fit only if their discriminators are decoded, so others may be at the wrong block"},
    [AS_DROPPED] = {"FIT-DISC-DROPPED", "fit only with a discriminator, and the profile has none"},
    [AS_ABSOLUTE] = {"FIT-ABSOLUTE-LINES", "fit only if their locations are read as line numbers, "
                                           "not as offsets"},
    [AS_REVERSED] = {"FIT-STACK-REVERSED", "fit only if their inline stacks are read backwards"},
    [AS_STACK_IGNORED] = {"FIT-STACK-IGNORED", "are at lines of inlined functions, and the profile "
                                               "has no inlinees"},
    [AS_CALLEE_LINE] = {"FIT-CALLEE-LINE", "are in inlinees that are at a line of the callee, not "
                                           "at the call"},
    [AS_IDS_TOO_LOW] = {"FIT-PROBE-IDS", "fit only if every probe id is 1 higher"},
    [AS_IDS_TOO_HIGH] = {"FIT-PROBE-IDS", "fit only if every probe id is 1 lower"},
    [AS_WRONG_START] = {"FIT-START-LINE", "fit only if the offsets of many functions count from "
                                          "another line"},
    [AS_SOURCE_MOVED] = {"FIT-SOURCE-MOVED", "fit only if lines have moved within their function"},
};

/* Verdicts that are their own cause. match.c reports missing and stale functions. */
static const struct cause evident[VERDICT_COUNT] = {
    [UNKNOWN_HEAD_ZERO] = {"FIT-HEAD-ZERO", "are in functions whose head count is 0"},
    [MISS_SUFFIX] = {"FIT-SUFFIX", "are under suffixed names that clang never looks up"},
    [MISS_UNIQ_FLAG] = {"FIT-UNIQ", "are under .__uniq. names, which clang does not look up in an "
                                    "extensible profile without the uniq flag"},
    [MISS_NO_PROBES] = {"FIT-PROBE-KIND", "are at probes of functions that were built without "
                                          "-fpseudo-probe-for-profiling"},
    [MISS_TOTAL_ZERO] = {"FIT-TOTAL-ZERO", "are in bodies whose total is 0"},
    [MISS_GCC_NAME] = {"FIT-GCC-NAMES", "are under names that this GCC confuses, as it cuts each "
                                        "at its first dot"},
    [MISS_GCC_RECORD] = {"FIT-GCC-RECORDS", "are replaced by a smaller record of the same line"},
    [MISS_FILE_NAME] = {"FIT-FILE-NAME", "are in functions that the profile puts in another source "
                                         "file"},
    [MISS_NO_STARTS] = {"FIT-BUILD", "are at line numbers, as the profiled build has no start "
                                     "lines"},
    [MISS_LOCATION] = {"FIT-UNEXPLAINED", "are at locations or in inlinees that the program does "
                                          "not have, for no cause that was tried"},
};

struct state {
    uint8_t verdict;
    bool missed; /* as the compiler reads the profile, and no cause has been named for it */
    uint32_t blamed;
};

struct findings {
    sample_sum sum;
    struct examples examples;
};

struct inquiry {
    const struct judge *judge;
    sample_sum all, misses;
    bool in_full;
    struct reading accepted;
    LIST(struct state) records; /* under the accepted reading */
    sample_sum open;            /* the misses among them that an explanation could remove */
    bool has_inlinees, has_discriminators;
    bool has_discriminator_1; /* the commonest base, and a number that no encoding gives */

    sample_sum gained, lost;                 /* by the explanation on trial */
    struct findings findings[VERDICT_COUNT]; /* at USABLE, those of the last accepted */
};

static bool may_be_explained(enum verdict verdict) {
    return verdict == MISS_FUNCTION || verdict == MISS_INLINEE || verdict == MISS_CALL ||
           verdict == MISS_LOCATION || verdict == MISS_NO_PROBES;
}

static bool fits(enum verdict verdict) {
    return verdict == USABLE || verdict == UNKNOWN_DISCRIMINATOR;
}

static bool is_worth(const struct inquiry *inquiry, sample_sum sum, unsigned percent) {
    bool explains_failure = inquiry->in_full && 10 * sum >= inquiry->misses;
    return sum && (explains_failure || 100 * sum >= percent * inquiry->all);
}

static void walk_with(struct inquiry *inquiry, const struct reading *reading,
                      void (*on_record)(void *, const struct judged_record *)) {
    walk_profile(inquiry->judge, reading,
                 &(struct visitor){.context = inquiry, .on_record = on_record});
}

static void warn(const struct inquiry *inquiry, struct cause cause,
                 const struct findings *findings) {
    struct text_buffer message;
    FILE *text = text_open(&message);
    double percent = percent_of(findings->sum, inquiry->all);
    fprintf(text, "%s%.2f%% of the record counts %s; hottest: ", percent > 0 ? "" : "under ",
            percent > 0 ? percent : 0.01, cause.phrase);
    examples_print(text, inquiry->judge, &inquiry->accepted, &findings->examples);
    say_written(inquiry->judge, cause.rule, &message);
}

/* ---- What each walk does with a record ---- */

static void note_first(void *context, const struct judged_record *judged) {
    struct inquiry *inquiry = context;
    LIST_ADD(inquiry->records,
             (struct state){(uint8_t)judged->verdict, is_miss(judged->verdict), judged->blamed});
    inquiry->open += may_be_explained(judged->verdict) ? judged->record->count : 0;
    inquiry->has_inlinees |= judged->depth > 0;
    uint32_t own = judged->record->location.discriminator;
    uint32_t of_call = judged->path[judged->depth].call.discriminator;
    inquiry->has_discriminators |= own || of_call;
    inquiry->has_discriminator_1 |= own == 1 || of_call == 1;
}

static void weigh(void *context, const struct judged_record *judged) {
    struct inquiry *inquiry = context;
    enum verdict before = inquiry->records.items[judged->number].verdict;
    if (is_miss(before) && fits(judged->verdict))
        inquiry->gained += judged->record->count;
    else if (fits(before) && !fits(judged->verdict))
        inquiry->lost += judged->record->count;
}

static void add_finding(struct findings *findings, const struct judged_record *judged,
                        uint32_t blamed) {
    findings->sum += judged->record->count;
    examples_offer(&findings->examples, judged, blamed);
}

static void note_accepted(void *context, const struct judged_record *judged) {
    struct inquiry *inquiry = context;
    struct state *state = &inquiry->records.items[judged->number];
    if (state->missed && !is_miss(judged->verdict)) {
        add_finding(&inquiry->findings[USABLE], judged, state->blamed);
        state->missed = false;
    }
    state->verdict = (uint8_t)judged->verdict;
    state->blamed = judged->blamed;
    inquiry->open += may_be_explained(judged->verdict) ? judged->record->count : 0;
}

static void note_last(void *context, const struct judged_record *judged) {
    struct inquiry *inquiry = context;
    enum verdict verdict = judged->verdict;
    if (verdict == MISS_INLINEE || verdict == MISS_CALL)
        verdict = MISS_LOCATION;
    if (inquiry->records.items[judged->number].missed || verdict == UNKNOWN_HEAD_ZERO)
        add_finding(&inquiry->findings[verdict], judged, judged->blamed);
}

/* ---- Trials ---- */

static bool applies(const struct inquiry *inquiry, enum explanation explanation) {
    const struct judge *judge = inquiry->judge;
    const struct reading *accepted = &inquiry->accepted;
    bool probes = reads_probes(judge, accepted);
    if (reads_as(accepted, explanation))
        return false;
    switch (explanation) {
    case AS_OTHER_KIND:
        return judge->program->has_probes && judge->program->has_lines;
    case AS_PACKED_PROBES:
        return probes;
    case AS_IDS_TOO_LOW:
    case AS_IDS_TOO_HIGH:
        return probes && !reads_as(accepted, AS_IDS_TOO_LOW) &&
               !reads_as(accepted, AS_IDS_TOO_HIGH);
    case AS_FLOW_SENSITIVE:
        return judge->program->built_by.flow_sensitive && !(judge->view.features & SPROF42_FS);
    case AS_ENCODED:
    case AS_ABSOLUTE:
        return !probes;
    case AS_DROPPED:
        return !probes && !inquiry->has_discriminators;
    case AS_STACK_IGNORED:
        return !probes && !inquiry->has_inlinees;
    case AS_CALLEE_LINE:
        return !probes && inquiry->has_inlinees;
    case AS_SHORT_NAMES:
    case AS_REVERSED:
        return inquiry->has_inlinees;
    default:
        return true;
    }
}

/* An encoded discriminator is often another block's base, so that few records miss although many
 * are misplaced. */
static bool looks_encoded(const struct inquiry *inquiry) {
    return inquiry->has_discriminators && !inquiry->has_discriminator_1 &&
           !reads_as(&inquiry->accepted, AS_ENCODED);
}

/* How many more counts fit, or 0 if chance could account for that. A name or a function's own lines
 * are evidence in themselves; a mistake of the producer must remove a quarter of the misses. */
static sample_sum merit_of(struct inquiry *inquiry, const struct reading *reading,
                           enum explanation explanation) {
    inquiry->gained = inquiry->lost = 0;
    walk_with(inquiry, reading, weigh);
    if (inquiry->lost > inquiry->gained / 4)
        return 0;
    sample_sum merit = inquiry->gained - inquiry->lost;
    if (explanation == AS_ENCODED && looks_encoded(inquiry) && !inquiry->lost)
        return merit;
    bool is_local = explanation <= AS_SHORT_NAMES || explanation == AS_SOURCE_MOVED;
    return is_worth(inquiry, merit, WORTH_A_CAUSE) && (is_local || 4 * merit >= inquiry->open)
               ? merit
               : 0;
}

struct candidate {
    enum explanation explanation;
    struct reading reading;
    sample_sum merit;
};

/* A later, more general explanation must do better by a quarter. */
static bool try_explanation(struct inquiry *inquiry, enum explanation explanation,
                            struct reading reading, struct candidate *best) {
    reading.explanations |= 1U << explanation;
    if (best->merit + best->merit / 4 >= inquiry->open)
        return false;
    sample_sum merit = merit_of(inquiry, &reading, explanation);
    if (merit <= best->merit + best->merit / 4)
        return false;
    *best = (struct candidate){explanation, reading, merit};
    return true;
}

static struct candidate best_explanation(struct inquiry *inquiry) {
    struct candidate best = {0};
    struct reading reading = inquiry->accepted;
    for (enum explanation explanation = 0; explanation < AS_WRONG_START; explanation++)
        if (applies(inquiry, explanation))
            try_explanation(inquiry, explanation, reading, &best);
    if (reading.shifts || reads_probes(inquiry->judge, &reading) ||
        best.merit + best.merit / 4 >= inquiry->open)
        return best;
    enum explanation explanation;
    struct shift *shifts = shifts_find(inquiry->judge, &reading, &explanation);
    reading.shifts = shifts;
    if (!try_explanation(inquiry, explanation, reading, &best))
        free(shifts);
    return best;
}

void explain_misses(const struct judge *judge, struct share usable, bool in_full) {
    struct inquiry inquiry = {.judge = judge,
                              .all = usable.all,
                              .misses = usable.all - usable.hits - usable.unknown,
                              .in_full = in_full};
    walk_with(&inquiry, &inquiry.accepted, note_first);
    /* Where the share counts no miss, as with a list of symbols, only what is unknown is told. */
    bool blames = inquiry.misses > 0;
    while (blames && (is_worth(&inquiry, inquiry.open, WORTH_A_CAUSE) || looks_encoded(&inquiry))) {
        struct candidate best = best_explanation(&inquiry);
        if (!best.merit)
            break;
        inquiry.accepted = best.reading;
        inquiry.open = 0;
        inquiry.findings[USABLE] = (struct findings){0};
        walk_with(&inquiry, &inquiry.accepted, note_accepted);
        if (inquiry.findings[USABLE].sum)
            warn(&inquiry, explained[best.explanation], &inquiry.findings[USABLE]);
    }

    walk_with(&inquiry, &inquiry.accepted, note_last);
    for (enum verdict verdict = UNKNOWN_NAME; verdict < VERDICT_COUNT; verdict++) {
        const struct findings *findings = &inquiry.findings[verdict];
        unsigned least = verdict == MISS_LOCATION ? WORTH_NO_CAUSE : WORTH_A_CAUSE;
        if (evident[verdict].rule && (blames || is_unknown(verdict)) &&
            is_worth(&inquiry, findings->sum, least))
            warn(&inquiry, evident[verdict], findings);
    }
    free((void *)inquiry.accepted.shifts);
    free(inquiry.records.items);
}
