/* The part of a GCC file that lists the names, and from version 3 the paths of their files. */
#include "formats/gcc/gcc_fields.h"
#include "formats/gcc/gcc_misread.h"
#include "formats/shared/index_table.h"

enum {
    SHORTEST_STRING = 5 /* its length and a NUL */
};

static struct sprof42_name gcc_string(struct decoder *d, struct cursor *c, const char *length_field,
                                      const char *field) {
    bool exact = !d->format->padded_strings;
    size_t unit = exact ? 1 : 4;
    struct place place = cursor_place(c, c->pos);
    size_t size = gcc_count(c, length_field, unit) * unit;
    const uint8_t *start = c->pos, *nul = memchr(start, 0, size);
    size_t padding = nul ? size - (size_t)(nul + 1 - start) : SIZE_MAX;
    if (cursor_ok(c) && (padding >= unit || memcmp(nul + 1, "\0\0\0", padding) != 0)) {
        report(&d->findings, RULE_GCOV_STRING, place,
               "a string of %zu bytes is \"%s\", expected a %s and then %s", size,
               show_bytes(start, size).text, field, exact ? "one NUL" : "one to four NULs");
        cursor_stop(c);
    }
    struct sprof42_name string = cursor_string(c, field);
    if (padding > 0 && cursor_ok(c))
        cursor_trace(c, cursor_take(c, "padding", padding),
                     (struct sprof42_field){.name = "padding", .coding = SPROF42_CODING_BYTES});
    return string;
}

/* Notes in `offsets` where each path stands. */
static void gcc_read_paths(struct decoder *d, struct cursor *c, number_list *offsets) {
    struct table *paths = &d->profile->sources.paths;
    struct sprof42_name previous = {0};
    paths->borrow = !d->keep;
    size_t count = gcc_count(c, "file_count", SHORTEST_STRING);
    for (size_t i = 0; i < count; i++) {
        struct place place = cursor_place(c, c->pos);
        struct sprof42_name path = gcc_string(d, c, "path_length", "path");
        if (!cursor_ok(c))
            break;
        if (i > 0 && name_order(previous, path) >= 0)
            report(&d->findings, RULE_GCOV_LAYOUT, place,
                   "the path \"%s\" follows \"%s\", expected each once, in ascending order",
                   show_bytes(path.text, path.size).text,
                   show_bytes(previous.text, previous.size).text);
        bool fits = builder_name_fits(&d->builder, path.size, place);
        (void)PUSH(d->memory, d->layout->paths, fits ? table_intern(d->memory, paths, path) : NONE);
        (void)PUSH(d->memory, *offsets, place.offset);
        previous = path;
    }
}

static struct shown show_file(const struct sources *s, uint32_t path) {
    if (path == NONE)
        return (struct shown){"an unknown file"};
    return show_bytes(table_get(&s->paths, path).text, table_get(&s->paths, path).size);
}

/* Reads the file of the name that was just added. */
static void gcc_read_file_index(struct decoder *d, struct cursor *c, bool name_is_new) {
    struct sources *sources = &d->profile->sources;
    const id_list *paths = &d->layout->paths;
    struct place place = cursor_place(c, c->pos);
    uint32_t index = cursor_u32(c, "file_index");
    if (!cursor_ok(c) || !PUSH(d->memory, d->layout->file_indices, index))
        return;
    if (index >= paths->count && index != GCOV_UNKNOWN_FILE) {
        report(&d->findings, RULE_NAME_INDEX, place,
               "file_index is %" PRIu32 ", expected less than %zu, the number of paths, or "
               "0xffffffff for an unknown file",
               index, paths->count);
        return;
    }
    uint32_t name = LAST(d->names.ids), path = index < paths->count ? paths->at[index] : NONE;
    if (name == NONE)
        return;
    if (!name_is_new && path != sources_file(sources, name))
        report(&d->findings, RULE_DUP_FILE, place,
               "the name %s is listed with %s and again with %s, expected one file",
               show_name(d->profile, name).text,
               show_file(sources, sources_file(sources, name)).text, show_file(sources, path).text);
    sources_set_file(d->memory, sources, name, path);
}

