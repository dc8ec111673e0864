/* The rules about names, top-level functions and the profile as a whole. */
#include "model/validate.h"

enum name_look {
    LOOKED_AT = 1,
    LOOKS_DEMANGLED = 2,
    LOOKS_LIKE_A_CONTEXT = 4
};

void validator_look_at(struct validator *v, uint32_t id) {
    struct sprof42_profile *p = v->builder->profile;
    struct sprof42_name name = table_get(&p->names, id);
    if (COVER(&p->memory, v->looks, (size_t)id + 1))
        v->looks.at[id] =
            (uint8_t)(LOOKED_AT | (sprof42_name_looks_demangled(name) ? LOOKS_DEMANGLED : 0) |
                      (has_prefix(name.text, name.size, "[") ? LOOKS_LIKE_A_CONTEXT : 0));
}

void validate_name(struct validator *v, uint32_t id, struct place place) {
    struct findings *f = v->builder->findings;
    struct sprof42_name name = table_get(&v->builder->profile->names, id);
    v->info->names++;
    if (!name.text) {
        v->builder->profile->derived |= SPROF42_HASHED;
    } else if (name.size == 0) {
        v->empty_name = true;
        report(f, RULE_NAME_EMPTY, place, "a name is empty, expected a linkage name");
    } else if (sprof42_printable_prefix(name.text, name.size) < name.size) {
        report(f, RULE_NAME_ODD, place,
               "the name \"%s\" is not printable UTF-8, expected a linkage name",
               show_bytes(name.text, name.size).text);
    } else if (name.text[0] == ' ' || name.text[name.size - 1] == ' ') {
        report(f, RULE_NAME_ODD, place,
               "the name \"%s\" starts or ends with a space, expected a linkage name",
               show_bytes(name.text, name.size).text);
    }
}

static void weigh_name(struct validator *v, const struct sprof42_instance *root,
                       struct place place) {
    struct sprof42_profile *p = v->builder->profile;
    if (!v->looks.at[root->name])
        validator_look_at(v, root->name);
    uint8_t looks = v->looks.at[root->name];
    v->bracket_name |= (looks & LOOKS_LIKE_A_CONTEXT) != 0;
    v->all_totals += (double)root->total;
    if (!(looks & LOOKS_DEMANGLED))
        return;
    v->demangled_totals += (double)root->total;
    suspect(
        v->builder->findings, &v->suspicions.demangled, place,
        "most of the totals are under names that look demangled, such as \"%s\", expected linkage "
        "names",
        show_name(p, root->name).text);
}

static void validate_function_order(struct validator *v, const struct sprof42_instance *root,
                                    struct place place) {
    const struct sprof42_profile *p = v->builder->profile;
    uint32_t context = v->builder->function.context;
    bool misordered;
    if (!v->previous.exists || (v->previous.name == root->name && v->previous.context == context))
        return;
    if (!v->source.sorted_by_name && v->previous.total != root->total)
        misordered = v->previous.total < root->total;
    else if (name_is_hashed(p, root->name))
        misordered = false;
    else if (context == NONE || v->previous.context == NONE)
        misordered = names_compare(p, v->previous.name, root->name) > 0;
    else
        misordered = contexts_compare(p, v->previous.context, context) > 0;
    if (!misordered)
        return;
    report(v->builder->findings, RULE_ORDER_FUNCTIONS, place,
           "this function, with total %" PRIu64 ", follows %s with total %" PRIu64
           ", expected it first",
           root->total, show_name(p, v->previous.name).text, v->previous.total);
}

