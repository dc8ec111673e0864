#include "runner/compat/verdict.h"

#include "runner/compat/digest.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The outcome of ASPECT_INPUT depends on how the new side ended, so its finder sets that. */
static const enum outcome outcomes[ASPECT_COUNT] = {
    [ASPECT_INPUT] = OUTCOME_REJECTED,
    [ASPECT_CONFORMANCE] = OUTCOME_NONCONFORMING,
    [ASPECT_MEANING] = OUTCOME_MEANING,
    [ASPECT_UNJUDGED] = OUTCOME_UNJUDGED,
    [ASPECT_NEW_READS_OLD] = OUTCOME_NEW_READS_OLD,
    [ASPECT_OLD_READS_NEW] = OUTCOME_OLD_READS_NEW,
    [ASPECT_BYTES] = OUTCOME_BYTES,
};

const char *aspect_name(enum aspect aspect) {
    return outcome_names[outcomes[aspect]];
}

struct fault *verdict_break(struct verdict *verdict, enum aspect aspect, const char *cause, ...) {
    struct fault *fault = &verdict->faults[aspect];
    *fault = (struct fault){.outcome = outcomes[aspect]};
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(fault->cause, sizeof fault->cause, cause, arguments);
    va_end(arguments);
    verdict->broken |= 1U << aspect;
    verdict->held &= ~(1U << aspect);
    verdict_pin(verdict, digest_of_text(fault->cause));
    return fault;
}

void verdict_pin(struct verdict *verdict, uint64_t digest) {
    verdict->fingerprint = digest_chain(verdict->fingerprint, digest);
}

enum aspect gravest_of(uint32_t aspects) {
    return (enum aspect)__builtin_ctz(aspects);
}

void append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}
