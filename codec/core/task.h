/* Work on a thread that the caller lends. No result depends on whether one is free. */
#ifndef SPROF42_TASK_H
#define SPROF42_TASK_H

#include "core/base.h"

enum {
#ifdef SPROF42_TIGHT_ARRAYS
    TASK_BYTES = 32 /* for tests, so that small files are shared out too */
#else
    TASK_BYTES = 1 << 17 /* of input: enough work to be worth the start of a thread */
#endif
};

/* It starts zeroed. */
struct task {
    const struct sprof42_options *options;
    void *started; /* NULL unless it may be running */
};

/* The options must have `start_task`. False if no thread is free, and then `work` is not called. */
static inline bool task_start(struct task *task, const struct sprof42_options *options,
                              void (*work)(void *argument), void *argument) {
    task->options = options;
    task->started = options->start_task(options->threads, work, argument);
    return task->started;
}

/* Waits for the work to end. Harmless if none was started. */
static inline void task_finish(struct task *task) {
    if (task->started)
        task->options->finish_task(task->options->threads, task->started);
    task->started = NULL;
}

#endif
