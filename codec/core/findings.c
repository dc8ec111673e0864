#include "core/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_FEATURE_FINDINGS = 16
};

struct held_finding {
    enum rule rule; /* while it is in the queue */
    struct place place;
    char message[MESSAGE_CAPACITY], function[CHAIN_CAPACITY];
};

static uint64_t or_default(uint64_t value, uint64_t fallback) {
    return value ? value : fallback;
}

struct sprof42_options options_resolve(const struct sprof42_options *given) {
    struct sprof42_options o = {0};
    if (given)
        memcpy(&o, given, given->struct_size < sizeof o ? given->struct_size : sizeof o);
    o.struct_size = sizeof o;
    o.max_input = or_default(o.max_input, UINT64_C(4) << 30);
    /* max_inflated stays 0, since its default depends on the size of the file. */
    o.max_depth = (uint32_t)or_default(o.max_depth, 1000);
    o.max_name = (uint32_t)or_default(o.max_name, 1 << 20);
    o.max_repeats = or_default(o.max_repeats, 3);
    o.hash_seed = or_default(o.hash_seed, (uintptr_t)&o);
    return o;
}

struct sprof42_options options_quiet(const struct sprof42_options *resolved) {
    struct sprof42_options quiet = *resolved;
    quiet.on_finding = NULL;
    quiet.on_field = NULL;
    quiet.on_progress = NULL;
    return quiet;
}

void findings_init(struct findings *f, const struct sprof42_options *resolved, struct memory *m) {
    *f = (struct findings){.options = *resolved, .memory = m};
}

static uint64_t unfolded_limit(const struct findings *f, enum rule rule) {
    /* Each of these names another feature, and there are few. */
    bool features = rule == RULE_LOSS_FEATURE || rule == RULE_PORT_FEATURE;
    if (features && f->options.max_repeats < MAX_FEATURE_FINDINGS)
        return MAX_FEATURE_FINDINGS;
    return rule_is_once(rule) ? 0 : f->options.max_repeats;
}

static void deliver(const struct findings *f, enum rule rule, const struct held_finding *held,
                    uint64_t count) {
    struct sprof42_finding finding = {.rule = sprof42_rule_at(rule),
                                      .message = held->message,
                                      .function = held->function,
                                      .count = count};
    if (held->place.offset == NO_PLACE.offset) {
        finding.place = SPROF42_PLACE_NONE;
    } else if (f->in_text) {
        finding.place = SPROF42_PLACE_LINE;
        finding.line = held->place.unit;
        finding.column = held->place.offset;
    } else {
        finding.place = held->place.unit ? SPROF42_PLACE_INFLATED : SPROF42_PLACE_OFFSET;
        finding.section = held->place.unit ? held->place.unit - 1 : 0;
        finding.offset = held->place.offset;
    }
    f->options.on_finding(f->options.context, &finding);
}

#ifdef SPROF42_RULE_SWITCH /* a build for ci/rule-switch, which proves that each rule is tested */
static bool is_switched_off(enum rule rule) {
    const char *off = getenv("SPROF42_RULE_OFF");
    return off && sprof42_rule_find(off) == sprof42_rule_at(rule);
}
#else
#define is_switched_off(rule) false
#endif

static bool is_delivered(const struct findings *f, enum rule rule) {
    return f->options.on_finding && !(f->muted >> sprof42_rule_at(rule)->rule_class & 1);
}

bool findings_count(struct findings *f, enum rule rule) {
    /* After a failed allocation the state is incomplete, and nothing said of it would be true. */
    if (f->memory->failed || is_switched_off(rule))
        return false;
    uint64_t earlier = f->counts[rule]++;
    return earlier <= unfolded_limit(f, rule) && is_delivered(f, rule);
}

static void __attribute__((format(printf, 4, 0)))
word_finding(const struct findings *f, struct held_finding *out, struct place place,
             const char *format, va_list arguments) {
    out->place = place;
    vsnprintf(out->message, sizeof out->message, format, arguments);
    out->function[0] = '\0';
    if (f->subject)
        f->describe(f->subject, out->function);
}

