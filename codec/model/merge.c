#include "model/combine.h"

static size_t store_size(const struct store *s) {
    return s->instances.count + s->records.count + s->targets.count;
}

static bool kinds_agree(const struct sprof42_profile *into, const struct sprof42_profile *from,
                        struct findings *f) {
    static const struct {
        uint32_t feature;
        const char *phrase[2];
    } kinds[] = {{SPROF42_PROBES, {"is not probe-based", "is probe-based"}},
                 {SPROF42_CONTEXTS, {"has no contexts", "has contexts"}}};
    bool agree = true;
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
        bool has = profile_features(from) & kinds[i].feature;
        if (has == (bool)(profile_features(into) & kinds[i].feature))
            continue;
        report(f, RULE_LOSS_KINDS, NO_PLACE, "this profile %s, but an earlier one %s",
               kinds[i].phrase[has], kinds[i].phrase[!has]);
        agree = false;
    }
    return agree;
}

/* Adds up only the functions that repeat, at the end of the store, so that a small input does not
 * cost a copy of everything merged before. */
static void add_in_place(struct combiner *c) {
    struct memory *m = &c->profile->memory;
    struct store *s = c->to, listed = {0};
    keyed_list groups = {0};
    group_functions(m, s, 0, s->functions.count, false, &groups);
    for (size_t at = 0, end; at < groups.count && !m->failed; at = end) {
        end = keyed_run_end(groups.at, at, groups.count);
        struct sprof42_function sum = end - at > 1 ? combine_functions(c, groups.at + at, end - at)
                                                   : s->functions.at[groups.at[at].index];
        (void)PUSH(m, listed.functions, sum);
    }
    RELEASE(m, groups);
    RELEASE(m, s->functions);
    s->functions = listed.functions;
    c->profile->unused += c->consumed;
}

static void add_repeats(struct sprof42_profile *p, size_t added, struct findings *f) {
    struct store fresh = {0};
    struct combiner c = {.profile = p,
                         .from = &p->store,
                         .to = &p->store,
                         .findings = f,
                         .flags = COMBINE_FIRST_WINS | COMBINE_UNRANKED};
    if (4 * (added + p->unused) < store_size(&p->store)) {
        add_in_place(&c);
    } else {
        c.to = &fresh;
        combine_range(&c, 0, p->store.functions.count);
        store_free(&p->memory, &p->store);
        p->store = fresh;
        p->unused = 0;
    }
    combiner_free(&c);
}

enum sprof42_status sprof42_merge(struct sprof42_profile *into, const struct sprof42_profile *from,
                                  uint64_t weight, const struct sprof42_options *options) {
    const uint32_t kinds = SPROF42_PROBES | SPROF42_CONTEXTS;
    if (weight == 0 || into == from)
        return SPROF42_MISUSE;
    struct sprof42_options resolved = options_resolve(options);
    struct findings f;
    findings_init(&f, &resolved, &into->memory);
    /* A profile without functions is of any kind. */
    bool first = into->store.functions.count == 0, empty = from->store.functions.count == 0;
    if (first && !empty)
        into->declared &= ~kinds;
    if (first || empty || kinds_agree(into, from, &f)) {
        profile_append(into, from, weight, empty && !first ? kinds : 0, &f);
        if (!first || from->repeats)
            add_repeats(into, store_size(&from->store), &f);
    }
    findings_close(&f);
    return findings_status(&f, resolved.tolerance);
}
