#include "formats/gcc/gcc.h"
#include "formats/shared/index_table.h"
#include "formats/shared/inlinees.h"

static size_t gcc_count(struct cursor *c, const char *field, size_t each) {
    const uint8_t *start = c->pos;
    uint32_t count = cursor_u32(c, field);
    return cursor_holds(c, start, field, count, each) ? count : 0;
}

static void gcc_expect(struct decoder *d, struct cursor *c, const char *field, uint32_t expected) {
    struct place place = cursor_place(c, c->pos);
    uint32_t found = cursor_u32(c, field);
    if (found == expected || !cursor_ok(c))
        return;
    report(&d->findings, RULE_GCOV_TAG, place, "%s is 0x%" PRIx32 ", expected 0x%" PRIx32 "%s",
           field, found, expected,
           found == GCOV_TAG_SUMMARY ? ": this is the layout of version 3 under another label"
                                     : "");
    cursor_stop(c);
}

static void gcc_judge_word(struct decoder *d, const struct cursor *c, const uint8_t *at,
                           const char *field, uint32_t found, uint32_t expected) {
    if (found != expected && cursor_ok(c))
        report(&d->findings, RULE_GCOV_LAYOUT, cursor_place(c, at),
               "%s is %" PRIu32 ", expected %" PRIu32, field, found, expected);
}

static struct sprof42_name gcc_string(struct decoder *d, struct cursor *c) {
    bool exact = !d->format->padded_strings;
    size_t unit = exact ? 1 : 4;
    struct place place = cursor_place(c, c->pos);
    size_t size = gcc_count(c, "name_length", unit) * unit;
    const uint8_t *start = c->pos, *nul = memchr(start, 0, size);
    size_t padding = nul ? size - (size_t)(nul + 1 - start) : SIZE_MAX;
    if (cursor_ok(c) && (padding >= unit || memcmp(nul + 1, "\0\0\0", padding) != 0)) {
        report(&d->findings, RULE_GCOV_STRING, place,
               "a string of %zu bytes is \"%s\", expected a name and then %s", size,
               show_bytes(start, size).text, exact ? "one NUL" : "one to four NULs");
        cursor_stop(c);
    }
    struct sprof42_name name = cursor_string(c, "name");
    if (padding > 0 && cursor_ok(c))
        cursor_trace(c, cursor_take(c, "padding", padding),
                     (struct sprof42_field){.name = "padding", .coding = SPROF42_CODING_BYTES});
    return name;
}

static void gcc_read_names(struct decoder *d, struct cursor *c) {
    gcc_expect(d, c, "names_tag", GCOV_TAG_NAMES);
    const uint8_t *length_at = c->pos;
    uint32_t length = cursor_u32(c, "names_length"), words = 1;
    d->layout->names_length = length;
    size_t count = gcc_count(c, "name_count", 5);
    for (size_t i = 0; i < count; i++) {
        struct place place = cursor_place(c, c->pos);
        struct sprof42_name name = gcc_string(d, c);
        if (!cursor_ok(c))
            break;
        words += 1 + gcc_name_words(name.size);
        /* AutoFDO renames constructors after sorting, which can repeat a name. */
        if (!names_add(d, name, place))
            report(&d->findings, RULE_GCOV_LAYOUT, place, "the name %s is listed twice",
                   show_bytes(name.text, name.size).text);
        if (i == 0 && name.size > 0)
            report(&d->findings, RULE_GCOV_LAYOUT, place, "name 0 is %s, expected it empty",
                   show_bytes(name.text, name.size).text);
    }
    names_done(d);
    gcc_judge_word(d, c, length_at, "names_length", length, words);
    gcc_judge_word(d, c, length_at + 4 * cursor_ok(c), "name_count", count > 0, 1);
}

static uint32_t gcc_name(struct decoder *d, struct cursor *c, enum sprof42_coding coding) {
    const uint8_t *start = c->pos;
    struct sprof42_field field = {.name = "name_index", .coding = coding};
    field.value = cursor_fixed_number(c, field.name, coding == SPROF42_CODING_U32 ? 4 : 8);
    uint32_t id = index_resolve(d, c, &d->names, start, field);
    if (id != NONE)
        d->names.used.at[id] = true;
    /* GCC takes index 0 for the empty name. */
    decoder_note(d, TRAIT_EMPTY_NAME, id != NONE && field.value == 0);
    if (d->keep)
        (void)PUSH(d->memory, d->layout->references, (uint32_t)field.value);
    return id;
}

static struct sprof42_location gcc_location(struct cursor *c) {
    uint32_t packed = cursor_u32(c, "location");
    return (struct sprof42_location){packed >> 16, packed & 0xffff};
}

