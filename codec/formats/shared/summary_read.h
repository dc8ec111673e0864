/* The stored summary, and whether it is that of the bodies. */
#ifndef SPROF42_SUMMARY_READ_H
#define SPROF42_SUMMARY_READ_H

#include "formats/shared/decoder.h"

INTERNAL void read_summary(struct decoder *d, struct cursor *c);
INTERNAL void judge_summary(struct decoder *d);

#endif
