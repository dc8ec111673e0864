/* Testing a reader on damaged copies of its own output, whose layout need not be known. */
#ifndef COMPAT_DAMAGE_H
#define COMPAT_DAMAGE_H

#include "compat/levels.h"
#include "runner/run/trials.h"

struct damage_kind {
    const char *name;
    const char *profile; /* as text; each side converts it, and that output is damaged */
    uint32_t features;   /* of that profile */
    bool cuts;           /* or else one byte is changed */
    size_t most;         /* how many places of the output are tried */
};

/* Ends with a row whose name is NULL. */
extern const struct damage_kind damage_kinds[];

/* `data` is NULL if the format cannot hold the profile. */
struct input damage_input(const struct damage_kind *kind, enum sprof42_format format);
/* For a worker, after the levels: breaks ASPECT_INPUT if the new reader takes damage worse than the
 * old one. Each reader is a side's decoder, or else its converter. */
void damage_judge(const struct run *run, struct trial *trial, const struct compat_change *change,
                  const struct words *old_reader, const struct words *new_reader,
                  struct compat_verdict *verdict);

#endif
