/* Mends what the consumer would misread, in the copy of the profile that is being written. The copy
 * is normalized and its arrays hold nothing unused. */
#include "formats/gcc/gcc_misread.h"
#include "formats/shared/plan.h"
#include "formats/shared/traits.h"
#include "model/combine.h"

static const char *consumer_name(const struct encoder *e) {
    return e->findings->options.consumer->name;
}

static void add_up_again(struct encoder *e) {
    e->profile->repeats = true;
    normalize(e->profile, e->findings, COMBINE_BY_NAME);
}

/* The strings that look alike once cut form a group, which goes by the position of its last member.
 * A group is `broken` if the consumer needs one of the members that it cannot find. */
struct groups {
    id_list members;  /* ids, in the order in which they will be written */
    id_list hiders;   /* by position: the group */
    byte_list needed; /* by id */
    byte_list broken; /* by group */
};

static bool groups_find(struct memory *m, struct groups *g, const struct table *strings,
                        struct sprof42_name (*cut)(struct sprof42_name)) {
    gcc_find_hiders(m, strings, &g->members, cut, &g->hiders);
    if (m->failed || !COVER(m, g->broken, g->members.count))
        return false;
    bool any = false;
    for (size_t i = 0; i < g->members.count; i++) {
        if (g->hiders.at[i] != i && g->needed.at[g->members.at[i]]) {
            g->broken.at[g->hiders.at[i]] = true;
            any = true;
        }
    }
    return any;
}

/* Fills `replacements`, by id, so that each member of a broken group gives way to its cut form. */
static void groups_cut(struct memory *m, const struct groups *g, struct table *strings,
                       struct sprof42_name (*cut)(struct sprof42_name), id_list *replacements) {
    for (uint32_t id = 0; id < strings->entries.count; id++)
        (void)PUSH(m, *replacements, id);
    for (size_t i = 0; i < g->members.count && !m->failed; i++) {
        uint32_t id = g->members.at[i];
        if (g->broken.at[g->hiders.at[i]])
            replacements->at[id] = table_intern(m, strings, cut(table_get(strings, id)));
    }
}

static void groups_free(struct memory *m, struct groups *g) {
    RELEASE(m, g->members);
    RELEASE(m, g->hiders);
    RELEASE(m, g->needed);
    RELEASE(m, g->broken);
}

static void rename_clones(struct encoder *e, const id_list *replacements) {
    struct sprof42_profile *p = e->profile;
    struct store *s = &p->store;
    for (uint32_t id = 0; id < replacements->count; id++)
        if (replacements->at[id] != id)
            report(e->findings, RULE_PORT_ADAPTED, NO_PLACE,
                   "%s was renamed to %s, and its counts added to those of that name: %s cuts "
                   "names at the first dot, and finds only one of those that then look alike",
                   show_name(p, id).text, show_name(p, replacements->at[id]).text,
                   consumer_name(e));
    for (size_t i = 0; i < s->instances.count; i++)
        s->instances.at[i].name = replacements->at[s->instances.at[i].name];
    for (size_t i = 0; i < s->targets.count; i++)
        s->targets.at[i].name = replacements->at[s->targets.at[i].name];
    add_up_again(e);
}

static void adapt_names(struct encoder *e) {
    struct sprof42_profile *p = e->profile;
    struct groups g = {0};
    id_list replacements = {0};
    plan_names(e, &g.members);
    if (COVER(e->memory, g.needed, p->names.entries.count))
        for (size_t i = 0; i < p->store.instances.count; i++)
            g.needed.at[p->store.instances.at[i].name] = true;
    if (groups_find(e->memory, &g, &p->names, gcc_name_stem))
        groups_cut(e->memory, &g, &p->names, gcc_name_stem, &replacements);
    if (replacements.count > 0 && !e->memory->failed)
        rename_clones(e, &replacements);
    RELEASE(e->memory, replacements);
    groups_free(e->memory, &g);
}

