#include "model/combine.h"

void sort_functions(struct sprof42_profile *p, struct store *s, bool by_key) {
    struct memory *m = &p->memory;
    size_t count = s->functions.count;
    id_list context_ranks = {0};
    keyed_list order = {0};
    contexts_rank(p, &context_ranks);
    for (uint32_t i = 0; i < count && !m->failed; i++) {
        struct sprof42_function function = s->functions.at[i];
        const id_list *ranks = function.context == NONE ? &p->name_ranks : &context_ranks;
        uint64_t key = by_key ? 0 : ~s->instances.at[function.instance].total;
        (void)PUSH(m, order, (struct keyed){key, ranks->at[function_key(s, function)], i});
    }
    sort_keyed(m, &order, 0);
    if (count > 0 && !m->failed && RESERVE(m, s->functions, count)) {
        struct sprof42_function *functions = s->functions.at;
        memcpy(functions + count, functions, count * sizeof *functions);
        for (size_t i = 0; i < order.count; i++)
            functions[i] = functions[count + order.at[i].index];
    }
    RELEASE(m, order);
    RELEASE(m, context_ranks);
}

static void rebuild(struct sprof42_profile *p, struct findings *f, unsigned flags) {
    struct combine_input input = {.findings = f};
    struct combiner c = {.profile = p,
                         .from = &p->store,
                         .inputs = &input,
                         .input_count = f != NULL,
                         .flags = flags};
    combine_store(&c);
    combiner_free(&c);
    p->derived &= SPROF42_HASHED;
    uint64_t sum;
    for (uint32_t i = 0; i < p->store.instances.count && !p->memory.failed; i++)
        p->derived |= instance_features(p, i, &sum);
}

void normalize(struct sprof42_profile *p, struct findings *f, unsigned flags) {
    p->origin.format = SPROF42_FORMAT_UNKNOWN;
    names_rank(p);
    if (p->disordered || p->repeats)
        rebuild(p, f, flags);
    sort_functions(p, &p->store, flags & COMBINE_BY_NAME);
    p->merged.functions = p->merged.key_owners.count = 0;
    symbols_sort(p);
    p->disordered = flags & COMBINE_BY_NAME;
    p->repeats = false;
}

enum sprof42_status sprof42_normalize(struct sprof42_profile *profile,
                                      const struct sprof42_options *options) {
    struct sprof42_options resolved = options_resolve(options);
    struct findings f;
    findings_init(&f, &resolved, &profile->memory);
    normalize(profile, &f, 0);
    findings_close(&f);
    return findings_status(&f, resolved.tolerance);
}
