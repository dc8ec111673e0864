/* Findings as a compiler would print them. */
#ifndef SUPPORT_FINDINGS_H
#define SUPPORT_FINDINGS_H

#include "support/escape.h"

#include <sprof42.h>

enum {
    PLACE_SIZE = 48
};

enum severity {
    SEVERITY_ERROR,
    SEVERITY_UNSUPPORTED,
    SEVERITY_WARNING,
    SEVERITY_NOTE,
    SEVERITY_COUNT,
};

/* "error", "unsupported", "warning" or "note". */
const char *severity_name(enum severity severity);
/* What `check` gives a class by default. */
enum severity severity_of(enum sprof42_class rule_class);
/* "conforms", "nonconforming" or "unsupported", for what sprof42_check() returned. */
const char *verdict_name(enum sprof42_status status);

/* The message, the function and the rule, without the place and the severity. */
void finding_describe(FILE *stream, enum escape_style style, const struct sprof42_finding *finding);
/* One line: "PATH:PLACE: SEVERITY: DESCRIPTION". */
void finding_print(FILE *stream, enum escape_style style, const char *path, enum severity severity,
                   const struct sprof42_finding *finding);
/* The line that follows it with the rule's fix. */
void finding_print_fix(FILE *stream, enum escape_style style, const struct sprof42_rule *rule);
/* Writes the place, such as "3:1", "0x34" or "section 2+0x10", or "" if there is none. */
const char *finding_place(const struct sprof42_finding *finding, char out[PLACE_SIZE]);

/* False for an item that is only present or absent, such as a symbol. */
bool difference_has_value(const struct sprof42_difference *difference);

#endif
