/* The inputs of `compat`. */
#ifndef COMPAT_FEED_H
#define COMPAT_FEED_H

#include "runner/run/trials.h"

/* The run's `list_inputs`. */
int feed_list(struct run *run);
/* Finds the formats that `command` reads, as bits `1 << format`, among those that selected trials
 * need. Returns an exit status. */
int feed_probe(const struct run *run, const struct words *command, uint32_t *formats);
/* Leaves out the trials whose format is neither that of --feed nor among those. */
void feed_narrow(struct run *run, uint32_t formats);
/* Like trial_input(), for every input of `compat`. */
struct input feed_input(const struct run *run, struct trial *trial);

#endif
