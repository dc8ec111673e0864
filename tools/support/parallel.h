/* The command's threads. At most as many run at once as --jobs allows. Work that may run on another
 * thread must print nothing, so that the output is the same for any number of them. */
#ifndef SUPPORT_PARALLEL_H
#define SUPPORT_PARALLEL_H

/* By default this is the number of cores that the process may use. */
unsigned jobs_allowed(void);
void jobs_allow(unsigned count);

/* The `start_task` and `finish_task` of the library's options. `threads` is unused. */
void *thread_start(void *threads, void (*work)(void *argument), void *argument);
void thread_finish(void *threads, void *started);

struct task {
    void (*run)(void *context);
    void *context;
};

/* Returns when both are done. */
void run_together(struct task own, struct task other);

#endif
