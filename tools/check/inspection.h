/* The check of one file, and the parts that report on it. */
#ifndef CHECK_INSPECTION_H
#define CHECK_INSPECTION_H

#include "check/report.h"
#include "check/selection.h"
#include "support/series.h"

/* A finding about less of the profile than this is only a note. A later build loses as much. */
enum {
    NEGLIGIBLE_PERCENT = 1,
};

/* The value of --min-match or --min-usable. */
struct floor {
    bool given;
    double percent;
};

/* What the command line asks of each file. */
struct demands {
    const struct sprof42_consumer *consumer;
    uint32_t formats;
    uint64_t min_functions, min_samples;
    struct floor min_match, min_usable;
    bool has_binary, has_symbols;
};

/* Sums of record counts, for which no program is needed. */
struct content {
    fit_sum counts;
    fit_sum unfound;    /* under top-level names that the compiler never looks up */
    fit_sum zero_total; /* in or under a body whose total is 0 */
    fit_sum start_up;   /* in code that runs before main() */
};

struct inspection {
    const struct demands *demands;
    const struct selection *selection;
    struct report *report;
    struct opened *opened;
    struct outcome outcome;
    struct content content;
    bool partly_unknown; /* it has an unsupported part, reported or not */
    bool undecided;      /* the program shows too little for a demand */
    bool has_unfound;    /* PORT-LOOKUP was reported */
};

/* A finding of the command's own. Only `rule` is needed. */
struct remark {
    const char *rule;
    const char *function, *fix;
    uint64_t count;
    enum severity at_most; /* unless --error names the rule */
};

/* ---- inspection.c ---- */

/* Grades, counts and reports a finding. `fix` is NULL for that of the rule. */
void inspection_add(struct inspection *inspection, const struct sprof42_finding *finding,
                    enum severity at_most, const char *fix);
void add_remark(struct inspection *inspection, struct remark remark, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* ---- content.c ---- */

struct content content_of(const struct sprof42_profile *profile,
                          const struct sprof42_consumer *consumer);
/* Says why a profile is of little use although it may fit. */
void tell_content(struct inspection *inspection);

/* ---- fit_words.c ---- */

/* The two shares, and the causes of what they lack. Lists so many functions before it folds. */
void tell_fit(struct inspection *inspection, uint64_t max_repeats);

/* ---- gate.c ---- */

/* Whether --min-usable 0 has turned off all that no option asks for. */
bool only_reports(const struct demands *demands);
double usable_floor(const struct demands *demands);
void gate_format(struct inspection *inspection);
/* For a file that was decoded whole. */
void gate_content(struct inspection *inspection);

#endif
