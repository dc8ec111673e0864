/* Runs jobs in worker processes, each with a scratch folder that is gone afterwards. */
#ifndef RUNNER_PROCESS_WORKERS_H
#define RUNNER_PROCESS_WORKERS_H

#include "runner/process/scope.h"

#include <sys/types.h>

/* Zeroed memory that workers share with their parent. Only this carries results back. It is never
 * released, so that it may outlast a scope. */
void *shared_allocate(size_t count, size_t size);

/* Calls `job` for each index below `count`. Returns an exit status, having said what went wrong.
 * After a fatal signal it cleans up and dies of that signal. */
int workers_run(size_t count, unsigned workers, void (*job)(void *context, size_t index),
                void *context, const char *label);

/* The rest is for jobs only. */

/* Ends the whole run with EXIT_TROUBLE. Only the first worker to call it is heard. */
_Noreturn void worker_abort(const char *format, ...) PRINTF_LIKE(1, 2);
/* Empties this worker's scratch folder and returns its path. */
const char *worker_fresh_folder(void);
/* Forks a child that leads a new session and has the signal mask that we were started with. */
pid_t worker_fork(void);
/* Waits for that child, then kills whatever it started. False if it ran out of time. */
bool worker_wait(pid_t child, uint64_t milliseconds, int *wait_status);

#endif
