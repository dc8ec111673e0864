/* The share of the record counts that the compiler can use, in all and for each function. */
#include "program/fit/judge.h"

#include <string.h>

/* All but the last two are percentages. */
enum {
    /* Of the counts that are not lost, so that no sum has a hole without a bound. Right profiles of
     * real programs have up to a tenth at source line 0, and one tight loop can have a third. */
    MOST_AT_LINE_ZERO = 50,
    MOST_LIKE_LINE_ZERO = 10,
    /* Of the counts in doubt. Offsets fit as line numbers only by chance. */
    FITS_AS_LINE_NUMBERS = 50,
    MISSES_AS_LINE_NUMBERS = 25,
    /* Of all counts. Small offsets are often probe ids too, so nearly all of many must be. */
    WITHOUT_LINES = 50,
    FITS_AS_PROBES = 99,
    RECORDS_THAT_FIT_BY_CHANCE = 20,
    /* Sampling can miss the later blocks of a line or two. */
    BLURRED_BY_CHANCE = 2,
};

struct sums {
    const struct judge *judge;
    fit_sum by_outcome[VERDICT_COUNT], by_standing[MISS + 1];
    fit_sum placed, doubtful; /* the latter have a verdict that may be a cause */
    bool has_discriminators, other_compiler;
    size_t records, blurred_records;
    fit_sum blurred; /* on lines with several blocks, as long as the profile has no discriminator */
    struct fit_function *functions; /* by name, or NULL */
};

double fit_percent(fit_sum part, fit_sum whole) {
    uint64_t hundredths = whole ? (uint64_t)(10000 * part / whole) : 0;
    return (double)hundredths / 100;
}

static void add_to_share(struct fit_share *share, enum standing standing, fit_sum counts) {
    share->all += standing == LEFT_OUT ? 0 : counts;
    share->hits += standing == HIT ? counts : 0;
    share->unknown += standing == UNKNOWN ? counts : 0;
}

/* Only a body that was sampled from its start on shows what the producer does with a line. */
static bool is_blurred(const struct judge *judge, const struct body *body, uint32_t line) {
    if (judge->view.features & SPROF42_PROBES ||
        judge->lookup->discriminators == SPROF42_DISCRIMINATORS_NONE || !line ||
        judge->view.records[body->instance->first_record].location.line)
        return false;
    struct site_range sites = sites_on_line(&body->function->lines, line);
    return sites_any(sites) && sites.end[-1].discriminator;
}

static void add_record(void *context, const struct judged_record *judged) {
    struct sums *sums = context;
    const struct body *body = &judged->path[judged->depth];
    enum verdict outcome = judged->ruling.outcome;
    uint64_t count = judged->record->count;
    sums->by_outcome[outcome] += count;
    sums->by_standing[standing_of(outcome)] += count;
    sums->placed += verdict_rows[outcome].is_placed ? count : 0;
    sums->doubtful += verdict_rows[judged->ruling.verdict].cause.rule ? count : 0;
    sums->records++;
    sums->has_discriminators |= judged->record->location.discriminator || body->call.discriminator;
    if (!sums->has_discriminators && outcome == USABLE &&
        is_blurred(sums->judge, body, judged->line)) {
        sums->blurred += count;
        sums->blurred_records++;
    }
    if (outcome == UNKNOWN_DISCRIMINATOR && body->function)
        sums->other_compiler |= sums->judge->lookup->family == SPROF42_GCC ||
                                body->function->compiler.family == SPROF42_GCC;
    if (sums->functions)
        add_to_share(&sums->functions[body->name - sums->judge->names].usable, standing_of(outcome),
                     count);
}

static struct sums sums_under(struct reading reading, bool by_function) {
    const struct judge *judge = reading.judge;
    struct sums sums = {.judge = judge};
    if (by_function)
        sums.functions = pool_allocate(judge->pool, judge->view.name_count, sizeof *sums.functions);
    walk_profile(&reading, &(struct visitor){.context = &sums, .on_record = add_record});
    return sums;
}

/* A build without start lines says nothing about a profile of another build. But if most counts
 * fit it as line numbers and few miss, the profile was made from it, and is of no use. */
