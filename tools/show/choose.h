/* Which functions `show --function` prints. */
#ifndef SHOW_CHOOSE_H
#define SHOW_CHOOSE_H

#include <sprof42.h>

/* Lists in `chosen`, by index, the functions whose name is `wanted`, or whose context is, as
 * print_key() spells it and in brackets or not. Returns how many there are. */
size_t choose_functions(const struct sprof42_profile *profile, const char *wanted, size_t *chosen);

#endif
