/* Warns when the inputs of a merge do not belong together. */
#ifndef DRIFT_BUILDS_H
#define DRIFT_BUILDS_H

#include "drift/census.h"

struct build_input {
    const char *path;
    uint64_t samples;
};

/* Start from all zeros. */
struct builds {
    bool by_md5; /* set it if real names and hashes may meet */
    struct census census;
    LIST(struct build_input) inputs;
};

/* Compares an input with the earlier ones. `path` must last until builds_end(). */
void builds_add(struct builds *builds, const char *path, const struct sprof42_profile *profile,
                const struct sprof42_info *info);
/* Warns about inputs with far fewer samples than the rest, and frees `builds`. */
void builds_end(struct builds *builds);

#endif
