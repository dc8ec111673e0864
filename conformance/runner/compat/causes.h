/* The failures of a run, grouped by cause. */
#ifndef RUNNER_COMPAT_CAUSES_H
#define RUNNER_COMPAT_CAUSES_H

#include "runner/compat/verdict.h"
#include "runner/run/trials.h"

/* Causes that occur on exactly the same inputs, and so are most likely one change. */
struct group {
    uint32_t aspects;        /* the causes are those of these faults in `verdict` */
    enum standing standing;  /* failed or newer */
    size_t count;            /* of inputs */
    uint64_t members;        /* a digest of which inputs those are */
    struct trial *example;   /* the smallest of them */
    struct verdict verdict;  /* on the example, after shrinking */
    char input[SHRUNK_SIZE]; /* the start of that as text, or "" */
    size_t shrunk_size;      /* 0 if it was not shrunk */
};

/* The list is shared with workers. */
struct groups {
    struct group *list; /* the gravest first */
    size_t count, capacity;
};

/* `verdicts` has one for each trial. With `prefer_files` one of the user's files is the example
 * whatever its size. */
void groups_collect(const struct run *run, const struct verdict *verdicts, bool prefer_files,
                    struct groups *groups);
void groups_free(struct groups *groups);
/* Whether the verdict has every cause of the group. */
bool group_covers(const struct group *group, const struct verdict *verdict);
/* The line that would approve the failures, for free(). NULL if there are none, or if one is no
 * finding about the change: an input that was not judged, or that the record lacks. */
char *approval_of(const struct run *run, const struct verdict *verdicts,
                  const struct groups *groups);

#endif