static bool made_without_starts(const struct judge *judge, const struct sums *sums) {
    fit_sum in_doubt = sums->by_outcome[UNKNOWN_START] + sums->by_outcome[UNKNOWN_NAME] +
                       sums->by_outcome[MISS_FUNCTION];
    if (!judge->program->has_lines || !in_doubt)
        return false;
    struct reading reading = compilers_reading(judge);
    reading.without_starts = true;
    struct sums trial = sums_under(reading, false);
    fit_sum other_misses = sums->by_standing[MISS] - sums->by_outcome[MISS_FUNCTION];
    return trial.by_standing[MISS] <= other_misses + in_doubt * MISSES_AS_LINE_NUMBERS / 100 &&
           trial.placed > sums->placed + in_doubt * FITS_AS_LINE_NUMBERS / 100;
}

static const char *reason_for_unknown(const struct judge *judge, const struct sums *sums,
                                      const char **fix) {
    const struct program *program = judge->program;
    enum verdict most = UNKNOWN_NAME;
    for (enum verdict verdict = most; standing_of(verdict) == UNKNOWN; verdict++)
        if (sums->by_outcome[verdict] > sums->by_outcome[most])
            most = verdict;
    if (!sums->by_outcome[most])
        return NULL;
    *fix = verdict_rows[most].cause.fix;
    if (most == UNKNOWN_DISCRIMINATOR && sums->other_compiler)
        return "the program was built by another compiler, whose discriminators differ";
    if (verdict_rows[most].unknowable)
        return verdict_rows[most].unknowable;
    if (*program->incomplete)
        return program->incomplete;
    if (judge->view.features & SPROF42_PROBES)
        return "the program has neither probes nor debug information for some functions, or "
               ".pseudo_probe was removed from it";
    return program->has_lines ? "the program has no debug information for some functions"
                              : "the program has probes, and no line table";
}

static void warn(const struct judge *judge, cause_list *causes, struct fit_wording wording,
                 fit_sum counts) {
    POOL_ADD(judge->pool, *causes, (struct fit_cause){.wording = wording});
    LIST_LAST(*causes).counts = counts;
    LIST_LAST(*causes).deserves_warning = true;
}

/* Where the lines of the program cannot be compared, two mistakes still show. */
static void explain_unknown(const struct judge *judge, const struct sums *sums, fit_sum all,
                            cause_list *causes) {
    static const struct fit_wording probe_ids = {
        "FIT-PROBE-KIND", FIT_PRODUCER,
        "are at the program's probe ids, but the profile has no checksums, so clang takes the ids "
        "for line offsets",
        NULL};
    static const struct fit_wording undiscriminated = {
        "FIT-BUILD", FIT_BUILD,
        "are in code that has no discriminators, here or in the profile; clang adds them when it "
        "uses a profile, and then finds no count for a line's later blocks and calls",
        NULL};
    struct reading reading = compilers_reading(judge);
    if (reading.probes)
        return;
    fit_sum without_lines = sums->by_outcome[UNKNOWN_START] + sums->by_outcome[UNKNOWN_BODY];
    if (judge->program->has_probes && 100 * without_lines > WITHOUT_LINES * all &&
        sums->records > RECORDS_THAT_FIT_BY_CHANCE) {
        reading.probes = true;
        fit_sum placed = sums_under(reading, false).placed;
        if (100 * placed >= FITS_AS_PROBES * all)
            warn(judge, causes, probe_ids, placed);
    }
    if (judge->lacks_discriminators && sums->by_outcome[UNKNOWN_DISCRIMINATOR] &&
        !sums->has_discriminators && !sums->other_compiler)
        warn(judge, causes, undiscriminated, sums->by_outcome[UNKNOWN_DISCRIMINATOR]);
}

/* Where the first block of each line has code, dropping the discriminators makes no record miss. */
static void explain_blurred(const struct judge *judge, const struct sums *sums,
                            cause_list *causes) {
    static const struct fit_wording dropped = {
        "FIT-DISC-DROPPED", FIT_PRODUCER,
        "are on lines with several blocks, and the profile has no discriminator", NULL};
    for (size_t i = 0; i < causes->count; i++)
        if (strcmp(causes->items[i].wording.rule, dropped.rule) == 0)
            return;
    if (sums->has_discriminators || sums->blurred_records <= BLURRED_BY_CHANCE)
        return;
    warn(judge, causes, dropped, sums->blurred);
    LIST_LAST(*causes).misplaced = sums->blurred;
}

