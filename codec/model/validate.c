/* The rules about names, top-level functions and the profile as a whole. */
#include "model/validate.h"

void validate_name(struct validator *v, uint32_t id, struct place place) {
    struct findings *f = v->builder->findings;
    struct sprof42_name name = table_get(&v->builder->profile->names, id);
    v->info->names++;
    if (!name.text) {
        v->builder->profile->derived |= SPROF42_HASHED;
    } else if (name.size == 0) {
        report(f, RULE_NAME_EMPTY, place, "a name is empty, expected a linkage name");
    } else if (printable_prefix(name.text, name.size) < name.size) {
        report(f, RULE_NAME_ODD, place,
               "the name \"%s\" is not printable UTF-8, expected a linkage name",
               show_bytes(name.text, name.size).text);
    } else if (name.text[0] == ' ' || name.text[name.size - 1] == ' ') {
        report(f, RULE_NAME_ODD, place,
               "the name \"%s\" starts or ends with a space, expected a linkage name",
               show_bytes(name.text, name.size).text);
    }
}

/* It has "::" or a parameter list. Objective-C's "-[A(B) c::]" and Go's "a.(*T).f" are symbols. */
static bool looks_demangled(struct sprof42_name name) {
    if (has_prefix(name.text, name.size, "_Z") || has_prefix(name.text, name.size, "-[") ||
        has_prefix(name.text, name.size, "+["))
        return false;
    for (size_t i = 1; i < name.size; i++)
        if ((name.text[i] == '(' && name.text[i - 1] != '.') ||
            (name.text[i] == ':' && name.text[i - 1] == ':'))
            return true;
    return false;
}

static void weigh_name(struct validator *v, const struct sprof42_instance *root,
                       struct place place) {
    struct sprof42_profile *p = v->builder->profile;
    uint8_t *looks = &v->looks.at[root->name];
    if (!*looks) {
        struct sprof42_name name = table_get(&p->names, root->name);
        *looks = (uint8_t)(1 + looks_demangled(name));
        v->bracket_name |= has_prefix(name.text, name.size, "[");
    }
    v->all_totals += (double)root->total;
    if (*looks == 1)
        return;
    v->demangled_totals += (double)root->total;
    report(v->builder->findings, RULE_NAME_DEMANGLED, place, /* retracted if they are few */
           "most samples are under names that look demangled, such as \"%s\", expected linkage "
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
    if (!v->by_name && v->previous.total != root->total)
        misordered = v->previous.total < root->total;
    else if (name_is_hashed(p, root->name))
        misordered = false;
    else if (context == NONE || v->previous.context == NONE)
        misordered = names_compare(p, v->previous.name, root->name) > 0;
    else
        misordered = contexts_compare(p, v->previous.context, context) > 0;
    if (!misordered)
        return;
    /* Large unsorted files are common, and would spend their time on names that are folded away. */
    struct findings *f = v->builder->findings;
    bool shown = f->counts[RULE_ORDER_FUNCTIONS] <= f->options.max_repeats;
    report(f, RULE_ORDER_FUNCTIONS, place,
           "this function, with total %" PRIu64 ", follows %s with total %" PRIu64
           ", expected it first",
           root->total, show_name(p, shown ? v->previous.name : NONE).text, v->previous.total);
}

static void validate_function_key(struct validator *v, struct place place) {
    struct builder *b = v->builder;
    struct sprof42_profile *p = b->profile;
    bool has_context = b->function.context != NONE;
    uint32_t key = function_key(&p->store, b->function);
    id_list *seen = &v->seen[has_context];
    if (!COVER(&p->memory, *seen, (size_t)key + 1) || !PUSH(&p->memory, v->function_places, place))
        return;
    if (seen->at[key]) {
        p->repeats = true;
        report(b->findings, RULE_DUP_FUNCTION, place,
               "the function at %s is repeated at %s, expected it once: LLVM up to 17 keeps the "
               "last, 18 and later add them",
               show_place(b->findings, v->function_places.at[seen->at[key] - 1]).text,
               show_place(b->findings, place).text);
    } else {
        seen->at[key] = (uint32_t)v->function_places.count;
    }
    if (v->function_places.count == 1)
        v->first_has_context = has_context;
    if (has_context != v->first_has_context)
        report(b->findings, RULE_CONTEXT_MIXED, place,
               "%s, expected one kind only: clang applies nothing from such a mix",
               has_context ? "a context among plain functions" : "a plain function among contexts");
    if (has_context)
        p->declared |= SPROF42_CONTEXTS;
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
    if (!probes)
        findings_retract(f, RULE_PROBE_INDEX_ZERO);
    if (!probes || damaged)
        findings_retract(f, RULE_PROBE_CHECKSUM);
    if (probes || damaged)
        findings_retract(f, RULE_PROBE_INLINEE_ONLY);
    if (v->packed < v->wide) {
        findings_retract(f, RULE_PROBE_PACKED);
    } else {
        findings_retract(f, RULE_DISC_WIDE);
        findings_retract(f, RULE_DISC_FLAG);
    }
    if (2 * v->demangled_totals <= v->all_totals || damaged)
        findings_retract(f, RULE_NAME_DEMANGLED);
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
