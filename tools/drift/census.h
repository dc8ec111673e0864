/* The functions of the profiles seen so far, to tell whether the next is from an unlike build. */
#ifndef DRIFT_CENSUS_H
#define DRIFT_CENSUS_H

#include "drift/survey.h"
#include "support/growable.h"

/* Start from all zeros and a keying, which the surveys must share. */
struct census {
    struct keying keying;
    struct key_table names, stems; /* `stems` has the names with a suffix, by the part before it */
    LIST(struct member) members;   /* by number in `names` */
    LIST(size_t) stem_members;     /* by number in `stems` */
    uint64_t comparisons;
    double samples;
    bool marked_fs, unmarked_fs; /* whether a file that can have the flag had it, or lacked it */
};

/* The sentences are for free(), and NULL where that cause was not found. */
struct contrast {
    char *renamed, *discriminators;
    /* How far the samples fall on the same functions, wherever those are inlined, in percent. */
    double same_functions;
};

void census_add(struct census *census, const struct survey *survey);
/* Takes time in proportion to the survey alone. The sentences call the profiles of the census
 * `earlier`, and the surveyed one `later`. */
struct contrast census_compare(struct census *census, const struct survey *survey,
                               const char *earlier, const char *later);
void census_free(struct census *census);

#endif
