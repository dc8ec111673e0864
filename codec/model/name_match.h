/* A real name and its MD5 are one name, whichever of them a profile meets first. */
#ifndef SPROF42_NAME_MATCH_H
#define SPROF42_NAME_MATCH_H

#include "model/profile.h"

/* Makes name_match() know the names that the profile has so far. With `decimals`, a name in decimal
 * digits also stands for the hash that it spells. */
INTERNAL void name_match_prepare(struct sprof42_profile *p, bool decimals);
/* The name of the profile that is this one in any spelling, or NONE. A hash takes its real name. */
INTERNAL uint32_t name_match(struct sprof42_profile *p, struct sprof42_name name, bool decimals);
/* Gives the id of a name in any spelling, adding the name if it is new; NONE when out of memory. */
INTERNAL uint32_t name_intern(struct sprof42_profile *p, struct sprof42_name name);

#endif
