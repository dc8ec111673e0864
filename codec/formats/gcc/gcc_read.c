#include "formats/gcc/gcc_fields.h"
#include "formats/gcc/gcc_misread.h"
#include "formats/shared/index_table.h"
#include "formats/shared/inlinees.h"
#include "formats/shared/summary_read.h"

enum {
    SUMMARY_ENTRY_BYTES = 20,
    TIMESTAMP_BYTES = 8
};

static uint64_t gcc_summary_number(struct cursor *c, const char *field, enum summary_number kind) {
    const uint8_t *start = c->pos;
    uint64_t value = kind == SUMMARY_CUTOFF ? cursor_u32(c, field) : cursor_u64(c, field);
    if (kind == SUMMARY_LENGTH && !cursor_holds(c, start, field, value, SUMMARY_ENTRY_BYTES))
        return 0;
    return value;
}

/* GCC finds a body by the index of its name, and a function by that of its file as well. */
static void gcc_note_hidden(struct decoder *d, const struct cursor *c, uint64_t index) {
    uint8_t hidden = index < d->hidden_names.count ? d->hidden_names.at[index] : 0;
    decoder_note(d, TRAIT_GCOV_HIDDEN_NAME, hidden & HIDDEN_BY_NAME);
    decoder_note(d, TRAIT_GCOV_HIDDEN_FILE, hidden & HIDDEN_BY_FILE && c->depth == 0);
}

/* The index is a u32 for a body, and a u64 for a call target. */
static uint32_t gcc_name(struct decoder *d, struct cursor *c, enum sprof42_coding coding) {
    bool of_body = coding == SPROF42_CODING_U32;
    const uint8_t *start = c->pos;
    struct sprof42_field field = {.name = "name_index", .coding = coding};
    field.value = cursor_fixed_number(c, field.name, of_body ? 4 : 8);
    uint32_t id = index_resolve(d, c, &d->names, start, field);
    if (id != NONE)
        d->names.used.at[id] = true;
    /* GCC takes index 0 for the empty name. */
    decoder_note(d, TRAIT_EMPTY_NAME, id != NONE && field.value == 0);
    if (of_body)
        gcc_note_hidden(d, c, field.value);
    if (d->keep)
        (void)PUSH(d->memory, d->layout->references, (uint32_t)field.value);
    return id;
}

static uint64_t gcc_samples(struct decoder *d, struct cursor *c, const char *field) {
    uint64_t count = cursor_u64(c, field);
    decoder_note(d, TRAIT_GCOV_HUGE_COUNT, count >= GCC_COUNT_LIMIT);
    return count;
}

static struct sprof42_location gcc_location(struct cursor *c) {
    uint32_t packed = cursor_u32(c, "location");
    return (struct sprof42_location){packed >> 16, packed & 0xffff};
}

static void gcc_read_record(struct decoder *d, struct cursor *c) {
    struct place place = cursor_place(c, c->pos);
    struct sprof42_location location = gcc_location(c);
    size_t targets = gcc_count(c, "target_count", 4 * GCOV_TARGET_WORDS);
    builder_record(&d->builder, location, gcc_samples(d, c, "count"), BODY_RECORDS, place);
    decoder_note(d, TRAIT_GCOV_TARGETS, targets > 0);
    for (size_t i = 0; i < targets && cursor_ok(c); i++) {
        place = cursor_place(c, c->pos);
        gcc_expect(c, "target_kind", GCOV_TARGET_KIND);
        uint32_t name = gcc_name(d, c, SPROF42_CODING_U64);
        builder_target(&d->builder, name, cursor_u64(c, "count"), place);
    }
}

/* Enters a body, reads it up to its inlinees, and gives their number. */
static size_t gcc_open_body(struct decoder *d, struct cursor *c, struct sprof42_location location,
                            struct place place) {
    uint32_t name = gcc_name(d, c, SPROF42_CODING_U32);
    if (!enter_body(d, c, location, name, place))
        return 0;
    size_t records = gcc_count(c, "record_count", 4 * GCOV_RECORD_WORDS);
    size_t inlinees = gcc_count(c, "inlinee_count", 4 * (1 + GCOV_BODY_WORDS));
    for (size_t i = 0; i < records && cursor_ok(c); i++)
        gcc_read_record(d, c);
    return inlinees;
}

static size_t gcc_open_inlinee(struct decoder *d, struct cursor *c) {
    struct place place = cursor_place(c, c->pos);
    return gcc_open_body(d, c, gcc_location(c), place);
}

/* Gives the closed function's bodies their totals, and notes what GCC would misread in them. */
static void gcc_finish_bodies(struct decoder *d, keyed_list *scratch) {
    struct store *s = &d->profile->store;
    /* A total is a sum, so inlinees get theirs first. */
    for (size_t i = s->instances.count; i-- > d->builder.function.instance;) {
        instance_features(d->profile, (uint32_t)i, &s->instances.at[i].total);
        if (d->info.traits >> TRAIT_GCOV_LOWERED_LINE & 1)
            continue;
        gcc_find_lowered_lines(d->memory, s, &s->instances.at[i], scratch);
        decoder_note(d, TRAIT_GCOV_LOWERED_LINE, scratch->count > 0);
    }
}

