/* Failure reports, the counting allocator, and the options that every call is given. */
#include "oracle/oracle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct heap oracle_heap;
static const char *current_step = "start";
static const char *last_rule = "none";

void oracle_fail(const char *function, const char *condition) {
    fprintf(stderr, "harness assertion: %s: %s\n  step: %s; last finding: %s\n", function,
            condition, current_step, last_rule);
    abort();
}

void oracle_step(const char *step) {
    current_step = step;
}

uint64_t oracle_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U + value + 1;
    return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
}

uint64_t oracle_little_endian(const uint8_t *bytes, size_t width) {
    uint64_t value = 0;
    while (width--)
        value = value << 8 | bytes[width];
    return value;
}

uint64_t oracle_hash(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    for (uint64_t word; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = oracle_mix(hash, word);
    }
    return oracle_mix(hash, oracle_little_endian(at, size) << 8 | size);
}

uint64_t oracle_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

bool oracle_chosen(uint64_t input_hash, size_t index, size_t count) {
    static int all = -1;
    if (all < 0)
        all = getenv("SPROF42_FUZZ_ALL") != NULL;
    return all || (input_hash >> 32) % count == index;
}

static void *reallocate(void *allocator, void *block, size_t old_size, size_t new_size) {
    struct heap *heap = allocator;
    REQUIRE(old_size <= heap->live);
    if (new_size == 0) {
        heap->live -= old_size;
        free(block);
        return NULL;
    }
    /* Far above what any input needs, and caught before the engine runs out. */
    REQUIRE(new_size < (size_t)1 << 30);
    if (++heap->requests == heap->failing)
        return NULL;
    block = realloc(block, new_size);
    REQUIRE(block);
    heap->live = heap->live - old_size + new_size;
    if (heap->live > heap->peak)
        heap->peak = heap->live;
    return block;
}

bool oracle_printable(const char *text) {
    unsigned owed = 0; /* continuation bytes */
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7f || ((*at & 0xc0) == 0x80) != (owed > 0))
            return false;
        owed = owed ? owed - 1 : (unsigned)((*at >= 0xc0) + (*at >= 0xe0) + (*at >= 0xf0));
    }
    return owed == 0;
}

static bool is_excused(const struct sprof42_rule *rule) {
    static const char *const ids[] = {"NAME-UNUSED", "TEXT-INDENT", "TEXT-FINAL-NEWLINE",
                                      "PROBE-INLINEE-ONLY"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (strcmp(rule->id, ids[i]) == 0)
            return true;
    return false;
}

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct watch *watch = context;
    const struct sprof42_rule *rule = finding->rule;
    last_rule = rule->id;
    REQUIRE(finding->count > 0 && *finding->message);
    REQUIRE(oracle_printable(finding->message) && oracle_printable(finding->function));
    REQUIRE(finding->place != SPROF42_PLACE_LINE || (finding->line && finding->column));
    if (finding->place == SPROF42_PLACE_OFFSET && finding->offset > watch->last_offset)
        watch->last_offset = finding->offset;

    watch->classes |= BIT(rule->rule_class);
    watch->unrepairable |= rule->rule_class == SPROF42_CLASS_INVALID && !rule->repairable;
    if (rule->rule_class == SPROF42_CLASS_NONCANONICAL)
        watch->padded |= strcmp(rule->id, "NUM-PADDED") == 0;
    if (rule->rule_class == SPROF42_CLASS_SUSPICIOUS) {
        watch->excused |= is_excused(rule);
        watch->adapted |= strcmp(rule->id, "PORT-ADAPTED") == 0;
    }
    if (rule->rule_class == SPROF42_CLASS_LOSS) {
        watch->saturated |= strcmp(rule->id, "LOSS-SATURATED") == 0;
        watch->checksum_conflict |= strcmp(rule->id, "LOSS-CHECKSUM") == 0;
    }
    watch->rules = oracle_hash(watch->rules, rule->id, strlen(rule->id));
    uint64_t numbers[] = {watch->rules,    finding->place,   finding->offset, finding->line,
                          finding->column, finding->section, finding->count};
    uint64_t digest = oracle_hash(watch->findings, numbers, sizeof numbers);
    digest = oracle_hash(digest, finding->message, strlen(finding->message));
    watch->findings = oracle_hash(digest, finding->function, strlen(finding->function));
}

void watch_start(struct watch *watch, enum sprof42_tolerance tolerance) {
    *watch = (struct watch){.options = {
                                .struct_size = sizeof watch->options,
                                .context = watch,
                                .on_finding = on_finding,
                                .reallocate = reallocate,
                                .allocator = &oracle_heap,
                                .tolerance = tolerance,
                                .max_input = ORACLE_MAX_INPUT,
                                .max_inflated = ORACLE_MAX_INPUT,
                                .max_depth = ORACLE_MAX_DEPTH,
                                .max_name = ORACLE_MAX_NAME,
                                .hash_seed = 1,
                            }};
}

void watch_reading(struct watch *watch, enum sprof42_tolerance tolerance, size_t size) {
    watch_start(watch, tolerance);
    if (size <= ORACLE_SHORT_INPUT)
        return;
    watch_unlimited(watch);
    watch->options.max_inflated = ORACLE_MAX_INPUT / ORACLE_SHORT_INPUT * (uint64_t)size;
}

void watch_unlimited(struct watch *watch) {
    watch->options.max_input = watch->options.max_inflated = 0;
    watch->options.max_depth = watch->options.max_name = 0;
}
