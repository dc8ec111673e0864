#include "compat/verdict.h"

#include <endian.h>
#include <stdarg.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest_of(struct input bytes) {
    return bytes.data ? XXH64(bytes.data, bytes.size, 0) : 0;
}

uint64_t digest_of_text(const char *text) {
    return digest_of((struct input){.data = text, .size = strlen(text)});
}

uint64_t digest_chain(uint64_t first, uint64_t second) {
    uint64_t bytes = htole64(second);
    return XXH64(&bytes, sizeof bytes, first);
}

static const enum run_outcome outcomes[ASPECT_COUNT] = {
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

void verdict_break(struct compat_verdict *verdict, enum aspect aspect, const char *detail,
                   const char *cause, ...) {
    struct fault *fault = &verdict->faults[aspect];
    *fault = (struct fault){.outcome = outcomes[aspect]};
    append(fault->detail, sizeof fault->detail, "%s", detail);
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(fault->cause, sizeof fault->cause, cause, arguments);
    va_end(arguments);
    verdict->broken |= 1U << aspect;
    verdict->held &= ~(1U << aspect);
    verdict_pin(verdict, digest_of_text(fault->cause));
}

void verdict_break_input(struct compat_verdict *verdict, enum run_outcome outcome,
                         const char *cause, const char *detail) {
    verdict_break(verdict, ASPECT_INPUT, detail, "%s", cause);
    verdict->faults[ASPECT_INPUT].outcome = outcome;
}

void verdict_pin(struct compat_verdict *verdict, uint64_t digest) {
    verdict->fingerprint = digest_chain(verdict->fingerprint, digest);
}

enum aspect gravest_of(uint32_t aspects) {
    return (enum aspect)__builtin_ctz(aspects);
}
