/* Which findings `check` reports, and how severely: --ignore, --only, --error and --strict. */
#ifndef CHECK_SELECTION_H
#define CHECK_SELECTION_H

#include "support/findings.h"

enum choice {
    CHOICE_NONE,
    CHOICE_IGNORE,
    CHOICE_ONLY,
    CHOICE_ERROR,
};

struct selection {
    bool strict, only;
    struct selected {
        const struct sprof42_rule *rule;
        enum choice by_id, by_class;
    } * rules;
    size_t count;
};

struct selection selection_new(void);
void selection_free(struct selection *selection);
/* Takes a comma-separated list of rules and classes; exits on one that is unknown or may not be
 * ignored. A rule named by id overrides its class, and otherwise the later choice holds. */
void selection_add(struct selection *selection, enum choice choice, const char *list);
bool selection_ignores(const struct selection *selection, const struct sprof42_rule *rule);
/* False if the rule's findings are left out. The severity is no graver than `at_most`, unless
 * --error names the rule itself. */
bool selection_grade(const struct selection *selection, const struct sprof42_rule *rule,
                     enum severity at_most, enum severity *severity);

#endif
