#include "runner/profiles/meaning.h"

#include "runner/process/workers.h"
#include "runner/profiles/random.h"
#include "runner/stored/manifest.h"
#include "support/copy.h"
#include "support/findings.h"
#include "support/options.h"

#include <inttypes.h>
#include <string.h>

const char *meaning_breaks(const struct file_meaning *meaning, const struct sprof42_rule *rule) {
    for (size_t i = 0; i < meaning->broken_count; i++)
        if (meaning->broken[i].rule == rule)
            return meaning->broken[i].text;
    return NULL;
}

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct file_meaning *meaning = context;
    enum sprof42_class rule_class = finding->rule->rule_class;
    if (rule_class == SPROF42_CLASS_SUSPICIOUS || rule_class == SPROF42_CLASS_INFORMATIVE)
        return;
    struct remark *remark =
        rule_class == SPROF42_CLASS_NONCANONICAL ? &meaning->form : &meaning->error;
    struct remark found = {.rule = finding->rule};
    snprintf(found.text, sizeof found.text, "%.340s [%s]", finding->message, finding->rule->id);
    /* What stops the decoder says more than an invalid spot that it passed before. */
    if (!remark->rule ||
        (remark->rule->rule_class == SPROF42_CLASS_INVALID && rule_class != SPROF42_CLASS_INVALID))
        *remark = found;
    if (!meaning_breaks(meaning, finding->rule) && meaning->broken_count < MAX_BROKEN_RULES)
        meaning->broken[meaning->broken_count++] = found;
}

/* Our own lack of memory must not become a verdict on the subject. */
static enum sprof42_status must_fit(enum sprof42_status status) {
    if (status == SPROF42_NO_MEMORY)
        worker_abort("out of memory");
    return status;
}

struct file_meaning meaning_read(struct input bytes) {
    struct file_meaning meaning = {0};
    struct sprof42_options options = options_default();
    options.tolerance = SPROF42_LOSSY;
    options.context = &meaning;
    options.on_finding = on_finding;
    must_fit(sprof42_decode(bytes.data, bytes.size, &options, &meaning.info, &meaning.profile));
    if (!bytes.size) {
        meaning.info.format = SPROF42_TEXT;
        must_fit(sprof42_builder_finish(sprof42_builder_new(NULL), &meaning.profile));
    }
    scoped_profile(meaning.profile);
    return meaning;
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
    append(text, REMARK_SIZE, ": found %s, expected %s", values[1], values[0]);
}

uint64_t meaning_compare(const struct sprof42_profile *a, const struct sprof42_profile *b,
                         uint32_t ignore, void (*each)(void *, const struct sprof42_difference *),
                         void *context) {
    struct sprof42_options options = options_default();
    options.tolerance = SPROF42_LOSSY;
    options.context = context;
    uint64_t count;
    enum sprof42_status status = sprof42_diff(a, b, ignore, &options, each, &count);
    if (status)
        worker_abort("cannot compare two profiles: %s", sprof42_status_text(status));
    return count;
}

bool meaning_equal(const struct sprof42_profile *expected, const struct sprof42_profile *found,
                   uint32_t ignore, char text[REMARK_SIZE]) {
    *text = '\0';
    return !meaning_compare(expected, found, ignore, on_difference, text);
}

struct input meaning_write(struct sprof42_profile *profile, enum sprof42_format format,
                           uint32_t flags, enum sprof42_tolerance tolerance) {
    struct sprof42_options options = options_default();
    options.tolerance = tolerance;
    void *data;
    size_t size;
    if (must_fit(sprof42_encode(profile, format, flags, &options, &data, &size)))
        return (struct input){0};
    return scoped_bytes((struct input){.data = data, .size = size});
}

bool format_holds(enum sprof42_format format, struct sprof42_profile *profile,
                  enum sprof42_tolerance tolerance) {
    if (!sprof42_format_facts(format)->writable)
        return tolerance == SPROF42_LOSSY ||
               !(sprof42_profile_view(profile).features & beyond_format(format));
    return meaning_write(profile, format, 0, tolerance).data;
}

/* Sattolo's shuffle, which moves every element. */
static void shuffle(void *state, uint32_t *list, size_t count) {
    for (size_t left = count; left > 1; left--) {
        size_t other = random_below(state, left - 1);
        uint32_t last = list[left - 1];
        list[left - 1] = list[other];
        list[other] = last;
    }
}

struct input file_shuffled(struct input file, enum sprof42_format format) {
    struct file_meaning given = meaning_read(file);
    uint64_t state = 0;
    struct copy_plan plan = {.context = &state, .reorder = shuffle};
    struct sprof42_profile *copy = NULL;
    struct input bytes = {0};
    if (given.profile && !profile_copy(given.profile, plan, NULL, &copy))
        bytes = meaning_write(scoped_profile(copy), format, SPROF42_ENCODE_PRESERVE, SPROF42_EXACT);
    if (!bytes.data)
        worker_abort("cannot shuffle a profile");
    return bytes;
}

size_t first_difference(struct input a, struct input b) {
    size_t at = 0;
    while (at < a.size && at < b.size && a.data[at] == b.data[at])
        at++;
    return at == a.size && at == b.size ? SIZE_MAX : at;
}