/* Gives the words that the names would take if they were padded, with that of their count. */
static uint32_t gcc_read_names(struct decoder *d, struct cursor *c) {
    bool has_files = format_holds(d->format, SPROF42_FILES);
    const uint8_t *count_at = c->pos;
    size_t count = gcc_count(c, "name_count", SHORTEST_STRING + (has_files ? 4 : 0));
    uint32_t words = 1;
    gcc_judge_word(c, count_at, "name_count", count > 0, 1);
    for (size_t i = 0; i < count; i++) {
        struct place place = cursor_place(c, c->pos);
        struct sprof42_name name = gcc_string(d, c, "name_length", "name");
        if (!cursor_ok(c))
            break;
        words += 1 + gcc_name_words(name.size);
        /* AutoFDO renames constructors after sorting, which can repeat a name. */
        bool is_new = names_add(d, name, place);
        if (!is_new)
            report(&d->findings, RULE_GCOV_LAYOUT, place, "the name %s is listed twice",
                   show_bytes(name.text, name.size).text);
        if (i == 0 && name.size > 0)
            report(&d->findings, RULE_GCOV_LAYOUT, place, "name 0 is %s, expected it empty",
                   show_bytes(name.text, name.size).text);
        if (has_files)
            gcc_read_file_index(d, c, is_new);
    }
    names_done(d);
    return words;
}

static void judge_unused_paths(struct decoder *d, const number_list *offsets) {
    const struct layout *layout = d->layout;
    byte_list used = {0};
    if (!COVER(d->memory, used, layout->paths.count))
        return;
    for (size_t i = 0; i < layout->file_indices.count; i++)
        if (layout->file_indices.at[i] < used.count)
            used.at[layout->file_indices.at[i]] = true;
    for (size_t i = 0; i < used.count; i++)
        if (!used.at[i])
            report(&d->findings, RULE_GCOV_LAYOUT, file_place(offsets->at[i]),
                   "no name refers to path %zu, expected it left out", i);
    RELEASE(d->memory, used);
}

static void mark_hidden_names(struct decoder *d) {
    const struct layout *layout = d->layout;
    id_list names = {0}, paths = {0};
    gcc_find_hiders(d->memory, &d->profile->names, &d->names.ids, gcc_name_stem, &names);
    gcc_find_hiders(d->memory, &d->profile->sources.paths, &layout->paths, path_base_name, &paths);
    if (!d->memory->failed && COVER(d->memory, d->hidden_names, names.count)) {
        for (size_t i = 0; i < names.count; i++) {
            uint32_t file = i < layout->file_indices.count ? layout->file_indices.at[i] : NONE;
            if (names.at[i] != i)
                d->hidden_names.at[i] |= HIDDEN_BY_NAME;
            if (file < paths.count && paths.at[file] != file)
                d->hidden_names.at[i] |= HIDDEN_BY_FILE;
        }
    }
    RELEASE(d->memory, names);
    RELEASE(d->memory, paths);
}

void gcc_read_strings(struct decoder *d, struct cursor *c) {
    number_list path_offsets = {0};
    gcc_expect(c, "names_tag", GCOV_TAG_NAMES);
    const uint8_t *length_at = c->pos;
    d->layout->names_length = cursor_u32(c, "names_length");
    if (format_holds(d->format, SPROF42_FILES))
        gcc_read_paths(d, c, &path_offsets);
    uint32_t words = gcc_read_names(d, c);
    gcc_judge_word(c, length_at, "names_length", d->layout->names_length, words);
    if (cursor_ok(c) && !decoder_damaged(d))
        judge_unused_paths(d, &path_offsets);
    if (cursor_ok(c))
        mark_hidden_names(d);
    RELEASE(d->memory, path_offsets);
}

void gcc_settle_files(struct decoder *d) {
    struct sources *sources = &d->profile->sources;
    uint32_t first = d->names.ids.count > 0 ? d->names.ids.at[0] : NONE;
    /* Any other name that is not in use breaks NAME-UNUSED. */
    if (sources_file(sources, first) != NONE && table_get(&d->profile->names, first).size == 0 &&
        !d->names.used.at[first] && !decoder_damaged(d))
        report(&d->findings, RULE_GCOV_LAYOUT, file_place(d->names.offsets.at[0]),
               "the empty name 0 has a file, expected an unknown one");
    sources_keep_files(d->memory, sources, &d->names.used);
}
