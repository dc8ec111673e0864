/* Lets libFuzzer go on after a failure at the cost of one fork, so that a shallow bug leaves time
 * for the deep ones. The process that loaded the corpus stands by while a copy of it fuzzes. */
#ifndef FUZZ_RESTART_H
#define FUZZ_RESTART_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Call it before each mutation. It does nothing unless SPROF42_FUZZ_RESTART is set, to the seconds
 * for which slow inputs are cut short after one has timed out.
 *
 * True means that this is the process that stands by, which must run its input unchanged. It does
 * so a few times between two copies, and libFuzzer then reloads what the copies have found. A copy
 * gets its `seed` changed, so that it does not repeat the last one. */
bool sprof42_stands_by(unsigned *seed);

/* Whether to make a change of that kind now. A kind that often ends a copy is made more seldom, so
 * that it keeps its share of the time and no more. */
bool sprof42_affords(unsigned kind);
/* The same for the input that is to be mutated. It gives way to the last one that was afforded.
 * Returns the size. */
size_t sprof42_afford_input(uint8_t *data, size_t size);

#endif
