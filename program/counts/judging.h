/* What the judges of counts share. */
#ifndef COUNTS_JUDGING_H
#define COUNTS_JUDGING_H

#include "program/counts/counting.h"

enum {
    EXAMPLES = 3,
};

struct judging {
    struct pool pool;
    const struct count_request *request;
    struct sprof42_view view;
    bool is_undecided;
};

/* How much is wrong, and the indices of the items that add most to that, the worst first. */
struct faults {
    double wrong, all;
    struct fault {
        double size;
        uint32_t item;
    } worst[EXAMPLES];
};

void faults_add(struct faults *faults, uint32_t item, double size);
double faults_share(const struct faults *faults);

/* Reports "12.3% " and then `what`, and the worst items as `describe` gives them. */
void report_faults(struct judging *judging, const char *rule, const struct faults *faults,
                   const char *what, const char *(*describe)(void *context, uint32_t item),
                   void *context);
void report_counts(struct judging *judging, const char *rule, const char *message);
/* Printable, and shortened if it is long. */
const char *name_text(struct pool *pool, struct sprof42_name name);
const char *location_text(struct pool *pool, struct sprof42_location location);

/* One function for all the names that a right producer may give to the same code. */
uint32_t function_by_any_name(const struct program *program, uint32_t function);
/* The program's entry for a name of the profile, or SPROF42_NONE. */
uint32_t function_of_name(const struct judging *judging, uint32_t name);

/* A producer's profile, laid over the outline. Each array goes by the indices of the outline. */
struct claims {
    uint64_t *records, *targets;
    uint64_t *heads;
    double unknown; /* the record counts under names that the program lacks */
};

/* Adds the profile's items to the outline, and then draws it. */
struct claims claims_of(struct judging *judging, struct outline *outline);

void judge_contradictions(struct judging *judging);

#endif
