/* One line of progress on standard error, if that is a terminal and the work takes a while. */
#ifndef SUPPORT_PROGRESS_H
#define SUPPORT_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Shows "LABEL: 42%", or the bytes done if `total` is UINT64_MAX. It limits its own rate, so call
 * it as often as you like. */
void progress_show(const char *label, uint64_t done, uint64_t total);
/* Whether to show progress while writing there: not on a terminal, nor on a pipe to a pager. */
bool progress_suits(FILE *output);
/* From now on the line starts with "[PART/PARTS]", if there are several. */
void progress_part(uint64_t part, uint64_t parts);
/* Removes the line, if there is one. complain() and finding_print() do so themselves. */
void progress_clear(void);

#endif
