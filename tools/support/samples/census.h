/* The functions of the profiles seen so far, to tell whether the next is from an unlike build. */
#ifndef SAMPLES_CENSUS_H
#define SAMPLES_CENSUS_H

#include "support/samples/survey.h"

/* Start from all zeros and a keying, which the surveys must share. It lives in command_pool. */
struct census {
    struct keying keying;
    bool is_of_shards;             /* each profile may hold a small part of the program */
    struct key_table names, stems; /* `stems` has the names with a suffix, by the part before it */
    LIST(struct member) members;   /* by number in `names` */
    LIST(size_t) stem_members;     /* by number in `stems` */
    uint64_t comparisons;
    double samples;
    bool marked_fs, unmarked_fs; /* whether a file that can have the flag had it, or lacked it */
};

/* A sentence is NULL where that cause was not found. */
struct census_contrast {
    const char *renamed, *discriminators;
    /* How far the counts fall on the same functions, wherever those are inlined, in percent. */
    double same_functions;
};

void census_add(struct census *census, const struct survey *survey);
/* Changes the keying, for a profile with hashed names that comes after others. */
void census_key_by_md5(struct census *census);
/* Takes time in proportion to the survey alone. The sentences call the profiles of the census
 * `earlier`, and the surveyed one `later`. */
struct census_contrast census_compare(struct census *census, const struct survey *survey,
                                      const char *earlier, const char *later);

#endif