static fit_sum at_most(fit_sum sum, fit_sum bound) {
    return sum < bound ? sum : bound;
}

/* What is at line 0 beyond the bounds is lost. */
static void take_shares(const struct judge *judge, const struct sums *sums, struct fit *fit,
                        cause_list *causes) {
    static const struct fit_wording too_many = {
        "FIT-UNEXPLAINED", FIT_UNCLEAR,
        "are at source line 0 or seem so, beyond the share that is left out", NULL};
    for (enum verdict verdict = USABLE; verdict < VERDICT_COUNT; verdict++) {
        add_to_share(&fit->usable, standing_of(verdict), sums->by_outcome[verdict]);
        fit->unmatched += verdict_rows[verdict].is_about_name ? sums->by_outcome[verdict] : 0;
    }
    fit_sum kept = fit->usable.hits + fit->usable.unknown;
    fit->left_out = at_most(sums->by_outcome[AT_LINE_ZERO], kept * MOST_AT_LINE_ZERO / 100) +
                    at_most(sums->by_outcome[LIKE_LINE_ZERO], kept * MOST_LIKE_LINE_ZERO / 100);
    fit_sum excess = sums->by_standing[LEFT_OUT] - fit->left_out;
    fit->usable.all += excess;
    if (excess) {
        warn(judge, causes, too_many, excess);
        LIST_LAST(*causes).lost = excess;
        /* Where much else is lost, the bounds are low for that reason alone. */
        LIST_LAST(*causes).deserves_warning = excess > sums->by_standing[MISS];
    }
}

static int hottest_first(const void *left, const void *right) {
    const struct fit_function *a = left, *b = right;
    return a->usable.all != b->usable.all
               ? ORDER(b->usable.all, a->usable.all)
               : ORDER(sprof42_name_md5(a->name), sprof42_name_md5(b->name));
}

static void list_functions(const struct judge *judge, struct fit_function *functions,
                           const uint32_t *cause_of_name, struct fit *fit) {
    for (size_t i = 0; i < judge->view.name_count; i++) {
        struct fit_share usable = functions[i].usable;
        if (fit->usable.unknown == fit->usable.all)
            usable = (struct fit_share){.all = usable.all, .unknown = usable.all};
        bool has_losses = usable.hits + usable.unknown < usable.all;
        if (usable.all)
            functions[fit->function_count++] = (struct fit_function){
                judge->names[i].name, usable, has_losses ? &fit->causes[cause_of_name[i]] : NULL};
    }
    qsort(functions, fit->function_count, sizeof *functions, hottest_first);
    fit->functions = functions;
}

void judge_usable(struct judge *judge, const struct fit_request *request, struct fit *fit) {
    const struct program *program = judge->program;
    struct sums sums = sums_under(compilers_reading(judge), request->by_function);
    if (made_without_starts(judge, &sums)) {
        judge->made_without_starts = true;
        sums = sums_under(compilers_reading(judge), request->by_function);
    }
    cause_list causes = {0};
    uint32_t *cause_of_name = pool_allocate(judge->pool, judge->view.name_count, sizeof(uint32_t));
    take_shares(judge, &sums, fit, &causes);
    struct fit_share *usable = &fit->usable;
    if (program->has_lines || program->has_probes) {
        fit->unknowable = reason_for_unknown(judge, &sums, &fit->unknowable_fix);
        bool fails = fit_percent(usable->hits + usable->unknown, usable->all) < request->min_usable;
        if (sums.doubtful)
            explain_misses(judge, *usable, fails, &causes, cause_of_name);
        explain_unknown(judge, &sums, usable->all, &causes);
        explain_blurred(judge, &sums, &causes);
    } else {
        /* Without any location, a share that counted only the misses would mean nothing. */
        *usable = (struct fit_share){.all = usable->all, .unknown = usable->all};
        fit->unmatched = 0;
        fit->unknowable = *program->incomplete ? program->incomplete
                                               : "the program has neither lines nor .pseudo_probe";
        if (sums.by_outcome[UNKNOWN_HEAD_ZERO])
            warn(judge, &causes, verdict_rows[UNKNOWN_HEAD_ZERO].cause,
                 sums.by_outcome[UNKNOWN_HEAD_ZERO]);
    }
    fit->causes = causes.items;
    fit->cause_count = causes.count;
    if (sums.functions)
        list_functions(judge, sums.functions, cause_of_name, fit);
}
