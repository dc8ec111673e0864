/* The names of a program's functions, for turning hashes back into names. */
#ifndef FIT_FUNCTION_NAMES_H
#define FIT_FUNCTION_NAMES_H

#include <sprof42.h>

/* Reads an ELF file or a list of symbols, whichever path is not NULL, and passes on every name
 * once: those of symbols, of inlined and called functions and of probe descriptors, and their forms
 * without suffixes. A name lasts only for the call. Says what went wrong and returns an exit
 * status.
 */
int function_names_load(const char *binary, const char *symbols,
                        void (*on_name)(void *context, struct sprof42_name name), void *context);

#endif