static void gcc_read_function(struct decoder *d, struct cursor *c, keyed_list *scratch) {
    struct sprof42_profile *p = d->profile;
    struct item function = cursor_item(c);
    builder_begin(&d->builder, NONE, gcc_samples(d, c, "head"));
    uint64_t timestamp =
        format_holds(d->format, SPROF42_TIMESTAMPS) ? cursor_u64(c, "timestamp") : 0;
    size_t inlinees = gcc_open_body(d, c, (struct sprof42_location){0, 0}, function.place);
    read_inlinees(d, c, inlinees, gcc_open_inlinee, NULL);
    bool whole = cursor_item_whole(c, function);
    if (whole) {
        gcc_finish_bodies(d, scratch);
        sources_add_timestamp(d->memory, &p->sources, function_key(&p->store, d->builder.function),
                              timestamp);
    }
    decoder_accept(d, whole, function.place.offset);
}

static void gcc_read_functions(struct decoder *d, struct cursor *c) {
    size_t timestamp_bytes = format_holds(d->format, SPROF42_TIMESTAMPS) ? TIMESTAMP_BYTES : 0;
    keyed_list scratch = {0};
    gcc_expect(c, "functions_tag", GCOV_TAG_FUNCTIONS);
    const uint8_t *at = c->pos;
    d->layout->functions_length = cursor_u32(c, "functions_length");
    size_t count =
        gcc_count(c, "function_count", 4 * (GCOV_HEAD_WORDS + GCOV_BODY_WORDS) + timestamp_bytes);
    for (size_t i = 0; i < count && cursor_ok(c); i++)
        gcc_read_function(d, c, &scratch);
    /* The length leaves out its own word, and the timestamps. */
    size_t words = ((size_t)(c->pos - at) - count * timestamp_bytes) / 4 - 1;
    gcc_judge_word(c, at, "functions_length", d->layout->functions_length, (uint32_t)words);
    RELEASE(d->memory, scratch);
}

static bool gcc_has_part(struct decoder *d, const struct cursor *c, const char *part) {
    if (cursor_left(c) == 0 && cursor_ok(c))
        report(&d->findings, RULE_GCOV_LAYOUT, cursor_place(c, c->pos),
               "the file ends here, expected the %s", part);
    return cursor_left(c) > 0;
}

/* No release of GCC reads the working set, so a file that ends within it has lost nothing. */
static void gcc_read_working_set(struct decoder *d, struct cursor *c) {
    const uint8_t *start = c->pos;
    uint32_t length = GCOV_WORKING_SET_WORDS;
    if (cursor_left(c) >= 8) {
        gcc_expect(c, "working_set_tag", GCOV_TAG_WORKING_SET);
        length = cursor_u32(c, "working_set_length");
        gcc_judge_word(c, start + 4, "working_set_length", length, GCOV_WORKING_SET_WORDS);
    }
    size_t left = cursor_left(c);
    if (left < sizeof(uint32_t) * GCOV_WORKING_SET_WORDS) {
        bool as_stated =
            length != GCOV_WORKING_SET_WORDS && (left == length || left == UINT64_C(4) * length);
        if (!as_stated && cursor_ok(c))
            report(&d->findings, RULE_GCOV_CUT, cursor_place(c, start),
                   "the file ends within the working set, expected all 128 entries");
        cursor_trace(c, cursor_take(c, "working_set", left),
                     (struct sprof42_field){.name = "working_set", .coding = SPROF42_CODING_BYTES});
        return;
    }
    for (size_t i = 0; i < GCOV_WORKING_SET_ENTRIES; i++) {
        uint64_t counters = cursor_u32(c, "counter_count");
        if (cursor_u64(c, "min_counter") | counters)
            d->profile->declared |= HAD_WORKING_SET;
    }
    if (cursor_left(c) > 0)
        report(&d->findings, RULE_FILE_SPARE_BYTES, cursor_place(c, c->pos),
               "%zu bytes follow the working set, expected the end of the file", cursor_left(c));
}

static void gcc_read_trailer(struct decoder *d, struct cursor *c) {
    if (!d->format->needs_modules && !gcc_has_part(d, c, "modules and the working set"))
        return;
    gcc_expect(c, "modules_tag", GCOV_TAG_MODULES);
    const uint8_t *at = c->pos;
    uint32_t length = cursor_u32(c, "modules_length");
    struct place place = cursor_place(c, c->pos);
    uint32_t modules = cursor_u32(c, "module_count");
    if (modules > 0) {
        report(&d->findings, RULE_GCOV_MODULES, place,
               "%" PRIu32 " module records are not supported, expected none", modules);
        return;
    }
    gcc_judge_word(c, at, "modules_length", length, length > 0); /* writers give 1 or 0 */
    if (gcc_has_part(d, c, "working set"))
        gcc_read_working_set(d, c);
}

void gcc_read(struct decoder *d) {
    struct layout *layout = d->layout;
    struct cursor c = cursor_over(&d->findings, d->data, d->size);

    cursor_u32(&c, "magic");
    d->info.version = cursor_u32(&c, "version");
    const uint8_t *at = c.pos;
    layout->stamp = cursor_u32(&c, "stamp");
    gcc_judge_word(&c, at, "stamp", layout->stamp, 0);
    decoder_note(d, TRAIT_GCOV_STAMP, layout->stamp & 0xff);
    if (d->format->has_summary) {
        gcc_expect(&c, "summary_tag", GCOV_TAG_SUMMARY);
        read_summary_with(d, &c, gcc_summary_number);
    }
    gcc_read_strings(d, &c);
    gcc_read_functions(d, &c);
    gcc_settle_files(d);

    at = c.pos;
    gcc_read_trailer(d, &c);
    size_t size = (size_t)(c.pos - at);
    if (d->keep && size > 0 && cursor_ok(&c) && COVER(d->memory, layout->trailer, size))
        memcpy(layout->trailer.at, at, size);
}
