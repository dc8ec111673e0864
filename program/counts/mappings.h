/* Follows perf's mapping and task events, to know where each process has the program's code. */
#ifndef COUNTS_MAPPINGS_H
#define COUNTS_MAPPINGS_H

#include "program/counts/recording.h"

/* The mappings of a process form a chain from the newest, which a forked child can share. Those of
 * other files are in it only where they replace some of the program. */
struct mapping {
    uint64_t start, size, offset;
    bool is_program;
    uint32_t older;
};

/* A process or a thread. */
struct task {
    uint32_t process; /* the task that has its mappings */
    uint32_t newest;
};

struct mappings {
    struct reading *reading;
    LIST(struct mapping) all;
    LIST(struct task) tasks;
    struct key_table task_ids;
    uint32_t newest; /* of a chain through all processes, for samples that name none */

    const char *real_path; /* of the program, without links */
    const char *named;     /* the path that was taken for the program by its name alone */
    const char *other_id;  /* the build id of a file that has the program's name, and is not it */
    bool any_mapping, any_of_program;
};

struct mappings mappings_new(struct reading *reading);
/* `event` is what follows "PERF_RECORD_". */
void mappings_follow(struct mappings *mappings, struct text event);
/* The chain of that process or thread. `id` is NULL if the sample has none. */
uint32_t mappings_of(const struct mappings *mappings, const uint64_t *id);
/* The program's address for an address of that process, or OUTSIDE. */
uint64_t mappings_translate(const struct mappings *mappings, uint32_t chain, uint64_t address);
/* Fails if the whole recording could not be related to the program. */
void mappings_finish(const struct mappings *mappings);

#endif