static void gcc_read_record(struct decoder *d, struct cursor *c) {
    struct place place = cursor_place(c, c->pos);
    struct sprof42_location location = gcc_location(c);
    size_t targets = gcc_count(c, "target_count", 4 * GCOV_TARGET_WORDS);
    builder_record(&d->builder, location, cursor_u64(c, "count"), BODY_RECORDS, place);
    decoder_note(d, TRAIT_GCOV_TARGETS, targets > 0);
    for (size_t i = 0; i < targets && cursor_ok(c); i++) {
        place = cursor_place(c, c->pos);
        gcc_expect(d, c, "target_kind", GCOV_TARGET_KIND);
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

static void gcc_read_function(struct decoder *d, struct cursor *c) {
    struct builder *b = &d->builder;
    struct store *s = &d->profile->store;
    struct item function = cursor_item(c);
    builder_begin(b, NONE, cursor_u64(c, "head"));
    size_t inlinees = gcc_open_body(d, c, (struct sprof42_location){0, 0}, function.place);
    read_inlinees(d, c, inlinees, gcc_open_inlinee, NULL);
    bool whole = cursor_item_whole(c, function);
    /* A total is a sum, so inlinees get theirs first. */
    for (size_t i = s->instances.count; whole && i-- > b->function.instance;)
        instance_features(d->profile, (uint32_t)i, &s->instances.at[i].total);
    decoder_accept(d, whole, function.place.offset);
}

static bool gcc_has_part(struct decoder *d, const struct cursor *c, const char *part) {
    if (cursor_left(c) == 0 && cursor_ok(c))
        report(&d->findings, RULE_GCOV_LAYOUT, cursor_place(c, c->pos),
               "the file ends here, expected the %s", part);
    return cursor_left(c) > 0;
}

static void gcc_read_trailer(struct decoder *d, struct cursor *c) {
    if (!gcc_has_part(d, c, "modules and the working set"))
        return;
    gcc_expect(d, c, "modules_tag", GCOV_TAG_MODULES);
    const uint8_t *at = c->pos;
    uint32_t length = cursor_u32(c, "modules_length");
    struct place place = cursor_place(c, c->pos);
    uint32_t modules = cursor_u32(c, "module_count");
    if (modules > 0) {
        report(&d->findings, RULE_GCOV_MODULES, place,
               "%" PRIu32 " module records are not supported, expected none", modules);
        return;
    }
    gcc_judge_word(d, c, at, "modules_length", length, length > 0); /* writers give 1 or 0 */
    if (!gcc_has_part(d, c, "working set"))
        return;
    gcc_expect(d, c, "working_set_tag", GCOV_TAG_WORKING_SET);
    at = c->pos;
    length = cursor_u32(c, "working_set_length");
    gcc_judge_word(d, c, at, "working_set_length", length, GCOV_WORKING_SET_WORDS);
    for (size_t i = 0; i < GCOV_WORKING_SET_ENTRIES; i++) {
        uint64_t counters = cursor_u32(c, "counter_count");
        if (cursor_u64(c, "min_counter") | counters)
            d->profile->declared |= HAD_WORKING_SET;
    }
    if (cursor_left(c) > 0)
        report(&d->findings, RULE_FILE_SPARE_BYTES, cursor_place(c, c->pos),
               "%zu bytes follow the working set, expected the end of the file", cursor_left(c));
}

void gcc_read(struct decoder *d) {
    struct layout *layout = d->layout;
    struct cursor c = cursor_over(&d->findings, d->data, d->size);

    cursor_u32(&c, "magic");
    d->info.version = cursor_u32(&c, "version");
    const uint8_t *at = c.pos;
    layout->stamp = cursor_u32(&c, "stamp");
    gcc_judge_word(d, &c, at, "stamp", layout->stamp, 0);
    decoder_note(d, TRAIT_GCOV_STAMP, layout->stamp & 0xff);
    gcc_read_names(d, &c);

    gcc_expect(d, &c, "functions_tag", GCOV_TAG_FUNCTIONS);
    at = c.pos;
    layout->functions_length = cursor_u32(&c, "functions_length");
    size_t count = gcc_count(&c, "function_count", 4 * (GCOV_HEAD_WORDS + GCOV_BODY_WORDS));
    for (size_t i = 0; i < count && cursor_ok(&c); i++)
        gcc_read_function(d, &c);
    gcc_judge_word(d, &c, at, "functions_length", layout->functions_length,
                   (uint32_t)((c.pos - at) / 4 - 1));

    at = c.pos;
    gcc_read_trailer(d, &c);
    size_t size = (size_t)(c.pos - at);
    if (d->keep && size > 0 && cursor_ok(&c) && COVER(d->memory, layout->trailer, size))
        memcpy(layout->trailer.at, at, size);
}
