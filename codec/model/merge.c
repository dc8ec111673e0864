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

/* Where the function with this one's key is noted, plus 1; NULL when out of memory. */
static uint32_t *key_owner(struct sprof42_profile *p, struct sprof42_function function) {
    size_t key = function_key(&p->store, function);
    return COVER(&p->memory, p->merged.key_owners, key + 1) ? &p->merged.key_owners.at[key] : NULL;
}

/* Adds each function from `first` on to the earlier one with its key. Only their sum is written,
 * at the end of the store, so that a small input does not cost a copy of all that came before. */
static void add_in_place(struct combiner *c, size_t first) {
    struct sprof42_profile *p = c->profile;
    struct store *s = &p->store;
    size_t *listed = &p->merged.functions;
    for (size_t i = *listed; i < s->functions.count && !p->memory.failed; i++) {
        uint32_t *owner = key_owner(p, s->functions.at[i]);
        if (owner && *owner && i >= first) {
            const struct keyed pair[] = {{.index = *owner - 1}, {.index = (uint32_t)i}};
            s->functions.at[*owner - 1] = combine_functions(c, pair, 2);
        } else if (owner) {
            s->functions.at[*listed] = s->functions.at[i];
            *owner = (uint32_t)++ * listed;
        }
    }
    s->functions.count = *listed;
    p->merged.unused += c->consumed;
}

static void add_repeats(struct sprof42_profile *p, const struct sprof42_profile *added,
                        struct findings *f) {
    struct store fresh = {0};
    struct combiner c = {.profile = p,
                         .from = &p->store,
                         .to = &p->store,
                         .findings = f,
                         .flags = COMBINE_FIRST_WINS | COMBINE_UNRANKED};
    if (p->memory.failed)
        return;
    /* Repeats within one input could make the sum of one function be written over and over. */
    if (!added->repeats &&
        4 * (store_size(&added->store) + p->merged.unused) < store_size(&p->store)) {
        add_in_place(&c, p->store.functions.count - added->store.functions.count);
    } else {
        c.to = &fresh;
        combine_range(&c, 0, p->store.functions.count);
        profile_replace_store(p, fresh);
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
            add_repeats(into, from, &f);
    }
    findings_close(&f);
    return findings_status(&f, resolved.tolerance);
}
