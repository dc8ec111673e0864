/* What text cannot hold. It has no escapes, so some names would be read back as something else. */
#include "formats/shared/losses.h"
#include "formats/shared/magic.h"
#include "formats/text/text.h"

enum name_role {
    ROLE_FUNCTION,
    ROLE_FRAME,
    ROLE_INLINEE,
    ROLE_TARGET,
    ROLE_VTABLE,
    ROLE_COUNT
};

static bool name_has(struct sprof42_name name, char byte) {
    return memchr(name.text, byte, name.size);
}

static bool name_starts(struct sprof42_name name, const char *prefix) {
    return has_prefix(name.text, name.size, prefix);
}

static const char *function_fault(struct sprof42_name name) {
    static const char *const starts[] = {" ", "\t", "#", "[", BYTE_ORDER_MARK, NO_BREAK_SPACE};
    for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
        if (name_starts(name, starts[i]))
            return "start with a blank, # or [";
    return llvm_magic_of(name.text, name.size) ? "start with a magic" : NULL;
}

static const char *frame_fault(struct sprof42_name name) {
    for (size_t i = 0; i < name.size; i++)
        if (name.text[i] == ':' || has_prefix(name.text + i, name.size - i, FRAME_SEPARATOR))
            return "hold a colon or \" @ \"";
    return name.size ? NULL : "be empty";
}

static const char *inlinee_fault(struct sprof42_name name) {
    size_t at = 0;
    while (at < name.size && name.text[at] == ' ')
        at++;
    at += at < name.size && (name.text[at] == '-' || name.text[at] == '+');
    if (at < name.size && is_digit(name.text[at]))
        return "start with a digit";
    return name_starts(name, VTABLES_WORD) ? "start with \"vtables \"" : NULL;
}

static const char *vtable_fault(struct sprof42_name name) {
    bool bad = name.size == 0 || name.text[0] == ' ' || name_has(name, ':');
    return bad ? "be empty, start with a space or hold a colon" : NULL;
}

static const char *target_fault(struct sprof42_name name) {
    if (name.size == 0 || name.text[0] == ' ' || name.text[0] == ':' || name_starts(name, "# "))
        return "be empty, or start with a space, a colon or \"# \"";
    for (size_t at = name_has(name, ':') ? 0 : name.size; at < name.size;) {
        if (name.text[at++] != ':')
            continue;
        size_t digits = at;
        while (at < name.size && is_digit(name.text[at]))
            at++;
        if (at > digits && at < name.size && name.text[at] == ' ')
            return "hold a colon, digits and a space in a row";
    }
    return NULL;
}

static void judge_spelling(struct encoder *e, uint32_t id, unsigned roles) {
    static const struct {
        const char *role;
        const char *(*fault)(struct sprof42_name name);
    } judges[ROLE_COUNT] = {{"a function", function_fault},
                            {"a context frame", frame_fault},
                            {"an inlinee", inlinee_fault},
                            {"a call target", target_fault},
                            {"a vtable", vtable_fault}};
    struct sprof42_name name = name_to_write(e, id);
    bool breaks_line = name_has(name, '\n') || name_has(name, '\r');
    for (unsigned role = 0; role < ROLE_COUNT; role++) {
        if (!(roles >> role & 1))
            continue;
        const char *fault = breaks_line ? "hold a line end" : judges[role].fault(name);
        if (fault)
            report(e->findings, RULE_LOSS_UNWRITABLE, NO_PLACE,
                   "text cannot spell %s: the name of %s cannot %s", show_name(e->profile, id).text,
                   judges[role].role, fault);
    }
}

static void mark_roles(const struct store *s, const struct sprof42_instance *instance,
                       uint8_t *roles) {
    for (uint32_t r = 0; r < instance->record_count + instance->vtable_count; r++) {
        const struct sprof42_record *record = &s->records.at[instance->first_record + r];
        for (uint32_t t = 0; t < record->target_count; t++)
            roles[s->targets.at[record->first_target + t].name] |=
                r < instance->record_count ? 1 << ROLE_TARGET : 1 << ROLE_VTABLE;
    }
}

static void text_judge_names(struct encoder *e) {
    const struct sprof42_profile *p = e->profile;
    const struct store *s = &p->store;
    byte_list roles = {0};
    if (p->names.entries.count == 0 || !COVER(e->memory, roles, p->names.entries.count))
        return;
    for (size_t f = 0; f < s->functions.count; f++) {
        struct sprof42_function function = s->functions.at[f];
        const struct sprof42_instance *root = &s->instances.at[function.instance];
        size_t count;
        const struct sprof42_frame *frames = sprof42_profile_frames(p, function.context, &count);
        for (size_t i = 0; i < count; i++)
            roles.at[frames[i].name] |= 1 << ROLE_FRAME;
        roles.at[root->name] |= frames ? 0 : 1 << ROLE_FUNCTION;
        for (uint32_t i = 0; i < root->extent; i++) {
            roles.at[root[i].name] |= i > 0 ? 1 << ROLE_INLINEE : 0;
            mark_roles(s, &root[i], roles.at);
        }
    }
    for (uint32_t id = 0; id < p->names.entries.count; id++)
        if (roles.at[id])
            judge_spelling(e, id, roles.at[id]);
    RELEASE(e->memory, roles);
}

void text_judge_losses(struct encoder *e) {
    uint32_t has = e->features;
    /* Text has no pre-inlined flag, but the flag follows from that attribute. */
    judge_features(e, has & HAS_SHOULD_INLINE ? SPROF42_PREINLINED : 0);
    report_loss(e, has & SPROF42_PROBES && !(has & HAS_TOP_CHECKSUM),
                "a probe-based profile whose top-level checksums are all 0");
    judge_details(e);
    if (e->profile->store.functions.count == 0)
        report(e->findings, RULE_LOSS_UNWRITABLE, NO_PLACE,
               "text cannot hold a profile without functions: no release reads an empty file");
}

/* Text has no tables, so its layout stays empty. */
void text_plan(struct encoder *e, struct layout *layout) {
    (void)layout;
    text_judge_names(e);
}
