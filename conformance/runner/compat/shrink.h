/* Making the example of a cause small. */
#ifndef RUNNER_COMPAT_SHRINK_H
#define RUNNER_COMPAT_SHRINK_H

#include "runner/run/trials.h"

/* Shrinks the examples of the first groups, as many as --shrink allows. Gives every group its
 * example as text. Returns an exit status. */
int shrink_examples(struct run *run);

#endif
