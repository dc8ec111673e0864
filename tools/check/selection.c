#include "check/selection.h"

#include "support/exit.h"
#include "support/options.h"

#include <stdlib.h>
#include <strings.h>

struct selection selection_new(void) {
    struct selection selection = {0};
    while (sprof42_rule_at(selection.count))
        selection.count++;
    selection.rules = must_allocate(selection.count, sizeof *selection.rules);
    for (size_t i = 0; i < selection.count; i++)
        selection.rules[i].rule = sprof42_rule_at(i);
    return selection;
}

void selection_free(struct selection *selection) {
    free(selection->rules);
}

static void choose(struct selection *selection, enum choice choice, const char *name) {
    bool known = false;
    for (size_t i = 0; i < selection->count; i++) {
        struct selected *selected = &selection->rules[i];
        enum sprof42_class rule_class = selected->rule->rule_class;
        bool by_id = strcasecmp(name, selected->rule->id) == 0;
        if (!by_id && strcasecmp(name, sprof42_class_name(rule_class)) != 0)
            continue;
        if (choice == CHOICE_IGNORE && rule_class == SPROF42_CLASS_MALFORMED)
            usage_error("cannot ignore %s: a malformed file cannot be decoded", name);
        enum choice *slot = by_id ? &selected->by_id : &selected->by_class;
        if (choice != CHOICE_ONLY || *slot != CHOICE_ERROR)
            *slot = choice;
        known = true;
    }
    if (!known)
        usage_error("unknown rule or class '%s'; `sprof42 rules` lists them", name);
}

void selection_add(struct selection *selection, enum choice choice, const char *list) {
    selection->only |= choice == CHOICE_ONLY;
    for (char item[OPTION_ITEM_SIZE]; option_item(&list, item);)
        choose(selection, choice, item);
}

/* --only never hides that a file could not be judged, nor what another option asked for. */
static bool survives_only(enum sprof42_class rule_class) {
    return rule_class == SPROF42_CLASS_MALFORMED || rule_class == SPROF42_CLASS_UNSUPPORTED ||
           rule_class == SPROF42_CLASS_PORTABILITY || rule_class == SPROF42_CLASS_GATE;
}

static const struct selected *selected_of(const struct selection *selection,
                                          const struct sprof42_rule *rule) {
    const struct selected *selected = selection->rules;
    while (selected->rule != rule)
        selected++;
    return selected;
}

bool selection_ignores(const struct selection *selection, const struct sprof42_rule *rule) {
    return selected_of(selection, rule)->by_id == CHOICE_IGNORE;
}

bool selection_grade(const struct selection *selection, const struct sprof42_rule *rule,
                     enum severity at_most, enum severity *severity) {
    const struct selected *selected = selected_of(selection, rule);
    enum choice choice = selected->by_id ? selected->by_id : selected->by_class;
    *severity = severity_of(rule->rule_class);
    if (choice == CHOICE_ERROR || selected->by_class == CHOICE_ERROR ||
        (selection->strict && rule->rule_class == SPROF42_CLASS_NONCANONICAL))
        *severity = SEVERITY_ERROR;
    if (*severity < at_most && selected->by_id != CHOICE_ERROR)
        *severity = at_most;
    if (choice == CHOICE_NONE)
        return !selection->only || survives_only(rule->rule_class);
    return choice != CHOICE_IGNORE;
}
