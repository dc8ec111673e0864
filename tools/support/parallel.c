#include "support/parallel.h"

#include <pthread.h>

void run_together(struct task own, struct task other) {
    pthread_t thread;
    int error = pthread_create(&thread, NULL, other.run, other.context);
    own.run(own.context);
    if (error)
        other.run(other.context);
    else
        pthread_join(thread, NULL);
}