static void shorten_paths(struct encoder *e, const id_list *replacements) {
    struct sources *sources = &e->profile->sources;
    for (uint32_t id = 0; id < replacements->count; id++) {
        struct sprof42_name path = table_get(&sources->paths, id);
        if (replacements->at[id] != id)
            report(e->findings, RULE_PORT_ADAPTED, NO_PLACE,
                   "the path %s lost its directory: %s compares base names, and finds only one of "
                   "the paths that share one",
                   show_bytes(path.text, path.size).text, consumer_name(e));
    }
    for (uint32_t name = 0; name < sources->files.count; name++) {
        uint32_t path = sources_file(sources, name);
        if (path != NONE)
            sources_set_file(e->memory, sources, name, replacements->at[path]);
    }
}

static void adapt_paths(struct encoder *e) {
    const struct store *s = &e->profile->store;
    struct sources *sources = &e->profile->sources;
    struct groups g = {0};
    id_list names = {0}, replacements = {0};
    plan_names(e, &names);
    plan_paths(e, &names, &g.members);
    if (COVER(e->memory, g.needed, sources->paths.entries.count)) {
        for (size_t i = 0; i < s->functions.count; i++) {
            uint32_t path = sources_file(sources, function_key(s, s->functions.at[i]));
            if (path != NONE)
                g.needed.at[path] = true;
        }
    }
    if (groups_find(e->memory, &g, &sources->paths, path_base_name))
        groups_cut(e->memory, &g, &sources->paths, path_base_name, &replacements);
    if (replacements.count > 0 && !e->memory->failed)
        shorten_paths(e, &replacements);
    RELEASE(e->memory, names);
    RELEASE(e->memory, replacements);
    groups_free(e->memory, &g);
}

/* Leaves the records of that line at one location, where only the greatest still has a count. They
 * are next to each other, and adding them up unites their call targets. */
static void flatten_line(struct store *s, const struct sprof42_instance *body, uint32_t greatest) {
    struct sprof42_record *records = s->records.at;
    uint32_t line = records[greatest].location.line, first = greatest;
    while (first > body->first_record && records[first - 1].location.line == line)
        first--;
    for (uint32_t r = first;
         r < body->first_record + body->record_count && records[r].location.line == line; r++) {
        records[r].location.discriminator = 0;
        if (r != greatest)
            records[r].count = 0;
    }
}

static void adapt_lines(struct encoder *e) {
    struct store *s = &e->profile->store;
    keyed_list lines = {0};
    bool changed = false;
    for (size_t i = 0; i < s->instances.count && !e->memory->failed; i++) {
        const struct sprof42_instance *body = &s->instances.at[i];
        gcc_find_lowered_lines(e->memory, s, body, &lines);
        for (size_t l = 0; l < lines.count; l++) {
            report(e->findings, RULE_PORT_ADAPTED, NO_PLACE,
                   "the records of line %" PRIu64 " of %s became one, with their greatest count, "
                   "%" PRIu64 ": %s ignores discriminators, and would keep the last count",
                   lines.at[l].key, show_name(e->profile, body->name).text,
                   s->records.at[lines.at[l].index].count, consumer_name(e));
            flatten_line(s, body, lines.at[l].index);
            changed = true;
        }
    }
    RELEASE(e->memory, lines);
    if (changed && !e->memory->failed)
        add_up_again(e);
}

static bool must_adapt(const struct encoder *e, enum trait trait) {
    return e->misread >> trait & 1 && !e->memory->failed;
}

void gcc_adapt(struct encoder *e) {
    /* Names come first, since adding up bodies changes their lines. */
    if (must_adapt(e, TRAIT_GCOV_HIDDEN_NAME))
        adapt_names(e);
    if (must_adapt(e, TRAIT_GCOV_LOWERED_LINE))
        adapt_lines(e);
    if (must_adapt(e, TRAIT_GCOV_HIDDEN_FILE) && e->features & SPROF42_FILES)
        adapt_paths(e);
}
