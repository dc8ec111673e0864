#include "runner/compat/bytes.h"

#include "runner/compat/digest.h"
#include "runner/compat/listings.h"
#include "support/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct version_field {
    size_t offset, size; /* `size` is 0 if the file has none */
};

static void note_version(void *context, const struct sprof42_field *field) {
    struct version_field *found = context;
    if (!found->size && !strcmp(field->name, "version"))
        *found = (struct version_field){field->offset, field->size};
}

static struct version_field find_version(struct input file) {
    enum {
        HEADER_SIZE = 32 /* the magic and the version of every format lie within this */
    };
    struct version_field found = {0};
    struct sprof42_options options = options_default();
    options.context = &found;
    options.on_field = note_version;
    enum sprof42_status unused =
        sprof42_check(file.data, file.size < HEADER_SIZE ? file.size : HEADER_SIZE, &options, NULL);
    (void)unused;
    return found;
}

void bytes_relabel(const struct reading *old, const struct reading *new, struct reading *copy) {
    *copy = (struct reading){0};
    if (!is_understood(old) || new->meaning.info.verdict != SPROF42_UNSUPPORTED ||
        new->meaning.info.version == old->meaning.info.version)
        return;
    struct input head = old->attempt.output, tail = new->attempt.output;
    struct version_field before = find_version(head), after = find_version(tail);
    if (!before.size || !after.size || before.offset != after.offset ||
        memcmp(head.data, tail.data, before.offset) != 0)
        return;
    size_t kept = before.offset + before.size, skipped = after.offset + after.size;
    size_t size = kept + tail.size - skipped;
    char *data = must_allocate(size, 1);
    memcpy(data, head.data, kept);
    memcpy(data + kept, tail.data + skipped, tail.size - skipped);
    reading_adopt((struct input){.data = data, .size = size}, copy);
}

/* Lists the rules that one side's output breaks and the other's does not. An input may break any
 * mix of them, so the cause names only the first of the rule table. */
static void add_rules(struct fault *found, const struct meaning *one, const struct meaning *other,
                      const char *side) {
    bool is_first = true;
    const struct sprof42_rule *rule;
    for (size_t i = 0; (rule = sprof42_rule_at(i)); i++) {
        if (!meaning_breaks(one, rule) || meaning_breaks(other, rule))
            continue;
        if (!*found->cause)
            append(found->cause, CAUSE_SIZE, "only the %s output breaks %s", side, rule->id);
        append(found->detail, DETAIL_SIZE, is_first ? ", only the %s output breaks" : ",", side);
        append(found->detail, DETAIL_SIZE, " %s", rule->id);
        is_first = false;
    }
}

/* False if both have one format and version. */
static bool add_formats(char cause[CAUSE_SIZE], const struct sprof42_info *old,
                        const struct sprof42_info *new) {
    bool both_known = old->format && new->format;
    if (!both_known && old->version && new->version && old->version != new->version)
        append(cause, CAUSE_SIZE, "version %" PRIu64 " became %" PRIu64, old->version,
               new->version);
    else if (old->format != new->format)
        append(cause, CAUSE_SIZE, "%s became %s", sprof42_format_facts(old->format)->name,
               sprof42_format_facts(new->format)->name);
    return *cause;
}

/* Says how two files of one format differ. A rule says more than a field's name. */
static void add_content(struct fault *found, const struct reading *old, const struct reading *new,
                        const char *field) {
    bool understood = is_understood(old) && is_understood(new);
    if (understood) {
        add_rules(found, &new->meaning, &old->meaning, "new");
        add_rules(found, &old->meaning, &new->meaning, "old");
    }
    if (*found->cause)
        return;
    if (understood && *field)
        append(found->cause, CAUSE_SIZE, "the field %s differs", field);
    else
        append(found->cause, CAUSE_SIZE, "the bytes differ");
}

void bytes_explain(const struct reading *old, const struct reading *new,
                   const struct reading *relabelled, struct verdict *verdict) {
    /* Other bytes only follow from another meaning, or from a rule that is broken. */
    bool follows = verdict->broken & (1U << ASPECT_MEANING | 1U << ASPECT_CONFORMANCE);
    char format[CAUSE_SIZE] = "", field[FIELD_NAME_SIZE];
    bool other_format = add_formats(format, &old->meaning.info, &new->meaning.info);
    bool other_content =
        is_written(relabelled) ? !readings_identical(old, relabelled) : !other_format;
    const struct reading *shown = other_content && is_understood(relabelled) ? relabelled : new;
    listings_compare(old, shown, verdict->listings, field);

    struct fault content = {0};
    if (other_content && !follows)
        add_content(&content, old, shown, field);
    else if (!other_format)
        append(content.cause, CAUSE_SIZE, "the bytes differ");
    struct fault *fault = verdict_break(verdict, ASPECT_BYTES, "%s%s%s", format,
                                        *format && *content.cause ? ", and " : "", content.cause);
    append(fault->detail, DETAIL_SIZE, "the outputs differ from offset 0x%zx%s",
           first_difference(old->attempt.output, new->attempt.output), content.detail);
    verdict_pin(verdict, digest_of(old->attempt.output));
    verdict_pin(verdict, digest_of(new->attempt.output));
}
