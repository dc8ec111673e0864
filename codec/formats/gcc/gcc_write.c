/* Writes versions 1, 2 and 3. */
#include "formats/gcc/gcc.h"
#include "formats/gcc/gcc_misread.h"
#include "formats/shared/plan.h"
#include "model/summary.h"

static void gcc_word(struct output *o, uint64_t word) {
    output_fixed(o, word, 4);
}

static void gcc_plan_files(struct encoder *e, struct layout *layout) {
    const struct sources *sources = &e->profile->sources;
    id_list places = {0}; /* by id of a path */
    plan_paths(e, &layout->names, &layout->paths);
    if (!COVER(e->memory, places, sources->paths.entries.count))
        return;
    for (uint32_t i = 0; i < layout->paths.count; i++)
        places.at[layout->paths.at[i]] = i;
    for (size_t i = 0; i < layout->names.count; i++) {
        uint32_t path = sources_file(sources, layout->names.at[i]);
        (void)PUSH(e->memory, layout->file_indices,
                   path == NONE ? GCOV_UNKNOWN_FILE : places.at[path]);
    }
    RELEASE(e->memory, places);
}

void gcc_plan(struct encoder *e, struct layout *layout) {
    const struct store *s = &e->profile->store;
    if (encoder_may_write(e))
        gcc_adapt(e);
    plan_tables(e, layout);
    if (!encoder_may_write(e))
        return;
    if (e->format->has_summary)
        plan_summary(e, layout, false);
    if (format_holds(e->format, SPROF42_FILES))
        gcc_plan_files(e, layout);
    layout->names_length = 1;
    for (size_t i = 0; i < layout->names.count; i++)
        layout->names_length += 1 + gcc_name_words(name_to_write(e, layout->names.at[i]).size);
    /* The profile is a fresh copy, so its arrays hold nothing unused. An inlinee has one word
     * more than a body, its location; a function has its head instead. */
    layout->functions_length =
        (uint32_t)(1 + (GCOV_HEAD_WORDS - 1) * s->functions.count +
                   (GCOV_BODY_WORDS + 1) * s->instances.count +
                   GCOV_RECORD_WORDS * s->records.count + GCOV_TARGET_WORDS * s->targets.count);
    const uint32_t words[] = {GCOV_TAG_MODULES, 1, 0, GCOV_TAG_WORKING_SET, GCOV_WORKING_SET_WORDS};
    struct output trailer = {.memory = e->memory};
    for (size_t i = 0; i < ARRAY_SIZE(words) + GCOV_WORKING_SET_WORDS; i++)
        gcc_word(&trailer, i < ARRAY_SIZE(words) ? words[i] : 0);
    layout->trailer = trailer.bytes;
}

/* *written counts the indices so far, for a preserved table that lists a name twice. */
static uint32_t gcc_index(const struct encoder *e, uint32_t name, size_t *written) {
    const id_list *as_read = &e->layout->references;
    return as_read->count ? as_read->at[(*written)++] : e->name_indices.at[name];
}

static void gcc_write_location(struct output *o, struct sprof42_location location) {
    gcc_word(o, location.line << 16 | location.discriminator);
}

static void gcc_write_body(const struct encoder *e, struct output *o, uint32_t index,
                           size_t *written) {
    const struct store *s = &e->profile->store;
    const struct sprof42_instance *instance = &s->instances.at[index];
    if (instance->depth > 0)
        gcc_write_location(o, instance->location);
    gcc_word(o, gcc_index(e, instance->name, written));
    gcc_word(o, instance->record_count);
    gcc_word(o, inlinee_count(s, index));
    for (uint32_t r = 0; r < instance->record_count; r++) {
        struct sprof42_record record = s->records.at[instance->first_record + r];
        gcc_write_location(o, record.location);
        gcc_word(o, record.target_count);
        output_fixed(o, record.count, 8);
        for (uint32_t t = record.first_target; t < record.first_target + record.target_count; t++) {
            gcc_word(o, GCOV_TARGET_KIND);
            output_fixed(o, gcc_index(e, s->targets.at[t].name, written), 8);
            output_fixed(o, s->targets.at[t].count, 8);
        }
    }
}

static void gcc_write_summary(const struct encoder *e, struct output *o) {
    const number_list *summary = &e->layout->summary;
    gcc_word(o, GCOV_TAG_SUMMARY);
    for (size_t at = 0; at < summary->count; at++)
        output_fixed(o, summary->at[at], summary_number_at(at) == SUMMARY_CUTOFF ? 4 : 8);
}

static void gcc_write_string(const struct encoder *e, struct output *o,
                             struct sprof42_name string) {
    bool padded = e->format->padded_strings;
    gcc_word(o, padded ? gcc_name_words(string.size) : string.size + 1);
    output_string(o, string);
    if (padded)
        output_bytes(o, "\0\0\0", 3 - string.size % 4);
}

static void gcc_write_strings(const struct encoder *e, struct output *o) {
    const struct layout *layout = e->layout;
    bool has_files = format_holds(e->format, SPROF42_FILES);
    gcc_word(o, GCOV_TAG_NAMES);
    gcc_word(o, layout->names_length);
    if (has_files)
        gcc_word(o, layout->paths.count);
    for (size_t i = 0; i < layout->paths.count; i++)
        gcc_write_string(e, o, table_get(&e->profile->sources.paths, layout->paths.at[i]));
    gcc_word(o, layout->names.count);
    for (size_t i = 0; i < layout->names.count; i++) {
        gcc_write_string(e, o, name_to_write(e, layout->names.at[i]));
        if (has_files)
            gcc_word(o, layout->file_indices.at[i]);
    }
}

void gcc_write(struct encoder *e, struct output *o) {
    const struct store *s = &e->profile->store;
    const struct layout *layout = e->layout;
    size_t written = 0;
    gcc_word(o, GCOV_MAGIC);
    gcc_word(o, e->format->version);
    gcc_word(o, layout->stamp);
    if (e->format->has_summary)
        gcc_write_summary(e, o);
    gcc_write_strings(e, o);
    gcc_word(o, GCOV_TAG_FUNCTIONS);
    gcc_word(o, layout->functions_length);
    gcc_word(o, s->functions.count);
    for (size_t f = 0; f < s->functions.count && output_ok(o); f++) {
        struct sprof42_function function = s->functions.at[f];
        output_fixed(o, function.head, 8);
        if (format_holds(e->format, SPROF42_TIMESTAMPS))
            output_fixed(o, sprof42_profile_timestamp(e->profile, f), 8);
        for (uint32_t i = 0; i < s->instances.at[function.instance].extent; i++)
            gcc_write_body(e, o, function.instance + i, &written);
        encoder_advance(e);
    }
    output_bytes(o, layout->trailer.at, layout->trailer.count);
}
