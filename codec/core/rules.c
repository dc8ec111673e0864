#include "core/rules.h"

/* The vocabulary of rules.def. */
#define REPAIRABLE 1
#define ONCE 2
#define LIMIT 4
#define UNKNOWN (1U << SPROF42_FORMAT_UNKNOWN)
#define TEXT (1U << SPROF42_TEXT)
#define SUMMARISED_RAW (1U << SPROF42_RAW103 | 1U << SPROF42_RAW104)
#define RAW (1U << SPROF42_RAW101 | 1U << SPROF42_RAW102 | SUMMARISED_RAW)
#define COMPACT (1U << SPROF42_COMPACT)
#define EXT (1U << SPROF42_EXT103 | 1U << SPROF42_EXT104)
#define GCOV3 (1U << SPROF42_GCOV3)
#define GCOV (1U << SPROF42_GCOV704 | 1U << SPROF42_GCOV1 | 1U << SPROF42_GCOV2 | GCOV3)
#define LLVM_BINARY (RAW | COMPACT | EXT)
#define BINARY (LLVM_BINARY | GCOV)
#define PROFILE (TEXT | BINARY)
#define NAMED (PROFILE & ~COMPACT)
#define SUMMARISED (SUMMARISED_RAW | COMPACT | EXT | GCOV3)
#define SAME_BYTES "Equal profiles should have equal bytes."
#define BOUNDED "Time and memory stay bounded on any input."
#define REWRITE "`sprof42 convert` puts it right."

static const struct sprof42_rule rule_table[] = {
#define RULE(name, id, kind, flags, formats, statement, reason, fix)                               \
    {id, SPROF42_CLASS_##kind, (flags)&REPAIRABLE, formats, statement, reason, fix},
#include "core/rules.def"
#undef RULE
};

static const uint8_t rule_flags[] = {
#define RULE(name, id, kind, flags, ...) flags,
#include "core/rules.def"
#undef RULE
};

bool rule_is_once(enum rule rule) {
    return rule_flags[rule] & ONCE;
}

bool rule_is_limit(enum rule rule) {
    return rule_flags[rule] & LIMIT;
}

const struct sprof42_rule *sprof42_rule_at(size_t index) {
    return index < RULE_COUNT ? &rule_table[index] : NULL;
}

const struct sprof42_rule *sprof42_rule_find(const char *id) {
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (strcmp(rule_table[i].id, id) == 0)
            return &rule_table[i];
    return NULL;
}

const char *sprof42_class_name(enum sprof42_class rule_class) {
    static const char *const names[] = {"malformed",     "invalid",     "suspicious",
                                        "non-canonical", "informative", "portability",
                                        "unsupported",   "loss",        "gate"};
    return (size_t)rule_class < ARRAY_SIZE(names) ? names[rule_class] : NULL;
}

const char *sprof42_status_text(enum sprof42_status status) {
    static const char *const texts[] = {
        "success",
        "the input cannot be decoded",
        "the input does not conform",
        "a version or feature is not supported",
        "a limit was exceeded",
        "out of memory",
        "data would be lost or unreadable",
        "the output could not be written",
        "an argument is out of range or a call is out of order",
    };
    return (size_t)status < ARRAY_SIZE(texts) ? texts[status] : "unknown status";
}

const char *sprof42_version(void) {
    return SPROF42_VERSION;
}
