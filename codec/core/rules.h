#ifndef SPROF42_RULES_H
#define SPROF42_RULES_H

#include "core/base.h"

enum rule {
#define RULE(name, ...) RULE_##name,
#include "core/rules.def"
#undef RULE
    RULE_COUNT
};

/* Whether all occurrences make one finding, delivered when the file has been read. */
INTERNAL bool rule_is_once(enum rule rule);
/* Whether the rule gives SPROF42_LIMIT. */
INTERNAL bool rule_is_limit(enum rule rule);

#endif
