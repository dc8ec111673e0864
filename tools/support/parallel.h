/* Two pieces of work at once. */
#ifndef SUPPORT_PARALLEL_H
#define SUPPORT_PARALLEL_H

struct task {
    void *(*run)(void *context); /* the result is unused */
    void *context;
};

/* Returns when both are done. `other` runs in a thread of its own, and so must print nothing. */
void run_together(struct task own, struct task other);

#endif
