#include "support/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

static _Atomic unsigned allowed;
static _Atomic unsigned busy = 1; /* the first thread counts too */

unsigned jobs_allowed(void) {
    cpu_set_t cores;
    if (!allowed)
        allowed = sched_getaffinity(0, sizeof cores, &cores) ? 1 : (unsigned)CPU_COUNT(&cores);
    return allowed;
}

void jobs_allow(unsigned count) {
    allowed = count;
}

/* On a busy machine a new thread can wait long for a core. So whoever comes first does the task:
 * that thread, or the one that wants its result. */
struct thread {
    pthread_t id;
    struct task task;
    atomic_bool claimed;
};

static void *run_thread(void *started) {
    struct thread *thread = started;
    if (atomic_exchange(&thread->claimed, true))
        free(thread);
    else
        thread->task.run(thread->task.context);
    busy--;
    return NULL;
}

void *thread_start(void *threads, void (*work)(void *argument), void *argument) {
    (void)threads;
    struct thread *thread = busy++ < jobs_allowed() ? malloc(sizeof *thread) : NULL;
    if (thread) {
        *thread = (struct thread){.task = {work, argument}};
        if (pthread_create(&thread->id, NULL, run_thread, thread) == 0)
            return thread;
    }
    free(thread);
    busy--;
    return NULL;
}

void thread_finish(void *threads, void *started) {
    struct thread *thread = started;
    pthread_t id = thread->id;
    struct task task = thread->task;
    (void)threads;
    if (atomic_exchange(&thread->claimed, true)) {
        pthread_join(id, NULL);
        free(thread);
    } else {
        pthread_detach(id);
        task.run(task.context);
    }
}

void run_together(struct task own, struct task other) {
    void *thread = thread_start(NULL, other.run, other.context);
    own.run(own.context);
    if (thread)
        thread_finish(NULL, thread);
    else
        other.run(other.context);
}
