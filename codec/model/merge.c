#include "model/combine.h"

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

/* Brings the index of keys up to date for the first `count` functions. */
static void note_key_owners(struct sprof42_profile *p, size_t count) {
    for (; p->merged.functions < count; p->merged.functions++) {
        uint32_t *owner = key_owner(p, p->store.functions.at[p->merged.functions]);
        if (!owner)
            return;
        *owner = (uint32_t)p->merged.functions + 1;
    }
}

/* Adds the functions from `first` on to the earlier ones with their keys. Only those sums are
 * written, at the end of the store, so that a small input does not cost a copy of all the rest. */
static void add_in_place(struct combiner *c, size_t first) {
    struct sprof42_profile *p = c->profile;
    struct memory *m = &p->memory;
    struct store *s = &p->store;
    size_t end = s->functions.count;
    keyed_list groups = {0}, members = {0};
    note_key_owners(p, first);
    group_functions(m, s, first, end, false, &groups);
    for (size_t at = 0; at < groups.count && !m->failed;) {
        uint32_t *owner = key_owner(p, s->functions.at[groups.at[at].index]);
        members.count = 0;
        if (owner && *owner)
            (void)PUSH(m, members, (struct keyed){.index = *owner - 1});
        for (size_t stop = keyed_run_end(groups.at, at, groups.count); at < stop; at++)
            (void)PUSH(m, members, groups.at[at]);
        if (!owner || m->failed)
            break;
        struct sprof42_function sum = combine_functions(c, members.at, members.count);
        if (*owner)
            s->functions.at[*owner - 1] = sum;
        else
            (void)PUSH(m, s->functions, sum);
    }
    /* The sums under new keys take the place of what was added. */
    memmove(s->functions.at + first, s->functions.at + end,
            (s->functions.count - end) * sizeof *s->functions.at);
    s->functions.count -= end - first;
    p->merged.unused += c->consumed;
    RELEASE(m, groups);
    RELEASE(m, members);
}

/* Appends an addend without adding anything up. True if that may have left repeats. */
static bool append_addend(struct sprof42_profile *into, const struct sprof42_addend *addend,
                          struct findings *f) {
    const uint32_t kinds = SPROF42_PROBES | SPROF42_CONTEXTS;
    const struct sprof42_profile *from = addend->profile;
    /* A profile without functions is of any kind. */
    bool first = into->store.functions.count == 0, empty = from->store.functions.count == 0;
    if (first && !empty)
        into->declared &= ~kinds;
    if (!first && !empty && !kinds_agree(into, from, f))
        return false;
    profile_append(into, from, addend->weight, empty && !first ? kinds : 0, f);
    return !empty && (!first || from->repeats);
}

static void add_all(struct sprof42_profile *p, const struct sprof42_addend *addends,
                    struct combine_input *inputs, size_t count) {
    const struct store *s = &p->store;
    size_t functions = s->functions.count, before = store_size(s);
    bool repeats = false;
    for (size_t i = 0; i < count; i++) {
        inputs[i].first[ELEMENT_INSTANCE] = s->instances.count;
        inputs[i].first[ELEMENT_RECORD] = s->records.count;
        inputs[i].first[ELEMENT_TARGET] = s->targets.count;
        repeats |= append_addend(p, &addends[i], inputs[i].findings);
    }
    if (!repeats || p->memory.failed)
        return;
    struct combiner c = {.profile = p,
                         .from = s,
                         .to = &p->store,
                         .inputs = inputs,
                         .input_count = count,
                         .flags = COMBINE_FIRST_WINS | COMBINE_UNRANKED};
    if (4 * (store_size(s) - before + p->merged.unused) < store_size(s))
        add_in_place(&c, functions);
    else
        combine_store(&c);
    combiner_free(&c);
}

enum sprof42_status sprof42_merge_many(struct sprof42_profile *into, struct sprof42_addend *addends,
                                       size_t count, const struct sprof42_options *options) {
    struct memory *m = &into->memory;
    struct sprof42_options resolved = options_resolve(options);
    VECTOR(struct findings) findings = {0};
    VECTOR(struct combine_input) inputs = {0};
    for (size_t i = 0; i < count; i++)
        if (addends[i].weight == 0 || addends[i].profile == into)
            return SPROF42_MISUSE;
    enum sprof42_status status = SPROF42_OK;
    if (COVER(m, findings, count) && COVER(m, inputs, count)) {
        for (size_t i = 0; i < count; i++) {
            resolved.context = addends[i].context;
            findings_init(&findings.at[i], &resolved, m);
            inputs.at[i].findings = &findings.at[i];
        }
        add_all(into, addends, inputs.at, count);
        for (size_t i = 0; i < count; i++) {
            findings_close(&findings.at[i]);
            addends[i].refused =
                findings_status(&findings.at[i], resolved.tolerance) == SPROF42_REFUSED;
            status = addends[i].refused ? SPROF42_REFUSED : status;
        }
    }
    RELEASE(m, findings);
    RELEASE(m, inputs);
    return m->failed ? SPROF42_NO_MEMORY : status;
}

enum sprof42_status sprof42_merge(struct sprof42_profile *into, const struct sprof42_profile *from,
                                  uint64_t weight, const struct sprof42_options *options) {
    struct sprof42_addend addend = {from, weight, options_resolve(options).context, false};
    return sprof42_merge_many(into, &addend, 1, options);
}