static void validate_function_key(struct validator *v, struct place place) {
    struct builder *b = v->builder;
    struct sprof42_profile *p = b->profile;
    bool has_context = b->function.context != NONE;
    uint32_t key = function_key(&p->store, b->function);
    id_list *seen = &v->seen[has_context];
    if (!COVER(&p->memory, *seen, (size_t)key + 1))
        return;
    if (seen->at[key]) {
        p->repeats = true;
        report(b->findings, RULE_DUP_FUNCTION, place,
               "the function at %s is repeated at %s, expected it once: LLVM up to 17 keeps the "
               "last, 18 and later add them",
               show_place(b->findings, v->function_places.at[seen->at[key] - 1]).text,
               show_place(b->findings, place).text);
    } else if (PUSH(&p->memory, v->function_places, place)) {
        seen->at[key] = (uint32_t)v->function_places.count;
    }
    if (v->info->functions == 0)
        v->first_has_context = has_context;
    if (has_context != v->first_has_context)
        report(b->findings, RULE_CONTEXT_MIXED, place,
               "%s, expected one kind only: clang applies nothing from such a mix",
               has_context ? "a context among plain functions" : "a plain function among contexts");
    if (has_context)
        p->declared |= SPROF42_CONTEXTS;
    if (!p->wide_frames)
        return;
    size_t count;
    const struct sprof42_frame *frames = sprof42_profile_frames(p, b->function.context, &count);
    for (size_t i = 0; i < count; i++)
        if (frames[i].location.discriminator > MAX_NARROW_DISCRIMINATOR)
            validate_wide_discriminator(v, frames[i].location.discriminator, place);
}

void validate_function(struct validator *v) {
    struct builder *b = v->builder;
    struct sprof42_profile *p = b->profile;
    const struct sprof42_instance *root = &p->store.instances.at[b->function.instance];
    if (!COVER(&p->memory, v->looks, (size_t)root->name + 1))
        return;
    /* The builder's path served while the function was read, so it has the capacity. */
    id_list *path = &b->open.path;
    path->count = 1;
    path->at[0] = b->function.instance;
    validate_function_key(v, b->instance_places.at[0]);
    validate_function_order(v, root, b->instance_places.at[0]);
    weigh_name(v, root, b->instance_places.at[0]);
    for (uint32_t i = b->function.instance; i < p->store.instances.count; i++) {
        uint32_t depth = p->store.instances.at[i].depth;
        path->at[depth] = i;
        path->count = depth + 1;
        if (depth > v->info->depth)
            v->info->depth = depth;
        validate_body(v, i);
    }
    path->count = 0;
    v->info->functions++;
    v->info->inlinees += root->extent - 1;
    v->previous.exists = true;
    v->previous.total = root->total;
    v->previous.name = root->name;
    v->previous.context = b->function.context;
}

void validate_profile(struct validator *v, bool damaged) {
    struct findings *f = v->builder->findings;
    uint32_t features = profile_features(v->builder->profile);
    bool probes = features & SPROF42_PROBES;
    bool all_packed = v->suspicions.packed_probe.count == v->wide_discriminators;
    suspicion_settle(f, &v->suspicions.line_zero, RULE_PROBE_INDEX_ZERO, probes);
    suspicion_settle(f, &v->suspicions.no_checksum, RULE_PROBE_CHECKSUM, probes && !damaged);
    v->inlinee_only_checksums = v->suspicions.inlinee_checksum.count > 0 && !probes && !damaged;
    suspicion_settle(f, &v->suspicions.inlinee_checksum, RULE_PROBE_INLINEE_ONLY,
                     v->inlinee_only_checksums);
    suspicion_settle(f, &v->suspicions.packed_probe, RULE_PROBE_PACKED, all_packed);
    suspicion_settle(f, &v->suspicions.unflagged_wide,
                     v->source.has_fs_flag ? RULE_DISC_FLAG : RULE_DISC_WIDE,
                     v->source.is_file && !all_packed);
    suspicion_settle(f, &v->suspicions.demangled, RULE_NAME_DEMANGLED,
                     2 * v->demangled_totals > v->all_totals && !damaged);
    if (v->info->functions == 0 && !damaged)
        report(f, RULE_PROFILE_EMPTY, NO_PLACE,
               "the profile has no functions, expected at least one");
    v->info->features = features & PUBLIC_FEATURES;
    v->info->symbols = v->builder->profile->symbols.entries.count;
}

void validator_free(struct validator *v) {
    struct memory *m = &v->builder->profile->memory;
    RELEASE(m, v->function_places);
    RELEASE(m, v->seen[0]);
    RELEASE(m, v->seen[1]);
    RELEASE(m, v->looks);
    RELEASE(m, v->scratch);
}
