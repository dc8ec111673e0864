/* The failures of a run, grouped by cause. */
#ifndef COMPAT_CAUSES_H
#define COMPAT_CAUSES_H

#include "compat/verdict.h"
#include "runner/run/trials.h"

/* Causes that occur on exactly the same inputs, and so are most likely one change. */
struct cause_group {
    uint32_t aspects;              /* the causes are those of these faults in `verdict` */
    enum standing standing;        /* failed or newer */
    size_t count;                  /* of inputs */
    uint64_t members;              /* a digest of which inputs those are */
    struct trial *example;         /* the smallest of them */
    struct compat_verdict verdict; /* on the example, after shrinking */
    char input[SHRUNK_SIZE];       /* the start of that as text, or "" */
    uint32_t onset;                /* the size at which the fault begins, if it is about size */
    size_t shrunk_size;            /* 0 if it was not shrunk */
};

/* The list is shared with workers. */
struct cause_groups {
    struct cause_group *list; /* the gravest first */
    size_t count;
};

/* With `prefer_files` one of the user's files is the example whatever its size. */
void groups_collect(const struct run *run, bool prefer_files, struct cause_groups *groups);
/* Whether the verdict has every cause of the group. */
bool group_covers(const struct cause_group *group, const struct compat_verdict *verdict);
/* The line that would approve the failures. NULL if there are none, or if one is no
 * finding about the change: an input that was not judged, or that the record lacks. */
char *approval_of(const struct run *run, const struct cause_groups *groups);

#endif
