/* Parsers of the small files that come with a profile. None allocates, prints or exits, and what
 * they pass on points into `bytes`. */
#ifndef SUPPORT_LISTS_H
#define SUPPORT_LISTS_H

#include "support/lines.h"

/* One name on each line, or the output of nm, of which only defined functions count. nm may have
 * been given -A, -P or -S, and an ELF, COFF or Mach-O file; names lose what those formats add. In
 * all lists a byte-order mark, blank lines, spaces around a line and # comments mean nothing. */
bool symbol_list_parse(const char *bytes, size_t size,
                       void (*on_symbol)(void *context, struct sprof42_name name), void *context,
                       struct parse_error *error);

/* An old and a new name on each line, with blanks between them. `on_pair` returns false if the old
 * name was given another new one before. */
bool rename_list_parse(const char *bytes, size_t size,
                       bool (*on_pair)(void *context, struct sprof42_name old,
                                       struct sprof42_name new),
                       void *context, struct parse_error *error);

struct weighted_path {
    uint64_t weight;
    const char *path; /* not terminated */
    size_t size;
};

/* "WEIGHT,PATH" or "PATH". Returns NULL, or what is wrong. */
const char *weighted_path_parse(const char *bytes, size_t size, struct weighted_path *out);
/* One of those on each line. */
bool input_list_parse(const char *bytes, size_t size,
                      void (*on_input)(void *context, struct weighted_path input), void *context,
                      struct parse_error *error);

#endif
