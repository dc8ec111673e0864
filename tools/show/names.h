/* Real names for the MD5 hashes of a profile. */
#ifndef SHOW_NAMES_H
#define SHOW_NAMES_H

#include "samples/keys.h"
#include "support/growable.h"

struct naming {
    struct sprof42_name *names; /* by index: the profile's name, or the real one for its hash */
    size_t unnamed;             /* how many are still hashes */

    struct keying keying;
    struct key_table hashes;
    LIST(uint32_t) hash_indices; /* by number in `hashes` */
    LIST(char *) copies;
};

struct naming naming_new(const struct sprof42_profile *profile);
/* Names the hash of this name, if the profile has it. The context is the `struct naming`. */
void naming_offer(void *context, struct sprof42_name name);
void naming_free(struct naming *naming);

#endif
