#include "runner/profiles/meaning.h"

#include "runner/process/pool.h"
#include "runner/stored/manifest.h"
#include "support/findings.h"
#include "support/options.h"

#include <inttypes.h>
#include <string.h>

bool meaning_breaks(const struct meaning *meaning, const struct sprof42_rule *rule) {
    for (size_t i = 0; i < meaning->broken_count; i++)
        if (meaning->broken[i] == rule)
            return true;
    return false;
}

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct meaning *meaning = context;
    enum sprof42_class rule_class = finding->rule->rule_class;
    if (rule_class == SPROF42_CLASS_SUSPICIOUS || rule_class == SPROF42_CLASS_INFORMATIVE)
        return;
    struct remark *remark =
        rule_class == SPROF42_CLASS_NONCANONICAL ? &meaning->form : &meaning->error;
    /* What stops the decoder says more than an invalid spot that it passed before. */
    if (!remark->rule || (remark->rule->rule_class == SPROF42_CLASS_INVALID &&
                          rule_class != SPROF42_CLASS_INVALID)) {
        remark->rule = finding->rule;
        snprintf(remark->text, sizeof remark->text, "%.340s [%s]", finding->message,
                 finding->rule->id);
    }
    if (!meaning_breaks(meaning, finding->rule) && meaning->broken_count < MAX_BROKEN_RULES)
        meaning->broken[meaning->broken_count++] = finding->rule;
}

/* Our own lack of memory must not become a verdict on the subject. */
static enum sprof42_status must_fit(enum sprof42_status status) {
    if (status == SPROF42_NO_MEMORY)
        pool_abort("out of memory");
    return status;
}

void meaning_read(struct input bytes, struct meaning *meaning) {
    *meaning = (struct meaning){0};
    struct sprof42_options options = options_default();
    options.tolerance = SPROF42_LOSSY;
    options.context = meaning;
    options.on_finding = on_finding;
    must_fit(sprof42_decode(bytes.data, bytes.size, &options, &meaning->info, &meaning->profile));
    if (!bytes.size) {
        meaning->info.format = SPROF42_TEXT;
        must_fit(sprof42_builder_finish(sprof42_builder_new(NULL), &meaning->profile));
    }
}

void meaning_free(struct meaning *meaning) {
    sprof42_profile_free(meaning->profile);
    meaning->profile = NULL;
}

uint32_t beyond_format(enum sprof42_format format) {
    return (FEATURES_OF_CONTENT | SPROF42_TOTALS | SPROF42_WIDE_DISCRIMINATORS) &
           ~sprof42_format_facts(format)->features;
}

void difference_name(const struct sprof42_difference *difference, char text[REMARK_SIZE]) {
    char place[40] = "";
    if (difference->has_location)
        snprintf(place, sizeof place, " at %" PRIu32 ".%" PRIu32, difference->location.line,
                 difference->location.discriminator);
    snprintf(text, REMARK_SIZE, "%.140s%s%s%s%.100s%s", difference->function,
             *difference->function ? ": " : "", difference->what, *difference->name ? " " : "",
             difference->name, place);
}

static void on_difference(void *context, const struct sprof42_difference *difference) {
    char *text = context, values[2][24] = {"none", "none"};
    if (*text)
        return;
    bool counted = difference_has_value(difference);
    for (int side = 0; side < 2; side++)
        if (difference->present[side])
            snprintf(values[side], sizeof values[side], counted ? "%" PRIu64 : "it",
                     difference->value[side]);
    difference_name(difference, text);
    size_t used = strlen(text);
    snprintf(text + used, REMARK_SIZE - used, ": found %s, expected %s", values[1], values[0]);
}

bool meaning_equal(const struct sprof42_profile *expected, const struct sprof42_profile *found,
                   uint32_t ignore, char text[REMARK_SIZE]) {
    struct sprof42_options options = options_default();
    options.tolerance = SPROF42_LOSSY;
    options.context = text;
    *text = '\0';
    uint64_t differences;
    enum sprof42_status status =
        must_fit(sprof42_diff(expected, found, ignore, &options, on_difference, &differences));
    if (status)
        snprintf(text, REMARK_SIZE, "cannot be compared: %s", sprof42_status_text(status));
    return !status && !differences;
}

struct input meaning_write(struct sprof42_profile *profile, enum sprof42_format format,
                           uint32_t flags, enum sprof42_tolerance tolerance) {
    struct sprof42_options options = options_default();
    options.tolerance = tolerance;
    void *data;
    size_t size;
    if (must_fit(sprof42_encode(profile, format, flags, &options, &data, &size)))
        return (struct input){0};
    return (struct input){.data = data, .size = size};
}

bool format_holds(enum sprof42_format format, struct sprof42_profile *profile,
                  enum sprof42_tolerance tolerance) {
    if (!sprof42_format_facts(format)->writable)
        return tolerance == SPROF42_LOSSY ||
               !(sprof42_profile_view(profile).features & beyond_format(format));
    struct input bytes = meaning_write(profile, format, 0, tolerance);
    bool held = bytes.data;
    input_close(&bytes);
    return held;
}

size_t first_difference(struct input a, struct input b) {
    size_t at = 0;
    while (at < a.size && at < b.size && a.data[at] == b.data[at])
        at++;
    return at == a.size && at == b.size ? SIZE_MAX : at;
}