static struct held_finding *hold_finding(struct findings *f, const struct held_finding *finding) {
    struct held_finding *copy = memory_resize(f->memory, NULL, 0, sizeof *copy);
    if (copy)
        *copy = *finding;
    return copy;
}

void findings_word(struct findings *f, enum rule rule, struct place place, const char *format,
                   ...) {
    struct held_finding finding;
    va_list arguments;
    va_start(arguments, format);
    word_finding(f, &finding, place, format, arguments);
    va_end(arguments);
    finding.rule = rule;
    if (f->counts[rule] > unfolded_limit(f, rule))
        f->held[rule] = hold_finding(f, &finding);
    else if (f->queueing)
        (void)PUSH(f->memory, f->queue, finding);
    else
        deliver(f, rule, &finding, 1);
}

void findings_end_queue(struct findings *f, bool keep) {
    if (!keep)
        f->options.on_finding = NULL;
    for (size_t i = 0; i < f->queue.count && keep; i++)
        deliver(f, f->queue.at[i].rule, &f->queue.at[i], 1);
    RELEASE(f->memory, f->queue);
    f->queueing = false;
}

void suspicion_word(struct findings *f, struct suspicion *s, struct place place, const char *format,
                    ...) {
    if (f->memory->failed || !f->options.on_finding)
        return;
    struct held_finding finding;
    va_list arguments;
    va_start(arguments, format);
    word_finding(f, &finding, place, format, arguments);
    va_end(arguments);
    s->first = hold_finding(f, &finding);
}

void suspicion_settle(struct findings *f, struct suspicion *s, enum rule rule, bool confirmed) {
    confirmed = confirmed && !is_switched_off(rule);
    if (confirmed)
        f->counts[rule] = s->count;
    if (confirmed && is_delivered(f, rule))
        f->held[rule] = s->first;
    else
        memory_free(f->memory, s->first, sizeof *s->first);
    s->first = NULL;
}

void findings_close(struct findings *f) {
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (f->held[rule] && !f->memory->failed && f->options.on_finding)
            deliver(f, rule, f->held[rule], f->counts[rule] - unfolded_limit(f, rule));
        memory_free(f->memory, f->held[rule], sizeof *f->held[rule]);
        f->held[rule] = NULL;
    }
}

static enum sprof42_status rule_status(enum rule id, enum sprof42_tolerance tolerance) {
    const struct sprof42_rule *rule = sprof42_rule_at(id);
    bool lossy = tolerance == SPROF42_LOSSY;
    switch (rule->rule_class) {
    case SPROF42_CLASS_MALFORMED:
        return SPROF42_MALFORMED;
    case SPROF42_CLASS_INVALID:
        return lossy || (tolerance == SPROF42_REPAIR && rule->repairable) ? SPROF42_OK
                                                                          : SPROF42_INVALID;
    case SPROF42_CLASS_UNSUPPORTED:
        return rule_is_limit(id) ? SPROF42_LIMIT : SPROF42_UNSUPPORTED;
    case SPROF42_CLASS_LOSS:
        return lossy && rule->repairable ? SPROF42_OK : SPROF42_REFUSED;
    default:
        return SPROF42_OK;
    }
}

enum sprof42_status findings_status(const struct findings *f, enum sprof42_tolerance tolerance) {
    if (f->memory->failed)
        return SPROF42_NO_MEMORY;
    /* Statuses are declared gravest first: a proven error outranks the lack of a verdict. */
    enum sprof42_status worst = SPROF42_OK;
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        enum sprof42_status status = f->counts[rule] ? rule_status(rule, tolerance) : SPROF42_OK;
        if (status && (!worst || status < worst))
            worst = status;
    }
    return worst;
}

struct shown show_place(const struct findings *f, struct place place) {
    struct shown shown;
    if (f->in_text)
        snprintf(shown.text, sizeof shown.text, "line %" PRIu32, place.unit);
    else
        snprintf(shown.text, sizeof shown.text, "offset 0x%" PRIx64, place.offset);
    return shown;
}
