/* The stored summary, and whether it is that of the bodies. */
#ifndef SPROF42_SUMMARY_READ_H
#define SPROF42_SUMMARY_READ_H

#include "formats/shared/decoder.h"

/* Reads one number. A SUMMARY_LENGTH is 0 if the bytes left could not hold that many entries. */
typedef uint64_t summary_number_reader(struct cursor *c, const char *field,
                                       enum summary_number kind);

/* Reads a summary of ULEB128 numbers. */
INTERNAL void read_summary(struct decoder *d, struct cursor *c);
INTERNAL void read_summary_with(struct decoder *d, struct cursor *c,
                                summary_number_reader *read_number);
/* If the file is `damaged`, some of its bodies are missing. */
INTERNAL void judge_summary(struct decoder *d, bool damaged);

#endif
